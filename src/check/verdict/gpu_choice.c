#include "check/verdict/gpu_choice.h"

#include <string.h>

/* Scores that differ by less than this are a draw, which the reference's own option wins. */
static int chance(int score) {
    return score / 16 + 8;
}

/* A point for each colour or depth that rounding does not explain, and one more for a stray. */
static int unexplained(const comparison *compared, const canvas *drawn) {
    const captured_frame *capture = compared->capture;
    int score = 0;
    for (pixel_walk at = walk_blocks(&compared->blocks); walk_on(&at);) {
        const size_t i = at.index;
        if (!capture->color[i].ignored && !has_spread(capture, i)) {
            const int gap = levels_distance(capture->color[i], drawn->color[i]);
            score += (gap > ROUNDING_GAP) + (gap > STRAY_GAP);
            score += drawn->depth &&
                     !depth_is_within(capture, i, drawn->depth[i], drawn->depth[i], ROUNDING_DEPTH);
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
enum { PATCH_SIDE = 4, PATCH_CONTRAST = 8 * LEVEL };

/* Whether a whole square of the block is plainly wrong in the reference, and right in `mended` if
 * that is given. */
static bool has_wrong_patch(const comparison *compared, pixel_region block, const levels *mended) {
    const levels *actual = compared->capture->color;
    int counts[BLOCK_SIDE / PATCH_SIDE][BLOCK_SIDE / PATCH_SIDE] = {0};
    for (pixel_walk at = walk_regions(&block, 1, compared->capture->width); walk_on(&at);) {
        const size_t i = at.index;
        int *count = &counts[(at.y - block.top) / PATCH_SIDE][(at.x - block.left) / PATCH_SIDE];
        *count += !actual[i].ignored &&
                  levels_distance(actual[i], compared->reference.color[i]) > PATCH_CONTRAST &&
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
    const bool succeeded =
        sample_away_from_patches(compared) && score_gpu(compared, what, compared->gpu, &without) &&
        score_gpu(compared, what, coarse, &with) && comparison_sample_blocks(compared);
    *is_confirmed = with < without - chance(without);
    return succeeded;
}

/* `scores` starts with the present model's. Options that are not even drawn keep a score of 0. */
static bool choose_option(comparison *compared, const variant *what, gpu_choice choice, int count,
                          int *scores) {
    int to_beat = scores[0] - chance(scores[0]);
    gpu_model tried = compared->gpu;
    for (int option = 1; option < count && to_beat > 0; option++) {
        tried.options[choice] = option;
        if (!score_gpu(compared, what, tried, &scores[option])) {
            return false;
        }
        bool is_better = scores[option] < to_beat;
        if (is_better && choice == CHOICE_SNAPPING &&
            !confirm_snapping(compared, what, tried, &is_better)) {
            return false;
        }
        if (is_better) {
            to_beat = scores[option];
            compared->gpu = tried;
        }
    }
    return true;
}

bool choose_gpu(comparison *compared, const variant *what) {
    if (!comparison_sample_blocks(compared)) {
        return false;
    }
    const unsigned features = variant_features(what);
    bool is_alternative[CHOICE_COUNT][MAX_GPU_OPTIONS] = {0};
    int least = unexplained(compared, &compared->reference);
    for (gpu_choice choice = 0; choice < CHOICE_COUNT; choice++) {
        const int count = gpu_option_count(choice, features);
        int scores[MAX_GPU_OPTIONS] = {least};
        if (!choose_option(compared, what, choice, count, scores)) {
            return false;
        }
        least = scores[compared->gpu.options[choice]];
        /* Blenders differ in more ways than the options spell out, and lie between them, so none of
         * those is ever ruled out. */
        for (int option = 0; option < count && !needs_proof(choice); option++) {
            is_alternative[choice][option] =
                option != compared->gpu.options[choice] &&
                (choice == CHOICE_TARGET || scores[option] <= least + chance(least));
        }
    }
    for (int k = 0; k < CHOICE_COUNT * MAX_GPU_OPTIONS; k++) {
        if (is_alternative[k / MAX_GPU_OPTIONS][k % MAX_GPU_OPTIONS]) {
            compared->alternatives[compared->alternative_count] = compared->gpu;
            compared->alternatives[compared->alternative_count++].options[k / MAX_GPU_OPTIONS] =
                k % MAX_GPU_OPTIONS;
        }
    }
    return true;
}
