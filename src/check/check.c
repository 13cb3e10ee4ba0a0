/* One check from end to end: reading, the verdict, the diagnosis and the report's pictures. */
#include "check/check.h"

#include "check/diagnosis/diagnosis.h"
#include "check/report/plates.h"
#include "check/undefined_maths.h"
#include "check/verdict/ranges.h"

#include <string.h>

/* Depth whose steps are more than this share of the distance could hide a wrong shape. */
#define COARSEST_DEPTH 0.005

typedef struct {
    const check_tools *tools;
    const tide_capture *source;
    variant what;
    picture color_file;
    captured_frame capture;
    comparison compared;
    uint8_t *marks;
    finding found;
} check_run;

static size_t pixel_count(const captured_frame *capture) {
    return (size_t)capture->width * (size_t)capture->height;
}

static bool read_depth(check_run *run, const capture_reader *reader) {
    failure *error = run->tools->error;
    const scene_camera *lens = &run->what.world->camera;
    const depth_camera camera =
        depth_camera_make(reader->width, reader->height, lens->fov_y, lens->near, lens->far);
    captured_depth *depth = &run->capture.depth;
    picture file;
    if (!capture_read(reader, run->source, TIDE_CAPTURE_DEPTH, &file, error)) {
        return false;
    }
    const bool succeeded = captured_depth_take(depth, &file, run->source->packing, &camera, error);
    picture_free(&file);
    if (!succeeded) {
        return FAIL_IN(error, "%s", capture_label(run->source, TIDE_CAPTURE_DEPTH));
    }
    captured_depth_interpret(depth, run->source->convention,
                             captured_depth_spans_far(depth, run->source->convention));
    return true;
}

static bool read_capture(check_run *run) {
    failure *error = run->tools->error;
    const scene *world = run->what.world;
    const capture_reader reader = {run->tools->files, world->width, world->height, "the scene"};
    captured_frame *capture = &run->capture;
    *capture = (captured_frame){.width = world->width, .height = world->height};
    if (!capture_read(&reader, run->source, TIDE_CAPTURE_COLOR, &run->color_file, error)) {
        return false;
    }
    capture->color = calloc(pixel_count(capture), sizeof *capture->color);
    if (!capture->color) {
        return FAIL_MEMORY(error);
    }
    picture_to_levels(&run->color_file, false, capture->color);
    warn_of_alpha(&run->color_file, capture_label(run->source, TIDE_CAPTURE_COLOR), &run->found);
    return capture_apply_mask(&reader, run->source, capture->color, error) &&
           (!capture_has(run->source, TIDE_CAPTURE_DEPTH) || read_depth(run, &reader));
}

/* Engines save floats either before or after encoding, and the file does not say which. */
static void settle_float_encoding(check_run *run) {
    comparison *compared = &run->compared;
    block_set_reset(&compared->blocks, true);
    double scores[2];
    for (int encode = 0; encode < 2; encode++) {
        picture_to_levels(&run->color_file, encode, run->capture.color);
        scores[encode] = misfit(&run->capture, compared->reference.color, &compared->blocks,
                                compared->outliers.threads);
    }
    if (scores[0] < scores[1]) {
        picture_to_levels(&run->color_file, false, run->capture.color);
        text_add(finding_new_warning(&run->found),
                 "the floats are taken as already encoded to sRGB, not as linear light");
    }
}

static bool is_blank(const captured_frame *capture) {
    for (size_t i = 1; i < pixel_count(capture); i++) {
        if (levels_distance(capture->color[i], capture->color[0]) > 0) {
            return false;
        }
    }
    return true;
}

static bool is_flat(const float *values, size_t count) {
    return memcmp(values, values + 1, (count - 1) * sizeof *values) == 0;
}

