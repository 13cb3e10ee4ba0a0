/* If no one mistake explains the capture but one helps a lot, that one is assumed and the search
 * runs again, for a second mistake. */
#include "check/diagnosis/diagnosis.h"

#include "check/diagnosis/light_model.h"
#include "check/diagnosis/round.h"
#include "check/diagnosis/shortlist.h"
#include "check/diagnosis/storage.h"
#include "check/diagnosis/undeclared.h"

#include <string.h>

enum { MOST_MISTAKES = 3, MOST_WORK = 24000, MOST_WORK_FOR_A_PROOF = 12000 };

/* Where a hash is all that differs, some edit of its line comes at least this near by chance. */
#define GAIN_OF_ANOTHER_HASH 0.3

typedef struct {
    comparison *compared;
    work_meter meter;
    finding *found;
    /* The scene, then each candidate that was assumed, on top of the one before. */
    candidate *assumed[MOST_MISTAKES + 1];
    int assumed_count;
    int sure_count; /* of those, from the first */
    bool is_explained;
    smoothing smoothed;
    clue_list *clues;
    text alternative;
    const finding *doubts; /* null unless only an exact answer will do */
    mimicry by_hash;
} diagnosis;

static void describe(const candidate *guess, text *out) {
    if (guess->field.count > 0) {
        candidate_describe_setting(guess, out);
    } else {
        text_add(out, "%s", text_string(&guess->explanation));
    }
}

static void describe_alternative(const candidate *guess, text *out) {
    if (guess->line_count > 0) {
        text_add(out, "%s, at %s:%d", guess->lines->words, guess->lines->file, guess->lines->line);
    } else {
        describe(guess, out);
    }
}

/* A known mistake costs next to nothing, so any line that does the same is worth telling. */
static void note_alternative(const cause_search *search, candidate *answer, text *out) {
    const candidate *other = shortlist_alternative(search, answer);
    if (!other ||
        (other->cost >= answer->cost + 4 && !(other->owner && answer->field.count == 0))) {
        return;
    }
    describe_alternative(other, out);
    for (int i = 0; i < search->listed && !other->owner; i++) {
        const candidate *guess = search->shortlist[i];
        other = guess->owner && shortlist_explains_all(search, guess) ? guess : other;
    }
    if (!answer->owner && other->line_count > 0) {
        answer->line_count = other->line_count;
        memcpy(answer->lines, other->lines, sizeof answer->lines);
    }
}

static void assume(diagnosis *whole, cause_search *search, candidate *next) {
    if (next) {
        search_unlist(search, next);
        whole->assumed[whole->assumed_count++] = next;
    }
}

/* A GPU whose sine is off by the same everywhere shifts all of a hash's values alike, as a fitted
 * number does. Any other edit draws them afresh. */
static mimicry try_hashes(round_of_search *work, const finding *doubts) {
    bool comes_near = doubts->line_count == 0;
    for (int i = 0; i < doubts->line_count; i++) {
        const edit_trial best = edit_search_try_line(&work->edits, &doubts->lines[i]);
        if (best.seen.gain >= GAIN_OF_ANOTHER_HASH) {
            if (best.under || best.is_fitted || best.listed->kind == EDIT_PRECISION ||
                (best.listed->kind == EDIT_NUMBER && !best.listed->is_literal)) {
                return ANY_HASH_MAY_MIMIC;
            }
            comes_near = true;
        }
    }
    return comes_near || search_is_spent(&work->search) ? FEW_HASHES_MAY_MIMIC : NO_HASH_MIMICS;
}

static void take_exact_answer(diagnosis *whole, round_of_search *work) {
    cause_search *search = &work->search;
    candidate *answer = shortlist_answer(search);
    whole->is_explained = answer && shortlist_explains_all(search, answer);
    if (whole->is_explained) {
        whole->by_hash =
            whole->doubts->verdict == TIDE_FAIL ? NO_HASH_MIMICS : try_hashes(work, whole->doubts);
        note_alternative(search, answer, &whole->alternative);
        assume(whole, search, answer);
    }
}

/* Assumes one more candidate, if any is worth it. The last verdict must be on the last one. */
static bool run_round(diagnosis *whole) {
    round_of_search *work = calloc(1, sizeof *work);
    if (!work) {
        return FAIL_MEMORY(whole->compared->error);
    }
    cause_search *search = &work->search;
    work->is_first = whole->assumed_count == 1;
    work->is_base_sure = whole->sure_count == whole->assumed_count;
    work->wants_exact = whole->doubts != NULL;
    work->has_moved = whole->found->fault && strcmp(whole->found->fault, "shape") == 0;
    const candidate *base = whole->assumed[whole->assumed_count - 1];
    const bool is_open = search_open(search, whole->compared, base, whole->found, &whole->meter);
    if (is_open) {
        search_for_answer(work);
        whole->smoothed = work->smoothed;
    }
    if (is_open && whole->doubts) {
        take_exact_answer(whole, work);
    } else if (is_open && !is_smoothed(&whole->smoothed)) {
        candidate *next = shortlist_answer(search);
        if (next) {
            note_alternative(search, next, &whole->alternative);
        }
        whole->is_explained = next != NULL;
        next = next ? next : shortlist_sure_part(search);
        whole->sure_count += next && whole->sure_count == whole->assumed_count;
        if (!next && work->is_first && whole->clues->words.length == 0 &&
            whole->clues->line_count == 0 && !search->has_failed) {
            gather_clues(&work->edits, whole->found->box, whole->clues);
        }
        assume(whole, search, next ? next : shortlist_partial_answer(search));
    }
    const bool succeeded = is_open && !search->has_failed;
    edit_search_close(&work->edits);
    search_close(search);
    free(work);
    return succeeded;
}

