#include "raster/view.h"

#include "base/maths.h"

static float4 scaled_row(const affine *matrix, int row, double factor) {
    return to_plane(dvec3_scale(affine_row(matrix, row), factor), matrix->m[row][3] * factor);
}

view view_create(const lens *through, int width, int height, const float shift[2]) {
    const affine *to_view = &through->world_to_view;
    const affine to_world = affine_inverse(to_view);
    const double pixels_x = 0.5 * width / through->half_width;
    const double pixels_y = -0.5 * height / through->half_height;
    const double centre_x = 0.5 * width + (double)shift[0];
    const double centre_y = 0.5 * height + (double)shift[1];
    const dvec3 corner = {(0.5 - centre_x) / pixels_x, (0.5 - centre_y) / pixels_y, -1};
    return (view){
        .through = *through,
        .width = width,
        .height = height,
        .orthographic = through->orthographic,
        .right = scaled_row(to_view, 0, pixels_x),
        .down = scaled_row(to_view, 1, pixels_y),
        .depth = scaled_row(to_view, 2, -1),
        .centre = {(float)centre_x, (float)centre_y},
        .near = (float)through->near,
        .far = (float)through->far,
        .guard_band = GUARD_BAND,
        .corner_slope = {(float)corner.x, (float)corner.y},
        .slope_step = {(float)(1 / pixels_x), (float)(1 / pixels_y)},
        .eye = to_float3(affine_column(&to_world, 3)),
        .corner_ray = to_float3(affine_direction(&to_world, corner)),
        .ray_step_x = to_float3(dvec3_scale(affine_column(&to_world, 0), 1 / pixels_x)),
        .ray_step_y = to_float3(dvec3_scale(affine_column(&to_world, 1), 1 / pixels_y)),
    };
}

/* Whether the whole box is on the negative side of the plane a first + b second. NaN says no. */
static bool is_behind(float4 first, double a, float4 second, double b, box around) {
    const dvec3 normal = {a * (double)first.x + b * (double)second.x,
                          a * (double)first.y + b * (double)second.y,
                          a * (double)first.z + b * (double)second.z};
    const double offset = a * (double)first.w + b * (double)second.w;
    return dvec3_dot(normal, around.centre) + dvec3_dot(dvec3_abs(normal), around.half_size) +
               offset <
           0;
}

bool view_may_see(const view *camera, box around) {
    const float4 one = {0, 0, 0, 1};
    const float4 divisor = camera->orthographic ? one : camera->depth;
    const double left = (double)camera->centre.x + 1;
    const double top = (double)camera->centre.y + 1;
    return !(is_behind(camera->right, 1, divisor, left, around) ||
             is_behind(camera->right, -1, divisor, camera->width + 2 - left, around) ||
             is_behind(camera->down, 1, divisor, top, around) ||
             is_behind(camera->down, -1, divisor, camera->height + 2 - top, around) ||
             is_behind(camera->depth, 1, one, -(double)camera->near, around) ||
             is_behind(camera->depth, -1, one, (double)camera->far, around) ||
             (camera->has_floor && around.centre.y + around.half_size.y < (double)camera->floor));
}

static double plane_value(float4 plane, dvec3 point) {
    return dvec3_dot(to_dvec3((float3){plane.x, plane.y, plane.z}), point) + (double)plane.w;
}

pixel_region view_region_around(const view *camera, box around) {
    extent seen = EMPTY_EXTENT;
    for (int corner = 0; corner < 8; corner++) {
        const dvec3 half = around.half_size;
        const dvec3 point = dvec3_add(around.centre, (dvec3){corner & 1 ? half.x : -half.x,
                                                             corner & 2 ? half.y : -half.y,
                                                             corner & 4 ? half.z : -half.z});
        const double divisor = camera->orthographic ? 1 : plane_value(camera->depth, point);
        if (!(divisor > 0)) {
            return (pixel_region){0, 0, camera->width, camera->height};
        }
        extent_add(&seen,
                   (dvec3){(double)camera->centre.x + plane_value(camera->right, point) / divisor,
                           (double)camera->centre.y + plane_value(camera->down, point) / divisor,
                           0});
    }
    return (pixel_region){(int)clamp_double(seen.low.x - 1, 0, camera->width),
                          (int)clamp_double(seen.low.y - 1, 0, camera->height),
                          (int)clamp_double(seen.high.x + 2, 0, camera->width),
                          (int)clamp_double(seen.high.y + 2, 0, camera->height)};
}
