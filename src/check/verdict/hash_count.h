/* Whether a frame hangs on many values of its hashes, or on a few, such as one tree's phase. A
 * fitted number can stand in for a few that a GPU got otherwise, but never for many. */
#ifndef CHECK_VERDICT_HASH_COUNT_H
#define CHECK_VERDICT_HASH_COUNT_H

#include "check/verdict/comparison.h"

bool has_many_hashes(comparison *compared, const variant *what, bool *are_many);

#endif
