#include "check/verdict/ranges.h"

#include "base/threads.h"

#include <string.h>

static void add_stray_gap(levels *low, levels *high) {
    for (int c = 0; c < 3; c++) {
        low->rgb[c] = (uint16_t)max_int(low->rgb[c] - STRAY_GAP, 0);
        high->rgb[c] = (uint16_t)min_int(high->rgb[c] + STRAY_GAP, WHITE);
    }
}

typedef struct {
    const levels *reference, *drawn;
    excuse reason;
    tolerance_map map;
} inclusion;

static void include_span(void *argument, size_t first, size_t end, int thread) {
    (void)thread;
    const inclusion job = *(const inclusion *)argument;
    for (size_t i = first; i < end; i++) {
        levels_widen(&job.map.low[i], &job.map.high[i], job.drawn[i]);
        if (job.map.reasons[i] == MARK_SAME &&
            levels_distance(job.drawn[i], job.reference[i]) > LEVEL) {
            job.map.reasons[i] = (uint8_t)job.reason;
        }
    }
}

static void map_include(const comparison *compared, const levels *drawn, excuse reason,
                        const tolerance_map *map) {
    const size_t count = (size_t)compared->capture->width * (size_t)compared->capture->height;
    parallel_for(compared->outliers.threads, count, 1 << 14, include_span,
                 &(inclusion){compared->reference.color, drawn, reason, *map});
}

bool survey_frame(comparison *compared, const variant *what, tolerance_map *map) {
    const size_t count = (size_t)compared->capture->width * (size_t)compared->capture->height;
    *map = (tolerance_map){malloc(count * sizeof(levels)), malloc(count * sizeof(levels)),
                           malloc(count)};
    if (!map->low || !map->high || !map->reasons) {
        return FAIL_MEMORY(compared->error);
    }
    const levels *expected = comparison_expected(compared)->color;
    memcpy(map->low, expected, count * sizeof(levels));
    memcpy(map->high, expected, count * sizeof(levels));
    memset(map->reasons, MARK_SAME, count);
    map_include(compared, expected, gpu_excuse(&compared->gpu, &(gpu_model){0}), map);

    const unsigned features = variant_features(what);
    for (int index = 0; index < SINGLE_CAUSE_TRIALS; index++) {
        const drawing order = {what, compared->gpu, trial_at(index), NULL};
        if (trial_applies(&order.errors, features)) {
            if (!draw_variant(compared->drawer, &order, &compared->scratch, compared->error)) {
                return false;
            }
            map_include(compared, compared->scratch.color, order.errors.reason, map);
        }
    }
    const outlier_list *list = &compared->outliers;
    for (const outlier *one = list->items; one < list->items + list->count; one++) {
        const size_t i = outlier_pixel(list, one);
        levels_widen(&map->low[i], &map->high[i], one->low);
        levels_widen(&map->low[i], &map->high[i], one->high);
        map->reasons[i] = map->reasons[i] == MARK_SAME ? one->reason : map->reasons[i];
    }
    for (size_t i = 0; i < count; i++) {
        add_stray_gap(&map->low[i], &map->high[i]);
    }
    return true;
}

void tolerance_map_free(tolerance_map *map) {
    free(map->low);
    free(map->high);
    free(map->reasons);
    *map = (tolerance_map){0};
}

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

static bool include_everything(pixel_survey *survey) {
    const unsigned features = variant_features(survey->order.what);
    bool succeeded = include_drawing(survey, EXCUSE_ROUNDING);
    for (int index = 0; index < SINGLE_CAUSE_TRIALS && succeeded; index++) {
        survey->order.errors = trial_at(index);
        succeeded = !trial_applies(&survey->order.errors, features) ||
                    include_drawing(survey, survey->order.errors.reason);
    }
    survey->order.errors = (trial){0};
    for (gpu_choice choice = 0; choice < CHOICE_COUNT; choice++) {
        for (int option = 1; option < gpu_option_count(choice, features) && succeeded; option++) {
            survey->order.gpu = (gpu_model){0};
            survey->order.gpu.options[choice] = option;
            succeeded = include_drawing(survey, gpu_excuse(&survey->order.gpu, &(gpu_model){0}));
        }
    }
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
        succeeded = include_everything(&survey);
        *result = summarise(&survey, &world->camera);
    }
    canvas_free(&survey.target);
    block_set_free(&blocks);
    return succeeded;
}
