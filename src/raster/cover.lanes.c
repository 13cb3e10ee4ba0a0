/* Covers the queue's triangles. Those of small ones' blocks that may hold a pixel are listed first,
 * and then taken one by one in a loop with no branch. */
#include "raster/box_walk.h"
#include "raster/opaque.h"

enum {
    ENOUGH_CANDIDATES = 256,
    MAX_CANDIDATES = ENOUGH_CANDIDATES + (SMALL_BLOCKS + 1) * LANES + TILE_BLOCKS
};

/* Blocks that small triangles may touch. */
typedef struct {
    int count;
    uint32_t place[MAX_CANDIDATES];
} candidate_list;

INLINE vmask covered_in_block(const small_edges *edges, uint32_t place, int vector) {
    return inside_edges(mask_of(ALL_LANES), edges,
                        splat_int((int32_t)place) + pairs_in_block(vector));
}

INLINE void cover_block(const triangle_set *set, const uint32_t *place,
                        vmask covered[BLOCK_VECTORS]) {
    const small_edges edges = edges_of_triangle(set, PLACE_TRIANGLE(*place));
    UNROLLED for (int vector = 0; vector < BLOCK_VECTORS; vector++) {
        covered[vector] = covered_in_block(&edges, *place, vector);
    }
}

static NOINLINE void list_candidates(tile *restrict area,
                                     const candidate_list *restrict candidates) {
    make_room_for_blocks(area, candidates->count);
    ptrdiff_t count = area->blocks.count;
    for (ptrdiff_t i = 0, end = candidates->count; i < end; i++) {
        const uint32_t place = candidates->place[i];
        const small_edges edges = edges_of_triangle(&area->set, PLACE_TRIANGLE(place));
        unsigned pixels = 0;
        UNROLLED for (int vector = 0; vector < BLOCK_VECTORS; vector++) {
            pixels |= mask_bits(covered_in_block(&edges, place, vector)) << vector * LANES;
        }
        count = list_block(&area->blocks, count, place, pixels);
    }
    area->blocks.count = (int)count;
}

INLINE void draw_each_candidate(tile *area, const candidate_list *restrict candidates,
                                plane_layout layout) {
    const triangle_set *set = &area->set;
    for (const uint32_t *next = candidates->place, *end = next + candidates->count; next < end;
         next++) {
        const uint32_t place = *next;
        const size_t triangle = PLACE_TRIANGLE(place);
        const block_pixels pixels = pixels_at(PLACE_X(place), PLACE_Y(place));
        vmask covered[BLOCK_VECTORS];
        cover_block(set, next, covered);
        draw_opaque_block(area->planes[0] + vector_offset(place, 0), set, layout, triangle, &pixels,
                          covered, splat_int(area->queue.number[triangle]));
    }
}

static NOINLINE void draw_candidates(tile *area, const candidate_list *candidates) {
    WITH_LAYOUT(area->layout, draw_each_candidate(area, candidates, layout));
}

/* Lists the pixels that pass the depth test, but for those whose colours are known. */
INLINE void test_each_candidate(tile *restrict area, const candidate_list *restrict candidates,
                                bool reuses_colors) {
    const triangle_set *set = &area->set;
    ptrdiff_t count = 0;
    for (const uint32_t *next = candidates->place, *end = next + candidates->count; next < end;
         next++) {
        const uint32_t place = *next;
        const size_t triangle = PLACE_TRIANGLE(place);
        const ptrdiff_t offset = vector_offset(place, 0);
        const block_pixels at = pixels_at(PLACE_X(place), PLACE_Y(place));
        const vint number = splat_int(area->queue.number[triangle]);
        vmask passes[BLOCK_VECTORS];
        vfloat own[BLOCK_VECTORS];
        cover_block(set, next, passes);
        values_in_block(&set->nearness, triangle, &at, own);
        test_opaque_block(area->planes[0] + offset, own, number, passes);
        unsigned pixels = 0;
        UNROLLED for (ptrdiff_t vector = 0; vector < BLOCK_VECTORS; vector++) {
            if (reuses_colors) {
                const vint known = load_int(&area->samples.number[offset + vector * LANES]);
                passes[vector] = only_first(passes[vector], int_equal(number, known));
            }
            pixels |= mask_bits(passes[vector]) << vector * LANES;
        }
        count = list_block(&area->blocks, count, place, pixels);
    }
    area->blocks.count = (int)count;
}

static NOINLINE void draw_candidates_in_two_steps(tile *area, const candidate_list *candidates) {
    if (area->reuses_colors) {
        test_each_candidate(area, candidates, true);
    } else {
        test_each_candidate(area, candidates, false);
    }
    write_opaque_blocks(area);
    area->blocks.count = 0;
}

