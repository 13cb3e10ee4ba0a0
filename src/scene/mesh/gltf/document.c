/* Links, numbers and extensions in a glTF file's JSON. */
#include "scene/mesh/gltf/gltf.h"

#include "base/maths.h"

#include <limits.h>
#include <string.h>

bool gltf_integer(const json_node *parent, const char *key, int fallback, int *result) {
    const json_node node = node_member(parent, key);
    const field_spec field = {key, FIELD_INTEGER, fallback < 0 ? PARAM_REQUIRED : PARAM_HAS_DEFAULT,
                              .high = INT_MAX, .initial = {fallback}};
    return field_read(&node, &field, result);
}

bool gltf_follow(const gltf_reader *gltf, const json_node *reference, const char *list,
                 gltf_link *link) {
    link->list = node_member(&gltf->root, list);
    const size_t count = json_array_size(link->list.value);
    const double index = json_number_value(reference->value);
    if (!json_is_number(reference->value) || index < 0 || index >= (double)count) {
        return REFUSE(reference, "an index in range of the %zu %s", count, list);
    }
    link->item = node_item(&link->list, (size_t)index);
    return json_is_object(link->item.value) || REFUSE(&link->item, "an object");
}

size_t gltf_count(const gltf_reader *gltf, const char *list) {
    return json_array_size(json_object_get(gltf->root.value, list));
}

bool gltf_numbers(const json_node *parent, const char *key, size_t count, double *numbers) {
    const json_node list = node_member(parent, key);
    bool valid = !list.value || json_array_size(list.value) == count;
    for (size_t i = 0; valid && list.value && i < count; i++) {
        valid = json_is_number(json_array_get(list.value, i));
        numbers[i] = json_number_value(json_array_get(list.value, i));
    }
    return valid || REFUSE(&list, "a list of %zu numbers", count);
}

json_node gltf_extension(const json_node *owner, const char *name) {
    json_node extension = node_member(owner, name);
    extension.value = json_object_get(json_object_get(owner->value, "extensions"), name);
    return extension;
}

bool gltf_requires(const gltf_reader *gltf, const char *extension) {
    const json_t *required = json_object_get(gltf->root.value, "extensionsRequired");
    for (size_t i = 0; i < json_array_size(required); i++) {
        const char *name = json_string_value(json_array_get(required, i));
        if (name && strcmp(name, extension) == 0) {
            return true;
        }
    }
    return false;
}

static bool has_any_of(const char *name, const char *const *words, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (strstr(name, words[i])) {
            return true;
        }
    }
    return false;
}

/* Vendors name an extension for its subject. One that the file does not require has a fallback in
 * the file, but for a few subjects that fallback has another shape or place. */
static bool is_supported(const char *name, bool required) {
    static const char *const honoured[] = {"EXT_mesh_gpu_instancing", "EXT_meshopt_compression",
                                           "KHR_mesh_quantization", "KHR_node_visibility"};
    static const char *const moving[] = {"_RTC",       "billboard",   "displacement",
                                         "instancing", "subdivision", "quantized_attributes"};
    static const char *const harmless[] = {
        "material", "texture",  "light",         "technique",    "animation",
        "audio",    "camera",   "xmp",           "physics",      "collision",
        "_shapes",  "metadata", "interactivity", "hoverability", "selectability"};
    return has_any_of(name, honoured, COUNT_OF(honoured)) ||
           (!has_any_of(name, moving, COUNT_OF(moving)) &&
            (!required || has_any_of(name, harmless, COUNT_OF(harmless))));
}

static bool check_extensions(const gltf_reader *gltf, bool required) {
    const json_node list =
        node_member(&gltf->root, required ? "extensionsRequired" : "extensionsUsed");
    for (size_t i = 0; i < json_array_size(list.value); i++) {
        const json_node extension = node_item(&list, i);
        const char *name = json_string_value(extension.value);
        if (name && !is_supported(name, required)) {
            return REFUSE(&extension, "supported; export the mesh %s",
                          strstr(name, "_compression")
                              ? "without compression, or with EXT_meshopt_compression"
                              : "without it, since it may change the geometry");
        }
    }
    return true;
}

bool gltf_check_support(const gltf_reader *gltf) {
    const json_node asset = node_member(&gltf->root, "asset");
    const json_node version = node_member(&asset, "version");
    const char *text = json_string_value(version.value);
    if (!text || strncmp(text, "2.", 2) != 0) {
        return REFUSE(&version, "glTF version \"2.0\"");
    }
    return check_extensions(gltf, true) && check_extensions(gltf, false);
}
