/* The order of one search: cheap and likely mistakes first, until one explains the capture. */
#ifndef CHECK_DIAGNOSIS_ROUND_H
#define CHECK_DIAGNOSIS_ROUND_H

#include "check/diagnosis/edit_search.h"
#include "check/diagnosis/settings.h"

/* Mistakes that no candidate draws, and that end the diagnosis. */
typedef struct {
    bool is_antialiased, is_dithered;
    int samples; /* with which the capture passes, or 0 */
} smoothing;

static inline bool is_smoothed(const smoothing *found) {
    return found->is_antialiased || found->is_dithered;
}

typedef struct {
    cause_search search;
    bool is_first;     /* no mistake is assumed yet */
    bool is_base_sure; /* none that is assumed is a guess, on top of which some edit would help */
    bool has_moved;    /* the outlines or the depth say so */
    bool wants_exact;  /* an answer, or nothing */
    smoothing smoothed;
    edit_search edits;
    setting settings[MOST_SETTINGS];
    bool has_reach[MOST_SETTINGS];
    int setting_count;
    int settings_fitted; /* of those, from the first, with the likely effort */
} round_of_search;

/* The search must be open. The answer, if there is one, is then on its shortlist. */
void search_for_answer(round_of_search *work);

#endif