static int nearer_first(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

/* The median depth of a sample of what is drawn, or 0 if nothing is. */
static double typical_depth(const check_run *run) {
    enum { SAMPLES = 4096 };
    float drawn[SAMPLES];
    size_t count = 0;
    for (size_t k = 0; k < SAMPLES; k++) {
        const size_t i = (size_t)(k * 2654435761U % pixel_count(&run->capture));
        if (run->compared.reference.depth[i] < (float)run->what.world->camera.far &&
            !run->capture.color[i].ignored) {
            drawn[count++] = run->compared.reference.depth[i];
        }
    }
    qsort(drawn, count, sizeof *drawn, nearer_first);
    return count > 0 ? (double)drawn[count / 2] : 0;
}

static void refuse_if_unfit(check_run *run) {
    const captured_frame *capture = &run->capture;
    text *reason = &run->found.explanation;
    if (is_blank(capture)) {
        const uint16_t *rgb = capture->color[0].rgb;
        text_add(reason, "%s is blank: every pixel is (%d, %d, %d)",
                 capture_label(run->source, TIDE_CAPTURE_COLOR), level_to_byte(rgb[0]),
                 level_to_byte(rgb[1]), level_to_byte(rgb[2]));
    } else if (capture->depth.view) {
        const char *label = capture_label(run->source, TIDE_CAPTURE_DEPTH);
        const double typical = typical_depth(run);
        const double step = typical > 0 ? captured_depth_step(&capture->depth, capture->width / 2,
                                                              capture->height / 2, typical)
                                        : 0;
        if (step > COARSEST_DEPTH * typical) {
            text_add(reason,
                     "%s is too coarse for this scene: its steps are %.3g m at a depth of %.3g m, "
                     "and may be %.3g m at most; save depth as 32-bit floats",
                     label, step, typical, COARSEST_DEPTH * typical);
        } else if (is_flat(capture->depth.stored, pixel_count(capture)) &&
                   !is_flat(run->compared.reference.depth, pixel_count(capture))) {
            text_add(reason, "%s is blank: every value is %g", label,
                     (double)capture->depth.stored[0]);
        }
    }
    run->found.verdict = reason->length > 0 || reason->failed ? TIDE_CANNOT_JUDGE : TIDE_PASS;
}

static bool make_plates(check_run *run) {
    comparison *compared = &run->compared;
    tolerance_map map = {0};
    bool succeeded = survey_frame(compared, &run->what, &map);
    const plate_sources sources = {compared->reference.color,
                                   run->capture.color,
                                   run->marks,
                                   compared->reference.depth,
                                   run->capture.depth.view,
                                   map.low,
                                   map.high,
                                   map.reasons};
    succeeded = succeeded && plates_make(&sources, &run->found, run->tools->error);
    tolerance_map_free(&map);
    return succeeded;
}

static bool reach_verdict(check_run *run, const tide_report *report) {
    finding *found = &run->found;
    comparison *compared = &run->compared;
    run->marks = malloc(pixel_count(&run->capture));
    if (!run->marks) {
        return FAIL_MEMORY(run->tools->error);
    }
    if (!judge_variant(compared, &run->what)) {
        return false;
    }
    found->verdict = compared->wrong > 0 ? TIDE_FAIL : TIDE_PASS;
    found->width = run->capture.width;
    found->height = run->capture.height;
    found->has_depth = run->capture.depth.view != NULL;
    mark_pixels(compared, run->marks, found);
    finding_count_marks(found, run->marks);
    gpu_describe(&compared->gpu, &found->gpu);
    warn_of_undefined_maths(run->what.world, found);

    const bool wants_plates = (report->flags & TIDE_REPORT_PICTURES) &&
                              !(report->is_suite && found->verdict == TIDE_PASS);
    if (wants_plates && !make_plates(run)) {
        return false;
    }
    if (found->verdict == TIDE_FAIL) {
        if (!locate_fault(compared, run->what.world, run->marks, found) ||
            (!(report->flags & TIDE_REPORT_NO_DIAGNOSIS) &&
             !diagnose(compared, &run->capture, run->what.world, &run->tools->progress, found))) {
            return false;
        }
        finding_default_cause(found, report->flags);
    }
    return true;
}

static bool examine(check_run *run, const tide_report *report) {
    const check_tools *tools = run->tools;
    if (!read_capture(run)) {
        return refuse_capture(&run->found, tools->error);
    }
    if (!comparison_create(&run->compared, tools->drawer, run->what.world, &run->capture,
                           tools->error) ||
        !comparison_draw_reference(&run->compared, &run->what)) {
        return false;
    }
    if (run->color_file.type == SAMPLE_FLOAT && run->what.world->linear) {
        settle_float_encoding(run);
    }
    picture_free(&run->color_file);
    refuse_if_unfit(run);
    return run->found.verdict == TIDE_CANNOT_JUDGE || reach_verdict(run, report);
}

bool check_capture(const check_tools *tools, const scene *world, const tide_capture *capture,
                   tide_report *report) {
    check_run run = {.tools = tools, .source = capture, .what = {.world = world}};
    const char *path = world->source ? world->source->path : NULL;
    capture_name_finding(capture, path ? path : "the scene", &run.found);
    const bool succeeded = examine(&run, report);
    picture_free(&run.color_file);
    free(run.capture.color);
    captured_depth_free(&run.capture.depth);
    comparison_free(&run.compared);
    free(run.marks);
    if (!succeeded) {
        finding_free(&run.found);
        return false;
    }
    return report_add(report, &run.found, tools->error);
}
