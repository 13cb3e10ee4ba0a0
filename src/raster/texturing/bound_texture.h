/* A texture as one of a shader's samplers reads it. */
#ifndef RASTER_TEXTURING_BOUND_TEXTURE_H
#define RASTER_TEXTURING_BOUND_TEXTURE_H

#include "raster/sampler.h"

typedef enum {
    BOUND_CONSTANT, /* no texture */
    BOUND_TEXELS,
    /* These two are read where a pass left them. Their layout has only their size. */
    BOUND_DEPTH,     /* nearness, tile after tile, which a lookup turns into depth */
    BOUND_SHADOW_MAP /* one float a texel, from the corner of a rim all round it */
} bound_kind;

/* From nearness to metres, or else to window depth, which is linear in it. */
typedef struct {
    bool is_in_metres;
    float at_far, far_nearness, slope;
} depth_scale;

enum { MAX_TABLE_LENGTH = 16 };

/* It may point into itself, so it stays where it was bound. */
typedef struct {
    bound_kind kind;
    sampler reader;
    sampler_shape shape;
    int layer_count;
    bool rounds_level; /* it reads the nearest mip, and blends no two */
    bool is_anisotropic;
    bool is_bottom_up;   /* row 0 is the last that is stored */
    float integer_scale; /* what makes a texel its stored integer; 0 for a sampler of floats */

    float constant[4];
    const float *depths;
    int depth_pitch; /* tiles, or texels */
    depth_scale depth;

    /* For what no cache holds. */
    packed_texture own_layout;
    float own_texels[TABLE_TEXELS(MAX_TABLE_LENGTH)][4];
} bound_texture;

/* Sets what follows from a filter. `reader` then has one of the built-in stages' three. */
static inline void set_filter(bound_texture *bound, texture_filter filter) {
    bound->reader.filter = filter_has_mips(filter) ? FILTER_TRILINEAR : filter;
    bound->reader.is_blocky = filter == FILTER_NEAREST_NEAREST_MIP ||
                              filter == FILTER_NEAREST_LINEAR_MIP ||
                              filter == FILTER_NEAREST_ANISOTROPIC;
    bound->rounds_level =
        filter == FILTER_LINEAR_NEAREST_MIP || filter == FILTER_NEAREST_NEAREST_MIP;
    bound->is_anisotropic = filter == FILTER_ANISOTROPIC || filter == FILTER_NEAREST_ANISOTROPIC;
}

#endif
