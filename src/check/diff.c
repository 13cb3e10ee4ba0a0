#include "check/diff.h"

#include "check/report/plates.h"

#include <math.h>

typedef struct {
    picture images[2];
    picture_pair pair;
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

static double difference_at(const comparison *work, int x, int y, bool is_stored) {
    double expected[4];
    double actual[4];
    picture_pixel(&work->images[0], x, y, expected);
    picture_pixel(&work->images[1], x, y, actual);
    double largest = 0;
    for (int c = 0; c < (work->pair.depth[0] ? 1 : 3); c++) {
        /* Equal infinities do not differ. */
        largest = expected[c] == actual[c] ? largest : fmax(largest, fabs(expected[c] - actual[c]));
    }
    /* Levels are counted in the steps of 16-bit samples, so that one level is exactly 1. */
    return is_stored ? largest : floor(largest * UINT16_MAX + 0.5) / 257;
}

static void compare(const comparison *work, const diff_limits *limits, finding *found) {
    found->width = work->pair.width;
    found->height = work->pair.height;
    found->is_stored =
        work->images[0].type >= SAMPLE_UINT32 && work->images[1].type >= SAMPLE_UINT32;
    uint64_t judged = 0;
    size_t i = 0;
    for (int y = 0; y < found->height; y++) {
        for (int x = 0; x < found->width; x++, i++) {
            const double difference = difference_at(work, x, y, found->is_stored);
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

static bool judge(comparison *work, const tide_capture *const captures[2],
                  const diff_limits *limits, unsigned flags, finding *found, failure *error) {
    const picture_pair *pair = &work->pair;
    for (int side = 0; side < 2 && !pair->depth[0]; side++) {
        warn_of_alpha(&work->images[side], capture_label(captures[side], TIDE_CAPTURE_COLOR),
                      found);
    }
    compare(work, limits, found);
    if (found->verdict == TIDE_FAIL) {
        if (!(flags & TIDE_REPORT_NO_DIAGNOSIS)) {
            diff_explain(pair, found);
        }
        finding_default_cause(found, flags);
    }
    const plate_sources sources = {pair->color[0], pair->color[1], work->marks,
                                   pair->depth[0], pair->depth[1], .reasons = NULL};
    return !(flags & TIDE_REPORT_PICTURES) || plates_make(&sources, found, error);
}

bool diff_captures(file_run *files, const tide_capture *expected, const tide_capture *actual,
                   const diff_limits *limits, tide_report *report, failure *error) {
    finding found = {0};
    capture_name_finding(actual, capture_label(expected, TIDE_CAPTURE_COLOR), &found);
    const tide_capture *const captures[2] = {expected, actual};
    capture_reader reader = {.files = files};
    comparison work = {0};
    const bool is_readable = read_both(&reader, captures, work.images, error) &&
                             prepare(&work, error) &&
                             capture_apply_mask(&reader, actual, work.pair.color[1], error);
    const bool succeeded = is_readable
                               ? judge(&work, captures, limits, report->flags, &found, error)
                               : refuse_capture(&found, error);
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
