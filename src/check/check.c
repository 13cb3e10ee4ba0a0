/* One check from end to end: reading, the verdict, the report's pictures and the diagnosis. */
#include "check/check.h"

#include "check/diagnosis/same_hashes.h"
#include "check/doubts.h"
#include "check/page_data.h"
#include "check/part_layers.h"

#include <string.h>

/* A mistake shows most plainly in the first of these that it reaches. */
static const tide_capture_part picture_order[MAX_JUDGED_PARTS] = {
    TIDE_CAPTURE_NORMAL, TIDE_CAPTURE_UNLIT, TIDE_CAPTURE_COLOR};

typedef struct {
    part_origin from;
    const progress_sink *progress;
    judged_part parts[COUNT_OF(picture_order)]; /* the last has the depth, if there is any */
    int count;
    judged_part depth_alone; /* zeroed unless the depth failed, and there is colour */
    finding found;
    finding proof; /* of a mistake that hashes hide from the verdict */
    clue_list clues;
} check_run;

static bool read_parts(check_run *run) {
    const tide_capture *source = run->from.source;
    tide_capture_part listed[COUNT_OF(picture_order)] = {TIDE_CAPTURE_DEPTH};
    int count = 0;
    for (size_t k = 0; k < COUNT_OF(picture_order); k++) {
        if (capture_has(source, picture_order[k])) {
            listed[count++] = picture_order[k];
        }
    }
    for (int k = 0; k < max_int(count, 1); k++) {
        const bool with_depth = k >= count - 1 && capture_has(source, TIDE_CAPTURE_DEPTH);
        run->found.judged |= 1U << listed[k] | (unsigned)with_depth << TIDE_CAPTURE_DEPTH;
        if (!part_read(&run->parts[run->count++], &run->from, listed[k], with_depth, &run->found)) {
            return false;
        }
    }
    return true;
}

/* The first that is wrong, or else the last. */
static judged_part *telling_part(check_run *run) {
    judged_part *part = run->parts;
    while (part->compared.wrong == 0 && part < run->parts + run->count - 1) {
        part++;
    }
    return part;
}

static error_tally *tally_of(finding *found, tide_capture_part part) {
    return part == TIDE_CAPTURE_NORMAL  ? &found->normal
           : part == TIDE_CAPTURE_UNLIT ? &found->unlit
                                        : &found->color;
}

/* Each warning is given once. */
static void warn_once(const scene_object *object, const char *warning, finding *found) {
    for (int k = 0; k < found->warning_count; k++) {
        if (strstr(text_string(&found->warnings[k]), warning)) {
            return;
        }
    }
    text_add(finding_new_warning(found), "%s: %s", object->name, warning);
}

/* A faithful port of a built-in stage may fail there on one driver, and pass on the next. */
static void warn_of_undefined_maths(const scene *world, finding *found) {
    for (int i = 0; i < world->object_count; i++) {
        const scene_object *object = &world->objects[i];
        for (int k = 0; object->stage->undefined_maths && object->stage->undefined_maths(object, k);
             k++) {
            warn_once(object, object->stage->undefined_maths(object, k), found);
        }
    }
}

/* The telling part's marks become those of the whole check. */
static void sum_up(check_run *run) {
    finding *found = &run->found;
    const judged_part *telling = telling_part(run);
    found->verdict = telling->compared.wrong > 0 ? TIDE_FAIL : TIDE_PASS;
    found->width = telling->capture.width;
    found->height = telling->capture.height;
    for (const judged_part *part = run->parts; part < run->parts + run->count; part++) {
        *tally_of(found, part->what.form.part) = part->wrong.color;
        found->depth = part->wrong.depth;
        for (size_t i = 0; part != telling && i < (size_t)found->width * (size_t)found->height;
             i++) {
            if (telling->marks[i] == MARK_SAME || mark_is_wrong(part->marks[i])) {
                telling->marks[i] = part->marks[i];
            }
        }
    }
    memset(found->marked, 0, sizeof found->marked);
    found->box = (pixel_region){0};
    finding_count_marks(found, telling->marks);
    text_free(&found->gpu);
    gpu_describe(&telling->compared.gpu, &found->gpu);
    warn_of_undefined_maths(run->from.world, found);
}

