#include "check/verdict/verdict.h"

#include "base/threads.h"
#include "check/verdict/gpu_choice.h"
#include "check/verdict/lateness.h"

enum {
    /* With no more than one outlier in this many pixels, edges alone are likely to explain them. */
    FEW_OUTLIERS_SHARE = 512,
    /* Random trials go on while they explain this share of the wrong pixels every few trials. The
     * last few pixels are the hardest to find, and the cheapest to draw, so they get longer. */
    PROGRESS_SHARE = 16,
    PATIENCE = 6,
    /* A shader has more sources of error than trials can combine, so they fall short of its range
       at a few pixels. Once they have explained all but this share of the outliers, the rest's
       ranges are doubled. */
    STRETCHED_SHARE = 16,
    FEW_BLOCKS = 8, /* a small facet may lie in four */
    PATIENCE_WITH_FEW = 64,
    FEW_WRONG = 32,
    FEW_WRONG_SHARE = 4096, /* or one pixel in this many, where that is more */

};

static void find_wrong(comparison *compared) {
    outliers_find_drift(&compared->outliers);
    compared->wrong = outliers_choose_wrong(&compared->outliers, &compared->blocks);
}

static bool run_trial(comparison *compared, const drawing *order) {
    if (compared->wrong == 0 || !trial_applies(&order->errors, variant_features(order->what))) {
        return true;
    }
    if (!draw_variant(compared->drawer, order, &compared->scratch, compared->error)) {
        return false;
    }
    outliers_widen(&compared->outliers, &compared->scratch, &compared->blocks,
                   order->errors.reason);
    find_wrong(compared);
    return true;
}

static void excuse_slivers(comparison *compared, const variant *what) {

    if (outliers_excuse_slivers(&compared->outliers, comparison_expected(compared), compared->wrong,
                                variant_features(what),
                                compared->gpu.options[CHOICE_SUBTEXELS] > 0)) {
        compared->wrong = 0;
    }
}

/* Starts afresh from the expected frame, whose outliers have been counted. */
static bool try_edges(comparison *compared, const variant *what) {
    if (!outliers_collect(&compared->outliers, comparison_expected(compared), &compared->blocks,
                          compared->error)) {
        return false;
    }
    find_wrong(compared);
    for (int index = 0; index < EDGE_TRIALS; index++) {
        if (!run_trial(compared,
                       &(drawing){what, compared->gpu, trial_at(index), &compared->blocks})) {
            return false;
        }
    }
    excuse_slivers(compared, what);
    return true;
}

static bool try_single_causes(comparison *compared, const variant *what) {
    for (int step = EDGE_TRIALS; step < SINGLE_CAUSE_TRIALS + compared->alternative_count; step++) {
        drawing order = {what, compared->gpu, .blocks = &compared->blocks};
        if (step < SINGLE_CAUSE_TRIALS) {
            order.errors = trial_at(step);
        } else {
            order.gpu = compared->alternatives[step - SINGLE_CAUSE_TRIALS];
            order.errors.reason = gpu_excuse(&order.gpu, &compared->gpu);
        }
        if (!run_trial(compared, &order)) {
            return false;
        }
        excuse_slivers(compared, what);
    }
    return true;
}

static bool try_combinations(comparison *compared, const variant *what) {
    const size_t few =
        (size_t)max_int(FEW_WRONG, what->world->width * what->world->height / FEW_WRONG_SHARE);
    size_t milestone = compared->wrong;
    int idle = 0;
    bool can_stretch = variant_features(what) & HAS_PROGRAMS;
    for (int index = SINGLE_CAUSE_TRIALS; index < ALL_TRIALS && compared->wrong > 0; index++) {
        const bool is_alternative = index % 2 && compared->alternative_count > 0;
        const gpu_model gpu = is_alternative
                                  ? compared->alternatives[index / 2 % compared->alternative_count]
                                  : compared->gpu;
        if (!run_trial(compared, &(drawing){what, gpu, trial_at(index), &compared->blocks})) {
            return false;
        }
        if (can_stretch && index >= SINGLE_CAUSE_TRIALS + PATIENCE - 1 &&
            compared->wrong * STRETCHED_SHARE <= compared->outliers.count) {
            can_stretch = false;
            outliers_stretch(&compared->outliers);
            find_wrong(compared);
        }
        excuse_slivers(compared, what);
        if (compared->wrong < milestone - milestone / PROGRESS_SHARE) {
            milestone = compared->wrong;
            idle = 0;
        } else if (++idle >= (compared->wrong <= few || compared->blocks.chosen_count <= FEW_BLOCKS
                                  ? PATIENCE_WITH_FEW
                                  : PATIENCE)) {
            break;
        }
    }
    return true;
}

static size_t count_outliers(comparison *compared) {
    block_set_reset(&compared->blocks, true);
    return outliers_count(&compared->outliers, comparison_expected(compared), &compared->blocks);
}

static bool try_everything(comparison *compared, const variant *what, bool has_tried_edges) {
    if (!choose_gpu(compared, what)) {
        return false;
    }
    if (!gpu_is_reference(&compared->gpu)) {
        const drawing order = {.what = what, .gpu = compared->gpu};
        if (!draw_variant(compared->drawer, &order, &compared->modelled, compared->error)) {
            return false;
        }
        count_outliers(compared);
        has_tried_edges = false;
    }
    if (has_tried_edges) {
        find_wrong(compared);
    }
    return (has_tried_edges || try_edges(compared, what)) && try_single_causes(compared, what) &&
           try_combinations(compared, what);
}

bool judge_variant(comparison *compared, const variant *what) {
    compared->gpu = (gpu_model){0};
    compared->alternative_count = 0;
    const size_t pixels = (size_t)compared->capture->width * (size_t)compared->capture->height;
    const bool has_few_outliers = count_outliers(compared) <= pixels / FEW_OUTLIERS_SHARE;
    if (has_few_outliers && !try_edges(compared, what)) {
        return false;
    }
    if ((!has_few_outliers || compared->wrong > 0) &&
        !try_everything(compared, what, has_few_outliers)) {
        return false;
    }
    return compared->wrong > 0 || find_lateness(compared, what);
}

static uint8_t mark_by_color(levels actual, levels reference, uint8_t gpu_reason) {
    if (actual.ignored) {
        return MARK_IGNORED;
    }
    const int distance = levels_distance(actual, reference);
    return distance <= LEVEL / 2 ? MARK_SAME : distance <= STRAY_GAP ? EXCUSE_ROUNDING : gpu_reason;
}

typedef struct {
    const comparison *compared;
    uint8_t gpu_reason, *marks;
} marking;

static void mark_span(void *argument, size_t first, size_t end, int thread) {
    (void)thread;
    const marking job = *(const marking *)argument;
    const levels *actual = job.compared->capture->color;
    const levels *reference = job.compared->reference.color;
    for (size_t i = first; i < end; i++) {
        job.marks[i] = mark_by_color(actual[i], reference[i], job.gpu_reason);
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
