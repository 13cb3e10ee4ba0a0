/* What an opaque triangle does to one vector of a tile's planes. `at` is its place in the first. */
#ifndef RASTER_OPAQUE_H
#define RASTER_OPAQUE_H

#include "raster/tile.h"

INLINE float *in_plane(float *at, int plane) {
    return at + (ptrdiff_t)plane * PLANE_SIZE;
}

/* Returns the lanes that pass. The lower number loses a tie, by counting as one unit in the last
 * place less near. Whole vectors are stored, because the next triangle may load them at once. */
INLINE vmask test_opaque_vector(float *at, vmask covered, vfloat own, vint number) {
    const vfloat before = load(in_plane(at, PLANE_NEARNESS));
    const vint other = load_int(in_plane(at, PLANE_NUMBER));
    const vint contender = minus_one_where(int_less(number, other), (vint)own);
    const vmask passes = at_most_where(covered, before, (vfloat)contender);
    store(in_plane(at, PLANE_NEARNESS), choose(passes, own, before));
    store_int(in_plane(at, PLANE_NUMBER), choose_int(passes, number, other));
    return passes;
}

/* The same, where nothing else is written. */
INLINE void keep_nearer(float *at, vmask covered, vfloat own) {
    const vfloat before = load(in_plane(at, PLANE_NEARNESS));
    store(in_plane(at, PLANE_NEARNESS), choose(covered, vmax(own, before), before));
}

/* A block's pixels. Its vectors have the same columns. */
typedef struct {
    vfloat x, y[BLOCK_VECTORS];
} block_pixels;

INLINE block_pixels pixels_at(size_t x, size_t y) {
    block_pixels at = {.x = load(&columns_in_blocks[x * BLOCK_SIDE])};
    UNROLLED for (size_t vector = 0; vector < BLOCK_VECTORS; vector++) {
        at.y[vector] = load(&rows_in_blocks[y * BLOCK_SIDE + vector * LANES]);
    }
    return at;
}

/* All before any is stored, so that the slopes are read once. */
INLINE void values_in_block(const slopes *value, size_t triangle, const block_pixels *at,
                            vfloat found[BLOCK_VECTORS]) {
    UNROLLED for (int vector = 0; vector < BLOCK_VECTORS; vector++) {
        found[vector] = triangle_value(value, triangle, (vec2){at->x, at->y[vector]});
    }
}

/* Narrows `lanes` to those that pass. */
INLINE void test_opaque_block(float *at, const vfloat own[BLOCK_VECTORS], vint number,
                              vmask lanes[BLOCK_VECTORS]) {
    UNROLLED for (ptrdiff_t vector = 0; vector < BLOCK_VECTORS; vector++) {
        lanes[vector] = test_opaque_vector(at + vector * LANES, lanes[vector], own[vector], number);
    }
}

INLINE void write_opaque_block(float *restrict at, const triangle_set *restrict set,
                               plane_layout layout, size_t triangle, const block_pixels *pixels,
                               const vmask lanes[BLOCK_VECTORS]) {
    SHORT_LOOP for (int value = 0; value < layout.smooth_count; value++) {
        vfloat found[BLOCK_VECTORS];
        values_in_block(&set->smooth[value], triangle, pixels, found);
        UNROLLED for (ptrdiff_t vector = 0; vector < BLOCK_VECTORS; vector++) {
            store_if(in_plane(at, PLANE_SMOOTH + value) + vector * LANES, lanes[vector],
                     found[vector]);
        }
    }
    SHORT_LOOP for (int value = layout.first_constant; value < layout.end_constant; value++) {
        const vfloat constant = splat(set->constant[value][triangle]);
        UNROLLED for (ptrdiff_t vector = 0; vector < BLOCK_VECTORS; vector++) {
            store_if(in_plane(at, PLANE_FLAT + value) + vector * LANES, lanes[vector], constant);
        }
    }
}

INLINE void draw_opaque_block(float *restrict at, const triangle_set *restrict set,
                              plane_layout layout, size_t triangle, const block_pixels *pixels,
                              vmask covered[BLOCK_VECTORS], vint number) {
    vfloat own[BLOCK_VECTORS];
    values_in_block(&set->nearness, triangle, pixels, own);
    if (is_bare(layout)) {
        UNROLLED for (ptrdiff_t vector = 0; vector < BLOCK_VECTORS; vector++) {
            keep_nearer(at + vector * LANES, covered[vector], own[vector]);
        }
    } else {
        test_opaque_block(at, own, number, covered);
        write_opaque_block(at, set, layout, triangle, pixels, covered);
    }
}

INLINE vfloat nearness_of_block(const tile *area, uint32_t place, int vector) {
    return triangle_value(&area->set.nearness, PLACE_TRIANGLE(place),
                          pixels_of_block(place, vector));
}

#endif
