#include "check/diagnosis/round.h"

#include "check/diagnosis/mistakes.h"
#include "check/diagnosis/shortlist.h"
#include "check/diagnosis/undeclared.h"
#include "scene/shaders/compiled_text.h"
#include "scene/shaders/text_stage.h"

/* An answer that gains this much cannot be beaten on fit, only on cost. */
#define DECISIVE_GAIN 0.9

/* An edit that gains this much over the whole frame is the very thing. */
#define EXACT_GAIN 0.995
#define PROMISING_EDIT 0.7

/* Edits that cost this much more than the answer are still worth listing, if they fit as well. */
#define COST_OF_A_TIE 1.0
#define COST_OF_A_BETTER_FIT 2.5 /* where the answer passes, but is not exact */
/* Dearer ones are looked for only among the answer's neighbours. */
#define COST_OF_ANY_TIE 7.0
#define COST_OF_ANY_FIT 8.6
#define COST_OF_ANY_ONE_EDIT 10.2 /* where the answer takes several */
#define COST_OF_A_COMMON_SLIP 5.05f
#define COST_OF_A_RARE_SLIP 6.05f

/* Of the work. */
#define SHARE_BEFORE_RARE_EDITS 0.4

/* A value of two or three digits costs no more than this. */
#define PLAIN_COST 9.0

/* Whether nothing that costs this much, or more, could take the answer's place. One that leaves
 * pixels wrong may only resemble the mistake. */
static bool is_settled(cause_search *search, double least_cost_to_come) {
    const candidate *answer = shortlist_answer(search);
    return search->has_failed || (answer && shortlist_explains_all(search, answer) &&
                                  answer->cost <= least_cost_to_come &&
                                  search_gain(search, answer->misfit) >= DECISIVE_GAIN);
}

/* Returns the gain of the value that it finds. */
static double fit_setting(round_of_search *work, int index, effort how_hard) {
    if (search_is_spent(&work->search)) {
        return 0;
    }
    if (how_hard == EFFORT_LIKELY) {
        work->has_reach[index] = setting_has_reach(&work->search, &work->settings[index]);
    }
    return work->has_reach[index] ? setting_search(&work->search, &work->settings[index], how_hard)
                                  : 0;
}

/* Only a speed can stand in for the time, and only another parameter for a parameter. */
static bool has_no_double(cause_search *search) {
    const candidate *answer = shortlist_answer(search);
    return answer &&
           is_settled(search, answer->field.kind == SETTING_TIME ? PARAMETER_COST : PLAIN_COST);
}

/* It stops once that share of the work is done. The likely effort goes on where it stopped. */
static void fit_other_settings(round_of_search *work, effort how_hard, double share) {
    cause_search *search = &work->search;
    const int first = how_hard == EFFORT_LIKELY ? max_int(work->settings_fitted, VIEW_SETTINGS) : 0;
    for (int i = first;
         i < work->setting_count && search->meter->done < share * search->meter->limit; i++) {
        work->settings_fitted = max_int(work->settings_fitted, i + 1);
        const bool is_less_likely = i > 0 &&
                                    work->settings[i].cost >= work->settings[i - 1].cost + 0.5 &&
                                    i > VIEW_SETTINGS;
        if (is_less_likely && is_settled(search, PLAIN_COST)) {
            return;
        }
        if (fit_setting(work, i, how_hard) >= DECISIVE_GAIN &&
            is_settled(search, PARAMETER_COST + 2)) {
            return;
        }
    }
}

/* The verdict may have taken a small mistake for a GPU's coarse arithmetic, which then hides it. */
static void retry_on_reference_gpu(round_of_search *work) {
    cause_search *search = &work->search;
    const gpu_model judged = search->gpu;
    shortlist_assume_gpu(search, (gpu_model){0});
    try_texture_mistakes(search);
    for (int i = 0; i < VIEW_SETTINGS; i++) {
        if (work->has_reach[i]) {
            setting_search(search, &work->settings[i], EFFORT_LIKELY);
        }
    }
    if (!shortlist_answer(search)) {
        shortlist_assume_gpu(search, judged);
    }
}

static void try_known_mistakes(cause_search *search) {
    const tide_capture_part part = search->base->form.part;
    if (part == TIDE_CAPTURE_COLOR || part == TIDE_CAPTURE_UNLIT) {
        try_color_mistakes(search);
    }
    if (part == TIDE_CAPTURE_COLOR) {
        try_light_mistakes(search);
    }
    if (part == TIDE_CAPTURE_COLOR && search->base->world->linear) {
        try_tone_mistakes(search);
    }
    try_geometry_mistakes(search);
    try_texture_mistakes(search);
}

