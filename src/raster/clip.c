/* Sutherland and Hodgman's algorithm. Two triangles that share an edge must cut it at the same
 * point, so an edge is always cut from its inside end, and a mesh's vertex is on whichever side the
 * vertex stage found it, even where double precision would disagree. */
#include "raster/clip.h"

#include "base/maths.h"

#include <string.h>

static double distance_inside(const clip_planes *planes, int plane, const clip_corner *corner) {
    const double *at = corner->at;
    const double w = planes->orthographic ? 1 : at[2];
    switch (plane) {
    case 0:
        return at[2] - at[4];
    case 1:
        return w * (double)planes->guard.x + at[0];
    case 2:
        return w * (double)planes->guard.x - at[0];
    case 3:
        return w * (double)planes->guard.y + at[1];
    case 4:
        return w * (double)planes->guard.y - at[1];
    default:
        return at[3] - (double)planes->floor;
    }
}

static bool is_inside(const clip_planes *planes, int plane, const clip_corner *corner) {
    return corner->original == NEW_CORNER ? distance_inside(planes, plane, corner) >= 0
                                          : !(corner->outside >> plane & 1);
}

static clip_corner cut_edge(const clip_planes *planes, int plane, const clip_corner *inside,
                            const clip_corner *outside) {
    const double from = distance_inside(planes, plane, inside);
    const double share =
        clamp_double(from / (from - distance_inside(planes, plane, outside)), 0, 1);
    clip_corner cut = {.original = NEW_CORNER};
    for (int i = 0; i < CLIP_COORDINATES; i++) {
        cut.at[i] = inside->at[i] + share * (outside->at[i] - inside->at[i]);
    }
    for (int i = 0; i < 3; i++) {
        cut.weight[i] = inside->weight[i] + share * (outside->weight[i] - inside->weight[i]);
    }
    cut.at[2] = fmax(cut.at[2], cut.at[4]);
    return cut;
}

int clip_triangle(const clip_planes *planes, clip_corner corners[MAX_CLIPPED_CORNERS]) {
    int count = 3;
    for (int plane = 0; plane < CLIP_PLANE_COUNT && count >= 3; plane++) {
        bool inside[MAX_CLIPPED_CORNERS];
        bool all_inside = true;
        for (int i = 0; i < count; i++) {
            inside[i] = is_inside(planes, plane, &corners[i]);
            all_inside &= inside[i];
        }
        if (all_inside) {
            continue;
        }
        /* Rounding can make a sliver cross a plane more than twice. */
        clip_corner kept[2 * MAX_CLIPPED_CORNERS];
        int kept_count = 0;
        for (int i = 0; i < count; i++) {
            const int next = (i + 1) % count;
            if (inside[i]) {
                kept[kept_count++] = corners[i];
            }
            if (inside[i] != inside[next]) {
                kept[kept_count++] = cut_edge(planes, plane, &corners[inside[i] ? i : next],
                                              &corners[inside[i] ? next : i]);
            }
        }
        count = min_int(kept_count, MAX_CLIPPED_CORNERS);
        memcpy(corners, kept, (size_t)count * sizeof *kept);
    }
    return count >= 3 ? count : 0;
}
