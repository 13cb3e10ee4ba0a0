#include "api/context.h"
#include "base/threads.h"
#include "scene/motion/height_table.h"
#include "scene/motion/ocean.h"
#include "scene/scene_limits.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { POINTS_A_TASK = 256 };

static const scene_object *find_ocean(tide_context *context, const scene *world, const char *name) {
    const scene_object *found = name ? scene_find_object(world, name) : NULL;
    for (int i = 0; !name && i < world->object_count; i++) {
        const scene_object *object = &world->objects[i];
        if (ocean_kind_of(object) == NOT_AN_OCEAN) {
            continue;
        }
        if (found) {
            warn_user(
                &context->warnings,
                "no ocean was named, so the answer is for the first, \"%s\", and not for \"%s\"",
                found->name, object->name);
            break;
        }
        found = object;
    }
    return found;
}

static bool open_ocean(tide_context *context, const scene *world, const char *name,
                       tide_water_method method, ocean *sea) {
    failure *error = &context->error;
    if (!world || (method != TIDE_WATER_SURFACE && method != TIDE_WATER_ORIGINAL)) {
        return FAIL(error, TIDE_ERROR_ARGUMENT, "the scene is null, or the method is unknown");
    }
    const scene_object *object = find_ocean(context, world, name);
    if (!object) {
        return name ? FAIL(error, TIDE_ERROR_INPUT, "the scene has no object named \"%s\"", name)
                    : FAIL(error, TIDE_ERROR_INPUT,
                           "the scene has no noise_ocean or gerstner_ocean");
    }
    if (!ocean_validate(object, error)) {
        return false;
    }
    ocean_open(sea, object);
    return method == TIDE_WATER_SURFACE || sea->kind == OCEAN_NOISE ||
           FAIL(
               error, TIDE_ERROR_INPUT,
               "\"%s\" is a gerstner_ocean, and only the noise ocean has an original height script",
               object->name);
}

static unsigned sample(const ocean *sea, tide_water_method method, const double point[3],
                       ocean_sample *water) {
    if (method == TIDE_WATER_SURFACE) {
        *water = ocean_at(sea, point[0], point[1], point[2]);
        return water->ambiguous ? TIDE_WATER_AMBIGUOUS : 0;
    }
    return noise_surface_original(&sea->noise, point[0], point[1], point[2], &water->height)
               ? 0
               : TIDE_WATER_OUT_OF_BOUNDS;
}

