#include "scene/scene.h"

#include <stdlib.h>
#include <string.h>

param_value *object_param(const scene_object *object, const char *name) {
    const int place = stage_find_param(object->stage, name);
    return place >= 0 ? &object->values[place] : NULL;
}

param_value *object_role(const scene_object *object, param_role role, int nth) {
    for (int i = 0; i < object->stage->param_count; i++) {
        if (object->stage->params[i].role == role && nth-- == 0) {
            return &object->values[i];
        }
    }
    return NULL;
}

scene_object *scene_find_object(const scene *world, const char *name) {
    for (int i = 0; i < world->object_count; i++) {
        if (strcmp(world->objects[i].name, name) == 0) {
            return &world->objects[i];
        }
    }
    return NULL;
}

static void *duplicate(const void *data, size_t size) {
    void *copy = calloc(1, size ? size : 1);
    return copy && size ? memcpy(copy, data, size) : copy;
}

/* Even on failure, `copy` owns all that it points to. */
static bool object_copy(scene_object *copy, const scene_object *original) {
    const int count = original->stage->param_count;
    *copy = *original;
    asset_retain(copy->mesh);
    asset_retain(copy->instances);
    asset_retain(copy->instance_colors);
    asset_retain(copy->instance_custom);
    asset_retain(copy->text);
    copy->name = strdup(original->name);
    copy->values = duplicate(original->values, (size_t)count * sizeof *copy->values);
    bool whole = copy->name && copy->values;
    for (int i = 0; copy->values && i < count; i++) {
        param_value *value = &copy->values[i];
        asset_retain(value->texture);
        if (value->waves) {
            value->waves = duplicate(value->waves, (size_t)value->wave_count * sizeof(wave));
            whole = whole && value->waves;
        }
        if (value->list) {
            const size_t numbers = (size_t)param_number_count(&original->stage->params[i]);
            value->list = duplicate(value->list, numbers * sizeof *value->list);
            whole = whole && value->list;
        }
    }
    return whole;
}

scene *scene_copy(const scene *original) {
    scene *copy = duplicate(original, sizeof *original);
    if (!copy) {
        return NULL;
    }
    asset_retain(copy->motion);
    asset_retain(copy->source);
    copy->object_count = 0;
    copy->objects = calloc((size_t)original->object_count + 1, sizeof *copy->objects);
    bool whole = copy->objects;
    for (int i = 0; whole && i < original->object_count; i++) {
        whole = object_copy(&copy->objects[copy->object_count++], &original->objects[i]);
    }
    if (!whole) {
        scene_free(copy);
        return NULL;
    }
    return copy;
}

static void object_clear(scene_object *object) {
    for (int i = 0; object->values && i < object->stage->param_count; i++) {
        asset_release(object->values[i].texture);
        free(object->values[i].waves);
        free(object->values[i].list);
    }
    free(object->values);
    free(object->name);
    asset_release(object->mesh);
    asset_release(object->instances);
    asset_release(object->instance_colors);
    asset_release(object->instance_custom);
    asset_release(object->text);
}

void scene_clear_objects(scene *world) {
    for (int i = 0; i < world->object_count; i++) {
        object_clear(&world->objects[i]);
    }
    free(world->objects);
    world->objects = NULL;
    world->object_count = 0;
}

static void source_release(scene_source *source) {
    if (!source || atomic_fetch_sub(&source->header.references, 1) > 1) {
        return;
    }
    for (size_t i = 0; i < source->input_count; i++) {
        free(source->inputs[i]);
    }
    free(source->inputs);
    free(source->path);
    free(source->directory);
    free(source->document);
    free(source->warned);
    free(source->edits);
    asset_table_clear(&source->supplied);
    asset_table_clear(&source->loaded);
    free(source);
}

void scene_free(scene *world) {
    if (!world) {
        return;
    }
    scene_clear_objects(world);
    asset_release(world->motion);
    source_release(world->source);
    free(world);
}
