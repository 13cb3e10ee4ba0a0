#include "scene/shaders/binding.h"

#include "scene/scene_limits.h"
#include "scene/shaders/input_names.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ELEMENT_NAME_CAPACITY = 160 };

typedef struct {
    char element_name[ELEMENT_NAME_CAPACITY]; /* in an array of samplers */
    type_name meaning;
    double *initial;
} param_storage;

/* The stage, and its tables in a form that may be written. */
typedef struct {
    text_stage stage;
    variable_source *sources;
    param_spec *params;
    param_storage *storage;
} stage_block;

static void clear(void *asset) {
    stage_block *block = asset;
    for (int i = 0; i < block->stage.schema.param_count; i++) {
        free(block->storage[i].initial);
    }
    free(block->storage);
    free(block->params);
    free(block->sources);
    asset_release(block->stage.code);
}

/* What number `index` of a parameter is when neither the scene nor the text gives it. Godot
 * leaves a matrix zero. */
static double engine_default(const text_stage *text, int param, int index) {
    const shader_variable *variable = param_variable(text, param);
    if (text->schema.params[param].type == PARAM_COLOR) {
        return index % 4 == 3;
    }
    const int place = index % (variable->rows * variable->columns);
    return !text->code->material && variable->columns > 1 &&
           place / variable->rows == place % variable->rows;
}

static void choose_type(param_spec *param, const shader_variable *variable, bool is_color) {
    const int words = variable_words(variable);
    const bool is_vector = variable->type == WORD_FLOAT && variable->columns == 1 &&
                           !variable->length && (words == 2 || words == 3);
    param->is_whole = variable->type == WORD_INT || variable->type == WORD_UINT;
    param->low = variable->type == WORD_FLOAT ? -MAX_FLOAT_MAGNITUDE
                 : variable->type == WORD_INT ? INT32_MIN
                                              : 0;
    param->high = variable->type == WORD_UINT ? UINT32_MAX : -1 - param->low;
    if (is_color) {
        param->type = PARAM_COLOR;
        param->length = variable->length;
        param->low = 0;
    } else if (is_vector) {
        param->type = words == 2 ? PARAM_VEC2 : PARAM_VEC3;
    } else {
        param->type = variable->type == WORD_BOOL ? PARAM_BOOL : PARAM_NUMBER;
        param->length = words > 1 || variable->length ? words : 0;
    }
    param->high = variable->type == WORD_BOOL ? 1 : param->high;
}

static void shape_param(stage_block *block, int index, bool is_color) {
    const shader_variable *variable = param_variable(&block->stage, index);
    param_spec *param = &block->params[index];
    if (variable->role == VARIABLE_SAMPLER) {
        param->type = is_color ? PARAM_COLOR_TEXTURE : PARAM_TEXTURE;
        block->sources[param->variable].hints.is_color = is_color;
        return;
    }
    choose_type(param, variable, is_color);
    const int count = param_number_count(param);
    const int stride = is_color ? 4 : variable->rows;
    double *initial = count > 4 ? block->storage[index].initial : param->initial;
    param->initial_list = count > 4 ? initial : NULL;
    for (int i = 0; i < count; i++) {
        const int row = i % stride;
        initial[i] =
            variable->initial && row < variable->rows
                ? word_value(variable->initial[i / stride * variable->rows + row], variable->type)
                : engine_default(&block->stage, index, i);
    }
}

bool text_stage_mark_color(text_stage *text, int param) {
    const shader_variable *variable = param_variable(text, param);
    const bool fits =
        variable->role == VARIABLE_SAMPLER ||
        (variable->type == WORD_FLOAT && variable->columns == 1 && variable->rows > 2);
    if (fits) {
        shape_param((stage_block *)text, param, true);
    }
    return fits;
}

bool text_stage_mark_player(text_stage *text, int param) {
    param_spec *spec = &((stage_block *)text)->params[param];
    spec->role = ROLE_PLAYER_POSITION;
    return spec->type == PARAM_VEC3;
}

