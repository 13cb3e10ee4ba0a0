/* Gives a shader's samplers their textures: parameters, defaults and the engine's own pictures. */
#ifndef FRAME_SHADER_TEXTURES_H
#define FRAME_SHADER_TEXTURES_H

#include "frame/frame.h"
#include "raster/texturing/bound_texture.h"
#include "shader/plan.h"

/* A parameter's texture, if it has one. `hints` is null for a built-in stage. False only when
 * memory runs out. */
bool bind_parameter(frame *current, const param_value *value, const sampler_hints *hints,
                    bool is_color, sampler *to);

/* Fills an entry of `bound` and of `sizes` for each of the program's sampler words. `pictures` may
 * be null. False only when memory runs out. */
bool bind_shader_textures(frame *current, const pass *job, const scene_object *object,
                          const water_pictures *pictures, bound_texture *bound,
                          sampler_size *sizes);

#endif
