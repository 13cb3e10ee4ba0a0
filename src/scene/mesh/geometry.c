#include "scene/mesh/geometry.h"

#include "scene/scene_limits.h"

#include <inttypes.h>
#include <string.h>

affine affine_load(const float *rows) {
    affine transform;
    for (int i = 0; i < 12; i++) {
        transform.m[i / 4][i % 4] = (double)rows[i];
    }
    return transform;
}

void affine_store(const affine *transform, float rows[3][4]) {
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 4; column++) {
            rows[row][column] = (float)transform->m[row][column];
        }
    }
}

bool affine_equal(const affine *a, const affine *b) {
    bool same = true;
    for (int i = 0; i < 12; i++) {
        same &= a->m[i / 4][i % 4] == b->m[i / 4][i % 4];
    }
    return same;
}

affine affine_for_normals(const affine *transform) {
    const affine inverse = affine_inverse(transform);
    return affine_from_columns(affine_row(&inverse, 0), affine_row(&inverse, 1),
                               affine_row(&inverse, 2), (dvec3){0, 0, 0});
}

dvec3 mesh_point(const mesh *shape, uint32_t vertex, const affine *transform) {
    const mesh_vertex stored = mesh_vertex_at(shape, vertex);
    return affine_point(transform, dvec3_load(stored.position));
}

bounds mesh_bounds(const mesh *shape, const affine *transform) {
    const dvec3 first = mesh_point(shape, 0, transform);
    bounds box = {first, first};
    for (uint32_t vertex = 1; vertex < shape->vertex_count; vertex++) {
        const dvec3 p = mesh_point(shape, vertex, transform);
        box.low = (dvec3){fmin(box.low.x, p.x), fmin(box.low.y, p.y), fmin(box.low.z, p.z)};
        box.high = (dvec3){fmax(box.high.x, p.x), fmax(box.high.y, p.y), fmax(box.high.z, p.z)};
    }
    return box;
}

bool mesh_check_size(uint64_t vertices, uint64_t triangles, failure *error) {
    if (vertices > MAX_MESH_VERTICES) {
        return FAIL(error, TIDE_ERROR_LIMIT, "%" PRIu64 " vertices are past the limit of %d a mesh",
                    vertices, MAX_MESH_VERTICES);
    }
    if (triangles > MAX_MESH_TRIANGLES) {
        return FAIL(error, TIDE_ERROR_LIMIT,
                    "%" PRIu64 " triangles are past the limit of %d a mesh", triangles,
                    MAX_MESH_TRIANGLES);
    }
    return (vertices && triangles) || FAIL(error, TIDE_ERROR_INPUT, "the mesh has no triangles");
}

bool instances_check_count(uint64_t count, failure *error) {
    return count <= MAX_INSTANCES ||
           FAIL(error, TIDE_ERROR_LIMIT, "%" PRIu64 " instances are past the limit of %d", count,
                MAX_INSTANCES);
}

mesh *mesh_allocate_either(uint64_t vertices, uint64_t triangles, bool extras, failure *error) {
    if (!mesh_check_size(vertices, triangles, error)) {
        return NULL;
    }
    mesh *shape =
        (extras ? mesh_create_with_extras : mesh_create)((uint32_t)vertices, (uint32_t)triangles);
    if (!shape) {
        (void)FAIL_MEMORY(error);
    }
    return shape;
}

mesh *mesh_allocate(uint64_t vertices, uint64_t triangles, failure *error) {
    return mesh_allocate_either(vertices, triangles, false, error);
}

static bool all_finite(const float *numbers, size_t count) {
    bool finite = true;
    for (size_t i = 0; i < count; i++) {
        finite &= isfinite(numbers[i]) != 0;
    }
    return finite;
}

bool mesh_validate(const mesh *shape, failure *error) {
    for (size_t i = 0; i < 3 * (size_t)shape->triangle_count; i++) {
        if (shape->indices[i] >= shape->vertex_count) {
            return FAIL(error, TIDE_ERROR_INPUT,
                        "triangle %zu has index %" PRIu32 ", out of range for %" PRIu32 " vertices",
                        i / 3, shape->indices[i], shape->vertex_count);
        }
    }
    /* A position may be anything: the renderer drops such triangles, and counts them. */
    for (uint32_t i = 0; i < shape->vertex_count; i++) {
        if (!all_finite(shape->vertices[i].normal, 3) || !all_finite(shape->vertices[i].uv, 2)) {
            return FAIL(error, TIDE_ERROR_INPUT,
                        "vertex %" PRIu32 " has a normal or UV that is not finite", i);
        }
        if (shape->extras &&
            !(all_finite(shape->extras[i].tangent, 4) && all_finite(shape->extras[i].color, 4) &&
              all_finite(shape->extras[i].second_uv, 2))) {
            return FAIL(error, TIDE_ERROR_INPUT,
                        "vertex %" PRIu32 " has a tangent, colour or second UV that is not finite",
                        i);
        }
    }
    return true;
}

