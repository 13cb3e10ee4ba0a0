/* One of a glTF file's meshes, in its own space. */
#include "scene/mesh/gltf/gltf.h"

#include "base/maths.h"

#include <stdlib.h>
#include <string.h>

enum { TRIANGLES = 4, TRIANGLE_STRIP = 5, TRIANGLE_FAN = 6 };
enum { POSITION, NORMAL, UV, TANGENT, COLOR, SECOND_UV, ATTRIBUTE_COUNT, FIRST_EXTRA = TANGENT };

static const struct {
    const char *name;
    gltf_shape shape, morph_shape;
    size_t offset; /* in a mesh_vertex, or from FIRST_EXTRA on in a mesh_extras */
} attributes[ATTRIBUTE_COUNT] = {
    {"POSITION", GLTF_VEC3, GLTF_VEC3, offsetof(mesh_vertex, position)},
    {"NORMAL", GLTF_VEC3, GLTF_VEC3, offsetof(mesh_vertex, normal)},
    {"TEXCOORD_0", GLTF_VEC2, GLTF_VEC2, offsetof(mesh_vertex, uv)},
    {"TANGENT", GLTF_VEC4, GLTF_VEC3, offsetof(mesh_extras, tangent)},
    {"COLOR_0", GLTF_COLORS, GLTF_COLORS, offsetof(mesh_extras, color)},
    {"TEXCOORD_1", GLTF_VEC2, GLTF_VEC2, offsetof(mesh_extras, second_uv)}};

typedef struct {
    json_node node;
    int mode;
    gltf_accessor arrays[ATTRIBUTE_COUNT], indices;
    uint32_t vertices, corners, triangles; /* none for points and lines, which are not drawn */
} primitive;

/* Where a primitive goes in its mesh. */
typedef struct {
    mesh *shape;
    uint32_t vertex, triangle;
} cursor;

static bool open_attribute(gltf_reader *gltf, const json_node *list, int which, gltf_shape shape,
                           uint32_t vertices, gltf_accessor *array) {
    const json_node reference = node_member(list, attributes[which].name);
    return gltf_accessor_open(gltf, &reference, shape, array) &&
           (!array->count || !vertices || (uint32_t)array->count == vertices ||
            FAIL_AT(&reference, TIDE_ERROR_INPUT, "has %d elements for %u positions", array->count,
                    vertices));
}

static bool open_primitive(gltf_reader *gltf, const json_node *list, size_t index,
                           primitive *part) {
    *part = (primitive){.node = node_item(list, index)};
    const json_node named = node_member(&part->node, "attributes");
    const json_node indices = node_member(&part->node, "indices");
    if (!gltf_integer(&part->node, "mode", TRIANGLES, &part->mode)) {
        return false;
    }
    if (part->mode < TRIANGLES || part->mode > TRIANGLE_FAN ||
        !json_object_get(named.value, "POSITION")) {
        return true;
    }
    for (int i = 0; i < ATTRIBUTE_COUNT; i++) {
        if (!open_attribute(gltf, &named, i, attributes[i].shape, part->vertices,
                            &part->arrays[i])) {
            return false;
        }
        part->vertices = (uint32_t)part->arrays[POSITION].count;
    }
    if (!part->arrays[POSITION].dense.first && !part->arrays[POSITION].sparse_count) {
        const json_node extensions = node_member(&part->node, "extensions");
        return extensions.value ? REFUSE(&extensions, "supported, and the positions are only there")
                                : FAIL_AT(&named, TIDE_ERROR_INPUT, "POSITION has no data");
    }
    if (!gltf_accessor_open(gltf, &indices, GLTF_INDICES, &part->indices)) {
        return false;
    }
    part->corners = indices.value ? (uint32_t)part->indices.count : part->vertices;
    part->triangles = part->mode == TRIANGLES ? part->corners / 3 : part->corners - 2;
    return (part->corners >= 3 && (part->mode != TRIANGLES || part->corners % 3 == 0)) ||
           FAIL_AT(&part->node, TIDE_ERROR_INPUT, "%u corners do not make whole triangles",
                   part->corners);
}

