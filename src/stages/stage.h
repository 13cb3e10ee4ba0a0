/* A stage as the frame sees it, and what the frame tells a stage. */
#ifndef STAGES_STAGE_H
#define STAGES_STAGE_H

#include "raster/draw.h"
#include "raster/sampler.h"
#include "scene/scene.h"

/* Decoded, in a linear scene. */
typedef struct {
    float3 rgb;
    float a;
} color;

/* Metres along the sun's camera. One texel all round the map holds `far`. */
typedef struct {
    view camera;
    const float *border_corner; /* null without shadows */
    int pitch;
    float bias, normal_offset; /* metres */
    bool has_one_tap;          /* the variation's */
} shadow_map;

typedef struct {
    bool is_gradient; /* otherwise it is `horizon` everywhere */
    float3 zenith, horizon, ground;
    float falloff;
} sky_colors;

typedef struct {
    view camera;
    sky_colors sky;
} backdrop;

typedef struct {
    float3 toward_sun;
    float3 sun, ambient; /* colour times energy */
    shadow_map shadow;
    sky_colors sky;
} lights;

typedef struct {
    sampler refraction, reflection;
    view mirror;
} water_pictures;

typedef struct {
    const scene *world;
    const scene_object *object;
    const variation *varied; /* never null */
    dvec3 origin;            /* world positions in kernels are relative to this */
    const view *camera;
    int samples; /* a pixel, in this pass */
    const lights *light;
    const water_pictures *pictures; /* for STAGE_MIRRORS */
} stage_context;

typedef struct {
    stage_schema schema;
    size_t uniforms_size;
    /* Runs once a pass, with each parameter already at its uniform_offset. It derives the other
     * uniforms, and sets the draw's kernels, counts and reach. */
    void (*prepare)(void *uniforms, const stage_context *context, draw *call);
} stage;

/* A parameter in double precision, for products with time, which may be large. */
static inline const double *precise(const stage_context *context, const char *name) {
    return object_param(context->object, name)->number;
}

#endif
