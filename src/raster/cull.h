/* Decides, before its stage runs, whether a cluster can show in a pass. */
#ifndef RASTER_CULL_H
#define RASTER_CULL_H

#include "raster/pass.h"

typedef struct {
    const draw *call;
    const mesh_part *part;
    const instance_group *group; /* or null, and then `instance` counts */
    uint32_t instance;
} cluster_source;

static inline uint32_t cluster_vertex_count(const cluster_source *source) {
    return source->part->vertex_count * (source->group ? GROUP_SIZE : 1);
}

/* By its draw's reach. */
bool cluster_may_show(const pass *job, const cluster_source *source);

/* By the ranges, which may be infinite, of its right, down and w before the division. */
bool clip_range_may_show(const pass *job, extent clip);

#endif
