/* A shader's steps are those that its text says, and a variable's picture holds the same values. */
#include "support/support.h"

#include "base/maths.h"

#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = 32, TEXT_SIZE = 8192 };

/* The picture is a square of 2 m, seen from above, and a texel is half a pixel across. */
static const char scene_start[] =
    "{\"size\": [32, 32], \"color_space\": \"gamma\", \"camera\": {\"position\": [0, 1, 0],"
    "\"target\": [0, 0, 0], \"up\": [0, 0, -1], \"fov_y\": 90}, \"objects\": [";
#define SQUARE "\"mesh\": {\"plane\": {\"size\": [2, 2], \"vertices\": [2, 2]}}"
#define NOISE "{\"noise\": {\"width\": 64, \"height\": 64}, \"filter\": \"trilinear\"}"

static const char vertex_text[] = "varying vec2 at;\n"
                                  "void main() {\n"
                                  "    float across = uv.x * 3.0;\n"
                                  "    at = uv;\n"
                                  "    gl_Position = projectionMatrix * modelViewMatrix *\n"
                                  "        vec4(position, 1.0); }\n";

static tide_context *context;

static tide_scene *scene_of(const char *name, const char *text, const char *objects) {
    char json[TEXT_SIZE];
    (void)snprintf(json, sizeof json, "%s%s]}", scene_start, objects);
    return parse_with_shader(context, json, name, text, vertex_text);
}

#define GLSL_OBJECT(params)                                                                    \
    "{" SQUARE ", \"shader\": {\"vertex\": \"a.vert\", \"fragment\": \"a.frag\", \"prefix\": " \
    "\"three.js\"}, \"params\": {" params "}}"

static json_t *probe(const tide_scene *world, int x, int y, char *words) {
    tide_probe_report *report = NULL;
    assert_ok(context, tide_probe(context, world, x, y, &report));
    json_t *story = json_loads(tide_probe_report_json(report), 0, NULL);
    json_t *fragments = json_object_get(story, "fragments");
    json_t *last = json_incref(json_array_get(fragments, json_array_size(fragments) - 1));
    assert_non_null(last);
    /* With single spaces, so that a test need not count columns. */
    size_t length = 0;
    for (const char *at = tide_probe_report_text(report); words && length < TEXT_SIZE - 1 && *at;
         at++) {
        words[length] = *at;
        length += *at != ' ' || at[1] != ' ';
        words[length] = 0;
    }
    json_decref(story);
    tide_probe_report_free(report);
    return last;
}

/* Each step but a read as "LINE>KIND NAME VALUE", with a '>' more for each level of depth. */
static void assert_steps(const json_t *owner, const char *expected) {
    char told[TEXT_SIZE] = "";
    size_t index = 0;
    const json_t *step = NULL;
    json_array_foreach(json_object_get(owner, "steps"), index, step) {
        const char *kind = json_string_value(json_object_get(step, "kind"));
        const char *name = json_string_value(json_object_get(step, "name"));
        const char *key = strcmp(kind, "loop") == 0 ? "turns"
                          : strcmp(kind, "turn")    ? "value"
                                                    : kind;
        char *value = json_dumps(json_object_get(step, key), JSON_ENCODE_ANY | JSON_COMPACT);
        const size_t used = strlen(told);
        if (strcmp(kind, "read") != 0) {
            (void)snprintf(told + used, sizeof told - used, "%d%.*s%s %s%s%s; ",
                           (int)json_integer_value(json_object_get(step, "line")),
                           1 + (int)json_integer_value(json_object_get(step, "depth")), ">>>>",
                           kind, name ? name : "", name && value ? " " : "", value ? value : "");
        }
        free(value);
    }
    assert_contains(told, expected);
}

static const json_t *step_of_kind(const json_t *owner, const char *kind, int skipped) {
    size_t index = 0;
    const json_t *step = NULL;
    json_array_foreach(json_object_get(owner, "steps"), index, step) {
        if (strcmp(json_string_value(json_object_get(step, "kind")), kind) == 0 && !skipped--) {
            return step;
        }
    }
    fail_msg("there is no %s", kind);
    return NULL;
}