static bool find_smoothing(smoothing *found, cause_search *search) {
    const bool has_samples = search->base->world->samples > 1;
    found->is_dithered = looks_dithered(search);
    found->is_antialiased = !found->is_dithered && !has_samples && looks_antialiased(search);
    if ((found->is_antialiased || (has_samples && !found->is_dithered)) &&
        search->base->form.part == TIDE_CAPTURE_COLOR) {
        search->has_failed =
            search->has_failed ||
            !find_samples(search->compared, candidate_variant(search->base), &found->samples);
        found->is_antialiased |= found->samples > 0;
    }
    return is_smoothed(found);
}

static double gain_of_edit(const round_of_search *work) {
    return leading_gain(&work->edits.best);
}

/* A real GPU leaves some misfit whatever the edit, and only a verdict can tell that from more. */
static bool has_answering_edit(round_of_search *work) {
    if (gain_of_edit(work) < PROMISING_EDIT) {
        return false;
    }
    submit_leader(&work->edits.best);
    if (gain_of_edit(work) >= EXACT_GAIN) {
        return true;
    }
    const candidate *answer = shortlist_answer(&work->search);
    return answer && answer->owner && shortlist_explains_all(&work->search, answer);
}

/* A value of zero takes a term away, as any number of slips may; and in the user's own text, so may
 * one that is merely far enough off. Unless the capture pins it down, it is no likelier than they.
 */
static bool doubt_loose_value(cause_search *search) {
    candidate *answer = shortlist_answer(search);
    if (!answer || answer->field.kind != SETTING_PARAMETER || answer->field.is_switch ||
        answer->field.is_whole) {
        return false;
    }
    const bool is_zero = answer->field.count == 1 && answer->value[0] == 0;
    if (!is_zero && !answer->world->objects[answer->field.object].text) {
        return false;
    }
    double fitted[4];
    double other[4];
    for (int i = 0; i < 4; i++) {
        fitted[i] = answer->value[i];
        other[i] = fitted[i] + (answer->field.expected[i] - fitted[i]) * (is_zero ? 0.2 : -1);
    }
    const double misfit = setting_score(search, answer, other).sharp;
    bool is_loose = false;
    for (int i = 0; i < answer->field.count; i++) {
        is_loose |= answer->value[i] != fitted[i]; /* its range may have held it back */
    }
    is_loose &= misfit <= answer->misfit + search_slack(search, answer->misfit);
    (void)candidate_set_value(answer, fitted);
    answer->cost = is_loose ? fmax(answer->cost, PLAIN_COST) : answer->cost;
    return is_loose;
}

/* Until nothing that is left could take an edit's place, or tie with it. Returns whether one
 * answers.
 */
static bool try_edits(round_of_search *work, double most_cost) {
    edit_search *edits = &work->edits;
    bool has_answer = has_answering_edit(work);
    for (;;) {
        const double margin =
            gain_of_edit(work) >= EXACT_GAIN ? COST_OF_A_TIE : COST_OF_A_BETTER_FIT;
        const double enough = has_answer && leading_finalist(&edits->best)->edit.under
                                  ? COST_OF_ANY_ONE_EDIT
                              : gain_of_edit(work) >= EXACT_GAIN ? COST_OF_ANY_TIE
                                                                 : COST_OF_ANY_FIT;
        const double limit = has_answer
                                 ? fmin(leading_finalist(&edits->best)->edit.cost + margin, enough)
                                 : most_cost;
        if (edit_search_next_cost(edits) >= limit) {
            if (has_answer) {
                edit_search_try_neighbours(edits);
            }
            return has_answer && has_answering_edit(work);
        }
        edit_search_run_wave(edits, limit);
        has_answer = has_answering_edit(work);
    }
}

static void try_remaining_edits(round_of_search *work) {
    cause_search *search = &work->search;
    const candidate *answer = is_settled(search, INFINITY) ? shortlist_answer(search) : NULL;
    try_edits(work, answer && !answer->owner ? answer->cost + COST_OF_A_TIE / 2 : INFINITY);
    submit_leader(&work->edits.best);
}

/* A uniform may do all that an edit does. */
static void try_settings_as_edit(round_of_search *work, const finalist *leader) {
    for (int i = VIEW_SETTINGS; i < work->setting_count; i++) {
        const setting *field = &work->settings[i];
        if (field->kind == SETTING_PARAMETER &&
            suspect_covers(leader->list->owner, field->object) && !field->is_color &&
            setting_has_reach(&work->search, field)) {
            setting_try_as_edit(&work->search, field, &leader->edit, leader->origin);
        }
    }
}

static bool has_text(const scene *world) {
    bool is_any = false;
    for (int i = 0; i < world->object_count; i++) {
        is_any |= world->objects[i].text != NULL;
    }
    return is_any;
}

/* An answer that is dear may be an alias of a plain one that the ladder missed. */
static void sweep_settings(round_of_search *work) {
    const candidate *answer = shortlist_answer(&work->search);
    if (work->is_first && !work->wants_exact &&
        (answer ? answer->cost > PLAIN_COST && !answer->owner
                : !shortlist_sure_part(&work->search))) {
        fit_other_settings(work, EFFORT_THOROUGH, 1);
    }
}

