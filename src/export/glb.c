#include "export/glb.h"

#include "scene/scene_limits.h"

#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the files are little-endian");

enum {
    GL_UNSIGNED_INT = 5125,
    GL_FLOAT = 5126,
    GL_ARRAY_BUFFER = 34962,
    GL_ELEMENT_ARRAY_BUFFER = 34963,
    FILE_HEADER_BYTES = 12,
    CHUNK_HEADER_BYTES = 8,
    JSON_CAPACITY = 4096,
    MOST_ARRAYS = 7
};

/* Each has a buffer view and an accessor of its own, tightly packed. */
typedef struct {
    const char *attribute; /* null for the indices */
    const char *type;
    size_t offset, element_bytes; /* in a whole_vertex */
    size_t count;
} glb_array;

typedef struct {
    mesh_vertex plain;
    mesh_extras extras;
} whole_vertex;

#define ATTRIBUTE(name, type, member)                                                  \
    {                                                                                  \
        name, type, offsetof(whole_vertex, member), sizeof((whole_vertex *)0)->member, \
            shape->vertex_count                                                        \
    }

static size_t list_arrays(const mesh *shape, bool with_tangents, glb_array arrays[MOST_ARRAYS]) {
    const struct {
        bool present;
        glb_array array;
    } all[MOST_ARRAYS] = {
        {true, ATTRIBUTE("POSITION", "VEC3", plain.position)},
        {shape->has_normals, ATTRIBUTE("NORMAL", "VEC3", plain.normal)},
        {shape->has_uvs, ATTRIBUTE("TEXCOORD_0", "VEC2", plain.uv)},
        {shape->has_tangents || with_tangents, ATTRIBUTE("TANGENT", "VEC4", extras.tangent)},
        {shape->has_colors, ATTRIBUTE("COLOR_0", "VEC4", extras.color)},
        {shape->has_second_uvs, ATTRIBUTE("TEXCOORD_1", "VEC2", extras.second_uv)},
        {true, {NULL, "SCALAR", 0, 4, 3 * (size_t)shape->triangle_count}}};
    size_t count = 0;
    for (size_t i = 0; i < MOST_ARRAYS; i++) {
        if (all[i].present) {
            arrays[count++] = all[i].array;
        }
    }
    return count;
}

static json_t *position_bound(const mesh *shape, double (*pick)(double, double)) {
    double bound[3] = {NAN, NAN, NAN};
    for (uint32_t i = 0; i < shape->vertex_count; i++) {
        const mesh_vertex vertex = mesh_vertex_at(shape, i);
        for (int axis = 0; axis < 3; axis++) {
            if (isfinite(vertex.position[axis])) {
                bound[axis] = pick(bound[axis], (double)vertex.position[axis]);
            }
        }
    }
    return json_pack("[fff]", isnan(bound[0]) ? 0 : bound[0], isnan(bound[1]) ? 0 : bound[1],
                     isnan(bound[2]) ? 0 : bound[2]);
}

static json_t *describe(const mesh *shape, const glb_array *arrays, size_t count,
                        size_t *data_bytes) {
    json_t *views = json_array();
    json_t *accessors = json_array();
    json_t *attributes = json_object();
    int trouble = 0;
    *data_bytes = 0;
    for (size_t i = 0; i < count; i++) {
        const glb_array *array = &arrays[i];
        const size_t bytes = array->count * array->element_bytes;
        trouble |= json_array_append_new(
            views, json_pack("{si sI sI si}", "buffer", 0, "byteOffset", (json_int_t)*data_bytes,
                             "byteLength", (json_int_t)bytes, "target",
                             array->attribute ? GL_ARRAY_BUFFER : GL_ELEMENT_ARRAY_BUFFER));
        trouble |= json_array_append_new(
            accessors, json_pack("{si si sI ss}", "bufferView", (int)i, "componentType",
                                 array->attribute ? GL_FLOAT : GL_UNSIGNED_INT, "count",
                                 (json_int_t)array->count, "type", array->type));
        if (array->attribute) {
            trouble |= json_object_set_new(attributes, array->attribute, json_integer((int)i));
        }
        *data_bytes += bytes;
    }
    trouble |=
        json_object_set_new(json_array_get(accessors, 0), "min", position_bound(shape, fmin));
    trouble |=
        json_object_set_new(json_array_get(accessors, 0), "max", position_bound(shape, fmax));
    json_t *root = json_pack(
        "{s{ss ss} si s[{s[i]}] s[{si}] s[{s[{so si}]}] so so s[{sI}]}", "asset", "version", "2.0",
        "generator", "tidemark", "scene", 0, "scenes", "nodes", 0, "nodes", "mesh", 0, "meshes",
        "primitives", "attributes", attributes, "indices", (int)count - 1, "accessors", accessors,
        "bufferViews", views, "buffers", "byteLength", (json_int_t)*data_bytes);
    if (trouble) {
        json_decref(root);
        return NULL;
    }
    return root;
}

static uint8_t *put(uint8_t *at, const void *data, size_t size) {
    memcpy(at, data, size);
    return at + size;
}

static uint8_t *put_size(uint8_t *at, size_t size) {
    const uint32_t word = (uint32_t)size;
    return put(at, &word, sizeof word);
}

static uint8_t *put_array(uint8_t *at, const mesh *shape, const glb_array *array) {
    for (uint32_t i = 0; array->attribute && i < shape->vertex_count; i++) {
        const whole_vertex vertex = {mesh_vertex_at(shape, i), mesh_extras_at(shape, i)};
        at = put(at, (const uint8_t *)&vertex + array->offset, array->element_bytes);
    }
    for (uint32_t i = 0; !array->attribute && i < shape->triangle_count; i++) {
        uint32_t corners[3];
        mesh_triangle_at(shape, i, corners);
        at = put(at, corners, sizeof corners);
    }
    return at;
}

bool glb_encode(const mesh *shape, bool with_tangents, byte_buffer *encoded, failure *error) {
    glb_array arrays[MOST_ARRAYS];
    const size_t count = list_arrays(shape, with_tangents, arrays);
    size_t data_bytes = 0;
    char text[JSON_CAPACITY];
    memset(text, ' ', sizeof text);
    json_t *description = describe(shape, arrays, count, &data_bytes);
    const size_t text_bytes =
        (json_dumpb(description, text, sizeof text, JSON_COMPACT) + 3) / 4 * 4;
    json_decref(description);

    encoded->size = FILE_HEADER_BYTES + 2 * CHUNK_HEADER_BYTES + text_bytes + data_bytes;
    if (encoded->size > MAX_MESH_FILE_BYTES) {
        return FAIL(error, TIDE_ERROR_LIMIT, "the mesh would take %zu bytes, and the limit is %d",
                    encoded->size, MAX_MESH_FILE_BYTES);
    }
    encoded->data = text_bytes ? malloc(encoded->size) : NULL;
    if (!encoded->data) {
        return FAIL_MEMORY(error);
    }
    uint8_t *at = put_size(put_size(put(encoded->data, "glTF", 4), 2), encoded->size);
    at = put(put(put_size(at, text_bytes), "JSON", 4), text, text_bytes);
    at = put(put_size(at, data_bytes), "BIN", 4);
    for (size_t i = 0; i < count; i++) {
        at = put_array(at, shape, &arrays[i]);
    }
    return true;
}
