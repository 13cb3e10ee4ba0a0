/* Scenes of one object with a shader, in the scratch folder. */
#ifndef TESTS_SCENE_SHADER_SCENES_H
#define TESTS_SCENE_SHADER_SCENES_H

#include "scene/scenes.h"
#include "scene/shaders/text_stage.h"

#define HALVES "'vertex': 'a.vert', 'fragment': 'a.frag'"
#define PLAIN_VERTEX                                                    \
    "#version 330\nin vec3 position;\n"                                 \
    "uniform mat4 modelViewMatrix, projectionMatrix;\n"                 \
    "void main() { gl_Position = projectionMatrix * modelViewMatrix * " \
    "vec4(position, 1); }\n"

/* Writes a.vert, and an a.frag whose colour is the expression. */
static inline void write_halves(const char *declarations, const char *color) {
    char text[2048];
    (void)snprintf(text, sizeof text, "#version 420\n%s\nout vec4 o;\nvoid main() { o = %s; }\n",
                   declarations, color);
    scratch_text("a.vert", PLAIN_VERTEX);
    scratch_text("a.frag", text);
}

/* The object is named "it". With null `notes`, a scene that is refused fails the test. */
static inline scene *load_object(load_notes *notes, const char *keys) {
    const char *path = scratch_json(
        "scene.json", "{" CAMERA ", 'objects': [{'name': 'it', " TRIANGLES ", %s}]}", keys);
    load_notes heard = {0};
    scene *world =
        scene_load(path, renderer_stages(), &(warning_sink){note_warning, &heard}, &heard.error);
    if (notes) {
        *notes = heard;
    } else if (!world) {
        fail_msg("%s", heard.error.message);
    }
    return world;
}

static inline void assert_object_refused(const char *keys, const char *cause) {
    load_notes notes;
    if (load_object(&notes, keys)) {
        fail_msg("it loaded, but should say: %s", cause);
    }
    assert_contains(notes.error.message, cause);
}

/* The words that the first object's program gets for a uniform. */
#define assert_uniform(world, name, ...)                     \
    assert_words(world, name, (const double[]){__VA_ARGS__}, \
                 (int)(sizeof((const double[]){__VA_ARGS__}) / sizeof(double)))

static inline void assert_words(const scene *world, const char *name, const double *expected,
                                int count) {
    const scene_object *object = world->objects;
    const int param = stage_find_param(object->stage, name);
    assert_in_range(param, 0, object->stage->param_count - 1);
    const shader_variable *variable = param_variable(object->text, param);
    uint32_t words[1024];
    assert_in_range(shader_interface_of(object->text->program)->uniform_words, 1, COUNT_OF(words));
    assert_int_equal(variable_words(variable), count);
    text_stage_uniforms(world, object, words);
    for (int i = 0; i < count; i++) {
        const double found = word_value(words[variable->first_word + i], variable->type);
        if (fabs(found - expected[i]) > 1e-6) {
            fail_msg("word %d of %s is %.9g, not %.9g", i, name, found, expected[i]);
        }
    }
}

static inline void set_value(scene *world, const char *key, const char *value) {
    failure error;
    if (!scene_set(world, key, value, NULL, &error)) {
        fail_msg("%s", error.message);
    }
}

#endif
