/* Anti-aliasing left on: multisampling, which the renderer can draw, or a larger frame scaled down,
 * which the mean of frames drawn at each sample's place comes close to. */
#include "check/diagnosis/mistakes.h"

enum { MOST_SAMPLES = 8, LEAST_PIXELS = 50 };

/* Of the pixels that are plainly off, the mean must come this close to this many. */
#define CLOSE_SHARE 0.4
#define ENOUGH_PIXELS 0.8
/* The share of the misfit that drawing with samples must remove. */
#define ENOUGH_GAIN 0.5

/* In sixteenths of a pixel: the standard patterns of Direct3D and Vulkan, and a square grid. */
static const struct {
    int count;
    int8_t places[MOST_SAMPLES][2];
} patterns[] = {{4, {{-2, -6}, {6, -2}, {-6, 2}, {2, 6}}},
                {8, {{1, -3}, {-1, 3}, {5, 1}, {-3, -5}, {-5, 5}, {-7, -1}, {3, 7}, {7, -7}}},
                {2, {{4, 4}, {-4, -4}}},
                {4, {{-4, -4}, {4, -4}, {-4, 4}, {4, 4}}}};

/* A resolve may average linear light or encoded values. */
typedef struct {
    size_t pixel;
    float linear[3], encoded[3];
} mean_color;

static size_t list_pixels(const cause_search *search, mean_color *means) {
    const captured_frame *capture = search->compared->capture;
    size_t count = 0;
    for (pixel_walk at = walk_blocks(&search->sample); walk_on(&at);) {
        const levels actual = capture->color[at.index];
        if (!actual.ignored &&
            levels_distance(actual, search->base_drawn.color[at.index]) > 6 * LEVEL) {
            means[count++] = (mean_color){.pixel = at.index};
        }
    }
    return count;
}

static void add_drawing(const levels *drawn, double weight, mean_color *means, size_t count) {
    for (mean_color *mean = means; mean < means + count; mean++) {
        for (int c = 0; c < 3; c++) {
            const double value = (double)drawn[mean->pixel].rgb[c] / WHITE;
            mean->encoded[c] += (float)(weight * value);
            mean->linear[c] += (float)(weight * srgb_decode(value));
        }
    }
}

static size_t count_close(const cause_search *search, const mean_color *means, size_t count) {
    size_t close = 0;
    for (const mean_color *mean = means; mean < means + count; mean++) {
        levels low = {{WHITE, WHITE, WHITE}, 0};
        levels high = {{0}, 0};
        for (int c = 0; c < 3; c++) {
            /* Encoding is concave, so the mean of linear light is the brighter. */
            low.rgb[c] = level_from_unit(mean->encoded[c]);
            high.rgb[c] = level_from_unit(srgb_encode(mean->linear[c]));
        }
        const levels actual = search->compared->capture->color[mean->pixel];
        close += levels_gap(actual, low, high) <
                 CLOSE_SHARE * levels_distance(actual, search->base_drawn.color[mean->pixel]);
    }
    return close;
}

/* `down` is -1 for an API whose rows run upward. */
static double share_explained(cause_search *search, candidate *guess, size_t pattern, int down,
                              mean_color *means) {
    const size_t count = list_pixels(search, means);
    const float *shift = search->base->mistakes.shift;
    for (int i = 0; i < patterns[pattern].count && count >= LEAST_PIXELS; i++) {
        const int8_t *place = patterns[pattern].places[i];
        guess->mistakes.shift[0] = shift[0] - (float)place[0] / 16;
        guess->mistakes.shift[1] = shift[1] - (float)(place[1] * down) / 16;
        if (isinf(search_score(search, guess).sharp)) {
            return 0;
        }
        add_drawing(search->compared->scratch.color, 1.0 / patterns[pattern].count, means, count);
    }
    return count < LEAST_PIXELS ? 0 : (double)count_close(search, means, count) / (double)count;
}

/* The most of the misfit that it removes, wherever a GPU puts its samples and however it resolves.
 */
static double best_gain(cause_search *search, const candidate *guess) {
    const gpu_model assumed = search->gpu;
    double best = 0;
    for (int k = 0; k < (guess->world->samples > 1 ? 4 : 1); k++) {
        search->gpu.options[CHOICE_SAMPLE_PLACES] = k % 2;
        search->gpu.options[CHOICE_RESOLVE] = k / 2;
        best = fmax(best, search_gain(search, search_score(search, guess).sharp));
    }
    search->gpu = assumed;
    return best;
}

/* Alpha to coverage is one of an object's switches: one that helps only together with samples.
 * Which samples an alpha covers is each GPU's own choice, so it need not help as much. */
static bool samples_fit_with_a_switch(cause_search *search, const candidate *guess,
                                      const scene_object *object) {
    bool fits = false;
    for (int p = 0; p < object->stage->param_count && !fits; p++) {
        double *value = object->values[p].number;
        if (object->stage->params[p].type == PARAM_BOOL && *value == 0) {
            *value = 1;
            guess->world->samples = 1;
            const bool helps_alone = best_gain(search, guess) > 0;
            guess->world->samples = 4;
            fits = !helps_alone && best_gain(search, guess) >= ENOUGH_GAIN / 2;
            *value = 0;
        }
    }
    return fits;
}

static bool looks_multisampled(cause_search *search) {
    candidate *guess = search_propose(search, NULL, 0);
    bool fits = false;
    for (int samples = 2; guess && samples <= MOST_SAMPLES && !fits; samples *= 2) {
        guess->world->samples = samples;
        fits = best_gain(search, guess) >= ENOUGH_GAIN;
        for (int k = 0; k < search->object_count && samples == 4 && !fits; k++) {
            fits = samples_fit_with_a_switch(search, guess,
                                             &guess->world->objects[search->objects[k]]);
        }
    }
    candidate_free(guess);
    return fits;
}

bool looks_antialiased(cause_search *search) {
    if (!search->compared->capture->has_color) {
        return false;
    }
    candidate *guess = search_propose(search, NULL, 0);
    const size_t most = (size_t)search->sample.chosen_count * BLOCK_SIDE * BLOCK_SIDE;
    mean_color *means = malloc((most + 1) * sizeof *means);
    double best = 0;
    if (search_has_memory(search, means) && guess) {
        for (size_t i = 0; i < 2 * COUNT_OF(patterns); i++) {
            best = fmax(best, share_explained(search, guess, i / 2, i % 2 ? -1 : 1, means));
        }
    }
    free(means);
    candidate_free(guess);
    return best >= ENOUGH_PIXELS || looks_multisampled(search);
}
