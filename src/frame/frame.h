/* A frame while it is drawn: what the files of this folder share. */
#ifndef FRAME_FRAME_H
#define FRAME_FRAME_H

#include "frame/asset_cache.h"
#include "frame/backend.h"
#include "frame/renderer.h"

struct kept_passes {
    scratch shadow_map, pictures;
    size_t picture_bytes;
};

struct renderer {
    const backend *kernels;
    int threads;
    asset_cache cache;
    asset_table twin_programs;
    workspace passes;
    scratch draws, wanted_tiles, waters;
    kept_passes own; /* of a frame that neither stores nor reuses them */
};

/* The opaque objects, for those that read the screen. All are null until they are drawn. */
typedef struct {
    const struct drawn_picture *picture, *normals;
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
    struct owned_shader_draw *shader_draws; /* of the pass that is being drawn */
    frame_statistics statistics;
    uint64_t non_finite;
    failure *error; /* why a function of this folder was false */
} frame;

static inline kept_passes *home_of(const frame *current, unsigned kept_pass) {
    const pass_reuse *reuse = &current->request->reuse;
    return (reuse->stores | reuse->reuses) & kept_pass ? reuse->kept : &current->drawer->own;
}

/* A reader needs pictures of the other objects, so it is drawn after them, and is in none. */
typedef enum {
    OPAQUE_OBJECTS = 1,
    OPAQUE_READERS = 2,
    BLENDED_OBJECTS = 4,
    BLENDED_READERS = 8,
    READERS = OPAQUE_READERS | BLENDED_READERS,
    BLENDED_KINDS = BLENDED_OBJECTS | BLENDED_READERS,
    ALL_BUT_READERS = OPAQUE_OBJECTS | BLENDED_OBJECTS
} object_kind;

static inline bool is_mirror(const scene_object *object) {
    return object->stage->traits & STAGE_MIRRORS;
}

static inline object_kind kind_of(const scene_object *object) {
    const bool reads = is_reader(object->stage);
    if (object->stage->traits & STAGE_BLENDED) {
        return reads ? BLENDED_READERS : BLENDED_OBJECTS;
    }
    return reads ? OPAQUE_READERS : OPAQUE_OBJECTS;
}

#endif
