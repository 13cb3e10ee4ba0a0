#include "check/tolerance/gpu_model.h"

#include "scene/shaders/text_stage.h"
#include "scene/textures/mips.h"

#include <string.h>

static const struct {
    unsigned needs;
    excuse reason;
    int count;
    const char *names[MAX_GPU_OPTIONS]; /* the reference's own option goes unsaid */
} choices[CHOICE_COUNT] = {
    [CHOICE_SAMPLE_PLACES] = {HAS_SAMPLES,
                              EXCUSE_EDGE,
                              2,
                              {NULL, "samples placed from the bottom row"}},
    [CHOICE_SAMPLE_DEPTHS] = {HAS_SAMPLES,
                              EXCUSE_EDGE,
                              2,
                              {NULL, "samples' depths taken across the pixel"}},
    [CHOICE_RESOLVE] = {HAS_SAMPLES,
                        EXCUSE_TARGET,
                        3,
                        {NULL, "a resolve of encoded values", "a resolve of clamped light"}},
    [CHOICE_SHADOW_TAPS] = {HAS_SHADOWS, EXCUSE_FILTERING, 2, {NULL, "one tap in the shadow map"}},
    [CHOICE_DERIVATIVES] = {HAS_PROGRAMS,
                            EXCUSE_FLOAT_ERROR,
                            2,
                            {NULL, "the other kind of derivative"}},
    [CHOICE_MIPS] = {HAS_DRIVER_MIPS,
                     EXCUSE_MIP_LEVEL,
                     DRIVER_MIPS_FOURS + 1,
                     {NULL, "mips made by a bilinear blit", "mips made of 2x2 texels"}},
    [CHOICE_MIP_SPACE] = {HAS_DRIVER_MIPS | HAS_SRGB_TEXTURES,
                          EXCUSE_MIP_LEVEL,
                          2,
                          {NULL, "mips of encoded values"}},
    [CHOICE_DECODING] = {HAS_SRGB_TEXTURES,
                         EXCUSE_FILTERING,
                         2,
                         {NULL, "sRGB decoded after filtering"}},
    [CHOICE_SUBTEXELS] = {HAS_TEXTURES | HAS_MOBILE_GPU,
                          EXCUSE_PRECISION,
                          7,
                          {NULL, "6 sub-texel bits", "6 truncated sub-texel bits",
                           "5 sub-texel bits", "5 truncated sub-texel bits", "4 sub-texel bits",
                           "4 truncated sub-texel bits"}},
    [CHOICE_HALVES] = {HAS_MOBILE_GPU,
                       EXCUSE_PRECISION,
                       2,
                       {NULL, "half floats for lookups and mediump"}},
    [CHOICE_SNAPPING] = {0,
                         EXCUSE_EDGE,
                         3,
                         {NULL, "4 sub-pixel bits", "4 sub-pixel bits, before clipping"}},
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

/* Godot makes its own. */
static bool has_driver_mips(const scene_object *object, int param) {
    const param_value *value = &object->values[param];
    return value->texture && filter_has_mips(value->filter) && !value->texture->next_level &&
           !(object->text && object->text->states.conventions == CONVENTIONS_GODOT);
}

static unsigned texture_features(const scene_object *object, int param, bool is_linear) {
    const param_value *value = &object->values[param];
    const bool is_color =
        object->text ? value->srgb : object->stage->params[param].type == PARAM_COLOR_TEXTURE;
    unsigned features = HAS_TEXTURES;
    features |= (is_linear && is_color) || value->is_srgb_format ? HAS_SRGB_TEXTURES : 0U;
    features |= object->text || value->filter == FILTER_TRILINEAR ? HAS_MIPS : 0U;
    features |= value->filter >= FILTER_ANISOTROPIC ? HAS_ANISOTROPY : 0U;
    return features | (has_driver_mips(object, param) ? HAS_DRIVER_MIPS : 0U);
}

static unsigned object_features(const scene_object *object, bool is_linear) {
    const unsigned traits = object->stage->traits;
    unsigned features = object->text ? HAS_PROGRAMS : HAS_BUILT_INS;
    features |= !object->text || object->text->states.alpha_to_coverage ? HAS_COVERAGE : 0U;
    features |= traits & STAGE_NEEDS_BIAS_TABLE ? HAS_TABLES | HAS_FACETS : 0U;
    features |= traits & STAGE_WAVE_SURFACE ? HAS_WAVES : 0U;
    features |= traits & STAGE_BLENDED ? HAS_BLENDING : 0U;
    features |= traits & STAGE_MIRRORS ? HAS_PICTURES : 0U;
    features |= traits & STAGE_READS_SCREEN ? HAS_TEXTURES : 0U;
    for (int p = 0; p < object->stage->param_count; p++) {
        features |= object->values[p].texture ? texture_features(object, p, is_linear) : 0U;
    }
    return features;
}

unsigned scene_features(const scene *world) {
    unsigned features = world->linear ? HAS_LINEAR_LIGHT : 0U;
    features |= world->samples > 1 ? HAS_SAMPLES : 0U;
    features |= world->sun.present && world->sun.shadow.present ? HAS_SHADOWS : 0U;
    for (int i = 0; i < world->object_count; i++) {
        features |= object_features(&world->objects[i], world->linear);
    }
    return features & HAS_SAMPLES ? features : features & ~(unsigned)HAS_COVERAGE;
}

uint32_t next_mixed_mip(const scene *world, uint32_t below) {
    uint32_t next = 0;
    for (const scene_object *object = world->objects; object < world->objects + world->object_count;
         object++) {
        for (int p = 0; p < object->stage->param_count; p++) {
            const texture *image = has_driver_mips(object, p) ? object->values[p].texture : NULL;
            for (int level = 0; image && image->width >> level; level++) {
                const uint32_t size = mixed_mip_size(image, level);
                next = size < below && size > next ? size : next;
            }
        }
    }
    return next;
}

void gpu_toggle_mips(gpu_model *gpu, uint32_t size) {
    uint32_t *sizes = gpu->shifted_mips;
    int at = 0;
    while (at < MAX_SHIFTED_MIPS - 1 && sizes[at] && sizes[at] != size) {
        at++;
    }
    if (sizes[at] == size) {
        memmove(sizes + at, sizes + at + 1, (size_t)(MAX_SHIFTED_MIPS - 1 - at) * sizeof *sizes);
        sizes[MAX_SHIFTED_MIPS - 1] = 0;
    } else {
        sizes[at] = size;
    }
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

bool gpu_is_equal(const gpu_model *gpu, const gpu_model *other) {
    return memcmp(gpu, other, sizeof *gpu) == 0;
}

bool gpu_is_reference(const gpu_model *gpu) {
    return gpu_is_equal(gpu, &(gpu_model){0});
}

bool gpu_is_only_mobile(const gpu_model *gpu) {
    return gpu->options[CHOICE_SUBTEXELS] > 0 || gpu->options[CHOICE_HALVES] > 0;
}

excuse gpu_excuse(const gpu_model *gpu, const gpu_model *other) {
    const int choice = first_unlike(gpu, other);
    return choice < CHOICE_COUNT       ? choices[choice].reason
           : !gpu_is_equal(gpu, other) ? EXCUSE_MIP_LEVEL
                                       : EXCUSE_ROUNDING;
}

void gpu_describe(const gpu_model *gpu, text *out) {
    for (int choice = 0; choice < CHOICE_COUNT; choice++) {
        if (gpu->options[choice] > 0) {
            text_add(out, "%s%s", out->length > 0 ? ", " : "",
                     choices[choice].names[gpu->options[choice]]);
        }
    }
    if (gpu->shifted_mips[0]) {
        text_add(out, "%smips shifted by a texel", out->length > 0 ? ", " : "");
    }
}

void gpu_vary(const gpu_model *gpu, variation *varied) {
    const int *options = gpu->options;
    varied->flips_samples = options[CHOICE_SAMPLE_PLACES];
    varied->mirrors_sample_depths = options[CHOICE_SAMPLE_DEPTHS];
    varied->resolves_encoded = options[CHOICE_RESOLVE] == 1;
    varied->arithmetic.has_halves = options[CHOICE_HALVES];
    varied->arithmetic.has_other_derivatives = options[CHOICE_DERIVATIVES];
    varied->has_one_shadow_tap = options[CHOICE_SHADOW_TAPS];
    varied->vertices.snaps_coarsely = options[CHOICE_SNAPPING];
    varied->vertices.snaps_before_clipping = options[CHOICE_SNAPPING] == 2;
    varied->varies_vertices |= options[CHOICE_SNAPPING] > 0;

    sampling_variation *sampling = &varied->sampling;
    const int subtexels = options[CHOICE_SUBTEXELS];
    sampling->subtexel_steps = subtexels > 0 ? (float)(64 >> (subtexels - 1) / 2) : 0;
    sampling->truncates_subtexels = subtexels > 0 && subtexels % 2 == 0;
    sampling->mips = (driver_mips)options[CHOICE_MIPS];
    memcpy(sampling->shifted_mips, gpu->shifted_mips, sizeof gpu->shifted_mips);
    sampling->mips_of_stored = options[CHOICE_MIP_SPACE];
    sampling->gives_halves = options[CHOICE_HALVES];
    sampling->decodes_last = options[CHOICE_DECODING];
    sampling->tables = (filter_arithmetic)options[CHOICE_TABLES];
    sampling->textures = (filter_arithmetic)options[CHOICE_TEXTURES];
    varied->varies_sampling |= subtexels || sampling->gives_halves || sampling->decodes_last ||
                               sampling->tables || sampling->textures || options[CHOICE_PICTURES];

    const bool clamps_samples = options[CHOICE_RESOLVE] == 2 && options[CHOICE_TARGET] == 0;
    varied->target.frame = clamps_samples ? TARGET_BYTES : (target_format)options[CHOICE_TARGET];
    varied->target.pictures = (target_format)options[CHOICE_PICTURES];
    varied->varies_target |= varied->target.frame || varied->target.pictures;
}