/* What else may draw the same frame as an edit that answers. */
static void try_rivals(round_of_search *work) {
    cause_search *search = &work->search;
    const finalist *leader = leading_finalist(&work->edits.best);
    const suspect *owner = leader->list->owner;
    search->wants_only_rivals = true;
    search->is_rough = passes_without(&owner->world->objects[owner->object]) != 0;
    try_known_mistakes(search);
    /* Godot's own clock does not run backward, or twice as fast. */
    work->settings[INDEX_OF_TIME].cost += suspect_text(owner)->code->material ? PARAMETER_COST : 0;
    fit_setting(work, INDEX_OF_TIME, EFFORT_LIKELY);
    try_settings_as_edit(work, leader);
    search->wants_only_rivals = search->is_rough = false;
}

/* By a plain step, which no edit would draw by chance. Otherwise the shortlist stays empty. */
static bool is_just_late(round_of_search *work) {
    cause_search *search = &work->search;
    const bool is_late = fit_setting(work, INDEX_OF_TIME, EFFORT_LIKELY) >= PROMISING_EDIT &&
                         search->listed > 0 &&
                         fabs(search->shortlist[0]->value[0] - search->base->world->time) <= 0.5 &&
                         is_settled(search, PARAMETER_COST);
    if (!is_late && search->listed > 0) {
        candidate_free(search->shortlist[--search->listed]);
    }
    return is_late;
}

/* In the user's own text, a slip is as likely as a wrong value. */
static bool has_likely_edit(round_of_search *work) {
    if (!try_edits(work, COST_OF_A_COMMON_SLIP)) {
        return false;
    }
    try_rivals(work);
    return is_settled(&work->search, PLAIN_COST);
}

static void search_own_text(round_of_search *work) {
    fit_other_settings(work, EFFORT_LIKELY, SHARE_BEFORE_RARE_EDITS);
    doubt_loose_value(&work->search);
    try_remaining_edits(work);
    if (!is_settled(&work->search, INFINITY)) {
        fit_other_settings(work, EFFORT_LIKELY, 1);
    }
    sweep_settings(work);
}

/* The port of a built-in stage may read nothing like its twin, so any value comes first. */
static void search_values_first(round_of_search *work) {
    fit_other_settings(work, EFFORT_LIKELY, 1);
    sweep_settings(work);
    if (work->is_base_sure &&
        (doubt_loose_value(&work->search) || !is_settled(&work->search, INFINITY))) {
        try_remaining_edits(work);
    }
}

/* Where drawing is dear, the likeliest object's values come before the many known mistakes. */
static bool has_quick_answer(round_of_search *work) {
    cause_search *search = &work->search;
    double gain = fit_setting(work, INDEX_OF_TIME, EFFORT_LIKELY);
    for (int i = VIEW_SETTINGS; i < work->setting_count; i++) {
        const setting *field = &work->settings[i];
        if (field->kind >= SETTING_PARAMETER && field->object == search->objects[0] &&
            !(work->has_moved && field->is_color)) {
            gain = fmax(gain, fit_setting(work, i, EFFORT_LIKELY));
        }
        if (gain >= DECISIVE_GAIN) {
            break;
        }
    }
    return gain >= DECISIVE_GAIN && is_settled(search, PLAIN_COST);
}

void search_for_answer(round_of_search *work) {
    cause_search *search = &work->search;
    work->edits.search = work->edits.best.search = search;
    work->setting_count = list_settings(search, work->settings);
    const bool edits_own_text = work->is_base_sure && has_text(search->base->world);
    if ((edits_own_text && (is_just_late(work) || has_likely_edit(work))) ||
        (search->is_heavy && has_quick_answer(work))) {
        return;
    }
    try_known_mistakes(search);
    /* Before settling, since half a texel can pass for a moment's scrolling. */
    fit_setting(work, INDEX_OF_TIME, EFFORT_LIKELY);
    if (is_settled(search, 1)) {
        /* A line may do what a known mistake does, as by flipping V. */
        if (edits_own_text) {
            try_edits(work, COST_OF_A_RARE_SLIP);
        }
        return;
    }
    for (int i = INDEX_OF_TIME + 1; i < VIEW_SETTINGS; i++) {
        fit_setting(work, i, EFFORT_LIKELY);
    }
    if (!gpu_is_reference(&search->gpu) && !shortlist_answer(search) &&
        !shortlist_sure_part(search)) {
        retry_on_reference_gpu(work);
    }
    if (!shortlist_answer(search)) {
        if (!work->wants_exact && find_smoothing(&work->smoothed, search)) {
            return;
        }
    } else if (!edits_own_text && has_no_double(search)) {
        return;
    }
    if (work->is_first && !shortlist_answer(search)) {
        try_shadow_mistakes(search);
        if (is_settled(search, PARAMETER_COST)) {
            return;
        }
    }
    if (edits_own_text) {
        search_own_text(work);
    } else {
        search_values_first(work);
    }
}
