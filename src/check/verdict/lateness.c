#include "check/verdict/lateness.h"

#include "scene/load.h"

/* Seconds: half a frame at 60 Hz, so that a frame at twice the rate shows too. */
#define STEP (1.0 / 120)

enum {
    LEAST_MENDED = 32,
    CLEAR_RATIO = 3,
    /* A larger change is an edge that moved, and says nothing about the opposite step. */
    STEADY_CHANGE = 8 * LEVEL
};

typedef struct {
    size_t mended, spoiled;
} outcome;

/* Whether the pixel is off when it is moved by `sign` times what the step in time does to it. */
static bool is_off_after(const comparison *compared, size_t i, int sign) {
    const levels now = comparison_expected(compared)->color[i];
    const levels later = compared->scratch.color[i];
    const bool is_steady = levels_distance(now, later) <= STEADY_CHANGE;
    bool is_off = false;
    for (int c = 0; c < 3; c++) {
        const int moved = now.rgb[c] + (is_steady ? sign * (later.rgb[c] - now.rgb[c]) : 0);
        is_off = is_off || abs(compared->capture->color[i].rgb[c] - moved) > ROUNDING_GAP;
    }
    return is_off && !has_spread(compared->capture, i) && !compared->capture->color[i].ignored;
}

static outcome try_step(const comparison *compared, int sign) {
    outcome found = {0};
    for (int k = 0; k < compared->blocks.chosen_count; k++) {
        const pixel_region region = compared->blocks.regions[k];
        for (int y = region.top; y < region.bottom; y++) {
            for (int x = region.left; x < region.right; x++) {
                const size_t i = (size_t)y * (size_t)compared->capture->width + (size_t)x;
                const bool before = is_off_after(compared, i, 0);
                const bool after = is_off_after(compared, i, sign);
                found.mended += before && !after;
                found.spoiled += after && !before;
            }
        }
    }
    return found;
}

static bool is_clearly_better(outcome step, outcome opposite) {
    return step.mended >= LEAST_MENDED && step.mended >= CLEAR_RATIO * step.spoiled &&
           step.mended >= CLEAR_RATIO * opposite.mended;
}

static bool draw_later(comparison *compared, const variant *what, const block_set *blocks) {
    scene *later = scene_copy(what->world);
    if (!later) {
        return FAIL_MEMORY(compared->error);
    }
    later->time += STEP;
    variant moved = *what;
    moved.world = later;
    const drawing order = {&moved, compared->gpu, .blocks = blocks};
    const bool succeeded = scene_update(later, compared->error) &&
                           draw_variant(compared->drawer, &order,
                                        &(canvas){compared->scratch.color, NULL}, compared->error);
    scene_free(later);
    return succeeded;
}

bool find_lateness(comparison *compared, const variant *what) {
    outlier_list *list = &compared->outliers;
    const bool is_step_legal = time_error(what->world) > STEP / 4;
    if (list->count < LEAST_MENDED || is_step_legal || !compared->capture->has_color) {
        return true;
    }
    if (!comparison_sample_blocks(compared) || !draw_later(compared, what, &compared->blocks)) {
        return false;
    }
    const outcome earlier = try_step(compared, -1);
    const outcome later = try_step(compared, 1);
    const int sign = is_clearly_better(later, earlier) - is_clearly_better(earlier, later);
    if (sign == 0) {
        return true;
    }
    if (!draw_later(compared, what, NULL)) {
        return false;
    }
    for (outlier *one = list->items; one < list->items + list->count; one++) {
        const size_t i = outlier_pixel(list, one);
        if (is_off_after(compared, i, 0) && !is_off_after(compared, i, sign)) {
            one->state |= IS_OFF_COLOR | IS_DRIFTING | IS_LATE;
        }
    }
    compared->wrong = outliers_choose_wrong(list, &compared->blocks);
    return true;
}
