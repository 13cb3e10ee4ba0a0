/* The surface of a gerstner_ocean in its own space, in double precision. */
#ifndef SCENE_MOTION_WAVES_H
#define SCENE_MOTION_WAVES_H

#include "scene/scene.h"

/* A Gerstner wave carries points round circles. A sine wave is the same with no sway. */
typedef struct {
    double x, z; /* the unit direction */
    double wavelength;
    double frequency;  /* turns a second */
    double rise, sway; /* amplitudes: upward, and along the direction */
} wave_term;

typedef struct {
    wave_term terms[2 * MAX_WAVES];
    int count;
} wave_train;

typedef struct {
    dvec3 displacement;
    dvec3 tangent, binormal; /* the displaced point's derivatives by the rest point's X and Z */
} wave_point;

/* Its first list of that type, or an empty one. */
const param_value *object_waves(const scene_object *object, param_type type);

void wave_train_of(const scene_object *object, wave_train *train);

/* The most that the waves can squeeze the surface in any one direction. Crests can loop exactly
 * when this is above 1. It is the sum of the steepnesses if all waves run along one line, and less
 * if they cross. */
double wave_train_pinch(const wave_train *train);

/* A line that rises through (x, 0, z), moving by (lean_x, lean_z) for each unit of Y. The world's
 * vertical leans like this in the space of a tilted ocean. */
typedef struct {
    double x, z, lean_x, lean_z;
} plumb_line;

typedef struct {
    wave_point lowest, highest;
    bool complete; /* false: the waves are too tangled to be sure that no crossing was missed */
} wave_crossings;

wave_crossings wave_train_cross(const wave_train *train, plumb_line line, double time);

#endif
