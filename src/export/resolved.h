/* The scene.json of an export: the scene's own document, pointed at the exported files. */
#ifndef EXPORT_RESOLVED_H
#define EXPORT_RESOLVED_H

#include "scene/scene.h"

#include <jansson.h>

/* Both are null when memory runs out. */
json_t *resolved_scene_of(const scene *world);
/* The value of a texture parameter there. */
json_t *texture_json(const scene *world, int object, int param);

#endif
