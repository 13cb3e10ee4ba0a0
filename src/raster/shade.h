/* What the two ways of shading share: that of visible pixels, and that of packed fragments. */
#ifndef RASTER_SHADE_H
#define RASTER_SHADE_H

#include "raster/tile.h"

#define shade_batch PER_ISA(shade_batch)

/* Runs the draw's kernels on the tile's batch. */
void shade_batch(tile *area, const draw *call, int fragment_count);

/* Spare lanes hold whatever was there; kernels accept any value. */
INLINE void use_packed_fragments(pixel_batch *batch, int fragment_count) {
    batch->fragment_count = fragment_count;
    batch->count = (fragment_count + LANES - 1) / LANES;
    UNROLLED for (int i = 0; i < BATCH_VECTORS; i += LANES) {
        store_int(&batch->at[i], (lane_numbers() + i) * LANES + PACKED_AT);
    }
}

INLINE void run_kernel(tile *area, const draw *call, pixel_kernel *kernel, const void *uniforms) {
    if (RARELY(carries_centre(area->job, call))) {
        area->batch.centre_nearness = area->planes[PLANE_SMOOTH + interpolated_count(call)];
    }
    kernel(uniforms, &area->batch);
    area->batch.centre_nearness = area->planes[PLANE_NEARNESS];
}

#endif
