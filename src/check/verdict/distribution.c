#include "check/verdict/distribution.h"

enum {
    /* These set the cost. A capture that looks legal beside the first frames needs no more:
     * it must stand apart as often as any of them after one round, twice as often after two, and so
     * on. */
    SAMPLED_BLOCKS = 128,
    FRAMES_A_ROUND = 12,
    MOST_FRAMES = 48,
    /* It stands apart in one of this many of the sample's pixels at least: half as many as a
     * mistake moves that must never pass. */
    LEAST_SHARE = 400,
    /* And in so many blocks, since on an H100 one rare value of a hash has coloured two. */
    LEAST_BLOCKS = 8
};

/* What is measured of a pixel. Grain is its difference from the next to the right and below. */
enum { DEPTH = 3, GRAIN, MEASURES };

/* The windows' sides. After those of each block comes one window that is the whole sample. */
static const int sides[] = {1, 4, 16, BLOCK_SIDE};
enum { SCALES = COUNT_OF(sides) + 1, WINDOWS_IN_BLOCK = 1024 + 64 + 4 + 1 };

/* A depth's logarithm is kept in these units. */
enum { OCTAVE = 2048 };

/* The least distance that counts: as a visible change for a pixel, and as a stray for a mean. */
static int least_gap(int scale, int measure) {
    return measure == DEPTH ? OCTAVE / 128 : scale == 0 ? 4 * LEVEL : STRAY_GAP;
}

/* The two highest values of a measure among the frames, and which frame has the highest. */
typedef struct {
    int32_t first, second, frame;
} leaders;

typedef struct {
    uint16_t values[MEASURES];
} means;

typedef struct {
    int scale;
    uint32_t pixels;           /* that count */
    leaders ends[MEASURES][2]; /* of the values, and of their negatives */
    bool is_apart;             /* the capture, here */
} window;

typedef struct {
    comparison *compared;
    const variant *what;
    block_set sample;
    size_t count; /* of windows */
    window *windows;
    means *captured, *drawn;
} survey;

static bool counts(const captured_frame *capture, size_t pixel) {
    return has_spread(capture, pixel) && !capture->color[pixel].ignored;
}

static size_t window_at(int slot, int scale, int x, int y) {
    size_t first = (size_t)slot * WINDOWS_IN_BLOCK;
    for (int finer = 0; finer < scale; finer++) {
        first += (size_t)(BLOCK_SIDE / sides[finer] * (BLOCK_SIDE / sides[finer]));
    }
    const int side = sides[scale];
    return first + (size_t)(y % BLOCK_SIDE / side * (BLOCK_SIDE / side) + x % BLOCK_SIDE / side);
}

static means measure_pixel(const canvas *frame, const pixel_walk *at) {
    const levels *color = &frame->color[at->index];
    const levels *right = at->x + 1 < at->region->right ? color + 1 : color;
    const levels *below = at->y + 1 < at->region->bottom ? color + at->width : color;
    const float depth =
        frame->depth ? (float)clamp_double((double)frame->depth[at->index] * 1024, 1, 0x1p31) : 1;
    return (means){
        {color->rgb[0], color->rgb[1], color->rgb[2],
         (uint16_t)(rough_logarithm(depth) / (ROUGH_OCTAVE / OCTAVE)),
         (uint16_t)((levels_distance(*color, *right) + levels_distance(*color, *below)) / 2)}};
}

static void measure_frame(const survey *work, const canvas *frame, means *result) {
    const captured_frame *capture = work->compared->capture;
    uint64_t whole[MEASURES] = {0};
    for (int slot = 0; slot < work->sample.chosen_count; slot++) {
        uint32_t sums[WINDOWS_IN_BLOCK][MEASURES] = {0};
        for (pixel_walk at = walk_regions(&work->sample.regions[slot], 1, capture->width);
             walk_on(&at);) {
            const means pixel = counts(capture, at.index) ? measure_pixel(frame, &at) : (means){0};
            for (int scale = 0; scale < SCALES - 1; scale++) {
                uint32_t *sum = sums[window_at(0, scale, at.x, at.y)];
                for (int m = 0; m < MEASURES; m++) {
                    sum[m] += pixel.values[m];
                }
            }
        }
        for (size_t k = 0, w = (size_t)slot * WINDOWS_IN_BLOCK; k < WINDOWS_IN_BLOCK; k++, w++) {
            const uint32_t pixels = work->windows[w].pixels;
            for (int m = 0; m < MEASURES; m++) {
                result[w].values[m] = (uint16_t)(pixels > 1 ? sums[k][m] / pixels : sums[k][m]);
            }
        }
        for (int m = 0; m < MEASURES; m++) {
            whole[m] += sums[WINDOWS_IN_BLOCK - 1][m];
        }
    }
    for (int m = 0; m < MEASURES; m++) {
        result[work->count - 1].values[m] =
            (uint16_t)(whole[m] / (uint64_t)max_int((int)work->windows[work->count - 1].pixels, 1));
    }
}

