#include "check/verdict/captured_frame.h"

static uint64_t region_misfit(const captured_frame *capture, const levels *drawn,
                              pixel_region region) {
    uint64_t sum = 0;
    for (int y = region.top; y < region.bottom; y++) {
        const size_t row = (size_t)y * (size_t)capture->width;
#pragma omp simd reduction(+ : sum)
        for (size_t i = row + (size_t)region.left; i < row + (size_t)region.right; i++) {
            const float red = (float)(capture->color[i].rgb[0] - drawn[i].rgb[0]);
            const float green = (float)(capture->color[i].rgb[1] - drawn[i].rgb[1]);
            const float blue = (float)(capture->color[i].rgb[2] - drawn[i].rgb[2]);
            const float square = (red * red + green * green + blue * blue) / (LEVEL * LEVEL);
            sum += rough_logarithm(1 + square) & (capture->color[i].ignored - 1U);
        }
    }
    return sum;
}

double misfit(const captured_frame *capture, const levels *drawn, const block_set *blocks,
              int threads) {
    uint64_t sum = 0;
#pragma omp parallel for num_threads(threads) reduction(+ : sum) schedule(static)
    for (int i = 0; i < blocks->chosen_count; i++) {
        sum += region_misfit(capture, drawn, blocks->regions[i]);
    }
    return (double)sum / ROUGH_OCTAVE;
}
