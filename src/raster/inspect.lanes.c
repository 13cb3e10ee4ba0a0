/* What a pass tells about its fragments beyond their colour: surface layers, and a probe. */
#include "raster/tile.h"

#include <string.h>

/* An unlit stage has no normal, so its triangle's stands in. Nearness over the picture is the
 * triangle's plane equation in view space. */
static vec3 surface_normal(const tile *area, const draw *call, int vector) {
    if (call->has_normals) {
        return area->batch.out[vector].normal;
    }
    const view *camera = &area->job->camera;
    const fragment in = fragment_at(&area->batch, vector);
    const vec3 ray = ray_through(camera, in.pixel);
    const vec3 rightward =
        step_along(splat3(camera->ray_step_x), ray, -in.nearness_step.x * in.depth);
    const vec3 downward =
        step_along(splat3(camera->ray_step_y), ray, -in.nearness_step.y * in.depth);
    return unit(cross(downward, rightward));
}

static void put_vector(target layer, int x, int y, float3 v) {
    const float4 value = {isnan(v.x) ? 0 : v.x, isnan(v.y) ? 0 : v.y, isnan(v.z) ? 0 : v.z, 1};
    memcpy(target_at(layer, x, y, sizeof value), &value, sizeof value);
}

static void write_vector(const tile *area, const draw *call, int vector, int lanes) {
    const pass *job = area->job;
    const pass_targets *to = &job->targets;
    const fragment in = fragment_at(&area->batch, vector);
    const vint numbers = load_int(&area->planes[PLANE_NUMBER][area->batch.at[vector]]);
    const vec3 normal = to->normal.pixels ? surface_normal(area, call, vector) : grey(splat(0));
    const vec3 position = to->position.pixels ? fragment_position(&job->camera, &in) : normal;
    const uint32_t triangles = call->geometry->shape->triangle_count;
    for (int lane = 0; lane < lanes; lane++) {
        const int x = (int)in.pixel.x[lane];
        const int y = (int)in.pixel.y[lane];
        if (x >= job->camera.width || y >= job->camera.height) {
            continue;
        }
        if (to->ids.pixels) {
            const uint32_t order = (uint32_t)numbers[lane] - call->first_number;
            const uint32_t ids[4] = {call->object, order / triangles, order % triangles, 0};
            memcpy(target_at(to->ids, x, y, sizeof ids), ids, sizeof ids);
        }
        if (to->unlit.pixels) {
            put_vector(to->unlit, x, y, lane_of(area->batch.out[vector].color, lane));
        }
        if (to->normal.pixels) {
            put_vector(to->normal, x, y, lane_of(normal, lane));
        }
        if (to->position.pixels) {
            put_vector(to->position, x, y,
                       to_float3(dvec3_add(job->origin, to_dvec3(lane_of(position, lane)))));
        }
    }
}

void write_layers(const tile *area, const draw *call, int fragment_count) {
    for (int vector = 0; vector < area->batch.count; vector++) {
        const int left = fragment_count - vector * LANES;
        write_vector(area, call, vector, left < LANES ? left : LANES);
    }
}

static void probe_fragment(tile *area, int triangle, int x, int y) {
    const draw *call = area->call;
    pixel_batch *batch = &area->batch;
    area->blocks.place[0] = (uint32_t)((y & ~3) << 16 | triangle << 8 | (x & ~3));
    area->blocks.pixels[0] = 1u << ((y & 3) * BLOCK_SIDE + (x & 3));
    area->blocks.count = 1;
    pack_fragments(area, 0, &(int){0});
    area->blocks.count = 0;
    area->planes[PLANE_BEHIND][PACKED_AT] =
        area->planes[PLANE_BEHIND][ROW_OFFSET(y) + COLUMN_OFFSET(x)];
    probed_fragment found = {.call = call,
                             .order = (uint32_t)area->queue.number[triangle] - call->first_number,
                             .nearness = area->planes[PLANE_NEARNESS][PACKED_AT],
                             .notes.listener = area->job->probe->listener};
    batch->trace = &found.notes;
    if (call->cut_out) {
        call->cut_out(call->uniforms, batch);
        found.cut_out = batch->out->alpha[0] < 0;
        found.nearness = call->gives_depth ? batch->nearness[0][0] : found.nearness;
    }
    measure_rays(batch, &area->job->camera);
    call->pixels(call->uniforms, batch);
    if (call->lighting) {
        call->lighting(call->material, batch);
    }
    found.base = lane_of(batch->out->color, 0);
    found.color = call->lighting ? lane_of(batch->lit[0], 0) : found.base;
    found.normal = lane_of(surface_normal(area, call, 0), 0);
    found.alpha = call->blend != BLEND_NONE ? batch->out->alpha[0] : 1;
    batch->trace = NULL;
    area->job->probe->found(area->job->probe->user, &found);
}

void probe_triangles(tile *area) {
    const int x = area->job->probe->x - area->left;
    const int y = area->job->probe->y - area->top;
    if (!area->call->pixels || area->is_off_centre || x < 0 || x >= area->width || y < 0 ||
        y >= area->height) {
        return;
    }
    for (int i = 0; i < area->queue.count; i++) {
        const wide_edges sides = wide_edges_of(area, i);
        bool covered = area->set.live[i / LANES] >> i % LANES & 1;
        for (int edge = 0; edge < 3; edge++) {
            covered &= sides.x[edge] * x + sides.y[edge] * y + sides.at_corner[edge] >= 0;
        }
        if (covered) {
            probe_fragment(area, i, x, y);
        }
    }
}
