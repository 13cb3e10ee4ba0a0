#include "scene/motion/keyframes.h"

#include "base/maths.h"

/* Key `index` of a track that goes on for ever: round again in a loop, or else standing still. */
static track_key key_at(const track *keys, double period, int index) {
    const int last = keys->count - 1;
    if (period == 0) {
        return keys->keys[max_int(0, min_int(index, last))];
    }
    const int laps = (index + 2 * keys->count) / keys->count - 2;
    track_key key = keys->keys[index - laps * keys->count];
    key.time += laps * period;
    return key;
}

/* The last key at or before `time`, or -1. */
static int key_before(const track *keys, double time) {
    int before = -1;
    for (int after = keys->count; after - before > 1;) {
        const int middle = before + (after - before) / 2;
        *(keys->keys[middle].time <= time ? &before : &after) = middle;
    }
    return before;
}

static dvec3 rate_between(track_key from, track_key to) {
    return to.time > from.time
               ? dvec3_scale(dvec3_sub(to.value, from.value), 1 / (to.time - from.time))
               : (dvec3){0};
}

static double harmonic_mean(double a, double b) {
    return a * b > 0 ? 2 * a * b / (a + b) : 0;
}

/* Fritsch and Butland's tangent, with which a cubic never overshoots its keys: an energy that is
 * keyed to 0 does not go negative. */
static dvec3 rate_through(track_key before, track_key key, track_key after) {
    const dvec3 in = rate_between(before, key);
    const dvec3 out = rate_between(key, after);
    return (dvec3){harmonic_mean(in.x, out.x), harmonic_mean(in.y, out.y),
                   harmonic_mean(in.z, out.z)};
}

/* Leaves `value` alone, and is false, for a track with no keys. */
static bool animation_value(const animation *source, track_id id, double time, dvec3 *value) {
    const track *keys = &source->tracks[id];
    const double period = source->period;
    if (keys->count == 0) {
        return false;
    }
    if (period > 0) {
        time = fmod(time, period);
        time += time < 0 ? period : 0;
    }
    const int index = key_before(keys, time);
    const track_key from = key_at(keys, period, index);
    const track_key to = key_at(keys, period, index + 1);
    const double span = to.time - from.time;
    const double s = span > 0 ? (time - from.time) / span : 0;
    const bool smooth = source->interpolation == INTERPOLATE_SMOOTH;
    const double blend = smooth ? s * s * (3 - 2 * s) : s;
    *value = dvec3_add(from.value, dvec3_scale(dvec3_sub(to.value, from.value), blend));
    if (smooth) {
        const dvec3 leaving = rate_through(key_at(keys, period, index - 1), from, to);
        const dvec3 arriving = rate_through(from, to, key_at(keys, period, index + 2));
        const dvec3 bend = dvec3_sub(dvec3_scale(leaving, 1 - s), dvec3_scale(arriving, s));
        *value = dvec3_add(*value, dvec3_scale(bend, span * s * (1 - s)));
    }
    return true;
}

static void apply_number(const animation *source, track_id id, double time, double *number) {
    dvec3 value;
    if (animation_value(source, id, time, &value)) {
        *number = value.x;
    }
}

static void apply_color(const animation *source, track_id id, double time, scene_color *color) {
    dvec3 value;
    if (animation_value(source, id, time, &value)) {
        *color = (scene_color){value.x, value.y, value.z, color->a};
    }
}

static void apply_player(const animation *source, scene *world) {
    dvec3 player;
    if (!animation_value(source, TRACK_PLAYER, world->time, &player)) {
        return;
    }
    for (int i = 0; i < world->object_count; i++) {
        param_value *position = object_role(&world->objects[i], ROLE_PLAYER_POSITION, 0);
        if (position) {
            *position = (param_value){.given = true, .number = {player.x, player.y, player.z}};
        }
    }
}

static const double no_direction = 1e-9;

static bool has_view(const scene_camera *camera) {
    const dvec3 forward = dvec3_unit(dvec3_sub(camera->target, camera->position));
    return dvec3_length(dvec3_cross(forward, dvec3_unit(camera->up))) > no_direction;
}

bool animation_apply(const animation *source, scene *world, failure *error) {
    const double time = world->time;
    scene_camera camera = world->camera;
    dvec3 sunlight = world->sun.direction;
    animation_value(source, TRACK_CAMERA_POSITION, time, &camera.position);
    animation_value(source, TRACK_CAMERA_TARGET, time, &camera.target);
    animation_value(source, TRACK_CAMERA_UP, time, &camera.up);
    apply_number(source, TRACK_CAMERA_FOV, time, &camera.fov_y);
    if (!has_view(&camera)) {
        return FAIL(error, TIDE_ERROR_INPUT,
                    "animation.keyframes: at time %g the camera is on its target, or looks along "
                    "its up",
                    time);
    }
    if (animation_value(source, TRACK_SUN_DIRECTION, time, &sunlight) &&
        dvec3_length(sunlight) < no_direction) {
        return FAIL(error, TIDE_ERROR_INPUT,
                    "animation.keyframes: at time %g the sun is between opposite directions; add a "
                    "keyframe to say which way it goes round",
                    time);
    }
    world->camera = camera;
    world->sun.direction = sunlight;
    apply_color(source, TRACK_SUN_COLOR, time, &world->sun.color);
    apply_number(source, TRACK_SUN_ENERGY, time, &world->sun.energy);
    apply_color(source, TRACK_AMBIENT_COLOR, time, &world->ambient.color);
    apply_number(source, TRACK_AMBIENT_ENERGY, time, &world->ambient.energy);
    apply_color(source, TRACK_SKY_ZENITH, time, &world->sky.zenith);
    apply_color(source, TRACK_SKY_HORIZON, time, &world->sky.horizon);
    apply_color(source, TRACK_SKY_GROUND, time, &world->sky.ground);
    apply_color(source, TRACK_BACKGROUND, time, &world->background);
    apply_player(source, world);
    return true;
}
