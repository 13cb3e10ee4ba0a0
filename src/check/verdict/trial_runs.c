#include "check/verdict/trial_runs.h"

/* These set what a verdict costs. With no more patience for a few pixels than for many, 1 of 40
 * correct frames of `make unseen` fails. */
enum {
    /* A trial is tried on a row of cells in each of so many blocks, where more cells than the
     * second are wrong. */
    SAMPLED_BLOCKS = 24,
    MANY_CELLS = 1024,
    /* Seeded trials go on while they explain one in this many of the wrong pixels every few trials.
     * The last few pixels are the hardest to find, and the cheapest to draw, so they get longer. */
    PROGRESS_SHARE = 16,
    /* One that gains less than a pixel in so many of the sample's cells is far behind that pace. */
    CELLS_PER_STEP = 16,
    PATIENCE = 6,
    PATIENCE_WITH_FEW = 64,
    FEW_BLOCKS = 8, /* a small facet may lie in four */
    FEW_WRONG = 32,
    FEW_WRONG_SHARE = 4096, /* or one pixel in this many, where that is more */
    /* A shader has more sources of error than trials can combine, so they fall short of its range
     * at a few pixels. Once they have explained all but one in this many of the outliers, the
     * rest's ranges are doubled. */
    STRETCHED_SHARE = 16
};

static bool draw_in_cells(const trial_runs *runs, drawing order, const cell_set *cells,
                          size_t *steps) {
    comparison *compared = runs->compared;
    order.cells = cells;
    order.twins = &compared->twins;
    if (compared->capture->unused_spread) {
        order.errors.arithmetic.size = order.errors.time = 0;
    }
    if (runs->has_exact_lookups) {
        trial_spare_lookups(&order.errors);
    }
    if (!draw_variant(compared->drawer, &order, &compared->scratch, compared->error)) {
        return false;
    }
    *steps = outliers_widen(&compared->outliers, &compared->scratch, cells, order.errors.reason);
    return true;
}

static void recount(comparison *compared) {
    outliers_review_drift(&compared->outliers);
    compared->wrong = outliers_narrow(&compared->outliers);
}

static bool run_trial(const trial_runs *runs, const drawing *order) {
    comparison *compared = runs->compared;
    size_t steps = 0;
    const bool succeeded = draw_in_cells(runs, *order, &compared->outliers.wrong, &steps);
    if (steps > 0) {
        recount(compared);
    }
    return succeeded;
}

static bool run_if_promising(const trial_runs *runs, const drawing *order, bool *was_run) {
    comparison *compared = runs->compared;
    *was_run = true;
    if (compared->outliers.wrong.cell_count > MANY_CELLS) {
        size_t steps = 0;
        cell_set_sample(&compared->sample, &compared->outliers.wrong, SAMPLED_BLOCKS);
        if (!draw_in_cells(runs, *order, &compared->sample, &steps)) {
            return false;
        }
        *was_run =
            steps > (order->errors.seed ? (size_t)compared->sample.cell_count / CELLS_PER_STEP : 0);
        if (steps > 0) {
            recount(compared);
        }
    }
    return !*was_run || run_trial(runs, order);
}

static void excuse_slivers(comparison *compared, const variant *what) {
    if (compared->wrong > 0 &&
        outliers_excuse_slivers(&compared->outliers, comparison_expected(compared), compared->wrong,
                                variant_features(what), &compared->gpu)) {
        compared->wrong = 0;
    }
}

bool try_edges(trial_runs *runs) {
    comparison *compared = runs->compared;
    const variant *what = runs->what;
    for (int step = 0; step < MOST_SINGLE_STEPS; step++) {
        runs->untried_at[step] = step < EDGE_TRIALS ? 0 : SIZE_MAX;
    }
    outlier_list *list = &compared->outliers;
    if (!outliers_collect(list, comparison_expected(compared), &compared->blocks,
                          compared->error)) {
        return false;
    }
    outliers_find_drift(list);
    compared->wrong = outliers_choose_wrong(list, &compared->blocks);
    for (int index = 0; index < EDGE_TRIALS && compared->wrong > 0; index++) {
        if (!run_trial(runs, &(drawing){what, compared->gpu, .errors = trial_at(index, 0)})) {
            return false;
        }
    }
    excuse_slivers(compared, what);
    return true;
}

