/* Which line to name, where the edits of several draw the same frame. */
#ifndef CHECK_DIAGNOSIS_LINE_CHOICE_H
#define CHECK_DIAGNOSIS_LINE_CHOICE_H

#include "check/diagnosis/finalists.h"

/* The likeliest of the edits that fit best, or null. */
const finalist *leading_finalist(const finalist_list *best);

static inline double leading_gain(const finalist_list *best) {
    return finalist_gain(best, leading_finalist(best));
}

/* The nearest edit of each line that leaves no more than `lead` times the least misfit, the
 * likeliest first. Returns their count. */
int nearest_finalists(const finalist_list *best, double lead,
                      const finalist *nearest[MAX_NAMED_LINES]);

/* Puts the leader on the shortlist, with the lines that fit as well, in place of any earlier one.
 */
void submit_leader(finalist_list *best);

#endif
