#include "check/tolerance/gpu_model.h"

static const struct {
    unsigned needs;
    excuse reason;
    int count;
    const char *names[MAX_GPU_OPTIONS]; /* the reference's own option goes unsaid */
} choices[CHOICE_COUNT] = {
    [CHOICE_SNAPPING] = {0, EXCUSE_EDGE, 2, {NULL, "4 sub-pixel bits"}},
    [CHOICE_TABLES] = {HAS_TABLES,
                       EXCUSE_FILTERING,
                       FILTER_WEIGHTS_TRUNCATED + 1,
                       {NULL, "8-bit weights in the bias table",
                        "truncated 8-bit weights in the bias table"}},
    [CHOICE_TEXTURES] = {HAS_TEXTURES,
                         EXCUSE_FILTERING,
                         FILTER_ARITHMETIC_COUNT,
                         {NULL, "8-bit filter weights", "truncated 8-bit filter weights",
                          "8-bit filter results", "8-bit filter arithmetic",
                          "truncating 8-bit filter arithmetic", "16-bit texture coordinates"}},
    [CHOICE_TARGET] = {HAS_BLENDING,
                       EXCUSE_TARGET,
                       TARGET_FORMAT_COUNT,
                       {NULL, "an 8-bit target", "an 8-bit target that rounds before it blends",
                        "8-bit blend arithmetic"}},
    [CHOICE_PICTURES] = {HAS_PICTURES,
                         EXCUSE_TARGET,
                         TARGET_FORMAT_COUNT,
                         {NULL, "8-bit water pictures",
                          "8-bit water pictures that round before they blend",
                          "8-bit blend arithmetic in the water's pictures"}},
    [CHOICE_ROUNDING] = {0, EXCUSE_TARGET, 2, {NULL, "colour rounded down"}}};

unsigned scene_features(const scene *world) {
    unsigned features = world->linear ? HAS_LINEAR_LIGHT : 0U;
    for (int i = 0; i < world->object_count; i++) {
        const scene_object *object = &world->objects[i];
        const unsigned traits = object->stage->traits;
        features |= traits & STAGE_NEEDS_BIAS_TABLE ? HAS_TABLES | HAS_FACETS : 0U;
        features |= traits & STAGE_BLENDED ? HAS_BLENDING : 0U;
        features |= traits & STAGE_MIRRORS ? HAS_PICTURES : 0U;
        for (int p = 0; p < object->stage->param_count; p++) {
            if (object->values[p].texture) {
                features |= HAS_TEXTURES;
                features |= object->values[p].filter == FILTER_TRILINEAR ? HAS_MIPS : 0U;
            }
        }
    }
    return features;
}

int gpu_option_count(gpu_choice choice, unsigned features) {
    if (choice == CHOICE_PICTURES && (features & HAS_PICTURES) && !(features & HAS_BLENDING)) {
        return features & HAS_LINEAR_LIGHT ? TARGET_BYTES + 1 : 1;
    }
    return (choices[choice].needs & ~features) == 0 ? choices[choice].count : 1;
}

static int first_unlike(const gpu_model *gpu, const gpu_model *other) {
    int choice = 0;
    while (choice < CHOICE_COUNT && gpu->options[choice] == other->options[choice]) {
        choice++;
    }
    return choice;
}

bool gpu_is_reference(const gpu_model *gpu) {
    return first_unlike(gpu, &(gpu_model){0}) == CHOICE_COUNT;
}

excuse gpu_excuse(const gpu_model *gpu, const gpu_model *other) {
    const int choice = first_unlike(gpu, other);
    return choice == CHOICE_COUNT ? EXCUSE_ROUNDING : choices[choice].reason;
}

void gpu_describe(const gpu_model *gpu, text *out) {
    for (int choice = 0; choice < CHOICE_COUNT; choice++) {
        if (gpu->options[choice] > 0) {
            text_add(out, "%s%s", out->length > 0 ? ", " : "",
                     choices[choice].names[gpu->options[choice]]);
        }
    }
}

void gpu_vary(const gpu_model *gpu, variation *varied) {
    varied->vertices.snaps_coarsely = gpu->options[CHOICE_SNAPPING];
    varied->sampling.tables = (filter_arithmetic)gpu->options[CHOICE_TABLES];
    varied->sampling.textures = (filter_arithmetic)gpu->options[CHOICE_TEXTURES];
    varied->target.frame = (target_format)gpu->options[CHOICE_TARGET];
    varied->target.pictures = (target_format)gpu->options[CHOICE_PICTURES];
    varied->varies_vertices |= gpu->options[CHOICE_SNAPPING] > 0;
    varied->varies_sampling |= gpu->options[CHOICE_TABLES] + gpu->options[CHOICE_TEXTURES] +
                                   gpu->options[CHOICE_PICTURES] >
                               0;
    varied->varies_target |= gpu->options[CHOICE_TARGET] + gpu->options[CHOICE_PICTURES] > 0;
}
