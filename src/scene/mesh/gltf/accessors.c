/* Arrays of numbers in a glTF file: floats or quantised, dense or sparse. */
#include "scene/mesh/gltf/gltf.h"

#include <inttypes.h>
#include <string.h>

enum { BYTE = 5120, UNSIGNED_BYTE, SHORT, UNSIGNED_SHORT, UNSIGNED_INT = 5125, FLOAT };

static bool suits(int component, bool is_index) {
    return component == UNSIGNED_BYTE || component == UNSIGNED_SHORT ||
           (is_index ? component == UNSIGNED_INT
                     : component == BYTE || component == SHORT || component == FLOAT);
}

static size_t component_size(int component) {
    return component < SHORT ? 1 : component < UNSIGNED_INT ? 2 : 4;
}

/* `elements` comes with its component and parts. */
static bool find_elements(gltf_reader *gltf, const json_node *owner, int count,
                          gltf_elements *elements) {
    byte_buffer view;
    int stride;
    int offset;
    if (!gltf_integer(owner, "byteOffset", 0, &offset) || !gltf_view(gltf, owner, &view, &stride)) {
        return false;
    }
    const size_t size = component_size(elements->component) * (size_t)elements->parts;
    elements->stride = stride ? (size_t)stride : size;
    if (elements->stride < size ||
        (size_t)offset + (size_t)(count - 1) * elements->stride + size > view.size) {
        return FAIL_AT(owner, TIDE_ERROR_INPUT, "%d elements do not fit its view of %zu bytes",
                       count, view.size);
    }
    elements->first = view.data + offset;
    return true;
}

static bool open_sparse(gltf_reader *gltf, const json_node *sparse, gltf_accessor *accessor) {
    const json_node places = node_member(sparse, "indices");
    const json_node values = node_member(sparse, "values");
    accessor->sparse_places.parts = 1;
    accessor->sparse_values = accessor->dense;
    if (!gltf_integer(sparse, "count", -1, &accessor->sparse_count) ||
        !gltf_integer(&places, "componentType", -1, &accessor->sparse_places.component)) {
        return false;
    }
    if (!accessor->sparse_count || accessor->sparse_count > accessor->count ||
        !suits(accessor->sparse_places.component, true)) {
        return FAIL_AT(sparse, TIDE_ERROR_INPUT, "needs from 1 to %d unsigned indices",
                       accessor->count);
    }
    return find_elements(gltf, &places, accessor->sparse_count, &accessor->sparse_places) &&
           find_elements(gltf, &values, accessor->sparse_count, &accessor->sparse_values);
}

static bool read_format(const json_node *source, const char *use, gltf_shape shape,
                        gltf_accessor *accessor) {
    static const char *const types[] = {"", "SCALAR", "VEC2", "VEC3", "VEC4"};
    gltf_elements *dense = &accessor->dense;
    if (!gltf_integer(source, "count", -1, &accessor->count) ||
        !gltf_integer(source, "componentType", -1, &dense->component)) {
        return false;
    }
    const char *given = json_string_value(json_object_get(source->value, "type"));
    const char *wanted = "";
    for (int parts = 1; parts <= 4; parts++) {
        if (shape >> parts & 1) {
            wanted = types[parts];
            dense->parts = given && strcmp(given, wanted) == 0 ? parts : dense->parts;
        }
    }
    dense->normalized = json_is_true(json_object_get(source->value, "normalized"));
    accessor->is_quantized = dense->component != FLOAT;
    return (dense->parts && accessor->count && suits(dense->component, shape == GLTF_INDICES)) ||
           FAIL_AT(source, TIDE_ERROR_INPUT, "%s must be %s of %s, and not empty", use, wanted,
                   shape == GLTF_INDICES ? "unsigned integers" : "floats, bytes or shorts");
}

bool gltf_accessor_open(gltf_reader *gltf, const json_node *reference, gltf_shape shape,
                        gltf_accessor *accessor) {
    *accessor = (gltf_accessor){0};
    gltf_link link;
    if (!reference->value) {
        return true;
    }
    if (!gltf_follow(gltf, reference, "accessors", &link) ||
        !read_format(&link.item, reference->key, shape, accessor)) {
        return false;
    }
    accessor->index = link.item.index;
    const json_node sparse = node_member(&link.item, "sparse");
    if (sparse.value && !open_sparse(gltf, &sparse, accessor)) {
        return false;
    }
    if (json_object_get(link.item.value, "bufferView")) {
        return find_elements(gltf, &link.item, accessor->count, &accessor->dense);
    }
    return (uint64_t)accessor->count <= gltf->data_size ||
           FAIL_AT(&link.item, TIDE_ERROR_INPUT,
                   "%d elements do not fit a file of %" PRIu64 " bytes", accessor->count,
                   gltf->data_size);
}

static uint32_t bits_at(const gltf_elements *elements, size_t index, size_t part) {
    const size_t size = component_size(elements->component);
    uint32_t bits = 0;
    if (elements->first) {
        memcpy(&bits, elements->first + index * elements->stride + part * size, size);
    }
    return bits;
}

static float dequantize(const gltf_elements *elements, uint32_t bits) {
    const bool is_signed = elements->component == BYTE || elements->component == SHORT;
    const int32_t span = elements->component < SHORT ? 1 << 8 : 1 << 16;
    const int32_t greatest = (is_signed ? span / 2 : span) - 1;
    const float value = (float)((int32_t)bits > greatest ? (int32_t)bits - span : (int32_t)bits);
    return elements->normalized ? fmaxf(value / (float)greatest, -1) : value;
}

static void read_element(const gltf_elements *elements, size_t index, uint8_t *target) {
    const bool is_kept = elements->component == FLOAT || elements->parts == 1;
    for (size_t part = 0; part < (size_t)elements->parts; part++, target += sizeof(float)) {
        const uint32_t bits = bits_at(elements, index, part);
        if (is_kept) {
            memcpy(target, &bits, sizeof bits);
        } else {
            memcpy(target, &(float){dequantize(elements, bits)}, sizeof(float));
        }
    }
}

bool gltf_accessor_read(const gltf_reader *gltf, const gltf_accessor *accessor, void *target,
                        size_t pitch) {
    for (size_t i = 0; i < (size_t)accessor->count; i++) {
        read_element(&accessor->dense, i, (uint8_t *)target + i * pitch);
    }
    for (size_t i = 0; i < (size_t)accessor->sparse_count; i++) {
        const uint32_t place = bits_at(&accessor->sparse_places, i, 0);
        if (place >= (uint32_t)accessor->count) {
            return FAIL(gltf->root.error, TIDE_ERROR_INPUT,
                        "accessors[%zu].sparse: index %" PRIu32 " is out of range for %d elements",
                        accessor->index, place, accessor->count);
        }
        read_element(&accessor->sparse_values, i, (uint8_t *)target + place * pitch);
    }
    return true;
}
