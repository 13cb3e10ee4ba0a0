/* Gives a suspect's edits a glance each. Those that reach only pixels share drawings, in which each
 * pixel shows another of them. Where there are many, most are dropped on a few pixels. */
#ifndef CHECK_DIAGNOSIS_EDIT_TRIALS_H
#define CHECK_DIAGNOSIS_EDIT_TRIALS_H

#include "check/diagnosis/trial_list.h"

/* Sets what each has seen, brings the most promising numbers nearer, and puts the best first. The
 * trials share their `under`. */
void screen_trials(const trial_list *list, edit_trial *trials, int count);

#endif
