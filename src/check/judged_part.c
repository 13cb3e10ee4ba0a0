#include "check/judged_part.h"

#include "base/memory.h"
#include "base/threads.h"
#include "check/pixel_walk.h"

#include <string.h>

/* Depth whose steps are more than this share of the distance could hide a wrong shape. */
#define COARSEST_DEPTH 0.005

static size_t pixel_count(const captured_frame *capture) {
    return (size_t)capture->width * (size_t)capture->height;
}

/* The picture or the depth, while the two are decoded side by side. */
typedef struct {
    judged_part *judged;
    const part_origin *from;
    bool is_depth, has_succeeded;
    byte_buffer file;
    picture refused;
    failure error;
} decoding;

static capture_reader reader_for(const part_origin *from, picture *refused) {
    return (capture_reader){from->files, from->world->width, from->world->height, "the scene",
                            refused};
}

static bool decode_depth(decoding *job) {
    const tide_capture *source = job->from->source;
    const scene_camera *lens = &job->from->world->camera;
    const capture_reader reader = reader_for(job->from, &job->refused);
    const depth_camera camera =
        depth_camera_make(reader.width, reader.height, lens->fov_y, lens->near, lens->far);
    captured_depth *depth = &job->judged->capture.depth;
    picture file;
    if (!capture_decode(&reader, source, TIDE_CAPTURE_DEPTH, job->file, &file, &job->error)) {
        return false;
    }
    const bool succeeded = captured_depth_take(depth, &file, source->packing, &camera, &job->error);
    picture_free(&file);
    if (!succeeded) {
        return FAIL_IN(&job->error, "%s", capture_label(source, TIDE_CAPTURE_DEPTH));
    }
    captured_depth_interpret(depth, source->convention,
                             captured_depth_spans_far(depth, source->convention));
    return true;
}

static bool decode_picture(decoding *job) {
    judged_part *judged = job->judged;
    captured_frame *capture = &judged->capture;
    const capture_reader reader = reader_for(job->from, &job->refused);
    if (capture->has_color && !capture_decode(&reader, job->from->source, judged->what.form.part,
                                              job->file, &judged->file, &job->error)) {
        return false;
    }
    capture->color = allocate_aligned(pixel_count(capture) * sizeof *capture->color);
    if (!capture->color) {
        return FAIL_MEMORY(&job->error);
    }
    memset(capture->color, 0, pixel_count(capture) * sizeof *capture->color);
    picture_to_levels(&judged->file, false, capture->color);
    return true;
}

static void decode_each(void *argument, size_t first, size_t end, int thread) {
    (void)thread;
    for (decoding *job = (decoding *)argument + first; job < (decoding *)argument + end; job++) {
        job->has_succeeded =
            job->has_succeeded && (job->is_depth ? decode_depth(job) : decode_picture(job));
    }
}

static bool read_files(judged_part *judged, const part_origin *from, bool with_depth) {
    const capture_reader reader = reader_for(from, NULL);
    decoding jobs[2] = {{judged, from, .is_depth = false}, {judged, from, .is_depth = true}};
    jobs[0].has_succeeded =
        !judged->capture.has_color ||
        capture_load(&reader, from->source, judged->what.form.part, &jobs[0].file, &jobs[0].error);
    jobs[1].has_succeeded = !with_depth || (jobs[0].has_succeeded &&
                                            capture_load(&reader, from->source, TIDE_CAPTURE_DEPTH,
                                                         &jobs[1].file, &jobs[1].error));
    parallel_for(renderer_threads(from->drawer), with_depth ? 2 : 1, 1, decode_each, jobs);
    const decoding *telling = &jobs[jobs[0].has_succeeded];
    judged->refused = telling->refused;
    picture_free(&jobs[!jobs[0].has_succeeded].refused);
    if (!telling->has_succeeded) {
        *from->error = telling->error;
    }
    return telling->has_succeeded;
}

static bool keep_alpha(judged_part *judged, failure *error) {
    uint8_t *alpha = judged->capture.alpha = malloc(pixel_count(&judged->capture));
    for (int y = 0; alpha && y < judged->file.height; y++) {
        for (int x = 0; x < judged->file.width; x++) {
            double rgba[4];
            picture_pixel(&judged->file, x, y, rgba);
            *alpha++ = (uint8_t)level_to_byte(level_from_unit(rgba[3]));
        }
    }
    return alpha || FAIL_MEMORY(error);
}

