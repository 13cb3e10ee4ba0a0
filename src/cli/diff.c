#include "cli/judging.h"

#include <limits.h>

static const cli_option options[] = {
    {"tolerance", "X", "how far a pixel may differ: in 8-bit levels, or as stored for floats", 0},
    {"max-pixels", "N", "how many pixels may differ by more than that", 0},
    {"max-percent", "P", "the same, as a percentage of the pixels that are not ignored", 0},
    {"alpha", NULL, "compare alpha as well as colour", 0},
    JUDGING_OPTIONS,
    {"size", "WxH", "A is a raw dump too, laid out as B, and this is the size of both", 0},
    {0}};

static bool describe_both(cli_call *call, tide_capture *expected, tide_capture *actual) {
    int width = 0;
    int height = 0;
    if (!cli_size(call, "size", &width, &height) ||
        !cli_describe_capture(call, actual, call->operands[1], width, height)) {
        return false;
    }
    if (width > 0 && !cli_value(call, "raw")) {
        (void)cli_fail(call, "--size needs --raw");
        return false;
    }
    return width > 0 ? cli_describe_capture(call, expected, call->operands[0], width, height)
                     : cli_ok(call, tide_capture_set_file(call->context, expected,
                                                          TIDE_CAPTURE_COLOR, call->operands[0]));
}

static int run(cli_call *call) {
    tide_capture *expected = tide_capture_create();
    tide_capture *actual = tide_capture_create();
    tide_report *report = cli_create_report(call);
    double tolerance = 0;
    double percent = 0;
    int pixels = 0;
    const bool done = report && cli_allocated(call, expected) && cli_allocated(call, actual) &&
                      cli_number(call, "tolerance", &tolerance) &&
                      cli_integer(call, "max-pixels", 0, INT_MAX, &pixels) &&
                      cli_number(call, "max-percent", &percent) &&
                      describe_both(call, expected, actual) &&
                      cli_ok(call, tide_capture_compare_alpha(call->context, actual,
                                                              cli_value(call, "alpha") != NULL)) &&
                      cli_ok(call, tide_diff(call->context, expected, actual, tolerance,
                                             (uint64_t)pixels, percent / 100, report));
    const int status = done ? cli_deliver_report(call, report) : EXIT_TROUBLE;
    tide_report_free(report);
    tide_capture_free(actual);
    tide_capture_free(expected);
    return status;
}

const cli_command diff_command = {
    .name = "diff",
    .operands = "A B",
    .least_operands = 2,
    .most_operands = 2,
    .summary = "Compare any two pictures or depth files, with no scene",
    .details =
        "A is what was expected, and B the capture. They must be equal unless a limit is given.\n"
        "Exit status: 0 passed; 1 they differ; 2 they cannot be compared.\n",
    .options = options,
    .run = run};
