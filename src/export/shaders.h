/* An object's own shader in an export. Each JSON result is null when memory runs out. */
#ifndef EXPORT_SHADERS_H
#define EXPORT_SHADERS_H

#include "scene/shaders/text_stage.h"

#include <jansson.h>

/* An export has no folders, so it refuses a name in an #include that means several files. */
bool check_includes(const scene *world, int object, failure *error);

/* Points the keys of a scene's "shader" at the exported files. */
json_t *with_shader_files(json_t *keys, const scene *world, int object);

/* For uniforms.json: its files, states and inputs; and its uniforms as the program gets them. */
json_t *shader_json(const scene *world, int object);
json_t *shader_uniforms_json(const scene *world, const scene_object *object);

#endif
