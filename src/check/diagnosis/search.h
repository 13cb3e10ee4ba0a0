/* One search for the mistake that, on top of those already found, explains a capture.
 *
 * Candidates get a glance, and if that promises anything are scored on a larger sample of the
 * pixels that are wrong. The few that fit best go on a shortlist, and only those get a full
 * verdict. */
#ifndef CHECK_DIAGNOSIS_SEARCH_H
#define CHECK_DIAGNOSIS_SEARCH_H

#include "check/diagnosis/candidate.h"
#include "check/diagnosis/glance.h"
#include "check/progress.h"
#include "check/verdict/verdict.h"

enum { SHORTLIST_SIZE = 8, MOST_OBJECTS_TRIED = 12 };

/* What all of a diagnosis's searches may draw. It is counted and not timed, so that the answer is
 * the same on every machine. */
typedef struct {
    const progress_sink *progress;
    double done, limit; /* in glances at a small scene */
    int percent_told;
} work_meter;

/* Once `has_failed`, the comparison's error says why, and every call does nothing. */
typedef struct {
    comparison *compared;
    const candidate *base;
    gpu_model gpu; /* that candidates are drawn with */
    work_meter *meter;
    glance *look;
    double last_work; /* of one drawing */
    /* The base's other passes. In a heavy scene they dwarf a sample's own cost, so there a rough
     * drawing reuses them whatever the candidate does to them. */
    kept_passes *kept;
    bool is_heavy;
    bool is_rough; /* so it does too where only a reader's own mistakes are still of interest */
    block_set sample;
    canvas base_drawn;  /* the base as drawn, in the sample */
    double base_misfit; /* of that */
    size_t base_wrong;
    int objects[MOST_OBJECTS_TRIED]; /* the objects to edit, the likeliest first */
    int object_count;
    int wrong_object_count; /* of those, from the first: they show many of the wrong pixels */
    bool wants_only_rivals; /* of an answer that it has */
    candidate *shortlist[SHORTLIST_SIZE];
    int listed;
    bool has_failed;
} cause_search;

/* The base must be what was judged last. `found` says which objects look wrong. */
bool search_open(cause_search *search, comparison *compared, const candidate *base,
                 const finding *found, work_meter *meter);
void search_close(cause_search *search);

/* Returns `is_allocated`, having failed the search if it is false. */
static inline bool search_has_memory(cause_search *search, bool is_allocated) {
    if (!is_allocated) {
        search->has_failed = !FAIL_MEMORY(search->compared->error);
    }
    return is_allocated;
}

/* A copy of the base to edit, or null if the search has failed. */
candidate *search_propose(cause_search *search, const char *cause, double cost);

/* Draws the candidate in the sample. Both are infinite if it cannot be drawn. */
score search_score(cause_search *search, const candidate *guess);

score search_score_roughly(cause_search *search, const candidate *guess);
/* The same from a glance, on the sample's scale. */
score search_glance(cause_search *search, const candidate *guess);
double search_score_frame(cause_search *search, const candidate *guess);

/* Into the comparison's scratch. False if it cannot be drawn. */
bool search_draw_glance(cause_search *search, const candidate *guess, const glance *look);

/* A glance at patches of these weights, with its base set. Null if the search has failed. */
glance *search_take_glance(cause_search *search, const float *weights, int patches);
/* Makes half of its own glance of the pixels that the candidate leaves wrong. */
void search_aim_glance(cause_search *search, const candidate *guess);
/* At a few of its own glance's patches, where the base fits badly. */
glance *search_narrow_glance(cause_search *search, int patches);

/* Gives a suspect's candidate these edits. False if they are too much for a shader. */
bool search_edit(cause_search *search, candidate *guess, const shader_edit *edits, int count,
                 edit_mixture mixture);

static inline bool search_is_spent(const cause_search *search) {
    return search->has_failed || search->meter->done >= search->meter->limit;
}

/* Changes `gpu`, and measures the base again. */
void search_assume_gpu(cause_search *search, gpu_model gpu);

/* The share of the wrong pixels that the candidate changes, at a glance. */
double search_reach(cause_search *search, const candidate *guess);

/* The share of the base's misfit that is gone at this misfit. */
double search_gain(const cause_search *search, double misfit);

/* How much worse than this misfit another may be, and still fit as well as chance allows. */
double search_slack(const cause_search *search, double misfit);

/* Scores the candidate, and shortlists or frees it. Returns its gain. Accepts null. */
double search_submit(cause_search *search, candidate *guess);
/* Hands it back to the caller. */
void search_unlist(cause_search *search, const candidate *guess);

#endif
