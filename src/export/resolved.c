#include "export/resolved.h"

#include "base/json_build.h"
#include "export/names.h"
#include "export/shaders.h"
#include "scene/json_text.h"
#include "scene/load.h"
#include "scene/shaders/uniform_values.h"

#include <stdlib.h>
#include <string.h>

static bool set(json_t *object, const char *key, json_t *value) {
    return json_object_set_new(object, key, value) == 0;
}

static bool set_file(json_t *entry, const char *key, const void *asset, export_name name) {
    return !asset || set(entry, key, json_string(name.text));
}

static bool resolve_shader(const scene *world, int index, json_t *entry) {
    failure error;
    const json_node params = {.value = json_object_get(entry, "params"), .error = &error};
    json_t *given = json_object_get(entry, "shader");
    json_t *keys = json_is_object(given) ? json_incref(given) : json_object();
    return set(entry, "shader", with_shader_files(keys, world, index)) &&
           set(entry, "params", flatten_params(world->objects[index].stage, &params));
}

static bool resolve_object(const scene *world, int index, json_t *entry) {
    const scene_object *object = &world->objects[index];
    /* An endless sea is more than its vertices: it follows the camera. */
    const mesh *shape = object->endless_step > 0 ? NULL : object->mesh;
    bool resolved = set_file(entry, "mesh", shape, mesh_name(world, index)) &&
                    set_file(entry, "instances", object->instances, instances_name(world, index)) &&
                    set_file(entry, "instance_colors", object->instance_colors,
                             instance_colors_name(world, index)) &&
                    set_file(entry, "instance_custom", object->instance_custom,
                             instance_custom_name(world, index)) &&
                    (!object->text || resolve_shader(world, index, entry));
    for (int i = 0; resolved && i < object->stage->param_count; i++) {
        resolved = !object->values[i].texture ||
                   set(json_object_get(entry, "params"), object->stage->params[i].name,
                       texture_json(world, index, i));
    }
    return resolved;
}

json_t *texture_json(const scene *world, int object, int param) {
    const param_value *value = &world->objects[object].values[param];
    json_t *keys =
        json_pack("{ss ss ss}", "file", texture_name(world, object, param, 0).text, "filter",
                  texture_filter_names[value->filter], "wrap", texture_wrap_names[value->wrap]);
    if (!world->objects[object].text) {
        return keys;
    }
    keys = with(with(keys, "srgb", json_boolean(value->srgb)), "layers",
                json_integer(value->texture->layers));
    if (value->is_srgb_format) {
        keys = with(keys, "srgb_format", json_true());
    }
    const text_stage *text = world->objects[object].text;
    const sampler_hints *hints = &text->sources[text->schema.params[param].variable].hints;
    if (hints->is_godots && hints->is_color && !value->srgb) {
        keys = with(keys, "linear_format", json_true());
    }
    if (!value->texture->next_level) {
        return keys;
    }
    json_t *mips = json_array();
    int level = 0;
    for (const texture *mip = value->texture->next_level; mip; mip = mip->next_level) {
        mips = followed_by(mips, json_string(texture_name(world, object, param, ++level).text));
    }
    return with(keys, "mips", mips);
}

json_t *resolved_scene_of(const scene *world) {
    char *text = scene_document(world);
    failure error;
    json_t *root = text ? json_parse(text, strlen(text), &error) : NULL;
    free(text);
    for (int i = 0; root && i < world->object_count; i++) {
        if (!resolve_object(world, i,
                            json_array_get(json_object_get(root, "objects"), (size_t)i))) {
            json_decref(root);
            root = NULL;
        }
    }
    return root;
}