instance_list *instances_decode(const void *matrices, size_t size, failure *error) {
    const size_t stride = sizeof(float[3][4]);
    if (size % stride) {
        failure_set(error, TIDE_ERROR_INPUT,
                    "%zu bytes are not a whole number of instances, each of 12 floats (48 bytes)",
                    size);
        return NULL;
    }
    instance_list *list = instance_list_create((uint32_t)(size / stride));
    bool valid = list || FAIL_MEMORY(error);
    for (size_t i = 0; valid && i < size / stride; i++) {
        float numbers[12];
        memcpy(numbers, (const char *)matrices + i * stride, stride);
        memcpy(list->matrices[i], numbers, stride);
        valid = all_finite(numbers, 12) ||
                FAIL(error, TIDE_ERROR_INPUT, "instance %zu has a number that is not finite", i);
    }
    if (!valid) {
        asset_release(list);
    }
    return valid ? list : NULL;
}

/* As long as twice the triangle's area; zero if that is not finite. */
static dvec3 face_normal(const mesh *shape, const uint32_t corners[3]) {
    dvec3 points[3];
    for (int corner = 0; corner < 3; corner++) {
        const mesh_vertex vertex = mesh_vertex_at(shape, corners[corner]);
        points[corner] = dvec3_load(vertex.position);
    }
    const dvec3 normal =
        dvec3_cross(dvec3_sub(points[1], points[0]), dvec3_sub(points[2], points[0]));
    return isfinite(dvec3_length(normal)) ? normal : (dvec3){0, 0, 0};
}

static void complete_normal(mesh_vertex *vertex, dvec3 found) {
    if (dvec3_length(dvec3_load(vertex->normal)) == 0) {
        const double length = dvec3_length(found);
        const bool usable = length > 0 && isfinite(length);
        dvec3_store(usable ? dvec3_unit(found) : (dvec3){0, 1, 0}, vertex->normal);
    }
}

mesh *mesh_allocate_like(const mesh *shape, uint64_t vertices, bool extras, failure *error) {
    mesh *copy = mesh_allocate_either(vertices, shape->triangle_count, extras, error);
    if (copy) {
        copy->has_normals = shape->has_normals;
        copy->has_uvs = shape->has_uvs;
        copy->has_tangents = shape->has_tangents;
        copy->has_colors = shape->has_colors;
        copy->has_second_uvs = shape->has_second_uvs;
    }
    return copy;
}

static mesh *allocate_for_normals(const mesh *shape, uint64_t vertices, failure *error) {
    mesh *copy = mesh_allocate_like(shape, vertices, shape->extras != NULL, error);
    if (copy) {
        copy->has_normals = true;
    }
    return copy;
}

static void copy_vertex(mesh *copy, uint32_t to, const mesh *shape, uint32_t from) {
    copy->vertices[to] = mesh_vertex_at(shape, from);
    if (shape->extras) {
        copy->extras[to] = shape->extras[from];
    }
}

mesh *mesh_with_flat_normals(const mesh *shape, failure *error) {
    mesh *flat = allocate_for_normals(shape, 3 * (uint64_t)shape->triangle_count, error);
    for (uint32_t triangle = 0; flat && triangle < shape->triangle_count; triangle++) {
        uint32_t corners[3];
        mesh_triangle_at(shape, triangle, corners);
        const dvec3 normal = face_normal(shape, corners);
        for (uint32_t corner = 0; corner < 3; corner++) {
            const uint32_t index = 3 * triangle + corner;
            flat->indices[index] = index;
            copy_vertex(flat, index, shape, corners[corner]);
            complete_normal(&flat->vertices[index], normal);
        }
    }
    return flat;
}

mesh *mesh_with_smooth_normals(const mesh *shape, failure *error) {
    mesh *smooth = allocate_for_normals(shape, shape->vertex_count, error);
    if (!smooth) {
        return NULL;
    }
    for (uint32_t triangle = 0; triangle < shape->triangle_count; triangle++) {
        uint32_t *corners = &smooth->indices[3 * (size_t)triangle];
        mesh_triangle_at(shape, triangle, corners);
        const dvec3 normal = face_normal(shape, corners);
        for (int corner = 0; corner < 3; corner++) {
            float *sum = smooth->vertices[corners[corner]].normal;
            dvec3_store(dvec3_add(dvec3_load(sum), normal), sum);
        }
    }
    for (uint32_t index = 0; index < shape->vertex_count; index++) {
        const dvec3 sum = dvec3_load(smooth->vertices[index].normal);
        copy_vertex(smooth, index, shape, index);
        complete_normal(&smooth->vertices[index], sum);
    }
    return smooth;
}
