/* Joining meshes into one, and finding the vertices that are one. */
#include "scene/mesh/geometry.h"

#include <stdlib.h>
#include <string.h>

static const mesh_extras no_extras = {.color = {1, 1, 1, 1}};

mesh *mesh_allocate_parts(uint64_t vertices, uint64_t triangles, bool extras, failure *error) {
    mesh *shape = mesh_allocate_either(vertices, triangles, extras, error);
    if (shape) {
        shape->has_normals = shape->has_uvs = true;
        shape->has_tangents = extras;
        for (uint32_t i = 0; extras && i < shape->vertex_count; i++) {
            shape->extras[i] = no_extras;
        }
    }
    return shape;
}

static void turn_direction(const affine *transform, float direction[3]) {
    const dvec3 given = dvec3_load(direction);
    if (given.x != 0 || given.y != 0 || given.z != 0) {
        dvec3_store(dvec3_unit(affine_direction(transform, given)), direction);
    }
}

static void move_vertices(const mesh_joiner *join, uint32_t count, const affine *transform) {
    const affine for_normals = affine_for_normals(transform);
    const double determinant = affine_determinant(transform);
    for (uint32_t i = join->vertices; i < join->vertices + count; i++) {
        mesh_vertex *vertex = &join->shape->vertices[i];
        dvec3_store(affine_point(transform, dvec3_load(vertex->position)), vertex->position);
        if (determinant != 0) {
            turn_direction(&for_normals, vertex->normal);
        }
        if (determinant != 0 && join->shape->extras) {
            float *tangent = join->shape->extras[i].tangent;
            turn_direction(transform, tangent);
            tangent[3] = determinant < 0 ? -tangent[3] : tangent[3];
        }
    }
}

void mesh_append(mesh_joiner *join, const mesh *part, const affine *transform) {
    mesh *shape = join->shape;
    memcpy(shape->vertices + join->vertices, part->vertices,
           part->vertex_count * sizeof(mesh_vertex));
    if (part->extras) {
        memcpy(shape->extras + join->vertices, part->extras,
               part->vertex_count * sizeof(mesh_extras));
    }
    const affine identity = affine_identity();
    if (!affine_equal(transform, &identity)) {
        move_vertices(join, part->vertex_count, transform);
    }
    const bool mirrored = affine_determinant(transform) < 0;
    for (size_t i = 0; i < 3 * (size_t)part->triangle_count; i++) {
        const size_t source = mirrored ? i - i % 3 + (3 - i % 3) % 3 : i;
        shape->indices[3 * (size_t)join->triangles + i] = join->vertices + part->indices[source];
    }
    shape->has_normals &= part->has_normals;
    shape->has_uvs &= part->has_uvs;
    shape->has_tangents &= part->has_tangents;
    shape->has_colors |= part->has_colors;
    shape->has_second_uvs |= part->has_second_uvs;
    join->vertices += part->vertex_count;
    join->triangles += part->triangle_count;
}

static bool are_near(const float *a, const float *b, int count) {
    float square = 0;
    for (int i = 0; i < count; i++) {
        square += (a[i] - b[i]) * (a[i] - b[i]);
    }
    return square <= 1e-5f * 1e-5f;
}

static bool are_one(const mesh_vertex *a, const mesh_vertex *b) {
    return a->position[0] == b->position[0] && a->position[1] == b->position[1] &&
           a->position[2] == b->position[2] && are_near(a->normal, b->normal, 3) &&
           are_near(a->uv, b->uv, 2);
}

static uint32_t hash_position(const mesh_vertex *vertex) {
    uint64_t hash = 0;
    for (int i = 0; i < 3; i++) {
        uint32_t bits;
        memcpy(&bits, &(float){vertex->position[i] + 0.0f}, sizeof bits); /* -0 is 0 */
        hash = (hash ^ hash >> 32 ^ bits) * 0x9e3779b97f4a7c15U;
    }
    return (uint32_t)(hash >> 32);
}

uint32_t *number_distinct_vertices(const mesh_vertex *vertices, uint32_t count, uint32_t *distinct,
                                   failure *error) {
    /* Keeps the work linear where very many vertices share one position. */
    enum { MOST_COMPARED = 1024 };
    uint32_t *numbers = calloc(count, sizeof *numbers);
    /* Chains of distinct vertices with the same hash, newest first. Each link is an index + 1. */
    uint32_t *newest = calloc(count, sizeof *newest);
    uint32_t *older = calloc(count, sizeof *older);
    const bool ready = (numbers && newest && older) || FAIL_MEMORY(error);
    *distinct = 0;
    for (uint32_t i = 0; ready && i < count; i++) {
        uint32_t *chain = &newest[hash_position(&vertices[i]) % count];
        uint32_t link = *chain;
        for (int compared = 1; link && !are_one(&vertices[i], &vertices[link - 1]); compared++) {
            link = compared < MOST_COMPARED ? older[link - 1] : 0;
        }
        numbers[i] = link ? numbers[link - 1] : (*distinct)++;
        if (!link) {
            older[i] = *chain;
            *chain = i + 1;
        }
    }
    free(newest);
    free(older);
    if (!ready) {
        free(numbers);
    }
    return ready ? numbers : NULL;
}
