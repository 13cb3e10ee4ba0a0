/* From a vertex shader's clip position and varyings to the rasterizer's vertices and records. */
#include "raster/project.h"
#include "raster/shaders/kernels.h"

#include <string.h>

/* A clip position in the rasterizer's terms. */
typedef struct {
    vec3 clip;
    vfloat w;
    vfloat near;      /* the least depth that it may have, given its z */
    vfloat closeness; /* its nearness, over that of a point at its depth */
    vmask is_at_far;
} placed_vertex;

/* Clip z carries depth with few bits to spare. So where it is the camera's own for that w, but for
 * rounding, w alone is trusted, and the shader's depth is as fine as a built-in stage's. */
INLINE placed_vertex place_in_perspective(const view *camera, const shader_space *space, vec2 at,
                                          vfloat z, vfloat w) {
    const vfloat beyond = mad(w, splat(-space->clip_z_at_zero), z);
    const vmask is_own = at_most(vabs(beyond - space->clip_z_slope),
                                 linear(vabs(z), 0x1p-21f, fabsf(space->clip_z_slope) * 0x1p-21f));
    const vfloat closeness = choose(is_own, splat(1), beyond * (1 / space->clip_z_slope));
    const vfloat near = closeness * camera->near;
    /* A vertex that is put on the near plane must not be rounded off it. */
    const vfloat inward = (z - w * space->near_z) * (space->far_z - space->near_z);
    return (placed_vertex){{at.x, at.y, w},
                           w,
                           choose(at_most(splat(0), inward), vmin(near, w), near),
                           closeness,
                           equal(z, w * space->far_z)};
}

INLINE placed_vertex place_without_perspective(const view *camera, const shader_space *space,
                                               vec2 at, vfloat z, vfloat w) {
    const vfloat inverse_w = 1.0f / choose(less(splat(0), w), w, splat(0));
    const vfloat share = (z * inverse_w - space->near_z) * (1 / (space->far_z - space->near_z));
    return (placed_vertex){{at.x * inverse_w, at.y * inverse_w, share * camera->far},
                           w,
                           splat(0),
                           splat(1),
                           mask_of(0)};
}

INLINE placed_vertex place(const view *camera, const shader_space *space,
                           const output_lanes position[4], ptrdiff_t lane) {
    const vec2 at = {output_at(&position[0], lane) * space->pixels_per_clip[0],
                     output_at(&position[1], lane) * space->pixels_per_clip[1]};
    const vfloat z = output_at(&position[2], lane);
    const vfloat w = output_at(&position[3], lane);
    return camera->orthographic ? place_without_perspective(camera, space, at, z, w)
                                : place_in_perspective(camera, space, at, z, w);
}

INLINE vec3 clip_to_world(const view *camera, vec3 clip) {
    const vec3 axis =
        ray_through(camera, (vec2){splat(camera->centre.x - 0.5f), splat(camera->centre.y - 0.5f)});
    return step_along(step_along(step_along(splat3(camera->eye), axis, clip.z),
                                 splat3(camera->ray_step_x), clip.x),
                      splat3(camera->ray_step_y), clip.y);
}

static void find_position(output_lanes position[4], const shader_plan *plan, float *registers) {
    for (int i = 0; i < 4; i++) {
        find_output(&position[i], plan, registers, CLIP_POSITION + i);
    }
}

static NOINLINE bool project_batch(const pass *job, const shader_draw *program,
                                   geometry_worker *restrict worker, uint32_t first,
                                   uint32_t count) {
    const view camera = job->camera;
    const shader_space space = program->space;
    const clip_planes planes = clip_planes_of(&camera);
    const bool varies = job->varied->varies_vertices;
    output_lanes position[4];
    find_position(position, program->vertices, worker->registers);
    unsigned inside = ALL_LANES;
    for (uint32_t lane = 0; lane < count; lane += LANES) {
        const placed_vertex at = place(&camera, &space, position, lane);
        const vfloat height = camera.has_floor ? clip_to_world(&camera, at.clip).y : splat(0);
        inside &=
            mask_bits(well_inside(&planes, at.clip, height, at.near)) | ~first_lanes(count - lane);
        keep_for_clipping(worker, first + lane, at.clip, height, at.near);
        const vec3 snapped = project_and_snap(job, &camera, varies, at.clip);
        store(&worker->words[0][first + lane], snapped.x);
        store(&worker->words[1][first + lane], snapped.y);
        store(&worker->words[2][first + lane],
              choose(at.is_at_far, splat(view_far_nearness(&camera)), snapped.z * at.closeness));
        store(&worker->inverse_w[lane], camera.orthographic ? 1.0f / at.w : snapped.z);
    }
    return inside == ALL_LANES;
}

