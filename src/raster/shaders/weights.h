/* Where a fragment lies in its triangle. */
#ifndef RASTER_SHADERS_WEIGHTS_H
#define RASTER_SHADERS_WEIGHTS_H

#include "raster/cells.h"
#include "raster/program.h"
#include "raster/shaders/input_recipe.h"

/* A vector of fragments' triangles. Snapped corners have so few bits that their differences, from
 * each other and from a pixel, are exact. */
typedef struct {
    vec2 corner[3]; /* in pixels */
    vec3 inverse_w;
} seen_triangles;

/* Twice the area that a pixel's centre makes with the edge opposite each corner. */
INLINE vec3 areas_at_centre(const seen_triangles *at, vec2 pixel) {
    vec2 corner[3];
    UNROLLED for (int i = 0; i < 3; i++) {
        corner[i] = (vec2){at->corner[i].x - pixel.x, at->corner[i].y - pixel.y};
    }
    return (vec3){cross_exactly(corner[1], corner[2]), cross_exactly(corner[2], corner[0]),
                  cross_exactly(corner[0], corner[1])};
}

/* How one of those changes from one pixel to the next. */
INLINE vec2 area_step(const seen_triangles *at, int corner) {
    const vec2 a = at->corner[(corner + 1) % 3];
    const vec2 b = at->corner[(corner + 2) % 3];
    return (vec2){a.y - b.y, b.x - a.x};
}

INLINE vec3 areas_along(const seen_triangles *at, vec3 from, int axis, vfloat offset) {
    vfloat area[3];
    write3(area, from);
    UNROLLED for (int i = 0; i < 3; i++) {
        area[i] = mad(axis ? area_step(at, i).y : area_step(at, i).x, offset, area[i]);
    }
    return read3(area);
}

INLINE vec3 areas_at(const seen_triangles *at, vec3 centre, vec2 offset) {
    return areas_along(at, areas_along(at, centre, 1, offset.y), 0, offset.x);
}

INLINE vfloat whole_area(const seen_triangles *at) {
    return cross_exactly(area_step(at, 0), area_step(at, 1));
}

/* The second and third corners' shares of a point, and the whole that they are shares of. */
INLINE vec3 shares_of(const seen_triangles *at, vec3 area, bool is_on_screen) {
    if (is_on_screen) {
        return (vec3){area.y, area.z, whole_area(at)};
    }
    const vec3 near = multiply(area, at->inverse_w);
    return (vec3){near.y, near.z, near.x + near.y + near.z};
}

INLINE vmask is_covered_at(const seen_triangles *at, vec3 centre, vec2 offset) {
    const vec3 area = scale(areas_at(at, centre, offset), whole_area(at));
    return at_most(splat(0), vmin(area.x, vmin(area.y, area.z)));
}

/* The centre if every sample is covered, and otherwise the first that is. */
INLINE vec3 areas_at_centroid(const seen_triangles *at, vec3 centre, const sample_pattern *samples,
                              vec2 offset) {
    vec2 chosen = offset;
    vmask all_covered = mask_of(ALL_LANES);
    for (int sample = samples->count - 1; sample >= 0; sample--) {
        const vec2 point = {offset.x + (float)samples->at[sample][0] / SUBPIXELS,
                            offset.y + (float)samples->at[sample][1] / SUBPIXELS};
        const vmask covered = is_covered_at(at, centre, point);
        chosen = (vec2){choose(covered, point.x, chosen.x), choose(covered, point.y, chosen.y)};
        all_covered = both(all_covered, covered);
    }
    return areas_at(
        at, centre,
        (vec2){choose(all_covered, offset.x, chosen.x), choose(all_covered, offset.y, chosen.y)});
}

INLINE vfloat parity_of(vfloat coordinate) {
    return to_float(to_int(coordinate) & 1);
}

/* From a fragment to another pixel of its 2x2 block. */
INLINE vfloat offset_to(const block_pixel *pixel, int axis, vfloat parity) {
    return linear(parity, pixel->scale[axis], pixel->bias[axis]);
}

/* A word at the first corner, and how much more it is at the other two. */
typedef struct {
    vfloat first;
    vec2 rise;
} corner_values;

INLINE corner_values values_of(vfloat words[3][4], int word) {
    const vfloat first = words[0][word];
    return (corner_values){first, {words[1][word] - first, words[2][word] - first}};
}

INLINE vfloat weighted(corner_values values, vec2 weight) {
    return mad(weight.y, values.rise.y, mad(weight.x, values.rise.x, values.first));
}

#endif
