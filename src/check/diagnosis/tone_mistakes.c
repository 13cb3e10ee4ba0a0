/* An engine's tone curve, left on. Curves and exposures are many, so they are first fitted to a few
 * pixels' light, with no drawing. */
#include "check/diagnosis/mistakes.h"

#include "check/diagnosis/settings.h"

enum { MOST_PIXELS = 96, LEAST_PIXELS = 16, CURVES_TRIED = 3 };

/* A curve that leaves a larger mean error, in levels, is not worth a drawing. */
#define CLOSE_ENOUGH 1.0
/* So that the pixels of a flipped edge do not decide. */
#define MOST_ERROR 8.0

static const char *const titles[TONE_CURVE_COUNT] = {
    "a linear",    "three.js's Reinhard", "three.js's Cineon", "three.js's ACES", "three.js's AgX",
    "the neutral", "Godot's Reinhard",    "Godot's filmic",    "Godot's ACES",    "Godot's AgX"};

typedef struct {
    dvec3 light[MOST_PIXELS];
    levels captured[MOST_PIXELS];
    int count;
} pixel_pairs;

typedef struct {
    scene_tone tone;
    double error;
} tone_fit;

/* The background is left out, since only some engines map it. */
static void gather(cause_search *search, pixel_pairs *pairs) {
    const comparison *compared = search->compared;
    scene plain = *search->base->world;
    plain.tone.present = false;
    const size_t width = (size_t)plain.width;
    float(*light)[4] = calloc(width * (size_t)plain.height, sizeof *light);
    float *depth = calloc(width * (size_t)plain.height, sizeof *depth);
    const frame_request request = {.layers = {[LAYER_LINEAR] = {light, width * sizeof *light},
                                              [LAYER_DEPTH] = {depth, width * sizeof *depth}},
                                   .variation = &search->base->mistakes,
                                   .regions = search->sample.regions,
                                   .region_count = search->sample.chosen_count};
    if (search_has_memory(search, light && depth)) {
        search->has_failed = search->has_failed ||
                             !renderer_draw(compared->drawer, &plain, &request, compared->error);
    }
    size_t seen = 0;
    for (pixel_walk at = walk_blocks(&search->sample);
         light && depth && !search->has_failed && walk_on(&at);) {
        const size_t i = at.index;
        if (depth[i] < (float)plain.camera.far && !compared->capture->color[i].ignored) {
            /* A reservoir: every pixel is as likely to stay. */
            const size_t place =
                seen < MOST_PIXELS ? seen : (seen * 0x9e3779b97f4a7c15U >> 32) % (seen + 1);
            seen++;
            if (place < MOST_PIXELS) {
                pairs->light[place] = (dvec3){light[i][0], light[i][1], light[i][2]};
                pairs->captured[place] = compared->capture->color[i];
            }
        }
    }
    pairs->count = seen < MOST_PIXELS ? (int)seen : MOST_PIXELS;
    free(light);
    free(depth);
}

static double mean_error(const pixel_pairs *pairs, const scene_tone *tone) {
    double sum = 0;
    for (int i = 0; i < pairs->count; i++) {
        const levels mapped = levels_from_light(tone_map(tone, pairs->light[i]), true);
        sum += fmin((double)levels_distance(mapped, pairs->captured[i]) / LEVEL, MOST_ERROR);
    }
    return sum / pairs->count;
}

/* Every curve rises, so the exposure at which half of the values are too bright is found by
 * halving. */
static double balanced_exposure(const pixel_pairs *pairs, scene_tone tone) {
    double stops = 0;
    for (int step = 0; step < 13; step++) {
        tone.exposure = portable_exp2(stops);
        int balance = 0;
        for (int i = 0; i < pairs->count; i++) {
            const levels mapped = levels_from_light(tone_map(&tone, pairs->light[i]), true);
            for (int c = 0; c < 3; c++) {
                balance +=
                    max_int(min_int(mapped.rgb[c] - pairs->captured[i].rgb[c], LEVEL), -LEVEL);
            }
        }
        stops += ldexp(balance > 0 ? -1 : 1, 1 - step);
    }
    return portable_exp2(stops);
}

