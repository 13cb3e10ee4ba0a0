#include "check/verdict/captured_frame.h"

#include "base/threads.h"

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

typedef struct {
    const captured_frame *capture;
    const levels *drawn;
    const block_set *blocks;
    _Atomic uint64_t sum;
} misfit_sum;

static void add_misfits(void *argument, size_t first, size_t end, int thread) {
    (void)thread;
    misfit_sum *job = argument;
    uint64_t sum = 0;
    for (size_t i = first; i < end; i++) {
        sum += region_misfit(job->capture, job->drawn, job->blocks->regions[i]);
    }
    job->sum += sum;
}

double misfit(const captured_frame *capture, const levels *drawn, const block_set *blocks,
              int threads) {
    misfit_sum job = {.capture = capture, .drawn = drawn, .blocks = blocks};
    parallel_for(threads, (size_t)blocks->chosen_count, 16, add_misfits, &job);
    return (double)job.sum / ROUGH_OCTAVE;
}
