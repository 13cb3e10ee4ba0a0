/* Draws trials where pixels are still wrong, and widens their ranges. */
#ifndef CHECK_VERDICT_TRIAL_RUNS_H
#define CHECK_VERDICT_TRIAL_RUNS_H

#include "check/verdict/comparison.h"

enum { MOST_SINGLE_STEPS = SINGLE_CAUSE_TRIALS + MAX_ALTERNATIVES };

typedef struct {
    comparison *compared;
    const variant *what;
    bool has_exact_lookups; /* the GPU has shown them */
    /* For each trial of one cause, and then each other GPU: how many pixels were wrong when it was
     * passed over; 0 once it has been run. */
    size_t untried_at[MOST_SINGLE_STEPS];
} trial_runs;

/* Starts afresh from the expected frame, whose outliers have been counted. */
bool try_edges(trial_runs *runs);
/* These go on from there, and may be repeated. */
bool try_plain_causes(trial_runs *runs);
/* Other GPUs, shaders' arithmetic and all causes at once, until no pixel is wrong or the trials
 * have stopped explaining any. */
bool try_all_causes(trial_runs *runs);

#endif
