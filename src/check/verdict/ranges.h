/* The tolerance of pixels whatever a capture holds there: for the report's map. */
#ifndef CHECK_VERDICT_RANGES_H
#define CHECK_VERDICT_RANGES_H

#include "check/verdict/comparison.h"

/* Each has the frame's size. */
typedef struct {
    levels *low, *high; /* what a lone pixel may hold */
    uint8_t *reasons;   /* the first cause that moves it by more than a level, or MARK_SAME */
    /* The same for depth, without its margin. Null if the capture has none. */
    float *near, *far;
    uint8_t *depth_reasons;
} tolerance_map;

/* For the GPU model of the last verdict. */
bool survey_frame(comparison *compared, const variant *what, tolerance_map *map);
void tolerance_map_free(tolerance_map *map);

#endif
