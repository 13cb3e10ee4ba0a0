/* Matching a shader's variables to what the renderer provides. */
#ifndef SCENE_SHADERS_INPUT_NAMES_H
#define SCENE_SHADERS_INPUT_NAMES_H

#include "scene/shaders/engine_inputs.h"
#include "scene/suggest.h"
#include "shader/shader.h"

#define ENGINE_PREFIX "tide_"

bool has_engine_prefix(const char *name);

/* The input of that role which a name means, or ENGINE_NOTHING. `is_explicit` says that the name is
 * known to mean one, so that none needs the prefix. */
engine_input engine_input_named(const char *name, variable_role role, bool is_explicit);

/* Offers the name of each input of that role. */
void offer_engine_inputs(suggestion *hint, variable_role role);

/* Without the prefix; and as GLSL spells it. */
const char *engine_input_name(engine_input input);
const char *engine_input_type(engine_input input);

bool engine_input_fits(engine_input input, const shader_variable *variable);

typedef struct {
    char text[48];
} type_name;

/* As GLSL spells it: "mat3x2", "ivec2[4]". */
type_name variable_type_name(const shader_variable *variable);

#endif
