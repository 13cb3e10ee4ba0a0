/* What the verdict says of each pixel: the values that it allows, and the rule that decided. */
#ifndef CHECK_PIXEL_VERDICT_H
#define CHECK_PIXEL_VERDICT_H

#include "check/levels.h"
#include "image/picture.h"

/* Colour and depth each have one. Those from RULE_OUTSIDE on fail. */
typedef enum {
    RULE_NOT_JUDGED,   /* the pixel is ignored, or the capture has no such part */
    RULE_WITHIN,       /* it is in the allowed range */
    RULE_LONE,         /* it is only in the lone range, and few around it are so */
    RULE_SLIVER,       /* it is outside both, but looks like a sliver of a neighbouring triangle */
    RULE_OUTSIDE,      /* it is outside the lone range */
    RULE_MANY_OFF,     /* it is only in the lone range, and so are too many around it */
    RULE_ANOTHER_TIME, /* it is outside the allowed range, as are many that another time mends */
    RULE_COUNT
} pixel_rule;

/* Inclusive, in the units of `levels`, and in metres. */
typedef struct {
    levels low, high;
    float near, far;
} value_range;

typedef struct {
    value_range allowed; /* what legal GPUs draw here, with rounding */
    value_range lone;    /* wider: what a pixel may hold if few around it do */
    uint8_t color_rule, depth_rule;
    uint8_t mark;       /* an excuse or a MARK_ */
    uint8_t widened_by; /* the first excuse that moves it by more than a level, or MARK_SAME */
} pixel_verdict;

/* Each array has the finding's size. The colours are those of the finding's `shown` part. */
typedef struct {
    const pixel_verdict *pixels;
    const levels *reference, *capture;            /* black in a check of depth alone */
    const float *reference_depth, *capture_depth; /* null without depth */
    /* In a diff, the expected and the actual file, and how far they may differ. The ranges above
     * are then not filled in. Null in a check. */
    const picture *files;
    double diff_tolerance;
} frame_verdict;

#endif