static bool add_params(stage_block *block, int index, const char *name, bool is_color) {
    const shader_variable *variable = &shader_interface_of(block->stage.program)->variables[index];
    const bool is_sampler = variable->role == VARIABLE_SAMPLER;
    const size_t words = (size_t)variable_words(variable);
    block->sources[index].param = block->stage.schema.param_count;
    for (size_t element = 0; element < (is_sampler ? words : 1); element++) {
        const int place = block->stage.schema.param_count++;
        param_storage *storage = &block->storage[place];
        (void)snprintf(storage->element_name, sizeof storage->element_name, "%.128s[%zu]", name,
                       element);
        storage->meaning = variable_type_name(variable);
        /* A vec3 may yet become a colour of four numbers. */
        storage->initial = calloc(is_sampler ? 1 : 2 * words, sizeof(double));
        if (!storage->initial) {
            return false;
        }
        block->params[place] =
            (param_spec){.name = is_sampler && variable->length ? storage->element_name : name,
                         .presence = is_sampler || block->sources[index].input ? PARAM_OPTIONAL
                                                                               : PARAM_HAS_DEFAULT,
                         .meaning = storage->meaning.text,
                         .variable = index};
        shape_param(block, place, is_color);
    }
    return true;
}

static sampler_hints godots_hints(const godot_uniform *uniform, sampler_shape shape) {
    static const uint8_t texels[GODOT_DEPTH + 1][4] = {[GODOT_WHITE] = {255, 255, 255, 255},
                                                       [GODOT_BLACK] = {0, 0, 0, 255},
                                                       [GODOT_FLAT_NORMAL] = {128, 128, 255, 255},
                                                       [GODOT_ANISOTROPY] = {255, 128, 255, 255}};
    static const texture_filter filters[2][3] = {
        {FILTER_LINEAR, FILTER_TRILINEAR, FILTER_ANISOTROPIC},
        {FILTER_NEAREST, FILTER_NEAREST_LINEAR_MIP, FILTER_NEAREST_ANISOTROPIC}};
    const godot_sampler *said = &uniform->sampler;
    sampler_hints hints = {
        .shape = shape,
        .is_godots = true,
        .filter = filters[said->is_nearest][said->has_mips ? 1 + said->is_anisotropic : 0],
        .wrap = said->repeats ? WRAP_REPEAT : WRAP_CLAMP,
        .is_color = uniform->is_color};
    memcpy(hints.unbound, texels[said->texture], sizeof hints.unbound);
    return hints;
}

static bool bind_godots_uniform(stage_block *block, const godot_uniform *uniform) {
    variable_source *source = &block->sources[uniform->variable];
    const shader_variable *variable =
        &shader_interface_of(block->stage.program)->variables[uniform->variable];
    source->named = source->input = ENGINE_NOTHING;
    if (variable->role == VARIABLE_SAMPLER) {
        source->hints = godots_hints(uniform, variable->shape);
        source->input = uniform->sampler.texture == GODOT_SCREEN    ? ENGINE_SCREEN_TEXTURE
                        : uniform->sampler.texture == GODOT_DEPTH   ? ENGINE_DEPTH_TEXTURE
                        : uniform->sampler.texture == GODOT_NORMALS ? ENGINE_NORMAL_TEXTURE
                                                                    : ENGINE_NOTHING;
    }
    return source->input || add_params(block, uniform->variable, uniform->name, uniform->is_color);
}

static bool is_input(const shader_variable *variable) {
    return variable->role <= VARIABLE_ATTRIBUTE;
}

static bool name_input(variable_source *source, const shader_variable *variable,
                       const json_node *inputs) {
    const json_node mapped = node_member(inputs, variable->name);
    const char *meant = json_string_value(mapped.value);
    source->named =
        engine_input_named(meant ? meant : variable->name, variable->role, mapped.value != NULL);
    if (mapped.value && (!meant || !source->named)) {
        suggestion hint = {.written = meant ? meant : ""};
        offer_engine_inputs(&hint, variable->role);
        return REFUSE(&mapped, "one of the renderer's %s; %s",
                      variable->role == VARIABLE_ATTRIBUTE ? "attributes"
                      : variable->role == VARIABLE_UNIFORM ? "uniforms"
                                                           : "samplers",
                      suggestion_advice(&hint));
    }
    source->input = source->named && engine_input_fits(source->named, variable) ? source->named
                                                                                : ENGINE_NOTHING;
    return true;
}

static bool check_mapped_name(const shader_interface *declared, const json_node *mapped) {
    suggestion hint = {.written = mapped->key};
    for (int i = 0; i < declared->variable_count; i++) {
        const shader_variable *variable = &declared->variables[i];
        if (is_input(variable) && strcmp(variable->name, mapped->key) == 0) {
            return true;
        }
        if (is_input(variable)) {
            suggestion_offer(&hint, variable->name);
        }
    }
    return FAIL_AT(mapped, TIDE_ERROR_INPUT, "the shader has no such attribute or uniform; %s",
                   suggestion_advice(&hint));
}

