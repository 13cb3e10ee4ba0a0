/* Why two pictures differ. They may come from different GPUs, so a cause need not explain every
 * pixel: only nearly all of those that differ by more than rounding. */
#include "check/diff.h"
#include "check/picture_mistakes.h"

#include <math.h>

enum {
    LEFT_OVER = 10, /* a cause may leave one pixel in this many unexplained */
    /* Half a pixel's shift changes about half of the pixels that a whole one does. */
    MOVED_SHARE = 4,
    MOST_SAMPLES = 1 << 18,
    FARTHEST_SHIFT = 4 /* in half pixels */
};

typedef struct {
    const curve_table *curve; /* optional */
    int shift_x, shift_y;     /* in half pixels */
    bool on_expected;         /* the expected picture stands in for the actual one */
} expected_change;

static size_t place(const picture_pair *pair, int x, int y) {
    return (size_t)min_int(max_int(y, 0), pair->height - 1) * (size_t)pair->width +
           (size_t)min_int(max_int(x, 0), pair->width - 1);
}

/* Half a pixel's shift lands between two pixels, and may take either's value or any between. */
static bool is_explained(const picture_pair *pair, const expected_change *change, int x, int y) {
    levels low = {{WHITE, WHITE, WHITE}, 0};
    levels high = {{0}, 0};
    double near = INFINITY;
    double far = -INFINITY;
    for (int corner = 0; corner < 4; corner++) {
        const size_t from = place(pair, (2 * x - change->shift_x + corner % 2) / 2,
                                  (2 * y - change->shift_y + corner / 2) / 2);
        levels_widen(&low, &high, pair->color[0][from]);
        if (pair->depth[0]) {
            near = fmin(near, pair->depth[0][from]);
            far = fmax(far, pair->depth[0][from]);
        }
    }
    const size_t at = place(pair, x, y);
    const int side = !change->on_expected;
    if (pair->depth[0]) {
        const double actual = pair->depth[side][at];
        return actual >= near - 1e-5 * fabs(near) && actual <= far + 1e-5 * fabs(far);
    }
    for (int c = 0; c < 3 && change->curve; c++) {
        low.rgb[c] = curve_apply(change->curve, max_int(low.rgb[c] - LEVEL / 2, 0));
        high.rgb[c] = curve_apply(change->curve, min_int(high.rgb[c] + LEVEL / 2, WHITE));
    }
    return levels_gap(pair->color[side][at], low, high) <= LEVEL * 5 / 8;
}

static uint64_t count_unexplained(const picture_pair *pair, expected_change change) {
    const int row_step = 1 + pair->width * pair->height / MOST_SAMPLES;
    uint64_t count = 0;
    for (int y = 0; y < pair->height; y += row_step) {
        for (int x = 0; x < pair->width; x++) {
            count +=
                !pair->color[1][place(pair, x, y)].ignored && !is_explained(pair, &change, x, y);
        }
    }
    return count;
}

static void rearrange(const picture_pair *pair, const picture_mistake *mistake) {
    rearrange_colors(mistake, pair->color[0], pair->width, pair->height);
    if (pair->depth[0]) {
        rearrange_depths(mistake, pair->depth[0], pair->width, pair->height);
    }
}

static bool try_picture_mistakes(const picture_pair *pair, finding *found) {
    curve_table curve;
    curve_table_fill(&curve, NULL);
    const expected_change change = {.curve = &curve};
    uint64_t fewest = count_unexplained(pair, change) / LEFT_OVER;
    const picture_mistake *best = NULL;
    for (const picture_mistake *mistake = picture_mistakes;
         mistake < picture_mistakes + PICTURE_MISTAKE_COUNT; mistake++) {
        curve_table_fill(&curve, mistake->curve);
        rearrange(pair, mistake);
        const uint64_t left = count_unexplained(pair, change);
        rearrange(pair, mistake);
        if (left < fewest) {
            fewest = left;
            best = mistake;
        }
    }
    if (best) {
        text_add(finding_add_cause(found, best->cause), "%s", best->explanation);
    }
    return best != NULL;
}

/* The range between two pixels forgives much, so a shift must also beat its opposite by far, and
 * have moved a fair share of the pixels that it would move. A whole pixel or no shift along an axis
 * wins a near tie. */
