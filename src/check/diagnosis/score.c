#include "check/diagnosis/score.h"

enum { BLUR_SIDE = 8, ROUNDING = LEVEL * 17 / 32 };

/* An excess of a quarter of a level is where the square gives way to the logarithm. */
static inline uint32_t penalty(int red, int green, int blue) {
    const float excess[3] = {(float)max_int(abs(red) - ROUNDING, 0),
                             (float)max_int(abs(green) - ROUNDING, 0),
                             (float)max_int(abs(blue) - ROUNDING, 0)};
    const float squared = excess[0] * excess[0] + excess[1] * excess[1] + excess[2] * excess[2];
    return rough_logarithm(1 + squared * (16.0f / (LEVEL * LEVEL)));
}

static void add_square(const captured_frame *capture, const levels *drawn, pixel_region square,
                       uint64_t *sharp, uint64_t *blurred) {
    int sums[3] = {0};
    int count = 0;
    for (int y = square.top; y < square.bottom; y++) {
        const size_t row = (size_t)y * (size_t)capture->width;
        for (size_t i = row + (size_t)square.left; i < row + (size_t)square.right; i++) {
            const levels actual = capture->color[i];
            if (!actual.ignored) {
                const int red = actual.rgb[0] - drawn[i].rgb[0];
                const int green = actual.rgb[1] - drawn[i].rgb[1];
                const int blue = actual.rgb[2] - drawn[i].rgb[2];
                *sharp += penalty(red, green, blue);
                sums[0] += red;
                sums[1] += green;
                sums[2] += blue;
                count++;
            }
        }
    }
    if (count > 0) {
        *blurred += (uint64_t)count * penalty(sums[0] / count, sums[1] / count, sums[2] / count);
    }
}

score score_sample(const captured_frame *capture, const levels *drawn, const block_set *sample) {
    uint64_t sharp = 0;
    uint64_t blurred = 0;
    for (int i = 0; i < sample->chosen_count; i++) {
        const pixel_region block = sample->regions[i];
        for (int y = block.top; y < block.bottom; y += BLUR_SIDE) {
            for (int x = block.left; x < block.right; x += BLUR_SIDE) {
                const pixel_region square = {x, y, min_int(x + BLUR_SIDE, block.right),
                                             min_int(y + BLUR_SIDE, block.bottom)};
                add_square(capture, drawn, square, &sharp, &blurred);
            }
        }
    }
    return (score){(double)sharp / ROUGH_OCTAVE, (double)blurred / ROUGH_OCTAVE};
}
