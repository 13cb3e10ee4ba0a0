/* Clips one triangle to the near plane, the guard band and the view's floor. The far plane needs no
 * clipping: the depth buffer starts there. */
#ifndef RASTER_CLIP_H
#define RASTER_CLIP_H

#include "raster/view.h"

/* A vertex's coordinates are the view's right, down and depth, its height in the world, and the
 * depth of its near plane, which a shader's clip z may move. The planes are near, left, right, top,
 * bottom and floor; the next bit marks a non-finite vertex. */
enum {
    CLIP_COORDINATES = 5,
    CLIP_PLANE_COUNT = 6,
    NOT_FINITE = 1 << CLIP_PLANE_COUNT,
    MAX_CLIPPED_CORNERS = 3 + CLIP_PLANE_COUNT
};

typedef struct {
    bool orthographic;
    float floor;
    float2 guard; /* pixels from the picture's centre */
} clip_planes;

static inline clip_planes clip_planes_of(const view *camera) {
    return (clip_planes){camera->orthographic,
                         camera->has_floor ? camera->floor : -HUGE_VALF,
                         {0.5f * (float)camera->width + camera->guard_band,
                          0.5f * (float)camera->height + camera->guard_band}};
}

enum { NEW_CORNER = -1 };

typedef struct {
    double at[CLIP_COORDINATES];
    double weight[3]; /* of the triangle's corners */
    int original;     /* which of those it is, or NEW_CORNER */
    int outside;      /* an original's planes, as bits */
} clip_corner;

/* Takes the triangle in the first three corners, and returns how many corners are left. */
int clip_triangle(const clip_planes *planes, clip_corner corners[MAX_CLIPPED_CORNERS]);

#endif
