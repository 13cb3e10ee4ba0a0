#include "check/verdict/gpu_choice.h"

#include <string.h>

/* Scores that differ by less than this are a draw, which the present option wins. On correct frames
 * an option that is nearly the true one is within 1% of its score. */
static int chance(int score) {
    return score / 16 + 8;
}

static bool is_beyond_spread(const captured_frame *capture, const canvas *drawn, size_t i) {
    outlier range = {.low = drawn->color[i], .high = drawn->color[i]};
    widen_by_spread(&range, &capture->spread[i]);
    return levels_gap(capture->color[i], range.low, range.high) > STRAY_GAP;
}

/* A point for each colour or depth that rounding does not explain, and one more for a stray. */
static int unexplained(const comparison *compared, const canvas *drawn) {
    const captured_frame *capture = compared->capture;
    int score = 0;
    for (int k = 0; k < compared->blocks.chosen_count; k++) {
        const pixel_region block = compared->blocks.regions[k];
        const int width = block.right - block.left;
        for (int y = block.top; y < block.bottom; y++) {
            const size_t first = (size_t)y * (size_t)capture->width + (size_t)block.left;
            const row_grades row = grade_row(capture, drawn, first, width);
            uint32_t counted = UINT32_MAX;
            for (int x = 0; capture->spread && x < width; x++) {
                /* An object under a hash still shows where its outline's samples lie. */
                const size_t i = first + (size_t)x;
                const bool is_open =
                    has_spread(capture, i) &&
                    !((row.stray_color >> x & 1) && is_beyond_spread(capture, drawn, i));
                counted &= ~((uint32_t)is_open << x);
            }
            score += __builtin_popcount(row.off_color & counted) +
                     __builtin_popcount(row.stray_color & counted) +
                     __builtin_popcount(row.off_depth & counted);
        }
    }
    return score;
}

/* These excuse so much that only clear signs of them will do. */
static bool needs_proof(gpu_choice choice) {
    return choice == CHOICE_SNAPPING || choice == CHOICE_ROUNDING || choice == CHOICE_SUBTEXELS ||
           choice == CHOICE_SAMPLE_PLACES || choice == CHOICE_SHADOW_TAPS ||
           choice == CHOICE_DECODING || choice == CHOICE_MIP_SPACE;
}

/* Coarse snapping moves edges, and tilts triangles so that one of two close surfaces hides the
 * other. The second is no sign of it: a missing decal looks the same. */
enum { PATCH_SIDE = 4 };

/* Whether a whole square of the block is plainly wrong in the reference, and right in `mended` if
 * that is given. */
static bool has_wrong_patch(const comparison *compared, pixel_region block, const levels *mended) {
    const levels *actual = compared->capture->color;
    int counts[BLOCK_SIDE / PATCH_SIDE][BLOCK_SIDE / PATCH_SIDE] = {0};
    for (pixel_walk at = walk_regions(&block, 1, compared->capture->width); walk_on(&at);) {
        const size_t i = at.index;
        int *count = &counts[(at.y - block.top) / PATCH_SIDE][(at.x - block.left) / PATCH_SIDE];
        *count += !actual[i].ignored &&
                  levels_distance(actual[i], compared->reference.color[i]) > PLAIN_GAP &&
                  (!mended || levels_distance(actual[i], mended[i]) <= STRAY_GAP);
        if (*count == PATCH_SIDE * PATCH_SIDE) {
            return true;
        }
    }
    return false;
}

static bool sample_away_from_patches(comparison *compared) {
    block_set *blocks = &compared->blocks;
    uint32_t *weights = malloc((size_t)blocks->count * sizeof *weights);
    if (!weights) {
        return FAIL_MEMORY(compared->error);
    }
    memcpy(weights, compared->outliers.counts, (size_t)blocks->count * sizeof *weights);
    for (int block = 0; block < blocks->count; block++) {
        const bool has_patch = has_wrong_patch(compared, block_region(blocks, block), NULL);
        for (int k = 0; k < 9 && has_patch; k++) {
            const int near = block + (k / 3 - 1) * blocks->columns + k % 3 - 1;
            weights[min_int(max_int(near, 0), blocks->count - 1)] = 0;
        }
    }
    const bool succeeded = block_set_sample(blocks, weights, blocks->chosen_count, compared->error);
    free(weights);
    return succeeded;
}

