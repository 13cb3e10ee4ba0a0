#include "check/report/page/stills.h"

#include "base/maths.h"
#include "check/report/page/results.h"

#include <math.h>
#include <string.h>

enum { SMALL_SIDE = 320, MAGENTA = 0xff3df0, GREY = 0x010101 };

static void set_pixel(const picture *image, int x, int y, unsigned color) {
    const uint8_t bytes[4] = {(uint8_t)(color >> 16), (uint8_t)(color >> 8), (uint8_t)color,
                              UINT8_MAX};
    memcpy((uint8_t *)picture_row(image, y) + 4 * (size_t)x, bytes, sizeof bytes);
}

static bool is_depth(const judged_layer *layer) {
    return strcmp(layer->name, "depth") == 0;
}

static double in_levels(const judged_layer *layer, double value) {
    return layer->unit == UNIT_LEVELS ? value : 255 * value;
}

/* The reference, dim and grey, so that marks can be placed. Depth fades out over tens of metres. */
static unsigned backdrop(const judged_layer *layer, const judged_pixel *pixel) {
    double sum = 0;
    for (int c = 0; c < layer->channels; c++) {
        sum += pixel->reference[c];
    }
    const double level =
        is_depth(layer) ? 255 / (1 + fabs(sum) / 16) : in_levels(layer, sum / layer->channels);
    return GREY * (unsigned)(fmin(fmax(level, 0), 255) / 4);
}

/* From red, for a level or so, to yellow, for 64 levels or more. */
static unsigned heat(const judged_layer *layer, const judged_pixel *pixel) {
    double error = 1;
    for (int c = 0; c < layer->channels; c++) {
        error = fmax(error, in_levels(layer, fabs(pixel->capture[c] - pixel->reference[c])));
    }
    return result_color(pixel->result) + ((unsigned)(35 * portable_log2(fmin(error, 64))) << 8);
}

/* Returns whether the pixel is wrong. The first layer in which it is gives the colour. */
static bool color_of(const judged_layer *layers, int count, size_t index, unsigned *color) {
    for (const judged_layer *layer = layers; layer < layers + count; layer++) {
        judged_pixel pixel = {0};
        layer->read(layer->source, index, &pixel);
        if (result_fails(pixel.result)) {
            *color = is_depth(layer) ? MAGENTA : heat(layer, &pixel);
            return true;
        }
        if (layer == layers) {
            *color =
                pixel.result == RESULT_SAME ? backdrop(layer, &pixel) : result_color(pixel.result);
        }
    }
    return false;
}

bool draw_heat_map(const judged_layer *layers, int count, int width, int height, picture *whole,
                   picture *small, failure *error) {
    const int step = 1 + (max_int(width, height) - 1) / SMALL_SIDE;
    if (!picture_create(whole, width, height, 4, SAMPLE_UINT8, error) ||
        !picture_create(small, 1 + (width - 1) / step, 1 + (height - 1) / step, 4, SAMPLE_UINT8,
                        error)) {
        return false;
    }
    size_t index = 0;
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            unsigned color = 0;
            const bool is_wrong = color_of(layers, count, index++, &color);
            set_pixel(whole, x, y, color);
            if (is_wrong || (x % step == 0 && y % step == 0)) {
                set_pixel(small, x / step, y / step, color);
            }
        }
    }
    return true;
}

static double brightest(const picture *image) {
    double most = 1;
    for (int y = 0; y < image->height; y++) {
        for (int x = 0; x < image->width; x++) {
            double rgba[4];
            picture_pixel(image, x, y, rgba);
            most = isfinite(rgba[0]) ? fmax(most, rgba[0]) : most;
        }
    }
    return most;
}

bool draw_unjudged(const picture *image, picture *shown, failure *error) {
    if (!picture_create(shown, image->width, image->height, 4, SAMPLE_UINT8, error)) {
        return false;
    }
    const double white = brightest(image);
    for (int y = 0; y < image->height; y++) {
        for (int x = 0; x < image->width; x++) {
            double rgba[4];
            picture_pixel(image, x, y, rgba);
            unsigned color = 0;
            for (int c = 0; c < 3; c++) {
                color = color << 8 | (unsigned)(255 * fmin(fmax(rgba[c] / white, 0), 1) + 0.5);
            }
            set_pixel(shown, x, y, isnan(rgba[0] + rgba[1] + rgba[2]) ? MAGENTA : color);
        }
    }
    return true;
}
