/* An object's "instance_colors" and "instance_custom". */
#include "base/files.h"
#include "scene/read/reader.h"
#include "scene/scene_limits.h"
#include "scene/shaders/compiled_text.h"

#include <stdlib.h>
#include <string.h>

static const instance_data *from_bytes(const uint8_t *bytes, size_t size, failure *error) {
    const size_t stride = sizeof(float[4]);
    if (size % stride || size / stride > MAX_INSTANCES) {
        failure_set(error, TIDE_ERROR_INPUT,
                    "%zu bytes are not a whole number of instances, each of 4 floats (16 bytes)",
                    size);
        return NULL;
    }
    instance_data *data = instance_data_create((uint32_t)(size / stride));
    bool valid = data || FAIL_MEMORY(error);
    if (valid) {
        memcpy(data->values, bytes, size);
    }
    for (size_t i = 0; valid && i < size / sizeof(float); i++) {
        valid =
            isfinite(data->values[i / 4][i % 4]) ||
            FAIL(error, TIDE_ERROR_INPUT, "instance %zu has a number that is not finite", i / 4);
    }
    if (!valid) {
        asset_release(data);
    }
    return valid ? data : NULL;
}

static const instance_data *from_file(scene_reader *reader, const json_node *node) {
    const supplied_file *supplied = store_supplied(reader, ASSET_FILE, node);
    const char *path = supplied ? json_string_value(node->value) : store_path(reader, node);
    if (!path) {
        return NULL;
    }
    if (!supplied && !path_has_extension(path, ".f32")) {
        node_refuse(node, "a .f32 file");
        return NULL;
    }
    const instance_data *data = store_find(reader, ASSET_INSTANCE_DATA, path);
    byte_buffer file = {0};
    if (!data && supplied) {
        data = from_bytes(supplied->bytes, supplied->size, node->error);
    } else if (!data &&
               file_read(NULL, path, MAX_INSTANCES * sizeof(float[4]), &file, node->error)) {
        data = from_bytes(file.data, file.size, node->error);
    }
    free(file.data);
    asset_release(supplied);
    data = store_keep(reader, ASSET_INSTANCE_DATA, path, data, node->error);
    if (!data) {
        node_blame(node);
    }
    return data;
}

/* Lists of four, or one flat list. */
static const instance_data *from_list(const json_node *node) {
    static const field_spec number = {
        .presence = PARAM_REQUIRED, .low = -MAX_FLOAT_MAGNITUDE, .high = MAX_FLOAT_MAGNITUDE};
    const bool is_flat = json_is_number(json_array_get(node->value, 0));
    const size_t count = json_array_size(node->value) * (is_flat ? 1 : 4);
    if (!json_is_array(node->value) || count % 4) {
        node_refuse(node, "a .f32 file, or a list of four numbers for each instance");
        return NULL;
    }
    instance_data *data = instance_data_create((uint32_t)(count / 4));
    bool read = data || FAIL_MEMORY(node->error);
    for (size_t i = 0; read && i < count; i++) {
        const json_node item = node_item(node, is_flat ? i : i / 4);
        const json_node part = is_flat ? item : node_item(&item, i % 4);
        double value = 0;
        read = (is_flat || json_array_size(item.value) == 4 || REFUSE(&item, "four numbers")) &&
               field_read(&part, &number, &value);
        data->values[i / 4][i % 4] = (float)value;
    }
    if (!read) {
        asset_release(data);
    }
    return read ? data : NULL;
}

bool read_instance_data(const asset_site *site, const json_node *node, const instance_data **data) {
    const scene_object *object = site->object;
    if (!node->value || site->reader->rehearsing) {
        const uint64_t count = object->instances ? object->instances->count : 1;
        return !node->value || count_memory(site->reader, node, count * sizeof(float[4]));
    }
    if (!object->text) {
        return FAIL_AT(node, TIDE_ERROR_INPUT, "only a \"shader\" reads this, and a %s does not",
                       object->stage->name);
    }
    *data = json_is_string(node->value) ? from_file(site->reader, node) : from_list(node);
    const uint32_t count = object->instances ? object->instances->count : 1;
    return *data &&
           ((*data)->count == count ||
            FAIL_AT(node, TIDE_ERROR_INPUT, "it is for %u instances, and the object has %u",
                    (*data)->count, count));
}
