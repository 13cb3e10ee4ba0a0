#include "scene/shaders/text_stage.h"

#include "base/maths.h"
#include "scene/shaders/compiled_text.h"

#include <string.h>

double word_value(uint32_t word, word_type type) {
    float number;
    memcpy(&number, &word, sizeof number);
    return type == WORD_FLOAT ? (double)number
           : type == WORD_INT ? (double)(int32_t)word
                              : (double)word;
}

static uint32_t word_of(double value, word_type type) {
    if (type == WORD_FLOAT) {
        const float number = (float)value;
        uint32_t word;
        memcpy(&word, &number, sizeof word);
        return word;
    }
    return type == WORD_BOOL
               ? value != 0
               : (uint32_t)(int64_t)clamp_double(round(value), INT32_MIN, (double)UINT32_MAX);
}

/* Godot 4.4 hands a shader a global colour as it was picked. */
static bool is_godots_global(const text_stage *text, int param) {
    const godot_shader *material = text->code->material;
    for (int i = 0; material && i < material->uniform_count; i++) {
        if (material->uniforms[i].variable == text->schema.params[param].variable) {
            return material->uniforms[i].scope == GODOT_GLOBAL;
        }
    }
    return false;
}

void text_stage_uniforms(const scene *world, const scene_object *object, uint32_t *words) {
    const text_stage *text = object->text;
    memset(words, 0, (size_t)shader_interface_of(text->program)->uniform_words * sizeof *words);
    for (int i = 0; i < text->schema.param_count; i++) {
        const shader_variable *variable = param_variable(text, i);
        const bool is_color = text->schema.params[i].type == PARAM_COLOR;
        const bool decodes = is_color && world->linear && !is_godots_global(text, i);
        const double *numbers = PARAM_NUMBERS(&object->values[i]);
        for (int k = 0; variable->role == VARIABLE_UNIFORM && k < variable_words(variable); k++) {
            const int row = k % variable->rows;
            const double value = numbers[is_color ? k / variable->rows * 4 + row : k];
            words[variable->first_word + k] =
                word_of(decodes && row < 3 ? srgb_decode(value) : value, variable->type);
        }
    }
}