static void lead(leaders *end, int value, int frame) {
    if (value > end->first) {
        *end = (leaders){value, end->first, frame};
    } else {
        end->second = max_int(end->second, value);
    }
}

/* `frame` is -1 for one that is legal but no sample of the distribution. */
static bool add_frame(survey *work, drawing order, int frame) {
    comparison *compared = work->compared;
    order.blocks = &work->sample;
    if (!draw_variant(compared->drawer, &order, &compared->scratch, compared->error)) {
        return false;
    }
    measure_frame(work, &compared->scratch, work->drawn);
    for (size_t w = 0; w < work->count; w++) {
        for (int m = 0; m < MEASURES && work->windows[w].pixels; m++) {
            lead(&work->windows[w].ends[m][0], work->drawn[w].values[m], frame);
            lead(&work->windows[w].ends[m][1], -work->drawn[w].values[m], frame);
        }
    }
    return true;
}

/* Past the others by as much again as they span: 6 standard deviations of 24 normal values. */
static bool is_past(int value, int highest, int negated_lowest, int gap) {
    return value - highest > highest + negated_lowest + gap;
}

/* For each scale, the pixels in windows where a frame stands apart from all the others. */
typedef struct {
    uint32_t captured[SCALES], legal[MOST_FRAMES][SCALES];
} apartness;

static void tally_window(window *one, const means *captured, apartness *tally) {
    uint64_t frames = 0;
    one->is_apart = false;
    for (int k = 0; k < 2 * MEASURES; k++) {
        const int m = k / 2;
        const leaders *end = &one->ends[m][k % 2];
        const int opposite = one->ends[m][!(k % 2)].first;
        const int gap = least_gap(one->scale, m);
        one->is_apart |=
            is_past(k % 2 ? -captured->values[m] : captured->values[m], end->first, opposite, gap);
        if (end->frame >= 0 && is_past(end->first, end->second, opposite, gap)) {
            frames |= 1ULL << end->frame;
        }
    }
    tally->captured[one->scale] += one->is_apart ? one->pixels : 0;
    for (; frames; frames &= frames - 1) {
        tally->legal[__builtin_ctzll(frames)][one->scale] += one->pixels;
    }
}

static int count_blocks_apart(const survey *work, int scale) {
    if (scale == SCALES - 1) {
        return work->sample.chosen_count;
    }
    int blocks = 0;
    for (int slot = 0; slot < work->sample.chosen_count; slot++) {
        bool is_any = false;
        for (size_t w = window_at(slot, scale, 0, 0);
             w <= window_at(slot, scale, BLOCK_SIDE - 1, BLOCK_SIDE - 1); w++) {
            is_any |= work->windows[w].is_apart;
        }
        blocks += is_any;
    }
    return blocks;
}

/* A bit for each scale at which the capture stands apart so many times as often as any frame. */
static unsigned scales_apart(const survey *work, uint32_t ratio) {
    apartness tally = {0};
    for (size_t w = 0; w < work->count; w++) {
        if (work->windows[w].pixels) {
            tally_window(&work->windows[w], &work->captured[w], &tally);
        }
    }
    /* One rare value of a hash shows at any scale, so the frames' worst at any is the measure. */
    uint32_t most = 0;
    for (int k = 0; k < MOST_FRAMES * SCALES; k++) {
        const uint32_t pixels = tally.legal[k / SCALES][k % SCALES];
        most = pixels > most ? pixels : most;
    }
    const int least_blocks = min_int(LEAST_BLOCKS, work->sample.chosen_count / 2);
    unsigned scales = 0;
    for (int scale = 0; scale < SCALES; scale++) {
        const uint32_t own = tally.captured[scale];
        scales |= (unsigned)(own > ratio * most &&
                             own * LEAST_SHARE > work->windows[work->count - 1].pixels &&
                             count_blocks_apart(work, scale) >= least_blocks)
                  << scale;
    }
    return scales;
}

/* GPUs' choices hardly show through a hash, so the frames have each that is still open. */
static drawing legal_frame(const survey *work, int frame) {
    const comparison *compared = work->compared;
    drawing order = {work->what, compared->gpu,
                     .errors = trial_of_hashes(frame, variant_features(work->what))};
    if (frame % 2 && compared->alternative_count > 0) {
        order.gpu = compared->alternatives[frame / 2 % compared->alternative_count];
    }
    if (frame % 3 == 2 && order.gpu.options[CHOICE_SNAPPING] == 0) {
        order.gpu.options[CHOICE_SNAPPING] = 1;
    }
    return order;
}

