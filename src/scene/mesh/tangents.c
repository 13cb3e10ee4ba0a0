/* Tangents by MikkTSpace's rule, which Godot's importer and Blender follow: the mean direction of
 * growing U over the triangles at a vertex, each weighted by its angle there. Triangles whose UVs
 * are mirror images are kept apart, and the last to use a vertex decides which side it takes. */
#include "scene/mesh/geometry.h"

#include <stdlib.h>

typedef struct {
    const mesh *shape;
    const uint32_t *numbers; /* of the distinct vertices */
    dvec3 (*sums)[2];        /* for each of those: as it is, and mirrored */
    bool *is_mirrored;       /* for each vertex */
} tangent_sums;

static dvec3 along_surface(dvec3 direction, dvec3 normal) {
    return dvec3_unit(dvec3_sub(direction, dvec3_scale(normal, dvec3_dot(normal, direction))));
}

/* Between unit vectors. Halving it four times leaves one whose arcsine a short series gives. */
static double angle_between(dvec3 a, dvec3 b) {
    double cosine = fmax(dvec3_dot(a, b), -1);
    for (int i = 0; i < 4; i++) {
        cosine = sqrt((1 + cosine) / 2);
    }
    const double square = fmax(1 - cosine * cosine, 0);
    return 16 * sqrt(square) * (1 + square * (1.0 / 6 + square * 3 / 40));
}

static void add_corner(const tangent_sums *work, uint32_t index, const mesh_vertex *next,
                       const mesh_vertex *last) {
    const mesh_vertex *own = &work->shape->vertices[index];
    const dvec3 side_1 = dvec3_sub(dvec3_load(next->position), dvec3_load(own->position));
    const dvec3 side_2 = dvec3_sub(dvec3_load(last->position), dvec3_load(own->position));
    const double u_1 = (double)next->uv[0] - (double)own->uv[0];
    const double v_1 = (double)next->uv[1] - (double)own->uv[1];
    const double u_2 = (double)last->uv[0] - (double)own->uv[0];
    const double v_2 = (double)last->uv[1] - (double)own->uv[1];
    const double uv_area = u_1 * v_2 - u_2 * v_1;
    const dvec3 face = dvec3_cross(side_1, side_2);
    if (uv_area == 0 || !isnormal(dvec3_length(face))) {
        return;
    }
    const dvec3 normal = dvec3_unit(dvec3_load(own->normal));
    const dvec3 growing_u =
        dvec3_scale(dvec3_sub(dvec3_scale(side_1, v_2), dvec3_scale(side_2, v_1)), 1 / uv_area);
    /* V runs down a picture, and the binormal points up it. */
    const bool mirrored = uv_area * dvec3_dot(face, normal) > 0;
    const double weight =
        angle_between(along_surface(side_1, normal), along_surface(side_2, normal));
    dvec3 *sum = &work->sums[work->numbers[index]][mirrored];
    *sum = dvec3_add(*sum, dvec3_scale(along_surface(growing_u, normal), weight));
    work->is_mirrored[index] = mirrored;
}

/* Godot's choice where the UVs give none. */
static dvec3 any_tangent(dvec3 normal) {
    const dvec3 tangent = dvec3_cross((dvec3){normal.z, -normal.x, normal.y}, dvec3_unit(normal));
    return dvec3_length(tangent) > 0 ? tangent : dvec3_cross(normal, (dvec3){0, 0, 1});
}

static void fill_tangents(const tangent_sums *work, mesh *result) {
    const mesh *shape = work->shape;
    for (size_t i = 0; i < 3 * (size_t)shape->triangle_count; i++) {
        const uint32_t *corners = &shape->indices[i - i % 3];
        result->indices[i] = shape->indices[i];
        add_corner(work, shape->indices[i], &shape->vertices[corners[(i + 1) % 3]],
                   &shape->vertices[corners[(i + 2) % 3]]);
    }
    for (uint32_t i = 0; i < shape->vertex_count; i++) {
        result->vertices[i] = shape->vertices[i];
        result->extras[i] = shape->extras ? shape->extras[i] : (mesh_extras){0};
        float *tangent = result->extras[i].tangent;
        if (tangent[3] == 0) {
            const dvec3 sum = work->sums[work->numbers[i]][work->is_mirrored[i]];
            const dvec3 normal = dvec3_load(shape->vertices[i].normal);
            dvec3_store(dvec3_unit(isnormal(dvec3_length(sum)) ? sum : any_tangent(normal)),
                        tangent);
            tangent[3] = work->is_mirrored[i] ? -1 : 1;
        }
    }
}

mesh *mesh_with_tangents(const mesh *shape, failure *error) {
    uint32_t distinct = 0;
    uint32_t *numbers =
        number_distinct_vertices(shape->vertices, shape->vertex_count, &distinct, error);
    const tangent_sums work = {shape, numbers, calloc((size_t)distinct + 1, sizeof *work.sums),
                               calloc(shape->vertex_count, sizeof *work.is_mirrored)};
    const bool ready = (numbers && work.sums && work.is_mirrored) || FAIL_MEMORY(error);
    mesh *result = ready ? mesh_allocate_like(shape, shape->vertex_count, true, error) : NULL;
    if (result) {
        result->has_tangents = true;
        fill_tangents(&work, result);
    }
    free(numbers);
    free(work.sums);
    free(work.is_mirrored);
    return result;
}
