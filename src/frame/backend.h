/* Everything that is compiled for one instruction set, and the choice among those sets. */
#ifndef FRAME_BACKEND_H
#define FRAME_BACKEND_H

#include "raster/pass.h"
#include "stages/stage.h"

typedef struct {
    const char *name;
    const stage *const *stages; /* in the catalogue's order */
    stage_catalogue catalogue;
    pixel_kernel *sky;
    const rasterizer *raster;
} backend;

/* The fastest that this CPU runs for "auto"; null, with the reason, for a name that it does not. */
const backend *backend_find(const char *name, failure *error);

/* The one that every CPU of this architecture runs. Scenes point at its parameter tables. */
const backend *backend_baseline(void);

/* This back end's build of a scene's stage; null for one that is not built in. */
const stage *backend_stage(const backend *kernels, const stage_schema *schema);

#endif
