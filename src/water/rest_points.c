#include "water/rest_points.h"

/* The least of the corners' shares: negative outside the triangle, and NaN if it stands on edge. */
static double find_shares(const mesh *shape, uint32_t triangle, double x, double z,
                          double shares[3]) {
    uint32_t corners[3];
    mesh_triangle_at(shape, triangle, corners);
    for (int i = 0; i < 3; i++) {
        const dvec3 a = vertex_position(shape, corners[(i + 1) % 3]);
        const dvec3 b = vertex_position(shape, corners[(i + 2) % 3]);
        shares[i] = (a.x - x) * (b.z - z) - (a.z - z) * (b.x - x);
    }
    const double whole = shares[0] + shares[1] + shares[2];
    for (int i = 0; i < 3; i++) {
        shares[i] = whole != 0 ? shares[i] / whole : (double)NAN;
    }
    return fmin(shares[0], fmin(shares[1], shares[2]));
}

static uint32_t triangle_nearest(const mesh *shape, bool any_will_do, double x, double z,
                                 uint32_t first) {
    uint32_t best = first;
    double most = -HUGE_VAL;
    for (uint32_t i = 0; i < shape->triangle_count && !(any_will_do ? most > -HUGE_VAL : most >= 0);
         i++) {
        /* Outward from the last one, since neighbours in space are often neighbours in the list. */
        const uint32_t away = i % 2 ? shape->triangle_count - (i + 1) / 2 : i / 2;
        const uint32_t triangle = (first + away) % shape->triangle_count;
        double shares[3];
        const double least = find_shares(shape, triangle, x, z, shares);
        best = least > most ? triangle : best;
        most = fmax(most, least);
    }
    return best;
}

static void add_share(float *sum, const float *values, int count, double share) {
    for (int i = 0; i < count; i++) {
        sum[i] = (float)((double)sum[i] + share * (double)values[i]);
    }
}

void place_rest_point(const mesh *from, bool is_even, double x, double z, uint32_t *triangle,
                      mesh *to, uint32_t index) {
    mesh_vertex *vertex = &to->vertices[index];
    mesh_extras *extras = &to->extras[index];
    if (from->plane.columns) {
        *vertex = (mesh_vertex){{(float)x, 0, (float)z},
                                {0, 1, 0},
                                {(float)(x / (double)from->plane.width + 0.5),
                                 (float)(z / (double)from->plane.depth + 0.5)}};
        *extras = mesh_extras_at(from, 0);
        return;
    }
    double shares[3];
    uint32_t corners[3];
    *triangle = triangle_nearest(from, is_even, x, z, *triangle);
    find_shares(from, *triangle, x, z, shares);
    mesh_triangle_at(from, *triangle, corners);
    *vertex = (mesh_vertex){.position = {(float)x, 0, (float)z}};
    *extras = (mesh_extras){0};
    for (int i = 0; i < 3; i++) {
        const mesh_vertex corner = mesh_vertex_at(from, corners[i]);
        const mesh_extras more = mesh_extras_at(from, corners[i]);
        add_share(&vertex->position[1], &corner.position[1], 1, shares[i]);
        add_share(vertex->normal, corner.normal, 3, shares[i]);
        add_share(vertex->uv, corner.uv, 2, shares[i]);
        add_share(extras->tangent, more.tangent, 4, shares[i]);
        add_share(extras->color, more.color, 4, shares[i]);
        add_share(extras->second_uv, more.second_uv, 2, shares[i]);
    }
}
