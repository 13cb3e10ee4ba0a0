#include "check/verdict/hash_count.h"

/* Frames that differ in many values are all about equally far apart. Where they differ in one, the
 * nearest two of 16 are a 40th as far apart as the mean; in three, a sixth. */
enum { FRAMES = 16, NEAREST_SHARE = 4, SAMPLED_BLOCKS = 32 };
enum { FRAME_SIZE = SAMPLED_BLOCKS * BLOCK_SIDE * BLOCK_SIDE };

static uint64_t distance_between(const levels *first, const levels *second, size_t count) {
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += (uint64_t)max_int(levels_distance(first[i], second[i]) - STRAY_GAP, 0);
    }
    return sum;
}

/* Errors that move nothing have no few values either. */
static bool are_evenly_apart(comparison *compared, drawing order, levels (*frames)[FRAME_SIZE],
                             bool *are_even) {
    uint64_t nearest = UINT64_MAX;
    uint64_t total = 0;
    size_t count = 0;
    for (int k = 0; k < FRAMES; k++) {
        order.errors.arithmetic.seed = (uint32_t)k + 1;
        if (!draw_variant(compared->drawer, &order, &compared->scratch, compared->error)) {
            return false;
        }
        count = 0;
        for (pixel_walk at = walk_blocks(order.blocks); walk_on(&at);) {
            frames[k][count++] = compared->scratch.color[at.index];
        }
        for (int other = 0; other < k; other++) {
            const uint64_t distance = distance_between(frames[k], frames[other], count);
            nearest = distance < nearest ? distance : nearest;
            total += distance;
        }
    }
    const uint64_t mean = total / (FRAMES * (FRAMES - 1) / 2);
    *are_even = nearest * NEAREST_SHARE >= mean || mean < count * LEVEL / 32;
    return true;
}

/* A GPU may share a hash that only adds and multiplies, and not one with a sine; so the second kind
 * is counted by itself too. */
bool has_many_hashes(comparison *compared, const variant *what, bool *are_many) {
    const captured_frame *capture = compared->capture;
    const pixel_spread *spread = capture->spread ? capture->spread : capture->unused_spread;
    levels(*frames)[FRAME_SIZE] = malloc(FRAMES * sizeof *frames);
    block_set sample = {0};
    drawing order = {what, .errors.arithmetic.size = 1, .blocks = &sample};
    *are_many = spread && capture->has_color;
    bool succeeded = frames || FAIL_MEMORY(compared->error);
    if (succeeded && *are_many) {
        succeeded = block_set_create(&sample, capture->width, capture->height, compared->error) &&
                    sample_spread(spread, &sample, SAMPLED_BLOCKS, compared->error) &&
                    are_evenly_apart(compared, order, frames, are_many);
    }
    order.errors.arithmetic.spares_sums = true;
    succeeded = succeeded && (!*are_many || are_evenly_apart(compared, order, frames, are_many));
    block_set_free(&sample);
    free(frames);
    return succeeded;
}
