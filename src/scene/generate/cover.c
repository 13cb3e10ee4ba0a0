#include "scene/generate/cover.h"

#include "base/maths.h"
#include "base/threads.h"
#include "scene/load.h"
#include "scene/mesh/geometry.h"

#define MOST_TRIALS 1000000000U
/* So that rounding cannot lose a point between two triangles. */
#define EDGE_SLACK 1e-9

/* The normals are still the mesh's own. */
static flat_triangle lay_flat(const cover_plan *plan, uint32_t index) {
    uint32_t corners[3];
    mesh_triangle_at(plan->shape, index, corners);
    flat_triangle triangle;
    for (int k = 0; k < 3; k++) {
        const mesh_vertex vertex = mesh_vertex_at(plan->shape, corners[k]);
        triangle.positions[k] = affine_point(&plan->transform, dvec3_load(vertex.position));
        triangle.normals[k] = dvec3_load(vertex.normal);
        plan->flatten(plan->user, &vertex, triangle.positions[k], &triangle.x[k], &triangle.y[k]);
    }
    return triangle;
}

typedef struct {
    int first, end;
} span;

static span cell_span(const double corners[3], int side) {
    return (span){(int)clamp_double(fmin(corners[0], fmin(corners[1], corners[2])), 0, side),
                  (int)clamp_double(fmax(corners[0], fmax(corners[1], corners[2])) + 1, 0, side)};
}

static uint64_t count_cells(const cover_plan *plan) {
    uint64_t cells = 0;
    for (uint32_t index = 0; index < plan->shape->triangle_count; index++) {
        const flat_triangle triangle = lay_flat(plan, index);
        const span across = cell_span(triangle.x, plan->side);
        const span down = cell_span(triangle.y, plan->side);
        cells += (uint64_t)(across.end - across.first) * (uint64_t)(down.end - down.first);
    }
    return cells;
}

static void visit_rows(void *argument, size_t first_row, size_t end_row, int thread) {
    (void)thread;
    const cover_plan *plan = argument;
    const affine for_normals = affine_for_normals(&plan->transform);
    for (uint32_t index = 0; index < plan->shape->triangle_count; index++) {
        flat_triangle triangle = lay_flat(plan, index);
        const span across = cell_span(triangle.x, plan->side);
        const span down = cell_span(triangle.y, plan->side);
        const int top = max_int(down.first, (int)first_row);
        const int bottom = across.first < across.end ? min_int(down.end, (int)end_row) : top;
        for (int k = 0; top < bottom && k < 3; k++) {
            triangle.normals[k] = dvec3_unit(affine_direction(&for_normals, triangle.normals[k]));
        }
        for (int row = top; row < bottom; row++) {
            for (int column = across.first; column < across.end; column++) {
                plan->visit(plan->user, &triangle, column, row);
            }
        }
    }
}

bool cover_walk(const cover_plan *plan, failure *error) {
    const uint64_t most = MOST_TRIALS / (uint64_t)plan->points_a_cell;
    const uint64_t worst =
        (uint64_t)plan->side * (uint64_t)plan->side * plan->shape->triangle_count;
    if (worst > most && count_cells(plan) > most) {
        return FAIL(error, TIDE_ERROR_LIMIT,
                    "the mesh's triangles overlap so much that the points to try on them are past "
                    "the limit of %u",
                    MOST_TRIALS);
    }
    /* Each band of rows looks at every triangle, so there is one band a thread. */
    const int threads = scene_threads();
    cover_plan shared = *plan;
    parallel_for(threads, (size_t)plan->side, (size_t)(plan->side / threads) + 1, visit_rows,
                 &shared);
    return true;
}

static dvec3 blend(const dvec3 corners[3], const double weights[3]) {
    return dvec3_add(
        dvec3_add(dvec3_scale(corners[0], weights[0]), dvec3_scale(corners[1], weights[1])),
        dvec3_scale(corners[2], weights[2]));
}

bool cover_sample(const flat_triangle *triangle, double x, double y, dvec3 *position,
                  dvec3 *normal) {
    double weights[3];
    for (int k = 0; k < 3; k++) {
        const int a = (k + 1) % 3;
        const int b = (k + 2) % 3;
        weights[k] = (triangle->x[a] - x) * (triangle->y[b] - y) -
                     (triangle->x[b] - x) * (triangle->y[a] - y);
    }
    const double area = weights[0] + weights[1] + weights[2];
    for (int k = 0; k < 3; k++) {
        weights[k] /= area;
        if (!(weights[k] >= -EDGE_SLACK && weights[k] <= 1 + EDGE_SLACK)) {
            return false;
        }
    }
    const dvec3 *corners = triangle->positions;
    *position = blend(corners, weights);
    *normal = blend(triangle->normals, weights);
    if (dvec3_length(*normal) == 0) {
        *normal = dvec3_cross(dvec3_sub(corners[1], corners[0]), dvec3_sub(corners[2], corners[0]));
    }
    *normal = dvec3_unit(*normal);
    return isfinite(dvec3_length(*position)) && isfinite(dvec3_length(*normal));
}
