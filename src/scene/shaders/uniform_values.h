/* A shader's uniforms as a scene file writes them. */
#ifndef SCENE_SHADERS_UNIFORM_VALUES_H
#define SCENE_SHADERS_UNIFORM_VALUES_H

#include "scene/fields.h"
#include "scene/shaders/text_stage.h"

/* A new object with one key for each parameter that is given: structs and arrays of samplers are
 * taken apart, so that {"lights": [{"color": 1}]} becomes {"lights[0].color": 1}. Refuses an
 * unknown name. Null on failure. */
json_t *flatten_params(const stage_schema *stage, const json_node *params);

/* Any parameter but a sampler. An absent node gives the default. */
bool read_uniform(const text_stage *text, int param, const json_node *node, param_value *value);

/* A whole value, and one number of it. Null when memory runs out. */
json_t *uniform_json(const param_spec *param, const double *numbers);
json_t *scalar_json(const param_spec *param, double number);

#endif
