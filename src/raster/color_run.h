/* Vectors of colour, wherever they lie. */
#ifndef RASTER_COLOR_RUN_H
#define RASTER_COLOR_RUN_H

#include "simd/vectors.h"

typedef struct {
    const float *channel[3];
    ptrdiff_t vector_step, count;
} color_run;

/* A vec3 in each of an array's items. */
INLINE color_run run_through(const vec3 *first, size_t item_bytes, ptrdiff_t count) {
    const float *red = (const float *)first;
    return (color_run){{red, red + LANES, red + (ptrdiff_t)2 * LANES},
                       (ptrdiff_t)(item_bytes / sizeof *red),
                       count};
}

INLINE vec3 color_in_run(color_run run, ptrdiff_t i) {
    const ptrdiff_t at = i * run.vector_step;
    return (vec3){load(run.channel[0] + at), load(run.channel[1] + at), load(run.channel[2] + at)};
}

#endif
