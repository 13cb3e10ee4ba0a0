/* The words that a stage is written in. docs/adding-a-stage.md walks through them. */
#ifndef STAGES_AUTHORING_H
#define STAGES_AUTHORING_H

#include "base/maths.h"
#include "stages/kernel.h"
#include "stages/light.h"

/* Rows of the parameter table. Each names a member of the stage's `uniforms`, whose type follows.
 */
#define ROW(its_role, member, its_type, its_presence, least, most, words, ...)                     \
    {                                                                                              \
        .name = #member, .type = (its_type), .presence = (its_presence), .initial = {__VA_ARGS__}, \
        .low = (least), .high = (most), .meaning = (words),                                        \
        .uniform_offset = offsetof(uniforms, member), .role = (its_role)                           \
    }
#define LARGE 1e6

/* float, bool, float2 and float3 */
#define NUMBER(...) NUMBER_AS(ROLE_NONE, __VA_ARGS__)
#define SWITCH(...) SWITCH_AS(ROLE_NONE, __VA_ARGS__)
#define VEC2(...) VEC2_AS(ROLE_NONE, __VA_ARGS__)
#define VEC3(...) VEC3_AS(ROLE_NONE, __VA_ARGS__)
/* color */
#define COLOR(name, presence, meaning, ...) \
    ROW(ROLE_NONE, name, PARAM_COLOR, presence, 0, 1, meaning, __VA_ARGS__)
/* sampler */
#define TEXTURE(...) TEXTURE_AS(ROLE_NONE, __VA_ARGS__)
#define COLOR_TEXTURE(name, meaning) \
    ROW(ROLE_NONE, name, PARAM_COLOR_TEXTURE, PARAM_OPTIONAL, 0, 0, meaning, 0)
/* const param_value * */
#define WAVE_LIST(name, type, meaning) ROW(ROLE_NONE, name, type, PARAM_OPTIONAL, 0, 0, meaning, 0)

/* The same, for a parameter that has a param_role. */
#define NUMBER_AS(role, name, initial, low, high, meaning) \
    ROW(role, name, PARAM_NUMBER, PARAM_HAS_DEFAULT, low, high, meaning, initial)
#define SWITCH_AS(role, name, meaning) \
    ROW(role, name, PARAM_BOOL, PARAM_HAS_DEFAULT, 0, 1, meaning, 0)
#define VEC2_AS(role, name, presence, meaning, ...) \
    ROW(role, name, PARAM_VEC2, presence, -1e9, 1e9, meaning, __VA_ARGS__)
#define VEC3_AS(role, name, presence, meaning, ...) \
    ROW(role, name, PARAM_VEC3, presence, -1e9, 1e9, meaning, __VA_ARGS__)
#define TEXTURE_AS(role, name, presence, meaning) \
    ROW(role, name, PARAM_TEXTURE, presence, 0, 0, meaning, 0)

#define DEFAULT PARAM_HAS_DEFAULT
#define REQUIRED PARAM_REQUIRED
#define OPTIONAL PARAM_OPTIONAL

/* Needs `uniforms`, `params` and `prepare` above it. */
#define STAGE(id, words, its_traits, check) STAGE_WITH_HAZARDS(id, words, its_traits, check, NULL)
/* For one whose original has maths that GLSL leaves undefined. */
#define STAGE_WITH_HAZARDS(id, words, its_traits, check, hazards)             \
    extern const stage PER_ISA(id##_stage);                                   \
    const stage PER_ISA(id##_stage) = {{.name = #id,                          \
                                        .summary = (words),                   \
                                        .traits = (its_traits),               \
                                        .params = params,                     \
                                        .param_count = (int)COUNT_OF(params), \
                                        .validate = (check),                  \
                                        .undefined_maths = (hazards)},        \
                                       sizeof(uniforms),                      \
                                       prepare}

INLINE vec3 to_world(const vertex_in *in, vec3 position) {
    return turn_and_move(&in->model->basis, position, in->model->translation);
}

INLINE vec3 normal_to_world(const vertex_in *in, vec3 normal) {
    return unit(turn(&in->model->normal_basis, normal));
}

INLINE vec2 xz(vec3 v) {
    return (vec2){v.x, v.z};
}

static inline bool has_mips(const sampler *from) {
    return from->texture && from->filter == FILTER_TRILINEAR;
}

/* An offset for a lookup, with whole periods taken off. */
static inline float2 scrolled(const sampler *from, double u, double v) {
    return (float2){sampler_reduce(from, u), sampler_reduce(from, v)};
}

#endif
