#include "check/diagnosis/near_misses.h"

#include "check/diagnosis/edit_fitting.h"

enum { FITTED_STATEMENTS = 8, STACKED_STATEMENTS = 3 };

#define COST_OF_A_SECOND_EDIT 7.9f
#define LEAST_GAIN_TO_BUILD_ON 0.15f
#define LEAST_GAIN_OF_A_SECOND_EDIT 0.1f /* of what the first leaves */

static bool can_be_stacked(const shader_edit *edit) {
    return edit->kind <= EDIT_NUMBER && !edit->rewriting && !edit->predicate && !edit->before &&
           !edit->unwrapped_site;
}

/* A near miss may be half of the mistake. */
static void try_second_edits(finalist_list *best, const trial_list *list, const edit_trial *near) {
    shader_edit first = edit_of(near);
    first.cost = near->cost;
    const float to_beat = near->seen.gain + LEAST_GAIN_OF_A_SECOND_EDIT * (1 - near->seen.gain);
    const shader_edit *under = trial_list_keep(list, &first);
    edit_trial *seconds = malloc((size_t)list->count * sizeof *seconds);
    int count = 0;
    for (int i = 0; search_has_memory(list->search, seconds) && under && i < list->count; i++) {
        const edit_trial *one = &list->trials[i];
        if (one->listed->statement == first.statement && one->cost <= COST_OF_A_SECOND_EDIT &&
            can_be_stacked(one->listed) && !one->is_fitted) {
            seconds[count++] = (edit_trial){one->listed, under, one->number, one->serial,
                                            .cost = near->cost + one->cost};
        }
    }
    statement_lead *lead = &list->leads[first.statement];
    const edit_trial alone = *near;
    if (count > 0) {
        screen_trials(list, seconds, count);
    }
    if (count > 0 && seconds->seen.gain > to_beat) {
        choose_finalists(best, list, seconds, min_int(count, 2));
    } else {
        lead->best = alone;
    }
    free(seconds);
}

static void try_fit(finalist_list *best, const trial_list *list, int statement,
                    const edit_trial *start) {
    const edit_trial fitted = fit_statement(list, statement, start);
    statement_lead *lead = &list->leads[statement];
    if (fitted.listed && fitted.seen.gain > lead->best.seen.gain) {
        lead->best = fitted;
        lead->built_on = fitted.seen.gain;
        choose_finalists(best, list, &fitted, 1);
    }
}

/* The most promising that comes after `last`, or -1. */
static int next_lead(const trial_list *list, const float *promises, int last) {
    int next = -1;
    for (int i = 0; i < list->statement_count; i++) {
        const bool is_later =
            last < 0 || promises[i] < promises[last] || (promises[i] == promises[last] && i > last);
        next = is_later && promises[i] > 0 && (next < 0 || promises[i] > promises[next]) ? i : next;
    }
    return next;
}

static void build_on_lead(finalist_list *best, const trial_list *list, int statement, int rank) {
    statement_lead *lead = &list->leads[statement];
    const bool is_new = lead->best.seen.gain > fmaxf(lead->built_on, LEAST_GAIN_TO_BUILD_ON) &&
                        can_be_stacked(lead->best.listed) && !lead->best.under;
    if (is_new && rank < STACKED_STATEMENTS) {
        try_second_edits(best, list, &lead->best);
    }
    const edit_trial near = lead->best;
    lead->built_on = near.seen.gain;
    if (!lead->is_fitted && lead->best.seen.gain < SPOT_ON) {
        try_fit(best, list, statement, NULL);
    }
    lead->is_fitted = true;
    if (is_new && lead->best.seen.gain < SPOT_ON) {
        try_fit(best, list, statement, &near);
    }
}

void build_on_near_misses(finalist_list *best, const trial_list *list) {
    float *promises = calloc((size_t)list->statement_count + 1, sizeof *promises);
    if (!search_has_memory(list->search, promises)) {
        return;
    }
    for (int i = 0; i < list->statement_count; i++) {
        promises[i] = list->leads[i].best.seen.gain + list->leads[i].likeness / 4;
    }
    int statement = next_lead(list, promises, -1);
    for (int rank = 0; rank < FITTED_STATEMENTS && statement >= 0; rank++) {
        build_on_lead(best, list, statement, rank);
        add_rival(best, list, &list->leads[statement].best);
        statement = next_lead(list, promises, statement);
    }
    free(promises);
}