/* Each method has just one kind of note. */
static void warn_of_notes(tide_context *context, tide_water_method method, size_t noted,
                          size_t count) {
    if (noted > 0) {
        warn_user(&context->warnings, "at %zu of %zu points %s", noted, count,
                  method == TIDE_WATER_SURFACE
                      ? "the height is ambiguous, because a crest loops there; the highest is given"
                      : "the original script reads out of bounds; a debug build of Godot returns 0 "
                        "there, as here, and a release build may return anything");
    }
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

typedef struct {
    const ocean *sea;
    tide_water_method method;
    const double *points;
    double *heights, *normals;
    unsigned *notes;
    atomic_size_t noted;
} height_query;

static void sample_points(void *argument, size_t first, size_t end, int thread) {
    (void)thread;
    height_query *query = argument;
    size_t noted = 0;
    for (size_t i = first; i < end; i++) {
        ocean_sample water = {0};
        const unsigned note = sample(query->sea, query->method, &query->points[3 * i], &water);
        noted += note != 0;
        if (query->heights) {
            query->heights[i] = water.height;
        }
        if (query->normals) {
            memcpy(&query->normals[3 * i], &water.normal, sizeof water.normal);
        }
        if (query->notes) {
            query->notes[i] = note;
        }
    }
    query->noted += noted;
}

tide_status tide_water_heights(tide_context *context, const tide_scene *world, const char *object,
                               tide_water_method method, size_t count, const double *points,
                               double *heights, double *normals, unsigned *notes) {
    ocean sea;
    if (!open_ocean(context, world, object, method, &sea) ||
        !check_points(count, points, &context->error)) {
        return context->error.status;
    }
    if (normals && method == TIDE_WATER_ORIGINAL) {
        return context_status(context, FAIL(&context->error, TIDE_ERROR_ARGUMENT,
                                            "the original script gives no normal"));
    }
    height_query query = {.sea = &sea, .method = method, .points = points};
    query.heights = heights;
    query.normals = normals;
    query.notes = notes;
    parallel_for(tide_context_threads(context), count, POINTS_A_TASK, sample_points, &query);
    warn_of_notes(context, method, query.noted, count);
    return TIDE_OK;
}

tide_status tide_water_period(tide_context *context, const tide_scene *world, const char *object,
                              double *seconds) {
    if (!seconds) {
        return REFUSE_NULL(context);
    }
    ocean sea;
    if (!open_ocean(context, world, object, TIDE_WATER_SURFACE, &sea)) {
        return context->error.status;
    }
    *seconds = ocean_period(&sea);
    return TIDE_OK;
}

struct tide_water_report {
    size_t rows, ambiguous, failed;
    double tolerance, mean_error, worst_error;
    height_row worst;
    double expected; /* at the worst row */
    char summary[MESSAGE_CAPACITY];
    char json[MESSAGE_CAPACITY];
};

static bool compare(tide_context *context, const ocean *sea, tide_water_method method,
                    const height_table *table, tide_water_report *report) {
    size_t noted = 0;
    double sum = 0;
    report->rows = table->count;
    report->worst_error = -1;
    for (const height_row *row = table->rows; row < table->rows + table->count; row++) {
        ocean_sample water = {0};
        noted += sample(sea, method, (double[]){row->x, row->z, row->time}, &water) != 0;
        if (water.ambiguous) {
            report->ambiguous++;
            continue;
        }
        const double error = fabs(row->height - water.height);
        sum += error;
        report->failed += error > report->tolerance;
        if (error > report->worst_error) {
            report->worst_error = error;
            report->worst = *row;
            report->expected = water.height;
        }
    }
    if (report->ambiguous == report->rows) {
        return FAIL(&context->error, TIDE_ERROR_INPUT,
                    "no row can be judged: each is under a loop, where the height is ambiguous");
    }
    report->mean_error = sum / (double)(report->rows - report->ambiguous);
    warn_of_notes(context, method, noted, table->count);
    return true;
}

static bool describe(tide_water_report *report, failure *error) {
    const height_row *worst = &report->worst;
    const char *verdict = report->failed ? "fail" : "pass";
    message_set(report->summary,
                "%s: the worst error is %.6f m, and the mean %.6f m\n"
                "line %zu: at x %g, z %g, time %g the port has %.6f, and the water is at %.6f\n"
                "%zu of %zu rows are more than %g m out; %zu under loops were not judged\n",
                verdict, report->worst_error, report->mean_error, worst->line, worst->x, worst->z,
                worst->time, worst->height, report->expected, report->failed, report->rows,
                report->tolerance, report->ambiguous);
    json_t *root =
        json_pack("{ss sf sf sf sI sI sI s{sI sf sf sf sf sf}}", "verdict", verdict,
                  "worst_error_m", report->worst_error, "mean_error_m", report->mean_error,
                  "tolerance_m", report->tolerance, "rows", (json_int_t)report->rows, "failed_rows",
                  (json_int_t)report->failed, "ambiguous_rows", (json_int_t)report->ambiguous,
                  "worst", "line", (json_int_t)worst->line, "x", worst->x, "z", worst->z, "time",
                  worst->time, "height", worst->height, "expected", report->expected);
    const size_t length = json_dumpb(root, report->json, sizeof report->json - 2,
                                     JSON_INDENT(2) | JSON_REAL_PRECISION(12));
    json_decref(root);
    report->json[length] = '\n';
    return length > 0 || FAIL_MEMORY(error);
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
    ocean sea;
    height_table table = {0};
    tide_water_report result = {.tolerance = tolerance};
    const bool judged = open_ocean(context, world, object, method, &sea) &&
                        read_table(context, csv_path, &table) &&
                        compare(context, &sea, method, &table, &result) && describe(&result, error);
    free(table.rows);
    if (!judged) {
        return error->status;
    }
    *report = malloc(sizeof result);
    if (!*report) {
        return context_status(context, FAIL_MEMORY(error));
    }
    **report = result;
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
