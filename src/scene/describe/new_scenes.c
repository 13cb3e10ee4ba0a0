#include "scene/describe/new_scenes.h"

#include "base/strings.h"
#include "scene/describe/describe.h"
#include "scene/json_text.h"
#include "scene/load.h"
#include "scene/paths.h"
#include "scene/read/reader.h"
#include "scene/shaders/compiled_text.h"
#include "scene/shaders/text_stage.h"
#include "scene/shaders/twins.h"
#include "scene/starter/godot_starter.h"

#include <stdlib.h>
#include <string.h>

/* With a last newline. For free(), or null on failure. */
static char *file_text(const json_t *document, failure *error) {
    char *printed = json_print(document, JSON_INDENT(2));
    char *text = printed ? string_format("%s\n", printed) : NULL;
    free(printed);
    if (!text) {
        (void)FAIL_MEMORY(error);
    }
    return text;
}

scene *scene_of_shader(const char *path, const warning_sink *warnings, failure *error) {
    static const char place[] = "objects[0].shader: ";
    json_t *document = json_pack("{s{s[iii] s[iii]} s[{ss so s{s{s[ii]}}}]}", "camera", "position",
                                 0, 0, 1, "target", 0, 0, 0, "objects", "name", "shader", "shader",
                                 json_string_nocheck(path), "mesh", "plane", "size", 1, 1);
    char here[] = "";
    scene *world = document || FAIL_MEMORY(error)
                       ? read_scene(document, &(scene_source){.directory = here}, warnings, error)
                       : NULL;
    json_decref(document);
    /* The user wrote no such scene. */
    if (!world && strncmp(error->message, place, strlen(place)) == 0) {
        memmove(error->message, error->message + strlen(place),
                sizeof error->message - strlen(place));
    }
    return world;
}

/* Between two canonical paths. For free(); null when memory runs out. */
static char *way_between(const char *from, const char *to) {
    size_t shared = 0;
    for (size_t i = 0; from[i] && from[i] == to[i]; i++) {
        shared = from[i] == '/' ? i + 1 : shared;
    }
    char *way = strdup(to + shared);
    for (const char *slash = strchr(from + shared, '/'); way && slash;
         slash = strchr(slash + 1, '/')) {
        char *longer = string_format("../%s", way);
        free(way);
        way = longer;
    }
    return way;
}

static char *path_from_scene(const char *scene_path, const char *path, failure *error) {
    char *from = path_canonical(scene_path);
    char *to = from ? path_canonical(path) : NULL;
    char *way = to ? way_between(from, to) : NULL;
    if (!from) {
        failure_set(error, TIDE_ERROR_IO, "%s: its folder cannot be found", scene_path);
    } else if (!way) {
        (void)FAIL_MEMORY(error);
    }
    free(from);
    free(to);
    return way;
}

char *scene_around_shader(const char *path, const char *scene_path, const warning_sink *warnings,
                          failure *error) {
    scene *loaded = scene_of_shader(path, warnings, error);
    char *way = loaded ? path_from_scene(scene_path, path, error) : NULL;
    json_t *document = NULL;
    char *text = way && godot_starter(way, loaded->objects[0].text, &document, error)
                     ? file_text(document, error)
                     : NULL;
    json_decref(document);
    free(way);
    scene_free(loaded);
    return text;
}

static bool write_new(file_run *files, const char *path, const char *text, failure *error) {
    return path_is_file(path)
               ? FAIL(error, TIDE_ERROR_IO, "%s: the file exists, and init replaces none", path)
               : file_write(files, path, text, strlen(text), error);
}

/* Copies one built-in half to a file named after the scene, and points the shader at that. */
static bool write_half(json_t *keys, const char *half, const char *scene_path, file_run *files,
                       failure *error) {
    const char *built_in = json_string_value(json_object_get(keys, half));
    const size_t dropped = path_has_extension(scene_path, ".json") ? strlen(".json") : 0;
    char *path = string_format("%.*s%s", (int)(strlen(scene_path) - dropped), scene_path,
                               strrchr(built_in, '.'));
    const bool written =
        (path || FAIL_MEMORY(error)) && write_new(files, path, built_in_text(built_in), error) &&
        (json_object_set_new(keys, half, json_string(path_file_name(path))) == 0 ||
         FAIL(error, TIDE_ERROR_ARGUMENT, "%s: a scene can name only UTF-8 text", path));
    free(path);
    return written;
}

bool write_effect_as_shader(const char *effect, const char *path, const stage_catalogue *stages,
                            file_run *files, failure *error) {
    char *starter = describe_starter(effect, error);
    scene *world = starter
                       ? scene_load_text(&(scene_text){.text = starter, .length = strlen(starter)},
                                         stages, NULL, error)
                       : NULL;
    free(starter);
    /* A starter's effect is its last object. */
    const int last = world ? world->object_count - 1 : 0;
    json_t *document = world ? twins_document(world, world->objects[last].stage, error) : NULL;
    scene_free(world);
    json_t *entries = json_object_get(document, "objects");
    json_t *keys = json_object_get(json_array_get(entries, (size_t)last), "shader");
    bool written = document &&
                   (keys || FAIL(error, TIDE_ERROR_ARGUMENT, "%s has no twin in GLSL", effect)) &&
                   write_half(keys, "vertex", path, files, error) &&
                   write_half(keys, "fragment", path, files, error);
    for (int i = 0; written && i < last; i++) {
        json_t *other = json_object_get(json_array_get(entries, (size_t)i), "shader");
        written = !other ||
                  (json_object_set(other, "vertex", json_object_get(keys, "vertex")) == 0 &&
                   json_object_set(other, "fragment", json_object_get(keys, "fragment")) == 0) ||
                  FAIL_MEMORY(error);
    }
    char *text = written ? file_text(document, error) : NULL;
    written = text && write_new(files, path, text, error);
    free(text);
    json_decref(document);
    return written;
}
