/* Times whole frames first, and then breaks the same frames down, so that the cost of collecting
 * statistics stays out of median_ms. */
#include "cli/cli.h"

#include "base/system.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    DEFAULT_FRAMES = 30,
    MOST_FRAMES = 1000000,
    FRAMES_A_SECOND = 60,
    MOST_BREAKDOWN_FRAMES = 10,
    STATISTIC_COUNT = TIDE_STATISTIC_PIXEL_LANES + 1,
    MOST_COLUMNS = 16,
    MOST_LINES = 10
};

static const cli_option options[] = {
    {"frames", "N", "time N frames, after one to warm up; the default is 30", 0},
    {"twins", NULL, "draw each built-in effect by its twin in GLSL", 0},
    {"json", "FILE", "write the results as JSON; - prints that in place of the table", 0},
    {0}};

typedef struct {
    cli_call *call;
    tide_frame *frame;
    double start_time;
    int frames;
    double median_ms, min_ms, max_ms, peak_memory_mb;
    /* Means of one frame. Column 0 is the whole of it, and the others are its passes. */
    int columns;
    double statistics[MOST_COLUMNS][STATISTIC_COUNT];
    tide_listing *lines;
} benchmark;

static double now_ms(void) {
    return system_seconds() * 1e3;
}

static bool draw(const benchmark *bench, int number) {
    cli_call *call = bench->call;
    const double time = bench->start_time + (double)number / FRAMES_A_SECOND;
    return cli_ok(call, tide_scene_set_time(call->context, call->scene, time)) &&
           cli_ok(call, tide_render(call->context, call->scene, bench->frame));
}

static int compare_times(const void *first, const void *second) {
    const double a = *(const double *)first;
    const double b = *(const double *)second;
    return (a > b) - (a < b);
}

static bool time_frames(benchmark *bench) {
    const int count = bench->frames;
    double *times = calloc((size_t)count, sizeof *times);
    bool drawn = cli_allocated(bench->call, times) && times && draw(bench, 0);
    for (int index = 0; drawn && index < count; index++) {
        const double start = now_ms();
        drawn = draw(bench, index + 1);
        times[index] = now_ms() - start;
    }
    if (drawn) {
        qsort(times, (size_t)count, sizeof *times, compare_times);
        bench->median_ms = (times[(count - 1) / 2] + times[count / 2]) / 2;
        bench->min_ms = times[0];
        bench->max_ms = times[count - 1];
    }
    free(times);
    return drawn;
}

static bool break_down(benchmark *bench) {
    const int count = bench->frames < MOST_BREAKDOWN_FRAMES ? bench->frames : MOST_BREAKDOWN_FRAMES;
    tide_frame_collect_statistics(bench->frame, true);
    for (int index = 0; index < count; index++) {
        if (!draw(bench, index + 1)) {
            return false;
        }
        const int passes = tide_frame_pass_count(bench->frame);
        bench->columns = passes < MOST_COLUMNS ? passes + 1 : MOST_COLUMNS;
        for (int column = 0; column < bench->columns; column++) {
            for (int row = 0; row < STATISTIC_COUNT; row++) {
                bench->statistics[column][row] +=
                    tide_frame_statistic(bench->frame, column - 1, (tide_statistic)row) / count;
            }
        }
    }
    bench->peak_memory_mb = (double)system_peak_memory() / 1e6;
    return true;
}

static const char *column_name(const benchmark *bench, int column) {
    return column ? tide_frame_pass_name(bench->frame, column - 1) : "frame";
}

static double share(const benchmark *bench, int column, int part, int whole) {
    const double *values = bench->statistics[column];
    return values[whole] > 0 ? values[part] / values[whole] : 0;
}

static double serial_share(const benchmark *bench) {
    return share(bench, 0, TIDE_STATISTIC_SERIAL_MS, TIDE_STATISTIC_WALL_MS);
}

/* Both reports show a count of lanes as the share of them that was used. */
typedef enum { ROW_HIDDEN, ROW_TIME, ROW_COUNT, ROW_SHARE } row_kind;

static row_kind kind_of(int row) {
    if (row == TIDE_STATISTIC_SERIAL_MS) {
        return ROW_HIDDEN;
    }
    if (row == TIDE_STATISTIC_VERTEX_LANES || row == TIDE_STATISTIC_PIXEL_LANES) {
        return ROW_SHARE;
    }
    return row < TIDE_STATISTIC_TRIANGLES_IN ? ROW_TIME : ROW_COUNT;
}

static const char *row_name(int row) {
    if (kind_of(row) == ROW_SHARE) {
        return row == TIDE_STATISTIC_VERTEX_LANES ? "vertex_lane_use" : "pixel_lane_use";
    }
    return tide_statistic_name((tide_statistic)row);
}

static double cell(const benchmark *bench, int column, int row) {
    return kind_of(row) == ROW_SHARE ? share(bench, column, row - 1, row)
                                     : bench->statistics[column][row];
}

