#include "cli/cli.h"

#include <math.h>
#include <stdio.h>

static const cli_option options[] = {
    {"object", "NAME", "the ocean; the default is the first", 0},
    {"normal", NULL, "also print the normal's X, Y and Z", 0},
    {"original", NULL, "answer as the noise ocean's own script does, faults included", 0},
    {"check", "FILE.csv", "judge a port's rows of x, z, time and height", 0},
    {"tolerance", "METRES", "the error that --check allows (default 0.01)", 0},
    {"json", "FILE", "write the result of --check as JSON", 0},
    {"period", NULL, "print the seconds after which the waves repeat, or \"never\"", 0},
    {0}};

static tide_water_method method_of(const cli_call *call) {
    return cli_value(call, "original") ? TIDE_WATER_ORIGINAL : TIDE_WATER_SURFACE;
}

static int print_height(cli_call *call) {
    double point[3] = {0, 0, tide_scene_time(call->scene)};
    double height = 0;
    double normal[3];
    const bool wants_normal = cli_value(call, "normal") != NULL;
    if (!cli_parse_number(call, "X", call->operands[1], &point[0]) ||
        !cli_parse_number(call, "Z", call->operands[2], &point[1]) ||
        !cli_ok(call, tide_water_heights(call->context, call->scene, cli_value(call, "object"),
                                         method_of(call), 1, point, &height,
                                         wants_normal ? normal : NULL, NULL))) {
        return EXIT_TROUBLE;
    }
    printf("%.7f", height);
    for (int i = 0; wants_normal && i < 3; i++) {
        printf(" %.7f", normal[i] + 0.0); /* the sum turns -0 into 0 */
    }
    printf("\n");
    return EXIT_DONE;
}

static int print_period(cli_call *call) {
    double seconds = 0;
    if (!cli_ok(call, tide_water_period(call->context, call->scene, cli_value(call, "object"),
                                        &seconds))) {
        return EXIT_TROUBLE;
    }
    if (isinf(seconds)) {
        printf("never\n");
    } else {
        printf("%.12g\n", seconds);
    }
    return EXIT_DONE;
}

static int check_table(cli_call *call) {
    double tolerance = TIDE_WATER_TOLERANCE;
    tide_water_report *report = NULL;
    if (!cli_number(call, "tolerance", &tolerance) ||
        !cli_ok(call,
                tide_water_check(call->context, call->scene, cli_value(call, "object"),
                                 method_of(call), cli_value(call, "check"), tolerance, &report))) {
        return EXIT_TROUBLE;
    }
    const bool written =
        cli_deliver(call, tide_water_report_text(report), tide_water_report_json(report));
    const int status = tide_water_report_passed(report) ? EXIT_DONE : EXIT_WRONG;
    tide_water_report_free(report);
    return written ? status : EXIT_TROUBLE;
}

static int run(cli_call *call) {
    const bool at_point = call->operand_count == 3;
    const bool check = cli_value(call, "check") != NULL;
    const bool period = cli_value(call, "period") != NULL;
    if (call->operand_count == 2 || at_point + check + period != 1) {
        return cli_fail(call, "height needs exactly one of X Z, --check FILE.csv and --period");
    }
    if (!check && (cli_value(call, "tolerance") || cli_value(call, "json"))) {
        return cli_fail(call, "--tolerance and --json go with --check");
    }
    if (!at_point && cli_value(call, "normal")) {
        return cli_fail(call, "--normal goes with X Z");
    }
    if (!cli_load_scene(call, call->operands[0])) {
        return EXIT_TROUBLE;
    }
    return at_point ? print_height(call) : check ? check_table(call) : print_period(call);
}

const cli_command height_command = {.name = "height",
                                    .operands = "SCENE [X Z]",
                                    .least_operands = 1,
                                    .most_operands = 3,
                                    .summary =
                                        "Print an ocean's height in metres, or check a port's",
                                    .options = options,
                                    .takes = TAKES_SCENE,
                                    .run = run};