/* Instances mostly hide each other, and a later sample mostly has the colour of the last. */
static bool writes_few_blocks(const tile *area) {
    return area->reuses_colors || area->call->geometry->group_count > 0;
}

static void take_candidates(tile *area, candidate_list *candidates) {
    if (RARELY(area->wanted)) {
        candidates->count = keep_wanted(area, candidates->place, NULL, candidates->count);
    }
    if (candidates->count > 0) {
        if (!is_plain_opaque(area->call)) {
            list_candidates(area, candidates);
        } else if (!is_bare(area->layout) && writes_few_blocks(area)) {
            draw_candidates_in_two_steps(area, candidates);
        } else {
            draw_candidates(area, candidates);
        }
    }
    candidates->count = 0;
}

/* Walks a triangle in each lane. Returns the lanes that it took. */
INLINE unsigned find_candidates(const triangle_set *restrict set, ptrdiff_t first,
                                candidate_list *restrict candidates) {
    const cell_range span = {load_int(&set->low[first]) & ~0x30003,
                             (load_int(&set->high[first]) + 0x30003) & ~0x30003};
    const vint size = pair_subtract(span.high, span.low);
    const vmask few_blocks =
        int_less(pair_dot(size, pair_high(size)), splat_int(SMALL_BLOCKS * BLOCK_PIXELS + 1));
    const unsigned taken =
        mask_bits(few_blocks) & set->live[first / LANES] & set->small[first / LANES];
    const small_edges edges = edges_for_blocks(edges_of_vector(set, first));
    ptrdiff_t count = candidates->count;
    for (box_walk walk = walk_boxes(first, span, BLOCK_SIDE, taken); any(walk.lanes);
         step_boxes(&walk, BLOCK_SIDE)) {
        const unsigned touched = mask_bits(inside_edges(walk.lanes, &edges, walk.place));
        store_chosen(&candidates->place[count], touched, (vfloat)walk.place);
        count += count_bits(touched);
    }
    candidates->count = (int)count;
    return taken;
}

/* One triangle, with a block in each lane. */
INLINE void find_candidates_alone(const triangle_set *restrict set, size_t triangle,
                                  candidate_list *restrict candidates) {
    enum { ACROSS = 4 * BLOCK_SIDE, DOWN = LANES / 4 * BLOCK_SIDE };
    const small_edges edges = edges_for_blocks(edges_of_triangle(set, triangle));
    const int32_t low = set->low[triangle] & ~0x30003;
    const int32_t high = set->high[triangle];
    ptrdiff_t count = candidates->count;
    for (int32_t top = low & ~0xffff; top < (high & ~0xffff); top += DOWN << 16) {
        for (int32_t left = low & 0xffff; left < (high & 0xffff); left += ACROSS) {
            const vint pixel = pairs_in_block(0) * BLOCK_SIDE + (top | left);
            const vint short_by = pair_subtract(pixel, splat_int(high));
            const vmask in_box = is_negative(short_by & shift_left(short_by, 16));
            const vint place = pixel | (int32_t)triangle << 8;
            const unsigned touched = mask_bits(inside_edges(in_box, &edges, place));
            store_chosen(&candidates->place[count], touched, (vfloat)place);
            count += count_bits(touched);
        }
    }
    candidates->count = (int)count;
}

INLINE void make_room(tile *area, candidate_list *candidates) {
    if (candidates->count >= ENOUGH_CANDIDATES) {
        take_candidates(area, candidates);
    }
}

static void cover_in_order(tile *area, candidate_list *candidates) {
    for (int i = 0; i < area->queue.count; i++) {
        if (!(area->set.live[i / LANES] >> i % LANES & 1)) {
            continue;
        }
        if (area->set.small[i / LANES] >> i % LANES & 1) {
            find_candidates_alone(&area->set, (size_t)i, candidates);
            make_room(area, candidates);
        } else {
            take_candidates(area, candidates);
            cover_large_triangle(area, i);
        }
    }
}

static void cover_in_any_order(tile *area, candidate_list *candidates) {
    for (int first = 0; first < area->queue.count; first += LANES) {
        unsigned left = area->set.live[first / LANES];
        if (left) {
            left &= ~find_candidates(&area->set, first, candidates);
            make_room(area, candidates);
        }
        for (; left; left &= left - 1) {
            cover_large_triangle(area, first + __builtin_ctz(left));
        }
    }
}

void cover_triangles(tile *area) {
    if (is_plain_opaque(area->call)) {
        draw_tiny_triangles(area);
    }
    candidate_list candidates;
    candidates.count = 0;
    (area->call->blended ? cover_in_order : cover_in_any_order)(area, &candidates);
    take_candidates(area, &candidates);
    if (area->blocks.count > 0) {
        draw_blocks(area);
    }
}