static drawing single_step(const trial_runs *runs, int step) {
    const comparison *compared = runs->compared;
    drawing order = {runs->what, .gpu = compared->gpu};
    if (step < SINGLE_CAUSE_TRIALS) {
        order.errors = trial_at(step, variant_features(runs->what));
    } else {
        order.gpu = compared->alternatives[step - SINGLE_CAUSE_TRIALS];
        order.errors.reason = gpu_excuse(&order.gpu, &compared->gpu);
    }
    return order;
}

/* One that was passed over is tried again once half of the wrong pixels have gone. */
static bool is_due(const trial_runs *runs, int step) {
    const comparison *compared = runs->compared;
    return compared->wrong > 0 && runs->untried_at[step] > 0 &&
           (compared->wrong <= runs->untried_at[step] / 2 ||
            compared->outliers.wrong.cell_count <= MANY_CELLS);
}

static bool try_single_causes(trial_runs *runs, int end, bool with_twins) {
    const unsigned features = variant_features(runs->what);
    for (bool has_run = true; has_run;) {
        has_run = false;
        for (int step = 0; step < end; step++) {
            const drawing order = single_step(runs, step);
            if (!is_due(runs, step) || !trial_applies(&order.errors, features) ||
                (order.errors.by_twins && !with_twins)) {
                continue;
            }
            bool was_run = false;
            if (!run_if_promising(runs, &order, &was_run)) {
                return false;
            }
            runs->untried_at[step] = was_run ? 0 : runs->compared->wrong;
            has_run |= was_run;
            excuse_slivers(runs->compared, runs->what);
        }
    }
    return true;
}

bool try_plain_causes(trial_runs *runs) {
    return try_single_causes(runs, SINGLE_CAUSE_TRIALS, false);
}

static int patience(const comparison *compared) {
    const int pixels = compared->capture->width * compared->capture->height;
    return compared->wrong <= (size_t)max_int(FEW_WRONG, pixels / FEW_WRONG_SHARE) ||
                   compared->outliers.wrong.block_count <= FEW_BLOCKS
               ? PATIENCE_WITH_FEW
               : PATIENCE;
}

static drawing combination(const comparison *compared, const variant *what, int index) {
    const bool is_alternative = index % 2 && compared->alternative_count > 0;
    return (drawing){what,
                     is_alternative
                         ? compared->alternatives[index / 2 % compared->alternative_count]
                         : compared->gpu,
                     .errors = trial_at(index, variant_features(what))};
}

bool try_all_causes(trial_runs *runs) {
    comparison *compared = runs->compared;
    const variant *what = runs->what;
    size_t milestone = compared->wrong;
    bool can_stretch = (variant_features(what) & HAS_PROGRAMS) && !runs->has_exact_lookups;
    for (int index = SINGLE_CAUSE_TRIALS, idle = -TRIALS_BEFORE_TWINS;
         index < ALL_TRIALS && compared->wrong > 0 && idle < patience(compared); index++) {
        const drawing order = combination(compared, what, index);
        bool was_run = false;
        if (!try_single_causes(runs, SINGLE_CAUSE_TRIALS + compared->alternative_count,
                               index >= SINGLE_CAUSE_TRIALS + TRIALS_BEFORE_TWINS) ||
            (compared->wrong > 0 && !run_if_promising(runs, &order, &was_run))) {
            return false;
        }
        if (can_stretch && index >= SINGLE_CAUSE_TRIALS + PATIENCE - 1 &&
            compared->wrong * STRETCHED_SHARE <= compared->outliers.count) {
            can_stretch = false;
            outliers_stretch(&compared->outliers);
            recount(compared);
        }
        excuse_slivers(compared, what);
        const bool has_progressed = compared->wrong < milestone - milestone / PROGRESS_SHARE;
        milestone = has_progressed ? compared->wrong : milestone;
        idle = has_progressed ? min_int(idle + 1, 0) : idle + 1;
    }
    if (compared->wrong > 0 && compared->gpu.options[CHOICE_SNAPPING] > 0 &&
        outliers_excuse_planeless(&compared->outliers, compared->wrong) > 0) {
        recount(compared);
        excuse_slivers(compared, what);
    }
    return true;
}
