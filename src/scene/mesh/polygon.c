/* Which diagonals are taken, and which corner starts a triangle, decide a frame's last bits. So the
 * order of the choices here is fixed. */
#include "scene/mesh/polygon.h"

#include "scene/mesh/geometry.h"

#include <string.h>

typedef struct {
    double x, y;
} flat_point;

/* Seen from its front, so that it runs counter-clockwise. */
typedef struct {
    int count;
    flat_point points[MAX_POLYGON_CORNERS];
    double area; /* twice it, as below */
} outline;

static dvec3 way_to(const mesh_vertex *corners, uint32_t from, uint32_t to) {
    return dvec3_sub(dvec3_load(corners[to].position), dvec3_load(corners[from].position));
}

/* Whether its two angles with the diagonal come to more than half a turn. */
static bool is_notch_of_quad(const mesh_vertex *corners, uint32_t at) {
    const dvec3 sides = dvec3_add(dvec3_unit(way_to(corners, at, (at + 1) % 4)),
                                  dvec3_unit(way_to(corners, at, (at + 3) % 4)));
    return dvec3_dot(sides, dvec3_unit(way_to(corners, at, (at + 2) % 4))) < -2e-7;
}

static void split_quad(const mesh_vertex *corners, uint32_t (*triangles)[3]) {
    uint32_t start = 0;
    while (start < 4 && !is_notch_of_quad(corners, start)) {
        start++;
    }
    for (uint32_t i = 0; i < 2; i++) {
        triangles[i][0] = start % 4;
        triangles[i][1] = (start + i + 1) % 4;
        triangles[i][2] = (start + i + 2) % 4;
    }
}

/* Drops the axis that is nearest its normal. */
static void flatten(const mesh_vertex *corners, int count, outline *face) {
    dvec3 sum = {0, 0, 0};
    for (uint32_t i = 2; i < (uint32_t)count; i++) {
        sum = dvec3_add(sum, dvec3_cross(way_to(corners, 0, i - 1), way_to(corners, 0, i)));
    }
    const double normal[3] = {sum.x, sum.y, sum.z};
    int axis = fabs(sum.x) > fabs(sum.y) ? 0 : 1;
    axis = fabs(normal[axis]) > fabs(sum.z) ? axis : 2;
    const int across = (axis + (normal[axis] < 0 ? 2 : 1)) % 3;
    face->count = count;
    face->area = fabs(normal[axis]);
    for (int i = 0; i < count; i++) {
        face->points[i] = (flat_point){(double)corners[i].position[across],
                                       (double)corners[i].position[3 - axis - across]};
    }
}

/* Twice the area, negative if clockwise. */
static double turning(flat_point a, flat_point b, flat_point c) {
    return a.x * (b.y - c.y) + b.x * (c.y - a.y) + c.x * (a.y - b.y);
}

static double turning_of(const outline *face, const uint32_t triangle[3]) {
    return turning(face->points[triangle[0]], face->points[triangle[1]], face->points[triangle[2]]);
}

static double float_dot(flat_point origin, flat_point a, flat_point b) {
    return (double)((float)(a.x - origin.x) * (float)(b.x - origin.x) +
                    (float)(a.y - origin.y) * (float)(b.y - origin.y));
}

/* By its barycentric weights. On an edge, their rounding decides. */
static bool is_inside(const flat_point triangle[3], flat_point point) {
    const double bb = float_dot(triangle[0], triangle[1], triangle[1]);
    const double bc = float_dot(triangle[0], triangle[1], triangle[2]);
    const double cc = float_dot(triangle[0], triangle[2], triangle[2]);
    const double bp = float_dot(triangle[0], triangle[1], point);
    const double cp = float_dot(triangle[0], triangle[2], point);
    const double scale = 1 / (bb * cc - bc * bc);
    const double b = (cc * bp - bc * cp) * scale;
    const double c = (bb * cp - bc * bp) * scale;
    return b > 0 && c > 0 && b + c < 1;
}

static bool is_inside_or_on(const flat_point triangle[3], flat_point point) {
    return turning(triangle[0], triangle[1], triangle[2]) > 0 &&
           turning(triangle[0], triangle[1], point) >= 0 &&
           turning(triangle[1], triangle[2], point) >= 0 &&
           turning(triangle[2], triangle[0], point) >= 0;
}

static bool coincide(flat_point a, flat_point b) {
    return a.x == b.x && a.y == b.y;
}

/* A corner that can be cut off: it does not turn right, and no other is in the way. A careful test
 * also counts those on the triangle's edges, if they are among the `count` that are left. */
static bool is_ear(const outline *face, const uint32_t ear[3], const uint32_t *left, int count,
                   bool careful) {
    const flat_point own[3] = {face->points[ear[0]], face->points[ear[1]], face->points[ear[2]]};
    bool is_free = turning_of(face, ear) >= 0;
    for (int i = 0; is_free && i < (careful ? count : face->count); i++) {
        const flat_point other = face->points[careful ? left[i] : (uint32_t)i];
        is_free = !(careful ? is_inside_or_on(own, other) : is_inside(own, other)) ||
                  coincide(other, own[0]) || coincide(other, own[1]) || coincide(other, own[2]);
    }
    return is_free;
}

/* Goes round the face cutting off ears, or any corner when a whole round finds none. True if no
 * triangle came out backwards, for then together they cover exactly the face. */
static bool cut_ears(const outline *face, bool careful, uint32_t (*triangles)[3]) {
    uint32_t left[MAX_POLYGON_CORNERS];
    for (int i = 0; i < MAX_POLYGON_CORNERS; i++) {
        left[i] = (uint32_t)i;
    }
    const double rounding = 1e-6 * face->area;
    bool exact = true;
    for (int count = face->count, at = 0, tried = 0; count > 3; at %= count) {
        const uint32_t ear[3] = {left[(at + count - 1) % count], left[at], left[(at + 1) % count]};
        if (tried++ < count && !is_ear(face, ear, left, count, careful)) {
            at++;
            continue;
        }
        exact &= turning_of(face, ear) >= -rounding;
        memcpy(*triangles++, ear, sizeof ear);
        memmove(left + at, left + at + 1, (size_t)(--count - at) * sizeof *left);
        tried = 0;
    }
    memcpy(*triangles, left, sizeof *triangles);
    return exact && turning_of(face, left) >= -rounding;
}

void polygon_triangulate(const mesh_vertex *corners, int count, uint32_t (*triangles)[3]) {
    if (count == 3) {
        memcpy(*triangles, (uint32_t[]){0, 1, 2}, sizeof *triangles);
        return;
    }
    if (count == 4) {
        split_quad(corners, triangles);
        return;
    }
    outline face = {0};
    flatten(corners, count, &face);
    /* A diagonal through a corner is harmless along a straight side, but not through a notch. */
    if (!cut_ears(&face, false, triangles)) {
        (void)cut_ears(&face, true, triangles);
    }
    /* No two in a row start at the same corner. */
    for (int i = 1; i < count - 2; i++) {
        uint32_t *own = triangles[i];
        if (own[0] == triangles[i - 1][0]) {
            memcpy(own, (uint32_t[]){own[2], own[0], own[1]}, sizeof *triangles);
        }
    }
}
