/* Finds the GPU model that fits a capture, one choice at a time, on a sample of the frame.
 *
 * A GPU does not change its arithmetic from pixel to pixel. Judging against one model, rather than
 * against the union of all, keeps a coarse rasterizer's licence from a capture that shows no sign
 * of one. */
#ifndef CHECK_VERDICT_GPU_CHOICE_H
#define CHECK_VERDICT_GPU_CHOICE_H

#include "check/verdict/comparison.h"

/* Sets `gpu` and its alternatives, once the outliers have been counted against the reference. */
bool choose_gpu(comparison *compared, const variant *what);

#endif
