/* Where no single edit draws the capture, the statements whose edits come nearest get a second edit
 * on top of their best, and a fit. */
#ifndef CHECK_DIAGNOSIS_NEAR_MISSES_H
#define CHECK_DIAGNOSIS_NEAR_MISSES_H

#include "check/diagnosis/finalists.h"

/* What it has tried before, it does not try again. */
void build_on_near_misses(finalist_list *best, const trial_list *list);

#endif
