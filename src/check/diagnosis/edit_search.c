#include "check/diagnosis/edit_search.h"

#include "check/diagnosis/near_misses.h"

/* Each wave's edits cost more than the one before and up to its own. */
static const float wave_costs[] = {4.05f, 5.05f, 6.05f,  7.05f,  7.85f,
                                   8.65f, 9.45f, 10.25f, 11.05f, INFINITY};

/* No mutation costs less. */
#define COST_OF_A_MUTATION 6.05
/* Dearer edits wait until the best so far have been built on. */
#define COST_OF_A_LONG_WAIT 8.6
/* Of the search's work, what single edits may take. */
#define SHARE_OF_THE_WAVES 0.8
/* A neighbour's edits that cost up to this, or about as much as the leader's, may draw the same
 * frame, and are worth listing. */
#define COST_OF_A_NEIGHBOUR 8.6f
#define COST_OF_AN_ODD_EDIT 7.8
#define LEAST_COST 2.5
#define MOST_COST 12.0

enum { MOST_SINGLE_DRAWINGS = 1500 };

static bool is_covered(const edit_search *edits, int object) {
    const stage_schema *stage = edits->search->base->world->objects[object].stage;
    for (const trial_list *list = edits->lists; list < edits->lists + edits->list_count; list++) {
        if (suspect_covers(list->owner, object) || list->owner->twin_of == stage->name) {
            return true;
        }
    }
    return false;
}

static void add_suspect(edit_search *edits, int object) {
    cause_search *search = edits->search;
    comparison *compared = search->compared;
    if (search->has_failed || edits->list_count == MOST_SUSPECTS || is_covered(edits, object)) {
        return;
    }
    const suspect *owner =
        suspect_create(search->base->world, object, &compared->twins, compared->error);
    if (!owner) {
        search->has_failed = compared->error->status == TIDE_ERROR_MEMORY;
        return;
    }
    trial_list *list = &edits->lists[edits->list_count];
    trial_list_open(list, search, owner);
    if (list->count > 0) {
        edits->list_count++;
    } else {
        trial_list_close(list);
    }
}

/* A built-in stage beside the user's own shader is mostly scenery, which the engine draws. */
static void find_suspects(edit_search *edits) {
    const cause_search *search = edits->search;
    for (int k = 0; k < search->object_count; k++) {
        if (search->base->world->objects[search->objects[k]].text) {
            add_suspect(edits, search->objects[k]);
        }
    }
    const bool has_own_text = edits->list_count > 0;
    for (int k = 0; k < search->wrong_object_count && !has_own_text; k++) {
        if (!search->base->world->objects[search->objects[k]].text) {
            add_suspect(edits, search->objects[k]);
        }
    }
    edits->is_open = true;
}

void edit_search_close(edit_search *edits) {
    for (int i = 0; i < edits->list_count; i++) {
        trial_list_close(&edits->lists[i]);
    }
}

double edit_search_next_cost(const edit_search *edits) {
    const bool is_over =
        edits->is_over || search_is_spent(edits->search) || (edits->is_open && !edits->list_count);
    return is_over ? INFINITY : clamp_double(edits->cost_covered, LEAST_COST, MOST_COST);
}

/* A glance may lack the few pixels that tell the mistake from others that look like it. Then part
 * of it is aimed at what the leader leaves wrong, and those that looked as good are seen again. */
static void aim_again(edit_search *edits) {
    enum { MOST_AIMS = 3 };
    const finalist *leader = NULL;
    for (const finalist *one = edits->best.items; one < edits->best.items + edits->best.count;
         one++) {
        const bool is_better =
            !leader || one->glance_gain > leader->glance_gain ||
            (one->glance_gain == leader->glance_gain && one->misfit < leader->misfit);
        leader = is_better ? one : leader;
    }
    if (!leader || leader == edits->aimed_at || edits->aim_count == MOST_AIMS ||
        leading_gain(&edits->best) >= SPOT_ON ||
        1 - finalist_gain(&edits->best, leader) < 3 * (1 - leader->glance_gain)) {
        return;
    }
    edits->aimed_at = leader;
    edits->aim_count++;
    const float as_good = CONTENDING_GLANCE * leader->glance_gain;
    candidate *guess = candidate_with(leader->list, &leader->edit);
    if (guess) {
        search_aim_glance(edits->search, guess);
    }
    candidate_free(guess);
    edits->best.best_glance = 0;
    for (finalist *one = edits->best.items; one < edits->best.items + edits->best.count; one++) {
        one->glance_gain = glance_at_edit(one->list, edits->search->look, &one->edit).gain;
    }
    for (trial_list *list = edits->lists; list < edits->lists + edits->list_count; list++) {
        run_trials(&edits->best, list, list->trials, trial_list_start_afresh(list, as_good));
    }
}

