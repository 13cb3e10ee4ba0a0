/* How badly a drawing fits a capture. What rounding to bytes explains counts for nothing, so a
 * right candidate scores near 0. Beyond that, a pixel counts as the square of a small difference
 * but the logarithm of a large one, so that a few flipped edges do not swamp the rest. */
#ifndef CHECK_DIAGNOSIS_SCORE_H
#define CHECK_DIAGNOSIS_SCORE_H

#include "check/verdict/captured_frame.h"

typedef struct {
    double sharp;   /* pixel by pixel */
    double blurred; /* of squares' means, which still guides a fit when no edge is in place yet */
} score;

score score_sample(const captured_frame *capture, const levels *drawn, const block_set *sample);

#endif
