#include "cli/cli.h"

#include <stddef.h>

static const cli_option options[] = {
    {"json", "FILE", "write the findings as JSON; with \"-\", in place of the text", 0}, {0}};

static int run(cli_call *call) {
    tide_listing *listing = NULL;
    if (!cli_load_scene(call, call->operands[0]) ||
        !cli_ok(call, tide_lint(call->context, call->scene, &listing))) {
        return EXIT_TROUBLE;
    }
    const bool written = cli_deliver(call, tide_listing_text(listing), tide_listing_json(listing));
    const tide_verdict verdict = tide_listing_count(listing) > 0 ? TIDE_FAIL : TIDE_PASS;
    tide_listing_free(listing);
    return written ? (int)verdict : EXIT_TROUBLE;
}

const cli_command lint_command = {
    .name = "lint",
    .operands = "SCENE",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "List the lines of a scene's shaders at which GPUs may differ visibly",
    .details = "It looks at the scene's own frame, so try a late --time and a far camera too.\n"
               "Exit status: 0 there are none; 1 there are some.\n",
    .options = options,
    .takes = TAKES_SCENE | TAKES_CPU,
    .run = run};
