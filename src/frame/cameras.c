#include "frame/cameras.h"

#include "base/maths.h"

/* Near the world's own origin that one is kept, so that roundings resemble a GPU port's. */
static double origin_near(double eye) {
    return fabs(eye) < 128 ? 0 : round(eye);
}

dvec3 frame_origin(const scene *world) {
    const dvec3 eye = world->camera.position;
    return (dvec3){origin_near(eye.x), origin_near(eye.y), origin_near(eye.z)};
}

scene_camera mirrored_camera(const scene *world, const scene_object *water) {
    const double level = water->transform.m[1][3];
    const double own_fov = water->mirror.fov_y;
    scene_camera mirrored = world->camera;
    mirrored.position.y = 2 * level - mirrored.position.y;
    mirrored.target.y = 2 * level - mirrored.target.y;
    mirrored.up = (dvec3){-mirrored.up.x, mirrored.up.y, -mirrored.up.z};
    mirrored.fov_y = own_fov > 0 ? own_fov : mirrored.fov_y;
    return mirrored;
}

lens camera_lens(const scene *world, const scene_camera *camera, dvec3 origin) {
    const double half_height = sin_turns(camera->fov_y / 720) / cos_turns(camera->fov_y / 720);
    return (lens){.world_to_view =
                      affine_look(dvec3_sub(camera->position, origin),
                                  dvec3_sub(camera->target, camera->position), camera->up),
                  .half_width = half_height * world->width / world->height,
                  .half_height = half_height,
                  .near = camera->near,
                  .far = camera->far};
}

lens sun_lens(const scene_sun *sun, dvec3 origin) {
    const dvec3 forward = dvec3_unit(sun->direction);
    const dvec3 up = fabs(forward.y) > 0.999 ? (dvec3){0, 0, -1} : (dvec3){0, 1, 0};
    const dvec3 eye = dvec3_sub(dvec3_sub(sun->shadow.center, origin),
                                dvec3_scale(forward, sun->shadow.depth / 2));
    return (lens){.world_to_view = affine_look(eye, forward, up),
                  .half_width = sun->shadow.extent / 2,
                  .half_height = sun->shadow.extent / 2,
                  .far = sun->shadow.depth,
                  .orthographic = true};
}

static dvec3 column_lengths(const affine *transform) {
    return (dvec3){dvec3_length(affine_column(transform, 0)),
                   dvec3_length(affine_column(transform, 1)),
                   dvec3_length(affine_column(transform, 2))};
}

bool is_evenly_scaled(const affine *transform) {
    const dvec3 size = column_lengths(transform);
    return fmin(fmin(size.x, size.y), size.z) >= 0.9 * fmax(fmax(size.x, size.y), size.z);
}

affine normal_matrix(const affine *transform) {
    const dvec3 x = affine_column(transform, 0);
    const dvec3 y = affine_column(transform, 1);
    const dvec3 z = affine_column(transform, 2);
    if (is_evenly_scaled(transform)) {
        return affine_from_columns(x, y, z, (dvec3){0});
    }
    /* The inverse transpose but for its size, which normalising removes; so a scale of 0 works. */
    const dvec3 size = column_lengths(transform);
    const double longest = fmax(fmax(size.x, size.y), size.z);
    const double factor = (affine_determinant(transform) < 0 ? -1 : 1) / (longest * longest);
    return affine_from_columns(dvec3_scale(dvec3_cross(y, z), factor),
                               dvec3_scale(dvec3_cross(z, x), factor),
                               dvec3_scale(dvec3_cross(x, y), factor), (dvec3){0});
}
