/* The three cameras: the scene's, its mirror image in a water plane, and the sun's. */
#include "port.h"

#include "base/maths.h"

static view perspective(const port *gl, const scene_camera *camera) {
    const double half_height = tan(camera->fov_y * PI / 360);
    const double half_width = half_height * gl->world->width / gl->world->height;
    const double n = camera->near;
    const double f = camera->far;
    const bool reversed = gl->setup == SETUP_D3D;
    const affine look =
        affine_look(camera->position, dvec3_sub(camera->target, camera->position), camera->up);
    return (view){.from_world = look,
                  .projection = {{{1 / half_width},
                                  {0, 1 / half_height},
                                  {0, 0, (reversed ? n : -f - n) / (f - n), -1},
                                  {0, 0, (reversed ? 1 : -2) * f * n / (f - n)}}},
                  .near = n,
                  .far = f,
                  .rays = affine_from_columns(dvec3_scale(affine_row(&look, 0), half_width),
                                              dvec3_scale(affine_row(&look, 1), half_height),
                                              dvec3_scale(affine_row(&look, 2), -1), (dvec3){0}),
                  .eye = camera->position,
                  .is_reversed = reversed};
}

view scene_view(const port *gl) {
    return perspective(gl, &gl->world->camera);
}

/* An ordinary camera under the plane, not a mirrored matrix, so front faces stay front faces. */
view mirrored_view(const port *gl, const scene_object *water) {
    const double level = water->transform.m[1][3];
    scene_camera camera = gl->world->camera;
    camera.position.y = 2 * level - camera.position.y;
    camera.target.y = 2 * level - camera.target.y;
    camera.up = (dvec3){-camera.up.x, camera.up.y, -camera.up.z};
    camera.fov_y = water->mirror.fov_y > 0 ? water->mirror.fov_y : camera.fov_y;
    return perspective(gl, &camera);
}

/* Its depth is linear, so reversing it would gain nothing. */
view sun_view(const scene *world) {
    const scene_shadow *box = &world->sun.shadow;
    const dvec3 forward = dvec3_unit(world->sun.direction);
    const dvec3 up = fabs(forward.y) > 0.999 ? (dvec3){0, 0, -1} : (dvec3){0, 1, 0};
    const dvec3 eye = dvec3_sub(box->center, dvec3_scale(forward, box->depth / 2));
    return (view){.from_world = affine_look(eye, forward, up),
                  .projection = {{{2 / box->extent},
                                  {0, 2 / box->extent},
                                  {0, 0, -2 / box->depth},
                                  {0, 0, -1, 1}}},
                  .far = box->depth,
                  .eye = eye};
}