static double number(const json_t *object, const char *key, size_t index) {
    const json_t *value = json_object_get(object, key);
    value = json_is_array(value) ? json_array_get(value, index) : value;
    assert_true(json_is_number(value) || json_is_boolean(value));
    return json_is_true(value) ? 1 : json_number_value(value);
}

static tide_frame *show(const tide_scene *world, const char *name) {
    tide_frame *frame = tide_frame_create(TIDE_LAYER_VARIABLE);
    assert_ok(context, tide_frame_set_variable(context, frame, name, 0, 0));
    assert_ok(context, tide_render(context, world, frame));
    return frame;
}

static const float *shown_at(const tide_frame *frame, int x, int y) {
    return (const float *)tide_frame_pixels(frame, TIDE_LAYER_VARIABLE, NULL) +
           (ptrdiff_t)4 * (y * SIDE + x);
}

static void assert_shows(const tide_scene *world, const char *name, int x, const float rgba[4]) {
    tide_frame *frame = show(world, name);
    for (int c = 0; c < 4; c++) {
        const float value = shown_at(frame, x, 5)[c];
        if (!(fabsf(value - rgba[c]) < 1e-5f || (isnan(value) && isnan(rgba[c])))) {
            fail_msg("%s[%d] at %d is %g, not %g", name, c, x, (double)value, (double)rgba[c]);
        }
    }
    tide_frame_free(frame);
}

static const char flow_text[] =
    "float twice(float x, out int sign) { sign = -1;\n"
    "    return 2.0 * x; }\n"
    "void main() { int column = int(gl_FragCoord.x), sign; vec3 sum; sum.xz = vec2(1.0, 4.0);\n"
    "    for (int i = 0; i < column; i++) {\n"
    "        if (i == 1 && column > 0) continue;\n"
    "        sum.x = twice(sum.x, sign) / (i < 4 ? 1.0 : 2.0); }\n"
    "    switch (column) { case 0: discard; case 1: { float only = sqrt(-sum.x); } }\n"
    "    do { column -= 2; } while (column > 0);\n"
    "    gl_FragColor = vec4(sum.x); }\n";

static void steps_follow_the_flow(void **state) {
    (void)state;
    tide_scene *world = scene_of("a.frag", flow_text, GLSL_OBJECT(""));
    json_t *fragment = probe(world, 2, 5, NULL);
    assert_steps(fragment,
                 "3>write column 2; 3>write sum [1.0,null,4.0]; 4>write i 0; 4>loop 2; "
                 "4>>turn 1; 5>>branch false; 6>>call twice; 6>>>argument x 1.0; "
                 "1>>>write sign -1; 2>>>return twice 2.0; 6>>write sign -1; "
                 "6>>write sum [2.0,0.0,4.0]; 4>>write i 1; "
                 "4>>turn 2; 5>>branch true; 4>>write i 2; "
                 "7>switch 2; 8>loop 1; 8>>turn 1; 8>>write column 0; 9>write pc_fragColor [2.0,");
    assert_true(number(json_object_get(fragment, "values"), "sum", 0) == 2);
    json_decref(fragment);

    fragment = probe(world, 0, 5, NULL);
    assert_steps(fragment, "4>loop 0; 7>switch 0; 7>discard ; ");
    const json_t *steps = json_object_get(fragment, "steps");
    assert_ptr_equal(step_of_kind(fragment, "discard", 0),
                     json_array_get(steps, json_array_size(steps) - 1));
    json_decref(fragment);

    fragment = probe(world, 1, 5, NULL);
    assert_steps(fragment, "7>write only \"NaN\"");
    json_decref(fragment);

    /* A long loop keeps its first turns and its last. */
    fragment = probe(world, 30, 5, NULL);
    assert_steps(fragment, "4>loop 30;");
    assert_steps(fragment, "4>>write i 16; 4>>turn 30; 5>>branch false;");
    assert_steps(fragment, "4>>write i 30; 7>switch 30;");
    json_decref(fragment);

    assert_shows(world, "sum", 3, (float[]){4, 0, 4, 1});
    assert_shows(world, "sum.zx@3", 3, (float[]){4, 1, 0, 1});
    assert_shows(world, "twice", 3, (float[]){4, 4, 4, 1});
    assert_shows(world, "column@a.frag:3", 7, (float[]){7, 7, 7, 1});
    assert_shows(world, "column", 7, (float[]){-1, -1, -1, 1});
    assert_shows(world, "only", 1, (float[]){NAN, NAN, NAN, 1});
    assert_shows(world, "only", 2, (float[]){0, 0, 0, 0});
    assert_shows(world, "column", 0, (float[]){0, 0, 0, 0});
    assert_shows(world, "across", 7, (float[]){22.5f / SIDE, 22.5f / SIDE, 22.5f / SIDE, 1});
    assert_shows(world, "modelViewMatrix[3]", 7, (float[]){0, 0, -1, 1});
    tide_scene_free(world);
}

