/* One object in one pass: its geometry, and the kernels that shade it. */
#ifndef RASTER_DRAW_H
#define RASTER_DRAW_H

#include "raster/clusters.h"
#include "raster/trace.h"
#include "raster/view.h"
#include "shader/states.h"

enum { MAX_SMOOTH = 6, MAX_FLAT = 3 };

/* Defined in program.h, for each lane width. */
typedef struct vertex_batch vertex_batch;
typedef struct face_batch face_batch;
typedef struct pixel_batch pixel_batch;

typedef void vertex_kernel(const void *uniforms, vertex_batch *batch);
typedef void face_kernel(const void *uniforms, face_batch *batch);
typedef void pixel_kernel(const void *uniforms, pixel_batch *batch);

/* A bound on how far the vertex kernel moves a vertex in the world, for culling clusters before it
 * runs: `world` + s `object` + s^2 `twice_scaled`, where the model matrix stretches by at most s.
 */
typedef struct {
    dvec3 world_low, world_high;
    double object, twice_scaled;
    bool is_unknown; /* then nothing is culled */
} displacement_bound;

typedef struct {
    const void *uniforms;
    vertex_kernel *vertices;
    face_kernel *faces;    /* optional: makes the flat values; nothing is then interpolated */
    pixel_kernel *cut_out; /* optional: discards fragments before they write depth */
    pixel_kernel *pixels;  /* null for a draw of depth alone */
    const void *material;
    pixel_kernel *lighting; /* optional: runs after `pixels`, with `material` as its uniforms */
    int smooth_count;
    int flat_count;         /* 0 or MAX_FLAT */
    bool needs_derivatives; /* of the two smooth values from `uv_at` on */
    int uv_at;
    bool needs_ray_lengths;
    bool has_normals;                 /* `pixels` gives them */
    bool gives_depth;                 /* `cut_out` gives each fragment's nearness too */
    const struct shader_draw *shader; /* in place of `vertices`, for a user's shader */

    bool blended; /* drawn after the others, and triangle by triangle, whatever its `blend` */
    blend_mode blend;
    depth_test depth_test;
    bool keeps_depth;
    cull_mode cull;
    displacement_bound reach;
    /* For a mirror: nothing shows through it from this many metres behind, and its colour is then a
     * function of the reflection alone. 0 if that is unknown. */
    double opaque_from;

    const clustered_mesh *geometry;
    affine transform;       /* to the world, relative to the frame's origin */
    float3 normal_basis[3]; /* columns */
    float3 mesh_offset;
    uint32_t object;
    /* Triangles are numbered through the scene, from 1: by object, instance, then triangle. Of two
     * at the same depth the higher wins, so opaque ones may be drawn in any sequence. */
    uint32_t first_number;
} draw;

/* Such a draw takes the fastest paths through the depth test. */
static inline bool has_usual_depth(const draw *call) {
    return call->depth_test == DEPTH_LESS_OR_EQUAL && !call->gives_depth;
}

#endif
