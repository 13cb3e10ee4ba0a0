#include "cli/judging.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const storage_options color_storage = {"raw", "pitch", "bottom-up"};

bool cli_describe_part(cli_call *call, tide_capture *capture, tide_capture_part part,
                       const char *path, const storage_options *names, int width, int height) {
    const char *format = cli_value(call, names->raw);
    if (!format && cli_value(call, names->pitch)) {
        (void)cli_fail(call, "--%s needs --%s", names->pitch, names->raw);
        return false;
    }
    tide_context *context = call->context;
    const bool bottom_up = cli_value(call, names->bottom_up) != NULL;
    int pitch = 0;
    return cli_integer(call, names->pitch, 1, INT_MAX, &pitch) &&
           cli_ok(call, tide_capture_set_file(context, capture, part, path)) &&
           cli_ok(call, tide_capture_set_bottom_up(context, capture, part, bottom_up)) &&
           cli_ok(call, tide_capture_set_layout(context, capture, part, format, width, height,
                                                (size_t)pitch));
}

static bool ignore_rectangle(cli_call *call, tide_capture *capture, const char *words) {
    int numbers[4];
    const char *at = words;
    for (int i = 0; i < 4; i++) {
        char *end = NULL;
        const long number = strtol(at, &end, 10);
        if (end == at || *end != (i < 3 ? ',' : '\0') || number < INT_MIN || number > INT_MAX) {
            (void)cli_fail(call, "--ignore: \"%s\" is not X,Y,W,H, as in 0,0,120,20", words);
            return false;
        }
        numbers[i] = (int)number;
        at = end + 1;
    }
    return cli_ok(call, tide_capture_ignore(call->context, capture, numbers[0], numbers[1],
                                            numbers[2], numbers[3]));
}

bool cli_describe_capture(cli_call *call, tide_capture *capture, const char *path, int width,
                          int height) {
    for (int i = 0; i < call->setting_count; i++) {
        if (strcmp(call->settings[i].option->name, "ignore") == 0 &&
            !ignore_rectangle(call, capture, call->settings[i].value)) {
            return false;
        }
    }

    return cli_describe_part(call, capture, TIDE_CAPTURE_COLOR, path, &color_storage, width,
                             height) &&
           cli_ok(call, tide_capture_set_file(call->context, capture, TIDE_CAPTURE_MASK,
                                              cli_value(call, "mask")));
}

tide_report *cli_create_report(cli_call *call) {
    const bool shows_pictures = cli_value(call, "report") || cli_value(call, "diff");
    tide_report *report =
        tide_report_create((shows_pictures ? TIDE_REPORT_PICTURES : 0U) |
                           (cli_value(call, "no-diagnosis") ? TIDE_REPORT_NO_DIAGNOSIS : 0U));
    return cli_allocated(call, report) ? report : NULL;
}

int cli_deliver_report(cli_call *call, tide_report *report) {
    static const struct {
        const char *option;
        tide_report_format format;
    } outputs[] = {{"json", TIDE_REPORT_JSON},
                   {"junit", TIDE_REPORT_JUNIT},
                   {"report", TIDE_REPORT_HTML},
                   {"diff", TIDE_REPORT_DIFFERENCE_PNG}};
    const tide_verdict verdict = tide_report_verdict(report);
    FILE *terminal = verdict == TIDE_CANNOT_JUDGE ? stderr : stdout;
    const char *data = NULL;
    size_t size = 0;
    for (size_t i = 0; i < sizeof outputs / sizeof *outputs; i++) {
        const char *path = cli_output_path(call, outputs[i].option);
        if (!path) {
            continue;
        }
        if (!cli_ok(call,
                    tide_report_encode(call->context, report, outputs[i].format, &data, &size)) ||
            (size > 0 && !cli_ok(call, tide_files_write(call->context, path, data, size)))) {
            return EXIT_TROUBLE;
        }
        terminal = strcmp(path, "/dev/stdout") == 0 ? stderr : terminal;
    }
    if (!cli_ok(call, tide_report_encode(call->context, report, TIDE_REPORT_TEXT, &data, NULL))) {
        return EXIT_TROUBLE;
    }
    (void)fputs(data, terminal);
    return (int)verdict;
}