/* With the fewest digits that fit about as well. */
static tone_fit fit_exposure(const pixel_pairs *pairs, scene_tone tone) {
    const double fitted = balanced_exposure(pairs, tone);
    tone_fit best = {.error = INFINITY};
    double scale = 1 / leading_unit(fitted);
    for (int digits = 1; digits <= 3; digits++) {
        tone.exposure = round(fitted * scale) / scale;
        const double error = mean_error(pairs, &tone);
        best = error < 0.9 * best.error ? (tone_fit){tone, error} : best;
        scale *= 10;
    }
    return best;
}

static tone_fit fit_curve(const pixel_pairs *pairs, int curve) {
    /* Godot's default, and other round values. */
    static const double whites[] = {1, 2, 4, 6, 8, 16};
    const bool has_white = is_godots_curve(curve) && curve != TONE_GODOT_AGX;
    tone_fit best = {.error = INFINITY};
    /* At a white of 1, Godot's Reinhard curve is the linear one. */
    for (size_t i = curve == TONE_GODOT_REINHARD; i < (has_white ? COUNT_OF(whites) : 1); i++) {
        const tone_fit fit = fit_exposure(pairs, (scene_tone){true, curve, 1, whites[i], true});
        best = fit.error < best.error ? fit : best;
    }
    return best;
}

static void describe_tone(const scene_tone *tone, bool is_declared, text *out) {
    text_add(out, "the frame went through %s tone curve; %s \"tone\": {\"curve\": \"%s\"",
             titles[tone->curve], is_declared ? "that is" : "turn it off, or give the scene",
             tone_curve_names[tone->curve]);
    if (tone->exposure != 1) {
        text_add(out, ", \"exposure\": %g", tone->exposure);
    }
    if (tone->white != 1) {
        text_add(out, ", \"white\": %g", tone->white);
    }
    if (tone->whole_frame != is_godots_curve(tone->curve)) {
        text_add(out, ", \"whole_frame\": %s", tone->whole_frame ? "true" : "false");
    }
    text_add(out, "}");
}

static void try_tone(cause_search *search, scene_tone tone) {
    /* An exposure alone is also a change of the lights, or of a colour, which are likelier. */
    const double cost = tone.curve == TONE_LINEAR               ? 9
                        : tone.exposure != 1 || tone.white != 1 ? 1
                                                                : 0;
    candidate *guess = search_propose(
        search, "tone_mapped", cost + (tone.whole_frame != is_godots_curve(tone.curve) ? 0.1 : 0));
    if (guess) {
        describe_tone(&tone, guess->world->tone.present, &guess->explanation);
        guess->world->tone = tone;
        search_submit(search, guess);
    }
}

static void try_without_tone(cause_search *search) {
    candidate *guess = search_propose(search, "not_tone_mapped", 0);
    if (guess) {
        guess->world->tone.present = false;
        text_add(&guess->explanation,
                 "the scene has a tone curve, but the frame went through none");
        search_submit(search, guess);
    }
}

void try_tone_mistakes(cause_search *search) {
    if (search->base->world->tone.present) {
        try_without_tone(search);
    }
    pixel_pairs pairs;
    gather(search, &pairs);
    const scene_tone none = {.exposure = 1};
    if (pairs.count < LEAST_PIXELS ||
        (!search->base->world->tone.present && mean_error(&pairs, &none) <= CLOSE_ENOUGH)) {
        return;
    }
    tone_fit fits[TONE_CURVE_COUNT];
    for (int curve = 0; curve < TONE_CURVE_COUNT; curve++) {
        fits[curve] = fit_curve(&pairs, curve);
    }
    for (int tried = 0; tried < CURVES_TRIED; tried++) {
        tone_fit *best = fits;
        for (tone_fit *fit = fits; fit < fits + TONE_CURVE_COUNT; fit++) {
            best = fit->error < best->error ? fit : best;
        }
        if (best->error > CLOSE_ENOUGH) {
            return;
        }
        try_tone(search, best->tone);
        best->tone.whole_frame = false;
        try_tone(search, best->tone);
        best->error = INFINITY;
    }
}
