/* The values that follow from others. */
#include "scene/bias.h"
#include "scene/load.h"
#include "scene/mesh/geometry.h"
#include "scene/motion/motion.h"
#include "scene/scene_limits.h"

static void derive_mirror(scene_object *object) {
    for (int i = 0; i < object->stage->param_count; i++) {
        const param_role role = object->stage->params[i].role;
        const double value = object->values[i].number[0];
        if (role == ROLE_MIRROR_FOV) {
            object->mirror.fov_y = value;
        } else if (role == ROLE_MIRROR_HALF_SIZE) {
            object->mirror.half_size_refraction = value != 0;
        } else if (role == ROLE_MIRROR_RIPPLE) {
            object->mirror.ripple = fabs(value);
        }
    }
}

static bool derive(scene *world, bool only_time_changed, failure *error) {
    if (!motion_apply(world, error)) {
        return false;
    }
    for (int i = 0; i < world->object_count; i++) {
        scene_object *object = &world->objects[i];
        derive_mirror(object);
        if (object->stage->traits & STAGE_NEEDS_BIAS_TABLE &&
            !(only_time_changed && affine_equal(&object->transform, &object->bias.transform))) {
            object->bias = bias_table_measure(object->mesh, &object->transform);
        }
    }
    return true;
}

bool scene_update(scene *world, failure *error) {
    return derive(world, false, error);
}

bool scene_set_time(scene *world, double time, failure *error) {
    if (!(fabs(time) <= MAX_MAGNITUDE)) {
        return FAIL(error, TIDE_ERROR_INPUT, "time: %g is not a number from %.0f to %.0f", time,
                    -MAX_MAGNITUDE, MAX_MAGNITUDE);
    }
    const double before = world->time;
    world->time = time;
    if (!derive(world, true, error)) {
        world->time = before;
        return false;
    }
    return true;
}

bool scene_set_size(scene *world, int width, int height, failure *error) {
    if (width < 1 || height < 1 || width > MAX_FRAME_SIDE || height > MAX_FRAME_SIDE) {
        return FAIL(error, width < 1 || height < 1 ? TIDE_ERROR_INPUT : TIDE_ERROR_LIMIT,
                    "size: %dx%d is outside the limits of 1 to %d pixels a side", width, height,
                    MAX_FRAME_SIDE);
    }
    world->width = width;
    world->height = height;
    return true;
}