static bool bind_variables(stage_block *block, const json_node *inputs) {
    const shader_interface *declared = shader_interface_of(block->stage.program);
    const godot_shader *material = block->stage.code->material;
    bool bound = true;
    for (void *at = json_object_iter(inputs->value); bound && at;
         at = json_object_iter_next(inputs->value, at)) {
        const json_node mapped = node_member(inputs, json_object_iter_key(at));
        bound = check_mapped_name(declared, &mapped);
    }
    for (int i = 0; bound && i < declared->variable_count; i++) {
        const shader_variable *variable = &declared->variables[i];
        variable_source *source = &block->sources[i];
        *source = (variable_source){.param = -1, .hints.shape = variable->shape};
        bound = !is_input(variable) || name_input(source, variable, inputs);
        const bool takes_value = variable->role == VARIABLE_UNIFORM ||
                                 (variable->role == VARIABLE_SAMPLER && !source->named);
        if (bound && !material && takes_value && !has_engine_prefix(variable->name)) {
            bound = add_params(block, i, variable->name, false) || FAIL_MEMORY(inputs->error);
        }
    }
    for (int i = 0; bound && material && i < material->uniform_count; i++) {
        bound = bind_godots_uniform(block, &material->uniforms[i]) || FAIL_MEMORY(inputs->error);
    }
    return bound;
}

unsigned text_stage_traits(const text_stage *text) {
    static const unsigned needs[ENGINE_INPUT_COUNT] = {
        [ENGINE_NORMAL] = STAGE_NEEDS_NORMALS,
        [ENGINE_TANGENT] = STAGE_NEEDS_NORMALS | STAGE_NEEDS_TANGENTS,
        [ENGINE_SCREEN_TEXTURE] = STAGE_READS_SCREEN,
        [ENGINE_DEPTH_TEXTURE] = STAGE_READS_SCREEN,
        [ENGINE_NORMAL_TEXTURE] = STAGE_READS_SCREEN,
        [ENGINE_VIEW_DEPTH_TEXTURE] = STAGE_READS_SCREEN,
        [ENGINE_REFLECTION_TEXTURE] = STAGE_MIRRORS,
        [ENGINE_REFLECTION_MATRIX] = STAGE_MIRRORS,
        [ENGINE_BIAS_TABLE] = STAGE_NEEDS_BIAS_TABLE | STAGE_NEEDS_NORMALS,
        [ENGINE_BIAS_RANGE] = STAGE_NEEDS_BIAS_TABLE | STAGE_NEEDS_NORMALS};
    const shader_interface *declared = shader_interface_of(text->program);
    unsigned traits = (is_drawn_late(&text->states) ? STAGE_BLENDED : 0U) |
                      (text->states.cull == CULL_NONE ? STAGE_TWO_SIDED : 0U);
    for (int i = 0; i < declared->variable_count; i++) {
        traits |= declared->variables[i].is_used ? needs[text->sources[i].input] : 0;
    }
    return traits;
}

text_stage *text_stage_create(const compiled_text *code, const shader_states *states,
                              const json_node *inputs) {
    const shader_interface *declared = shader_interface_of(code->program);
    const size_t most = (size_t)declared->variable_count + (size_t)declared->sampler_count + 1;
    stage_block *block = asset_create(sizeof *block);
    if (!block) {
        (void)FAIL_MEMORY(inputs->error);
        return NULL;
    }
    text_stage *text = &block->stage;
    asset_retain(code);
    text->header.clear = clear;
    text->code = code;
    text->program = code->program;
    text->files = code->files;
    text->file_count = code->file_count;
    text->states = *states;
    text->sources = block->sources = calloc(most, sizeof *block->sources);
    block->params = calloc(most, sizeof *block->params);
    block->storage = calloc(most, sizeof *block->storage);
    text->schema =
        (stage_schema){.name = "shader", .summary = code->files[0].name, .params = block->params};
    if (!(block->sources && block->params && block->storage ? bind_variables(block, inputs)
                                                            : FAIL_MEMORY(inputs->error))) {
        asset_release(text);
        return NULL;
    }
    text->schema.traits = text_stage_traits(text);
    return text;
}
