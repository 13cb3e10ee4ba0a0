/* The cameras that a frame's passes look through, and an object's normal matrix, in double
 * precision. Each `origin` is the point of the world that positions are counted from. */
#ifndef FRAME_CAMERAS_H
#define FRAME_CAMERAS_H

#include "raster/view.h"
#include "scene/scene.h"

/* A round point near the scene's camera, so that floats stay precise in far places. */
dvec3 frame_origin(const scene *world);

/* The camera of a planar water's reflection. */
scene_camera mirrored_camera(const scene *world, const scene_object *water);

/* The picture has the scene's proportions. */
lens camera_lens(const scene *world, const scene_camera *camera, dvec3 origin);

/* The shadow map's camera, at the middle of its box's sunward face. */
lens sun_lens(const scene_sun *sun, dvec3 origin);

/* Godot turns normals by the transform itself unless its scale is clearly uneven. The matrix has no
 * translation. */
bool is_evenly_scaled(const affine *transform);
affine normal_matrix(const affine *transform);

#endif
