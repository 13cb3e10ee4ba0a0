/* The surface that any stage's vertex half makes of its mesh, between the vertices too. It goes on
 * past the mesh's edges. */
#ifndef WATER_DISPLACED_SURFACE_H
#define WATER_DISPLACED_SURFACE_H

#include "frame/renderer.h"
#include "scene/motion/ocean.h"

/* In place of a number of steps: the sideways motion is undone fully. */
enum { UNTIL_SOLVED = -1 };

/* `points` holds triples of X, Z and time. `world` is left at the last point's time. A port may
 * undo the sideways motion by only so many `steps` back along it, or by none. */
bool displaced_surface_at(renderer *drawer, scene *world, int object, int steps, size_t count,
                          const double *points, ocean_sample *samples, failure *error);

#endif
