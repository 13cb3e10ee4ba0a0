#include "scene/shaders/compiled_text.h"

#include "base/files.h"
#include "base/strings.h"
#include "base/system.h"
#include "scene/paths.h"
#include "scene/read/reader.h"

#include <stdlib.h>
#include <string.h>

#define PROJECT_PREFIX "res://"

typedef struct {
    const text_request *request;
    scene_source *source;
    compiled_text *code;
    failure *error;
} file_finder;

static void free_const(const void *memory) {
    const union {
        const void *shared;
        void *owned;
    } pointer = {memory};
    free(pointer.owned);
}

static void clear(void *asset) {
    compiled_text *code = asset;
    if (code->material) {
        godot_free(code->material);
    } else {
        shader_free(code->program);
    }
    for (int i = 0; i < code->file_count; i++) {
        free_const(code->files[i].name);
        free_const(code->files[i].bytes);
        free_const(code->files[i].preamble);
    }
    json_decref(code->included);
}

/* Here and below, the result is a place among the files, or -1 on failure. */
static int add_file(const file_finder *finder, const char *name, const void *bytes, size_t size) {
    compiled_text *code = finder->code;
    if (code->file_count == MAX_SHADER_FILES || size > MAX_SHADER_FILE_BYTES) {
        failure_set(finder->error, TIDE_ERROR_LIMIT,
                    "%s: a shader is at most %d files, each of at most %d bytes", name,
                    MAX_SHADER_FILES, MAX_SHADER_FILE_BYTES);
        return -1;
    }
    char *copy = calloc(1, size + 1);
    shader_file *file = &code->files[code->file_count++];
    *file = (shader_file){.name = strdup(name), .bytes = copy, .size = size};
    if (!copy || !file->name) {
        (void)FAIL_MEMORY(finder->error);
        return -1;
    }
    memcpy(copy, bytes, size);
    return code->file_count - 1;
}

/* Null bytes if there is none. */
static shader_file in_memory(const file_finder *finder, const char *name) {
    const supplied_file *supplied = asset_table_find(&finder->source->supplied, ASSET_FILE, name);
    if (supplied) {
        return (shader_file){.name = name, .bytes = supplied->bytes, .size = supplied->size};
    }
    const bool is_empty_chunk =
        finder->request->has_three_chunks &&
        (strcmp(name, "tonemapping_fragment") == 0 || strcmp(name, "colorspace_fragment") == 0);
    const char *text = is_empty_chunk ? "\n" : built_in_text(name);
    return (shader_file){.name = name, .bytes = text, .size = text ? strlen(text) : 0};
}

static bool is_same_file(const char *first, const char *second) {
    file_facts a;
    file_facts b;
    return system_facts(first, &a) && system_facts(second, &b) && a.device == b.device &&
           a.number == b.number;
}

/* The halves have places of their own, even when one file holds both. */
static int find_known(const file_finder *finder, const char *name, bool is_on_disk) {
    const compiled_text *code = finder->code;
    const int first_files = finder->request->names[FRAGMENT_HALF] ? HALF_COUNT : 1;
    for (int i = 0; code->file_count >= first_files && i < code->file_count; i++) {
        const char *known = code->files[i].name;
        if (is_on_disk ? !in_memory(finder, known).bytes && is_same_file(known, name)
                       : strcmp(known, name) == 0) {
            return i;
        }
    }
    return -1;
}

static int open_on_disk(const file_finder *finder, const char *folder, const char *name) {
    if (!finder->source->directory) {
        failure_set(finder->error, TIDE_ERROR_INPUT,
                    "no file \"%s\" was supplied, and this scene has no folder to read files from",
                    name);
        return -1;
    }
    char *path = path_resolve(folder, name, finder->error);
    int place = path ? find_known(finder, path, true) : -1;
    byte_buffer file;
    if (path && place < 0 && file_read(NULL, path, MAX_SHADER_FILE_BYTES, &file, finder->error)) {
        place = source_add_input(finder->source, path, finder->error)
                    ? add_file(finder, path, file.data, file.size)
                    : -1;
        free(file.data);
    }
    free(path);
    return place;
}

static int open_in_memory(const file_finder *finder, shader_file file) {
    const int known = find_known(finder, file.name, false);
    return known >= 0 ? known : add_file(finder, file.name, file.bytes, file.size);
}

