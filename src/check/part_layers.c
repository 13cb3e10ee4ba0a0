#include "check/part_layers.h"

#include "check/page_data.h"
#include "check/verdict/ranges.h"

typedef struct {
    const judged_part *part;
    tolerance_map map;
    uint32_t *outlier_numbers; /* for each pixel: from 1, or 0 if it is none */
} surveyed_part;

static const outlier *outlier_at(const surveyed_part *from, size_t i) {
    const uint32_t number = from->outlier_numbers[i];
    return number > 0 ? &from->part->compared.outliers.items[number - 1] : NULL;
}

/* Why a pixel passes that is further from the reference than rounding can take it. */
static uint8_t excuse_at(const surveyed_part *from, size_t i) {
    const outlier *one = outlier_at(from, i);
    return one && one->reason != MARK_SAME
               ? one->reason
               : (uint8_t)gpu_excuse(&from->part->compared.gpu, &(gpu_model){0});
}

static uint8_t widened_by(uint8_t reason) {
    return reason == MARK_SAME ? RESULT_SAME : reason;
}

static uint8_t color_result(const surveyed_part *from, size_t i) {
    const judged_part *part = from->part;
    const outlier *one = outlier_at(from, i);
    const unsigned state = one ? one->state : 0;
    if (state & IS_STRAY_COLOR) {
        return RESULT_OUTSIDE;
    }
    if ((state & IS_DRIFTING) && (state & IS_OFF_COLOR)) {
        return state & IS_LATE ? RESULT_LATE : RESULT_DRIFT;
    }
    if (part->capture.color[i].ignored) {
        return RESULT_IGNORED;
    }
    const int distance = levels_distance(part->capture.color[i], part->compared.reference.color[i]);
    return distance <= LEVEL / 2           ? RESULT_SAME
           : part->marks[i] < EXCUSE_COUNT ? part->marks[i]
           : distance <= STRAY_GAP         ? EXCUSE_ROUNDING
                                           : excuse_at(from, i);
}

static void read_color(const void *source, size_t i, judged_pixel *pixel) {
    const surveyed_part *from = source;
    const comparison *compared = &from->part->compared;
    pixel->result = color_result(from, i);
    pixel->widened_by = widened_by(from->map.reasons[i]);
    levels low = from->map.low[i];
    levels high = from->map.high[i];
    int gap = 0; /* the map has a lone pixel's already */
    const outlier *one = outlier_at(from, i);
    if (one && result_fails(pixel->result)) {
        const levels expected = comparison_expected(compared)->color[i];
        low = pixel->result == RESULT_LATE ? expected : one->low;
        high = pixel->result == RESULT_LATE ? expected : one->high;
        gap = pixel->result == RESULT_OUTSIDE ? STRAY_GAP : ROUNDING_GAP;
    }
    for (int c = 0; c < 3; c++) {
        pixel->reference[c] = compared->reference.color[i].rgb[c] / (double)LEVEL;
        pixel->capture[c] = compared->capture->color[i].rgb[c] / (double)LEVEL;
        pixel->low[c] = max_int(low.rgb[c] - gap, 0) / (double)LEVEL;
        pixel->high[c] = min_int(high.rgb[c] + gap, WHITE) / (double)LEVEL;
    }
}

static uint8_t depth_result(const surveyed_part *from, size_t i) {
    const captured_frame *capture = &from->part->capture;
    const outlier *one = outlier_at(from, i);
    const unsigned state = one ? one->state : 0;
    if (state & IS_STRAY_DEPTH) {
        return RESULT_OUTSIDE;
    }
    if ((state & IS_DRIFTING) && (state & IS_OFF_DEPTH)) {
        return RESULT_DRIFT;
    }
    if (capture->color[i].ignored) {
        return RESULT_IGNORED;
    }
    const float reference = from->part->compared.reference.depth[i];
    return depth_is_within(capture, i, reference, reference, ROUNDING_DEPTH) ? RESULT_SAME
           : depth_is_within(capture, i, reference, reference, STRAY_DEPTH)  ? EXCUSE_ROUNDING
                                                                             : excuse_at(from, i);
}

static void read_depth(const void *source, size_t i, judged_pixel *pixel) {
    const surveyed_part *from = source;
    const captured_frame *capture = &from->part->capture;
    pixel->result = depth_result(from, i);
    pixel->widened_by = widened_by(from->map.depth_reasons[i]);
    const outlier *one = result_fails(pixel->result) ? outlier_at(from, i) : NULL;
    const float near = one ? one->near : from->map.near[i];
    const float far = one ? one->far : from->map.far[i];
    const float share = pixel->result == RESULT_DRIFT ? ROUNDING_DEPTH : STRAY_DEPTH;
    pixel->reference[0] = from->part->compared.reference.depth[i];
    pixel->capture[0] = capture->depth.view[i];
    pixel->low[0] = (double)near - depth_allowance(capture, i, near, share);
    pixel->high[0] = (double)far + depth_allowance(capture, i, far, share);
}

static size_t pixel_count(const judged_part *part) {
    return (size_t)part->capture.width * (size_t)part->capture.height;
}

static judged_layer color_layer(const surveyed_part *from) {
    static const char *const names[CAPTURE_PART_COUNT] = {[TIDE_CAPTURE_COLOR] = "color",
                                                          [TIDE_CAPTURE_NORMAL] = "normal",
                                                          [TIDE_CAPTURE_UNLIT] = "unlit"};
    const levels *color = from->part->capture.color;
    unsigned bits = 0;
    for (size_t i = 0; i < pixel_count(from->part); i++) {
        bits |= (unsigned)(color[i].rgb[0] | color[i].rgb[1] | color[i].rgb[2]);
    }
    const int steps = bits % LEVEL == 0 ? 1 : LEVEL;
    return (judged_layer){
        names[from->part->what.form.part], 3, UNIT_LEVELS, steps, true, read_color, from};
}

static bool survey_part(judged_part *part, surveyed_part *surveyed, failure *error) {
    surveyed->part = part;
    surveyed->outlier_numbers = calloc(pixel_count(part), sizeof *surveyed->outlier_numbers);
    if (!surveyed->outlier_numbers) {
        return FAIL_MEMORY(error);
    }
    const outlier_list *list = &part->compared.outliers;
    for (size_t k = 0; k < list->count; k++) {
        surveyed->outlier_numbers[outlier_pixel(list, &list->items[k])] = (uint32_t)k + 1;
    }
    return survey_frame(&part->compared, &part->what, &surveyed->map);
}

bool page_add_parts(finding *found, judged_part *parts, int count, failure *error) {
    surveyed_part surveyed[MAX_JUDGED_PARTS] = {0};
    judged_layer layers[MAX_JUDGED_PARTS + 1] = {0};
    int layer_count = 0;
    bool succeeded = true;
    for (int k = count - 1; k >= 0 && succeeded; k--) {
        succeeded = survey_part(&parts[k], &surveyed[k], error);
        if (parts[k].capture.has_color) {
            layers[layer_count++] = color_layer(&surveyed[k]);
        }
        if (parts[k].capture.depth.view) {
            layers[layer_count++] =
                (judged_layer){"depth", 1, UNIT_METRES, 0, true, read_depth, &surveyed[k]};
        }
    }
    succeeded = succeeded && page_add_layers(found, layers, layer_count, error);
    for (int k = 0; k < count; k++) {
        tolerance_map_free(&surveyed[k].map);
        free(surveyed[k].outlier_numbers);
    }
    return succeeded;
}
