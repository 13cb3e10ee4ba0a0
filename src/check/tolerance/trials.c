#include "check/tolerance/trials.h"

#include "base/maths.h"
#include "base/seeded.h"
#include "image/depth.h"

/* Sections are those of Direct3D 11.3's functional specification. "The 40" are correct frames of
 * `make unseen`, from an H100, llvmpipe and SwiftShader. */

/* Pixels. Snapping is to 1/256 (3.4), and clipping and the viewport add more. With half of this,
 * one of the 40 fails. */
#define POSITION_ERROR (1.0f / 64)
/* Texels: one step of the 8-bit weights of 7.18. */
#define TEXEL_ERROR (1.0f / 256)
/* Texels: float32 error in a coordinate of up to 16. */
#define TABLE_ERROR 0x1p-16f
/* Levels. 7.18 asks only for the format's precision, and 8-bit results are a GPU's choice. This is
 * for those with 3 bits more; the 40 pass with half of it. */
#define VALUE_ERROR 0.125f
/* Levels. It is doubled where sRGB is decoded, to the 0.5 of 3.2. */
#define STORED_ERROR 0.25f
/* Levels: an alpha that is rounded to 8 bits. */
#define ALPHA_ERROR 0.5f
/* Levels: a driver rounds each mip to bytes. An H100's lie within 1.2 of the exact means. */
#define MIP_ERROR 1.0f
/* Relative: four roundings to float32. */
#define FLOAT_ERROR 0x1p-22
/* Of the buffer's range: one step of 24 bits for each of two triangles. */
#define DEPTH_ERROR 0x1p-23f

/* Samples. Vulkan's "Multisample Coverage" asks only that their count be about in proportion to
 * alpha, none for 0 and all for 1; it may be dithered from pixel to pixel. */
#define COVERAGE_ERROR 0.499f

/* Vulkan's "Texel Anisotropic Filtering" leaves the scheme to the implementation. An H200's taps
 * spread as far as the reference's, and lavapipe's 0.4 times as far; trials take from none of that
 * to 1.3. This is how far each tap may stray besides, as a share of the spread. */
#define TAP_PLACE_ERROR 0.25f

/* One step of 16 bits, the least that OpenGL ES and Vulkan allow. */
#define SHORT_DEPTH_ERROR 0x1p-16f

