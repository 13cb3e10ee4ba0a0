/* Turns a scene's objects into the rasterizer's draws. They last until the next call of either
 * function, or until finish_shader_draws. */
#ifndef FRAME_DRAWS_H
#define FRAME_DRAWS_H

#include "frame/frame.h"

/* Gives the pass, whose camera and targets are set, the draws of these kinds of object and its
 * backdrop. */
bool list_draws(frame *current, pass *job, unsigned kinds, const water_pictures *pictures);

/* One object's draw, for its vertices alone, so its geometry need not be cut. Null on failure. */
const draw *single_draw(frame *current, const pass *job, int object,
                        const clustered_mesh *geometry);

#endif
