#include "check/verdict/verdict.h"

#include "base/threads.h"
#include "check/verdict/distribution.h"
#include "check/verdict/exact_lookups.h"
#include "check/verdict/gpu_choice.h"
#include "check/verdict/lateness.h"
#include "check/verdict/trial_runs.h"

/* These only set the order of the work, and its cost. */
enum {
    /* With no more than one outlier in this many pixels, edges alone are likely to explain them. */
    FEW_OUTLIERS_SHARE = 512,
    GPU_ROUNDS = 3
};

static size_t pixel_count(const comparison *compared) {
    return (size_t)compared->capture->width * (size_t)compared->capture->height;
}

static size_t count_outliers(comparison *compared) {
    block_set_reset(&compared->blocks, true);
    return outliers_count(&compared->outliers, comparison_expected(compared), &compared->blocks);
}

static bool draw_model(comparison *compared, const variant *what, size_t *outliers) {
    const drawing order = {.what = what, .gpu = compared->gpu};
    if (!gpu_is_reference(&compared->gpu) &&
        !draw_variant(compared->drawer, &order, &compared->modelled, compared->error)) {
        return false;
    }
    *outliers = count_outliers(compared);
    return true;
}

/* A sample of what stayed wrong may show a choice that the first was too crowded to show. It must
 * suit the whole frame, or else a wrong frame could buy it. */
static bool revise_gpu(trial_runs *runs, gpu_evidence *evidence, bool *has_changed) {
    comparison *compared = runs->compared;
    const gpu_model before = compared->gpu;
    const gpu_evidence known = *evidence;
    if (!comparison_sample_wrong_blocks(compared) ||
        !choose_gpu(compared, runs->what, false, evidence)) {
        return false;
    }
    *has_changed = !gpu_is_equal(&compared->gpu, &before);
    if (!*has_changed) {
        return true;
    }
    size_t outliers = 0;
    if (!draw_model(compared, runs->what, &outliers)) {
        return false;
    }
    *has_changed = outliers < compared->outliers.count;
    if (!*has_changed) {
        compared->gpu = before;
        *evidence = known;
        list_alternatives(compared, runs->what, evidence);
    }
    return (*has_changed || draw_model(compared, runs->what, &outliers)) && try_edges(runs) &&
           try_plain_causes(runs);
}

static bool may_be_another_gpu(const comparison *compared, const gpu_evidence *evidence) {
    return compared->wrong > 0 && (!gpu_is_reference(&compared->gpu) || evidence->was_cut_short ||
                                   compared->wrong <= compared->outliers.count / 2 ||
                                   compared->wrong <= pixel_count(compared) / FEW_OUTLIERS_SHARE);
}

static bool try_everything(trial_runs *runs, bool has_tried_edges) {
    comparison *compared = runs->compared;
    gpu_evidence evidence = {0};
    size_t outliers = 0;
    if (!comparison_sample_blocks(compared) || !choose_gpu(compared, runs->what, true, &evidence)) {
        return false;
    }
    const bool is_reference = gpu_is_reference(&compared->gpu);
    bool succeeded = (is_reference || draw_model(compared, runs->what, &outliers)) &&
                     ((is_reference && has_tried_edges) || try_edges(runs)) &&
                     try_plain_causes(runs);
    bool has_changed = true;
    for (int round = 1;
         succeeded && has_changed && round < GPU_ROUNDS && may_be_another_gpu(compared, &evidence);
         round++) {
        succeeded = revise_gpu(runs, &evidence, &has_changed);
    }
    return succeeded && try_all_causes(runs);
}

static bool run_trials(comparison *compared, const variant *what, bool has_exact_lookups) {
    trial_runs runs = {compared, what, .has_exact_lookups = has_exact_lookups};
    compared->gpu = (gpu_model){0};
    compared->alternative_count = 0;
    const bool has_few_outliers =
        count_outliers(compared) <= pixel_count(compared) / FEW_OUTLIERS_SHARE;
    if (has_few_outliers && !try_edges(&runs)) {
        return false;
    }
    return (has_few_outliers && compared->wrong == 0) || try_everything(&runs, has_few_outliers);
}

/* A few pixels do not overturn a pass: trials fall short of any GPU's errors at some. */
static bool review_pass(comparison *compared, const variant *what) {
    enum { OVERTURNING_SHARE = 2000 };
    bool is_beyond = false;
    if (!is_excused_beyond_its_gpu(compared, what, &is_beyond)) {
        return false;
    }
    return !is_beyond ||
           (run_trials(compared, what, true) &&
            (compared->wrong == 0 || compared->wrong * OVERTURNING_SHARE > pixel_count(compared) ||
             run_trials(compared, what, false)));
}

bool judge_variant(comparison *compared, const variant *what) {
    if (!run_trials(compared, what, false) ||
        (compared->wrong == 0 && !review_pass(compared, what)) ||
        !find_unlikely_pixels(compared, what)) {
        return false;
    }
    if (compared->wrong == 0) {
        return find_lateness(compared, what);
    }
    outliers_choose_wrong(&compared->outliers, &compared->blocks);
    return true;
}

typedef struct {
    const comparison *compared;
    uint8_t gpu_reason, *marks;
} marking;

static void mark_span(void *argument, size_t first, size_t end, int thread) {
    (void)thread;
    const marking job = *(const marking *)argument;
    uint8_t *marks = job.marks + first;
    const size_t count = end - first;
    grade_levels(job.compared->capture->color + first, job.compared->reference.color + first, count,
                 LEVEL / 2, STRAY_GAP, marks);
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        const uint8_t grade = marks[i];
        uint8_t mark = grade == 0 ? (uint8_t)MARK_SAME : job.gpu_reason;
        mark = grade == GRADE_OFF ? (uint8_t)EXCUSE_ROUNDING : mark;
        marks[i] = grade == GRADE_IGNORED ? (uint8_t)MARK_IGNORED : mark;
    }
}

wrong_pixels mark_pixels(const comparison *compared, uint8_t *marks) {
    wrong_pixels wrong = {0};
    const captured_frame *capture = compared->capture;
    const outlier_list *list = &compared->outliers;
    const size_t count = (size_t)capture->width * (size_t)capture->height;
    const uint8_t gpu_reason = (uint8_t)gpu_excuse(&compared->gpu, &(gpu_model){0});
    parallel_for(list->threads, count, 1 << 14, mark_span, &(marking){compared, gpu_reason, marks});
    for (const outlier *one = list->items; one < list->items + list->count; one++) {
        const size_t i = outlier_pixel(list, one);
        const bool is_drifting = one->state & IS_DRIFTING;
        if (one->state & (is_drifting ? IS_OFF_DEPTH : IS_STRAY_DEPTH)) {
            marks[i] = MARK_WRONG_DEPTH;
            tally_add(&wrong.depth, fabsf(capture->depth.view[i] - compared->reference.depth[i]),
                      one->x, one->y);
        }
        if (one->state & (is_drifting ? IS_OFF_COLOR : IS_STRAY_COLOR)) {
            marks[i] = MARK_WRONG_COLOR;
            const int distance = levels_distance(capture->color[i], compared->reference.color[i]);
            tally_add(&wrong.color, floor(10.0 * distance / LEVEL + 0.5) / 10, one->x, one->y);
        }
        if (!(one->state & IS_WRONG) && one->reason != MARK_SAME) {
            marks[i] = one->reason;
        }
    }
    return wrong;
}
