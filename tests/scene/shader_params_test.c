/* What a shader's uniforms receive from a scene. */
#include "scene/shader_scenes.h"

#include <float.h>

#define HALF_DECODED 0.21404114 /* sRGB's 0.5 */
#define NOISE "{'noise': {'width': 4, 'height': 4}}"

static const char every_type[] =
    "uniform float f = 2.5; uniform int i; uniform uint u; uniform bool b;\n"
    "uniform vec4 v; uniform ivec2 iv; uniform bvec3 bv; uniform mat2x3 m; uniform mat2 unset;\n"
    "uniform float list[3] = float[](7, 8, 9); uniform vec2 points[3]; uniform vec3 tint, "
    "tints[2];\n"
    "struct Light { vec3 color; float power[2]; }; uniform Light lights[2];\n"
    "layout(std140) uniform Block { float member; }; uniform sampler2D maps[2];";

static void each_type_reaches_the_program(void **state) {
    (void)state;
    write_halves(every_type, "vec4(f)");
    scene *world = load_object(
        NULL, "'shader': {" HALVES "}, 'params': {'i': -2147483648, 'u': 4294967295, 'b': true, "
              "'v': [1, 2, 3, 4], 'iv': [-1, 2], 'bv': [true, false, true], "
              "'m': [1, 2, 3, 4, 5, 6], 'list': [1], 'points': [[1, 2], [3, 4]], 'member': 6, "
              "'lights': [{}, {'power': [5, 6]}], 'lights[0].color': [0.5, 2, 3], "
              "'maps[1]': " NOISE "}");
    assert_uniform(world, "f", 2.5);
    assert_uniform(world, "i", INT32_MIN);
    assert_uniform(world, "u", UINT32_MAX);
    assert_uniform(world, "b", 1);
    assert_uniform(world, "v", 1, 2, 3, 4);
    assert_uniform(world, "iv", -1, 2);
    assert_uniform(world, "bv", 1, 0, 1);
    assert_uniform(world, "m", 1, 2, 3, 4, 5, 6);
    assert_uniform(world, "unset", 1, 0, 0, 1);
    assert_uniform(world, "list", 1, 8, 9);
    assert_uniform(world, "points", 1, 2, 3, 4, 0, 0);
    assert_uniform(world, "member", 6);
    assert_uniform(world, "lights[0].color", 0.5, 2, 3);
    assert_uniform(world, "lights[1].power", 5, 6);
    assert_null(object_param(world->objects, "maps[0]")->texture);
    assert_int_equal(object_param(world->objects, "maps[1]")->texture->width, 4);

    scene *copy = scene_copy(world);
    scene_free(world);
    assert_uniform(copy, "m", 1, 2, 3, 4, 5, 6);
    scene_free(copy);
}

static void only_colours_are_decoded(void **state) {
    (void)state;
    write_halves(every_type, "vec4(f)");
    scene *world = load_object(NULL, "'shader': {" HALVES
                                     ", 'colors': ['v']}, 'params': {'v': [0.5, 1, 0, 0.5], "
                                     "'tint': [0.5, 0.5, 0.5], 'tints': ['#ff0000', [0, 0.5, 0]]}");
    assert_uniform(world, "v", HALF_DECODED, 1, 0, 0.5);
    assert_uniform(world, "tint", 0.5, 0.5, 0.5);
    assert_uniform(world, "tints", 1, 0, 0, 0, HALF_DECODED, 0);
    set_value(world, "it.tint", "#0000ff");
    assert_uniform(world, "tint", 0, 0, 1);
    set_value(world, "color_space", "gamma");
    assert_uniform(world, "v", 0.5, 1, 0, 0.5);
    scene_free(world);
}

static void edits_reach_parts_and_compile_nothing(void **state) {
    (void)state;
    write_halves(every_type, "vec4(f)");
    scene *world =
        load_object(NULL, "'shader': {" HALVES "}, 'params': {'lights': [{'color': [1, 2, 3]}]}");
    const text_stage *first = world->objects[0].text;
    asset_retain(first);
    scratch_text("a.frag", "no longer GLSL");
    set_value(world, "it.lights[0].color[1]", "9");
    set_value(world, "it.lights[1].power", "4,5");
    set_value(world, "it.list[2]", "-1");
    assert_uniform(world, "lights[0].color", 1, 9, 3);
    assert_uniform(world, "lights[1].power", 4, 5);
    assert_uniform(world, "list", 7, 8, -1);
    assert_ptr_equal(world->objects[0].text, first);
    set_value(world, "it.list", "[3.4028235e38, -3.40282347e+38, 1]");
    assert_uniform(world, "list", FLT_MAX, -FLT_MAX, 1);
    set_value(world, "it.list", "null");
    assert_uniform(world, "list", 7, 8, 9);

    set_value(world, "it.shader.blend", "add");
    assert_int_equal(world->objects[0].text->states.blend, BLEND_ADD);
    assert_true(world->objects[0].stage->traits & STAGE_BLENDED);
    assert_ptr_equal(world->objects[0].text->program, first->program);
    asset_release(first);
    scene_free(world);
}

