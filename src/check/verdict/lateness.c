#include "check/verdict/lateness.h"

#include "scene/load.h"

/* Seconds: half a frame at 60 Hz, so that a frame at twice the rate shows too. */
#define STEP (1.0 / 120)

enum {
    /* A half and a quarter of it are tried too, which shows a slightly wrong phase. */
    STEP_PARTS = 4,
    /* A whole step must mend so many pixels, and this many for each that it spoils and for each
     * that the opposite step mends. On correct frames it spoils about as many as it mends, or more.
     */
    LEAST_MENDED = 32,
    CLEAR_RATIO = 3,
    /* Any step will do with this gain, if it mends one in so many of the pixels that are off. With
     * 3.14 for pi in a wave a quarter step mends 55%, and 2.3 for each that it spoils; on a correct
     * flow map from llvmpipe a half step mends 6%. */
    GAIN = 2,
    MENDED_SHARE = 4,
    /* A larger change is an edge that moved, and says nothing about the opposite step. */
    STEADY_CHANGE = 8 * LEVEL
};

/* Whether the pixel is off when it is moved by so many parts of what the step does to it. */
static bool is_off_after(const comparison *compared, size_t i, int parts) {
    const levels now = comparison_expected(compared)->color[i];
    const levels later = compared->scratch.color[i];
    const bool is_steady = levels_distance(now, later) <= STEADY_CHANGE;
    bool is_off = false;
    for (int c = 0; c < 3; c++) {
        const int moved =
            now.rgb[c] + (is_steady ? parts * (later.rgb[c] - now.rgb[c]) / STEP_PARTS : 0);
        is_off = is_off || abs(compared->capture->color[i].rgb[c] - moved) > ROUNDING_GAP;
    }
    return is_off && !has_spread(compared->capture, i) && !compared->capture->color[i].ignored;
}

static size_t count_spoiled(const comparison *compared, int parts) {
    size_t spoiled = 0;
    for (pixel_walk at = walk_blocks(&compared->blocks); walk_on(&at);) {
        spoiled += is_off_after(compared, at.index, parts) && !is_off_after(compared, at.index, 0);
    }
    return spoiled;
}

static size_t count_mended(const comparison *compared, int parts) {
    const outlier_list *list = &compared->outliers;
    size_t mended = 0;
    for (int k = 0; k < compared->blocks.chosen_count; k++) {
        const uint32_t *span = &list->first[compared->blocks.chosen[k]];
        for (const outlier *one = list->items + span[0]; one < list->items + span[1]; one++) {
            const size_t i = outlier_pixel(list, one);
            /* One that a lookup's last bit flips lies at a threshold, and any change mends it. */
            mended += one->reason != EXCUSE_FILTERING && is_off_after(compared, i, 0) &&
                      !is_off_after(compared, i, parts);
        }
    }
    return mended;
}

/* In parts of the step; 0 if none fits clearly better. */
static int find_better_time(const comparison *compared, const scene *world) {
    size_t off = 0;
    for (int k = 0; k < compared->blocks.chosen_count; k++) {
        off += compared->outliers.counts[compared->blocks.chosen[k]];
    }
    for (int parts = STEP_PARTS; parts > 0 && 4 * time_error(world) <= parts * STEP / STEP_PARTS;
         parts /= 2) {
        const size_t earlier = count_mended(compared, -parts);
        const size_t later = count_mended(compared, parts);
        const size_t mended = later > earlier ? later : earlier;
        const int better = later > earlier ? parts : -parts;
        const size_t gain = mended * MENDED_SHARE >= off ? GAIN
                            : parts == STEP_PARTS        ? CLEAR_RATIO
                                                         : 0;
        if (gain > 0 && mended >= LEAST_MENDED &&
            mended >= CLEAR_RATIO * (earlier + later - mended) &&
            mended >= gain * count_spoiled(compared, better)) {
            return better;
        }
    }
    return 0;
}

static bool draw_later(comparison *compared, const variant *what, int parts,
                       const block_set *blocks) {
    scene *later = scene_copy(what->world);
    if (!later) {
        return FAIL_MEMORY(compared->error);
    }
    later->time += STEP * parts / STEP_PARTS;
    variant moved = *what;
    moved.world = later;
    const drawing order = {&moved, compared->gpu, .blocks = blocks};
    const bool succeeded = scene_update(later, compared->error) &&
                           draw_variant(compared->drawer, &order,
                                        &(canvas){compared->scratch.color, NULL}, compared->error);
    scene_free(later);
    return succeeded;
}

/* A vertex that reads a texel's very edge flips with any change: of the time, but as well of a
 * lookup's last bit. So does one that lies midway between two places on a coarse grid. Then the
 * faint rim of its patch, which needed no excuse, fits another time. */
static bool count_mended_by_flips(comparison *compared, const variant *what, size_t *most) {
    const float shift = compared->gpu.options[CHOICE_SNAPPING] > 0 ? 1.0f / 32 : 0;
    for (int k = 0; k < 4 && (shift > 0 || (variant_features(what) & HAS_TEXTURES)); k++) {
        const float x = k & 1 ? 1 : -1;
        const float y = k & 2 ? 1 : -1;
        const drawing order = {what, compared->gpu,
                               .errors = {.position = {shift * x, shift * y}, .texel = {x, y}},
                               .blocks = &compared->blocks};
        if (!draw_variant(compared->drawer, &order, &compared->scratch, compared->error)) {
            return false;
        }
        const size_t mended = count_mended(compared, STEP_PARTS);
        *most = mended > *most ? mended : *most;
    }
    return true;
}

bool find_lateness(comparison *compared, const variant *what) {
    outlier_list *list = &compared->outliers;
    const bool is_step_legal = time_error(what->world) > STEP / 4;
    if (list->count < LEAST_MENDED || is_step_legal || !compared->capture->has_color) {
        return true;
    }
    if (!comparison_sample_blocks(compared) ||
        !draw_later(compared, what, STEP_PARTS, &compared->blocks)) {
        return false;
    }
    const int parts = find_better_time(compared, what->world);
    if (parts == 0) {
        return true;
    }
    /* Scaling a step cannot tell what a jump at a threshold does, so both times are drawn. */
    if (!draw_later(compared, what, -parts, &compared->blocks)) {
        return false;
    }
    const size_t opposite = count_mended(compared, STEP_PARTS);
    size_t by_flips = 0;
    if (!count_mended_by_flips(compared, what, &by_flips) ||
        !draw_later(compared, what, parts, NULL)) {
        return false;
    }
    const size_t mended = count_mended(compared, STEP_PARTS);
    if (mended < LEAST_MENDED + by_flips || mended < CLEAR_RATIO * opposite) {
        return true;
    }
    for (outlier *one = list->items; one < list->items + list->count; one++) {
        const size_t i = outlier_pixel(list, one);
        if (is_off_after(compared, i, 0) && !is_off_after(compared, i, STEP_PARTS)) {
            one->state |= IS_OFF_COLOR | IS_DRIFTING | IS_LATE;
        }
    }
    compared->wrong = outliers_choose_wrong(list, &compared->blocks);
    return true;
}
