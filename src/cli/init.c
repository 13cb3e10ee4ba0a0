#include "cli/cli.h"

#include "base/system.h"

#include <stdio.h>
#include <string.h>

static const cli_option options[] = {
    {"output", "FILE", "a new file to write, in place of the standard output", 'o'},
    {"shader", NULL, "write the effect as GLSL to edit, in two files beside the scene", 0},
    {0}};

static bool is_godot_shader(const char *name) {
    const char *extension = strrchr(name, '.');
    return extension && strcmp(extension, ".gdshader") == 0;
}

static int run(cli_call *call) {
    const char *subject = call->operands[0];
    const char *path = cli_output_path(call, "output");
    const bool has_file = path && strcmp(cli_value(call, "output"), "-") != 0;
    file_facts file;
    if (has_file && system_facts(path, &file) && file.is_ordinary) {
        return cli_fail(call, "%s: the file exists, and init does not replace a scene", path);
    }
    if (cli_value(call, "shader") && !is_godot_shader(subject)) {
        if (!has_file) {
            return cli_fail(call, "--shader writes three files, so name the scene with -o");
        }
        return cli_ok(call, tide_scene_write_as_shader(call->context, subject, path))
                   ? EXIT_DONE
                   : EXIT_TROUBLE;
    }
    char *json = NULL;
    const tide_status status = is_godot_shader(subject)
                                   ? tide_scene_around_shader(call->context, subject,
                                                              has_file ? path : "scene.json", &json)
                                   : tide_scene_starter(call->context, subject, &json);
    const bool done =
        cli_ok(call, status) &&
        (path ? cli_ok(call, tide_files_write(call->context, path, json, strlen(json)))
              : fputs(json, stdout) >= 0);
    tide_text_free(json);
    return done ? EXIT_DONE : EXIT_TROUBLE;
}

const cli_command init_command = {
    .name = "init",
    .operands = "EFFECT|FILE.gdshader",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Write a starter scene",
    .details = "EFFECT is noise_ocean, gerstner_ocean, planar_water, waterfall, grass or solid.\n"
               "The scene needs no other file. Around a Godot shader, it lists every uniform.\n",
    .options = options,
    .run = run};
