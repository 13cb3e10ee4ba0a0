/* A scene that shows a .gdshader at once. */
#ifndef SCENE_STARTER_GODOT_STARTER_H
#define SCENE_STARTER_GODOT_STARTER_H

#include "scene/shaders/text_stage.h"

#include <jansson.h>

/* `path` is the shader's, as the scene will spell it. The document is for json_decref. */
bool godot_starter(const char *path, const text_stage *stage, json_t **document, failure *error);

#endif
