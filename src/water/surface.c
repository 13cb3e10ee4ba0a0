#include "water/surface.h"

#include "base/threads.h"

static bool is_built_in_ocean(const scene_object *object) {
    return ocean_kind_of(object) != NOT_AN_OCEAN;
}

/* A built-in ocean if there is one, or else an object with a shader. */
static const scene_object *first_water(const scene *world, const warning_sink *warnings) {
    bool has_ocean = false;
    for (int i = 0; i < world->object_count; i++) {
        has_ocean |= is_built_in_ocean(&world->objects[i]);
    }
    int first = -1;
    for (int i = 0; i < world->object_count; i++) {
        const scene_object *object = &world->objects[i];
        if (has_ocean ? !is_built_in_ocean(object) : !object->text) {
            continue;
        }
        if (first >= 0) {
            warn_user(
                warnings,
                "no ocean was named, so the answer is for the first, \"%s\", and not for \"%s\"",
                world->objects[first].name, object->name);
            break;
        }
        first = i;
    }
    return first < 0 ? NULL : &world->objects[first];
}

static const scene_object *find_water(const scene *world, const char *name,
                                      const warning_sink *warnings, failure *error) {
    const scene_object *object =
        name ? scene_find_object(world, name) : first_water(world, warnings);
    if (!object && name) {
        failure_set(error, TIDE_ERROR_INPUT, "the scene has no object named \"%s\"", name);
    } else if (!object) {
        failure_set(error, TIDE_ERROR_INPUT,
                    "the scene has no noise_ocean or gerstner_ocean, and no object with a shader");
    }
    return object;
}

bool water_surface_open(water_surface *water, renderer *drawer, const scene *world,
                        const char *name, tide_water_method method, const warning_sink *warnings,
                        failure *error) {
    *water = (water_surface){.drawer = drawer, .method = method, .steps = UNTIL_SOLVED};
    if (!world || (method != TIDE_WATER_SURFACE && method != TIDE_WATER_ORIGINAL)) {
        return FAIL(error, TIDE_ERROR_ARGUMENT, "the scene is null, or the method is unknown");
    }
    const scene_object *object = find_water(world, name, warnings, error);
    if (!object || !(object->text || ocean_validate(object, error))) {
        return false;
    }
    if (method == TIDE_WATER_ORIGINAL && ocean_kind_of(object) != OCEAN_NOISE) {
        return FAIL(error, TIDE_ERROR_INPUT,
                    "\"%s\" is a %s, and only the noise ocean has an original height script",
                    object->name, object->stage->name);
    }
    water->object = (int)(object - world->objects);
    water->world = scene_copy(world);
    return water->world || FAIL_MEMORY(error);
}

void water_surface_close(water_surface *water) {
    scene_free(water->world);
}

typedef struct {
    ocean sea;
    tide_water_method method;
    const double *points;
    ocean_sample *samples;
} formula_query;

static void evaluate_formula(void *argument, size_t first, size_t end, int thread) {
    (void)thread;
    const formula_query *query = argument;
    for (size_t i = first; i < end; i++) {
        const double *point = &query->points[3 * i];
        ocean_sample *sample = &query->samples[i];
        if (query->method == TIDE_WATER_SURFACE) {
            *sample = ocean_at(&query->sea, point[0], point[1], point[2]);
        } else {
            *sample = (ocean_sample){0};
            sample->ambiguous = !noise_surface_original(&query->sea.noise, point[0], point[1],
                                                        point[2], &sample->height);
        }
    }
}

bool water_surface_at(const water_surface *water, size_t count, const double *points,
                      ocean_sample *samples, failure *error) {
    enum { POINTS_A_TASK = 256 };
    const scene_object *object = &water->world->objects[water->object];
    if (object->text || water->steps != UNTIL_SOLVED) {
        return displaced_surface_at(water->drawer, water->world, water->object, water->steps, count,
                                    points, samples, error);
    }
    formula_query query = {.method = water->method, .points = points, .samples = samples};
    ocean_open(&query.sea, object);
    parallel_for(renderer_threads(water->drawer), count, POINTS_A_TASK, evaluate_formula, &query);
    return true;
}

void warn_of_marked_samples(const water_surface *water, size_t count, const ocean_sample *samples,
                            const warning_sink *warnings) {
    size_t marked = 0;
    for (size_t i = 0; i < count; i++) {
        marked += samples[i].ambiguous;
    }
    if (marked > 0) {
        warn_user(warnings, "at %zu of %zu points %s", marked, count,
                  water->method == TIDE_WATER_SURFACE
                      ? "the height is ambiguous, because a crest loops there; the highest is given"
                      : "the original script reads out of bounds; a debug build of Godot returns 0 "
                        "there, as here, and a release build may return anything");
    }
}
