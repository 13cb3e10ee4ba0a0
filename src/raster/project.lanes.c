#include "raster/project.h"

/* The planes that a vertex lies outside, as bits. Every test is written so that NaN fails it. */
INLINE vint outside_planes(const clip_planes *planes, vec3 clip, vfloat height, vfloat near) {
    const vfloat w = planes->orthographic ? splat(1) : clip.z;
    const vfloat reach_x = w * planes->guard.x;
    const vfloat reach_y = w * planes->guard.y;
    const vmask inside[] = {at_most(near, clip.z),
                            at_most(-reach_x, clip.x),
                            at_most(clip.x, reach_x),
                            at_most(-reach_y, clip.y),
                            at_most(clip.y, reach_y),
                            at_most(splat(planes->floor), height),
                            less(vabs(clip.x) + vabs(clip.y) + vabs(clip.z), splat(HUGE_VALF))};
    vint outside = splat_int(0);
    UNROLLED for (int plane = 0; plane <= CLIP_PLANE_COUNT; plane++) {
        outside = choose_int(inside[plane], outside, outside | (int32_t)(1U << plane));
    }
    return outside;
}

INLINE vec3 to_clip_space(const view *camera, vec3 world) {
    return (vec3){evaluate(camera->right, world), evaluate(camera->down, world),
                  evaluate(camera->depth, world)};
}

INLINE bool write_arrays(const pass *job, const draw *call, const vertex_batch *batch, bool varies,
                         float *restrict to, size_t pitch, cell_range *span) {
    const view camera = job->camera;
    const clip_planes planes = clip_planes_of(&camera);
    const ptrdiff_t count = batch->count;
    cell_range range = *span;
    unsigned inside = ALL_LANES;
    for (ptrdiff_t i = 0; i < count; i++) {
        const vec3 clip = to_clip_space(&camera, batch->out[i].world);
        inside &= mask_bits(well_inside(&planes, clip, batch->out[i].world.y, splat(camera.near)));
        const vec3 position = project_and_snap(job, &camera, varies, clip);
        const vint cells = cell_of((vint)position.x, (vint)position.y);
        range = join_cells(range, cells, cells);
        store_int(to + i * LANES, cells);
        store(to + pitch + i * LANES, position.x);
        store(to + 2 * pitch + i * LANES, position.y);
        store(to + 3 * pitch + i * LANES, position.z);
    }
    *span = range;
    for (int value = 0; value < call->smooth_count; value++) {
        float *array = to + (size_t)(1 + POSITION_WORDS + value) * pitch;
        for (ptrdiff_t i = 0; i < count; i++) {
            store(array + i * LANES, batch->out[i].smooth[value]);
        }
    }
    return inside == ALL_LANES;
}

bool project_to_arrays(const pass *job, const draw *call, const vertex_batch *batch, float *to,
                       size_t pitch, cell_range *span) {
    return RARELY(job->varied->varies_vertices)
               ? write_arrays(job, call, batch, true, to, pitch, span)
               : write_arrays(job, call, batch, false, to, pitch, span);
}

bool project_to_records(const pass *job, const draw *call, geometry_worker *restrict worker,
                        float *records, uint32_t first) {
    const view camera = job->camera;
    const clip_planes planes = clip_planes_of(&camera);
    const size_t step = record_words(call);
    const int smooth_count = call->smooth_count;
    unsigned inside = ALL_LANES;
    vfloat words[MAX_VERTEX_WORDS];
    write3(words + step - 3, grey(splat(0)));
    for (int i = 0; i < worker->batch.count; i++, first += LANES) {
        const vertex_out *out = &worker->batch.out[i];
        const vec3 clip = to_clip_space(&camera, out->world);
        inside &= mask_bits(well_inside(&planes, clip, out->world.y, splat(camera.near)));
        keep_for_clipping(worker, first, clip, out->world.y, splat(camera.near));
        write3(words, project_and_snap(job, &camera, job->varied->varies_vertices, clip));
        for (int value = 0; value < vertex_words(call) - POSITION_WORDS; value++) {
            words[POSITION_WORDS + value] =
                value < smooth_count ? out->smooth[value] : out->flat[value - smooth_count];
        }
        store_vertex_records(records + first * step, step, words);
    }
    return inside == ALL_LANES;
}

void classify_vertices(const view *camera, geometry_worker *worker, uint32_t count) {
    const clip_planes planes = clip_planes_of(camera);
    for (uint32_t i = 0; i < count; i += LANES) {
        const vec3 clip = {load(&worker->clip_space[0][i]), load(&worker->clip_space[1][i]),
                           load(&worker->clip_space[2][i])};
        store_int(&worker->outside[i],
                  outside_planes(&planes, clip, load(&worker->clip_space[3][i]),
                                 load(&worker->clip_space[4][i])));
    }
}