static const char lookup_text[] =
    "uniform sampler2D map; uniform float gain; varying vec2 at;\n"
    "void main() { vec4 near = texture(map, at);\n"
    "    vec4 far = texture(map, at * 4.0, 0.5) + textureLod(map, at, 99.0);\n"
    "    vec4 texel = texelFetch(map, ivec2(3, 2), 1); bool is_light = near.r > 0.5;\n"
    "    float sum = 0.0; uint count = 0u;\n"
    "    while (sum < gain * near.r) { sum += far.g * at.x + texel.b; count++; }\n"
    "    gl_FragColor = vec4(sum, dFdx(near.g) + 1.0, is_light ? at.y : 0.0, 1.0); }\n";

static void lookups_tell_their_place_and_level(void **state) {
    (void)state;
    tide_scene *world =
        scene_of("a.frag", lookup_text, GLSL_OBJECT("\"map\": " NOISE ", \"gain\": 9"));
    char words[TEXT_SIZE];
    json_t *fragment = probe(world, 7, 23, words);
    static const double expected[4][3] = {{7.5 / SIDE, 23.5 / SIDE, 1},
                                          {30.0 / SIDE, 94.0 / SIDE, 3.5},
                                          {7.5 / SIDE, 23.5 / SIDE, 6},
                                          {3, 2, 1}};
    for (int i = 0; i < 4; i++) {
        const json_t *lookup = step_of_kind(fragment, "lookup", i);
        assert_string_equal(json_string_value(json_object_get(lookup, "name")), "map");
        assert_true(fabs(number(lookup, "place", 0) - expected[i][0]) < 1e-5);
        assert_true(fabs(number(lookup, "place", 1) - expected[i][1]) < 1e-5);
        assert_true(fabs(number(lookup, "level", 0) - expected[i][2]) < 1e-3);
    }
    assert_true(number(step_of_kind(fragment, "lookup", 0), "value", 1) ==
                number(json_object_get(fragment, "values"), "near", 1));
    assert_contains(words,
                    " 2 void main() { vec4 near = texture(map, at); at is 0.234375 0.734375\n"
                    " map at 0.234375 0.734375, level 1, gives 0.");
    assert_contains(words, " gain is 9\n");
    json_decref(fragment);
    tide_scene_free(world);
}

