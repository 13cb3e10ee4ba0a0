#include "cli/cli.h"

#include <stdio.h>

static const cli_option options[] = {
    {"schema", NULL, "print the JSON Schema of scene files instead", 0}, {0}};

static int run(cli_call *call) {
    const char *name = call->operand_count ? call->operands[0] : NULL;
    const bool schema = cli_value(call, "schema");
    if (schema && name) {
        return cli_fail(call, "--schema covers every stage, so it takes no name");
    }
    char *text = NULL;
    if (!cli_ok(call, schema ? tide_scene_schema(call->context, &text)
                             : tide_stage_describe(call->context, name, &text))) {
        return EXIT_TROUBLE;
    }
    printf("%s%s", text, schema ? "\n" : "");
    tide_text_free(text);
    return EXIT_DONE;
}

const cli_command stages_command = {
    .name = "stages",
    .operands = "[NAME]",
    .most_operands = 1,
    .summary = "List every stage's parameters, with their defaults and ranges",
    .details = "NAME chooses one stage, or a generator such as noise or scatter. A .gdshader or a\n"
               "scene's .json file lists the uniforms of its shaders.\n",
    .options = options,
    .run = run};
