/* Looks for what one statement must have been, where no single edit of it draws the capture. */
#ifndef CHECK_DIAGNOSIS_EDIT_FITTING_H
#define CHECK_DIAGNOSIS_EDIT_FITTING_H

#include "check/diagnosis/trial_list.h"

/* Turns a few of the statement's knobs, on top of `start` if that is not null. The result has no
 * `listed` unless it gains more than that. */
edit_trial fit_statement(const trial_list *list, int statement, const edit_trial *start);

#endif