static void pictures_steps_and_frames_agree(void **state) {
    (void)state;
    static const struct {
        const char *name;
        size_t size;
    } variables[] = {{"near", 4}, {"sum", 1}, {"count", 1}, {"is_light", 1}, {"at", 2}};
    tide_scene *world =
        scene_of("a.frag", lookup_text, GLSL_OBJECT("\"map\": " NOISE ", \"gain\": 9"));
    tide_frame *plain = render_frame(context, world, TIDE_LAYER_LINEAR);
    tide_frame *output = show(world, "pc_fragColor");
    assert_memory_equal(tide_frame_pixels(plain, TIDE_LAYER_LINEAR, NULL), shown_at(output, 0, 0),
                        sizeof(float[SIDE][SIDE][4]));
    tide_frame *shown[COUNT_OF(variables)];
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        shown[i] = show(world, variables[i].name);
    }
    random_source random = {13};
    for (int round = 0; round < 4; round++) {
        const int x = random_int(&random, 0, SIDE - 1);
        const int y = random_int(&random, 0, SIDE - 1);
        json_t *fragment = probe(world, x, y, NULL);
        const json_t *values = json_object_get(fragment, "values");
        assert_true((float)number(values, "sum", 0) == shown_at(output, x, y)[0]);
        assert_true(number(values, "count", 0) ==
                    number(step_of_kind(fragment, "loop", 0), "turns", 0));
        for (size_t i = 0; i < COUNT_OF(variables); i++) {
            for (size_t c = 0; c < variables[i].size; c++) {
                assert_true((float)number(values, variables[i].name, c) ==
                            shown_at(shown[i], x, y)[c]);
            }
        }
        json_decref(fragment);
    }
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        tide_frame_free(shown[i]);
    }
    tide_frame_free(plain);
    tide_frame_free(output);
    tide_scene_free(world);
}

/* Saved with a byte order mark and CRLF. Godot allows the name `input`, and GLSL does not. */
static const char godot_text[] =
    "\xef\xbb\xbfshader_type spatial; uniform sampler2D below : hint_depth_texture;\r\n"
    "void vertex() {\r\n"
    "\tfloat input = VERTEX.x * .5; // as written\r\n"
    "}\r\n"
    "void fragment() { float unused = texture(below, SCREEN_UV).r;\r\n"
    "\tALBEDO = vec3(UV, 0.25); }\r\n";

static void godots_shaders_keep_their_own_words(void **state) {
    (void)state;
    tide_scene *world = scene_of("a.gdshader", godot_text,
                                 "{" SQUARE ", \"stage\": \"solid\", \"transform\": {\"position\": "
                                 "[0, -1, 0], \"scale\": [4, 1, 4]}},"
                                 "{" SQUARE ", \"shader\": \"a.gdshader\"}");
    char words[TEXT_SIZE];
    json_t *fragment = probe(world, 7, 5, words);
    assert_contains(words, " 3 float input = VERTEX.x * .5; // as written VERTEX is -1 0 -1\n"
                           " input = -0.5\n");
    assert_contains(words, "left unbound");
    assert_null(strstr(words, "gd_"));
    assert_null(strstr(words, "<godot>"));
    assert_steps(fragment, "6>write ALBEDO [");
    json_decref(fragment);
    const float input = 7.5f / SIDE - 0.5f;
    assert_shows(world, "input", 7, (float[]){input, input, input, 1});
    assert_shows(world, "ROUGHNESS", 7, (float[]){1, 1, 1, 1});
    /* Reversed depth, of the solid at 2 m, between the default planes. */
    tide_frame *depth = tide_frame_create(TIDE_LAYER_DEPTH);
    assert_ok(context, tide_frame_set_depth_convention(context, depth, TIDE_DEPTH_REVERSED));
    tide_scene *solid = NULL;
    assert_ok(context, tide_scene_copy(context, world, &solid));
    assert_ok(context, tide_scene_set(context, solid, "objects[1].transform.position", "[0,5,0]"));
    assert_ok(context, tide_render(context, solid, depth));
    const float behind = *(const float *)tide_frame_pixels(depth, TIDE_LAYER_DEPTH, NULL);
    assert_true(behind > 0);
    assert_shows(world, "unused", 7, (float[]){behind, behind, behind, 1});
    tide_frame_free(depth);
    tide_scene_free(solid);
    tide_scene_free(world);
}