static bool run_rounds(diagnosis *whole) {
    for (int round = 0; round < MOST_MISTAKES && whole->assumed_count == round + 1; round++) {
        candidate *base = whole->assumed[round];
        /* Enough fitted values could mimic anything, so a second search starts only from a plain
         * one. */
        if (whole->is_explained || whole->meter.done >= whole->meter.limit ||
            base->cost > PARAMETER_COST + 2.5) {
            break;
        }
        if ((round > 0 && !candidate_judge(whole->compared, base)) || !run_round(whole)) {
            return false;
        }
    }
    return true;
}

static void name_smoothing(const diagnosis *whole) {
    finding *found = whole->found;
    if (whole->smoothed.is_dithered) {
        text_add(finding_add_cause(found, "dithered"),
                 "noise of about a level was added; turn dithering, or debanding, off");
    } else if (whole->smoothed.samples == 1) {
        text_add(finding_add_cause(found, "not_antialiased"),
                 "edges are not smoothed; turn multisampling on, or set the scene's samples to 1");
    } else if (whole->smoothed.samples > 1) {
        text_add(finding_add_cause(found, "antialiased"),
                 "edges are smoothed by %dx multisampling; set the scene's samples to %d, or turn "
                 "it off",
                 whole->smoothed.samples, whole->smoothed.samples);
    } else {
        text_add(finding_add_cause(found, "antialiased"),
                 "edges are smoothed, but no count of samples draws them so; turn anti-aliasing "
                 "and alpha to coverage off, and capture at the scene's size");
    }
}

static void name_lines(const candidate *guess, bool is_cause, finding *found) {
    if (is_cause && guess->line_count > 0) {
        text_add(&found->file, "%s", guess->lines->file);
        found->line = guess->lines->line;
    }
    for (int i = guess->line_count - 1; i >= 0 && (guess->line_count > 1 || !is_cause); i--) {
        const edit_description *told = &guess->lines[i];
        text_add(finding_add_first_line(found, told->file, told->line), "the capture matches if %s",
                 told->words);
    }
}

static void name_default(const candidate *guess, bool is_cause, finding *found) {
    const shader_line line = candidate_line_of_default(guess);
    if (line.number > 0) {
        text_add(&found->explanation, ", the default at %s:%d", line.file, line.number);
    }
    if (line.number > 0 && is_cause && guess->line_count == 0) {
        text_add(&found->file, "%s", line.file);
        found->line = line.number;
    }
}

static void name_mistakes(const diagnosis *whole) {
    finding *found = whole->found;
    const int count = whole->is_explained || is_smoothed(&whole->smoothed) ? whole->assumed_count
                                                                           : whole->sure_count;
    for (int i = 1; i < count; i++) {
        const candidate *guess = whole->assumed[i];
        if (!found->cause && guess->field.count > 0) {
            candidate_fill_fit(guess, &found->fit);
        }
        name_lines(guess, !found->cause && (guess->owner || guess->casters), found);
        const bool is_cause = !found->cause;
        describe(guess, finding_add_cause(found, guess->cause));
        name_default(guess, is_cause, found);
    }
    if (whole->alternative.length > 0) {
        text_add(&found->explanation, "; the frame is the same if instead %s",
                 text_string(&whole->alternative));
    }
    found->explanation.failed |= whole->alternative.failed;
    const size_t left = whole->assumed[count - 1]->wrong;
    if (is_smoothed(&whole->smoothed)) {
        name_smoothing(whole);
    } else if (found->cause && left > 0) {
        text_add(&found->explanation, "; %zu pixel%s wrong even so", left,
                 left == 1 ? " is" : "s are");
    }
}

static bool undo_storage(judged_part *part, finding *found, bool *is_changed) {
    comparison *compared = &part->compared;
    captured_frame *capture = &part->capture;
    if (part->wrong.color.pixels > 0) {
        *is_changed =
            undo_color_storage(compared, capture, found) || undo_alpha(compared, capture, found);
    }
    if (part->wrong.depth.pixels == 0) {
        return true;
    }
    *is_changed |= undo_depth_storage(compared, capture, found);
    *is_changed |= undo_depth_clear(compared, capture, found);
    return undo_early_depth(compared, capture, part->what.world, found, is_changed);
}