static bool judge_depth_alone(check_run *run) {
    judged_part *alone = &run->depth_alone;
    return part_read(alone, &run->from, TIDE_CAPTURE_DEPTH, true, &run->found) &&
           part_draw_reference(alone, &run->from, &run->found) && part_judge(alone);
}

static bool diagnose_depth(check_run *run, const judged_part *with_color) {
    finding *found = &run->found;
    const bool is_color_right = is_only_depth_wrong(with_color);
    if ((is_color_right && !run->depth_alone.marks && !judge_depth_alone(run)) ||
        (run->depth_alone.compared.wrong > 0 &&
         !diagnose(&run->depth_alone, run->progress, found, &run->clues))) {
        return false;
    }
    if (is_color_right && found->cause) {
        text_add(&found->explanation,
                 "; the colour does not show it, so the mistake may lie only in the "
                 "pass that writes the depth");
    }
    return true;
}

static bool explain_failure(check_run *run, unsigned flags) {
    finding *found = &run->found;
    judged_part *part = telling_part(run);
    if (!locate_fault(part, found)) {
        return false;
    }
    if (run->proof.cause) {
        adopt_proof(&run->proof, found);
    } else if (!(flags & TIDE_REPORT_NO_DIAGNOSIS) &&
               (!diagnose(part, run->progress, found, &run->clues) ||
                (!found->cause && !diagnose_depth(run, part)))) {
        return false;
    }
    if (!found->cause) {
        conclude_from_clues(&run->clues, flags, found);
    }
    return true;
}

/* Another light model hides which GPU drew a frame, and spoils every fit to it. The depth alone has
 * neither trouble. */
static bool separate_depth(check_run *run) {
    judged_part *both = &run->parts[run->count - 1];
    judged_part *alone = &run->depth_alone;
    if (both->wrong.color.pixels == 0 || both->wrong.depth.pixels == 0) {
        return true;
    }
    if (!judge_depth_alone(run)) {
        return false;
    }
    if (alone->compared.wrong == 0 && both->compared.wrong > both->wrong.depth.pixels) {
        part_excuse_depth(both);
    }
    return true;
}

static bool examine(check_run *run, const tide_report *report) {
    finding *found = &run->found;
    const bool has_page = report->flags & TIDE_REPORT_PICTURES;
    if (!read_parts(run)) {
        const picture *refused = &run->parts[run->count - 1].refused;
        return refuse_capture(found, run->from.error) &&
               (!has_page || page_add_unjudged(found, refused, run->from.error));
    }
    for (judged_part *part = run->parts; part < run->parts + run->count; part++) {
        if (!part_draw_reference(part, &run->from, found)) {
            return false;
        }
        if (!part_can_be_judged(part, &run->from, &found->explanation)) {
            found->verdict = TIDE_CANNOT_JUDGE;
            return !has_page || page_add_unjudged(found, &part->file, run->from.error);
        }
        if (!part_judge(part)) {
            return false;
        }
    }
    if (!separate_depth(run)) {
        return false;
    }
    sum_up(run);
    if (!weigh_doubts(telling_part(run), found) ||
        (!(report->flags & TIDE_REPORT_NO_DIAGNOSIS) &&
         !look_for_proof(telling_part(run), run->progress, found, &run->proof))) {
        return false;
    }
    if (run->proof.cause) {
        sum_up(run);
    }
    const bool wants_pictures = has_page && !(report->is_suite && found->verdict == TIDE_PASS);
    return (!wants_pictures || page_add_parts(found, run->parts, run->count, run->from.error)) &&
           (found->verdict != TIDE_FAIL || explain_failure(run, report->flags));
}

bool check_capture(const check_tools *tools, const scene *world, const tide_capture *capture,
                   tide_report *report) {
    check_run run = {.from = {tools->drawer, tools->files, world, capture, tools->error},
                     .progress = &tools->progress};
    const char *path = world->source ? world->source->path : NULL;
    capture_name_finding(capture, path ? path : "the scene", &run.found);
    const bool succeeded =
        examine(&run, report) && (!(report->flags & TIDE_REPORT_PICTURES) ||
                                  page_describe_check(&run.found, world, capture, tools->error));
    for (int k = 0; k < run.count; k++) {
        part_close(&run.parts[k]);
    }
    part_close(&run.depth_alone);
    clue_list_free(&run.clues);
    finding_free(&run.proof);
    if (!succeeded) {
        finding_free(&run.found);
        return false;
    }
    return report_add(report, &run.found, tools->error);
}
