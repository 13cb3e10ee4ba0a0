/* Mistakes on the way into linear light and out of it. */
#include "check/diagnosis/mistakes.h"

/* Each of these reaches a shader by a way of its own, so a port can miss any of them. */
enum { OF_MATERIALS = 1, OF_LIGHTS = 2, OF_BACKGROUND = 4, OF_TEXTURES = 8, OF_EVERYTHING = 15 };

/* From a colour as the scene gives it to the one that, rightly decoded, is what the port used. */
typedef double recoloring(double);

static double decoded_by_gamma(double value) {
    return srgb_encode(portable_pow(value, 2.2));
}

static void recolor(scene_color *color, recoloring *change) {
    *color = (scene_color){change(color->r), change(color->g), change(color->b), color->a};
}

static void recolor_parameter(param_value *value, recoloring *change) {
    for (int c = 0; c < 3; c++) {
        value->number[c] = change(value->number[c]);
    }
}

static void recolor_object(const scene_object *object, recoloring *change) {
    for (int p = 0; p < object->stage->param_count; p++) {
        if (object->stage->params[p].type == PARAM_COLOR) {
            recolor_parameter(&object->values[p], change);
        }
    }
}

static void recolor_scene(scene *world, unsigned groups, recoloring *change) {
    for (int i = 0; i < world->object_count && (groups & OF_MATERIALS); i++) {
        recolor_object(&world->objects[i], change);
    }
    if (groups & OF_LIGHTS) {
        recolor(&world->sun.color, change);
        recolor(&world->ambient.color, change);
    }
    if (groups & OF_BACKGROUND) {
        recolor(&world->background, change);
        recolor(&world->sky.zenith, change);
        recolor(&world->sky.horizon, change);
        recolor(&world->sky.ground, change);
    }
}

/* Returns whether the scene has any colour textures. */
static bool leave_textures_encoded(candidate *guess) {
    misreading *misread = &guess->mistakes.sampling.misread;
    if (misread->mistake != LOOKUP_RIGHT) {
        return false;
    }
    for (int i = 0; i < guess->world->object_count; i++) {
        const scene_object *object = &guess->world->objects[i];
        for (int p = 0; p < object->stage->param_count; p++) {
            if (object->stage->params[p].type == PARAM_COLOR_TEXTURE && object->values[p].texture &&
                misread->texture_count < MAX_MISREAD_TEXTURES) {
                misread->textures[misread->texture_count++] = object->values[p].texture;
                misread->mistake = LOOKUP_NOT_DECODED;
                guess->mistakes.varies_sampling = true;
            }
        }
    }
    return misread->texture_count > 0;
}

static void describe_groups(unsigned groups, text *out) {
    static const char *const names[] = {"materials", "lights", "background", "textures"};
    const char *separator = "the colours of the ";
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (groups >> i & 1) {
            text_add(out, "%s%s", separator, names[i]);
            separator = __builtin_popcount(groups >> (i + 1)) > 1 ? ", " : " and ";
        }
    }
}

typedef struct {
    const char *cause, *predicate;
    recoloring *change;
} decoding_mistake;

static const decoding_mistake not_decoded = {
    "colors_not_decoded", "used as linear light, without being decoded from sRGB", srgb_encode};
static const decoding_mistake decoded_twice = {"colors_decoded_twice",
                                               "decoded from sRGB once too often", srgb_decode};
static const decoding_mistake gamma_decoded = {
    "gamma_2_2", "decoded with a power of 2.2, not with the sRGB curve", decoded_by_gamma};

static void try_groups(cause_search *search, const decoding_mistake *mistake, unsigned groups) {
    candidate *guess = search_propose(search, mistake->cause, 0.1 * __builtin_popcount(groups));
    if (!guess || ((groups & OF_TEXTURES) && !leave_textures_encoded(guess))) {
        candidate_free(guess);
        return;
    }
    recolor_scene(guess->world, groups, mistake->change);
    describe_groups(groups, &guess->explanation);
    text_add(&guess->explanation, " were %s", mistake->predicate);
    search_submit(search, guess);
}

/* One colour of an object, or with a `param` of -1 all of them. */
static void try_object(cause_search *search, const decoding_mistake *mistake, int index,
                       int param) {
    candidate *guess = search_propose(search, mistake->cause, 0.5);
    if (!guess) {
        return;
    }
    const scene_object *object = &guess->world->objects[index];
    if (param < 0) {
        recolor_object(object, mistake->change);
        text_add(&guess->explanation, "the colours of %s were", object->name);
    } else {
        recolor_parameter(&object->values[param], mistake->change);
        text_add(&guess->explanation, "%s.%s was", object->name, object->stage->params[param].name);
    }
    text_add(&guess->explanation, " %s", mistake->predicate);
    search_submit(search, guess);
}

static void try_decoding(cause_search *search, const decoding_mistake *mistake) {
    const scene *world = search->base->world;
    const unsigned all = mistake == &not_decoded ? OF_EVERYTHING : OF_EVERYTHING & ~OF_TEXTURES;
    for (unsigned groups = 1; groups <= all; groups++) {
        try_groups(search, mistake, groups);
    }
    for (int k = 0; k < search->object_count; k++) {
        const scene_object *object = &world->objects[search->objects[k]];
        try_object(search, mistake, search->objects[k], -1);
        for (int p = 0; p < object->stage->param_count; p++) {
            if (object->stage->params[p].type == PARAM_COLOR && object->values[p].given) {
                try_object(search, mistake, search->objects[k], p);
            }
        }
    }
}

/* `groups` were decoded with the power that the curve encodes with. */
static double try_curve(cause_search *search, const picture_mistake *mistake, unsigned groups) {
    candidate *guess = search_propose(search, mistake->cause, groups ? 0.5 : 0);
    if (guess) {
        curve_table_fill(&guess->curve, mistake->curve);
        guess->has_curve = true;
        recolor_scene(guess->world, groups, decoded_by_gamma);
        text_add(&guess->explanation, "%s%s", mistake->explanation,
                 groups ? ", and colours were decoded with a power of 2.2" : "");
    }
    return search_submit(search, guess);
}

static void try_other_space(cause_search *search) {
    candidate *guess = search_propose(search, "color_space", 0);
    if (guess) {
        guess->world->linear = !guess->world->linear;
        text_add(&guess->explanation, "%s",
                 guess->world->linear
                     ? "the frame was lit in linear light, but the scene's color_space is gamma"
                     : "nothing was decoded or encoded, but the scene's color_space is linear");
        search_submit(search, guess);
    }
}

void try_color_mistakes(cause_search *search) {
    const bool is_linear = search->base->world->linear;
    for (int i = 0; i < PICTURE_MISTAKE_COUNT && !search->base->has_curve; i++) {
        const picture_mistake *mistake = &picture_mistakes[i];
        const double gain = mistake->curve ? try_curve(search, mistake, 0) : 0;
        /* Where the curve alone fits well, rounding would decide between it and these. */
        if (mistake->curve == encode_with_gamma && is_linear && gain < 0.8) {
            try_curve(search, mistake, OF_MATERIALS);
            try_curve(search, mistake, OF_MATERIALS | OF_LIGHTS);
            try_curve(search, mistake, OF_MATERIALS | OF_LIGHTS | OF_BACKGROUND);
        }
    }
    try_other_space(search);
    try_decoding(search, &decoded_twice);
    if (is_linear) {
        try_decoding(search, &not_decoded);
        try_decoding(search, &gamma_decoded);
    }
}