static bool score_gpu(comparison *compared, const variant *what, gpu_model gpu, int *score) {
    const drawing order = {what, gpu, .blocks = &compared->blocks};
    const bool is_drawn =
        draw_variant(compared->drawer, &order, &compared->scratch, compared->error);
    *score = is_drawn ? unexplained(compared, &compared->scratch) : 0;
    return is_drawn;
}

/* `scratch` holds the sample as the coarse model drew it. */
static bool confirm_snapping(comparison *compared, const variant *what, gpu_model coarse,
                             bool *is_confirmed) {
    bool swaps_surfaces = false;
    for (int k = 0; k < compared->blocks.chosen_count && !swaps_surfaces; k++) {
        swaps_surfaces =
            has_wrong_patch(compared, compared->blocks.regions[k], compared->scratch.color);
    }
    *is_confirmed = true;
    if (!swaps_surfaces) {
        return true;
    }
    int without = 0;
    int with = 0;
    block_set *blocks = &compared->blocks;
    int sampled[MOST_SAMPLE_BLOCKS];
    const int count = blocks->chosen_count;
    memcpy(sampled, blocks->chosen, (size_t)count * sizeof *sampled);
    const bool succeeded = sample_away_from_patches(compared) &&
                           score_gpu(compared, what, compared->gpu, &without) &&
                           score_gpu(compared, what, coarse, &with);
    block_set_reset(blocks, false);
    for (int k = 0; k < count; k++) {
        blocks->is_chosen[sampled[k]] = true;
    }
    block_set_list(blocks);
    *is_confirmed = with < without - chance(without);
    return succeeded;
}

typedef struct {
    comparison *compared;
    const variant *what;
    gpu_evidence *evidence;
    int least;  /* the present model's score */
    int enough; /* a score that needs no bettering */
} gpu_search;

static bool is_settled(const gpu_search *search) {
    return search->least < search->enough || search->least <= chance(search->least);
}

static int least_gain(gpu_choice choice, int present, int score) {
    /* Rounding down moves half of all pixels, so it must explain as many. */
    if (choice == CHOICE_ROUNDING && present == 0) {
        return score / 2;
    }
    /* Neither order of rows is the looser, and only edges show it: 1.2% of a score on an H100. */
    return chance(choice == CHOICE_SAMPLE_PLACES ? score / 16 : score);
}

static bool choose_option(gpu_search *search, gpu_choice choice, int count) {
    comparison *compared = search->compared;
    const int present = compared->gpu.options[choice];
    int scores[MAX_GPU_OPTIONS] = {0}; /* and so they stay if they are not drawn */
    scores[present] = search->least;
    int to_beat = search->least - least_gain(choice, present, search->least);
    gpu_model tried = compared->gpu;
    for (int option = 0; option < count && !is_settled(search); option++) {
        tried.options[choice] = option;
        if (choice == CHOICE_MIPS && option != MIPS_AS_GIVEN) {
            memset(tried.shifted_mips, 0, sizeof tried.shifted_mips);
        }
        if (option == present) {
            continue;
        }
        if (!score_gpu(compared, search->what, tried, &scores[option])) {
            return false;
        }
        bool is_better = scores[option] < to_beat;
        if (is_better && choice == CHOICE_SNAPPING && option > 0 &&
            !confirm_snapping(compared, search->what, tried, &is_better)) {
            return false;
        }
        if (is_better) {
            search->least = to_beat = scores[option];
            compared->gpu = tried;
        }
    }
    /* Blenders differ in more ways than the options spell out, and lie between them, so none of
     * those is ever ruled out. */
    for (int option = 0; option < count && choice != CHOICE_TARGET; option++) {
        search->evidence->is_ruled_out[choice][option] |=
            scores[option] > search->least + chance(search->least);
    }
    return true;
}

