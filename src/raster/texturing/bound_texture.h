/* A texture as one of a shader's samplers reads it. */
#ifndef RASTER_TEXTURING_BOUND_TEXTURE_H
#define RASTER_TEXTURING_BOUND_TEXTURE_H

#include "raster/sampler.h"
#include "shader/shader.h"

enum { MAX_OWN_TEXELS = 64 };

/* Window depth, worked out from a pass's own depth buffer at each lookup. */
typedef struct {
    const float *nearness; /* tile after tile; null for any other texture */
    int tiles_across;
    float at_far, far_nearness, slope;
} depth_texels;

/* It may point into itself, so it stays where it was bound. */
typedef struct {
    sampler reader;
    sampler_shape shape;
    bool rounds_level; /* it reads the nearest mip, and blends no two */
    bool is_anisotropic;
    bool is_bottom_up;   /* row 0 is the last that is stored */
    float integer_scale; /* what makes a texel its stored integer; 0 for a sampler of floats */
    depth_texels depth;

    /* For what no cache holds. */
    packed_texture own_layout;
    float own_texels[MAX_OWN_TEXELS][4];
} bound_texture;

#endif