static bool compare_with_legal_frames(survey *work, unsigned *scales) {
    static const shader_errors without_seeds[] = {{0},
                                                  {.size = 1},
                                                  {.size = -1},
                                                  {.undefined = UNDEFINED_AS_NAN},
                                                  {.undefined = UNDEFINED_AS_ZERO},
                                                  {.undefined = UNDEFINED_AS_OTHER}};
    for (size_t k = 0; k < COUNT_OF(without_seeds); k++) {
        const drawing order = {work->what, work->compared->gpu,
                               .errors.arithmetic = without_seeds[k]};
        if (!add_frame(work, order, -1)) {
            return false;
        }
    }
    *scales = 1;
    for (int frame = 0; frame < MOST_FRAMES && *scales;) {
        if (!add_frame(work, legal_frame(work, frame), frame)) {
            return false;
        }
        if (++frame % FRAMES_A_ROUND == 0) {
            *scales = scales_apart(work, (uint32_t)(frame / FRAMES_A_ROUND));
        }
    }
    return true;
}

static void mark_unlikely(const survey *work, unsigned scales) {
    comparison *compared = work->compared;
    outlier_list *list = &compared->outliers;
    /* The finest scale says best where the fault is. */
    const int scale = __builtin_ctz(scales);
    for (int slot = 0; slot < work->sample.chosen_count; slot++) {
        const uint32_t *span = &list->first[work->sample.chosen[slot]];
        for (outlier *one = list->items + span[0]; one < list->items + span[1]; one++) {
            const size_t i = outlier_pixel(list, one);
            const size_t w =
                scale < SCALES - 1 ? window_at(slot, scale, one->x, one->y) : work->count - 1;
            const bool is_color_off =
                levels_distance(list->capture->color[i], comparison_expected(compared)->color[i]) >
                ROUNDING_GAP;
            if (work->windows[w].is_apart && counts(list->capture, i)) {
                one->state |= IS_UNLIKELY | (is_color_off ? IS_OFF_COLOR | IS_STRAY_COLOR
                                                          : IS_OFF_DEPTH | IS_STRAY_DEPTH);
            }
        }
    }
    compared->wrong = outliers_choose_wrong(list, &compared->blocks);
}

static void lay_out_windows(const survey *work) {
    const captured_frame *capture = work->compared->capture;
    for (size_t w = 0; w < work->count; w++) {
        work->windows[w] = (window){.scale = SCALES - 1};
        for (int k = 0; k < 2 * MEASURES; k++) {
            work->windows[w].ends[k / 2][k % 2] = (leaders){-WHITE - LEVEL, -WHITE - LEVEL, -1};
        }
    }
    for (pixel_walk at = walk_blocks(&work->sample); walk_on(&at);) {
        for (int scale = 0; scale < SCALES && counts(capture, at.index); scale++) {
            const int slot = (int)(at.region - work->sample.regions);
            window *one = &work->windows[scale < SCALES - 1 ? window_at(slot, scale, at.x, at.y)
                                                            : work->count - 1];
            one->scale = scale;
            one->pixels++;
        }
    }
}

/* Unless nearly all that is wrong is wrong here, there is a failure already. */
static bool is_worth_a_survey(const comparison *compared) {
    const outlier_list *list = &compared->outliers;
    const captured_frame *capture = compared->capture;
    size_t excused = 0;
    for (const outlier *one = list->items; one < list->items + list->count; one++) {
        excused += one->reason != MARK_SAME && has_spread(capture, outlier_pixel(list, one));
    }
    return excused * LEAST_SHARE > (size_t)capture->width * (size_t)capture->height &&
           excused > compared->wrong;
}

bool find_unlikely_pixels(comparison *compared, const variant *what) {
    const captured_frame *capture = compared->capture;
    if (!capture->spread || !is_worth_a_survey(compared)) {
        return true;
    }
    survey work = {compared, what, .count = 0};
    bool succeeded =
        block_set_create(&work.sample, capture->width, capture->height, compared->error) &&
        sample_spread(capture->spread, &work.sample, SAMPLED_BLOCKS, compared->error);
    if (succeeded) {
        work.count = (size_t)work.sample.chosen_count * WINDOWS_IN_BLOCK + 1;
        work.windows = malloc(work.count * sizeof *work.windows);
        work.captured = malloc(work.count * sizeof *work.captured);
        work.drawn = malloc(work.count * sizeof *work.drawn);
        succeeded = (work.windows && work.captured && work.drawn) || FAIL_MEMORY(compared->error);
    }
    unsigned scales = 0;
    if (succeeded) {
        lay_out_windows(&work);
        measure_frame(&work, &(canvas){capture->color, capture->depth.view}, work.captured);
        succeeded = compare_with_legal_frames(&work, &scales);
    }
    if (succeeded && scales) {
        mark_unlikely(&work, scales);
    }
    block_set_free(&work.sample);
    free(work.windows);
    free(work.captured);
    free(work.drawn);
    return succeeded;
}
