/* How a texture is read. */
#ifndef SCENE_TEXTURES_SAMPLING_H
#define SCENE_TEXTURES_SAMPLING_H

#include "shader/shader.h"

typedef enum {
    FILTER_LINEAR,
    FILTER_NEAREST,
    FILTER_TRILINEAR,
    /* Only shaders have the rest. */
    FILTER_LINEAR_NEAREST_MIP,
    FILTER_NEAREST_NEAREST_MIP,
    FILTER_NEAREST_LINEAR_MIP, /* Godot's filter_nearest_mipmap */
    FILTER_ANISOTROPIC,
    FILTER_NEAREST_ANISOTROPIC
} texture_filter;

typedef enum { WRAP_REPEAT, WRAP_CLAMP, WRAP_MIRROR } texture_wrap;

/* As scene files spell them, in the same order, and then null. */
extern const char *const texture_filter_names[], *const texture_wrap_names[];

static inline bool filter_has_mips(texture_filter filter) {
    return filter >= FILTER_TRILINEAR;
}

static inline bool is_cube(sampler_shape shape) {
    return shape == SAMPLER_CUBE || shape == SAMPLER_CUBE_ARRAY;
}

enum { CUBE_FACES = 6 }; /* +X, -X, +Y, -Y, +Z, -Z */

/* What a shader's text says about a sampler. GLSL says only its shape, and leaves the rest zero. */
typedef struct {
    sampler_shape shape;
    bool is_godots; /* the rest counts, whatever the scene says, and mips are made in Godot's way */
    texture_filter filter;
    texture_wrap wrap;
    bool is_color;
    uint8_t unbound[4]; /* the texel that it reads when it is given no texture */
} sampler_hints;

#endif
