/* The lines that a scene puts before its GLSL: definitions, and three.js's declarations. */
#ifndef SCENE_SHADERS_PREAMBLE_H
#define SCENE_SHADERS_PREAMBLE_H

#include "scene/fields.h"
#include "shader/shader.h"

/* With GLSL 3, the text declares its own output. */
typedef enum { PREFIX_NONE, PREFIX_THREE, PREFIX_THREE_GLSL3 } text_prefix;

/* `defines` may be absent. Each result is for free(), even on failure. */
bool make_preambles(const json_node *defines, text_prefix prefix, const json_t *object,
                    char *preambles[HALF_COUNT]);

#endif
