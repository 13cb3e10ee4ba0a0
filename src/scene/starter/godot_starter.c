/* The setting is guessed from the file's name, or else from the words in its text. The
 * settings and stand-ins themselves are in settings.json. */
#include "scene/starter/godot_starter.h"

#include "base/json_build.h"
#include "base/system.h"
#include "scene/shaders/compiled_text.h"

#include <string.h>

EMBED_TEXT(godot_starter_settings, "src/scene/starter/settings.json");

static bool is_lower(char letter) {
    return letter >= 'a' && letter <= 'z';
}

static bool is_upper(char letter) {
    return letter >= 'A' && letter <= 'Z';
}

/* Whether the letter before `at` and the one there are of one word, in any style of name. */
static bool continues_word(const char *at) {
    return (is_lower(at[-1]) && is_lower(*at)) ||
           (is_upper(at[-1]) && (is_lower(*at) || is_upper(*at)));
}

/* `parts` are in lower case, and each has a space after it. One that starts with a colon counts
 * only as a whole word, so that a seam is no sea. */
static int count_mentions(const char *text, size_t size, const char *parts) {
    int count = 0;
    for (const char *part = parts; *part; part = strchr(part, ' ') + 1) {
        const bool is_word = *part == ':';
        const char *letters = part + is_word;
        const size_t length = strcspn(letters, " ");
        for (size_t at = 0; at + length <= size; at++) {
            size_t same = 0;
            while (same < length && (text[at + same] | 0x20) == letters[same]) {
                same++;
            }
            count += same == length &&
                     !(is_word && ((at > 0 && continues_word(text + at)) ||
                                   (at + length < size && continues_word(text + at + length))));
        }
    }
    return count;
}

static bool mentions(const char *name, const char *parts) {
    return count_mentions(name, strlen(name), parts) > 0;
}

/* Above 0 for water, and below it for plants. */
static int leaning_of(const char *text, size_t size) {
    return count_mentions(text, size,
                          "water ocean :river :lake foam ripple caustic gerstner shore :sea :pond "
                          ":pool :waves ") -
           count_mentions(text, size, "grass blade foliage leaf leaves plant meadow :sway :wind ");
}

static const char *setting_for(const char *path, const text_stage *stage) {
    const godot_shader *material = stage->code->material;
    const char *name = path_file_name(path);
    int leaning = leaning_of(name, strlen(name));
    for (int i = 0; leaning == 0 && i < stage->file_count; i++) {
        leaning = leaning_of(stage->files[i].bytes, stage->files[i].size);
    }
    const bool is_cut_out =
        shader_interface_of(material->program)->discards || material->states.blend != BLEND_NONE;
    if (leaning < 0) {
        return is_cut_out ? "cards" : "grass";
    }
    return leaning > 0 ? "water" : "ball";
}

static json_t *stand_in(const json_t *settings, const char *setting, const godot_uniform *uniform,
                        int seed) {
    const bool is_color = uniform->is_color || mentions(uniform->name, "albedo color diffuse ");
    const char *kind = is_color ? "colors" : "data";
    if (uniform->sampler.texture == GODOT_FLAT_NORMAL || mentions(uniform->name, "normal ")) {
        kind = "normals";
    } else if (strcmp(setting, "cards") == 0 && !mentions(uniform->name, "noise wind gradient ") &&
               (is_color || mentions(uniform->name, "alpha mask grass leaf "))) {
        kind = "leaves";
    }
    json_t *made = json_deep_copy(json_object_get(settings, kind));
    if (json_object_set_new(json_object_iter_value(json_object_iter(made)), "seed",
                            json_integer(seed)) != 0) {
        json_decref(made);
        return NULL;
    }
    return made;
}

