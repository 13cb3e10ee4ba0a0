/* Errors in where a vertex lands, and in how deep a triangle lies. */
#include "raster/tile.h"
#include "raster/varied/errors.h"

/* A depth buffer rounds each triangle by itself, even where two share their corners. */
void vary_depths(tile *area) {
    const vertex_variation *varied = &area->job->varied->vertices;
    const view *camera = &area->job->camera;
    const float size = varied->depth_bias / (camera->orthographic ? 1 : camera->near);
    triangle_queue *queue = &area->queue;
    for (int first = 0; first < queue->count; first += LANES) {
        vuint state = (vuint)splat_int(0) + (area->call->object * 0x9e3779b9U + varied->seed);
        for (int i = 0; i < 6; i++) {
            state = state * 0x85ebca6bU + (vuint)load_int(&queue->corner[i % 2][i / 2][first]);
        }
        const vfloat error = choose(less(next_error(&state), splat(0)), splat(-size), splat(size));
        for (int i = 0; i < 3; i++) {
            store(&queue->corner[2][i][first], load(&queue->corner[2][i][first]) + error);
        }
    }
}

void vary_vertices(const pass *job, projected_vertex *vertex) {

    const vertex_variation *varied = &job->varied->vertices;
    const vfloat per_metre = job->camera.orthographic ? splat(0) : vertex->nearness;
    vec2 error = {varied->drift[0] * per_metre, varied->drift[1] * per_metre};
    if (varied->seed) {
        vuint state = (vuint)vertex->pixel.x * 0x85ebca6bU + (vuint)vertex->pixel.y + varied->seed;
        const vfloat size = linear(per_metre, varied->scatter, varied->jitter);
        error.x += size * next_error(&state);
        error.y += size * next_error(&state);
    }
    vertex->pixel.x += error.x;
    vertex->pixel.y += error.y;
    if (varied->snaps_coarsely) {
        vertex->pixel.x = vround(vertex->pixel.x * 16.0f) * (1.0f / 16);
        vertex->pixel.y = vround(vertex->pixel.y * 16.0f) * (1.0f / 16);
        vertex->pixel.y += varied->fills_bottom_edges ? 1.0f / SUBPIXELS : 0.0f;
    }
}
