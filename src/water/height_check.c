#include "water/height_check.h"

#include "base/json_build.h"

#include <stdlib.h>
#include <string.h>

static bool compare(const water_surface *water, const height_table *table,
                    const ocean_sample *samples, tide_water_report *report, failure *error) {
    double sum = 0;
    for (size_t i = 0; i < table->count; i++) {
        if (samples[i].ambiguous && water->method == TIDE_WATER_SURFACE) {
            report->ambiguous++;
            continue;
        }
        const double off = fabs(table->rows[i].height - samples[i].height);
        sum += off;
        report->failed += off > report->tolerance;
        if (off > report->worst_error) {
            report->worst_error = off;
            report->worst = table->rows[i];
            report->expected = samples[i].height;
        }
    }
    if (report->ambiguous == report->rows) {
        return FAIL(error, TIDE_ERROR_INPUT,
                    "no row can be judged: each is under a loop, where the height is ambiguous");
    }
    report->mean_error = sum / (double)(report->rows - report->ambiguous);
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
    if (report->failed) {
        const height_mistake *mistake = &report->mistake;
        char figures[MESSAGE_CAPACITY];
        memcpy(figures, report->summary, sizeof figures);
        message_set(report->summary, "%scause %s: %s\n", figures, mistake->cause,
                    mistake->explanation);
        root = with(with(root, "cause", json_string(mistake->cause)), "explanation",
                    json_string(mistake->explanation));
    }
    const size_t length = json_dumpb(root, report->json, sizeof report->json - 2,
                                     JSON_INDENT(2) | JSON_REAL_PRECISION(12));
    json_decref(root);
    report->json[length] = '\n';
    return length > 0 || FAIL_MEMORY(error);
}

bool check_heights(water_surface *water, const height_table *table, double tolerance,
                   const warning_sink *warnings, tide_water_report *report, failure *error) {
    *report = (tide_water_report){.rows = table->count, .tolerance = tolerance, .worst_error = -1};
    double *points = malloc(table->count * 3 * sizeof *points);
    ocean_sample *samples = malloc(table->count * sizeof *samples);
    bool judged = (points && samples) || FAIL_MEMORY(error);
    for (size_t i = 0; judged && i < table->count; i++) {
        const height_row *row = &table->rows[i];
        memcpy(&points[3 * i], (double[]){row->x, row->z, row->time}, 3 * sizeof *points);
    }
    judged = judged && water_surface_at(water, table->count, points, samples, error) &&
             compare(water, table, samples, report, error);
    if (judged) {
        warn_of_marked_samples(water, table->count, samples, warnings);
    }
    free(points);
    free(samples);
    return judged &&
           (!report->failed ||
            find_height_mistake(water, table, tolerance, &report->mistake, error)) &&
           describe(report, error);
}
