/* The height and normal of either ocean above a place in the world. The answer is for the smooth
 * surface that the stage's formula describes, of which the drawn mesh is a faceted copy, and it
 * goes on past the mesh's edges. */
#ifndef SCENE_MOTION_OCEAN_H
#define SCENE_MOTION_OCEAN_H

#include "scene/motion/noise_surface.h"
#include "scene/motion/waves.h"

typedef enum { NOT_AN_OCEAN, OCEAN_NOISE, OCEAN_GERSTNER } ocean_kind;

/* Borrows from the object, and is valid while that is unchanged. */
typedef struct {
    const scene_object *object;
    ocean_kind kind;
    wave_train waves;
    noise_surface noise;
    double rest_level; /* the Y of the mesh, in its own space */
    dvec3 low, high;   /* the mesh's bounds there; only set for an ocean with instances */
} ocean;

typedef struct {
    double height; /* world Y; of the top surface where there are several */
    dvec3 normal;
    bool ambiguous; /* a loop puts several surfaces here */
} ocean_sample;

ocean_kind ocean_kind_of(const scene_object *object);

/* From the mesh of one of its instances to the world; 0 if it has none. */
affine ocean_tile_model(const scene_object *object, uint32_t tile);

/* Refuses an object that has no one height: another stage, a mesh that is not flat, or one that
 * stands on its edge. The other functions need an object that passes. */
bool ocean_validate(const scene_object *object, failure *error);

void ocean_open(ocean *sea, const scene_object *object);
ocean_sample ocean_at(const ocean *sea, double x, double z, double time);

/* The seconds after which the surface repeats. 0 if it never moves, and INFINITY if it does not
 * repeat within MAX_PERIOD_CYCLES of its slowest wave. */
enum { MAX_PERIOD_CYCLES = 1000 };
double ocean_period(const ocean *sea);

#endif
