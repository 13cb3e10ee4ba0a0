#include "check/verdict/outliers.h"

bool outliers_create(outlier_list *list, const captured_frame *capture, const block_set *blocks,
                     int threads, failure *error) {
    *list = (outlier_list){.capture = capture,
                           .threads = threads,
                           .counts = calloc((size_t)blocks->count, sizeof *list->counts),
                           .first = calloc((size_t)blocks->count + 1, sizeof *list->first)};
    return list->counts && list->first ? drift_create(list, error) : FAIL_MEMORY(error);
}

void outliers_free(outlier_list *list) {
    free(list->counts);
    free(list->first);
    free(list->items);
    free(list->cell_sums);
    free(list->is_cell_drifting);
    *list = (outlier_list){0};
}

static inline bool is_near(int a, int b) {
    return (unsigned)(a - b + ROUNDING_GAP) <= 2 * ROUNDING_GAP;
}

static inline bool is_outlier(const captured_frame *capture, const canvas *expected, size_t i) {
    const levels *actual = &capture->color[i];
    const levels *drawn = &expected->color[i];
    const bool is_color_near = is_near(actual->rgb[0], drawn->rgb[0]) &&
                               is_near(actual->rgb[1], drawn->rgb[1]) &&
                               is_near(actual->rgb[2], drawn->rgb[2]);
    return (!is_color_near ||
            (capture->depth.view && !depth_is_within(capture, i, expected->depth[i],
                                                     expected->depth[i], ROUNDING_DEPTH))) &&
           !actual->ignored;
}

static uint8_t state_of(const outlier_list *list, const outlier *one) {
    const size_t i = outlier_pixel(list, one);
    const int gap = levels_gap(list->capture->color[i], one->low, one->high);
    const captured_frame *capture = list->capture;
    const bool is_depth_off =
        capture->depth.view && !depth_is_within(capture, i, one->near, one->far, ROUNDING_DEPTH);
    const bool is_depth_stray =
        is_depth_off && !depth_is_within(capture, i, one->near, one->far, STRAY_DEPTH);
    return (uint8_t)((gap > ROUNDING_GAP ? IS_OFF_COLOR : 0) | (is_depth_off ? IS_OFF_DEPTH : 0) |
                     (gap > STRAY_GAP ? IS_STRAY_COLOR : 0) |
                     (is_depth_stray ? IS_STRAY_DEPTH : 0));
}

/* Only counts, if `out` is null. */
static uint32_t scan(const outlier_list *list, const canvas *expected, pixel_region region,
                     outlier *out) {
    uint32_t count = 0;
    for (int y = region.top; y < region.bottom; y++) {
        size_t i = (size_t)y * (size_t)list->capture->width + (size_t)region.left;
        for (int x = region.left; x < region.right; x++, i++) {
            if (!is_outlier(list->capture, expected, i)) {
                continue;
            }
            if (out) {
                const float depth = expected->depth ? expected->depth[i] : 0;
                out[count] = (outlier){expected->color[i], expected->color[i], depth, depth,
                                       (uint16_t)x,        (uint16_t)y,        0,     MARK_SAME};
                out[count].state = state_of(list, &out[count]);
            }
            count++;
        }
    }
    return count;
}

size_t outliers_count(outlier_list *list, const canvas *expected, const block_set *blocks) {
    size_t total = 0;
#pragma omp parallel for num_threads(list->threads) reduction(+ : total) schedule(dynamic, 16)
    for (int k = 0; k < blocks->chosen_count; k++) {
        list->counts[blocks->chosen[k]] = scan(list, expected, blocks->regions[k], NULL);
        total += list->counts[blocks->chosen[k]];
    }
    return total;
}

bool outliers_collect(outlier_list *list, const canvas *expected, const block_set *blocks,
                      failure *error) {
    for (int block = 0; block < blocks->count; block++) {
        list->first[block + 1] = list->first[block] + list->counts[block];
    }
    const size_t count = list->first[blocks->count];
    if (count >= list->capacity) {
        free(list->items);
        list->items = malloc((count + 1) * sizeof *list->items);
        list->count = 0;
        list->capacity = list->items ? count + 1 : 0;
        if (!list->items) {
            return FAIL_MEMORY(error);
        }
    }
    list->count = count;
#pragma omp parallel for num_threads(list->threads) schedule(dynamic, 16)
    for (int block = 0; block < blocks->count; block++) {
        if (list->counts[block] > 0) {
            scan(list, expected, block_region(blocks, block), list->items + list->first[block]);
        }
    }
    return true;
}

static void widen(const outlier_list *list, outlier *one, const canvas *drawn, excuse reason) {
    const size_t i = outlier_pixel(list, one);
    levels_widen(&one->low, &one->high, drawn->color[i]);
    if (drawn->depth) {
        one->near = drawn->depth[i] < one->near ? drawn->depth[i] : one->near;
        one->far = drawn->depth[i] > one->far ? drawn->depth[i] : one->far;
    }
    const uint8_t state = state_of(list, one);
    if ((one->state & IS_STRAY) && !(state & IS_STRAY)) {
        one->reason = (uint8_t)reason;
    }
    one->state = state;
}

void outliers_widen(outlier_list *list, const canvas *drawn, const block_set *blocks,
                    excuse reason) {
#pragma omp parallel for num_threads(list->threads) schedule(dynamic, 16)
    for (int k = 0; k < blocks->chosen_count; k++) {
        const uint32_t *first = &list->first[blocks->chosen[k]];
        for (outlier *one = list->items + first[0]; one < list->items + first[1]; one++) {
            if (one->state) {
                widen(list, one, drawn, reason);
            }
        }
    }
}

size_t outliers_choose_wrong(const outlier_list *list, block_set *blocks) {
    size_t total = 0;
    for (int block = 0; block < blocks->count; block++) {
        const size_t before = total;
        for (uint32_t i = list->first[block]; i < list->first[block + 1]; i++) {
            total += (list->items[i].state & IS_WRONG) != 0;
        }
        blocks->is_chosen[block] = total > before;
    }
    block_set_list(blocks);
    return total;
}
