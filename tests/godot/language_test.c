/* What the translator makes of a shader's declarations, and what it says of mistakes. */
#include "support/support.h"

#include "base/maths.h"
#include "godot/godot.h"

#include <stdio.h>
#include <string.h>

#define SPATIAL "shader_type spatial;\n"

static failure error;
static char warnings[MESSAGE_CAPACITY];

static bool find_include(void *user, const char *name, const char *includer, shader_file *found,
                         failure *why) {
    static const char *const files[][2] = {{"broken", "\nconst float a = b;"},
                                           {"loop", "#include \"loop\""}};
    (void)user;
    (void)includer;
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        if (strcmp(name, files[i][0]) == 0) {
            *found = (shader_file){files[i][0], files[i][1], strlen(files[i][1]), NULL};
            return true;
        }
    }
    return FAIL(why, TIDE_ERROR_IO, "no such file");
}

static void keep_warning(void *user, const char *message) {
    (void)user;
    const size_t length = strlen(warnings);
    (void)snprintf(warnings + length, sizeof warnings - length, "%s\n", message);
}

static godot_shader *compile(const char *text) {
    warnings[0] = 0;
    return godot_compile(&(shader_file){.name = "a.gdshader", .bytes = text, .size = strlen(text)},
                         &(shader_includes){.find = find_include},
                         &(warning_sink){.report = keep_warning}, &error);
}

static godot_shader *accept(const char *text) {
    godot_shader *material = compile(text);
    if (!material) {
        fail_msg("%s", error.message);
    }
    return material;
}

static const char *const mistakes[][2] = {
    {"void fragment() {}", "a.gdshader:1: Expected 'shader_type spatial;'"},
    {"shader_type canvas_item;", ":1: This is a canvas_item shader"},
    {SPATIAL "uniform vec4 c : hint_color;",
     "Godot 3 shader; in its place, Godot 4 has source_color"},
    {SPATIAL "render_mode depth_draw_alpha_prepass;", "Godot 3 shader"},
    {SPATIAL "void vertex() {\nVERTEX = WORLD_MATRIX[0].xyz; }",
     ":3: Unknown identifier in expression: 'WORLD_MATRIX'. This is a Godot 3"},
    {SPATIAL "stencil_mode write;", "came after Godot 4.4"},
    {SPATIAL "render_mode cull_back, cull_front;", "'cull_front' follows 'cull_back'"},
    {SPATIAL "render_mode wireframe;", "wireframe is not supported"},
    {SPATIAL "void vertex() { POINT_SIZE = 2.0; }", "POINT_SIZE is not supported"},
    {SPATIAL "uniform float a\nuniform float b;", ":3: Expected a ';', found 'uniform'"},
    {SPATIAL "uniform float a : source_color;", "'source_color' is for"},
    {SPATIAL "uniform float a;\nvarying float a;", ":3: Redefinition of 'a'"},
    {SPATIAL "const float PI = 3.0;", "Redefinition of 'PI'"},
    {SPATIAL "instance uniform sampler2D a;", "'instance' qualifier"},
    {SPATIAL "float a = 1.0;", "Global non-constant variables"},
    {SPATIAL "void fragment() {\nif (true) {\n}", "Expected a '}' before the end"},
    {SPATIAL "void fragment() {\r\n\tALBEDO = input;\r\n}",
     ":3: Unknown identifier in expression: 'input'.\n    ALBEDO = input;"},
    {SPATIAL "void fragment() {\nALBEDO = COLOR; }", ":3: Invalid assignment of 'vec4' to 'vec3'."},
    {SPATIAL "void fragment() { ALBEDO = NORMAL * UV; }", "operator '*': 'vec3, vec2'."},
    {SPATIAL "void fragment() { ALPHA = UV.z; }", "Invalid member: '.z'."},
    {SPATIAL "void fragment() { ALPHA = dot(UV); }", "Invalid arguments for the function 'dot'."},
    {SPATIAL "void fragment() { ALBEDO = vec3(UV); }", "No matching constructor"},
    {SPATIAL "void fragment() { float a = 1.0\nALPHA = a; }", ":3: Expected a ',' or ';'"},
    {SPATIAL "uniform sampler2D t; void fragment() { ALPHA = texture2D(t, UV).a; }",
     "No matching function found for: 'texture2D'"},
    {SPATIAL "void fragment() { ALPHA = gl_FragCoord.x; }", "expression: 'gl_FragCoord'"},
    {SPATIAL "void vertex() { ALBEDO = VERTEX; }", "'ALBEDO'. It is a built-in of fragment()"},
    {SPATIAL "float f() { return UV.x; }", "Unknown identifier in expression: 'UV'"},
    {SPATIAL "void fragment() { UV[0] += 1.0; }", "Constants cannot be modified"},
    {SPATIAL "uniform float a; void fragment() { a++; }", "Assignment to uniform"},
    {SPATIAL "varying float a; void light() { a = 1.0; }", "may not be assigned in the 'light'"},
    {SPATIAL "varying float a; void vertex() { a = 1.0; } void fragment() { a = 2.0; }",
     "not both"},
    {SPATIAL "varying int a; void vertex() { a = 1; }", "`flat`"},
    {SPATIAL "float f() { return dFdx(1.0); } void vertex() { f(); }", "'dFdx' cannot be used"},
    {SPATIAL "void fragment() { return; }", "Using 'return' in the 'fragment'"},
    {SPATIAL "void fragment() { float a = 1; }", "'=': a float and an integer"},
    {SPATIAL "void fragment() { ALPHA = UV.x * 2; }", "'*': a float and an integer"},
    {SPATIAL "void fragment() { int i = 1; ALPHA = sin(i); }", "'sin': a float and an integer"},
    {SPATIAL "float f() { return 0; }", "'return': a float and an integer"},
    {SPATIAL "const float a = 1.0.0;", "Invalid numeric constant"},
    {SPATIAL "/* never closed", ":2: Block comment"},
    {SPATIAL "const float a = \xe2\x88\x92"
             "1.0;",
     "Unknown character: '\xe2\x88\x92'"},
    {SPATIAL "#include \"missing\"", ":2: Cannot include \"missing\": no such file"},
    {SPATIAL "#include \"broken\"", "broken:2: Unknown identifier in expression: 'b'"},
    {SPATIAL "#include \"loop\"", "loop:1: Cyclic include"},
    {SPATIAL "#define A A\nA", ":3: Macro expansion limit"},
    {SPATIAL "#define A(x) x\nA(1, 2)", "Invalid macro argument count"},
    {SPATIAL "#define A\n#define A", ":3: Macro redefinition"},
    {SPATIAL "#define A(x) \\\n (x + b)\nconst float c = A(1.0);", ":4: Unknown identifier"},
    {SPATIAL "#if B\n#endif", "'B' is not defined"},
    {SPATIAL "#if 1\n", ":2: Unmatched conditional"},
    {"shader_type spatial;\r// old\r#undef\r", ":3: Invalid 'undef' directive.\n    #undef"},
    {SPATIAL "#else\n", "Unmatched 'else'"},
    {SPATIAL "#if 0.5 > 1 / 2 && !false\n#error no water\n#endif", "#error no water"}};

