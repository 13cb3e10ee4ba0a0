/* Where in a pixel coverage and depth are tested. */
#ifndef RASTER_SAMPLES_H
#define RASTER_SAMPLES_H

#include <stdbool.h>

enum { MAX_SAMPLES_A_PIXEL = 8 };

typedef struct {
    int count;
    int at[MAX_SAMPLES_A_PIXEL][2]; /* subpixels right and down from the centre */
} sample_pattern;

/* The positions that Direct3D and Vulkan call standard, for 2, 4 or 8; otherwise the centre alone.
 */
sample_pattern standard_samples(int count, bool upside_down);

#endif
