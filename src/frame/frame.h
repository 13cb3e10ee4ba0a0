/* A frame while it is drawn: what the files of this folder share. */
#ifndef FRAME_FRAME_H
#define FRAME_FRAME_H

#include "frame/asset_cache.h"
#include "frame/backend.h"
#include "frame/renderer.h"

struct renderer {
    const backend *kernels;
    int threads; /* 0: one a core */
    asset_cache cache;
    workspace passes;
    scratch draws, wanted_tiles, shadow_map, waters, pictures;
};

/* The opaque objects, for those that read the screen. Both are null until they are drawn. */
typedef struct {
    const struct drawn_picture *picture;
    const float *nearness; /* tile after tile */
} screen_pictures;

typedef struct {
    renderer *drawer;
    const scene *world;
    const frame_request *request;
    const variation *varied; /* never null */
    dvec3 origin;
    view camera;
    lights light;
    screen_pictures screen;
    frame_statistics statistics;
    uint64_t non_finite;
} frame;

/* Ready for its passes, with no shadow map yet. */
frame frame_begin(renderer *drawer, const scene *world, const frame_request *request);

/* The functions below are false, or null, only when memory runs out. */

typedef enum { OPAQUE_OBJECTS = 1, WATER_OBJECTS = 2, BLENDED_OBJECTS = 4 } object_kind;

static inline object_kind kind_of(const scene_object *object) {
    const unsigned traits = object->stage->traits;
    return traits & STAGE_MIRRORS   ? WATER_OBJECTS
           : traits & STAGE_BLENDED ? BLENDED_OBJECTS
                                    : OPAQUE_OBJECTS;
}

/* Gives the pass, whose camera is set, the draws of these kinds of object and its backdrop.
 * `pictures` has an entry for each object, if waters are drawn. They last until the next call. */
bool list_draws(frame *current, pass *job, unsigned kinds, const water_pictures *pictures);

/* One object's draw, in the same memory. */
const draw *single_draw(frame *current, int object);

/* A pass through this camera, with no draws or targets yet. */
pass pass_through(const frame *current, view camera);

/* Draws those kinds of object, and records the pass under `name`. */
bool run_pass(frame *current, pass *job, const char *name, unsigned kinds,
              const water_pictures *pictures);

bool draw_shadow_map(frame *current);

/* Draws a scene that has planar water. `last` is the pass that writes the caller's layers. */
bool draw_with_water(frame *current, pass *last);

#endif
