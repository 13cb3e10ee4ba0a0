#include "raster/samples.h"

#include "raster/view.h"

sample_pattern standard_samples(int count, bool upside_down) {
    /* Sixteenths of a pixel. The pattern of n samples starts at entry n. */
    static const int sixteenths[2 * MAX_SAMPLES_A_PIXEL][2] = {
        {0, 0},  {0, 0},  {4, 4}, {-4, -4}, {-2, -6}, {6, -2},  {-6, 2}, {2, 6},
        {1, -3}, {-1, 3}, {5, 1}, {-3, -5}, {-5, 5},  {-7, -1}, {3, 7},  {7, -7}};
    sample_pattern pattern = {.count = count == 2 || count == 4 || count == 8 ? count : 1};
    for (int i = 0; i < pattern.count; i++) {
        const int *at = sixteenths[pattern.count + i];
        pattern.at[i][0] = at[0] * (SUBPIXELS / 16);
        pattern.at[i][1] = at[1] * (upside_down ? -SUBPIXELS / 16 : SUBPIXELS / 16);
    }
    return pattern;
}
