/* Turns an object with a user's shader into a draw: its inputs are bound, and its plans made. */
#ifndef FRAME_SHADER_DRAWS_H
#define FRAME_SHADER_DRAWS_H

#include "frame/frame.h"
#include "scene/shaders/engine_inputs.h"

/* `call` has its object, geometry, number and states already. `pictures` may be null. */
bool prepare_shader_draw(frame *current, const pass *job, shader_pass purpose,
                         const water_pictures *pictures, draw *call);

/* Frees what was made for the draws so far. False if a loop of one of them passed its limit. */
bool finish_shader_draws(frame *current);

#endif