/* The shifts are askew, so that none runs along a row, a column or a diagonal. */
static const trial single_cause_trials[SINGLE_CAUSE_TRIALS] = {
    {EXCUSE_EDGE, 0, .position = {1, 0.5f}},
    {EXCUSE_EDGE, 0, .position = {-1, -0.5f}},
    {EXCUSE_EDGE, 0, .position = {-0.5f, 1}},
    {EXCUSE_EDGE, 0, .position = {0.5f, -1}},
    {EXCUSE_DEPTH_TIE, 0, .depth = 1},
    {EXCUSE_DEPTH_TIE, 0, .depth = -1},
    {EXCUSE_EDGE, 0, .fills_bottom_edges = true},
    {EXCUSE_FILTERING, HAS_TEXTURES | HAS_TABLES, .texel = {1, 1}},
    {EXCUSE_FILTERING, HAS_TEXTURES | HAS_TABLES, .texel = {-1, -1}},
    {EXCUSE_FILTERING, HAS_TEXTURES, .value = 1},
    {EXCUSE_FILTERING, HAS_TEXTURES, .value = -1},
    {EXCUSE_TARGET, HAS_BLENDING | HAS_PICTURES, .stored = 1},
    {EXCUSE_TARGET, HAS_BLENDING | HAS_PICTURES, .stored = -1},
    {EXCUSE_FLOAT_ERROR, 0, .time = 1},
    {EXCUSE_FLOAT_ERROR, 0, .time = -1},
    {EXCUSE_FLOAT_ERROR, HAS_PROGRAMS, .arithmetic.has_other_derivatives = true},
    {EXCUSE_UNDETERMINED, HAS_PROGRAMS, .arithmetic.undefined = UNDEFINED_AS_NAN},
    {EXCUSE_UNDETERMINED, HAS_PROGRAMS, .arithmetic.undefined = UNDEFINED_AS_ZERO},
    {EXCUSE_UNDETERMINED, HAS_PROGRAMS, .arithmetic.undefined = UNDEFINED_AS_OTHER},
    {EXCUSE_FILTERING, HAS_TEXTURES, .texel = {1, -1}},
    {EXCUSE_FILTERING, HAS_TEXTURES, .texel = {-1, 1}},
    {EXCUSE_TARGET, HAS_BLENDING | HAS_SAMPLES, .stored = 1, .has_byte_target = true},
    {EXCUSE_TARGET, HAS_BLENDING | HAS_SAMPLES, .stored = -1, .has_byte_target = true},
    {EXCUSE_TARGET, HAS_BLENDING, .alpha = 1},
    {EXCUSE_TARGET, HAS_BLENDING, .alpha = -1},
    {EXCUSE_MIP_LEVEL, HAS_MIPS, .mip_level = -0.5f, .value = -1},
    {EXCUSE_MIP_LEVEL, HAS_MIPS, .mip_level = -0.25f, .value = 1},
    {EXCUSE_MIP_LEVEL, HAS_MIPS, .mip_level = 0.25f, .value = 1},
    {EXCUSE_MIP_LEVEL, HAS_MIPS, .mip_level = 0.5f, .value = -1},
    {EXCUSE_MIP_LEVEL, HAS_MIPS, .mip_level = 1, .value = 1},
    {EXCUSE_MIP_LEVEL, HAS_DRIVER_MIPS, .mip_texel = {1, 1}},
    {EXCUSE_MIP_LEVEL, HAS_DRIVER_MIPS, .mip_texel = {-1, -1}},
    {EXCUSE_MIP_LEVEL, HAS_DRIVER_MIPS, .mip_texel = {1, -1}},
    {EXCUSE_MIP_LEVEL, HAS_DRIVER_MIPS, .mip_texel = {-1, 1}},
    {EXCUSE_FILTERING, HAS_ANISOTROPY, .tap_reach = -0.6f},
    {EXCUSE_FILTERING, HAS_ANISOTROPY, .tap_reach = -0.3f},
    {EXCUSE_FILTERING, HAS_ANISOTROPY, .tap_reach = -1},
    {EXCUSE_FILTERING, HAS_ANISOTROPY, .tap_reach = 0.3f},
    {EXCUSE_TARGET, HAS_COVERAGE, .coverage_turn = 0, .coverage = 1},
    {EXCUSE_TARGET, HAS_COVERAGE, .coverage_turn = 0, .coverage = -1},
    {EXCUSE_TARGET, HAS_COVERAGE, .coverage_turn = 4, .coverage = 1},
    {EXCUSE_TARGET, HAS_COVERAGE, .coverage_turn = 4, .coverage = -1},
    {EXCUSE_TARGET, HAS_COVERAGE, .coverage_turn = 2, .coverage = 1},
    {EXCUSE_TARGET, HAS_COVERAGE, .coverage_turn = 2, .coverage = -1},
    {EXCUSE_TARGET, HAS_COVERAGE, .coverage_turn = 6, .coverage = 1},
    {EXCUSE_TARGET, HAS_COVERAGE, .coverage_turn = 6, .coverage = -1},
    {EXCUSE_FLOAT_ERROR, HAS_BUILT_INS, .by_twins = true},
    {EXCUSE_FLOAT_ERROR, HAS_WAVES | HAS_FACETS | HAS_PROGRAMS, .arithmetic.size = 1},
    {EXCUSE_FLOAT_ERROR, HAS_WAVES | HAS_FACETS | HAS_PROGRAMS, .arithmetic.size = -1},
    {EXCUSE_FLOAT_ERROR, HAS_WAVES | HAS_PROGRAMS, .arithmetic = {1, .opposes_cosine = true}},
    {EXCUSE_FLOAT_ERROR, HAS_WAVES | HAS_PROGRAMS, .arithmetic = {-1, .opposes_cosine = true}}};