bool gltf_measure_mesh(gltf_reader *gltf, const json_node *source, gltf_size *size) {
    const json_node list = node_member(source, "primitives");
    *size = (gltf_size){0};
    for (size_t i = 0; i < json_array_size(list.value); i++) {
        primitive part;
        if (!open_primitive(gltf, &list, i, &part)) {
            return false;
        }
        size->vertices += part.vertices;
        size->triangles += part.triangles;
        size->has_quantized_positions |= part.arrays[POSITION].is_quantized;
        for (int extra = FIRST_EXTRA; extra < ATTRIBUTE_COUNT; extra++) {
            size->has_extras |= part.arrays[extra].count > 0;
        }
    }
    return !size->triangles || mesh_check_size(size->vertices, size->triangles, source->error);
}

static size_t pitch_of(int which) {
    return which < FIRST_EXTRA ? sizeof(mesh_vertex) : sizeof(mesh_extras);
}

static float *attribute_at(const cursor *at, int which, size_t vertex) {
    char *first = which < FIRST_EXTRA ? (char *)at->shape->vertices : (char *)at->shape->extras;
    return (void *)(first + (at->vertex + vertex) * pitch_of(which) + attributes[which].offset);
}

static bool add_morph(gltf_reader *gltf, const primitive *part, const json_node *target, int which,
                      double weight, const cursor *at) {
    gltf_accessor array;
    if (!open_attribute(gltf, target, which, attributes[which].morph_shape, part->vertices,
                        &array)) {
        return false;
    }
    float(*shifts)[4] = malloc(((size_t)array.count + 1) * sizeof *shifts);
    const bool read = shifts ? gltf_accessor_read(gltf, &array, shifts, sizeof *shifts)
                             : FAIL_MEMORY(target->error);
    for (size_t i = 0; read && i < (size_t)array.count; i++) {
        float *value = attribute_at(at, which, i);
        for (int k = 0; k < array.dense.parts; k++) {
            value[k] = (float)((double)value[k] + weight * (double)shifts[i][k]);
        }
    }
    free(shifts);
    return read;
}

static bool add_morphs(gltf_reader *gltf, const primitive *part, const json_node *weights,
                       int which, const cursor *at) {
    const json_node targets = node_member(&part->node, "targets");
    int used = 0;
    for (size_t i = 0; i < json_array_size(targets.value); i++) {
        const json_node target = node_item(&targets, i);
        const double weight = json_number_value(json_array_get(weights->value, i));
        if (weight != 0 && ++used > MAX_MORPHS) {
            return FAIL_AT(weights, TIDE_ERROR_LIMIT,
                           "those that are not zero are past the limit of %d", MAX_MORPHS);
        }
        if (weight != 0 && !add_morph(gltf, part, &target, which, weight, at)) {
            return false;
        }
    }
    return true;
}

/* Of the first texture in a material that is mapped through that set of UVs. */
/* NOLINTNEXTLINE(misc-no-recursion): `depth` bounds it. */
static json_t *find_uv_transform(json_t *object, json_int_t set, int depth) {
    json_t *transform =
        json_object_get(json_object_get(object, "extensions"), "KHR_texture_transform");
    const json_t *own_set = json_object_get(transform, "texCoord");
    if (transform &&
        json_integer_value(own_set ? own_set : json_object_get(object, "texCoord")) == set) {
        return transform;
    }
    transform = NULL;
    for (void *member = json_object_iter(object); member && depth > 0 && !transform;
         member = json_object_iter_next(object, member)) {
        transform = find_uv_transform(json_object_iter_value(member), set, depth - 1);
    }
    return transform;
}