bool part_read(judged_part *judged, const part_origin *from, tide_capture_part part,
               bool with_depth, finding *found) {
    const scene *world = from->world;
    const capture_reader reader = reader_for(from, &judged->refused);
    *judged = (judged_part){
        .what = {world, .form = {.part = part}, .gpu = from->source->gpu},
        .capture = {world->width, world->height, .has_color = part != TIDE_CAPTURE_DEPTH}};
    captured_frame *capture = &judged->capture;
    if (!read_files(judged, from, with_depth)) {
        return false;
    }
    warn_of_color_tag(&judged->file, capture_label(from->source, part), found);
    if (part == TIDE_CAPTURE_COLOR &&
        warn_of_alpha(&judged->file, capture_label(from->source, part), found) &&
        !keep_alpha(judged, from->error)) {
        return false;
    }
    return capture_apply_mask(&reader, from->source, capture->color, from->error);
}

static double reference_misfit(judged_part *judged) {
    comparison *compared = &judged->compared;
    block_set_reset(&compared->blocks, true);
    return misfit(&judged->capture, compared->reference.color, &compared->blocks,
                  compared->outliers.threads);
}

/* Engines save floats either before or after encoding, and the file does not say which. */
static void settle_float_encoding(judged_part *judged, finding *found) {
    const double as_stored = reference_misfit(judged);
    picture_to_levels(&judged->file, true, judged->capture.color);
    if (as_stored < reference_misfit(judged)) {
        picture_to_levels(&judged->file, false, judged->capture.color);
        text_add(finding_new_warning(found),
                 "the floats are taken as already encoded to sRGB, not as linear light");
    }
}

/* Floats hold a normal either as it is or, as integers do, as (n + 1) / 2. Only the second has
 * length 1 about the middle of its range. */
static void settle_normal_range(const judged_part *judged) {
    const pixel_region whole = {0, 0, judged->capture.width, judged->capture.height};
    int64_t votes = 0;
    double n[4];
    for (pixel_walk at = walk_regions(&whole, 1, whole.right); walk_on(&at);) {
        picture_pixel(&judged->file, at.x, at.y, n);
        const double as_is = dvec3_length((dvec3){n[0], n[1], n[2]});
        const double unpacked = dvec3_length((dvec3){2 * n[0] - 1, 2 * n[1] - 1, 2 * n[2] - 1});
        if (!judged->compared.reference.color[at.index].ignored) {
            votes += fabs(as_is - 1) < fabs(unpacked - 1) ? 1 : -1;
        }
    }
    for (pixel_walk at = walk_regions(&whole, 1, whole.right); votes > 0 && walk_on(&at);) {
        picture_pixel(&judged->file, at.x, at.y, n);
        for (int c = 0; c < 3; c++) {
            judged->capture.color[at.index].rgb[c] = level_from_unit((n[c] + 1) / 2);
        }
    }
}

/* The colour that most of the capture has where the reference has no surface, by a majority vote.
 */
static levels usual_empty_color(const judged_part *judged) {
    levels leader = {0};
    size_t lead = 0;
    for (size_t i = 0; i < pixel_count(&judged->capture); i++) {
        const levels color = judged->capture.color[i];
        if (judged->compared.reference.color[i].ignored && !color.ignored) {
            leader = lead == 0 ? color : leader;
            lead = levels_distance(color, leader) == 0 ? lead + 1 : lead - 1;
        }
    }
    return leader;
}

/* Keeps the other form if it fits better. */
static bool try_form(judged_part *judged, picture_form other) {
    const picture_form before = judged->what.form;
    const double to_beat = reference_misfit(judged);
    judged->what.form = other;
    if (!comparison_draw_reference(&judged->compared, &judged->what)) {
        return false;
    }
    if (reference_misfit(judged) < to_beat) {
        return true;
    }
    judged->what.form = before;
    return comparison_draw_reference(&judged->compared, &judged->what);
}

static bool settle_surface_form(judged_part *judged) {
    picture_form form = judged->what.form;
    form.is_in_view_space = form.part == TIDE_CAPTURE_NORMAL;
    if (form.is_in_view_space && !try_form(judged, form)) {
        return false;
    }
    form = judged->what.form;
    form.keeps_background = false;
    form.empty = usual_empty_color(judged);
    return try_form(judged, form);
}

bool part_draw_reference(judged_part *judged, const part_origin *from, finding *found) {
    const tide_capture_part part = judged->what.form.part;
    judged->what.form.keeps_background = true;
    if (!comparison_create(&judged->compared, from->drawer, from->world, &judged->capture,
                           from->error) ||
        !comparison_draw_reference(&judged->compared, &judged->what)) {
        return false;
    }
    if (judged->file.type == SAMPLE_FLOAT && part == TIDE_CAPTURE_NORMAL) {
        settle_normal_range(judged);
    } else if (judged->file.type == SAMPLE_FLOAT && from->world->linear) {
        settle_float_encoding(judged, found);
    }
    return !is_surface_part(part) || settle_surface_form(judged);
}

