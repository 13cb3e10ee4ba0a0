#include "check/check.h"

#include "api/context.h"
#include "check/diff.h"
#include "check/lint.h"

static check_tools tools_of(tide_context *context) {
    return (check_tools){context->renderer,
                         &context->files,
                         &context->warnings,
                         {context->progress.report, context->progress.user},
                         &context->error};
}

static bool require(tide_context *context, bool condition, const char *message) {
    return condition || FAIL(&context->error, TIDE_ERROR_ARGUMENT, "%s", message);
}

/* Its files are protected from the start, since a check may end before it has read them all. */
static bool admit(tide_context *context, const tide_capture *capture, bool needs_color) {
    bool is_fit =
        needs_color
            ? require(context, capture && capture_has(capture, TIDE_CAPTURE_COLOR),
                      "the capture is null, or has neither a file nor memory for its colour")
            : require(context, capture && capture_main_part(capture) != TIDE_CAPTURE_MASK,
                      "the capture is null, or has no colour, depth, normals or base colour");
    for (int part = 0; part < CAPTURE_PART_COUNT && is_fit; part++) {
        const char *path = capture->parts[part].path;
        is_fit = !path || file_note_input(&context->files, path, &context->error);
    }
    return is_fit;
}

tide_status tide_check(tide_context *context, const tide_scene *world, const tide_capture *capture,
                       tide_report *report) {
    const check_tools tools = tools_of(context);
    return context_status(context,
                          require(context, world && report, "the scene or the report is null") &&
                              admit(context, capture, false) &&
                              check_capture(&tools, world, capture, report));
}

tide_status tide_check_suite(tide_context *context, const char *path, int index, int count,
                             tide_report *report) {
    const check_tools tools = tools_of(context);
    return context_status(context,
                          require(context, path && report, "the path or the report is null") &&
                              require(context, index >= 1 && index <= count,
                                      "a shard's index must be from 1 to the count of shards") &&
                              check_suite(&tools, path, index, count, report));
}

tide_status tide_suite_list(tide_context *context, const char *path, tide_listing **listing) {
    const check_tools tools = tools_of(context);
    tide_listing made = {0};
    return context_status(
        context,
        require(context, path && listing, "the path or the place for the listing is null") &&
            listing_hand_over(&made, list_suite(&tools, path, &made), listing, &context->error));
}

tide_status tide_lint(tide_context *context, const tide_scene *world, tide_listing **listing) {
    tide_listing made = {0};
    failure *error = &context->error;
    return context_status(
        context,
        require(context, world && listing, "the scene or the place for the listing is null") &&
            listing_hand_over(&made, lint_scene(context->renderer, world, &made, error), listing,
                              error));
}

tide_status tide_diff(tide_context *context, const tide_capture *expected,
                      const tide_capture *actual, double tolerance, uint64_t max_pixels,
                      double max_share, tide_report *report) {
    const diff_limits limits = {tolerance, max_pixels, max_share};
    return context_status(
        context,
        require(context, report, "the report is null") && admit(context, expected, true) &&
            admit(context, actual, true) &&
            require(context, tolerance >= 0, "the tolerance must not be negative") &&
            require(context, max_share >= 0 && max_share <= 1,
                    "the share of pixels that may differ must be from 0 to 100%") &&
            diff_captures(&context->files, expected, actual, &limits, report, &context->error));
}