static void mistakes_are_named_at_their_line(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        if (compile(mistakes[i][0])) {
            fail_msg("accepted: %s", mistakes[i][0]);
        }
        assert_contains(error.message, mistakes[i][1]);
        assert_null(strstr(error.message, "gd_"));
    }
}

static void integers_pass_where_godot_lets_them(void **state) {
    (void)state;
    godot_free(accept(SPATIAL
                      "uniform float u = 1; struct s { int n; float x; };\n"
                      "float f(float a, int b) { return b > 0 ? a : 0.0; }\n"
                      "void fragment() {\n"
                      "  { float k = 1.0, m = 2.0; ALPHA = k * m; }\n"
                      "  { int k = 1, m = 2; k = k < 2 == ALPHA > 0.5 ? m : max(k, 3); }\n"
                      "  float list[2] = {1.0, 2.0}; s t = s(1, 2.0);\n"
                      "  for (int i = 0; i < list.length(); i++) ALPHA += list[i + t.n - 1];\n"
                      "  ALBEDO = vec3(1, -2, f(3, 4)) * pow(2, t.x) * max(0, u);\n"
                      "}"));
}

static void uniforms_are_described(void **state) {
    (void)state;
    godot_shader *material = accept(
        "\xef\xbb\xbf" SPATIAL "group_uniforms sea.foam;\r\n"
        "instance uniform float filter : hint_range(-1, 2.5) = -0.5;\n"
        "group_uniforms;\n"
        "uniform sampler2D maps[3] : source_color, filter_nearest, repeat_disable, hint_normal;");
    assert_int_equal(material->uniform_count, 2);
    const shader_variable *variables = shader_interface_of(material->program)->variables;
    const godot_uniform *number = &material->uniforms[0];
    assert_string_equal(number->name, "filter");
    assert_string_equal(number->group, "sea.foam");
    assert_true(number->scope == GODOT_INSTANCE && number->minimum == -1 && number->maximum == 2.5);
    assert_memory_equal(variables[number->variable].initial, &(float){-0.5f}, sizeof(float));
    const godot_uniform *maps = &material->uniforms[1];
    assert_string_equal(maps->group, "");
    assert_int_equal(variables[maps->variable].length, 3);
    assert_true(maps->is_color && maps->sampler.is_nearest && !maps->sampler.has_mips &&
                !maps->sampler.repeats && maps->sampler.texture == GODOT_FLAT_NORMAL);
    godot_free(material);
}

static void what_a_scene_lacks_is_warned_of(void **state) {
    (void)state;
    godot_free(accept(SPATIAL "render_mode particle_trails;\n"
                              "void vertex() { VERTEX += BONE_WEIGHTS.xyz + CUSTOM1.xyz; }\n"
                              "void fragment() { SSS_STRENGTH = 1.0; }"));
    assert_contains(warnings, "a.gdshader:2: particle_trails does nothing");
    assert_contains(warnings, "a.gdshader:3: BONE_WEIGHTS is zero");
    assert_contains(warnings, "a.gdshader:3: CUSTOM1 is zero");
    assert_contains(warnings, "a.gdshader:4: SSS_STRENGTH does nothing");
    godot_free(accept(SPATIAL "uniform sampler2D normals : hint_normal_roughness_texture;\n"
                              "void fragment() { DEPTH = -(-UV.x); }"));
    assert_contains(warnings, "a.gdshader:2: hint_normal_roughness_texture has the normals, but");
    assert_contains(warnings, "a.gdshader:3: Godot 4.4 takes two minus signs");
    assert_contains(warnings, "leaves DEPTH out of this shader's depth pre-pass");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(mistakes_are_named_at_their_line),
                                       cmocka_unit_test(integers_pass_where_godot_lets_them),
                                       cmocka_unit_test(uniforms_are_described),
                                       cmocka_unit_test(what_a_scene_lacks_is_warned_of)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
