/* Making, measuring and completing meshes and instance lists. */
#ifndef SCENE_MESH_GEOMETRY_H
#define SCENE_MESH_GEOMETRY_H

#include "base/affine.h"
#include "scene/assets.h"

static inline dvec3 dvec3_load(const float parts[3]) {
    return (dvec3){(double)parts[0], (double)parts[1], (double)parts[2]};
}

static inline void dvec3_store(dvec3 vector, float parts[3]) {
    parts[0] = (float)vector.x;
    parts[1] = (float)vector.y;
    parts[2] = (float)vector.z;
}

affine affine_load(const float *rows); /* 12 numbers */
void affine_store(const affine *transform, float rows[3][4]);
bool affine_equal(const affine *a, const affine *b);

/* The inverse transpose, with no translation. */
affine affine_for_normals(const affine *transform);

typedef struct {
    dvec3 low, high;
} bounds;

dvec3 mesh_point(const mesh *shape, uint32_t vertex, const affine *transform);
bounds mesh_bounds(const mesh *shape, const affine *transform);

/* Refuses a mesh that is empty or past the limits. */
bool mesh_check_size(uint64_t vertices, uint64_t triangles, failure *error);
bool instances_check_count(uint64_t count, failure *error);

/* Checks the size first. Null on failure, as are all the results below. */
mesh *mesh_allocate(uint64_t vertices, uint64_t triangles, failure *error);
mesh *mesh_allocate_either(uint64_t vertices, uint64_t triangles, bool extras, failure *error);

/* With as many triangles, and the same attributes. */
mesh *mesh_allocate_like(const mesh *shape, uint64_t vertices, bool extras, failure *error);

/* To be filled part by part. It starts white, and with the attributes that any part can take away:
 * normals, UVs and, given extras, tangents. A normal or tangent that a part lacks stays zero. */
mesh *mesh_allocate_parts(uint64_t vertices, uint64_t triangles, bool extras, failure *error);

typedef struct {
    mesh *shape;
    uint32_t vertices, triangles; /* filled so far */
} mesh_joiner;

/* A transform that mirrors would turn the winding over, so that is turned back. */
void mesh_append(mesh_joiner *join, const mesh *part, const affine *transform);

/* A number for each vertex, in order of first appearance, for free(). Those with the same position,
 * and normals and UVs within 1e-5, share one. */
uint32_t *number_distinct_vertices(const mesh_vertex *vertices, uint32_t count, uint32_t *distinct,
                                   failure *error);

/* Refuses an index out of range, and anything but a position that is not finite. */
bool mesh_validate(const mesh *shape, failure *error);

/* From at most MAX_INSTANCES times 12 floats, which must be finite. */
instance_list *instances_decode(const void *matrices, size_t size, failure *error);

/* Copies in which each normal that is zero is worked out: from its own triangle, which takes three
 * vertices a triangle, or from the triangles that share its vertex, weighted by area. */
mesh *mesh_with_flat_normals(const mesh *shape, failure *error);
mesh *mesh_with_smooth_normals(const mesh *shape, failure *error);

/* A copy of a mesh that is not a plane, in which each tangent that is zero is worked out. */
mesh *mesh_with_tangents(const mesh *shape, failure *error);

#endif
