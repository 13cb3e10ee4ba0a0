#include "cli/judging.h"

#include <stdio.h>
#include <string.h>

static const cli_option options[] = {
    {"depth", "FILE", "the capture's depth", 0},
    {"normal", "FILE", "its normals, in world or view space", 0},
    {"unlit", "FILE", "its base colour, before lighting", 0},
    {"gpu", "KIND", "desktop, or mobile to allow low precision too", 0},
    {"suite", "FILE", "check every pair that this file lists, in place of SCENE and CAPTURE", 0},
    {"list", NULL, "with --suite: check nothing, and list the captures as JSON", 0},
    JUDGING_OPTIONS,
    {"depth-raw", "FORMAT", "as --raw, for the depth", 0},
    {"depth-pitch", "BYTES", "as --pitch, for the depth", 0},
    {"depth-bottom-up", NULL, "as --bottom-up, for the depth", 0},
    {"depth-channel", "NAME", "the channel of an EXR file that holds the depth", 0},
    {"depth-packing", "NAME", "depth is spread over RGBA bytes: red-first or alpha-first", 0},
    {0}};

static bool describe_depth(cli_call *call, tide_capture *capture) {
    const char *path = cli_value(call, "depth");
    for (int i = 0; i < call->setting_count && !path; i++) {
        const char *name = call->settings[i].option->name;
        if (strncmp(name, "depth-", strlen("depth-")) == 0) {
            (void)cli_fail(call, "--%s needs --depth", name);
            return false;
        }
    }
    const char *wanted = cli_value(call, "depth-packing");
    tide_depth_packing packing = TIDE_PACKING_NONE;
    while (wanted && strcmp(wanted, tide_depth_packing_name(packing)) != 0) {
        if (!tide_depth_packing_name(++packing)) {
            (void)cli_fail(call, "--depth-packing: \"%s\" is not red-first or alpha-first", wanted);
            return false;
        }
    }
    static const storage_options names = {"depth-raw", "depth-pitch", "depth-bottom-up"};
    tide_depth_convention convention = TIDE_DEPTH_VIEW;
    return cli_depth_convention(call, &convention) &&
           cli_describe_part(call, capture, TIDE_CAPTURE_DEPTH, path, &names, 0, 0) &&
           cli_ok(call, tide_capture_set_depth_channel(call->context, capture,
                                                       cli_value(call, "depth-channel"))) &&
           cli_ok(call, tide_capture_set_depth_format(call->context, capture, convention, packing));
}

static bool describe_gpu(cli_call *call, tide_capture *capture) {
    const char *wanted = cli_value(call, "gpu");
    tide_gpu gpu = TIDE_GPU_DESKTOP;
    while (wanted && strcmp(wanted, tide_gpu_name(gpu)) != 0) {
        if (!tide_gpu_name(++gpu)) {
            (void)cli_fail(call, "--gpu: \"%s\" is not desktop or mobile", wanted);
            return false;
        }
    }
    return cli_ok(call, tide_capture_set_gpu(call->context, capture, gpu));
}

/* They are stored as the colour is. */
static bool describe_surfaces(cli_call *call, tide_capture *capture) {
    return cli_describe_part(call, capture, TIDE_CAPTURE_NORMAL, cli_value(call, "normal"),
                             &color_storage, 0, 0) &&
           cli_describe_part(call, capture, TIDE_CAPTURE_UNLIT, cli_value(call, "unlit"),
                             &color_storage, 0, 0);
}

static bool check_pair(cli_call *call, tide_report *report) {
    const char *color = call->operand_count == 2 ? call->operands[1] : NULL;
    const bool has_part =
        color || cli_value(call, "depth") || cli_value(call, "normal") || cli_value(call, "unlit");
    const bool is_whole = call->operand_count > 0 && has_part;
    if (!is_whole || cli_value(call, "shard")) {
        (void)cli_fail(call, "%s",
                       is_whole ? "--shard needs --suite"
                                : "too few arguments; usage: tidemark check SCENE CAPTURE "
                                  "[options], with --depth, --normal or --unlit beside CAPTURE or "
                                  "in its place, or tidemark check --suite FILE [options]");
        return false;
    }
    tide_capture *capture = tide_capture_create();
    const bool done = cli_allocated(call, capture) &&
                      cli_describe_capture(call, capture, color, 0, 0) &&
                      describe_depth(call, capture) && describe_surfaces(call, capture) &&
                      describe_gpu(call, capture) && cli_load_scene(call, call->operands[0]) &&
                      cli_ok(call, tide_check(call->context, call->scene, capture, report));
    tide_capture_free(capture);
    return done;
}

static bool suits_a_suite(const char *option) {
    static const char *const allowed[] = {"suite",  "shard",        "json",    "junit",
                                          "report", "no-diagnosis", "threads", "isa"};
    for (size_t i = 0; i < sizeof allowed / sizeof *allowed; i++) {
        if (strcmp(option, allowed[i]) == 0) {
            return true;
        }
    }
    return false;
}

static bool check_listed_pairs(cli_call *call, const char *path, tide_report *report) {
    if (call->operand_count > 0) {
        (void)cli_fail(call, "--suite takes the place of SCENE and CAPTURE");
        return false;
    }
    for (int i = 0; i < call->setting_count; i++) {
        if (!suits_a_suite(call->settings[i].option->name)) {
            (void)cli_fail(call, "--%s is for a single check, not for a suite",
                           call->settings[i].option->name);
            return false;
        }
    }
    int shard = 1;
    int shard_count = 1;
    return cli_shard(call, &shard, &shard_count) &&
           cli_ok(call, tide_check_suite(call->context, path, shard, shard_count, report));
}

static int list_captures(cli_call *call, const char *suite) {
    if (!suite || call->operand_count > 0 || call->setting_count > 2) {
        return cli_fail(call, "usage: tidemark check --suite FILE --list");
    }
    tide_listing *listing = NULL;
    if (!cli_ok(call, tide_suite_list(call->context, suite, &listing))) {
        return EXIT_TROUBLE;
    }
    (void)fputs(tide_listing_json(listing), stdout);
    tide_listing_free(listing);
    return EXIT_DONE;
}

static int run(cli_call *call) {
    const char *suite = cli_value(call, "suite");
    if (cli_value(call, "list")) {
        return list_captures(call, suite);
    }
    tide_report *report = cli_create_report(call);
    const bool done =
        report && (suite ? check_listed_pairs(call, suite, report) : check_pair(call, report));
    const int status = done ? cli_deliver_report(call, report) : EXIT_TROUBLE;
    tide_report_free(report);
    return status;
}

const cli_command check_command = {
    .name = "check",
    .operands = "SCENE [CAPTURE]",
    .most_operands = 2,
    .summary = "Judge a port's frame against a scene, and name the mistake if it is wrong",
    .details =
        "Give any one or more of CAPTURE, which is the colour, --depth, --normal and --unlit.\n"
        "There is no threshold: each pixel may differ by what a conformant GPU could change.\n"
        "Exit status: 0 passed; 1 the capture is wrong; 2 it cannot be judged.\n",
    .options = options,
    .takes = TAKES_SCENE | TAKES_CPU | TAKES_SHARD | TAKES_DEPTH_CONVENTION,
    .run = run};
