#include "api/context.h"
#include "scene/scene_limits.h"
#include "water/height_check.h"

#include <stdlib.h>
#include <string.h>

static bool open_water(tide_context *context, const scene *world, const char *name,
                       tide_water_method method, water_surface *water) {
    return water_surface_open(water, context->renderer, world, name, method, &context->warnings,
                              &context->error);
}

static bool check_points(size_t count, const double *points, failure *error) {
    if (count > 0 && !points) {
        return FAIL(error, TIDE_ERROR_ARGUMENT, "the points are null");
    }
    for (size_t i = 0; i < 3 * count; i++) {
        if (!(fabs(points[i]) <= MAX_MAGNITUDE)) {
            return FAIL(error, TIDE_ERROR_INPUT, "point %zu: %g is not a number from -1e9 to 1e9",
                        i / 3, points[i]);
        }
    }
    return true;
}

static bool answer(tide_context *context, const water_surface *water, size_t count,
                   const double *points, double *heights, double *normals, unsigned *notes) {
    const unsigned note =
        water->method == TIDE_WATER_SURFACE ? TIDE_WATER_AMBIGUOUS : TIDE_WATER_OUT_OF_BOUNDS;
    ocean_sample *samples = calloc(count + 1, sizeof *samples);
    const bool answered = samples ? water_surface_at(water, count, points, samples, &context->error)
                                  : FAIL_MEMORY(&context->error);
    for (size_t i = 0; answered && i < count; i++) {
        if (heights) {
            heights[i] = samples[i].height;
        }
        if (normals) {
            memcpy(&normals[3 * i], &samples[i].normal, sizeof samples[i].normal);
        }
        if (notes) {
            notes[i] = samples[i].ambiguous ? note : 0;
        }
    }
    if (answered) {
        warn_of_marked_samples(water, count, samples, &context->warnings);
    }
    free(samples);
    return answered;
}

tide_status tide_water_heights(tide_context *context, const tide_scene *world, const char *object,
                               tide_water_method method, size_t count, const double *points,
                               double *heights, double *normals, unsigned *notes) {
    water_surface water;
    const bool answered =
        open_water(context, world, object, method, &water) &&
        check_points(count, points, &context->error) &&
        (!normals || method != TIDE_WATER_ORIGINAL ||
         FAIL(&context->error, TIDE_ERROR_ARGUMENT, "the original script gives no normal")) &&
        answer(context, &water, count, points, heights, normals, notes);
    water_surface_close(&water);
    return context_status(context, answered);
}

static bool find_period(const scene_object *object, double *seconds, failure *error) {
    if (object->text) {
        return FAIL(error, TIDE_ERROR_INPUT,
                    "\"%s\" has a shader, and only a built-in ocean's period is known",
                    object->name);
    }
    ocean sea;
    ocean_open(&sea, object);
    *seconds = ocean_period(&sea);
    return true;
}

tide_status tide_water_period(tide_context *context, const tide_scene *world, const char *object,
                              double *seconds) {
    if (!seconds) {
        return REFUSE_NULL(context);
    }
    water_surface water;
    const bool found = open_water(context, world, object, TIDE_WATER_SURFACE, &water) &&
                       find_period(&world->objects[water.object], seconds, &context->error);
    water_surface_close(&water);
    return context_status(context, found);
}

static bool read_table(tide_context *context, const char *path, height_table *table) {
    byte_buffer file;
    if (!file_read(&context->files, path, MAX_HEIGHT_TABLE_BYTES, &file, &context->error)) {
        return false;
    }
    const bool parsed =
        height_table_parse((const char *)file.data, file.size, table, &context->error);
    free(file.data);
    return parsed || FAIL_IN(&context->error, "%s", path);
}

tide_status tide_water_check(tide_context *context, const tide_scene *world, const char *object,
                             tide_water_method method, const char *csv_path, double tolerance,
                             tide_water_report **report) {
    if (!csv_path || !report) {
        return REFUSE_NULL(context);
    }
    failure *error = &context->error;
    *report = NULL;
    if (!(tolerance >= 0 && tolerance <= MAX_MAGNITUDE)) {
        return context_status(context, FAIL(error, TIDE_ERROR_INPUT,
                                            "the tolerance, %g, is not from 0 to 1e9", tolerance));
    }
    water_surface water;
    height_table table = {0};
    tide_water_report *result = malloc(sizeof *result);
    const bool judged = open_water(context, world, object, method, &water) &&
                        read_table(context, csv_path, &table) && (result || FAIL_MEMORY(error)) &&
                        check_heights(&water, &table, tolerance, &context->warnings, result, error);
    water_surface_close(&water);
    free(table.rows);
    if (!judged) {
        free(result);
        return error->status;
    }
    *report = result;
    return TIDE_OK;
}

void tide_water_report_free(tide_water_report *report) {
    free(report);
}

int tide_water_report_passed(const tide_water_report *report) {
    return report->failed == 0;
}

double tide_water_report_worst_error(const tide_water_report *report) {
    return report->worst_error;
}

const char *tide_water_report_text(const tide_water_report *report) {
    return report->summary;
}

const char *tide_water_report_json(const tide_water_report *report) {
    return report->json;
}
