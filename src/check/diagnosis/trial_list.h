/* A suspect's edits in the order in which they are to be tried, and what those that have been tried
 * say of each statement. */
#ifndef CHECK_DIAGNOSIS_TRIAL_LIST_H
#define CHECK_DIAGNOSIS_TRIAL_LIST_H

#include "check/diagnosis/search.h"

typedef struct {
    const shader_edit *listed; /* the editor's, whose number changes nothing */
    const shader_edit *under;  /* the editor's too, or null */
    double number;
    int serial;     /* breaks ties */
    bool is_fitted; /* or else a number such as people type */
    float cost;
    float order;      /* its cost, and more if its statement is an unlikely one */
    float rough_gain; /* on however few pixels it had last */
    impression seen;  /* it gains nothing until it has had a whole glance */
} edit_trial;

/* A gain that no other number could better. */
#define SPOT_ON 0.998f

typedef struct {
    float reach;     /* the share of the wrong pixels that depend on it */
    edit_trial best; /* of its trials so far; `listed` is null if none gains */
    float likeness;  /* the most that any has had */
    /* For each cell of the glance, the least misfit under any of its trials. The statement that is
     * wrong has the right value here under one edit, and there under another. */
    cell_misfits least;
    bool has_cells;
    float built_on; /* the gain of the last trial that more was tried on top of */
    bool is_fitted, has_tried_neighbours;
} statement_lead;

/* Once the search has failed or its work is spent, nothing more is drawn and nothing gains. */
typedef struct {
    cause_search *search;
    const suspect *owner;
    candidate *stand; /* on which edits are drawn */
    statement_lead *leads;
    int statement_count;
    edit_trial *trials; /* of the statements that count; those that have been tried come first */
    int count, tried;
    bool has_mutations;
} trial_list;

static inline shader_edit edit_of(const edit_trial *one) {
    shader_edit edit = *one->listed;
    edit.number = one->number;
    edit.under = one->under;
    for (const shader_edit *under = edit.under; under; under = under->under) {
        edit.reaches |= under->reaches;
    }
    return edit;
}

/* Takes the suspect over. It starts with the catalogue's edits. */
void trial_list_open(trial_list *list, cause_search *search, const suspect *owner);
void trial_list_close(trial_list *list);
void trial_list_add_mutations(trial_list *list);

/* These sort the trials that are left: those of promising statements early, or those of the
 * statements that hand a value to or from one. */
void trial_list_order_by_promise(trial_list *list);
void trial_list_order_around(trial_list *list, int statement);

/* Puts a statement's untried trials before the other untried ones, and returns their count. */
int trial_list_put_first(trial_list *list, int statement);

/* For another glance. Puts the tried trials that gained so much first, and returns their count. */
int trial_list_start_afresh(trial_list *list, float least_gain);

int cheaper_trial_first(const void *a, const void *b);

/* A candidate with the suspect's scene and no edit yet, or null if the search has failed. */
candidate *trial_list_propose(const trial_list *list);

/* Into the comparison's scratch. False if they cannot be drawn. */
bool draw_edits(const trial_list *list, const glance *look, const shader_edit *edits, int count,
                edit_mixture mixture);
impression glance_at_edit(const trial_list *list, const glance *look, const shader_edit *edit);

/* The editor's copy; null if the search has failed, or the editor is full. */
const shader_edit *trial_list_keep(const trial_list *list, const shader_edit *edit);

#endif
