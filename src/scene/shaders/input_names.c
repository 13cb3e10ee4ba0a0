#include "scene/shaders/input_names.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    const char *name, *type;
    variable_role role;
    bool is_bare;
} input_spec;

#define ATTRIBUTE(constant, name, type, is_bare) \
    [ENGINE_##constant] = {#name, #type, VARIABLE_ATTRIBUTE, is_bare},
#define UNIFORM(constant, name, type, is_bare) \
    [ENGINE_##constant] = {#name, #type, VARIABLE_UNIFORM, is_bare},
#define SAMPLER(constant, name, type, is_bare) \
    [ENGINE_##constant] = {#name, #type, VARIABLE_SAMPLER, is_bare},
static const input_spec inputs[ENGINE_INPUT_COUNT] = {
    ENGINE_ATTRIBUTES(ATTRIBUTE) ENGINE_UNIFORMS(UNIFORM) ENGINE_SAMPLERS(SAMPLER)};

bool has_engine_prefix(const char *name) {
    return strncmp(name, ENGINE_PREFIX, strlen(ENGINE_PREFIX)) == 0;
}

engine_input engine_input_named(const char *name, variable_role role, bool is_explicit) {
    const bool is_prefixed = has_engine_prefix(name);
    name += is_prefixed ? strlen(ENGINE_PREFIX) : 0;
    for (int i = ENGINE_NOTHING + 1; i < ENGINE_INPUT_COUNT; i++) {
        if (inputs[i].role == role && strcmp(inputs[i].name, name) == 0 &&
            (is_explicit || is_prefixed || inputs[i].is_bare)) {
            return (engine_input)i;
        }
    }
    return ENGINE_NOTHING;
}

void offer_engine_inputs(suggestion *hint, variable_role role) {
    for (int i = ENGINE_NOTHING + 1; i < ENGINE_INPUT_COUNT; i++) {
        if (inputs[i].role == role) {
            suggestion_offer(hint, inputs[i].name);
        }
    }
}

const char *engine_input_name(engine_input input) {
    return inputs[input].name;
}

const char *engine_input_type(engine_input input) {
    return inputs[input].type;
}

bool engine_input_fits(engine_input input, const shader_variable *variable) {
    const type_name declared = variable_type_name(variable);
    const char *type = inputs[input].type;
    if (strncmp(type, "vec", strlen("vec")) == 0) {
        return variable->type == WORD_FLOAT && variable->columns == 1 && !variable->length;
    }
    return strcmp(type, declared.text) == 0 ||
           (strcmp(type, "mat4") == 0 && strcmp(declared.text, "mat3") == 0);
}

type_name variable_type_name(const shader_variable *variable) {
    static const char *const scalars[] = {"float", "int", "uint", "bool"};
    static const char *const letters[] = {"", "i", "u", "b"};
    static const char *const shapes[] = {"2D", "2DArray", "3D", "Cube", "CubeArray"};
    const char *letter = letters[variable->type];
    char element[32];
    if (variable->role == VARIABLE_SAMPLER) {
        (void)snprintf(element, sizeof element, "%ssampler%s%s", letter, shapes[variable->shape],
                       variable->compares ? "Shadow" : "");
    } else if (variable->columns > 1) {
        (void)snprintf(element, sizeof element, "mat%dx%d", variable->columns, variable->rows);
        element[strlen("matN")] = variable->columns == variable->rows ? '\0' : 'x';
    } else if (variable->rows > 1) {
        (void)snprintf(element, sizeof element, "%svec%d", letter, variable->rows);
    } else {
        (void)snprintf(element, sizeof element, "%s", scalars[variable->type]);
    }
    type_name name;
    (void)snprintf(name.text, sizeof name.text, "%s[%d]", element, variable->length);
    name.text[strlen(element)] = variable->length ? '[' : '\0';
    return name;
}