static void print_table(const benchmark *bench) {
    const tide_context *context = bench->call->context;
    printf("%s: %dx%d, isa %s, threads %d, frames %d\n", bench->call->operands[0],
           tide_frame_width(bench->frame), tide_frame_height(bench->frame),
           tide_context_isa(context), tide_context_threads(context), bench->frames);
    printf("median %.2f ms (%.2f to %.2f), %.1f%% serial, peak memory %.0f MB\n\n%-20s",
           bench->median_ms, bench->min_ms, bench->max_ms, 100 * serial_share(bench),
           bench->peak_memory_mb, "");
    for (int column = 0; column < bench->columns; column++) {
        printf(" %11s", column_name(bench, column));
    }
    for (int row = 0; row < STATISTIC_COUNT; row++) {
        if (kind_of(row) != ROW_HIDDEN) {
            printf("\n%-20s", row_name(row));
            for (int column = 0; column < bench->columns; column++) {
                printf(" %11.*f", kind_of(row) == ROW_COUNT ? 0 : 2, cell(bench, column, row));
            }
        }
    }
    printf("\n");
    if (tide_listing_count(bench->lines) > 0) {
        printf("\nthe shaders' costliest lines, summed over the threads\n%s",
               tide_listing_text(bench->lines));
    }
}

/* Here and below, null when memory runs out. */
static json_t *column_json(const benchmark *bench, int column) {
    json_t *object = json_pack("{s:s}", "name", column_name(bench, column));
    for (int row = 0; object && row < STATISTIC_COUNT; row++) {
        const double value = cell(bench, column, row);
        if (kind_of(row) != ROW_HIDDEN &&
            json_object_set_new(object, row_name(row),
                                kind_of(row) == ROW_COUNT ? json_integer((json_int_t)(value + 0.5))
                                                          : json_real(value)) != 0) {
            json_decref(object);
            object = NULL;
        }
    }
    return object;
}

static json_t *report_json(const benchmark *bench) {
    json_t *passes = json_array();
    for (int column = 1; passes && column < bench->columns; column++) {
        if (json_array_append_new(passes, column_json(bench, column)) != 0) {
            json_decref(passes);
            passes = NULL;
        }
    }
    const tide_context *context = bench->call->context;
    json_t *listing = json_loads(tide_listing_json(bench->lines), 0, NULL);
    json_t *lines = json_incref(json_object_get(listing, "lines"));
    json_decref(listing);
    return json_pack("{s:i, s:i, s:s, s:i, s:i, s:f, s:f, s:f, s:f, s:f, s:o, s:o, s:o}", "width",
                     tide_frame_width(bench->frame), "height", tide_frame_height(bench->frame),
                     "isa", tide_context_isa(context), "threads", tide_context_threads(context),
                     "frames", bench->frames, "median_ms", bench->median_ms, "min_ms",
                     bench->min_ms, "max_ms", bench->max_ms, "serial_share", serial_share(bench),
                     "peak_memory_mb", bench->peak_memory_mb, "frame", column_json(bench, 0),
                     "passes", passes, "lines", lines);
}

static bool write_json(const benchmark *bench, const char *path) {
    json_t *report = report_json(bench);
    char *text = json_dumps(report, JSON_INDENT(2) | JSON_REAL_PRECISION(6));
    json_decref(report);
    if (!cli_allocated(bench->call, text)) {
        return false;
    }
    const size_t length = strlen(text);
    text[length] = '\n';
    const tide_status status = tide_files_write(bench->call->context, path, text, length + 1);
    free(text);
    return cli_ok(bench->call, status);
}

static int run(cli_call *call) {
    benchmark bench = {.call = call, .frames = DEFAULT_FRAMES};
    if (!cli_integer(call, "frames", 1, MOST_FRAMES, &bench.frames) ||
        !cli_load_scene(call, call->operands[0]) ||
        (cli_value(call, "twins") &&
         !cli_ok(call, tide_scene_use_twins(call->context, call->scene)))) {
        return EXIT_TROUBLE;
    }
    bench.start_time = tide_scene_time(call->scene);
    bench.frame = tide_frame_create(TIDE_LAYER_COLOR | TIDE_LAYER_DEPTH);
    const char *json = cli_output_path(call, "json");
    const bool done =
        cli_allocated(call, bench.frame) && time_frames(&bench) && break_down(&bench) &&
        cli_ok(call, tide_scene_time_lines(call->context, call->scene, MOST_LINES, &bench.lines)) &&
        (!json || write_json(&bench, json));
    if (done && (!json || strcmp(json, "/dev/stdout") != 0)) {
        print_table(&bench);
    }
    tide_listing_free(bench.lines);
    tide_frame_free(bench.frame);
    return done ? EXIT_DONE : EXIT_TROUBLE;
}

const cli_command bench_command = {
    .name = "bench",
    .operands = "SCENE",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Time a scene's frames, and break them down by pass and phase",
    .details = "A frame runs from loaded assets to colour and depth in memory, and each is 1/60 s\n"
               "after the last. The table holds the means of up to ten further frames. One\n"
               "more, with a clock on each line of the shaders, finds the costliest lines.\n",
    .options = options,
    .takes = TAKES_SCENE | TAKES_CPU,
    .run = run};
