#include "image/depth.h"

#include "base/maths.h"

#include <math.h>

depth_camera depth_camera_make(int width, int height, double fov_y, double near, double far) {
    const double half_angle = fov_y / 720;
    return (depth_camera){width, height, near, far,
                          2 * sin_turns(half_angle) / cos_turns(half_angle) / height};
}

const char *const depth_convention_names[] = {
    "view", "distance", "zero-to-one", "reversed", "minus-one-to-one", "logarithmic", NULL};

const char *depth_convention_name(tide_depth_convention convention) {
    return (size_t)convention < DEPTH_CONVENTION_COUNT ? depth_convention_names[convention] : NULL;
}

/* The length of the ray through a pixel's centre, for each metre of view depth. */
static double ray_length(const depth_camera *camera, int x, int y) {
    const double across = (x + 0.5 - camera->width / 2.0) * camera->pixel_size;
    const double down = (y + 0.5 - camera->height / 2.0) * camera->pixel_size;
    return sqrt(1 + across * across + down * down);
}

double depth_from_view(tide_depth_convention convention, const depth_camera *camera, int x, int y,
                       double view) {
    const double near = camera->near;
    const double far = camera->far;
    const double reversed = near * (far - view) / (view * (far - near));
    switch (convention) {
    case TIDE_DEPTH_DISTANCE:
        return view * ray_length(camera, x, y);
    case TIDE_DEPTH_ZERO_TO_ONE:
        return 1 - reversed;
    case TIDE_DEPTH_REVERSED:
        return reversed;
    case TIDE_DEPTH_MINUS_ONE_TO_ONE:
        return 1 - 2 * reversed;
    case TIDE_DEPTH_LOGARITHMIC:
        return portable_log2(1 + view) / portable_log2(1 + far);
    default:
        return view;
    }
}

static double view_from_reversed(const depth_camera *camera, double reversed) {
    return camera->near * camera->far / (camera->near + reversed * (camera->far - camera->near));
}

double depth_to_view(tide_depth_convention convention, const depth_camera *camera, int x, int y,
                     double stored) {
    switch (convention) {
    case TIDE_DEPTH_DISTANCE:
        return stored / ray_length(camera, x, y);
    case TIDE_DEPTH_ZERO_TO_ONE:
        return view_from_reversed(camera, 1 - stored);
    case TIDE_DEPTH_REVERSED:
        return view_from_reversed(camera, stored);
    case TIDE_DEPTH_MINUS_ONE_TO_ONE:
        return view_from_reversed(camera, (1 - stored) / 2);
    case TIDE_DEPTH_LOGARITHMIC:
        return stored >= 1 ? camera->far
                           : portable_exp2(stored * portable_log2(1 + camera->far)) - 1;
    default:
        return stored;
    }
}
