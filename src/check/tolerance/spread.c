#include "check/tolerance/spread.h"

#include <math.h>

/* With these, a sine hash on an H200 leaves at most 1 in 200 of its pixels outside their range. */
enum {
    SPREAD_TRIALS = 8,
    /* One for each undefined result; a frame that none of them moves needs no more. */
    FIRST_TRIALS = 4,
    MOVED = 2 * LEVEL,        /* less is within a lone pixel's margin, or left to the trials */
    UNDETERMINED = 8 * LEVEL, /* a mistake that moves pixels by more must never pass */
    SOLID_NEIGHBOURS = 6,     /* of 9; an edge that flips has 3, or 5 at a corner */
    REACH = 3                 /* pixels over which the largest spread is shared */
};

/* Shares of a depth, as the two above. */
#define MOVED_DEPTH 0x1p-10f
#define UNDETERMINED_DEPTH 0x1p-7f
/* The largest of 8 normal errors is about 1.8 standard deviations, so this allows 3.6. */
#define MARGIN 2

bool is_in_solid_area(const uint8_t *is_set, int width, int height, int x, int y) {
    if (!is_set[(size_t)y * (size_t)width + (size_t)x]) {
        return false;
    }
    const pixel_region around = {max_int(x - 1, 0), max_int(y - 1, 0), min_int(x + 2, width),
                                 min_int(y + 2, height)};
    int unset = 0;
    for (pixel_walk at = walk_regions(&around, 1, width); walk_on(&at);) {
        unset += !is_set[at.index];
    }
    return unset <= 9 - SOLID_NEIGHBOURS;
}

typedef struct {
    pixel_region whole;
    float size;
    const canvas *reference;
    pixel_spread *own; /* the most that each pixel has moved */
    uint8_t *has_moved;
} measurement;

static void include_trial(const measurement *work, const canvas *drawn) {
    for (pixel_walk at = walk_regions(&work->whole, 1, work->whole.right); walk_on(&at);) {
        const size_t i = at.index;
        pixel_spread *own = &work->own[i];
        for (int c = 0; c < 3; c++) {
            own->color[c] = (uint16_t)max_int(
                own->color[c], abs(drawn->color[i].rgb[c] - work->reference->color[i].rgb[c]));
            work->has_moved[i] |= own->color[c] > MOVED;
        }
        if (drawn->depth) {
            own->depth = fmaxf(own->depth, fabsf(drawn->depth[i] - work->reference->depth[i]));
            work->has_moved[i] |= own->depth > MOVED_DEPTH * work->reference->depth[i];
        }
    }
}

static bool is_solid(const measurement *work, const pixel_walk *at) {
    return is_in_solid_area(work->has_moved, work->whole.right, work->whole.bottom, at->x, at->y);
}

static bool has_solid_area(const measurement *work) {
    for (pixel_walk at = walk_regions(&work->whole, 1, work->whole.right); walk_on(&at);) {
        if (is_solid(work, &at)) {
            return true;
        }
    }
    return false;
}

static void share_spread(const measurement *work, const pixel_walk *from, pixel_spread *shared) {
    const pixel_spread own = work->own[from->index];
    const int most = max_int(own.color[0], max_int(own.color[1], own.color[2]));
    const bool is_undetermined =
        most > UNDETERMINED ||
        (own.depth > 0 && own.depth > UNDETERMINED_DEPTH * work->reference->depth[from->index]);
    const pixel_region around = {max_int(from->x - REACH, 0), max_int(from->y - REACH, 0),
                                 min_int(from->x + REACH + 1, work->whole.right),
                                 min_int(from->y + REACH + 1, work->whole.bottom)};
    for (pixel_walk at = walk_regions(&around, 1, work->whole.right); walk_on(&at);) {
        pixel_spread *to = &shared[at.index];
        for (int c = 0; c < 3; c++) {
            to->color[c] = (uint16_t)max_int(to->color[c], min_int(MARGIN * own.color[c], WHITE));
        }
        to->depth = to->depth > MARGIN * own.depth ? to->depth : MARGIN * own.depth;
        to->is_undetermined |= is_undetermined;
    }
}

static bool measure(renderer *drawer, const variant *what, const measurement *work,
                    const canvas *scratch, pixel_spread **result, failure *error) {
    for (uint32_t k = 0; k < SPREAD_TRIALS; k++) {
        /* The two without a seed are the two biases. */
        const shader_errors errors = {k == 1 ? -work->size : work->size, k < 2 ? 0 : k,
                                      .undefined = k < FIRST_TRIALS && work->size == 1
                                                       ? (undefined_result)k
                                                       : UNDEFINED_AS_REFERENCE};
        if (!draw_variant(drawer, &(drawing){what, .errors.arithmetic = errors}, scratch, error)) {
            return false;
        }
        include_trial(work, scratch);
        if (k + 1 == FIRST_TRIALS && !has_solid_area(work)) {
            return true;
        }
    }
    *result = calloc((size_t)work->whole.right * (size_t)work->whole.bottom, sizeof **result);
    for (pixel_walk at = walk_regions(&work->whole, 1, work->whole.right);
         *result && walk_on(&at);) {
        if (is_solid(work, &at)) {
            share_spread(work, &at, *result);
        }
    }
    return *result || FAIL_MEMORY(error);
}

bool find_spread(renderer *drawer, const variant *what, float size, const canvas *reference,
                 const canvas *scratch, pixel_spread **result, failure *error) {
    *result = NULL;
    if (!(variant_features(what) & HAS_PROGRAMS)) {
        return true;
    }
    const scene *world = what->world;
    const size_t count = (size_t)world->width * (size_t)world->height;
    const measurement work = {{0, 0, world->width, world->height},
                              size,
                              reference,
                              calloc(count, sizeof *work.own),
                              calloc(count, 1)};
    const bool succeeded = work.own && work.has_moved
                               ? measure(drawer, what, &work, scratch, result, error)
                               : FAIL_MEMORY(error);
    free(work.own);
    free(work.has_moved);
    return succeeded;
}

bool sample_spread(const pixel_spread *spread, block_set *blocks, int wanted, failure *error) {
    uint32_t *weights = calloc((size_t)blocks->count, sizeof *weights);
    if (!weights) {
        return FAIL_MEMORY(error);
    }
    block_set_reset(blocks, true);
    for (pixel_walk at = walk_blocks(blocks); walk_on(&at);) {
        weights[at.region - blocks->regions] += is_spread(&spread[at.index]);
    }
    const bool succeeded = block_set_sample(blocks, weights, wanted, error);
    free(weights);
    return succeeded;
}
