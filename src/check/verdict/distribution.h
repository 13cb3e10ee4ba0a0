/* A hash may take any value at a pixel, but has the same distribution on every GPU. So a right
 * capture is just one more legal frame among many: no further from those than each of them is from
 * the rest, pixel by pixel or in the means of windows. That holds however many pixels share one
 * value of the hash, which no fixed limit could allow for. */
#ifndef CHECK_VERDICT_DISTRIBUTION_H
#define CHECK_VERDICT_DISTRIBUTION_H

#include "check/verdict/comparison.h"

/* For a frame whose trials are over. Makes pixels wrong where it stands apart. */
bool find_unlikely_pixels(comparison *compared, const variant *what);

#endif
