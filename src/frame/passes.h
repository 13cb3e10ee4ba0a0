/* What all of a frame's passes share: its camera and lights, and the record of each pass. */
#ifndef FRAME_PASSES_H
#define FRAME_PASSES_H

#include "frame/frame.h"

/* Ready for its passes, with no shadow map yet. */
frame frame_begin(renderer *drawer, const scene *world, const frame_request *request,
                  failure *error);

/* A pass through this camera, with one sample a pixel, and no draws or targets yet. */
pass pass_through(const frame *current, view camera);

/* Draws those kinds of object, and records the pass under `name`. `pictures` has an entry for each
 * object, if readers are drawn. */
bool run_pass(frame *current, pass *job, const char *name, unsigned kinds,
              const water_pictures *pictures);

bool draw_shadow_map(frame *current);

/* Draws a scene that has readers. `last` is the pass that writes the caller's layers. */
bool draw_with_readers(frame *current, pass *last);

#endif
