/* The search for one small edit of a shader that draws the capture. It goes in waves, from the
 * likeliest mistakes to the least likely, so that the settings can be fitted between two. */
#ifndef CHECK_DIAGNOSIS_EDIT_SEARCH_H
#define CHECK_DIAGNOSIS_EDIT_SEARCH_H

#include "check/diagnosis/line_choice.h"

enum { MOST_SUSPECTS = 2 };

/* It starts as all zero but for `search`, which `best` has too. */
typedef struct {
    cause_search *search;
    bool is_open;
    trial_list lists[MOST_SUSPECTS];
    int list_count;
    double cost_covered; /* every edit up to this has been tried */
    /* In place of a wave, the next step may build on the best edits so far. */
    bool builds_next, has_built, is_last_step, is_over;
    finalist_list best;
    const finalist *aimed_at; /* the glance has what it leaves wrong */
    int aim_count;
} edit_search;

void edit_search_close(edit_search *edits);

/* The least cost of the edits that are still untried; infinite if there are none. */
double edit_search_next_cost(const edit_search *edits);
void edit_search_run_wave(edit_search *edits, double most_cost);
/* Tries the statements that hand a value to or from the leader's, where a dearer edit may well draw
 * the same frame. */
void edit_search_try_neighbours(edit_search *edits);

/* The edit of the line that gains most at a glance, with no `listed` if none does. No wave may
 * follow. */
edit_trial edit_search_try_line(edit_search *edits, const named_line *line);

#endif