static NOINLINE void write_records(const shader_draw *program, const geometry_worker *worker,
                                   uint32_t first, uint32_t count, float *restrict records) {
    const size_t step = shader_record_words(program);
    const float *const head[] = {worker->words[0] + first, worker->words[1] + first,
                                 worker->inverse_w};
    for (int quad = 0; quad < (int)step; quad += 4) {
        output_lanes from[4];
        for (int i = 0; i < 4; i++) {
            const int carried = quad + i - RECORD_HEAD;
            from[i].step = 1;
            from[i].lanes = carried < 0 ? head[i] : worker->words[2] + first;
            if (carried >= 0 && carried < program->carried_count &&
                program->carried[carried].output != CARRIES_NEARNESS) {
                find_output(&from[i], program->vertices, worker->registers,
                            program->carried[carried].output);
            }
        }
        for (uint32_t lane = 0; lane < count; lane += LANES) {
            vfloat fields[4] = {output_at(&from[0], lane), output_at(&from[1], lane),
                                output_at(&from[2], lane), output_at(&from[3], lane)};
            if (quad == 0) {
                fields[0] = to_float((vint)fields[0]) * (1.0f / SUBPIXELS);
                fields[1] = to_float((vint)fields[1]) * (1.0f / SUBPIXELS);
            }
            store_records(records + (first + lane) * step + quad, step, fields);
        }
    }
}

bool run_vertex_shader(const pass_geometry *shared, geometry_worker *worker,
                       const cluster_source *source, uint32_t count, float *records) {
    const shader_draw *program = source->call->shader;
    const uint32_t batches = (count - 1) / REGISTER_LANES + 1;
    const uint32_t batch_size = padded_to_lanes((count - 1) / batches + 1);
    bool inside = true;
    for (uint32_t first = 0; first < count; first += batch_size) {
        const uint32_t lanes = count - first < batch_size ? count - first : batch_size;
        fetch_shader_inputs(worker->registers, source, first, lanes);
        run_shader(program, program->vertices, worker->registers, (int)lanes, NULL);
        inside &= project_batch(shared->job, program, worker, first, lanes);
        if (records) {
            write_records(program, worker, first, lanes, records);
        }
    }
    const uint32_t step = (uint32_t)shader_record_words(program) / 4;
    const uint32_t address = records ? record_address(shared, records) : 0;
    for (uint32_t i = 0; i < count; i += LANES) {
        store_int(&worker->words[POSITION_WORDS][i],
                  (vint)(((vuint)lane_numbers() + i) * step + address));
    }
    return inside;
}

void run_vertex_shader_alone(const view *camera, const draw *call, vertex_span run,
                             float *registers, shaded_vertex *shaded, const trace *notes) {
    const shader_draw *program = call->shader;
    float attributes[STORED_ATTRIBUTES * REGISTER_LANES];
    uint32_t vertices[REGISTER_LANES];
    for (uint32_t done = 0; done < run.count; done += REGISTER_LANES) {
        mesh_part part = {.vertex_count = run.count - done < REGISTER_LANES ? run.count - done
                                                                            : REGISTER_LANES};
        for (uint32_t i = 0; i < part.vertex_count; i++) {
            vertices[i] = run.first + done + i;
        }
        fill_part_vertices(&part, attributes, call->geometry->shape, vertices);
        fetch_shader_inputs(registers, &(cluster_source){call, &part, NULL, run.instance}, 0,
                            part.vertex_count);
        run_shader(program, program->vertices, registers, (int)part.vertex_count, notes);
        output_lanes position[4];
        find_position(position, program->vertices, registers);
        for (uint32_t i = 0; i < part.vertex_count; i++) {
            const vec3 clip = place(camera, &program->space, position, i - i % LANES).clip;
            shaded[done + i] =
                (shaded_vertex){.world = lane_of(clip_to_world(camera, clip), (int)(i % LANES))};
        }
    }
}

void cut_shader_record(const shader_draw *program, const float *const corners[3],
                       const double weights[3], float nearness, float *record) {
    for (int i = 0; i < 2; i++) {
        record[i] = (float)*(const unaligned_int *)&record[i] * (1.0f / SUBPIXELS);
    }
    double on_screen[3];
    for (int i = 0; i < 3; i++) {
        on_screen[i] = weights[i] * (double)record[2] / (double)corners[i][2];
    }
    for (int i = 0; i < program->carried_count; i++) {
        const int word = RECORD_HEAD + i;
        if (program->carried[i].output == CARRIES_NEARNESS) {
            record[word] = nearness;
            continue;
        }
        if (program->carried[i].kind == VARYING_FLAT) {
            memcpy(&record[word], &corners[program->space.flat_is_last ? 2 : 0][word],
                   sizeof *record);
            continue;
        }
        const double *by = program->carried[i].kind == VARYING_SMOOTH ? weights : on_screen;
        const double first = (double)corners[0][word];
        record[word] = (float)(first + by[1] * ((double)corners[1][word] - first) +
                               by[2] * ((double)corners[2][word] - first));
    }
}
