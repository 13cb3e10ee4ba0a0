#include "scene/motion/floating.h"

#include "scene/motion/motion.h"
#include "scene/motion/ocean.h"
#include "scene/scene_limits.h"

#include <string.h>

typedef struct {
    const char *on;
    double tilt, span;
} float_settings;

static const field_spec float_fields[] = {
    {.name = "on",
     .type = FIELD_TEXT,
     .presence = PARAM_REQUIRED,
     .offset = offsetof(float_settings, on),
     .meaning = "The name of the ocean. The object's Y is then measured from its surface"},
    {.name = "tilt",
     .type = FIELD_NUMBER,
     .offset = offsetof(float_settings, tilt),
     .meaning = "How far it follows the slope: 0 stays upright",
     .high = 1,
     .initial = {1}},
    {.name = "span",
     .type = FIELD_NUMBER,
     .offset = offsetof(float_settings, span),
     .meaning = "The metres across which the slope is measured; 0 takes the normal at one point",
     .high = MAX_MAGNITUDE}};
const record_spec motion_float_record = RECORD_OF(float_fields);

bool floater_read(const json_node *node, const scene *world, int object, floater *result) {
    float_settings settings;
    if (!record_read(node, &motion_float_record, &settings)) {
        return false;
    }
    const scene_object *rider = &world->objects[object];
    if (ocean_kind_of(rider) != NOT_AN_OCEAN || (rider->stage->traits & STAGE_MIRRORS)) {
        return FAIL_AT(node, TIDE_ERROR_INPUT, "a %s cannot float", rider->stage->name);
    }
    const json_node on = node_member(node, "on");
    for (int i = 0; i < world->object_count; i++) {
        if (strcmp(world->objects[i].name, settings.on) == 0) {
            *result = (floater){object, i, rider->transform, settings.tilt, settings.span};
            return ocean_validate(&world->objects[i], node->error) || BLAME(&on);
        }
    }
    return REFUSE(&on, "the name of an object in the scene");
}

static dvec3 normal_across(const ocean *sea, dvec3 at, double span, double time) {
    const double half = span / 2;
    const double fall_x = ocean_at(sea, at.x - half, at.z, time).height -
                          ocean_at(sea, at.x + half, at.z, time).height;
    const double fall_z = ocean_at(sea, at.x, at.z - half, time).height -
                          ocean_at(sea, at.x, at.z + half, time).height;
    return dvec3_unit((dvec3){fall_x, span, fall_z});
}

/* The shortest turn that takes +Y to `up`, a unit vector that does not point down. */
static affine turn_toward(dvec3 up) {
    const double k = 1 / (1 + up.y);
    return affine_from_columns((dvec3){1 - k * up.x * up.x, -up.x, -k * up.x * up.z}, up,
                               (dvec3){-k * up.x * up.z, -up.z, 1 - k * up.z * up.z}, (dvec3){0});
}

void floater_apply(const floater *rider, scene *world) {
    ocean sea;
    ocean_open(&sea, &world->objects[rider->ocean]);
    const dvec3 at = affine_column(&rider->rest, 3);
    const ocean_sample water = ocean_at(&sea, at.x, at.z, world->time);
    const dvec3 normal =
        rider->span > 0 ? normal_across(&sea, at, rider->span, world->time) : water.normal;
    const double tilt = rider->tilt;
    affine ride = turn_toward(
        dvec3_unit((dvec3){tilt * normal.x, 1 - tilt + tilt * fabs(normal.y), tilt * normal.z}));

    /* It turns about the point of the surface under it, so that the parts of a buoy, each an object
     * at its own height, stay together. */
    affine above_surface = rider->rest;
    above_surface.m[0][3] = above_surface.m[2][3] = 0;
    ride.m[0][3] = at.x;
    ride.m[1][3] = water.height;
    ride.m[2][3] = at.z;
    world->objects[rider->object].transform = affine_multiply(&ride, &above_surface);
}
