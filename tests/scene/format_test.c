/* Version 1 of the format is kept for ever, and the manual covers all of it. */
#include "scene/describe/describe.h"
#include "scene/scenes.h"

#include <jansson.h>

#define SHADER_KEYS "tests/data/every-key/shaders.json"

static json_t *load_schema(void) {
    failure error;
    char *text = describe_schema(renderer_stages(), &error);
    json_t *schema = json_loads(text, 0, NULL);
    free(text);
    return schema;
}

static json_t *property(const json_t *schema, const char *key) {
    return json_object_get(json_object_get(schema, "properties"), key);
}

/* Sets "used" on each property of the schema that the value has. */
static void mark_used(const json_t *root, json_t *schema, json_t *value) {
    const char *place = json_string_value(json_object_get(schema, "$ref"));
    const json_t *stage =
        json_object_get(property(json_object_get(schema, "if"), "stage"), "const");
    if (place) {
        schema = json_object_get(json_object_get(root, "definitions"), strrchr(place, '/') + 1);
    } else if (json_equal(stage, json_object_get(value, "stage"))) {
        schema = json_object_get(schema, "then");
    }
    const json_t *choices = json_object_get(schema, "anyOf");
    choices = choices ? choices : json_object_get(schema, "allOf");
    for (size_t i = 0; i < json_array_size(choices); i++) {
        mark_used(root, json_array_get(choices, i), value);
    }
    for (size_t i = 0; schema && i < json_array_size(value); i++) {
        mark_used(root, json_object_get(schema, "items"), json_array_get(value, i));
    }
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at)) {
        json_t *member = property(schema, json_object_iter_key(at));
        if (member) {
            json_object_set_new(member, "used", json_true());
            mark_used(root, member, json_object_iter_value(at));
        }
    }
}

typedef void property_check(const char *name, const json_t *schema, const char *text);

/* Returns how many properties there are. */
static int check_properties(json_t *schema, property_check *check, const char *text) {
    int count = 0;
    json_t *properties = json_object_get(schema, "properties");
    for (void *at = json_object_iter(properties); at; at = json_object_iter_next(properties, at)) {
        check(json_object_iter_key(at), json_object_iter_value(at), text);
        count++;
    }
    for (void *at = json_object_iter(schema); at; at = json_object_iter_next(schema, at)) {
        if (strcmp(json_object_iter_key(at), "if") != 0) {
            count += check_properties(json_object_iter_value(at), check, text);
        }
    }
    for (size_t i = 0; i < json_array_size(schema); i++) {
        count += check_properties(json_array_get(schema, i), check, text);
    }
    return count;
}

static void check_used(const char *name, const json_t *schema, const char *path) {
    if (!json_object_get(schema, "used")) {
        fail_msg("%s lacks \"%s\"", path, name);
    }
}

static void two_scenes_use_every_key(void **state) {
    (void)state;
    json_t *schema = load_schema();
    json_t *document = json_load_file(EVERY_KEY, 0, NULL);
    mark_used(schema, schema, document);
    json_decref(document);
    document = json_load_file(SHADER_KEYS, 0, NULL);
    mark_used(schema, schema, document);
    /* The schema cannot know which of a shader's uniforms are textures. */
    json_t *uniforms =
        json_object_get(json_array_get(json_object_get(document, "objects"), 0), "params");
    for (void *at = json_object_iter(uniforms); at; at = json_object_iter_next(uniforms, at)) {
        mark_used(schema, json_object_get(json_object_get(schema, "definitions"), "texture"),
                  json_object_iter_value(at));
    }
    assert_true(check_properties(schema, check_used, "tests/data/every-key") > 200);
    scene_free(scene_from_file(SHADER_KEYS));
    json_decref(document);
    json_decref(schema);
}

/* A release that changes this changes users' reference frames. */
static void its_meshes_instances_and_textures_keep_their_bits(void **state) {
    (void)state;
    scene *world = scene_from_file(EVERY_KEY);
    assert_int_equal(hash_assets(world), 0x123c76cf1335c4aaU);
    scene_free(world);
}

static void check_mentioned(const char *name, const json_t *schema, const char *manual) {
    (void)schema;
    char quoted[64];
    char heading[64];
    (void)snprintf(quoted, sizeof quoted, "`%s`", name);
    (void)snprintf(heading, sizeof heading, "# %s\n", name);
    if (!strstr(manual, quoted) && !strstr(manual, heading)) {
        fail_msg("the manual does not mention %s", quoted);
    }
}

static void the_manual_mentions_every_key(void **state) {
    (void)state;
    byte_buffer format;
    byte_buffer motion;
    byte_buffer shaders;
    failure error;
    char *manual = NULL;
    assert_true(file_read(NULL, "docs/scene.md", 1 << 20, &format, &error));
    assert_true(file_read(NULL, "docs/motion.md", 1 << 20, &motion, &error));
    assert_true(file_read(NULL, "docs/shaders.md", 1 << 20, &shaders, &error));
    assert_true(asprintf(&manual, "%s%s%s", format.data, motion.data, shaders.data) > 0);
    json_t *schema = load_schema();
    check_properties(schema, check_mentioned, manual);
    json_decref(schema);
    free(manual);
    free(shaders.data);
    free(motion.data);
    free(format.data);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_scenes_use_every_key),
        cmocka_unit_test(its_meshes_instances_and_textures_keep_their_bits),
        cmocka_unit_test(the_manual_mentions_every_key)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
