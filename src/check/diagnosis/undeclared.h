/* Captures that are right, for a GPU or a target that the check was not told of. Each function
 * leaves the comparison used up. */
#ifndef CHECK_DIAGNOSIS_UNDECLARED_H
#define CHECK_DIAGNOSIS_UNDECLARED_H

#include "check/verdict/verdict.h"

typedef enum {
    MOBILE_FAILS,
    MOBILE_PASSES, /* perhaps only because it excuses more */
    MOBILE_SHOWS   /* it passes, and some arithmetic that only a mobile GPU has fits it best */
} mobile_verdict;

bool judge_as_mobile(comparison *compared, variant what, mobile_verdict *result, text *arithmetic);

/* Sets another count of samples with which the capture passes, or 0. */
bool find_samples(comparison *compared, variant what, int *samples);

#endif
