/* The scene format, told to people and to editors from the tables that read it. Each result is for
 * free(), or null on failure. */
#ifndef SCENE_DESCRIBE_DESCRIBE_H
#define SCENE_DESCRIBE_DESCRIBE_H

#include "scene/scene.h"

/* JSON Schema, draft 7. */
char *describe_schema(const stage_catalogue *stages, failure *error);

/* The parameters of one stage or generator, or with a null name of every stage. */
char *describe_parameters(const stage_catalogue *stages, const char *name, failure *error);

/* The uniforms of the scene's shaders. */
char *describe_uniforms(const scene *world, failure *error);

/* A small scene that shows the stage, and needs no other file. */
char *describe_starter(const char *stage, failure *error);

#endif