static bool is_blank(const levels *color, size_t count) {
    for (size_t i = count - 1; i > 0; i--) { /* the sky is at the start */
        if (levels_distance(color[i], color[0]) > 0) {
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
static double typical_depth(const judged_part *judged) {
    enum { SAMPLES = 4096 };
    float drawn[SAMPLES];
    size_t count = 0;
    for (size_t k = 0; k < SAMPLES; k++) {
        const size_t i = (size_t)(k * 2654435761U % pixel_count(&judged->capture));
        if (judged->compared.reference.depth[i] < (float)judged->what.world->camera.far &&
            !judged->capture.color[i].ignored) {
            drawn[count++] = judged->compared.reference.depth[i];
        }
    }
    qsort(drawn, count, sizeof *drawn, nearer_first);
    return count > 0 ? (double)drawn[count / 2] : 0;
}

static void refuse_blank_color(const judged_part *judged, const part_origin *from, text *reason) {
    const tide_capture_part part = judged->what.form.part;
    const levels *color = judged->capture.color;
    const size_t count = pixel_count(&judged->capture);
    /* One flat surface may rightly fill a picture of normals or base colour. */
    if (!is_blank(color, count) ||
        (part != TIDE_CAPTURE_COLOR && is_blank(judged->compared.reference.color, count))) {
        return;
    }
    text_add(reason, "%s is blank: every pixel is (%d, %d, %d)", capture_label(from->source, part),
             level_to_byte(color->rgb[0]), level_to_byte(color->rgb[1]),
             level_to_byte(color->rgb[2]));
    const scene_color background = from->world->background;
    if (levels_distance(*color, levels_from_light((dvec3){background.r, background.g, background.b},
                                                  false)) <= STRAY_GAP) {
        text_add(reason, ", the scene's background; nothing was drawn");
    }
}

static void refuse_poor_depth(const judged_part *judged, const char *label, text *reason) {
    const captured_frame *capture = &judged->capture;
    const double typical = typical_depth(judged);
    const double step = typical > 0 ? captured_depth_step(&capture->depth, capture->width / 2,
                                                          capture->height / 2, typical)
                                    : 0;
    if (step > COARSEST_DEPTH * typical) {
        text_add(reason,
                 "%s is too coarse for this scene: its steps are %.3g m at a depth of %.3g m, and "
                 "may be %.3g m at most; save depth as 32-bit floats",
                 label, step, typical, COARSEST_DEPTH * typical);
    } else if (is_flat(capture->depth.stored, pixel_count(capture)) &&
               !is_flat(judged->compared.reference.depth, pixel_count(capture))) {
        text_add(reason, "%s is blank: every value is %g", label, (double)capture->depth.stored[0]);
    }
}

bool part_can_be_judged(const judged_part *judged, const part_origin *from, text *reason) {
    refuse_blank_color(judged, from, reason);
    if (reason->length == 0 && judged->capture.depth.view) {
        refuse_poor_depth(judged, capture_label(from->source, TIDE_CAPTURE_DEPTH), reason);
    }
    return reason->length == 0 && !reason->failed;
}

bool part_judge(judged_part *judged) {
    judged->marks = allocate_aligned(pixel_count(&judged->capture));
    if (!judged->marks) {
        return FAIL_MEMORY(judged->compared.error);
    }
    comparison *compared = &judged->compared;
    if (!find_spread(compared->drawer, &judged->what, 1, &compared->reference, &compared->scratch,
                     &judged->capture.spread, compared->error) ||
        !judge_variant(compared, &judged->what)) {
        return false;
    }
    judged->wrong = mark_pixels(&judged->compared, judged->marks);
    return true;
}

bool part_judge_with_same_hashes(judged_part *judged, bool are_same) {
    captured_frame *capture = &judged->capture;
    pixel_spread *spread = capture->spread ? capture->spread : capture->unused_spread;
    capture->spread = are_same ? NULL : spread;
    capture->unused_spread = are_same ? spread : NULL;
    if (!comparison_draw_reference(&judged->compared, &judged->what) ||
        !judge_variant(&judged->compared, &judged->what)) {
        return false;
    }
    judged->wrong = mark_pixels(&judged->compared, judged->marks);
    return true;
}

void part_excuse_depth(judged_part *judged) {
    comparison *compared = &judged->compared;
    outliers_excuse_depth(&compared->outliers);
    outliers_review_drift(&compared->outliers);
    compared->wrong = outliers_choose_wrong(&compared->outliers, &compared->blocks);
    judged->wrong = mark_pixels(compared, judged->marks);
}

void part_close(judged_part *judged) {
    picture_free(&judged->file);
    picture_free(&judged->refused);
    free(judged->capture.color);
    free(judged->capture.alpha);
    free(judged->capture.spread);
    free(judged->capture.unused_spread);
    captured_depth_free(&judged->capture.depth);
    comparison_free(&judged->compared);
    free(judged->marks);
}
