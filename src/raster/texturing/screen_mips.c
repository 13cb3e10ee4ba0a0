#include "raster/texturing/screen_mips.h"

#include "base/maths.h"

#include <string.h>

/* Each texel is the mean of 2x2, and an odd last row or column is left out. */
static void halve(const packed_texture *packed, int level) {
    const size_t right = packed->width[level - 1] > 1 ? 4 : 0;
    const int below = packed->height[level - 1] > 1;
    for (int y = 0; y < (int)packed->height[level]; y++) {
        const float *upper = float_texel(packed, level - 1, 0, 0, 2 * y);
        const float *lower = float_texel(packed, level - 1, 0, 0, 2 * y + below);
        float *restrict to = float_texel(packed, level, 0, 0, y);
        for (size_t x = 0; x < (size_t)packed->width[level]; x++) {
            for (size_t c = 0; c < 4; c++) {
                const size_t at = 8 * x + c;
                to[4 * x + c] =
                    (upper[at] + lower[at] + upper[at + right] + lower[at + right]) * 0.25f;
            }
        }
    }
}

static void copy_row(const packed_texture *picture, int y, float *to) {
    const size_t count = 4 * (size_t)picture->width[0];
    if (picture->format == TEXELS_FLOAT) {
        memcpy(to, float_texel(picture, 0, 0, 0, y), count * sizeof *to);
        return;
    }
    const uint8_t *row = (const uint8_t *)picture->texels + 4 * (size_t)y * (size_t)picture->pitch;
    for (size_t i = 0; i < count; i++) {
        to[i] = (float)row[i] * (1 / 255.0f);
    }
}

bool pack_screen(const packed_texture *picture, packed_texture *packed, scratch *memory) {
    const int width = (int)picture->width[0];
    const int height = (int)picture->height[0];
    *packed = packed_layout(TEXELS_FLOAT, width, height, levels_of_side(max_int(width, height)));
    if (!scratch_reserve(memory,
                         (size_t)layer_rows(packed) * (size_t)packed->pitch * sizeof(float[4]))) {
        return false;
    }
    packed->texels = memory->bytes;
    for (int y = 0; y < height; y++) {
        copy_row(picture, y, float_texel(packed, 0, 0, 0, y));
    }
    for (int level = 0; level < packed->level_count; level++) {
        if (level > 0) {
            halve(packed, level);
        }
        repeat_into_border(packed, level, 0);
    }
    return true;
}