/* Stops short where many need a drawing each. Returns whether it did. */
static bool run_next_trials(edit_search *edits, trial_list *list, double most_order) {
    const int first = list->tried;
    int drawings = 0;
    while (list->tried < list->count && list->trials[list->tried].order <= most_order &&
           drawings < MOST_SINGLE_DRAWINGS) {
        drawings += list->trials[list->tried++].listed->reaches != REACHES_PIXEL;
    }
    run_trials(&edits->best, list, list->trials + first, list->tried - first);
    aim_again(edits);
    return drawings == MOST_SINGLE_DRAWINGS;
}

static void choose_next_wave(edit_search *edits) {
    const work_meter *meter = edits->search->meter;
    const bool is_late = meter->done > SHARE_OF_THE_WAVES * meter->limit;
    bool is_any_left = false;
    for (const trial_list *list = edits->lists; list < edits->lists + edits->list_count; list++) {
        is_any_left |= list->tried < list->count || !list->has_mutations;
    }
    /* The port of a built-in stage may read nothing like its twin, so odd edits say little of it.
     */
    if (edits->list_count > 0 && edits->lists->owner->twin_of) {
        edits->is_over = is_late || edits->cost_covered >= COST_OF_AN_ODD_EDIT;
        return;
    }
    edits->is_last_step = is_late || !is_any_left;
    edits->builds_next =
        edits->is_last_step || (!edits->has_built && (edits->cost_covered > COST_OF_A_LONG_WAIT ||
                                                      meter->done > meter->limit / 2));
}

void edit_search_run_wave(edit_search *edits, double most_cost) {
    if (!edits->is_open) {
        find_suspects(edits);
    }
    const float *bound = wave_costs;
    while (*bound <= edits->cost_covered && !isinf(*bound)) {
        bound++;
    }
    const double most = fmin(*bound, most_cost);
    bool is_cut_short = false;
    for (trial_list *list = edits->lists; list < edits->lists + edits->list_count; list++) {
        if (edits->builds_next) {
            build_on_near_misses(&edits->best, list);
            continue;
        }
        if (most > COST_OF_A_MUTATION + 0.1) {
            trial_list_add_mutations(list);
            trial_list_order_by_promise(list);
        }
        is_cut_short |= run_next_trials(edits, list, most);
    }
    edits->is_over = edits->is_last_step;
    edits->has_built |= edits->builds_next;
    edits->cost_covered = is_cut_short || edits->builds_next ? edits->cost_covered : most;
    choose_next_wave(edits);
}

void edit_search_try_neighbours(edit_search *edits) {
    const finalist *leader = leading_finalist(&edits->best);
    trial_list *list = leader ? &edits->lists[leader->list - edits->lists] : NULL;
    if (list && !list->leads[leader->edit.statement].has_tried_neighbours) {
        list->leads[leader->edit.statement].has_tried_neighbours = true;
        trial_list_add_mutations(list);
        trial_list_order_around(list, leader->edit.statement);
        (void)run_next_trials(edits, list,
                              fmaxf(COST_OF_A_NEIGHBOUR, fminf(leader->edit.cost + 1, MOST_COST)));
        trial_list_order_by_promise(list);
    }
}

edit_trial edit_search_try_line(edit_search *edits, const named_line *line) {
    work_meter *meter = edits->search->meter;
    meter->limit =
        fmax(meter->limit, meter->done + MOST_SINGLE_DRAWINGS * edits->search->last_work);
    if (!edits->is_open) {
        find_suspects(edits);
    }
    edit_trial best = {0};
    for (trial_list *list = edits->lists; list < edits->lists + edits->list_count; list++) {
        trial_list_add_mutations(list);
        for (int i = 0; i < list->statement_count; i++) {
            if (statement_is_on(list->owner->editor, i, text_string(&line->file), line->line)) {
                screen_trials(list, list->trials + list->tried, trial_list_put_first(list, i));
                best = list->leads[i].best.seen.gain > best.seen.gain ? list->leads[i].best : best;
            }
        }
    }
    return best;
}
