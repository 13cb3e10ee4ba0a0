/* The report for a terminal, whose lines JUnit and HTML reports repeat. */
#include "check/report/report.h"

#include <inttypes.h>

const char *verdict_name(tide_verdict verdict) {
    static const char *const names[] = {"pass", "fail", "cannot_judge"};
    return names[verdict];
}

static void describe_box(pixel_region box, text *out) {
    text_add(out, "x %d-%d, y %d-%d", box.left, box.right - 1, box.top, box.bottom - 1);
}

static void describe_errors(const char *label, const error_tally *tally, const char *unit,
                            text *out) {
    if (tally->pixels > 0) {
        text_add(out, "  %-9s%" PRIu64 " pixel%s wrong, the worst by %.4g%s at (%d, %d)\n", label,
                 tally->pixels, tally->pixels == 1 ? " is" : "s are", tally->worst, unit, tally->x,
                 tally->y);
    }
}

static void describe_places(const finding *found, text *out) {
    enum { OBJECTS_SHOWN = 3 };
    for (int i = 0; i < found->object_count && i < OBJECTS_SHOWN; i++) {
        const wrong_object *object = &found->objects[i];
        text_add(out, "  %-9s%s: %" PRIu64 " pixel%s in ", i == 0 ? "where" : "",
                 text_string(&object->name), object->pixels, object->pixels == 1 ? "" : "s");
        describe_box(object->box, out);
        text_add(out, "\n");
    }
    if (found->object_count == 0 && finding_wrong(found) > 0) {
        text_add(out, "  where    ");
        describe_box(found->box, out);
        text_add(out, "\n");
    }
    if (found->fault) {
        text_add(out, "  fault    in the %s\n", found->fault);
    }
}

/* A pass without colour must not be taken for more than it is. */
static void describe_parts(const finding *found, text *out) {
    static const char *const names[] = {"colour", "depth", NULL, "normals", "base colour"};
    if (!found->judged || found->verdict != TIDE_PASS) {
        return;
    }
    const char *separator = "  judged   ";
    for (tide_capture_part part = 0; (int)part < CAPTURE_PART_COUNT; part++) {
        if (finding_judged(found, part)) {
            text_add(out, "%s%s", separator, names[part]);
            separator = ", ";
        }
    }
    if (!finding_judged(found, TIDE_CAPTURE_COLOR)) {
        text_add(out, "; not the lighting%s",
                 finding_judged(found, TIDE_CAPTURE_UNLIT) ? "" : " or any colour");
    }
    text_add(out, "%s\n", finding_judged(found, TIDE_CAPTURE_DEPTH) ? "" : "; not the depth");
}

static void describe_excuses(const finding *found, text *out) {
    text_add(out, "  excused  %" PRIu64 " of %d pixels", finding_excused(found),
             found->width * found->height);
    const char *separator = ": ";
    for (int reason = 0; reason < EXCUSE_COUNT; reason++) {
        if (found->marked[reason] > 0) {
            text_add(out, "%s%" PRIu64 " %s", separator, found->marked[reason],
                     excuse_name((excuse)reason));
            separator = ", ";
        }
    }
    text_add(out, "\n");
    if (found->undetermined > 0) {
        text_add(out,
                 "  open     %" PRIu64 " pixels are undetermined: legal GPUs differ widely there\n",
                 found->undetermined);
    }
    if (found->gpu.length > 0 && found->verdict == TIDE_PASS) {
        text_add(out, "  gpu      %s\n", text_string(&found->gpu));
    }
    text_add(out, "  ignored  %.3g%% (%" PRIu64 " pixels)\n", 100 * finding_ignored_share(found),
             found->marked[MARK_IGNORED]);
}

void describe_finding(const finding *found, text *out) {
    if (found->cause) {
        text_add(out, "  cause    %s: %s\n", found->cause, text_string(&found->explanation));
    } else if (found->verdict == TIDE_CANNOT_JUDGE) {
        text_add(out, "  reason   %s\n", text_string(&found->explanation));
    }
    if (found->width > 0) {
        describe_places(found, out);
        describe_errors(found->is_stored ? "values" : "colour", &found->color,
                        found->is_stored ? "" : " levels", out);
        describe_errors("depth", &found->depth, " m", out);
        describe_errors("normal", &found->normal, " levels", out);
        describe_errors("unlit", &found->unlit, " levels", out);
        describe_parts(found, out);
        describe_excuses(found, out);
    }
    for (const named_line *one = found->lines; one < found->lines + found->line_count; one++) {
        text_add(out, "  line     %s:%d: %s\n", text_string(&one->file), one->line,
                 text_string(&one->note));
    }
    for (int i = 0; i < found->warning_count; i++) {
        text_add(out, "  warning  %s\n", text_string(&found->warnings[i]));
    }
}

void describe_totals(const tide_report *report, text *out) {
    text_add(out, "%zu check%s: %zu passed, %zu failed, %zu could not be judged", report->count,
             report->count == 1 ? "" : "s", report_count_of(report, TIDE_PASS),
             report_count_of(report, TIDE_FAIL), report_count_of(report, TIDE_CANNOT_JUDGE));
}

void report_as_text(const tide_report *report, text *out) {
    static const char *const headlines[] = {"PASS", "FAIL", "CANNOT JUDGE"};
    for (size_t i = 0; i < report->count; i++) {
        const finding *found = &report->findings[i];
        text_add(out, "%s  %s", headlines[found->verdict], text_string(&found->name));
        if (report_is_list(report) && found->verdict == TIDE_PASS) {
            text_add(out, " (%" PRIu64 " pixels excused, %.3g%% ignored%s)\n",
                     finding_excused(found), 100 * finding_ignored_share(found),
                     found->judged && !finding_judged(found, TIDE_CAPTURE_COLOR)
                         ? ", colour not judged"
                         : "");
        } else {
            text_add(out, "\n");
            describe_finding(found, out);
        }
    }
    if (report_is_list(report)) {
        describe_totals(report, out);
        text_add(out, "\n");
    }
}
