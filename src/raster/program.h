/* What the rasterizer hands to a stage's kernels, and what it takes back. */
#ifndef RASTER_PROGRAM_H
#define RASTER_PROGRAM_H

#include "raster/color_run.h"
#include "raster/pass.h"
#include "simd/vectors.h"

/* Kernels run as short loops over a batch that stays in the first-level cache. A whole shader in
 * one loop would be a single chain of dependent steps, too long for the processor to overlap. */
enum { BATCH_SIZE = 256, BATCH_VECTORS = BATCH_SIZE / LANES, VERTEX_BATCH_VECTORS = 144 / LANES };

/* Object to world, with the world relative to the frame's origin. */
typedef struct {
    mat3 basis;
    vec3 translation;
    mat3 normal_basis;
    vec3 up; /* the normal of a level face */
} model_matrix;

typedef struct {
    vec3 position, normal;
    vec2 uv;
    const model_matrix *model;
} vertex_in;

typedef struct {
    vec3 world;
    vfloat smooth[MAX_SMOOTH]; /* interpolated */
    vfloat flat[MAX_FLAT];     /* the same at each vertex of an instance */
    vec3 normal;               /* in the world, if the stage has one; only for inspection */
} vertex_out;

struct vertex_batch {
    int count;
    trace *trace;
    vertex_in in[VERTEX_BATCH_VECTORS];
    vertex_out out[VERTEX_BATCH_VECTORS];
};

/* For a stage that works out its flat values from a triangle's three corners. */
struct face_batch {
    vfloat corner[3][MAX_SMOOTH];
    vfloat snapped_area; /* on the screen: negative if the corners run counter-clockwise */
    vfloat flat[MAX_FLAT];
};

typedef struct {
    vec2 pixel;      /* its column and row */
    vfloat depth;    /* metres along the camera's axis */
    vfloat nearness; /* 1 / depth */
    vfloat smooth[MAX_SMOOTH];
    vfloat flat[MAX_FLAT];
    /* With draw.needs_derivatives: the change per pixel of nearness, and of the two values from
     * draw.uv_at on, each times nearness. */
    vec2 nearness_step, step_x, step_y;
    /* In a pass that continues a picture: the nearness that the picture had here. */
    vfloat nearness_behind;
    vfloat inverse_ray_length; /* with draw.needs_ray_lengths */
    vfloat least_alpha;        /* the batch's */
} fragment;

/* What a pixel function makes, as in Godot's fragment(). Unlit stages set only the colour. */
typedef struct {
    vec3 color;
    vfloat alpha;
    vec3 normal; /* unit length, in the world */
    vfloat specular;
    vfloat sky_reflection;
} surface;

/* Fragments are kept as planes of one value each. A plane holds a tile, and after it the fragments
 * that were packed together to fill vectors. */
enum {
    PLANE_NEARNESS,
    PLANE_NUMBER, /* the triangle's, as an integer */
    PLANE_BEHIND,
    PLANE_SMOOTH,                       /* times nearness */
    MAX_SMOOTH_PLANES = MAX_SMOOTH + 1, /* see carries_centre */
    PLANE_FLAT = PLANE_SMOOTH + MAX_SMOOTH_PLANES,
    PLANE_STEPS = PLANE_FLAT + MAX_FLAT, /* x and y of nearness, then of each of the two values */
    PLANE_COUNT = PLANE_STEPS + 6,
    PACKED_AT = TILE_PIXELS,
    PLANE_SIZE = PACKED_AT + BATCH_SIZE + 3 * WIDEST_LANES
};

struct pixel_batch {
    int count, fragment_count; /* vectors, and the lanes of theirs that matter */
    trace *trace;
    const float *planes;
    const float *centre_nearness; /* the one of them that holds it */
    const view *camera;
    const sample_pattern *samples;
    float least_alpha; /* with alpha to coverage, what covers the present sample is above this */
    float *registers;  /* for a user's shader */
    const float *pool;
    color_run colors; /* the final ones: in `out` or `lit`, unless a kernel has them elsewhere */
    int at[BATCH_VECTORS + WIDEST_LANES]; /* where each vector is in a plane */
    _Alignas(vfloat) float x[BATCH_SIZE + WIDEST_LANES], y[BATCH_SIZE + WIDEST_LANES];
    vfloat inverse_ray_length[BATCH_VECTORS];
    surface out[BATCH_VECTORS];
    vec3 lit[BATCH_VECTORS];        /* the final colour, if the draw has a lighting kernel */
    vfloat nearness[BATCH_VECTORS]; /* if the draw gives depth */
};

INLINE vec2 pixel_at(const pixel_batch *batch, ptrdiff_t vector) {
    return (vec2){load(&batch->x[vector * LANES]), load(&batch->y[vector * LANES])};
}

/* The compiler drops whatever a kernel does not read. */
INLINE fragment fragment_at(const pixel_batch *batch, ptrdiff_t vector) {
    const float *from = batch->planes + batch->at[vector];
#define VALUE(plane) load(from + (ptrdiff_t)(plane)*PLANE_SIZE)
#define SMOOTH(index) (VALUE(PLANE_SMOOTH + (index)) * depth)
    const vfloat nearness = load(batch->centre_nearness + batch->at[vector]);
    const vfloat depth = 1.0f / nearness;
    return (fragment){.pixel = pixel_at(batch, vector),
                      .depth = depth,
                      .nearness = nearness,
                      .smooth = {SMOOTH(0), SMOOTH(1), SMOOTH(2), SMOOTH(3), SMOOTH(4), SMOOTH(5)},
                      .flat = {VALUE(PLANE_FLAT), VALUE(PLANE_FLAT + 1), VALUE(PLANE_FLAT + 2)},
                      .nearness_step = {VALUE(PLANE_STEPS), VALUE(PLANE_STEPS + 1)},
                      .step_x = {VALUE(PLANE_STEPS + 2), VALUE(PLANE_STEPS + 4)},
                      .step_y = {VALUE(PLANE_STEPS + 3), VALUE(PLANE_STEPS + 5)},
                      .nearness_behind = VALUE(PLANE_BEHIND),
                      .inverse_ray_length = batch->inverse_ray_length[vector],
                      .least_alpha = splat(batch->least_alpha)};
#undef SMOOTH
#undef VALUE
}

/* A cut-out kernel's verdict is the sign of out[i].alpha: negative discards. */

INLINE vec3 ray_through(const view *camera, vec2 pixel) {
    return step_along(step_along(splat3(camera->corner_ray), splat3(camera->ray_step_y), pixel.y),
                      splat3(camera->ray_step_x), pixel.x);
}

INLINE vfloat squared_ray_length(const view *camera, vec2 pixel) {
    const vfloat across = linear(pixel.x, camera->slope_step.x, camera->corner_slope.x);
    const vfloat down = linear(pixel.y, camera->slope_step.y, camera->corner_slope.y);
    return mad(across, across, mad(down, down, splat(1)));
}

INLINE void measure_rays(pixel_batch *restrict batch, const view *restrict camera) {
    for (int i = 0, count = batch->count; i < count; i++) {
        batch->inverse_ray_length[i] = inverse_sqrt(squared_ray_length(camera, pixel_at(batch, i)));
    }
}

INLINE vec3 fragment_position(const view *camera, const fragment *in) {
    return step_along(splat3(camera->eye), ray_through(camera, in->pixel), in->depth);
}

#endif