/* Any would do; the rates were measured with this one. */
enum { FIRST_SEED = 27 };

/* Only a frame with few wrong pixels left gets this far in the seeded trials. A shader with many
 * lookups needs it: no small error flips just the one that an 8-bit filter rounded the other way.
 */
enum { LAST_RESORTS = 16 };

trial trial_at(int index, unsigned features) {
    if (index < SINGLE_CAUSE_TRIALS) {
        trial errors = single_cause_trials[index];
        errors.by_twins |= errors.arithmetic.size != 0 && (features & (HAS_WAVES | HAS_FACETS));
        return errors;
    }
    trial errors = {EXCUSE_COMBINED, .seed = (uint32_t)(index - SINGLE_CAUSE_TRIALS) + FIRST_SEED};
    float *const amounts[] = {&errors.position[0], &errors.position[1], &errors.texel[0],
                              &errors.texel[1],    &errors.value,       &errors.stored,
                              &errors.time,        &errors.alpha};
    /* Real errors are mostly far below their limits, and a sliver is found only from close by. */
    errors.size = 1 / (float)(1 << errors.seed % 5);
    uint32_t state = errors.seed;
    for (size_t i = 0; i < COUNT_OF(amounts); i++) {
        *amounts[i] = errors.size * next_amount(&state);
    }
    errors.depth = 1; /* each triangle draws its own sign */
    /* A GPU's mips differ as a matter of course, and not only when it errs. */
    errors.mip_texel[0] = next_amount(&state);
    errors.mip_texel[1] = next_amount(&state);
    errors.mip_level = next_amount(&state);
    errors.mip_level *= errors.mip_level < 0 ? 0.5f : 1;
    errors.coverage = next_amount(&state);
    errors.coverage_turn = (int)(state >> 29);
    errors.tap_reach = next_amount(&state) * 0.65f - 0.35f;
    /* An H100's own mips of sRGB noise lie up to 2.2 levels from the exact means. Mips that the
     * engine gives it are exact. */
    const float mip_error = !(features & HAS_DRIVER_MIPS)                ? 0
                            : index < SINGLE_CAUSE_TRIALS + LAST_RESORTS ? 1
                                                                         : 2.2f;
    errors.mip_texel[0] *= mip_error;
    errors.mip_texel[1] *= mip_error;
    errors.slips_a_level =
        (features & HAS_PROGRAMS) && index >= SINGLE_CAUSE_TRIALS + LAST_RESORTS && index % 4 == 0;
    errors.by_twins = (features & HAS_BUILT_INS) && errors.seed % 4 != 3 &&
                      index >= SINGLE_CAUSE_TRIALS + TRIALS_BEFORE_TWINS;
    errors.arithmetic = (shader_errors){
        errors.size, errors.seed,
        .undefined =
            errors.seed % 7 < 4 ? (undefined_result)(errors.seed % 7) : UNDEFINED_AS_REFERENCE,
        .has_other_derivatives = errors.seed % 3 == 0, .opposes_cosine = errors.seed & 4};
    errors.fills_bottom_edges = errors.seed & 8;
    errors.sums_tables = features & HAS_TABLES;
    return errors;
}

trial trial_of_hashes(int index, unsigned features) {
    trial errors = trial_at(SINGLE_CAUSE_TRIALS + index, features);
    errors.by_twins = errors.slips_a_level = false;
    errors.arithmetic.size = 1;
    errors.arithmetic.undefined = UNDEFINED_AS_REFERENCE;
    errors.arithmetic.rounds_turns = index % 4 == 1;
    return errors;
}

void trial_spare_lookups(trial *errors) {
    errors->value /= 4;
    errors->slips_a_level = false;
}

