/* The depth test of the listed blocks, and the writing of opaque triangles' values. */
#include "raster/opaque.h"

typedef enum { TEST_OPAQUE, TEST_IN_ORDER, TEST_WITHOUT_WRITING } depth_mode;

/* Keeps the pixels that pass, and the blocks that have any. */
INLINE void test_depths(tile *restrict area, depth_mode mode) {
    block_list *list = &area->blocks;
    ptrdiff_t kept = 0;
    for (ptrdiff_t i = 0, count = list->count; i < count; i++) {
        const uint32_t place = list->place[i];
        const unsigned covered = list->pixels[i];
        const size_t triangle = PLACE_TRIANGLE(place);
        unsigned passed = 0;
        UNROLLED for (int vector = 0; vector < BLOCK_VECTORS; vector++) {
            float *at = area->planes[PLANE_NEARNESS] + vector_offset(place, vector);
            const vfloat own =
                triangle_value(&area->set.nearness, triangle, pixels_of_block(place, vector));
            const vmask lanes = mask_of(vector_bits(covered, vector));
            const vmask passes =
                mode == TEST_OPAQUE
                    ? test_opaque_vector(at, lanes, own, splat_int(area->queue.number[triangle]))
                    : at_most_where(lanes, load(at), own);
            if (mode == TEST_IN_ORDER) {
                store(at, choose(passes, own, load(at)));
            }
            passed |= mask_bits(passes) << vector * LANES;
        }
        kept = list_block(list, kept, place, passed);
    }
    list->count = (int)kept;
}

static NOINLINE void test_opaque(tile *area) {
    test_depths(area, TEST_OPAQUE);
}
static NOINLINE void test_in_order(tile *area) {
    test_depths(area, TEST_IN_ORDER);
}
static NOINLINE void test_without_writing(tile *area) {
    test_depths(area, TEST_WITHOUT_WRITING);
}

static NOINLINE void test_unusually(tile *area) {
    block_list *list = &area->blocks;
    for (int i = 0; i < list->count; i++) {
        unsigned passed = 0;
        for (int vector = 0; vector < BLOCK_VECTORS; vector++) {
            passed |=
                test_any_depths(area, list->place[i], vector, vector_bits(list->pixels[i], vector),
                                nearness_of_block(area, list->place[i], vector))
                << vector * LANES;
        }
        list->pixels[i] = passed;
    }
}

static void test_blocks(tile *area) {
    const draw *call = area->call;
    if (call->depth_test != DEPTH_LESS_OR_EQUAL) {
        test_unusually(area);
    } else if (call->keeps_depth) {
        test_without_writing(area);
    } else if (call->blended || area->job->depth_only) {
        /* Without colour it does not matter who wins a tie. */
        test_in_order(area);
    } else {
        test_opaque(area);
    }
}

INLINE void write_values(tile *restrict area, plane_layout layout) {
    const block_list *list = &area->blocks;
    for (ptrdiff_t i = 0, count = list->count; i < count; i++) {
        const uint32_t place = list->place[i];
        const unsigned pixels = list->pixels[i];
        const size_t triangle = PLACE_TRIANGLE(place);
        const block_pixels at = pixels_at(PLACE_X(place), PLACE_Y(place));
        vmask lanes[BLOCK_VECTORS];
        UNROLLED for (int vector = 0; vector < BLOCK_VECTORS; vector++) {
            lanes[vector] = mask_of(vector_bits(pixels, vector));
        }
        write_opaque_block(area->planes[0] + vector_offset(place, 0), &area->set, layout, triangle,
                           &at, lanes);
    }
}

void write_opaque_blocks(tile *area) {
    WITH_LAYOUT(area->layout, write_values(area, layout));
}

void draw_blocks(tile *area) {
    const draw *call = area->call;
    if (RARELY(area->wanted)) {
        block_list *list = &area->blocks;
        list->count = keep_wanted(area, list->place, list->pixels, list->count);
    }
    if (call->cut_out) {
        if (call->depth_test <= DEPTH_LESS && !call->gives_depth) {
            test_without_writing(area);
        }
        cut_out_blocks(area);
    }
    if (!call->gives_depth) {
        test_blocks(area);
    }
    if (call->pixels && !area->needs_no_color) {
        (call->blended ? shade_blended : write_opaque_blocks)(area);
    }
    area->blocks.count = 0;
}
