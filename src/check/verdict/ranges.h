/* The tolerance of pixels whatever a capture holds there: for the report's map, and for a probe. */
#ifndef CHECK_VERDICT_RANGES_H
#define CHECK_VERDICT_RANGES_H

#include "check/verdict/comparison.h"

/* Each has the frame's size. */
typedef struct {
    levels *low, *high; /* what a lone pixel may hold */
    uint8_t *reasons;   /* the first cause that moves it by more than a level, or MARK_SAME */
} tolerance_map;

/* For the GPU model of the last verdict. */
bool survey_frame(comparison *compared, const variant *what, tolerance_map *map);
void tolerance_map_free(tolerance_map *map);

typedef struct {
    int low[3], high[3];          /* the 8-bit values that pass, inclusive */
    double depth_low, depth_high; /* view depth, in metres */
    unsigned reasons; /* bit n: excuse n moves its colour by over a level, or its depth */
} pixel_tolerance;

/* Over every GPU model, so a given capture may be held to less. */
bool tolerance_at(renderer *drawer, const scene *world, int x, int y, pixel_tolerance *result,
                  failure *error);

#endif
