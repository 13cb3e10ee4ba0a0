#include "check/verdict/outliers.h"

#include "base/threads.h"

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

void widen_by_spread(outlier *one, const pixel_spread *spread) {
    for (int c = 0; c < 3; c++) {
        one->low.rgb[c] = (uint16_t)max_int(one->low.rgb[c] - spread->color[c], 0);
        one->high.rgb[c] = (uint16_t)min_int(one->high.rgb[c] + spread->color[c], WHITE);
    }
    one->near -= spread->depth;
    one->far += spread->depth;
}

static void allow_spread(const outlier_list *list, outlier *one) {
    const pixel_spread *spread = &list->capture->spread[outlier_pixel(list, one)];
    const bool was_stray = one->state & IS_STRAY;
    widen_by_spread(one, spread);
    one->state = state_of(list, one);
    if (was_stray && !(one->state & IS_STRAY)) {
        one->reason = spread->is_undetermined ? EXCUSE_UNDETERMINED : EXCUSE_FLOAT_ERROR;
    }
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
                if (list->capture->spread) {
                    allow_spread(list, &out[count]);
                }
            }
            count++;
        }
    }
    return count;
}

enum { BLOCKS_A_TURN = 16 };

typedef struct {
    const outlier_list *list;
    const canvas *frame;
    const block_set *blocks;
    excuse reason;
} block_work;

static void count_in_blocks(void *argument, size_t first, size_t end, int thread) {
    (void)thread;
    const block_work *work = argument;
    for (size_t k = first; k < end; k++) {
        work->list->counts[work->blocks->chosen[k]] =
            scan(work->list, work->frame, work->blocks->regions[k], NULL);
    }
}

static void collect_in_blocks(void *argument, size_t first, size_t end, int thread) {
    (void)thread;
    const block_work *work = argument;
    const outlier_list *list = work->list;
    for (int block = (int)first; block < (int)end; block++) {
        if (list->counts[block] > 0) {
            scan(list, work->frame, block_region(work->blocks, block),
                 list->items + list->first[block]);
        }
    }
}

size_t outliers_count(outlier_list *list, const canvas *expected, const block_set *blocks) {
    size_t total = 0;
    parallel_for(list->threads, (size_t)blocks->chosen_count, BLOCKS_A_TURN, count_in_blocks,
                 &(block_work){.list = list, .frame = expected, .blocks = blocks});
    for (int k = 0; k < blocks->chosen_count; k++) {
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
    parallel_for(list->threads, (size_t)blocks->count, BLOCKS_A_TURN, collect_in_blocks,
                 &(block_work){.list = list, .frame = expected, .blocks = blocks});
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

static void widen_in_blocks(void *argument, size_t first, size_t end, int thread) {
    (void)thread;
    const block_work *work = argument;
    const outlier_list *list = work->list;
    for (size_t k = first; k < end; k++) {
        const uint32_t *span = &list->first[work->blocks->chosen[k]];
        for (outlier *one = list->items + span[0]; one < list->items + span[1]; one++) {
            if (one->state) {
                widen(list, one, work->frame, work->reason);
            }
        }
    }
}

void outliers_widen(outlier_list *list, const canvas *drawn, const block_set *blocks,
                    excuse reason) {
    parallel_for(list->threads, (size_t)blocks->chosen_count, BLOCKS_A_TURN, widen_in_blocks,
                 &(block_work){list, drawn, blocks, reason});
}

void outliers_stretch(outlier_list *list) {
    for (outlier *one = list->items; one < list->items + list->count; one++) {
        if (one->state & IS_WRONG) {
            pixel_spread half = {0};
            for (int c = 0; c < 3; c++) {
                half.color[c] = (uint16_t)((one->high.rgb[c] - one->low.rgb[c]) / 2);
            }
            widen_by_spread(one, &half);
            one->state = state_of(list, one);
            one->reason = EXCUSE_COMBINED;
        }
    }
}

void outliers_excuse_depth(outlier_list *list) {
    for (outlier *one = list->items; one < list->items + list->count; one++) {
        const float depth = list->capture->depth.view[outlier_pixel(list, one)];
        one->near = fminf(one->near, depth);
        one->far = fmaxf(one->far, depth);
        one->state = one->state & IS_OFF_COLOR
                         ? (uint8_t)(one->state & ~(IS_OFF_DEPTH | IS_STRAY_DEPTH))
                         : 0;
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
