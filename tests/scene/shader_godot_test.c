/* A .gdshader's files, uniforms and states in a scene. */
#include "scene/shader_scenes.h"

#include <sys/stat.h>

static const char material[] =
    "shader_type spatial;\nrender_mode cull_disabled, blend_add;\n"
    "uniform vec3 tint : source_color = vec3(0.5, 1.0, 0.0);\n"
    "uniform vec4 unset : source_color;\n"
    "uniform float list[3];\n"
    "uniform float time; uniform int input = 2; instance uniform float own; global uniform mat2 "
    "m;\n"
    "uniform sampler2D picture : source_color, filter_nearest, repeat_disable;\n"
    "uniform sampler2D behind : hint_screen_texture;\n"
    "void fragment() { ALBEDO = tint * texture(behind, SCREEN_UV).rgb * time; }\n";

static void uniforms_take_godots_defaults_and_hints(void **state) {
    (void)state;
    scratch_text("a.gdshader", material);
    load_notes notes;
    scene *world = load_object(&notes, "'shader': 'a.gdshader', 'params': {'list': [1], 'own': 3, "
                                       "'picture': {'noise': {'width': 4, 'height': 4}}}");
    assert_string_equal(notes.error.message, "");
    assert_uniform(world, "tint", 0.21404114, 1, 0);
    assert_uniform(world, "unset", 0, 0, 0, 1);
    assert_uniform(world, "list", 1, 0, 0);
    assert_uniform(world, "input", 2);
    assert_uniform(world, "own", 3);
    assert_uniform(world, "m", 0, 0, 0, 0);
    const scene_object *object = world->objects;
    const param_spec *time = &object->stage->params[stage_find_param(object->stage, "time")];
    assert_int_equal(engine_input_of(object, time->variable), ENGINE_NOTHING);
    const param_value *image = object_param(object, "picture");
    assert_true(image->srgb && image->filter == FILTER_NEAREST && image->wrap == WRAP_CLAMP);
    assert_null(object_param(object, "behind"));
    const unsigned wanted = STAGE_READS_SCREEN | STAGE_BLENDED | STAGE_TWO_SIDED;
    assert_int_equal(object->stage->traits & wanted, wanted);

    set_value(world, "it.shader.cull", "front");
    assert_int_equal(world->objects[0].text->states.cull, CULL_FRONT);
    assert_int_equal(world->objects[0].text->states.blend, BLEND_ADD);
    scene_free(world);
}

static void assert_included(double expected) {
    scene *world = load_object(NULL, "'shader': 'game/water/a.gdshader'");
    assert_uniform(world, "f", expected);
    assert_int_equal(world->objects[0].text->file_count, 2);
    scene_free(world);
}

static void res_is_the_nearest_project_or_else_the_shaders_folder(void **state) {
    (void)state;
    assert_int_equal(mkdir(scratch_path("game"), S_IRWXU), 0);
    assert_int_equal(mkdir(scratch_path("game/water"), S_IRWXU), 0);
    scratch_text("game/water/a.gdshader",
                 "shader_type spatial;\n#include \"res://f.gdshaderinc\"\n");
    scratch_text("game/water/f.gdshaderinc", "uniform float f = 1.0;\n");
    scratch_text("game/f.gdshaderinc", "uniform float f = 2.0;\n");
    scratch_text("f.gdshaderinc", "uniform float f = 3.0;\n");
    assert_included(1);
    scratch_text("project.godot", "");
    assert_included(3);
    scratch_text("game/project.godot", "");
    assert_included(2);
    /* One file is one file, however it is reached. */
    scratch_text("game/water/a.gdshader", "shader_type spatial;\n#include \"res://f.gdshaderinc\"\n"
                                          "#include \"../f.gdshaderinc\"\n");
    assert_included(2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(uniforms_take_godots_defaults_and_hints),
        cmocka_unit_test(res_is_the_nearest_project_or_else_the_shaders_folder)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