/* Quantised UVs have their scale and offset in their material's textures. */
static bool restore_uvs(gltf_reader *gltf, const primitive *part, int which, const cursor *at) {
    const json_node reference = node_member(&part->node, "material");
    gltf_link material;
    if (!reference.value || !part->arrays[which].is_quantized ||
        !gltf_requires(gltf, "KHR_mesh_quantization")) {
        return true;
    }
    if (!gltf_follow(gltf, &reference, "materials", &material)) {
        return false;
    }
    json_node transform = node_member(&material.item, "KHR_texture_transform");
    transform.value = find_uv_transform(material.item.value, which == SECOND_UV, 3);
    double offset[2] = {0, 0};
    double scale[2] = {1, 1};
    if (!gltf_numbers(&transform, "offset", 2, offset) ||
        !gltf_numbers(&transform, "scale", 2, scale)) {
        return false;
    }
    const double turns = json_number_value(json_object_get(transform.value, "rotation")) / (2 * PI);
    const double cosine = cos_turns(turns);
    const double sine = sin_turns(turns);
    for (size_t i = 0; i < part->vertices; i++) {
        float *uv = attribute_at(at, which, i);
        const double u = (double)uv[0] * scale[0];
        const double v = (double)uv[1] * scale[1];
        uv[0] = (float)(offset[0] + cosine * u + sine * v);
        uv[1] = (float)(offset[1] + cosine * v - sine * u);
    }
    return true;
}

static bool read_vertices(gltf_reader *gltf, const primitive *part, const json_node *weights,
                          const cursor *at) {
    mesh *shape = at->shape;
    shape->has_normals &= part->arrays[NORMAL].count > 0;
    shape->has_uvs &= part->arrays[UV].count > 0;
    shape->has_tangents &= part->arrays[TANGENT].count > 0;
    shape->has_colors |= part->arrays[COLOR].count > 0;
    shape->has_second_uvs |= part->arrays[SECOND_UV].count > 0;
    for (int i = 0; i < ATTRIBUTE_COUNT; i++) {
        if (part->arrays[i].count &&
            (!gltf_accessor_read(gltf, &part->arrays[i], attribute_at(at, i, 0), pitch_of(i)) ||
             !add_morphs(gltf, part, weights, i, at) ||
             (attributes[i].shape == GLTF_VEC2 && !restore_uvs(gltf, part, i, at)))) {
            return false;
        }
    }
    return true;
}

/* The place in a primitive's list of corners. */
static uint32_t corner_of(int mode, uint32_t triangle, uint32_t corner) {
    switch (mode) {
    case TRIANGLE_STRIP:
        return triangle + (corner < 2 ? corner ^ (triangle & 1) : corner);
    case TRIANGLE_FAN:
        return corner ? triangle + corner : 0;
    default:
        return 3 * triangle + corner;
    }
}

static bool read_triangles(const gltf_reader *gltf, const primitive *part, const cursor *at) {
    uint32_t *listed = calloc((size_t)part->indices.count + 1, sizeof *listed);
    bool read = listed ? gltf_accessor_read(gltf, &part->indices, listed, sizeof *listed)
                       : FAIL_MEMORY(part->node.error);
    uint32_t *indices = at->shape->indices + 3 * (size_t)at->triangle;
    for (uint32_t i = 0; read && i < 3 * part->triangles; i++) {
        const uint32_t corner = corner_of(part->mode, i / 3, i % 3);
        const uint32_t vertex = part->indices.count ? listed[corner] : corner;
        indices[i] = at->vertex + vertex;
        read = vertex < part->vertices ||
               FAIL_AT(&part->node, TIDE_ERROR_INPUT, "an index is out of range of its %u vertices",
                       part->vertices);
    }
    free(listed);
    return read;
}

mesh *gltf_read_mesh(gltf_reader *gltf, const json_node *source, const json_node *weights,
                     const gltf_size *size) {
    const json_node list = node_member(source, "primitives");
    cursor at = {.shape = mesh_allocate_parts(size->vertices, size->triangles, size->has_extras,
                                              source->error)};
    for (size_t i = 0; at.shape && i < json_array_size(list.value); i++) {
        primitive part;
        if (!open_primitive(gltf, &list, i, &part) ||
            (part.triangles &&
             (!read_vertices(gltf, &part, weights, &at) || !read_triangles(gltf, &part, &at)))) {
            asset_release(at.shape);
            return NULL;
        }
        at.vertex += part.vertices;
        at.triangle += part.triangles;
    }
    return at.shape;
}
