#include "check/verdict/gpu_choice.h"

/* Scores that differ by less than this are a draw, which the reference's own option wins. */
static int chance(int score) {
    return score / 16 + 8;
}

/* A point for each colour or depth that rounding does not explain, and one more for a stray. */
static int unexplained(const comparison *compared, const canvas *drawn) {
    const captured_frame *capture = compared->capture;
    int score = 0;
    for (int k = 0; k < compared->blocks.chosen_count; k++) {
        const pixel_region region = compared->blocks.regions[k];
        for (int y = region.top; y < region.bottom; y++) {
            for (int x = region.left; x < region.right; x++) {
                const size_t i = (size_t)y * (size_t)capture->width + (size_t)x;
                if (capture->color[i].ignored) {
                    continue;
                }
                const int gap = levels_distance(capture->color[i], drawn->color[i]);
                score += (gap > ROUNDING_GAP) + (gap > STRAY_GAP);
                score += drawn->depth && !depth_is_within(capture, i, drawn->depth[i],
                                                          drawn->depth[i], ROUNDING_DEPTH);
            }
        }
    }
    return score;
}

/* These two excuse so much that only clear signs of them will do. */
static bool needs_proof(gpu_choice choice) {
    return choice == CHOICE_SNAPPING || choice == CHOICE_ROUNDING;
}

bool choose_gpu(comparison *compared, const variant *what) {
    if (!comparison_sample_blocks(compared)) {
        return false;
    }
    const block_set *blocks = &compared->blocks;
    const unsigned features = variant_features(what);
    bool is_alternative[CHOICE_COUNT][MAX_GPU_OPTIONS] = {0};
    int least = unexplained(compared, &compared->reference);
    for (gpu_choice choice = 0; choice < CHOICE_COUNT; choice++) {
        drawing order = {what, compared->gpu, .blocks = blocks};
        const int count = gpu_option_count(choice, features);
        int scores[MAX_GPU_OPTIONS] = {least};
        int to_beat = least - chance(least);
        for (int option = 1; option < count && to_beat > 0; option++) {
            order.gpu.options[choice] = option;
            if (!draw_variant(compared->drawer, &order, &compared->scratch, compared->error)) {
                return false;
            }
            scores[option] = unexplained(compared, &compared->scratch);
            if (scores[option] < to_beat) {
                least = to_beat = scores[option];
                compared->gpu = order.gpu;
            }
        }
        /* Options that were not even drawn have a score of 0. Blenders differ in more ways than
         * the options spell out, and lie between them, so none of those is ever ruled out. */
        for (int option = 0; option < count && !needs_proof(choice); option++) {
            is_alternative[choice][option] =
                option != compared->gpu.options[choice] &&
                (choice == CHOICE_TARGET || scores[option] <= least + chance(least));
        }
    }
    for (gpu_choice choice = 0; choice < CHOICE_COUNT; choice++) {
        for (int option = 0; option < MAX_GPU_OPTIONS; option++) {
            if (is_alternative[choice][option]) {
                compared->alternatives[compared->alternative_count] = compared->gpu;
                compared->alternatives[compared->alternative_count++].options[choice] = option;
            }
        }
    }
    return true;
}
