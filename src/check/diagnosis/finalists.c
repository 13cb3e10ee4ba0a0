#include "check/diagnosis/finalists.h"

#include "check/diagnosis/settings.h"
#include "check/diagnosis/shortlist.h"

enum { FINALISTS_OF_A_WAVE = 12, FINALISTS_OF_A_LINE = 2 };

#define LEAST_GAIN_OF_A_FINALIST 0.3f
/* A fitted number has yet to be polished. */
#define WIDE_CONTENDING_SHARE 0.8f
/* A slip in what the twins share would show in the other effects too. */
#define COST_OF_SHARED_TEXT 0.5f

double finalist_gain(const finalist_list *best, const finalist *one) {
    return one && best->base_misfit > 0 ? 1 - one->misfit / best->base_misfit : 0;
}

candidate *candidate_with(const trial_list *list, const shader_edit *edit) {
    candidate *guess = trial_list_propose(list);
    if (guess && !search_edit(list->search, guess, edit, 1, EDITS_TOGETHER)) {
        candidate_free(guess);
        return NULL;
    }
    return guess;
}

/* The number is a setting like any other, and so costs what a parameter's value would. */
static void settle_number(cause_search *search, const edit_trial *one, candidate *guess) {
    const shader_edit *listed = one->listed;
    guess->field =
        (setting){SETTING_IN_EDIT, .cost = listed->cost, .count = 1, .expected = {listed->number},
                  .low = -1e30,    .high = 1e30,         .size = 1};
    guess->value[0] = one->number;
    if (one->seen.gain < SPOT_ON) {
        setting_polish(search, guess);
    } else {
        guess->misfit = search_score(search, guess).sharp;
    }
    setting_simplify(search, guess);
    /* A zero is more often a term that was left out. */
    guess->edit.cost =
        fmaxf((float)guess->cost, listed->cost + (guess->value[0] == 0 ? 1.4f : 0.5f)) +
        (one->under ? one->under->cost : 0);
}

static void add_finalist(finalist_list *best, const trial_list *list, const edit_trial *one) {
    cause_search *search = best->search;
    shader_edit edit = edit_of(one);
    edit.cost = one->cost;
    candidate *guess = candidate_with(list, &edit);
    if (!guess) {
        return;
    }
    if (edit.kind == EDIT_NUMBER && !edit.is_whole &&
        (one->is_fitted || one->seen.gain < SPOT_ON)) {
        settle_number(search, one, guess);
    }
    finalist *added = &best->items[best->count++];
    *added = (finalist){list,
                        guess->edit,
                        one->listed->number,
                        one->seen.gain,
                        suspect_describe(list->owner, &guess->edit),
                        search_score_frame(search, guess)};
    added->edit.cost += is_shared_by_twins(added) ? COST_OF_SHARED_TEXT : 0;
    candidate_free(guess);
}

/* Whether its line has had its share of this wave's finalists, or a better one before, or its
 * number a fit. */
static bool is_repeated(const finalist_list *best, int first, const trial_list *list,
                        const edit_trial *one) {
    const edit_description told = suspect_describe(list->owner, one->listed);
    int on_line = 0;
    for (int i = 0; i < best->count; i++) {
        const finalist *other = &best->items[i];
        const bool is_exact = finalist_gain(best, other) >= SPOT_ON;
        if (is_same_line(&other->told, &told) && i >= first) {
            on_line += is_exact ? FINALISTS_OF_A_LINE : 1;
        } else if (is_same_line(&other->told, &told) &&
                   (is_exact ? other->edit.cost <= one->cost
                             : other->glance_gain >= one->seen.gain && one->seen.gain < SPOT_ON)) {
            return true;
        }
        on_line += i >= first && one->seen.gain < SPOT_ON &&
                   other->edit.site == one->listed->site &&
                   other->edit.formula == one->listed->formula;
    }
    return on_line >= FINALISTS_OF_A_LINE;
}

static bool has_second_line(const finalist_list *best, int first) {
    for (int i = first + 1; i < best->count; i++) {
        if (!is_same_line(&best->items[i].told, &best->items[first].told)) {
            return true;
        }
    }
    return false;
}

void choose_finalists(finalist_list *best, const trial_list *list, const edit_trial *trials,
                      int count) {
    const int first = best->count;
    const int end = min_int(first + FINALISTS_OF_A_WAVE, MOST_FINALISTS);
    for (const edit_trial *one = trials; one < trials + count && best->count < end; one++) {
        const float gain = one->seen.gain;
        best->best_glance = fmaxf(best->best_glance, gain);
        /* Short of an exact fit, it matters how near the next line comes. */
        const bool is_wide = (best->best_glance < SPOT_ON && !has_second_line(best, first)) ||
                             one->listed->kind == EDIT_NUMBER;
        const float share = is_wide ? WIDE_CONTENDING_SHARE : CONTENDING_GLANCE;
        /* While nothing fits well, only the nearest miss is of interest. */
        const float least = one == trials ? LEAST_GAIN_OF_A_FINALIST : 2 * LEAST_GAIN_OF_A_FINALIST;
        if (gain >= fmaxf(share * best->best_glance, least) &&
            !is_repeated(best, first, list, one)) {
            add_finalist(best, list, one);
        }
    }
}

/* Misfits can be compared only under one GPU. */
static void measure_finalists(finalist_list *best) {
    cause_search *search = best->search;
    if (best->base_misfit > 0 && gpu_is_equal(&best->gpu, &search->gpu)) {
        return;
    }
    best->gpu = search->gpu;
    best->best_glance = 0;
    best->base_misfit = search_score_frame(search, search->base);
    for (finalist *one = best->items; one < best->items + best->count; one++) {
        candidate *guess = candidate_with(one->list, &one->edit);
        one->misfit = guess ? search_score_frame(search, guess) : INFINITY;
        candidate_free(guess);
    }
}

/* The verdict chose its GPU on a wrong frame. With the mistake in place, the reference may fit
 * better.
 */
static void reconsider_gpu(finalist_list *best, const trial_list *list, edit_trial *trials,
                           int count) {
    enum { MOST_SEEN_AGAIN = 24 };
    cause_search *search = best->search;
    if (count == 0 || trials->seen.gain < 2 * LEAST_GAIN_OF_A_FINALIST ||
        gpu_is_reference(&search->gpu)) {
        return;
    }
    const shader_edit edit = edit_of(trials);
    candidate *guess = candidate_with(list, &edit);
    const gpu_model judged = search->gpu;
    if (!guess) {
        return;
    }
    guess->same_passes = 0;
    const double as_judged = search_score(search, guess).sharp;
    search->gpu = (gpu_model){0};
    const bool is_better = search_score(search, guess).sharp < as_judged;
    search->gpu = judged;
    candidate_free(guess);
    if (is_better) {
        shortlist_assume_gpu(search, (gpu_model){0});
        screen_trials(list, trials, min_int(count, MOST_SEEN_AGAIN));
    }
}

void run_trials(finalist_list *best, const trial_list *list, edit_trial *trials, int count) {
    screen_trials(list, trials, count);
    reconsider_gpu(best, list, trials, count);
    measure_finalists(best);
    choose_finalists(best, list, trials, count);
}

void add_rival(finalist_list *best, const trial_list *list, const edit_trial *one) {
    if (one->seen.gain >= LEAST_GAIN_OF_A_FINALIST &&
        1 - one->seen.gain < 2 * (1 - best->best_glance) && best->count < MOST_FINALISTS &&
        !is_repeated(best, best->count, list, one)) {
        add_finalist(best, list, one);
    }
}
