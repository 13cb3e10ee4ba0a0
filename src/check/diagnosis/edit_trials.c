#include "check/diagnosis/edit_trials.h"

#include "frame/conventions.h"
#include "scene/shaders/text_stage.h"

enum { MOST_APPROACHED = 6, SECANT_STEPS = 4, NARROWING_STEPS = 8 };

/* Turns in a drawing that is to tell how much each gains; and the wrong pixels that a turn needs,
 * to tell whether it gains at all. */
enum { USUAL_TURNS = 40, WRONG_PIXELS_OF_A_TURN = 10 };
enum { PATCHES_OF_A_GLIMPSE = 4 };
/* From so many on, trials are thinned out, and one in so many is kept. */
enum { MANY_TRIALS = 100, THINNING = 10 };
enum { MOST_SEEN_AGAIN = 48, SEEN_AGAIN_OF_A_STATEMENT = 4 };

#define PROMISING 0.15f
/* Cheaper edits are each given a whole glance, since they show which statements are promising. */
#define COST_OF_A_LONG_SHOT 5.1f

static bool takes_turns(const edit_trial *one) {
    return edit_of(one).reaches == REACHES_PIXEL && !one->listed->rewriting;
}

static void note_lead(const trial_list *list, const edit_trial *one) {
    statement_lead *lead = &list->leads[one->listed->statement];
    lead->best = one->seen.gain > lead->best.seen.gain ? *one : lead->best;
    lead->likeness = fmaxf(lead->likeness, one->seen.likeness);
}

static void see_alone(const trial_list *list, edit_trial *one) {
    const glance *look = list->search->look;
    const shader_edit edit = edit_of(one);
    statement_lead *lead = &list->leads[edit.statement];
    one->seen = glance_at_edit(list, look, &edit);
    one->rough_gain = one->seen.gain;
    note_lead(list, one);
    if (edit.reaches != REACHES_PIXEL && one->seen.reach > 0) {
        glance_keep_least(look, &list->search->compared->scratch, lead->has_cells, &lead->least);
        lead->has_cells = true;
    }
}

static void see_in_turn(const trial_list *list, edit_trial *trials, int count, int most_turns) {
    const cause_search *search = list->search;
    shader_edit *edits = malloc((size_t)most_turns * sizeof *edits);
    impression seen[MOST_TURNS];
    for (int first = 0; search_has_memory(list->search, edits) && first < count;
         first += most_turns) {
        const int turns = min_int(most_turns, count - first);
        for (int i = 0; i < turns; i++) {
            edits[i] = edit_of(&trials[first + i]);
        }
        const bool is_drawn = draw_edits(list, search->look, edits, turns, EDITS_IN_TURN);
        if (is_drawn) {
            glance_impressions(search->look, &search->compared->scratch, turns,
                               has_rows_from_bottom(suspect_text(list->owner)->states.conventions),
                               seen);
        }
        for (int i = 0; i < turns; i++) {
            trials[first + i].seen = is_drawn ? seen[i] : (impression){0};
            trials[first + i].rough_gain = trials[first + i].seen.gain;
        }
    }
    free(edits);
}

static int better_first(const void *a, const void *b) {
    const float difference =
        ((const edit_trial *)b)->seen.gain - ((const edit_trial *)a)->seen.gain;
    return difference != 0 ? (difference > 0) - (difference < 0) : cheaper_trial_first(a, b);
}

static bool has_free_number(const edit_trial *one) {
    return one->listed->kind == EDIT_NUMBER && !one->listed->is_whole;
}

/* A number may be far off and yet show the way. */
static float promise_of(const edit_trial *one) {
    return fmaxf(one->seen.gain, has_free_number(one) ? one->seen.likeness : 0);
}

static bool try_number(const trial_list *list, edit_trial *best, edit_trial *tried, double number) {
    tried->number = number;
    tried->is_fitted = true;
    see_alone(list, tried);
    const bool is_better = tried->seen.gain > best->seen.gain;
    *best = is_better ? *tried : *best;
    return is_better;
}

/* By secants while the effect is smooth, and then by golden sections. */
static void approach_number(const trial_list *list, edit_trial *best) {
    const double origin = best->listed->number;
    edit_trial tried = *best;
    for (int i = 0; i < SECANT_STEPS && tried.seen.likeness > PROMISING &&
                    fabsf(tried.seen.multiple - 1) > 0.01f;
         i++) {
        try_number(list, best, &tried, origin + (tried.number - origin) * tried.seen.multiple);
    }
    const double reach = fabs(best->number - origin) / 3;
    double low = best->number - reach;
    double high = best->number + reach;
    for (int i = 0; i < NARROWING_STEPS && best->seen.gain > PROMISING && best->seen.gain < SPOT_ON;
         i++) {
        const double middle = best->number;
        const bool goes_up = high - middle > middle - low;
        const double probe = middle + 0.382 * ((goes_up ? high : low) - middle);
        if (try_number(list, best, &tried, probe)) {
            *(goes_up ? &low : &high) = middle;
        } else {
            *(goes_up ? &high : &low) = probe;
        }
    }
}

