/* What every command shares: its description, its parsed arguments and how it reports trouble. */
#ifndef CLI_CLI_H
#define CLI_CLI_H

#include "tidemark.h"

#include <stdbool.h>

enum { EXIT_DONE = 0, EXIT_WRONG = 1, EXIT_TROUBLE = 2 };

typedef struct {
    const char *name;  /* without the dashes; null ends a table */
    const char *value; /* what the help calls its value; null for a switch */
    const char *help;
    char letter; /* optional short form */
} cli_option;

/* Options that several commands take. */
enum {
    TAKES_SCENE = 1, /* --time, --size and --set, which cli_load_scene applies */
    TAKES_CPU = 2,   /* --threads and --isa, which are applied before the command runs */
    TAKES_SHARD = 4, /* --shard, for cli_shard */
    TAKES_DEPTH_CONVENTION = 8
};

typedef struct cli_call cli_call;

typedef struct {
    const char *name;
    const char *operands; /* as the usage line shows them */
    int least_operands, most_operands;
    const char *summary; /* one short line */
    const char *details; /* optional lines for its help, each with its newline */
    const cli_option *options;
    unsigned takes;
    /* Returns the exit status. The files that it wrote are then put in place together, unless it
     * has called cli_fail. */
    int (*run)(cli_call *call);
} cli_command;

typedef struct {
    const cli_option *option;
    const char *value;
} cli_setting;

struct cli_call {
    const cli_command *command;
    tide_context *context; /* prints warnings, and progress on a terminal */
    const char **operands; /* negative numbers are operands too */
    int operand_count;
    cli_setting *settings; /* in the order given */
    int setting_count;
    tide_scene *scene; /* from cli_load_scene; freed after the command */
    bool failed;
};

extern const cli_command render_command, check_command, diff_command, lint_command, height_command,
    probe_command, export_command, init_command, stages_command, bench_command;

/* Prints its warnings, and its progress on a terminal. */
void cli_listen_to(tide_context *context);

/* Prints "tidemark: <message>" and returns EXIT_TROUBLE. */
__attribute__((format(printf, 2, 3))) int cli_fail(cli_call *call, const char *format, ...);

/* Each function below that returns bool has called cli_fail when it returns false. */
bool cli_ok(cli_call *call, tide_status status);
bool cli_allocated(cli_call *call, const void *memory); /* null is "out of memory" */

/* An option's last value, "" for a switch, or null if it was not given. */
const char *cli_value(const cli_call *call, const char *name);
/* The same for a file to write: "-" is the standard output. */
const char *cli_output_path(const cli_call *call, const char *name);

/* Writes the JSON where --json says, and prints the text unless the JSON has taken its place. */
bool cli_deliver(cli_call *call, const char *text, const char *json);

/* These leave the result alone when the option was not given. */
bool cli_integer(cli_call *call, const char *name, int low, int high, int *result);
bool cli_number(cli_call *call, const char *name, double *result);
bool cli_size(cli_call *call, const char *name, int *width, int *height);
bool cli_shard(cli_call *call, int *index, int *count); /* 1 <= index <= count */
bool cli_depth_convention(cli_call *call, tide_depth_convention *convention);

/* For operands. `what` names the text in a message. Numbers are finite. */
bool cli_parse_integer(cli_call *call, const char *what, const char *text, int low, int high,
                       int *result);
bool cli_parse_number(cli_call *call, const char *what, const char *text, double *result);

/* Loads call->scene, and applies --size, --set and --time. */
bool cli_load_scene(cli_call *call, const char *path);

#endif