static bool try_shifts(const picture_pair *pair, finding *found) {
    const uint64_t before = count_unexplained(pair, (expected_change){0});
    expected_change best = {0};
    uint64_t best_left = before;
    uint64_t least_cost = UINT64_MAX;
    for (int y = -FARTHEST_SHIFT; y <= FARTHEST_SHIFT; y++) {
        for (int x = -FARTHEST_SHIFT; x <= FARTHEST_SHIFT; x++) {
            const expected_change change = {.shift_x = x, .shift_y = y};
            const uint64_t left = count_unexplained(pair, change);
            const uint64_t cost = left + (uint64_t)((x & 1) + (y & 1)) * before / 25;
            if (cost < least_cost) {
                least_cost = cost;
                best_left = left;
                best = change;
            }
        }
    }
    const expected_change opposite = {.shift_x = -best.shift_x, .shift_y = -best.shift_y};
    const expected_change whole = {.shift_x = best.shift_x + best.shift_x % 2,
                                   .shift_y = best.shift_y + best.shift_y % 2,
                                   .on_expected = true};
    if (best_left * LEFT_OVER >= before || count_unexplained(pair, opposite) * 2 < before ||
        count_unexplained(pair, whole) > before * MOVED_SHARE) {
        return false;
    }
    found->fit = (fitted_value){.count = 2, .value = {best.shift_x / 2.0, best.shift_y / 2.0}};
    text_add(&found->fit.name, "shift");
    describe_shift(found->fit.value[0], found->fit.value[1],
                   finding_add_cause(found, "pixel_shift"));
    return true;
}

/* Every convention is a straight line in view depth or in its reciprocal. The line is drawn through
 * the two quartiles of a sample, which empty pixels and stray ones do not disturb. */
typedef struct {
    double expected, actual;
} depth_sample;

static int by_expected(const void *a, const void *b) {
    const double first = ((const depth_sample *)a)->expected;
    const double second = ((const depth_sample *)b)->expected;
    return (first > second) - (first < second);
}

enum { DEPTH_SAMPLES = 1024 };

static int sample_depths(const picture_pair *pair, int inverted_side, depth_sample *samples) {
    const size_t total = (size_t)pair->width * (size_t)pair->height;
    int count = 0;
    for (size_t k = 0; k < DEPTH_SAMPLES; k++) {
        const size_t i = (size_t)(k * 2654435761U % total);
        double values[2] = {pair->depth[0][i], pair->depth[1][i]};
        if (inverted_side >= 0) {
            values[inverted_side] = 1 / values[inverted_side];
        }
        /* Neighbours of equal depth are empty, and would crowd the rest out. */
        const bool is_flat = pair->depth[0][i] == pair->depth[0][(i + (size_t)pair->width) % total];
        if (isfinite(values[0]) && isfinite(values[1]) && !is_flat && !pair->color[1][i].ignored) {
            samples[count++] = (depth_sample){values[0], values[1]};
        }
    }
    qsort(samples, (size_t)count, sizeof *samples, by_expected);
    return count;
}

static bool try_depth_line(const picture_pair *pair, int inverted_side, finding *found) {
    depth_sample samples[DEPTH_SAMPLES];
    const int count = sample_depths(pair, inverted_side, samples);
    if (count < DEPTH_SAMPLES / 32) {
        return false;
    }
    const depth_sample low = samples[count / 4];
    const depth_sample high = samples[count * 3 / 4];
    const double slope = (high.actual - low.actual) / (high.expected - low.expected);
    const double offset = low.actual - slope * low.expected;
    const double slack = 1e-3 * fabs(high.actual - low.actual);
    int on_line = 0;
    int as_expected = 0;
    for (int i = 0; i < count; i++) {
        on_line += fabs(slope * samples[i].expected + offset - samples[i].actual) < slack;
        as_expected += fabs(samples[i].expected - samples[i].actual) < 10 * slack;
    }
    if ((count - on_line) * LEFT_OVER >= count || as_expected * 2 > count) {
        return false;
    }
    text_add(finding_add_cause(found, "depth_convention"),
             "the same depths are stored another way: %s = %.5g %s %+.5g",
             inverted_side == 1 ? "1 / B" : "B", slope, inverted_side == 0 ? "/ A" : "A", offset);
    return true;
}

void diff_explain(const picture_pair *pair, finding *found) {
    for (int inverted_side = -1; inverted_side < 2 && pair->depth[0]; inverted_side++) {
        if (try_depth_line(pair, inverted_side, found)) {
            return;
        }
    }
    if (!try_picture_mistakes(pair, found)) {
        try_shifts(pair, found);
    }
}
