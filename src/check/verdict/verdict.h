/* The verdict: could a conformant GPU have drawn the capture from a variant of the scene?
 *
 * It finds the GPU model that fits the capture best, and then draws trials around that model until
 * every pixel lies in the range that they span. Ranges only grow, so a trial need only be drawn
 * where pixels are still wrong, and a right capture costs a few renders. */
#ifndef CHECK_VERDICT_VERDICT_H
#define CHECK_VERDICT_VERDICT_H

#include "check/verdict/comparison.h"

/* The variant's reference must have been drawn. It passes if `wrong` is then 0. */
bool judge_variant(comparison *compared, const variant *what);

typedef struct {
    error_tally color, depth;
} wrong_pixels;

/* Gives each pixel its mark, and tallies the wrong ones. */
wrong_pixels mark_pixels(const comparison *compared, uint8_t *marks);

#endif