/* An edited text has other last bits than a native stage, so it is set against itself unedited. */
static bool locate_answer(const judged_part *part, const candidate *answer, finding *found) {
    const variant drawn = candidate_variant(answer);
    if (!answer->owner) {
        return locate_known_fault(part, part->what.world, &drawn, found);
    }
    failure *error = part->compared.error;
    scene *unedited = scene_copy(answer->world);
    const bool succeeded =
        unedited ? suspect_edit(answer->owner, NULL, 0, EDITS_TOGETHER, unedited, error) &&
                       locate_known_fault(part, unedited, &drawn, found)
                 : FAIL_MEMORY(error);
    scene_free(unedited);
    return succeeded;
}

static bool search_for_mistakes(judged_part *part, diagnosis *whole, bool is_changed) {
    candidate *as_given = whole->assumed[0] = candidate_of_variant(&part->what);
    if (!as_given) {
        return FAIL_MEMORY(part->compared.error);
    }
    whole->assumed_count = whole->sure_count = 1;
    as_given->wrong = part->compared.wrong;
    return (!is_changed || candidate_judge(whole->compared, as_given)) &&
           (as_given->wrong == 0 || run_rounds(whole));
}

static void name_mobile(const text *arithmetic, finding *found) {
    text *out = finding_add_cause(found, "precision");
    text_add(out,
             "only a mobile GPU may draw this, with %s; if it is from one, check it with --gpu "
             "mobile",
             text_string(arithmetic));
    out->failed |= arithmetic->failed;
}

/* Then a coarse depth buffer widens what is legal so far that it may hide a real mistake. */
static bool reads_depth(const scene *world) {
    bool is_any = false;
    for (int i = 0; i < world->object_count; i++) {
        is_any |= is_reader(world->objects[i].stage);
    }
    return is_any;
}

/* Short of a full answer, what the search found may be a mobile GPU's doing. */
static bool name_cause(judged_part *part, const diagnosis *whole, bool is_changed) {
    finding *found = whole->found;
    const candidate *last = whole->assumed[whole->assumed_count - 1];
    const bool may_be_mobile =
        !is_changed && part->what.gpu != TIDE_GPU_MOBILE &&
        !(whole->is_explained && last->wrong * 100 <= whole->assumed[0]->wrong);
    mobile_verdict mobile = MOBILE_FAILS;
    text arithmetic = {0};
    bool succeeded =
        !may_be_mobile || judge_as_mobile(&part->compared, part->what, &mobile, &arithmetic);
    if (succeeded && mobile != MOBILE_SHOWS) {
        name_mistakes(whole);
        found->fault = is_smoothed(&whole->smoothed) ? "capture" : found->fault;
        succeeded = !whole->is_explained || locate_answer(part, last, found);
    }
    if (succeeded && mobile == MOBILE_PASSES && reads_depth(part->what.world)) {
        text_add(&whole->clues->words, "; it would pass with --gpu mobile, which allows %s",
                 text_string(&arithmetic));
    } else if (succeeded && !found->cause && mobile != MOBILE_FAILS) {
        name_mobile(&arithmetic, found);
    }
    text_free(&arithmetic);
    return succeeded && (found->cause || find_light_model(part, found));
}

static void finish(diagnosis *whole) {
    for (int i = 0; i < whole->assumed_count; i++) {
        candidate_free(whole->assumed[i]);
    }
    text_free(&whole->alternative);
    report_progress(whole->meter.progress, "diagnosing", 100, 100);
}

bool diagnose_exactly(judged_part *part, const progress_sink *progress, const finding *doubts,
                      finding *proof, mimicry *by_hash) {
    diagnosis whole = {
        &part->compared, {progress, .limit = MOST_WORK_FOR_A_PROOF}, proof, .doubts = doubts};
    report_progress(progress, "diagnosing", 0, 100);
    bool succeeded = search_for_mistakes(part, &whole, false);
    if (succeeded && whole.is_explained) {
        name_mistakes(&whole);
        succeeded = locate_answer(part, whole.assumed[1], proof);
    }
    *by_hash = whole.by_hash;
    finish(&whole);
    return succeeded;
}

bool diagnose(judged_part *part, const progress_sink *progress, finding *found, clue_list *clues) {
    diagnosis whole = {&part->compared, {progress, .limit = MOST_WORK}, found, .clues = clues};
    bool is_changed = false;
    report_progress(progress, "diagnosing", 0, 100);
    bool succeeded = undo_storage(part, found, &is_changed);
    found->fault = is_changed ? "capture" : found->fault;
    /* The search goes by the colour, if there is any. */
    if (succeeded && (is_changed || !is_only_depth_wrong(part))) {
        succeeded =
            search_for_mistakes(part, &whole, is_changed) && name_cause(part, &whole, is_changed);
    }
    finish(&whole);
    return succeeded;
}
