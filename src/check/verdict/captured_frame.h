/* A capture, ready to be compared, and how far its pixels may lie from a legal frame. */
#ifndef CHECK_VERDICT_CAPTURED_FRAME_H
#define CHECK_VERDICT_CAPTURED_FRAME_H

#include "check/captured_depth.h"
#include "check/tolerance/spread.h"

enum {
    /* Direct3D stores a colour within 0.6 of a level; a half float that truncates adds 0.1. */
    ROUNDING_GAP = LEVEL * 7 / 10,
    /* A lone pixel may be a level further off, since a value that was stored earlier, or read from
     * a texture, may have rounded the other way. Many such pixels together are a drift. */
    STRAY_GAP = LEVEL * 3 / 2,
    /* A mistake that moves 0.5% of the pixels by more must never pass. */
    PLAIN_GAP = 8 * LEVEL
};

typedef struct {
    int width, height;
    bool has_color; /* otherwise it is black, and so is every drawing */
    levels *color;
    uint8_t *alpha;       /* null if it is opaque */
    captured_depth depth; /* its `view` is null if there is none */
    pixel_spread *spread; /* of the scene that it is judged against; null if there is none */
    /* In its place, while the GPU is taken to compute hashes just as the reference does. */
    pixel_spread *unused_spread;
} captured_frame;

/* Such a pixel says nothing of a GPU's arithmetic. */
static inline bool has_spread(const captured_frame *capture, size_t pixel) {
    return capture->spread && is_spread(&capture->spread[pixel]);
}

static inline void add_stray_gap(levels *low, levels *high) {
    for (int c = 0; c < 3; c++) {
        low->rgb[c] = (uint16_t)max_int(low->rgb[c] - STRAY_GAP, 0);
        high->rgb[c] = (uint16_t)min_int(high->rgb[c] + STRAY_GAP, WHITE);
    }
}

/* Shares of a depth. A lone pixel may be further off, as on a face that is seen nearly edge on.
 * Vulkan's fixed functions are good to 1 in 100,000, a sixth of the first; 40 correct frames of
 * `make unseen`, some with depth, pass with half of each. */
#define ROUNDING_DEPTH 0x1p-14f
#define STRAY_DEPTH 0x1p-10f

/* Adds a few steps of a 24-bit buffer to that share. */
static inline float depth_margin(float view, float near, float share) {
    return view * (share + view * (0x1p-22f / near));
}

/* How far from `view` a captured depth may be: the margin, and one step of its format. */
static inline double depth_allowance(const captured_frame *capture, size_t pixel, float view,
                                     float share) {
    const size_t width = (size_t)capture->width;
    return (double)depth_margin(view, (float)capture->depth.camera.near, share) +
           captured_depth_step(&capture->depth, (int)(pixel % width), (int)(pixel / width), view);
}

static inline bool depth_is_within(const captured_frame *capture, size_t pixel, float low,
                                   float high, float share) {
    const captured_depth *depth = &capture->depth;
    const float view = depth->view[pixel];
    const float nearest = view < low ? low : view > high ? high : view;
    const float distance = fabsf(view - nearest);
    return distance <= depth_margin(nearest, (float)depth->camera.near, share) ||
           (double)distance <= depth_allowance(capture, pixel, nearest, share);
}

/* A bit for each pixel of a block's row that is not ignored. */
typedef struct {
    uint32_t off_color, stray_color, off_depth;
} row_grades;

row_grades grade_row(const captured_frame *capture, const canvas *drawn, size_t first, int count);

/* How badly a drawing's colour fits the capture in the chosen blocks. It grows as the square of
 * small differences, so that it sees a fraction of a level, but as the logarithm of large ones, so
 * that a few flipped edges do not swamp it. */
double misfit(const captured_frame *capture, const levels *drawn, const block_set *blocks,
              int threads);

#endif
