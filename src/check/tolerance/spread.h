/* Where a shader magnifies the errors that its operations may have, as a sine hash does, no number
 * of trials would meet the value that a GPU happened to get. There a few trials only measure how
 * far values spread, and a pixel is allowed that much. */
#ifndef CHECK_TOLERANCE_SPREAD_H
#define CHECK_TOLERANCE_SPREAD_H

#include "check/tolerance/drawing.h"

/* How far a pixel may lie from the expected one, either way. */
typedef struct {
    uint16_t color[3];
    bool is_undetermined; /* it is far enough to hide a mistake that one would see */
    float depth;
} pixel_spread;

static inline bool is_spread(const pixel_spread *spread) {
    return spread->color[0] | spread->color[1] | spread->color[2] || spread->depth > 0;
}

/* One for each pixel, for free(); null if the frame has no such place. `reference` is the variant,
 * drawn exactly, and `size` the share of their legal errors that operations are given. Undefined
 * results vary only if it is 1. */
bool find_spread(renderer *drawer, const variant *what, float size, const canvas *reference,
                 const canvas *scratch, pixel_spread **result, failure *error);

/* Chooses up to `wanted` of the blocks that have any. */
bool sample_spread(const pixel_spread *spread, block_set *blocks, int wanted, failure *error);

/* Whether most of the 3x3 pixels around one that is set are set too, as along an edge they are not.
 */
bool is_in_solid_area(const uint8_t *is_set, int width, int height, int x, int y);

#endif