/* With no more digits than tell one float from the next. */
static json_t *word_json(uint32_t word, word_type type) {
    if (type == WORD_BOOL) {
        return json_boolean(word);
    }
    if (type != WORD_FLOAT) {
        return json_integer(type == WORD_INT ? (json_int_t)(int32_t)word : (json_int_t)word);
    }
    float number;
    memcpy(&number, &word, sizeof number);
    double shortest = 0;
    for (int digits = 1; digits <= 9 && (float)shortest != number; digits++) {
        char text[MESSAGE_CAPACITY];
        message_set(text, "%.*g", digits, (double)number);
        shortest = system_read_number(text, NULL);
    }
    return number_json(shortest);
}

static json_t *default_of(const shader_variable *variable) {
    json_t *list = json_array();
    for (int i = 0; i < variable_words(variable); i++) {
        list = followed_by(list,
                           word_json(variable->initial ? variable->initial[i] : 0, variable->type));
    }
    if (variable->length || variable_words(variable) > 1) {
        return list;
    }
    json_t *only = json_incref(json_array_get(list, 0));
    json_decref(list);
    return only;
}

/* One whose hint asks for black is meant to do nothing until it is given. */
static bool wants_stand_in(const godot_uniform *uniform, const shader_variable *variable) {
    return variable->shape == SAMPLER_2D && variable->type == WORD_FLOAT &&
           (uniform->sampler.texture == GODOT_WHITE ||
            uniform->sampler.texture == GODOT_FLAT_NORMAL);
}

static json_t *params_of(const json_t *settings, const char *setting,
                         const godot_shader *material) {
    json_t *params = json_object();
    size_t colors = 0; /* Those that have no default would all be black. */
    for (int i = 0; i < material->uniform_count; i++) {
        const godot_uniform *uniform = &material->uniforms[i];
        const shader_variable *variable =
            &shader_interface_of(material->program)->variables[uniform->variable];
        if (variable->role == VARIABLE_UNIFORM && uniform->is_color && !variable->initial &&
            !variable->length) {
            const json_t *palette = json_object_get(json_object_get(settings, "palettes"), setting);
            params =
                with(params, uniform->name, json_incref(json_array_get(palette, colors++ % 3)));
        } else if (variable->role == VARIABLE_UNIFORM) {
            params = with(params, uniform->name, default_of(variable));
        } else if (wants_stand_in(uniform, variable)) {
            json_t *value =
                variable->length ? json_array() : stand_in(settings, setting, uniform, i);
            for (int element = 0; element < variable->length; element++) {
                value = followed_by(value, stand_in(settings, setting, uniform, i + element));
            }
            params = with(params, uniform->name, value);
        }
    }
    return params;
}

/* The shader's object is the last. A full-screen effect goes over a ball that it does not draw. */
static json_t *shaded_object(json_t *objects, const json_t *settings, bool fills_screen) {
    json_t *last = json_array_get(objects, json_array_size(objects) - 1);
    if (!fills_screen) {
        return last;
    }
    json_t *screen = json_object_get(settings, "screen");
    const bool added = json_object_del(last, "shader") == 0 &&
                       json_object_set_new(last, "stage", json_string("solid")) == 0 &&
                       json_array_append(objects, screen) == 0;
    return added ? screen : NULL;
}

bool godot_starter(const char *path, const text_stage *stage, json_t **document, failure *error) {
    const godot_shader *material = stage->code->material;
    json_t *settings = json_loads(godot_starter_settings, 0, NULL);
    const char *setting = material->fills_screen ? "ball" : setting_for(path, stage);
    *document = json_incref(json_object_get(settings, "light"));
    json_t *object =
        json_object_update(*document, json_object_get(settings, setting)) == 0
            ? shaded_object(json_object_get(*document, "objects"), settings, material->fills_screen)
            : NULL;
    const bool made =
        json_object_set_new(object, "shader", json_string_nocheck(path)) == 0 &&
        json_object_set_new(object, "params", params_of(settings, setting, material)) == 0;
    json_decref(settings);
    if (!made) {
        json_decref(*document);
        *document = NULL;
    }
    return made || FAIL_MEMORY(error);
}