static void approach_numbers(const trial_list *list, edit_trial *trials, int count) {
    const shader_edit *done[MOST_APPROACHED];
    for (int k = 0; k < MOST_APPROACHED; k++) {
        edit_trial *next = NULL;
        for (edit_trial *one = trials; one < trials + count; one++) {
            bool is_open = has_free_number(one) && promise_of(one) > PROMISING;
            for (int i = 0; i < k; i++) {
                is_open &= done[i] != one->listed;
            }
            next = is_open && (!next || promise_of(one) > promise_of(next)) ? one : next;
        }
        if (!next) {
            return;
        }
        done[k] = next->listed;
        see_alone(list, next);
        if (next->seen.gain < SPOT_ON) {
            approach_number(list, next);
        }
    }
}

/* On a few pixels, many a number is a little like the difference by chance. */
static int more_promising_first(const void *a, const void *b) {
    float promises[2];
    for (int i = 0; i < 2; i++) {
        const edit_trial *one = i ? b : a;
        const float likeness = has_free_number(one) ? one->seen.likeness : 0;
        promises[i] = fmaxf(one->seen.gain, 0.7f * likeness * likeness * likeness);
    }
    return promises[0] != promises[1] ? (promises[0] < promises[1]) * 2 - 1
                                      : cheaper_trial_first(a, b);
}

/* Puts the most promising first, and forgets what the others have seen. Returns how many stay. */
static int thin_out(edit_trial *trials, int count) {
    const int kept = min_int(count, MANY_TRIALS / 4 + count / THINNING);
    qsort(trials, (size_t)count, sizeof *trials, more_promising_first);
    for (int i = kept; i < count; i++) {
        trials[i].seen = (impression){0};
    }
    return kept;
}

/* Moves those that pass the test to the front, and returns their count. */
static int gather(edit_trial *trials, int count, bool (*test)(const edit_trial *)) {
    int gathered = 0;
    for (int i = 0; i < count; i++) {
        if (test(&trials[i])) {
            const edit_trial passed = trials[i];
            trials[i] = trials[gathered];
            trials[gathered++] = passed;
        }
    }
    return gathered;
}

/* A turn has few pixels, and may have been lucky. */
static void see_best_again(const trial_list *list, edit_trial *trials, int count) {
    int statements[MOST_SEEN_AGAIN];
    int seen_again = 0;
    qsort(trials, (size_t)count, sizeof *trials, better_first);
    for (edit_trial *one = trials; one < trials + count; one++) {
        int before = 0;
        for (int i = 0; i < seen_again; i++) {
            before += statements[i] == one->listed->statement;
        }
        if (one->seen.gain > PROMISING && seen_again < MOST_SEEN_AGAIN &&
            (before < SEEN_AGAIN_OF_A_STATEMENT || seen_again < MOST_SEEN_AGAIN / 4)) {
            statements[seen_again++] = one->listed->statement;
            see_alone(list, one);
        } else {
            one->seen.gain = 0;
            note_lead(list, one);
        }
    }
}

static void screen_in_turn(const trial_list *list, edit_trial *trials, int count) {
    const int most_turns =
        min_int(list->search->look->wrong_count / WRONG_PIXELS_OF_A_TURN, MOST_TURNS);
    if (count > 4 * MANY_TRIALS && most_turns > 3 * USUAL_TURNS / 2) {
        see_in_turn(list, trials, count, most_turns);
        count = thin_out(trials, count);
    }
    see_in_turn(list, trials, count, USUAL_TURNS);
    approach_numbers(list, trials, count);
    see_best_again(list, trials, count);
}

static bool is_long_shot(const edit_trial *one) {
    return one->cost > COST_OF_A_LONG_SHOT && !one->listed->rewriting;
}

/* Returns how many of them, from the first, are worth a whole glance. */
static int glimpse_at(const trial_list *list, edit_trial *trials, int count) {
    cause_search *search = list->search;
    glance *glimpse = search_narrow_glance(search, PATCHES_OF_A_GLIMPSE);
    for (edit_trial *one = trials; glimpse && one < trials + count; one++) {
        const shader_edit edit = edit_of(one);
        one->seen = glance_at_edit(list, glimpse, &edit);
        one->rough_gain = one->seen.gain;
    }
    glance_free(glimpse);
    return thin_out(trials, count);
}

static void screen_one_by_one(const trial_list *list, edit_trial *trials, int count) {
    const int long_shots = gather(trials, count, is_long_shot);
    const int kept = long_shots > MANY_TRIALS ? glimpse_at(list, trials, long_shots) : long_shots;
    for (int i = 0; i < count; i++) {
        if (i < kept || i >= long_shots) {
            see_alone(list, &trials[i]);
        }
    }
    approach_numbers(list, trials, count);
}

void screen_trials(const trial_list *list, edit_trial *trials, int count) {
    const int in_turn = gather(trials, count, takes_turns);
    screen_in_turn(list, trials, in_turn);
    screen_one_by_one(list, trials + in_turn, count - in_turn);
    qsort(trials, (size_t)count, sizeof *trials, better_first);
}
