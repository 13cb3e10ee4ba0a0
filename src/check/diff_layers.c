#include "check/diff_layers.h"

#include <float.h>
#include <math.h>

/* Levels are counted in the steps of 16-bit samples, so that one level is exactly 1. */
enum { STEPS_IN_LEVEL = 257 };

static void read_values(const compared_channels *compared, int side, int x, int y, double *values) {
    double rgba[4];
    picture_pixel(&compared->images[side], x, y, rgba);
    for (int c = 0; c < compared->count; c++) {
        const double value = rgba[compared->first + c];
        values[c] = compared->is_stored ? value : floor(value * UINT16_MAX + 0.5);
    }
}

static double in_unit(const compared_channels *compared, double value) {
    return compared->is_stored ? value : value / STEPS_IN_LEVEL;
}

double channels_difference(const compared_channels *compared, int x, int y) {
    double expected[4];
    double actual[4];
    read_values(compared, 0, x, y, expected);
    read_values(compared, 1, x, y, actual);
    double largest = 0;
    for (int c = 0; c < compared->count; c++) {
        /* Equal infinities do not differ. */
        largest = expected[c] == actual[c] ? largest : fmax(largest, fabs(expected[c] - actual[c]));
    }
    return in_unit(compared, largest);
}

static void read_pixel(const void *source, size_t index, judged_pixel *pixel) {
    const compared_channels *compared = source;
    const int x = (int)(index % (size_t)compared->images->width);
    const int y = (int)(index / (size_t)compared->images->width);
    read_values(compared, 0, x, y, pixel->reference);
    read_values(compared, 1, x, y, pixel->capture);
    for (int c = 0; c < compared->count; c++) {
        pixel->reference[c] = in_unit(compared, pixel->reference[c]);
        pixel->capture[c] = in_unit(compared, pixel->capture[c]);
        pixel->low[c] = pixel->reference[c] - fmin(compared->tolerance, DBL_MAX);
        pixel->high[c] = pixel->reference[c] + fmin(compared->tolerance, DBL_MAX);
    }
    const double difference = channels_difference(compared, x, y);
    pixel->result = compared->masked[index].ignored    ? RESULT_IGNORED
                    : difference > compared->tolerance ? RESULT_OUTSIDE
                    : difference > 0                   ? EXCUSE_LIMIT
                                                       : RESULT_SAME;
}

judged_layer channels_as_layer(const compared_channels *compared, const char *name) {
    const bool is_8_bit =
        compared->images[0].type == SAMPLE_UINT8 && compared->images[1].type == SAMPLE_UINT8;
    const int steps = is_8_bit ? 1 : STEPS_IN_LEVEL;
    return (judged_layer){.name = name,
                          .channels = compared->count,
                          .unit = compared->is_stored ? UNIT_STORED : UNIT_LEVELS,
                          .steps = compared->is_stored ? 0 : steps,
                          .read = read_pixel,
                          .source = compared};
}
