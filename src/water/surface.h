/* One object's water heights, whether it is a built-in ocean or has a user's shader. */
#ifndef WATER_SURFACE_H
#define WATER_SURFACE_H

#include "water/displaced_surface.h"

typedef struct {
    renderer *drawer;
    scene *world; /* its own copy */
    int object;
    tide_water_method method;
    int steps; /* UNTIL_SOLVED, unless a port's mistake is being tried */
} water_surface;

/* With no name, the first ocean answers, or else the first object with a shader. Close it even
 * after a failure. */
bool water_surface_open(water_surface *water, renderer *drawer, const scene *world,
                        const char *name, tide_water_method method, const warning_sink *warnings,
                        failure *error);
void water_surface_close(water_surface *water);

/* `points` holds triples of X, Z and time. With TIDE_WATER_ORIGINAL, `ambiguous` marks a point at
 * which the script reads out of bounds. */
bool water_surface_at(const water_surface *water, size_t count, const double *points,
                      ocean_sample *samples, failure *error);

/* Tells the user what the marked samples mean, if there are any. */
void warn_of_marked_samples(const water_surface *water, size_t count, const ocean_sample *samples,
                            const warning_sink *warnings);

#endif
