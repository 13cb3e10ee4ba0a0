/* One picture of a check, pixel by pixel, as the verdict saw it. The page shows nothing of a pixel
 * but this, and works nothing out again. */
#ifndef CHECK_REPORT_PAGE_JUDGED_LAYER_H
#define CHECK_REPORT_PAGE_JUDGED_LAYER_H

#include "check/finding.h"

/* What became of a pixel in one layer: an `excuse`, or one of these. */
enum {
    RESULT_SAME = EXCUSE_COUNT, /* as near to the reference as the capture's format allows */
    RESULT_IGNORED,
    /* These fail. */
    RESULT_OUTSIDE, /* its range */
    RESULT_DRIFT,   /* outside the narrower range that holds where many are off together */
    RESULT_LATE,    /* off, and mended by another time */
    RESULT_COUNT
};

static inline bool result_fails(int result) {
    return result >= RESULT_OUTSIDE;
}

typedef struct {
    double reference[3], capture[3];
    /* What passes here, with the margin that the verdict gave this pixel. It fails if, and only
     * if, the capture is outside; but a sliver, or an ignored pixel, may be anywhere. */
    double low[3], high[3];
    uint8_t result;
    /* Why GPUs may differ here, whatever the capture holds: an `excuse`, or RESULT_SAME for no
     * reason but rounding. */
    uint8_t widened_by;
} judged_pixel;

typedef enum { UNIT_LEVELS, UNIT_METRES, UNIT_STORED } value_unit;

typedef struct {
    const char *name; /* "color", "depth", "normal", "unlit" or "alpha" */
    int channels;     /* 1 or 3 */
    value_unit unit;
    int steps; /* to a level: 1 for an 8-bit capture. 0 with other units, which are floats */
    bool has_tolerance; /* its ranges come from a scene, and `widened_by` has a meaning */
    /* Fills a pixel that starts zeroed. Pixels are counted row by row. */
    void (*read)(const void *source, size_t index, judged_pixel *pixel);
    const void *source;
} judged_layer;

#endif
