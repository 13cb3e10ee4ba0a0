/* One search for the mistake that, on top of those already found, explains a capture.
 *
 * Candidates are scored on a small sample of the pixels that are wrong, which takes a fraction of a
 * render. The few that fit best go on a shortlist, and only those get a full verdict. */
#ifndef CHECK_DIAGNOSIS_SEARCH_H
#define CHECK_DIAGNOSIS_SEARCH_H

#include "check/diagnosis/candidate.h"
#include "check/diagnosis/score.h"

#include "check/verdict/verdict.h"

enum { SHORTLIST_SIZE = 8, MOST_OBJECTS_TRIED = 12 };

/* Once `has_failed`, the comparison's error says why, and every call does nothing. */
typedef struct {
    comparison *compared;
    const candidate *base;
    gpu_model gpu; /* that candidates are drawn with */
    block_set sample;
    canvas base_drawn;  /* the base as drawn, in the sample */
    double base_misfit; /* of that */
    size_t base_wrong;
    int objects[MOST_OBJECTS_TRIED]; /* the objects to edit, the likeliest first */
    int object_count;
    int drawings; /* so far */
    candidate *shortlist[SHORTLIST_SIZE];
    int listed;
    bool has_failed;
} cause_search;

/* The base must be what was judged last. `found` says which objects look wrong. */
bool search_open(cause_search *search, comparison *compared, const candidate *base,
                 const finding *found);
void search_close(cause_search *search);

/* Returns `is_allocated`, having failed the search if it is false. */
bool search_has_memory(cause_search *search, bool is_allocated);

/* A copy of the base to edit, or null if the search has failed. */
candidate *search_propose(cause_search *search, const char *cause, double cost);

/* Draws the candidate in the sample. Both are infinite if it cannot be drawn. */
score search_score(cause_search *search, const candidate *guess);

/* Changes `gpu`, and measures the base again. */
void search_assume_gpu(cause_search *search, gpu_model gpu);

/* The share of the sample's wrong pixels that the last drawing changed. */
double search_reach(const cause_search *search);

/* The share of the base's misfit that is gone at this misfit. */
double search_gain(const cause_search *search, double misfit);

/* How much worse than this misfit another may be, and still fit as well as chance allows. */
double search_slack(const cause_search *search, double misfit);

/* Scores the candidate, and shortlists or frees it. Returns its gain. Accepts null. */
double search_submit(cause_search *search, candidate *guess);

#endif
