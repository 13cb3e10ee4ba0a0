/* A camera as a pass uses it.
 *
 * Positions here are relative to the frame's origin, a round point near the scene's camera, so that
 * 32-bit floats stay precise however far from the world's origin a scene lies. */
#ifndef RASTER_VIEW_H
#define RASTER_VIEW_H

#include "raster/bounds.h"
#include "raster/region.h"
#include "simd/uniform_types.h"

#include <stdbool.h>

enum {
    SUBPIXEL_BITS = 8,
    SUBPIXELS = 1 << SUBPIXEL_BITS,
    /* Triangles are clipped this many pixels outside the picture. With MAX_VIEW_SIDE, that keeps
     * pixel coordinates within 16 bits, and subpixel ones exact as floats. */
    GUARD_BAND = 2048,
    MAX_VIEW_SIDE = 16384
};

/* `world_to_view` looks along -Z. `half_width` and `half_height` are those of the picture at depth
 * 1, or anywhere if it is orthographic. */
typedef struct {
    affine world_to_view;
    double half_width, half_height, near, far;
    bool orthographic;
} lens;

typedef struct {
    int width, height;
    bool orthographic;
    /* A point's place in the picture, in pixels, is centre + (right, down) / depth; without the
     * division if orthographic. depth is metres along the axis. */
    float4 right, down, depth;
    float2 centre;
    float near, far;
    float guard_band; /* GUARD_BAND, or less */
    /* Nothing below the height `floor` is drawn. */
    bool has_floor;
    float floor;

    /* The ray through pixel (x, y) is corner_ray + x ray_step_x + y ray_step_y, at depth 1. */
    float3 eye, corner_ray, ray_step_x, ray_step_y;
    float2 corner_slope, slope_step; /* the same ray in the camera's own axes */

    lens through; /* what all this was made from */
} view;

/* `shift` moves the picture, in pixels. */
view view_create(const lens *through, int width, int height, const float shift[2]);

/* The depth buffer holds nearness, which is linear across the picture and positive: 1 / depth in
 * perspective, which is as fine as a reversed float buffer, and from 2 down to 1 if orthographic.
 */
static inline float view_far_nearness(const view *camera) {
    return camera->orthographic ? 1.0f : 1 / camera->far;
}

/* False only if nothing in the box can be drawn. */
bool view_may_see(const view *camera, box around);

/* Holds every pixel that something in the box could cover. */
pixel_region view_region_around(const view *camera, box around);

#endif
