/* From a vertex stage's results to snapped vertices in the pool. */
#ifndef RASTER_PROJECT_H
#define RASTER_PROJECT_H

#include "raster/geometry.h"

#define project_to_arrays PER_ISA(project_to_arrays)
#define project_to_records PER_ISA(project_to_records)
#define classify_vertices PER_ISA(classify_vertices)

/* Both return whether all of the batch's vertices are inside the clipping planes. The first writes
 * their cells from `to` on, and each other word's array but the flat ones' `pitch` further. */
bool project_to_arrays(const pass *job, const draw *call, const vertex_batch *batch, float *to,
                       size_t pitch, cell_range *span);
bool project_to_records(const pass *job, const draw *call, geometry_worker *worker, float *records,
                        uint32_t first);

/* Finds the planes that each vertex of the last records lies outside. */
void classify_vertices(const view *camera, geometry_worker *worker, uint32_t count);

/* Whether a vertex is inside every clipping plane. NaN is not. */
INLINE vmask well_inside(const clip_planes *planes, vec3 clip, vfloat height, vfloat near) {
    const vfloat w = planes->orthographic ? splat(1) : clip.z;
    const vmask across = both(at_most(vabs(clip.x), w * planes->guard.x),
                              at_most(vabs(clip.y), w * planes->guard.y));
    const vmask along = both(at_most(near, clip.z), less(clip.z, splat(1e30f)));
    return both(both(across, along), at_most(splat(planes->floor), height));
}

INLINE void keep_for_clipping(geometry_worker *worker, uint32_t first, vec3 clip, vfloat height,
                              vfloat near) {
    const vfloat coordinates[CLIP_COORDINATES] = {clip.x, clip.y, clip.z, height, near};
    UNROLLED for (int i = 0; i < CLIP_COORDINATES; i++) {
        store(&worker->clip_space[i][first], coordinates[i]);
    }
}

/* Gives a vertex's position words. */
INLINE vec3 project_and_snap(const pass *job, const view *camera, bool varies, vec3 clip) {
    const vfloat inverse_w = camera->orthographic ? splat(1) : 1.0f / clip.z;
    projected_vertex at = {{mad(clip.x, inverse_w, splat(camera->centre.x)),
                            mad(clip.y, inverse_w, splat(camera->centre.y))},
                           camera->orthographic ? linear(clip.z, -1 / camera->far, 2) : inverse_w};
    if (RARELY(varies)) {
        projected_vertex varied = at;
        vary_vertices(job, &varied);
        at = varied;
    }
    const float lowest = -2 * GUARD_BAND;
    const float highest = MAX_VIEW_SIDE + 2 * GUARD_BAND;
    const vint x =
        to_int(vround(clamp(at.pixel.x, lowest, highest) * (float)SUBPIXELS)) - SUBPIXELS / 2;
    const vint y =
        to_int(vround(clamp(at.pixel.y, lowest, highest) * (float)SUBPIXELS)) - SUBPIXELS / 2;
    return (vec3){(vfloat)x, (vfloat)y, at.nearness};
}

INLINE void store_vertex_records(float *to, size_t step, const vfloat *words) {
    for (size_t word = 0; word < step; word += 4) {
        store_records(to + word, step, words + word);
    }
}

#endif
