#include "check/verdict/exact_lookups.h"

enum {
    /* Much: half as many pixels as a mistake moves that must never pass. */
    MUCH_SHARE = 400,
    EXACT_GAP = LEVEL / 2 + LEVEL / 64,
    /* A square bears witness if every pixel is exact, where a lookup's legal error would spoil so
     * many. That is chance once in 400 squares. Godot's frames of the public shaders have no
     * witness at all. */
    SIDE = 8,
    LEAST_SPOILED = 6,
    LEAST_WITNESSES = 16,
    WITNESS_SHARE = 16 /* of the squares that the error would spoil */
};

static bool needs_much_excuse(const comparison *compared) {
    const outlier_list *list = &compared->outliers;
    const captured_frame *capture = compared->capture;
    size_t count = 0;
    for (const outlier *one = list->items; one < list->items + list->count; one++) {
        const size_t i = outlier_pixel(list, one);
        count += !has_spread(capture, i) &&
                 levels_distance(capture->color[i], compared->reference.color[i]) > PLAIN_GAP;
    }
    return count * MUCH_SHARE > (size_t)capture->width * (size_t)capture->height;
}

static levels rounded(levels color) {
    for (int c = 0; c < 3; c++) {
        color.rgb[c] = (uint16_t)(level_to_byte(color.rgb[c]) * LEVEL);
    }
    return color;
}

bool is_excused_beyond_its_gpu(comparison *compared, const variant *what, bool *is_beyond) {
    const captured_frame *capture = compared->capture;
    const unsigned needed = HAS_PROGRAMS | HAS_TEXTURES;
    *is_beyond = false;
    if ((variant_features(what) & needed) != needed || !gpu_is_reference(&compared->gpu) ||
        !needs_much_excuse(compared)) {
        return true;
    }
    if (!draw_variant(compared->drawer, &(drawing){what, .errors.value = 1}, &compared->scratch,
                      compared->error)) {
        return false;
    }
    int telling = 0;
    int witnesses = 0;
    for (int top = 0; top + SIDE <= capture->height; top += SIDE) {
        for (int left = 0; left + SIDE <= capture->width; left += SIDE) {
            const pixel_region square = {left, top, left + SIDE, top + SIDE};
            int spoiled = 0;
            bool is_exact = true;
            for (pixel_walk at = walk_regions(&square, 1, capture->width); walk_on(&at);) {
                const levels right = compared->reference.color[at.index];
                spoiled +=
                    levels_distance(rounded(compared->scratch.color[at.index]), right) > EXACT_GAP;
                is_exact &= levels_distance(capture->color[at.index], right) <= EXACT_GAP;
            }
            telling += spoiled >= LEAST_SPOILED;
            witnesses += spoiled >= LEAST_SPOILED && is_exact;
        }
    }
    *is_beyond = witnesses >= LEAST_WITNESSES && witnesses * WITNESS_SHARE >= telling;
    return true;
}
