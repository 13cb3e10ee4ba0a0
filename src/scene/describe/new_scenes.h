/* Scenes to start from, with a shader of the user's own. */
#ifndef SCENE_DESCRIBE_NEW_SCENES_H
#define SCENE_DESCRIBE_NEW_SCENES_H

#include "base/files.h"
#include "scene/scene.h"

/* The least scene that loads a .gdshader, as its only object. Null on failure. */
scene *scene_of_shader(const char *path, const warning_sink *warnings, failure *error);

/* The text of a scene that shows it, to be saved as `scene_path`. For free(), or null on failure.
 */
char *scene_around_shader(const char *path, const char *scene_path, const warning_sink *warnings,
                          failure *error);

/* The effect's starter scene, and beside it its twin's two halves. It replaces no file. */
bool write_effect_as_shader(const char *effect, const char *path, const stage_catalogue *stages,
                            file_run *files, failure *error);

#endif
