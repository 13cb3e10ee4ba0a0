#include "cli/arguments.h"

#include <stdio.h>
#include <string.h>

static const struct {
    unsigned group; /* 0: every command */
    cli_option option;
} shared_options[] = {
    {TAKES_DEPTH_CONVENTION,
     {"depth-convention", "NAME",
      "view (the default), distance, zero-to-one, reversed, minus-one-to-one or logarithmic", 0}},
    {TAKES_SHARD, {"shard", "I/N", "do only part I, from 1, of N", 0}},
    {TAKES_SCENE, {"time", "SECONDS", "replace the scene's time", 0}},
    {TAKES_SCENE, {"size", "WxH", "replace the scene's size", 0}},
    {TAKES_SCENE,
     {"set", "KEY=VALUE", "edit the scene, as in sea.gravity=9.81 or camera.fov_y=50; repeatable",
      0}},
    {TAKES_CPU, {"threads", "N", "draw on N threads; 0, the default, is one a core", 0}},
    {TAKES_CPU, {"isa", "NAME", "auto (the default), avx512, avx2, sse2 or neon", 0}},
    {0, {"help", NULL, "show this help", 'h'}}};

/* A command's own options, and then the shared ones that it takes. Null past the last. */
static const cli_option *option_at(const cli_command *command, int index) {
    for (const cli_option *own = command->options; own && own->name; own++) {
        if (index-- == 0) {
            return own;
        }
    }
    for (size_t row = 0; row < sizeof shared_options / sizeof *shared_options; row++) {
        const unsigned group = shared_options[row].group;
        if ((!group || command->takes & group) && index-- == 0) {
            return &shared_options[row].option;
        }
    }
    return NULL;
}

/* `word` is "--name", "--name=value", "-x" or "-xvalue". */
static const cli_option *find_option(const cli_command *command, const char *word) {
    const size_t length = strcspn(word + 2, "=");
    for (int index = 0;; index++) {
        const cli_option *option = option_at(command, index);
        if (!option || option->letter == word[1] ||
            (word[1] == '-' && strlen(option->name) == length &&
             strncmp(option->name, word + 2, length) == 0)) {
            return option;
        }
    }
}

static bool is_option(const char *word) {
    return word[0] == '-' && word[1] && !strchr(".0123456789", word[1]);
}

static const char *joined_value(const char *word) {
    if (word[1] != '-') {
        return word[2] ? word + 2 : NULL;
    }
    const char *equals = strchr(word, '=');
    return equals ? equals + 1 : NULL;
}

/* Returns how many words it used, or 0 after a complaint. `next` may be null. */
static int parse_option(cli_call *call, const char *word, const char *next) {
    const cli_option *option = find_option(call->command, word);
    if (!option) {
        (void)cli_fail(call, "%s has no option %s; see 'tidemark %s --help'", call->command->name,
                       word, call->command->name);
        return 0;
    }
    const char *value = joined_value(word);
    if (!option->value && value) {
        (void)cli_fail(call, "--%s takes no value", option->name);
        return 0;
    }
    const bool takes_next = option->value && !value;
    if (takes_next && next && strncmp(next, "--", 2) != 0) {
        value = next;
    }
    if (option->value && (!value || !*value)) {
        (void)cli_fail(call, "--%s needs a value: %s", option->name, option->value);
        return 0;
    }
    call->settings[call->setting_count++] = (cli_setting){option, value ? value : ""};
    return takes_next ? 2 : 1;
}

bool cli_parse(cli_call *call, char **words, int count) {
    bool options_ended = false;
    for (int index = 0; index < count;) {
        const char *word = words[index];
        int used = 1;
        if (options_ended || !is_option(word)) {
            call->operands[call->operand_count++] = word;
        } else if (strcmp(word, "--") == 0) {
            options_ended = true;
        } else {
            used = parse_option(call, word, index + 1 < count ? words[index + 1] : NULL);
        }
        if (!used) {
            return false;
        }
        index += used;
    }
    const cli_command *command = call->command;
    if (!cli_value(call, "help") && (call->operand_count < command->least_operands ||
                                     call->operand_count > command->most_operands)) {
        (void)cli_fail(call, "too %s arguments; usage: tidemark %s %s [options]",
                       call->operand_count < command->least_operands ? "few" : "many",
                       command->name, command->operands);
    }
    return !call->failed;
}

void cli_print_help(const cli_command *command) {
    enum { HELP_COLUMN = 30 };
    printf("usage: tidemark %s %s [options]\n\n%s\n", command->name, command->operands,
           command->summary);
    if (command->details) {
        printf("\n%s", command->details);
    }
    printf("\noptions:\n");
    for (int index = 0; option_at(command, index); index++) {
        const cli_option *option = option_at(command, index);
        int width = option->letter ? printf("  -%c, ", option->letter) : printf("      ");
        width += printf("--%s %s", option->name, option->value ? option->value : "");
        printf("%*s  %s\n", width < HELP_COLUMN ? HELP_COLUMN - width : 0, "", option->help);
    }
}
