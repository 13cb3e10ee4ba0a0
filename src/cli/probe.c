#include "cli/cli.h"

#include <limits.h>
#include <stddef.h>

static const cli_option options[] = {
    {"json", "FILE", "write the story as JSON; with \"-\", in place of the text", 0}, {0}};

static int run(cli_call *call) {
    int x = 0;
    int y = 0;
    tide_probe_report *report = NULL;
    if (!cli_parse_integer(call, "X", call->operands[1], 0, INT_MAX, &x) ||
        !cli_parse_integer(call, "Y", call->operands[2], 0, INT_MAX, &y) ||
        !cli_load_scene(call, call->operands[0]) ||
        !cli_ok(call, tide_probe(call->context, call->scene, x, y, &report))) {
        return EXIT_TROUBLE;
    }
    const bool written =
        cli_deliver(call, tide_probe_report_text(report), tide_probe_report_json(report));
    tide_probe_report_free(report);
    return written ? EXIT_DONE : EXIT_TROUBLE;
}

const cli_command probe_command = {
    .name = "probe",
    .operands = "SCENE X Y",
    .least_operands = 3,
    .most_operands = 3,
    .summary = "Tell one pixel's story, from its vertices to its tolerance",
    .details = "Pixel (0, 0) is at the top left. A shader's lines are shown as they run, beside\n"
               "the values of its variables, for the pixel and its triangle's three vertices.\n",
    .options = options,
    .takes = TAKES_SCENE | TAKES_CPU,
    .run = run};
