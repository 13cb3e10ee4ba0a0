/* A user's shader files, found and compiled. */
#ifndef SCENE_SHADERS_COMPILED_TEXT_H
#define SCENE_SHADERS_COMPILED_TEXT_H

#include "godot/godot.h"
#include "scene/scene.h"

#include <jansson.h>

enum { MAX_SHADER_FILES = 256, MAX_SHADER_FILE_BYTES = 1 << 22 };

/* A file that was supplied from memory. */
typedef struct {
    asset_header header;
    size_t size;
    uint8_t bytes[];
} supplied_file;

typedef struct compiled_text {
    asset_header header;
    shader *program;
    godot_shader *material; /* null unless it is a .gdshader */
    /* The .gdshader or the two halves, and then what they include. It owns all their parts. */
    shader_file files[MAX_SHADER_FILES];
    int file_count;
    /* For each name in an #include, its place among the files, or -1 if it meant several. */
    json_t *included;
} compiled_text;

typedef struct {
    const char *names[HALF_COUNT]; /* as the scene gives them; a .gdshader has only the first */
    const char *preambles[HALF_COUNT];
    const json_t *includes; /* optional: names in an #include, and the files that they mean */
    bool has_three_chunks;  /* three.js's includes that encode the output are there, and empty */
} text_request;

/* Records each file that it reads as an input of the source. Null on failure. */
const compiled_text *compile_text(const text_request *request, scene_source *source,
                                  const warning_sink *warnings, failure *error);

/* The text that the library holds under a name such as "tidemark/light.glsl", or null. */
const char *built_in_text(const char *name);

#endif
