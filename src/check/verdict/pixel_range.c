#include "check/verdict/pixel_range.h"

enum {
    /* Trials in a row that widen nothing. A check, which knows what it is looking for, goes on
       longer. */
    PATIENCE = 36,
    SENSITIVE = 4 * LEVEL
};

typedef struct {
    renderer *drawer;
    failure *error;
    drawing order;
    canvas target;
    size_t pixel;
    outlier range;
    unsigned reasons;
} pixel_survey;

/* Draws the order, and notes its reason if it leaves the range so far. */
static bool include_drawing(pixel_survey *survey, excuse reason) {
    if (!draw_variant(survey->drawer, &survey->order, &survey->target, survey->error)) {
        return false;
    }
    outlier *range = &survey->range;
    const levels color = survey->target.color[survey->pixel];
    const float depth = survey->target.depth[survey->pixel];
    const float margin =
        depth_margin(depth, (float)survey->order.what->world->camera.near, STRAY_DEPTH);
    if (levels_gap(color, range->low, range->high) > LEVEL || depth < range->near - margin ||
        depth > range->far + margin) {
        survey->reasons |= 1U << reason;
    }
    levels_widen(&range->low, &range->high, color);
    range->near = fminf(range->near, depth);
    range->far = fmaxf(range->far, depth);
    return true;
}

static int range_width(const pixel_survey *survey) {
    return levels_distance(survey->range.low, survey->range.high);
}

static bool include_trials(pixel_survey *survey, int first, int end) {
    const unsigned features = variant_features(survey->order.what);
    for (int index = first, idle = 0; index < end && idle < PATIENCE; index++) {
        const int before = range_width(survey);
        survey->order.errors = trial_at(index);
        if (trial_applies(&survey->order.errors, features) &&
            !include_drawing(survey, survey->order.errors.reason)) {
            return false;
        }
        idle = range_width(survey) > before + LEVEL / 2 ? 0 : idle + 1;
    }
    survey->order.errors = (trial){0};
    return true;
}

/* The seeded trials are drawn only where single causes show the pixel to be sensitive. */
static bool include_all_trials(pixel_survey *survey) {
    return include_trials(survey, 0, SINGLE_CAUSE_TRIALS) &&
           (range_width(survey) <= SENSITIVE ||
            include_trials(survey, SINGLE_CAUSE_TRIALS, ALL_TRIALS));
}

/* The reference's GPU, and each other that draws the pixel differently. */
static bool include_every_gpu(pixel_survey *survey) {
    const unsigned features = variant_features(survey->order.what);
    bool succeeded = include_drawing(survey, EXCUSE_ROUNDING);
    const levels reference = survey->target.color[survey->pixel];
    succeeded = succeeded && include_all_trials(survey);
    for (gpu_choice choice = 0; choice < CHOICE_COUNT; choice++) {
        for (int option = 1; option < gpu_option_count(choice, features) && succeeded; option++) {
            survey->order.gpu = (gpu_model){0};
            survey->order.gpu.options[choice] = option;
            succeeded = include_drawing(survey, gpu_excuse(&survey->order.gpu, &(gpu_model){0})) &&
                        (levels_distance(survey->target.color[survey->pixel], reference) <= LEVEL ||
                         include_all_trials(survey));
        }
    }
    return succeeded;
}

static bool include_spread(pixel_survey *survey) {
    const variant *what = survey->order.what;
    if (!(variant_features(what) & HAS_PROGRAMS)) {
        return true;
    }
    canvas reference = {0};
    pixel_spread *spread = NULL;
    const bool succeeded =
        canvas_create(&reference, what->world, true, survey->error) &&
        draw_variant(survey->drawer, &(drawing){.what = what}, &reference, survey->error) &&
        find_spread(survey->drawer, what, &reference, &survey->target, &spread, survey->error);
    if (succeeded && spread) {
        const size_t i = survey->pixel;
        survey->range = (outlier){reference.color[i], reference.color[i], reference.depth[i],
                                  .far = reference.depth[i]};
        widen_by_spread(&survey->range, &spread[i]);
        survey->reasons |= (unsigned)spread[i].is_undetermined << EXCUSE_UNDETERMINED;
    }
    free(spread);
    canvas_free(&reference);
    return succeeded;
}

static pixel_tolerance summarise(pixel_survey *survey, const scene_camera *camera) {
    outlier *range = &survey->range;
    add_stray_gap(&range->low, &range->high);
    const float near = (float)camera->near;
    pixel_tolerance result = {
        .depth_low = fmax(range->near - depth_margin(range->near, near, STRAY_DEPTH), camera->near),
        .depth_high = fmin(range->far + depth_margin(range->far, near, STRAY_DEPTH), camera->far),
        .reasons = survey->reasons & ~(1U << EXCUSE_ROUNDING)};
    for (int c = 0; c < 3; c++) {
        result.low[c] = (range->low.rgb[c] + LEVEL - 1) / LEVEL;
        result.high[c] = range->high.rgb[c] / LEVEL;
    }
    return result;
}

bool tolerance_at(renderer *drawer, const scene *world, int x, int y, pixel_tolerance *result,
                  failure *error) {
    const variant what = {.world = world};
    block_set blocks = {0};
    pixel_survey survey = {drawer,
                           error,
                           {&what, .blocks = &blocks},
                           .pixel = (size_t)y * (size_t)world->width + (size_t)x,
                           .range = {.low = {{WHITE, WHITE, WHITE}, 0}, .near = INFINITY}};
    bool succeeded = block_set_create(&blocks, world->width, world->height, error) &&
                     canvas_create(&survey.target, world, true, error);
    if (succeeded) {
        blocks.is_chosen[y / BLOCK_SIDE * blocks.columns + x / BLOCK_SIDE] = true;
        block_set_list(&blocks);
        succeeded = include_spread(&survey) && include_every_gpu(&survey);
        *result = summarise(&survey, &world->camera);
    }
    canvas_free(&survey.target);
    block_set_free(&blocks);
    return succeeded;
}
