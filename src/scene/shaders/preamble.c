#include "scene/shaders/preamble.h"

#include "base/strings.h"
#include "base/system.h"
#include "scene/json_text.h"

#include <stdlib.h>
#include <string.h>

EMBED_TEXT(three_vertex, "src/scene/shaders/three.vert");
EMBED_TEXT(three_fragment, "src/scene/shaders/three.frag");

enum { MAX_DEFINES = 1024 };

static const char three_start[] = "#version 300 es\n"
                                  "precision highp float; precision highp int;\n"
                                  "precision highp sampler2D; precision highp samplerCube;\n"
                                  "precision highp sampler3D; precision highp sampler2DArray;\n"
                                  "precision highp sampler2DShadow;\n";
static const char three_output[] = "layout(location = 0) out vec4 pc_fragColor;\n"
                                   "#define gl_FragColor pc_fragColor\n";

static bool is_identifier(const char *name) {
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
    return name[0] > '9' && !name[strspn(name, letters)];
}

/* As in three.js, false defines nothing. */
static bool add_define(const json_node *node, char **lines) {
    const char *text = json_string_value(node->value);
    if (!is_identifier(node->key)) {
        return FAIL_AT(node, TIDE_ERROR_INPUT, "a macro's name is letters, digits and _");
    }
    if (text ? strpbrk(text, "\r\n\\") != NULL
             : !json_is_number(node->value) && !json_is_boolean(node->value)) {
        return REFUSE(node, "a number, true, false or one line of text");
    }
    if (json_is_false(node->value)) {
        return true;
    }
    char *printed = text ? strdup(text) : json_print(node->value, JSON_ENCODE_ANY);
    char *longer = printed ? string_format("%s#define %s %s\n", *lines, node->key, printed) : NULL;
    free(printed);
    free(*lines);
    *lines = longer;
    return longer || FAIL_MEMORY(node->error);
}

static bool add_defines(const json_node *defines, char **lines) {
    if (json_object_size(defines->value) > MAX_DEFINES) {
        return FAIL_AT(defines, TIDE_ERROR_LIMIT, "there may be at most %d", MAX_DEFINES);
    }
    for (void *at = json_object_iter(defines->value); at;
         at = json_object_iter_next(defines->value, at)) {
        const json_node one = node_member(defines, json_object_iter_key(at));
        if (!add_define(&one, lines)) {
            return false;
        }
    }
    return true;
}

bool make_preambles(const json_node *defines, text_prefix prefix, const json_t *object,
                    char *preambles[HALF_COUNT]) {
    const bool is_three = prefix != PREFIX_NONE;
    char *lines = string_format(
        "%s%s%s", is_three ? three_start : "",
        is_three && json_object_get(object, "instances") ? "#define USE_INSTANCING\n" : "",
        is_three && json_object_get(object, "instance_colors") ? "#define USE_INSTANCING_COLOR\n"
                                                               : "");
    const bool made = lines ? add_defines(defines, &lines) : FAIL_MEMORY(defines->error);
    preambles[VERTEX_HALF] =
        made ? string_format("%s%s", lines, is_three ? three_vertex : "") : NULL;
    preambles[FRAGMENT_HALF] = made ? string_format("%s%s%s", lines, is_three ? three_fragment : "",
                                                    prefix == PREFIX_THREE ? three_output : "")
                                    : NULL;
    free(lines);
    return made &&
           ((preambles[VERTEX_HALF] && preambles[FRAGMENT_HALF]) || FAIL_MEMORY(defines->error));
}