static void includes_and_arrays_keep_their_own_lines(void **state) {
    (void)state;
    (void)scratch_text("sum.gdshaderinc", "uniform float gains[2]; uniform bool is_on = true;\n"
                                          "float sum() { float total = 0.0;\n"
                                          "    // if (this) were code\n"
                                          "    if (is_on)\n"
                                          "        for (int i = 0; i < 2; i++) total += gains[i];\n"
                                          "    return total; }\n");
    (void)scratch_text("a.gdshader", "shader_type spatial;\n#include \"sum.gdshaderinc\"\n"
                                     "void fragment() { ALBEDO = vec3(sum()); }\n");
    char json[TEXT_SIZE];
    (void)snprintf(json, sizeof json, "%s%s]}", scene_start,
                   "{" SQUARE ", \"shader\": \"a.gdshader\", \"params\": {\"gains\": [1, 4]}}");
    tide_scene *world = load_scene(context, scratch_text("a.json", json));
    char words[TEXT_SIZE];
    json_t *fragment = probe(world, 7, 5, words);
    assert_steps(fragment, "3>call sum; 2>>write total 0.0; 4>>branch true; 5>>write i 0; "
                           "5>>loop 2; 5>>>turn 1; 5>>>write total 1.0;");
    assert_contains(json_string_value(json_object_get(step_of_kind(fragment, "branch", 0), "file")),
                    "sum.gdshaderinc");
    assert_contains(words, " gains[] is 4\n");
    assert_null(strstr(words, "gd_"));
    json_decref(fragment);
    assert_shows(world, "total@sum.gdshaderinc:5", 7, (float[]){5, 5, 5, 1});
    tide_scene_free(world);
}

static void names_that_mean_nothing_are_refused(void **state) {
    (void)state;
    static const char *const cases[][2] = {{"colunm", "did you mean \"column\"?"},
                                           {"sum.w", "no shader reads or writes \"sum.w\""},
                                           {"sum.", "no shader reads or writes"},
                                           {"", "use one of"},
                                           {"sum@2", "on that line"},
                                           {"sum@b.frag:3", "on that line"},
                                           {"sum@", "LINE or FILE:LINE"},
                                           {"sum@99999999999", "LINE or FILE:LINE"},
                                           {"modelViewMatrix", "name a column"}};
    tide_scene *world = scene_of("a.frag", flow_text, GLSL_OBJECT(""));
    tide_frame *frame = tide_frame_create(TIDE_LAYER_VARIABLE);
    assert_int_equal(tide_render(context, world, frame), TIDE_ERROR_ARGUMENT);
    assert_int_equal(tide_frame_set_variable(context, frame, NULL, 0, 1), TIDE_ERROR_ARGUMENT);
    assert_int_equal(tide_frame_set_variable(context, frame, "a", 0, NAN), TIDE_ERROR_ARGUMENT);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_ok(context, tide_frame_set_variable(context, frame, cases[i][0], 0, 0));
        assert_int_equal(tide_render(context, world, frame), TIDE_ERROR_ARGUMENT);
        assert_contains(tide_context_error(context), cases[i][1]);
    }
    tide_frame_free(frame);
    tide_scene_free(world);
}

static void a_read_before_any_write_is_told(void **state) {
    (void)state;
    tide_scene *world =
        scene_of("a.frag",
                 "void main() { float never, foam; vec3 part; part.xy = vec2(1.0);\n"
                 "    if (gl_FragCoord.x > 4.0) { if (gl_FragCoord.x < 8.0) foam = 1.0; }\n"
                 "    vec2 sum = part.xy + foam;\n"
                 "    gl_FragColor = vec4(sum, never, 1.0); }\n",
                 GLSL_OBJECT(""));
    char words[TEXT_SIZE];
    for (int x = 2; x <= 10; x += 4) {
        json_t *fragment = probe(world, x, 5, words);
        assert_steps(fragment, x == 6 ? "2>write foam 1.0; 3>write sum [2.0,2.0]; 4>unset never; "
                                      : "2>branch false; 3>unset foam; 3>write sum ");
        assert_contains(words, "reads never before it is set");
        json_decref(fragment);
    }
    tide_scene_free(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(steps_follow_the_flow),
                                       cmocka_unit_test(a_read_before_any_write_is_told),
                                       cmocka_unit_test(lookups_tell_their_place_and_level),
                                       cmocka_unit_test(pictures_steps_and_frames_agree),
                                       cmocka_unit_test(godots_shaders_keep_their_own_words),
                                       cmocka_unit_test(includes_and_arrays_keep_their_own_lines),
                                       cmocka_unit_test(names_that_mean_nothing_are_refused)};
    context = tide_context_create();
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    tide_context_free(context);
    return failures;
}