static void a_wrong_value_is_named(void **state) {
    (void)state;
    static const char *const mistakes[][2] = {
        {"'tnit': 1", "params.tnit: the shader has no such uniform; did you mean \"tint\"?"},
        {"'lights': [{'colour': 1}]", "params.lights[0].colour: the shader has no such uniform; "
                                      "did you mean \"lights[0].color\"?"},
        {"'lights': 1", "params.lights: 1 is not a list"},
        {"'lights': [2]", "params.lights[0]: 2 is not a struct"},
        {"'maps': [" NOISE "], 'maps[0]': " NOISE, "given twice"},
        {"'i': 1.5", "params.i: 1.5 is not a whole number from -2147483648 to 2147483647"},
        {"'u': -1", "is not a whole number from 0 to 4294967295"},
        {"'b': 1", "params.b: 1 is not true or false"},
        {"'f': 3.4028236e38", "is not a number that a float can hold"},
        {"'f': 1e39", "is not a number that a float can hold"},
        {"'f': '#ffffff'", "is not a number"},
        {"'m': [[1, 2, 3], [4, 5, 6]]", "is not a flat list of 6 values, for a mat2x3"},
        {"'v': [1, 2, 3, null]", "params.v[3]: null is not a number"},
        {"'tint': 'red'", "params.tint: \"red\" is not a colour"},
        {"'list': [1, 2, 3, 4]", "at most 3 whole elements, for a float[3]"},
        {"'points': [1, 2, 3]", "at most 3 whole elements"},
        {"'points': [[1, 2], 3]", "params.points[1]: 3 is not a flat list of 2"}};
    write_halves(every_type, "vec4(f)");
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        char keys[256];
        (void)snprintf(keys, sizeof keys, "'shader': {" HALVES "}, 'params': {%s}", mistakes[i][0]);
        assert_object_refused(keys, mistakes[i][1]);
    }
}

static void keyframes_move_only_the_uniform_that_is_named(void **state) {
    (void)state;
    write_halves("uniform vec3 hero, player_position;", "vec4(hero + player_position, 1)");
    scene *world = load_object(NULL, "'shader': {" HALVES ", 'player_position': 'hero'}");
    set_value(world, "animation",
              "{\"keyframes\": [{\"time\": 0, \"player_position\": [0, 0, 0]}, "
              "{\"time\": 2, \"player_position\": [2, 4, 6]}]}");
    go_to_time(world, 1);
    assert_uniform(world, "hero", 1, 2, 3);
    assert_uniform(world, "player_position", 0, 0, 0);
    scene_free(world);
}

#define TWO "'shader': {" HALVES "}, 'instances': [{}, {}], "

static void instances_carry_their_data(void **state) {
    (void)state;
    const float custom[] = {1, 2, 3, 4, 5, 6, 7, NAN};
    write_halves("", "vec4(1)");
    scratch_file("one.f32", custom, sizeof(float[4]));
    scratch_file("odd.f32", custom, sizeof(float[5]));
    scratch_file("nan.f32", custom, sizeof custom);
    scratch_file("two.f32", (float[8]){[6] = 7}, sizeof custom);
    scene *world = load_object(
        NULL, TWO "'instance_colors': [[1, 2, 3, 4], [5, 6, 7, 8]], 'instance_custom': 'two.f32'");
    assert_within(world->objects[0].instance_colors->values[1][1], 6, 0);
    assert_within(world->objects[0].instance_custom->values[1][2], 7, 0);
    set_value(world, "it.instance_colors", "8,7,6,5,4,3,2,1");
    assert_within(world->objects[0].instance_colors->values[1][1], 3, 0);
    scene_free(world);
    assert_object_refused(TWO "'instance_colors': 'one.f32'",
                          "for 1 instances, and the object has 2");
    assert_object_refused(TWO "'instance_custom': 'odd.f32'", "20 bytes are not a whole number");
    assert_object_refused(TWO "'instance_custom': 'nan.f32'",
                          "instance 1 has a number that is not");
    assert_object_refused(TWO "'instance_colors': [[1, 2, 3], []]",
                          "instance_colors[0]: [1, 2, 3]");
    assert_object_refused("'stage': 'solid', 'instance_colors': [1, 1, 1, 1]", "a solid does not");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_type_reaches_the_program),
        cmocka_unit_test(only_colours_are_decoded),
        cmocka_unit_test(edits_reach_parts_and_compile_nothing),
        cmocka_unit_test(a_wrong_value_is_named),
        cmocka_unit_test(keyframes_move_only_the_uniform_that_is_named),
        cmocka_unit_test(instances_carry_their_data)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