static int open_from_scene(const file_finder *finder, const char *name) {
    const shader_file file = in_memory(finder, name);
    return file.bytes ? open_in_memory(finder, file)
                      : open_on_disk(finder, finder->source->directory, name);
}

/* The nearest folder, from the file's own upward, that has a project.godot; or else its own. */
static char *project_folder(const char *file, failure *error) {
    char *folder = path_directory(file, error);
    char *own = folder ? string_format("%s.", folder) : NULL;
    char *above = own ? path_canonical(own) : NULL;
    bool enough_memory = above;
    free(own);
    for (char *end = above ? strchr(above, '\0') : NULL; enough_memory && end;
         end = strrchr(above, '/')) {
        *end = '\0';
        char *marker = string_format("%s/project.godot", above);
        enough_memory = marker;
        if (marker && path_is_file(marker)) {
            marker[strlen(above) + 1] = '\0';
            free(folder);
            folder = marker;
            break;
        }
        free(marker);
    }
    free(above);
    if (!enough_memory) {
        free(folder);
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    return folder;
}

static int open_beside(const file_finder *finder, const char *name, const char *includer) {
    const bool in_project = strncmp(name, PROJECT_PREFIX, strlen(PROJECT_PREFIX)) == 0;
    const char *start = in_project ? finder->code->files[0].name : includer;
    const char *rest = in_project ? name + strlen(PROJECT_PREFIX) : name;
    const bool is_on_disk = !in_memory(finder, start).bytes;
    char *folder = in_project && is_on_disk ? project_folder(start, finder->error)
                                            : path_directory(start, finder->error);
    char *joined = folder ? string_format("%s%s", folder, rest) : NULL;
    int place = -1;
    if (!joined) {
        (void)FAIL_MEMORY(finder->error);
    } else if (in_memory(finder, joined).bytes) {
        place = open_from_scene(finder, joined);
    } else if (in_memory(finder, name).bytes) {
        place = open_from_scene(finder, name);
    } else {
        place = is_on_disk ? open_on_disk(finder, folder, rest) : open_from_scene(finder, joined);
    }
    free(joined);
    free(folder);
    return place;
}

static bool find_include(void *user, const char *name, const char *includer, shader_file *found,
                         failure *error) {
    file_finder finder = *(const file_finder *)user;
    finder.error = error;
    const char *meant = json_string_value(json_object_get(finder.request->includes, name));
    const int place =
        meant ? open_from_scene(&finder, meant) : open_beside(&finder, name, includer);
    if (place < 0) {
        return false;
    }
    *found = finder.code->files[place];
    found->preamble = NULL;
    const json_t *earlier = json_object_get(finder.code->included, name);
    const bool agrees = !earlier || json_integer_value(earlier) == place;
    return json_object_set_new_nocheck(finder.code->included, name,
                                       json_integer(agrees ? place : -1)) == 0 ||
           FAIL_MEMORY(error);
}

static bool open_halves(const file_finder *finder) {
    const text_request *request = finder->request;
    for (int half = 0; half < HALF_COUNT && request->names[half]; half++) {
        if (open_from_scene(finder, request->names[half]) < 0) {
            return false;
        }
        const char *preamble = request->preambles[half];
        finder->code->files[half].preamble = preamble ? strdup(preamble) : NULL;
        if (preamble && !finder->code->files[half].preamble) {
            return FAIL_MEMORY(finder->error);
        }
    }
    return true;
}

const compiled_text *compile_text(const text_request *request, scene_source *source,
                                  const warning_sink *warnings, failure *error) {
    compiled_text *code = asset_create(sizeof *code);
    if (code) {
        code->header.clear = clear;
        code->included = json_object();
    }
    file_finder finder = {request, source, code, error};
    const shader_includes includes = {find_include, &finder};
    if (code && code->included ? open_halves(&finder) : FAIL_MEMORY(error)) {
        if (request->names[FRAGMENT_HALF]) {
            code->program = shader_compile(code->files, &includes, warnings, error);
        } else {
            code->material = godot_compile(code->files, &includes, warnings, error);
            code->program = code->material ? code->material->program : NULL;
        }
    }
    const translator_ways ways = {GODOT_RENAMED_PREFIX, GODOT_READER_PREFIX, godot_features};
    if (!code || !code->program ||
        (code->material &&
         !shader_restore_source(code->program, code->files, code->file_count, ways, error))) {
        asset_release(code);
        return NULL;
    }
    return code;
}
