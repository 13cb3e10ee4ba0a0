/* A GPU's errors show everywhere, and a mistake's do not. One that reads textures to the
 * reference's last rounding all over some surface has no use for the excuses of a coarse filter on
 * another. */
#ifndef CHECK_VERDICT_EXACT_LOOKUPS_H
#define CHECK_VERDICT_EXACT_LOOKUPS_H

#include "check/verdict/comparison.h"

/* For a frame that has passed: whether it needed much excuse, though its lookups are exact. */
bool is_excused_beyond_its_gpu(comparison *compared, const variant *what, bool *is_beyond);

#endif
