#include "export/shaders.h"

#include "base/json_build.h"
#include "export/names.h"
#include "scene/shaders/compiled_text.h"
#include "scene/shaders/input_names.h"
#include "scene/shaders/uniform_values.h"

#include <stdlib.h>

bool check_includes(const scene *world, int object, failure *error) {
    json_t *included = world->objects[object].text->code->included;
    for (void *at = json_object_iter(included); at; at = json_object_iter_next(included, at)) {
        if (json_integer_value(json_object_iter_value(at)) < 0) {
            return FAIL(error, TIDE_ERROR_INPUT,
                        "%s: #include \"%s\" means different files in different places, and an "
                        "export has one folder; rename one of them",
                        world->objects[object].name, json_object_iter_key(at));
        }
    }
    return true;
}

static json_t *file(const scene *world, int object, json_int_t place) {
    return json_string(shader_file_name(world, object, place < 0 ? 0 : (int)place).text);
}

json_t *with_shader_files(json_t *keys, const scene *world, int object) {
    const compiled_text *code = world->objects[object].text->code;
    keys = code->material ? with(keys, "file", file(world, object, 0))
                          : with(with(keys, "vertex", file(world, object, VERTEX_HALF)), "fragment",
                                 file(world, object, FRAGMENT_HALF));
    json_t *includes = json_object();
    for (void *at = json_object_iter(code->included); at;
         at = json_object_iter_next(code->included, at)) {
        includes = with(includes, json_object_iter_key(at),
                        file(world, object, json_integer_value(json_object_iter_value(at))));
    }
    return with(keys, "includes", includes);
}

static json_t *inputs_json(const scene_object *object) {
    const shader_interface *declared = shader_interface_of(object->text->program);
    json_t *inputs = json_object();
    for (int i = 0; i < declared->variable_count; i++) {
        const engine_input input = engine_input_of(object, i);
        if (input && declared->variables[i].is_used) {
            inputs =
                with(inputs, declared->variables[i].name, json_string(engine_input_name(input)));
        }
    }
    return inputs;
}

json_t *shader_json(const scene *world, int object) {
    const text_stage *text = world->objects[object].text;
    const shader_states *states = &text->states;
    const shader_file *fragment = &text->files[text->code->material ? 0 : FRAGMENT_HALF];
    json_t *keys = json_pack(
        "{ss ss ss sb sb sb sb so s[s? s?]}", "conventions", conventions_names[states->conventions],
        "blend", blend_names[states->blend], "depth_test", depth_test_names[states->depth_test],
        "depth_write", !states->keeps_depth, "depth_prepass", states->has_depth_prepass, "shadows",
        !states->casts_no_shadow, "alpha_to_coverage", states->alpha_to_coverage, "inputs",
        inputs_json(&world->objects[object]), "preambles", text->files[0].preamble,
        fragment->preamble);
    return with_shader_files(keys, world, object);
}

static json_t *words_json(const param_spec *param, const shader_variable *variable,
                          const uint32_t *words) {
    json_t *list = json_array();
    for (int i = 0; i < variable_words(variable); i++) {
        list = followed_by(list, scalar_json(param, word_value(words[i], variable->type)));
    }
    if (variable_words(variable) > 1 || variable->length) {
        return list;
    }
    json_t *only = json_incref(json_array_get(list, 0));
    json_decref(list);
    return only;
}

json_t *shader_uniforms_json(const scene *world, const scene_object *object) {
    const text_stage *text = object->text;
    uint32_t *words =
        calloc((size_t)shader_interface_of(text->program)->uniform_words + 1, sizeof *words);
    if (!words) {
        return NULL;
    }
    text_stage_uniforms(world, object, words);
    json_t *table = json_object();
    for (int i = 0; i < text->schema.param_count; i++) {
        const param_spec *param = &text->schema.params[i];
        const shader_variable *variable = param_variable(text, i);
        if (variable->role == VARIABLE_UNIFORM && !engine_input_of(object, param->variable)) {
            table =
                with(table, param->name, words_json(param, variable, words + variable->first_word));
        }
    }
    free(words);
    return table;
}
