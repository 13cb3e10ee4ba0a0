#include "check/diff.h"

#include "check/diff_layers.h"
#include "check/page_data.h"

#include <math.h>

typedef struct {
    picture images[2];
    picture_pair pair;
    compared_channels compared;
    uint8_t *marks;
} comparison;

static size_t pixel_count(const picture_pair *pair) {
    return (size_t)pair->width * (size_t)pair->height;
}

/* A raw dump with no size of its own takes the other picture's, so that one is read first. */
static bool read_both(capture_reader *reader, const tide_capture *const captures[2],
                      picture images[2], failure *error) {
    const capture_part *expected = &captures[0]->parts[TIDE_CAPTURE_COLOR];
    const int first = expected->format && expected->width == 0;
    if (!capture_read(reader, captures[first], TIDE_CAPTURE_COLOR, &images[first], error)) {
        return false;
    }
    reader->width = images[first].width;
    reader->height = images[first].height;
    reader->owner = capture_label(captures[first], TIDE_CAPTURE_COLOR);
    return capture_read(reader, captures[!first], TIDE_CAPTURE_COLOR, &images[!first], error);
}

/* One float channel against floats: the other file may hold its depth in red. */
static bool holds_depth(const picture images[2]) {
    return images[0].type == SAMPLE_FLOAT && images[1].type == SAMPLE_FLOAT &&
           (images[0].channels == 1 || images[1].channels == 1);
}

/* Both are shown in grey, over the range of the expected one. */
static void take_depths(const comparison *work) {
    const picture_pair *pair = &work->pair;
    double low = INFINITY;
    double high = -INFINITY;
    for (int side = 0; side < 2; side++) {
        const float *samples = work->images[side].pixels;
        for (size_t i = 0; i < pixel_count(pair); i++) {
            const float value = samples[i * (size_t)work->images[side].channels];
            pair->depth[side][i] = value;
            if (side == 0 && isfinite(value)) {
                low = fmin(low, value);
                high = fmax(high, value);
            }
        }
        for (size_t i = 0; i < pixel_count(pair); i++) {
            const double share = ((double)pair->depth[side][i] - low) / (high - low);
            const uint16_t grey = level_from_unit(portable_pow(clamp_double(share, 0, 1), 0.5));
            pair->color[side][i] = (levels){{grey, grey, grey}, false};
        }
    }
}

static bool prepare(comparison *work, failure *error) {
    picture_pair *pair = &work->pair;
    pair->width = work->images[0].width;
    pair->height = work->images[0].height;
    const bool is_depth = holds_depth(work->images);
    work->marks = malloc(pixel_count(pair));
    for (int side = 0; side < 2; side++) {
        pair->color[side] = calloc(pixel_count(pair), sizeof(levels));
        pair->depth[side] = is_depth ? malloc(pixel_count(pair) * sizeof(float)) : NULL;
        if (!work->marks || !pair->color[side] || (is_depth && !pair->depth[side])) {
            return FAIL_MEMORY(error);
        }
        picture_to_levels(&work->images[side], false, pair->color[side]);
    }
    if (is_depth) {
        take_depths(work);
    }
    return true;
}

static void compare(const comparison *work, const diff_limits *limits, finding *found) {
    found->width = work->pair.width;
    found->height = work->pair.height;
    found->is_stored = work->compared.is_stored;
    uint64_t judged = 0;
    size_t i = 0;
    for (int y = 0; y < found->height; y++) {
        for (int x = 0; x < found->width; x++, i++) {
            const double difference = channels_difference(&work->compared, x, y);
            if (work->pair.color[1][i].ignored) {
                work->marks[i] = MARK_IGNORED;
                continue;
            }
            judged++;
            work->marks[i] = difference > 0 ? EXCUSE_LIMIT : MARK_SAME;
            if (difference > limits->tolerance) {
                work->marks[i] = MARK_WRONG_COLOR;
                tally_add(&found->color, difference, x, y);
            }
        }
    }
    finding_count_marks(found, work->marks);
    const double allowed = (double)limits->max_pixels + limits->max_share * (double)judged;
    found->verdict = (double)found->color.pixels > allowed ? TIDE_FAIL : TIDE_PASS;
}

/* Alpha is a layer of its own. */
static bool add_layers(const comparison *work, finding *found, failure *error) {
    compared_channels main_channels = work->compared;
    main_channels.count = min_int(main_channels.count, 3);
    compared_channels alpha = work->compared;
    alpha.first = 3;
    alpha.count = 1;
    const judged_layer layers[] = {
        channels_as_layer(&main_channels, work->pair.depth[0] ? "depth" : "color"),
        channels_as_layer(&alpha, "alpha")};
    return page_add_layers(found, layers, work->compared.count == 4 ? 2 : 1, error);
}

static bool judge(comparison *work, const tide_capture *const captures[2],
                  const diff_limits *limits, unsigned flags, finding *found, failure *error) {
    const picture_pair *pair = &work->pair;
    const int color_channels = captures[1]->compares_alpha ? 4 : 3;
    work->compared = (compared_channels){.images = work->images,
                                         .masked = pair->color[1],
                                         .count = pair->depth[0] ? 1 : color_channels,
                                         .is_stored = work->images[0].type >= SAMPLE_UINT32 &&
                                                      work->images[1].type >= SAMPLE_UINT32,
                                         .tolerance = limits->tolerance};
    for (int side = 0; side < 2 && work->compared.count == 3; side++) {
        warn_of_alpha(&work->images[side], capture_label(captures[side], TIDE_CAPTURE_COLOR),
                      found);
    }
    for (int side = 0; side < 2; side++) {
        warn_of_color_tag(&work->images[side], capture_label(captures[side], TIDE_CAPTURE_COLOR),
                          found);
    }
    compare(work, limits, found);
    if (found->verdict == TIDE_FAIL) {
        if (!(flags & TIDE_REPORT_NO_DIAGNOSIS)) {
            diff_explain(pair, found);
        }
        finding_default_cause(found, flags);
    }
    return !(flags & TIDE_REPORT_PICTURES) || add_layers(work, found, error);
}

bool diff_captures(file_run *files, const tide_capture *expected, const tide_capture *actual,
                   const diff_limits *limits, tide_report *report, failure *error) {
    finding found = {0};
    capture_name_finding(actual, capture_label(expected, TIDE_CAPTURE_COLOR), &found);
    const tide_capture *const captures[2] = {expected, actual};
    picture refused = {0};
    capture_reader reader = {.files = files, .refused = &refused};
    comparison work = {0};
    const bool is_readable = read_both(&reader, captures, work.images, error) &&
                             prepare(&work, error) &&
                             capture_apply_mask(&reader, actual, work.pair.color[1], error);
    bool succeeded = is_readable ? judge(&work, captures, limits, report->flags, &found, error)
                                 : refuse_capture(&found, error);
    if (succeeded && (report->flags & TIDE_REPORT_PICTURES)) {
        succeeded = page_add_unjudged(&found, &refused, error) &&
                    page_describe_diff(&found, expected, actual, limits, error);
    }
    picture_free(&refused);
    for (int side = 0; side < 2; side++) {
        picture_free(&work.images[side]);
        free(work.pair.color[side]);
        free(work.pair.depth[side]);
    }
    free(work.marks);
    if (!succeeded) {
        finding_free(&found);
        return false;
    }
    return report_add(report, &found, error);
}
