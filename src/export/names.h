/* What the files of an export are called. An asset that objects share is named after the first to
 * use it. A name starts with that object's place in the scene, so no two collide, and holds only
 * letters, digits and "-_.", so it is safe in any file system and in a URL. */
#ifndef EXPORT_NAMES_H
#define EXPORT_NAMES_H

#include "scene/scene.h"

typedef struct {
    char text[160];
    bool first_use; /* false: an earlier object or parameter has the same file */
} export_name;

export_name mesh_name(const scene *world, int object);
export_name instances_name(const scene *world, int object);
export_name instance_colors_name(const scene *world, int object);
export_name instance_custom_name(const scene *world, int object);
/* Levels after 0 are the mips that the scene supplied. */
export_name texture_name(const scene *world, int object, int param, int level);
export_name shader_file_name(const scene *world, int object, int file);
export_name bias_table_name(const scene *world, int object);
export_name displaced_name(const scene *world, int object);

#endif