double time_error(const scene *world) {
    return fabs(world->time) * FLOAT_ERROR;
}

static void vary_vertices(const trial *errors, const scene *world, variation *varied) {
    const scene_camera *camera = &world->camera;
    const depth_camera lens =
        depth_camera_make(world->width, world->height, camera->fov_y, camera->near, camera->far);
    /* Far from the origin, float32 holds positions coarsely. */
    const float far_error = (float)(dvec3_length(camera->position) * FLOAT_ERROR / lens.pixel_size);
    vertex_variation *vertices = &varied->vertices;
    /* On a coarse rasterizer, a last bit can move a corner by a whole step. */
    const float position_error = POSITION_ERROR * (vertices->snaps_coarsely ? 4.0f : 1.0f);
    for (int axis = 0; axis < 2; axis++) {
        varied->shift[axis] += errors->position[axis] * position_error;
        vertices->drift[axis] = errors->position[axis] * far_error;
    }
    vertices->fills_bottom_edges = errors->fills_bottom_edges;
    vertices->seed = errors->seed;
    if (errors->seed) {
        vertices->scatter = errors->size * far_error;
        vertices->jitter = errors->size * position_error / 2;
    }
    const bool drifts =
        (errors->position[0] != 0) &&
        far_error >
            (float)dvec3_length(dvec3_sub(camera->target, camera->position)) * POSITION_ERROR / 16;
    varied->varies_vertices |= drifts || errors->seed;
}

void trial_vary(const trial *errors, const scene *world, tide_gpu gpu, variation *varied) {
    vary_vertices(errors, world, varied);
    varied->vertices.depth_bias =
        errors->depth * (gpu == TIDE_GPU_MOBILE ? SHORT_DEPTH_ERROR : DEPTH_ERROR);

    const shader_errors of_gpu = varied->arithmetic;
    varied->arithmetic = errors->arithmetic;
    varied->arithmetic.has_halves |= of_gpu.has_halves;
    varied->arithmetic.has_other_derivatives ^= of_gpu.has_other_derivatives;
    varied->arithmetic.flips_dfdy =
        of_gpu.flips_dfdy || (errors->by_twins && varied->derivative_sign);
    varied->coverage_turn = errors->coverage_turn * world->samples / 8;
    varied->coverage_dither = errors->coverage * COVERAGE_ERROR;

    sampling_variation *sampling = &varied->sampling;
    sampling->texel_shift[0] = errors->texel[0] * TEXEL_ERROR;
    sampling->texel_shift[1] = errors->texel[1] * TEXEL_ERROR;
    sampling->seed = errors->seed & 2 ? errors->seed : 0;
    sampling->table_shift = errors->texel[0] * TABLE_ERROR;
    sampling->value_bias = errors->value * VALUE_ERROR;
    if (errors->slips_a_level && sampling->textures >= FILTER_RESULT_ROUNDED &&
        sampling->textures <= FILTER_STEPS_TRUNCATED) {
        sampling->value_bias = errors->value < 0 ? -1 : 1;
    }
    sampling->level_bias = errors->mip_level;
    sampling->mip_bias[0] = errors->mip_texel[0] * MIP_ERROR;
    sampling->mip_bias[1] = errors->mip_texel[1] * MIP_ERROR;
    sampling->tap_reach = errors->tap_reach;
    sampling->tap_shift = sampling->seed ? TAP_PLACE_ERROR : 0;
    varied->varies_sampling |= errors->tap_reach != 0 || errors->texel[0] != 0 ||
                               errors->value != 0 || errors->mip_texel[0] != 0 ||
                               errors->mip_level != 0;

    if (errors->has_byte_target && varied->target.frame == TARGET_FLOAT) {
        varied->target.frame = TARGET_BYTES;
    }
    varied->target.bias = errors->stored * STORED_ERROR;
    varied->target.alpha_bias = errors->alpha * ALPHA_ERROR;
    varied->varies_target |= errors->stored != 0 || errors->alpha != 0;
}
