/* The edits that look best at a glance, drawn over the whole frame. */
#ifndef CHECK_DIAGNOSIS_FINALISTS_H
#define CHECK_DIAGNOSIS_FINALISTS_H

#include "check/diagnosis/edit_trials.h"

#include <string.h>

enum { MOST_FINALISTS = 192 };

/* Of the best gain at a glance. */
#define CONTENDING_GLANCE 0.96f

typedef struct {
    const trial_list *list;
    shader_edit edit; /* with its plainest number, and that number's cost in its own */
    double origin;    /* the number that changes nothing */
    float glance_gain;
    edit_description told;
    double misfit;
} finalist;

/* It starts as all zero but for `search`. */
typedef struct {
    cause_search *search;
    float best_glance; /* gain */
    gpu_model gpu;     /* under which the misfits were measured */
    double base_misfit;
    finalist items[MOST_FINALISTS];
    int count;
    const finalist *submitted;
} finalist_list;

static inline bool is_same_line(const edit_description *a, const edit_description *b) {
    return a->line == b->line && strcmp(a->file, b->file) == 0;
}

static inline bool is_shared_by_twins(const finalist *one) {
    const char *stage = one->list->owner->twin_of;
    return stage && !strstr(one->told.file, stage);
}

/* The share of the whole frame's misfit that it removes; 0 for null. */
double finalist_gain(const finalist_list *best, const finalist *one);

/* Null if it cannot be drawn. */
candidate *candidate_with(const trial_list *list, const shader_edit *edit);

/* Screens the trials, and chooses from them. */
void run_trials(finalist_list *best, const trial_list *list, edit_trial *trials, int count);
/* From trials that have been seen, the best first. */
void choose_finalists(finalist_list *best, const trial_list *list, const edit_trial *trials,
                      int count);
/* Takes it if it comes anywhere near the best, so that its line is known to. */
void add_rival(finalist_list *best, const trial_list *list, const edit_trial *one);

#endif
