#include "check/picture_mistakes.h"

#include <math.h>

double encode_with_gamma(double encoded) {
    return portable_pow(srgb_decode(encoded), 1 / 2.2);
}

static double reinhard(double encoded) {
    const double light = srgb_decode(encoded);
    return srgb_encode(light / (1 + light));
}

/* Narkowicz's fit to the ACES curve. */
static double filmic(double encoded) {
    const double light = srgb_decode(encoded);
    return srgb_encode(light * (2.51 * light + 0.03) / (light * (2.43 * light + 0.59) + 0.14));
}

const picture_mistake picture_mistakes[PICTURE_MISTAKE_COUNT] = {
    {"frame_upside_down", "the frame is upside down; reverse its rows, or declare it bottom-up",
     .flips_rows = true},
    {"frame_mirrored", "the frame is mirrored left to right; check the handedness of the view",
     .flips_columns = true},
    {"red_blue_swapped", "red and blue are swapped, as when BGRA is read as RGBA",
     .swaps_red_blue = true},
    {"frame_upside_down", "the frame is upside down, and red and blue are swapped as well",
     .flips_rows = true, .swaps_red_blue = true},
    {"not_encoded", "the frame holds linear light; it was never encoded to sRGB",
     .curve = srgb_decode},
    {"encoded_twice", "the frame was encoded to sRGB twice, as by both the shader and the target",
     .curve = srgb_encode},
    {"gamma_2_2", "the frame was encoded with a power of 1/2.2, not with the sRGB curve",
     .curve = encode_with_gamma},
    {"tone_mapped", "the frame went through Reinhard's tone curve; turn tone mapping off",
     .curve = reinhard},
    {"tone_mapped", "the frame went through an ACES tone curve; turn tone mapping off",
     .curve = filmic}};

void describe_shift(double right, double down, text *out) {
    text_add(out, "the picture is shifted ");
    if (right != 0) {
        text_add(out, "%.6g px %s%s", fabs(right), right < 0 ? "left" : "right",
                 down != 0 ? " and " : "");
    }
    if (down != 0) {
        text_add(out, "%.6g px %s", fabs(down), down < 0 ? "up" : "down");
    }
}

/* The place that changes with (x, y). */
static size_t partner(const picture_mistake *mistake, int x, int y, int width, int height) {
    return (size_t)(mistake->flips_rows ? height - 1 - y : y) * (size_t)width +
           (size_t)(mistake->flips_columns ? width - 1 - x : x);
}

void rearrange_colors(const picture_mistake *mistake, levels *pixels, int width, int height) {
    size_t i = 0;
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++, i++) {
            const size_t other = partner(mistake, x, y, width, height);
            const levels moved = pixels[other > i ? other : i];
            if (other > i) {
                pixels[other] = pixels[i];
            }
            pixels[i] = moved;
            if (mistake->swaps_red_blue) {
                pixels[i].rgb[0] = moved.rgb[2];
                pixels[i].rgb[2] = moved.rgb[0];
            }
        }
    }
}

void rearrange_depths(const picture_mistake *mistake, float *depths, int width, int height) {
    size_t i = 0;
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++, i++) {
            const size_t other = partner(mistake, x, y, width, height);
            if (other > i) {
                const float kept = depths[i];
                depths[i] = depths[other];
                depths[other] = kept;
            }
        }
    }
}

void curve_table_fill(curve_table *table, double (*curve)(double)) {
    for (size_t i = 0; i < COUNT_OF(table->entries); i++) {
        const double value = (double)i * CURVE_SPACING / WHITE;
        table->entries[i] = level_from_unit(curve ? curve(value) : value);
    }
}