/* A shift at one level looks much like one at the next, so each step takes the best of all. */
static bool choose_shifted_mips(gpu_search *search) {
    comparison *compared = search->compared;
    const scene *world = search->what->world;
    bool has_changed = compared->gpu.options[CHOICE_MIPS] == MIPS_AS_GIVEN;
    for (int step = 0; step < MAX_SHIFTED_MIPS && has_changed && !is_settled(search); step++) {
        const gpu_model before = compared->gpu;
        int to_beat = search->least - chance(search->least) / 4;
        for (uint32_t size = next_mixed_mip(world, UINT32_MAX); size;
             size = next_mixed_mip(world, size)) {
            gpu_model tried = before;
            gpu_toggle_mips(&tried, size);
            int score = 0;
            if (!score_gpu(compared, search->what, tried, &score)) {
                return false;
            }
            if (score < to_beat) {
                search->least = to_beat = score;
                compared->gpu = tried;
            }
        }
        has_changed = !gpu_is_equal(&compared->gpu, &before);
    }
    return true;
}

/* A copy of the present model, for the caller to change. */
static gpu_model *add_alternative(comparison *compared) {
    gpu_model *added = &compared->alternatives[compared->alternative_count++];
    *added = compared->gpu;
    return added;
}

void list_alternatives(comparison *compared, const variant *what, const gpu_evidence *evidence) {
    const unsigned features = variant_features(what);
    compared->alternative_count = 0;
    /* llvmpipe decodes last in some lookups only. */
    if (compared->gpu.options[CHOICE_DECODING] > 0) {
        add_alternative(compared)->options[CHOICE_DECODING] = 0;
    }
    if (compared->gpu.shifted_mips[0]) {
        memset(add_alternative(compared)->shifted_mips, 0, sizeof compared->gpu.shifted_mips);
    }
    for (gpu_choice choice = 0; choice < CHOICE_COUNT; choice++) {
        for (int option = 0; option < gpu_option_count(choice, features); option++) {
            /* The ways of a rasterizer that has been shown to be coarse need no proof of their own.
             */
            const bool is_coarse = compared->gpu.options[CHOICE_SNAPPING] > 0;
            const bool is_open = choice == CHOICE_SAMPLE_DEPTHS ? is_coarse
                                 : choice == CHOICE_SNAPPING    ? is_coarse && option > 0
                                                                : !needs_proof(choice);
            if (is_open && !evidence->is_ruled_out[choice][option] &&
                option != compared->gpu.options[choice]) {
                add_alternative(compared)->options[choice] = option;
            }
        }
    }
}

/* Most checks run in CI, on llvmpipe, whose filter alone explains nearly all. */
static bool try_commonest(gpu_search *search, unsigned features) {
    gpu_model tried = search->compared->gpu;
    tried.options[CHOICE_TEXTURES] = FILTER_STEPS_ROUNDED;
    int score = search->enough;
    if (search->enough > 0 && (features & HAS_TEXTURES) &&
        !score_gpu(search->compared, search->what, tried, &score)) {
        return false;
    }
    if (score < search->enough) {
        search->least = score;
        search->compared->gpu = tried;
    }
    return true;
}

bool choose_gpu(comparison *compared, const variant *what, bool may_cut_short,
                gpu_evidence *evidence) {
    enum { NEXT_TO_NOTHING = 16 }; /* llvmpipe's own options leave a 19th of a sample, or less */
    const unsigned features = variant_features(what);
    const int first = unexplained(compared, comparison_expected(compared));
    gpu_search search = {compared, what, evidence, first,
                         may_cut_short ? first / NEXT_TO_NOTHING : 0};
    if (!try_commonest(&search, features)) {
        return false;
    }
    for (gpu_choice choice = 0; choice < CHOICE_COUNT; choice++) {
        /* The samples' places may not show until the snapping is right. */
        const bool places_again =
            choice == CHOICE_SAMPLE_DEPTHS && compared->gpu.options[CHOICE_SNAPPING] > 0;
        if ((places_again && !choose_option(&search, CHOICE_SAMPLE_PLACES,
                                            gpu_option_count(CHOICE_SAMPLE_PLACES, features))) ||
            (choice == CHOICE_MIPS && !choose_shifted_mips(&search)) ||
            !choose_option(&search, choice, gpu_option_count(choice, features))) {
            return false;
        }
    }
    evidence->was_cut_short = search.least < search.enough;
    list_alternatives(compared, what, evidence);
    return true;
}
