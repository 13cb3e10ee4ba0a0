#include "scene/describe/describe.h"

#include "base/maths.h"
#include "scene/generate/generator.h"
#include "scene/shaders/input_names.h"
#include "scene/shaders/text_stage.h"
#include "scene/suggest.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NAME_WIDTH = 32, CELL_CAPACITY = 128 };

/* Written twice: with no text, to measure it, and then in earnest. */
typedef struct {
    char *text;
    size_t capacity, length;
} page;

__attribute__((format(printf, 2, 3))) static void print(page *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const bool fits = out->length < out->capacity;
    out->length += (size_t)vsnprintf(fits ? out->text + out->length : NULL,
                                     fits ? out->capacity - out->length : 0, format, arguments);
    va_end(arguments);
}

static void print_default(page *out, const field_spec *field) {
    const int parts = field_parts(field);
    if (field->presence != PARAM_HAS_DEFAULT) {
        print(out, "%s", field->presence == PARAM_REQUIRED ? "required" : "optional");
    } else if (field->type == FIELD_BOOL) {
        print(out, "%s", field->initial[0] != 0 ? "true" : "false");
    } else if (field->type == FIELD_CHOICE) {
        print(out, "%s", field->choices[(int)field->initial[0]]);
    } else {
        for (int i = 0; i < parts; i++) {
            print(out, "%s%g", i ? ", " : parts > 1 ? "[" : "", field->initial[i]);
        }
        print(out, "%s", parts > 1 ? "]" : "");
    }
}

static void print_range(page *out, const field_spec *field) {
    static const char *const kinds[] = {[FIELD_BOOL] = "true or false",
                                        [FIELD_COLOR] = "a colour",
                                        [FIELD_TEXT] = "text",
                                        [FIELD_TEXTURE] = "a texture"};
    if (field->type < COUNT_OF(kinds) && kinds[field->type]) {
        print(out, "%s", kinds[field->type]);
    } else if (field->type == FIELD_CHOICE) {
        for (int i = 0; field->choices[i]; i++) {
            print(out, "%s%s", i ? ", " : "", field->choices[i]);
        }
    } else if (field->type == FIELD_LIST) {
        print(out, "a list of %g to %g", field->low, field->high);
    } else {
        if (field_parts(field) > 1) {
            print(out, "%d of ", field_parts(field));
        }
        print(out, field_is_whole(field) ? "%.0f to %.0f" : "%g to %g", field->low, field->high);
    }
}

static void print_row(page *out, int indent, const char *name, const char *initial,
                      const char *range, const char *meaning) {
    print(out, "%*s%-*s %-21s %-21s %s\n", indent, "", NAME_WIDTH - indent, name, initial, range,
          meaning);
}

static void print_field(page *out, const field_spec *field, int indent) {
    char initial[CELL_CAPACITY] = "";
    char range[CELL_CAPACITY] = "";
    print_default(&(page){initial, sizeof initial, 0}, field);
    print_range(&(page){range, sizeof range, 0}, field);
    print_row(out, indent, field->name, initial, range, field->meaning);
    for (size_t i = 0; field->record && i < field->record->count; i++) {
        print_field(out, &field->record->fields[i], indent + 2);
    }
}

static void print_heading(page *out, const char *name, const char *summary) {
    print(out, "%s%s: %s\n", out->length ? "\n" : "", name, summary);
    print_row(out, 2, "PARAMETER", "DEFAULT", "RANGE", "MEANING");
}

static void print_page(page *out, const stage_catalogue *stages, const char *name,
                       suggestion *hint) {
    for (int i = 0; i < stages->count; i++) {
        const stage_schema *stage = stages->stages[i];
        suggestion_offer(hint, stage->name);
        if (!name || strcmp(name, stage->name) == 0) {
            print_heading(out, stage->name, stage->summary);
            for (int j = 0; j < stage->param_count; j++) {
                const field_spec field = param_field(&stage->params[j]);
                print_field(out, &field, 2);
            }
        }
    }
    for (const generator *const *each = generators; *each; each++) {
        suggestion_offer(hint, (*each)->name);
        if (!name) {
            print(out, "%s%s%s", each == generators ? "\ngenerators: " : "", (*each)->name,
                  each[1] ? ", " : "\n");
        } else if (strcmp(name, (*each)->name) == 0) {
            print_heading(out, name, (*each)->meaning);
            for (size_t i = 0; i < (*each)->record.count; i++) {
                print_field(out, &(*each)->record.fields[i], 2);
            }
        }
    }
}

static bool start_page(page *out, size_t length, failure *error) {
    *out = (page){malloc(length + 1), length + 1, 0};
    return out->text || FAIL_MEMORY(error);
}

char *describe_parameters(const stage_catalogue *stages, const char *name, failure *error) {
    suggestion hint = {.written = name ? name : ""};
    page measured = {0};
    print_page(&measured, stages, name, &hint);
    if (!measured.length) {
        failure_set(error, TIDE_ERROR_ARGUMENT, "there is no stage or generator \"%.100s\"; %s",
                    hint.written, suggestion_advice(&hint));
        return NULL;
    }
    page out;
    if (start_page(&out, measured.length, error)) {
        print_page(&out, stages, name, &hint);
    }
    return out.text;
}

static void print_uniform(page *out, const text_stage *text, int index) {
    const param_spec *param = &text->schema.params[index];
    const engine_input input = text->sources[param->variable].input;
    char initial[CELL_CAPACITY] = "";
    page cell = {initial, sizeof initial, 0};
    const int count = param_number_count(param);
    field_spec field = param_field(param);
    if (input) {
        print(&cell, "the renderer's");
    } else if (!param->length) {
        print_default(&cell, &field);
    } else {
        for (int i = 0; i < min_int(count, 4); i++) {
            print(&cell, "%s%g", i ? ", " : "[", param_initial(param)[i]);
        }
        print(&cell, "%s]", count > 4 ? ", ..." : "");
    }
    const bool is_color = param->type == PARAM_COLOR || param->type == PARAM_COLOR_TEXTURE;
    print_row(out, 2, param->name, initial, param->meaning,
              !param_variable(text, index)->is_used ? "never read"
              : input                               ? engine_input_name(input)
              : is_color                            ? "a colour"
                                                    : "");
}

static void print_shaders(page *out, const scene *world) {
    for (int i = 0; i < world->object_count; i++) {
        const text_stage *text = world->objects[i].text;
        if (text) {
            print(out, "%s%s: %s\n", out->length ? "\n" : "", world->objects[i].name,
                  text->schema.summary);
            print_row(out, 2, "UNIFORM", "DEFAULT", "TYPE", "NOTE");
        }
        for (int j = 0; text && j < text->schema.param_count; j++) {
            print_uniform(out, text, j);
        }
    }
    print(out, "%s", out->length ? "" : "no object of this scene has a shader\n");
}

char *describe_uniforms(const scene *world, failure *error) {
    page out = {0};
    print_shaders(&out, world);
    if (start_page(&out, out.length, error)) {
        print_shaders(&out, world);
    }
    return out.text;
}
