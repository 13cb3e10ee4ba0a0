#include "export/names.h"

#include "base/system.h"
#include "scene/shaders/text_stage.h"

#include <stdio.h>
#include <string.h>

enum { STEM_CAPACITY = 41 };

typedef struct {
    char text[STEM_CAPACITY];
} safe_name;

static safe_name made_safe(const char *name, const char *also_safe) {
    static const char safe[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-";
    safe_name result;
    (void)snprintf(result.text, sizeof result.text, "%s", name);
    for (char *letter = result.text; *letter; letter++) {
        if (!strchr(safe, *letter) && !strchr(also_safe, *letter)) {
            *letter = '_';
        }
    }
    return result;
}

__attribute__((format(printf, 4, 5))) static export_name
name_of(const scene *world, int object, bool first_use, const char *format, ...) {
    const scene_object *owner = &world->objects[object];
    const bool unnamed = strncmp(owner->name, "objects[", strlen("objects[")) == 0;
    export_name name = {.first_use = first_use};
    const size_t used =
        (size_t)snprintf(name.text, sizeof name.text, "%d-%s.", object,
                         made_safe(unnamed ? owner->stage->name : owner->name, "").text);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(name.text + used, sizeof name.text - used, format, arguments);
    va_end(arguments);
    return name;
}

export_name mesh_name(const scene *world, int object) {
    int first = 0;
    while (world->objects[first].mesh != world->objects[object].mesh) {
        first++;
    }
    return name_of(world, first, first == object, "mesh.glb");
}

export_name instances_name(const scene *world, int object) {
    int first = 0;
    while (world->objects[first].instances != world->objects[object].instances) {
        first++;
    }
    return name_of(world, first, first == object, "instances.f32");
}

export_name instance_colors_name(const scene *world, int object) {
    int first = 0;
    while (world->objects[first].instance_colors != world->objects[object].instance_colors) {
        first++;
    }
    return name_of(world, first, first == object, "instance_colors.f32");
}

export_name instance_custom_name(const scene *world, int object) {
    int first = 0;
    while (world->objects[first].instance_custom != world->objects[object].instance_custom) {
        first++;
    }
    return name_of(world, first, first == object, "instance_custom.f32");
}

/* A shader's names may differ only in case, or not be safe, so they get a number too. */
static export_name level_name(const scene *world, int object, int param, int level,
                              bool first_use) {
    const scene_object *user = &world->objects[object];
    const char *name = user->stage->params[param].name;
    const char *extension = user->values[param].texture->bits == 32 ? "exr" : "png";
    return level        ? name_of(world, object, first_use, "%d-%s.mip%d.%s", param,
                                  made_safe(name, "").text, level, extension)
           : user->text ? name_of(world, object, first_use, "%d-%s.%s", param,
                                  made_safe(name, "").text, extension)
                        : name_of(world, object, first_use, "%s.%s", name, extension);
}

export_name texture_name(const scene *world, int object, int param, int level) {
    const texture *wanted = world->objects[object].values[param].texture;
    for (int first = 0;; first++) {
        const scene_object *user = &world->objects[first];
        for (int i = 0; i < user->stage->param_count; i++) {
            if (user->values[i].texture == wanted) {
                return level_name(world, first, i, level, first == object && i == param);
            }
        }
    }
}

export_name shader_file_name(const scene *world, int object, int file) {
    const text_stage *text = world->objects[object].text;
    int first = 0;
    while (!world->objects[first].text || world->objects[first].text->code != text->code) {
        first++;
    }
    /* The end of a long name is kept, for its extension. */
    const char *name = path_file_name(text->files[file].name);
    const size_t excess = strlen(name) < STEM_CAPACITY ? 0 : strlen(name) + 1 - STEM_CAPACITY;
    return name_of(world, first, first == object, "shader%d-%s", file,
                   made_safe(name + excess, ".").text);
}

export_name bias_table_name(const scene *world, int object) {
    return name_of(world, object, true, "bias_table.f32");
}

export_name displaced_name(const scene *world, int object) {
    return name_of(world, object, true, "displaced.f32");
}
