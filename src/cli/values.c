/* Reads the values of options. The program never sets a locale, so a decimal mark is a point. */
#include "cli/cli.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *cli_value(const cli_call *call, const char *name) {
    for (int index = call->setting_count - 1; index >= 0; index--) {
        if (strcmp(call->settings[index].option->name, name) == 0) {
            return call->settings[index].value;
        }
    }
    return NULL;
}

const char *cli_output_path(const cli_call *call, const char *name) {
    const char *path = cli_value(call, name);
    return path && strcmp(path, "-") == 0 ? "/dev/stdout" : path;
}

bool cli_deliver(cli_call *call, const char *text, const char *json) {
    const char *path = cli_output_path(call, "json");
    if (path && !cli_ok(call, tide_files_write(call->context, path, json, strlen(json)))) {
        return false;
    }
    if (!path || strcmp(path, "/dev/stdout") != 0) {
        (void)fputs(text, stdout);
    }
    return true;
}

/* Returns what follows the integer, or null if there is none in range. */
static const char *scan_integer(const char *text, int low, int high, int *result) {
    char *end = NULL;
    const long long value = strtoll(text, &end, 10);
    if (end == text || value < low || value > high) {
        return NULL;
    }
    *result = (int)value;
    return end;
}

static bool scan_pair(const char *text, const char *separators, int *first, int *second) {
    const char *end = scan_integer(text, 1, INT_MAX, first);
    end =
        end && *end && strchr(separators, *end) ? scan_integer(end + 1, 1, INT_MAX, second) : NULL;
    return end && !*end;
}

/* `dashes` is "--" before the name of an option. */
static bool parse_integer(cli_call *call, const char *dashes, const char *what, const char *text,
                          int low, int high, int *result) {
    const char *end = scan_integer(text, low, high, result);
    if (!end || *end) {
        (void)cli_fail(call, "%s%s is \"%s\"; it must be a whole number from %d to %d", dashes,
                       what, text, low, high);
        return false;
    }
    return true;
}

static bool parse_number(cli_call *call, const char *dashes, const char *what, const char *text,
                         double *result) {
    char *end = NULL;
    *result = strtod(text, &end);
    if (end == text || *end || !isfinite(*result)) {
        (void)cli_fail(call, "%s%s is \"%s\"; it must be a number, such as 2.5", dashes, what,
                       text);
        return false;
    }
    return true;
}

bool cli_parse_integer(cli_call *call, const char *what, const char *text, int low, int high,
                       int *result) {
    return parse_integer(call, "", what, text, low, high, result);
}

bool cli_parse_number(cli_call *call, const char *what, const char *text, double *result) {
    return parse_number(call, "", what, text, result);
}

bool cli_integer(cli_call *call, const char *name, int low, int high, int *result) {
    const char *text = cli_value(call, name);
    return !text || parse_integer(call, "--", name, text, low, high, result);
}

bool cli_number(cli_call *call, const char *name, double *result) {
    const char *text = cli_value(call, name);
    return !text || parse_number(call, "--", name, text, result);
}

bool cli_size(cli_call *call, const char *name, int *width, int *height) {
    const char *text = cli_value(call, name);
    if (text && !scan_pair(text, "xX", width, height)) {
        (void)cli_fail(call, "--%s is \"%s\"; it must be a width and a height, such as 1920x1080",
                       name, text);
        return false;
    }
    return true;
}

bool cli_shard(cli_call *call, int *index, int *count) {
    const char *text = cli_value(call, "shard");
    if (text && (!scan_pair(text, "/", index, count) || *index > *count)) {
        (void)cli_fail(call, "--shard is \"%s\"; it must be I/N with I from 1 to N, such as 2/4",
                       text);
        return false;
    }
    return true;
}

bool cli_depth_convention(cli_call *call, tide_depth_convention *convention) {
    const char *text = cli_value(call, "depth-convention");
    if (!text) {
        return true;
    }
    for (tide_depth_convention each = 0; tide_depth_convention_name(each); each++) {
        if (strcmp(text, tide_depth_convention_name(each)) == 0) {
            *convention = each;
            return true;
        }
    }
    (void)cli_fail(call,
                   "--depth-convention is \"%s\"; it must be view, distance, zero-to-one, "
                   "reversed, minus-one-to-one or logarithmic",
                   text);
    return false;
}

static bool apply_edit(cli_call *call, const char *edit) {
    const char *equals = strchr(edit, '=');
    if (!equals) {
        (void)cli_fail(call, "--set is \"%s\"; it must be KEY=VALUE, such as sea.gravity=9.81",
                       edit);
        return false;
    }
    char *key = strndup(edit, (size_t)(equals - edit));
    const bool applied = cli_allocated(call, key) &&
                         cli_ok(call, tide_scene_set(call->context, call->scene, key, equals + 1));
    free(key);
    return applied;
}

bool cli_load_scene(cli_call *call, const char *path) {
    int width = 0;
    int height = 0;
    double time = (double)NAN;
    tide_scene_free(call->scene);
    call->scene = NULL;
    if (!cli_size(call, "size", &width, &height) || !cli_number(call, "time", &time) ||
        !cli_ok(call, tide_scene_load(call->context, path, &call->scene))) {
        return false;
    }
    for (int index = 0; index < call->setting_count; index++) {
        const cli_setting *setting = &call->settings[index];
        if (strcmp(setting->option->name, "set") == 0 && !apply_edit(call, setting->value)) {
            return false;
        }
    }
    return (!width ||
            cli_ok(call, tide_scene_set_size(call->context, call->scene, width, height))) &&
           (isnan(time) || cli_ok(call, tide_scene_set_time(call->context, call->scene, time)));
}
