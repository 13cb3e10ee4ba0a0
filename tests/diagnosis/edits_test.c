/* A slip is planted in a shader's text and drawn, and the check against the right text must name
 * its line. And every edit that the search may quote must be the program that its words say. */
#include "support/support.h"

#include "base/maths.h"
#include "check/diagnosis/suspect.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 64, HEIGHT = 40, TEXT_SIZE = 4096 };

typedef struct {
    const char *name, *code, *object;
} shader_case;

static const char vertex_text[] =
    "varying vec2 at;\n"
    "void main() {\n"
    "    at = uv * 2.0 - 1.0;\n"
    "    gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);\n"
    "}\n";

static const shader_case glsl = {
    "a.frag",
    /* 1 */
    "#define fmod(x, y) ((x) - (y) * trunc((x) / (y)))\n"
    /* 2 */ "varying vec2 at; uniform float gains[3]; uniform int rings; uniform mat2 turn;\n"
    /* 3 */ "#define WIDE 0.2\n"
    /* 4 */ "uniform sampler2D fine, coarse; void main() {\n"
    /* 5 */ "    vec2 p = turn * at;\n"
    /* 6 */ "    float stripe = mod(p.x, 0.6);\n"
    /* 7 */ "    float sum = 0.0;\n"
    /* 8 */ "    for (int i = 0; i < rings; i++)\n"
    /* 9 */ "        sum += gains[i] * sin(length(p) * float(i + 2));\n"
    /* 10 */ "    vec3 color = vec3(stripe, 0.4 + sum, texture2D(fine, at).r);\n"
    /* 11 */ "    color.r += 0.3 * texture2D(coarse, p).r - WIDE * texture2D(fine, p).r;\n"
    /* 12 */ "    color = color * color + 0.1;\n"
    /* 13 */ "    if (at.y > 0.5) {\n"
    /* 14 */ "        color.b = mix(0.2, at.x, 0.7);\n"
    /* 15 */ "    }\n"
    /* 16 */ "    if (length(at - 0.3) < WIDE)\n"
    /* 17 */ "        discard;\n"
    /* 18 */ "    gl_FragColor = vec4(color, 1.0);\n"
    /* 19 */ "}\n",
    "\"shader\": {\"vertex\": \"a.vert\", \"fragment\": \"a.frag\", \"prefix\": \"three.js\"}, "
    "\"params\": {"
    "\"gains\": [0.2, 0.1, 0.15], \"rings\": 3, \"turn\": [0.8, 0.6, -0.6, 0.8],"
    "\"fine\": {\"noise\": {\"width\": 32, \"height\": 32, \"frequency\": 0.2}},"
    "\"coarse\": {\"noise\": {\"width\": 32, \"height\": 32, \"frequency\": 0.05}}}"};

static const shader_case godot = {
    "a<&>b.gdshader",
    /* 1 */
    "shader_type spatial;\n"
    /* 2 */ "uniform float height = 0.15;\n"
    /* 3 */ "varying float depth;\n"
    /* 4 */ "float swell(vec2 p) { return sin(p.x * 4.0) * cos(p.y * 3.0 + TIME); }\n"
    /* 5 */ "void vertex() {\n"
    /* 6 */ "    VERTEX.y += height * swell(VERTEX.xz);\n"
    /* 7 */ "    depth = UV.x * UV.y;\n"
    /* 8 */ "}\n"
    /* 9 */ "void fragment() {\n"
    /* 10 */ "    float input = UV.y; // a name that GLSL reserves\n"
    /* 11 */ "    ALBEDO = vec3(1.0 - depth, input * .5, depth);\n"
    /* 12 */ "}\n",
    "\"shader\": \"a<&>b.gdshader\""};

static tide_context *context;

/* False unless `old` is in the line exactly once. */
static bool replace_in_line(const char *code, int line, const char *old, const char *new,
                            char result[TEXT_SIZE]) {
    const char *start = code;
    for (int i = 1; i < line; i++) {
        start = strchr(start, '\n') + 1;
    }
    const char *found = strstr(start, old);
    const char *again = found ? strstr(found + 1, old) : NULL;
    const char *end = strchr(start, '\n');
    if (!found || found > end || (again && again < end)) {
        return false;
    }
    (void)snprintf(result, TEXT_SIZE, "%.*s%s%s", (int)(found - code), code, new,
                   found + strlen(old));
    return true;
}

static tide_scene *scene_of(const shader_case *one, const char *code) {
    char json[TEXT_SIZE];
    (void)snprintf(json, sizeof json,
                   "{\"size\": [%d, %d], \"time\": 1.3, \"background\": \"#87b5e0\", \"camera\": "
                   "{\"position\": [0.2, 1.2, 1.1], \"target\": [0, 0, 0.2]}, \"ambient\": "
                   "{\"energy\": 1}, \"objects\": [{\"name\": \"sheet\", %s, \"mesh\": {\"plane\": "
                   "{\"size\": [2, 2], \"vertices\": [9, 9]}}}]}",
                   WIDTH, HEIGHT, one->object);
    return parse_with_shader(context, json, one->name, code, vertex_text);
}

/* Of a frame of `drawn`, which it frees, against the case as it stands. */
static tide_report *report_on(const shader_case *one, tide_scene *drawn) {
    tide_scene *world = scene_of(one, one->code);
    tide_frame *frame = render_frame(context, drawn, TIDE_LAYER_COLOR);
    tide_capture *capture = tide_capture_create();
    tide_report *report = tide_report_create(0);
    const char *path = scratch_path("port.png");
    assert_ok(context, tide_frame_write(context, frame, TIDE_LAYER_COLOR, path));
    assert_ok(context, tide_capture_set_file(context, capture, TIDE_CAPTURE_COLOR, path));
    assert_ok(context, tide_check(context, world, capture, report));
    assert_int_equal(tide_report_verdict(report), TIDE_FAIL);
    tide_capture_free(capture);
    tide_frame_free(frame);
    tide_scene_free(drawn);
    tide_scene_free(world);
    return report;
}

typedef struct {
    int line;
    const char *old, *new;
    const char *said; /* part of the explanation */
} slip;

static tide_report *report_on_slip(const shader_case *one, slip made) {
    char code[TEXT_SIZE];
    assert_true(replace_in_line(one->code, made.line, made.old, made.new, code));
    tide_report *report = report_on(one, scene_of(one, code));
    assert_contains(tide_finding_explanation(report, 0), made.said);
    return report;
}

static void assert_slips_are_named(const shader_case *one, const slip *slips, size_t count) {
    for (size_t i = 0; i < count; i++) {
        tide_report *report = report_on_slip(one, slips[i]);
        assert_string_equal(tide_finding_cause(report, 0), "shader");
        assert_string_equal(tide_finding_file(report, 0), one->name);
        assert_int_equal(tide_finding_line(report, 0), slips[i].line);
        tide_report_free(report);
    }
}

static const char *encoded(tide_report *report, tide_report_format format) {
    const char *words = NULL;
    assert_ok(context, tide_report_encode(context, report, format, &words, NULL));
    return words;
}

static void slips_in_glsl_are_named(void **state) {
    (void)state;
    static const slip slips[] = {
        {3, "0.2", "0.3", "`0.2` is `0.3`"},
        {5, "turn * at", "at * turn", "`turn * at` is `at * turn`"},
        {6, "mod(", "fmod(",
         "a.frag:6: the capture matches if `mod(p.x, 0.6)` is `fmod(p.x, 0.6)`"},
        {6, "p.x", "p.y", "`p.x` is `p.y`"},
        {8, "i < rings", "i > rings", "`i < rings` is `i > rings`"},
        {9, "sin", "cos", "is `cos(length(p) * float(i + 2))`"},
        {9, "(p) * float(i + 2))", "(p)) * float(i + 2)", "is `gains[i] * sin(length(p)) * float("},
        {11, "(coarse, p)", "(coarse, clamp(p, 0.0, 1.0))", "clamp(p, 0.0, 1.0)"},
        {10, "0.4", "0.53", "`0.4 + sum` is `0.53 + sum`"},
        {10, "texture2D(fine, at)", "pow(texture2D(fine, at), vec4(2.2))", "vec4(2.2))"},
        {10, "(fine", "(coarse", "`texture2D(fine, at)` has `coarse` for `fine`"},
        {12, "0.1;", "0.1; color = color * color + 0.1;", "is done twice"},
        {14, "0.2, at.x", "at.x, 0.2", "is `mix(at.x, 0.2, 0.7)`"}};
    assert_slips_are_named(&glsl, slips, COUNT_OF(slips));
}

static void slips_in_a_godot_shader_are_named_in_its_own_words(void **state) {
    (void)state;
    static const slip slips[] = {{4, "cos", "sin", "`cos(p.y * 3.0 + TIME)` is `sin("},
                                 {4, "3.0 + TIME)", "3.0) + TIME", "cos(p.y * 3.0) + TIME`"},
                                 {6, ".xz", ".zx", "`VERTEX.xz` is `VERTEX.zx`"},
                                 {7, "*", "+", "`UV.x * UV.y` is `UV.x + UV.y`"},
                                 {11, "input *", "input +", "`input * .5` is `input + .5`"}};
    assert_slips_are_named(&godot, slips, COUNT_OF(slips));
}

static void slips_that_no_list_has_are_named(void **state) {
    (void)state;
    static const slip in_pixels[] = {
        {10, "stripe, 0.4 + sum, texture2D(fine, at).r", "0.4 + sum, texture2D(fine, at).r, stripe",
         ".yzx`"},
        {11, "0.3 * texture2D(coarse, p).r", "0.3 * exp(texture2D(coarse, p).r)", "exp("},
        {12, "color * color", "color * stripe", "vec3(stripe)"}};
    static const slip in_vertices[] = {{4, "sin(p.x * 4.0)", "sign(sin(p.x * 4.0))", "sign("}};
    assert_slips_are_named(&glsl, in_pixels, COUNT_OF(in_pixels));
    assert_slips_are_named(&godot, in_vertices, COUNT_OF(in_vertices));
}

static void a_formula_of_several_changes_is_fitted(void **state) {
    (void)state;
    static const slip slips[] = {{12, "color * color + 0.1", "0.7 * color * color + 0.23", "0.7"}};
    assert_slips_are_named(&glsl, slips, COUNT_OF(slips));
}

static void a_definition_and_its_only_use_are_both_listed(void **state) {
    (void)state;
    tide_report *report = report_on_slip(
        &glsl, (slip){10, "(stripe,", "(sqrt(stripe),", "it matches as well with an edit of line"});
    const char *words = encoded(report, TIDE_REPORT_TEXT);
    assert_contains(words, "line     a.frag:6: ");
    assert_contains(words, "line     a.frag:10: ");
    tide_report_free(report);
}

static void every_report_has_the_line_as_text(void **state) {
    (void)state;
    tide_report *report = report_on_slip(&godot, (slip){11, "1.0 - depth", "depth", ""});
    assert_contains(encoded(report, TIDE_REPORT_TEXT),
                    "shader: a<&>b.gdshader:11: the capture matches if `1.0 - depth` is `depth`\n");
    assert_contains(encoded(report, TIDE_REPORT_JUNIT),
                    "file=\"a&#60;&#38;&#62;b.gdshader\" line=\"11\"");
    assert_contains(encoded(report, TIDE_REPORT_HTML),
                    "a&#60;&#38;&#62;b.gdshader:11: the capture");
    json_t *json = json_loads(encoded(report, TIDE_REPORT_JSON), 0, NULL);
    assert_string_equal(json_string_value(json_object_get(json, "file")), godot.name);
    assert_int_equal(json_integer_value(json_object_get(json, "line")), 11);
    assert_string_equal(json_string_value(json_object_get(json, "fault")), "shading");
    json_decref(json);
    assert_null(tide_finding_file(report, 1));
    assert_int_equal(tide_finding_line(report, 1), 0);
    tide_report_free(report);
}

static void lines_that_fit_equally_are_listed(void **state) {
    (void)state;
    tide_report *report = report_on_slip(&glsl, (slip){17, "discard", "", "it matches as well"});
    const char *words = encoded(report, TIDE_REPORT_TEXT);
    assert_contains(words, "line     a.frag:16: ");
    assert_contains(words, "line     a.frag:17: the capture matches if `discard` is left out");
    tide_report_free(report);
}

static void a_line_that_does_what_a_known_mistake_does_is_listed(void **state) {
    (void)state;
    tide_report *report =
        report_on_slip(&glsl, (slip){11, "(coarse, p)", "(coarse, vec2(p.x, 1.0 - p.y))", ""});
    assert_string_equal(tide_finding_cause(report, 0), "texture_upside_down");
    assert_contains(encoded(report, TIDE_REPORT_TEXT), "line     a.frag:11: ");
    tide_report_free(report);
}

static void a_line_that_wraps_the_time_is_listed(void **state) {
    (void)state;
    tide_report *report = report_on_slip(&godot, (slip){4, "TIME", "fract(TIME)", "fract(TIME)"});
    assert_contains(encoded(report, TIDE_REPORT_TEXT), "b.gdshader:4: ");
    tide_report_free(report);
}

static void what_no_edit_gives_has_clues_and_no_line(void **state) {
    (void)state;
    tide_report *report = report_on_slip(
        &glsl, (slip){14, "mix(0.2, at.x, 0.7)", "fract(17.0 * at.x * at.y * at.y)", "only blue"});
    assert_string_equal(tide_finding_cause(report, 0), "unknown");
    assert_int_equal(tide_finding_line(report, 0), 0);
    assert_contains(encoded(report, TIDE_REPORT_TEXT), "line     a.frag:14: ");
    assert_null(strstr(encoded(report, TIDE_REPORT_TEXT), "a.frag:6: "));
    tide_report_free(report);
}

static void arrays_matrices_and_integers_are_fitted(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"sheet.gains", "0.2,0.33,0.15", "sheet.gains[1] is 0.33, the scene says 0.1"},
        {"sheet.turn", "0.8,0.6,-0.3,0.8",
         "sheet.turn[1] is [-0.3, 0.8], the scene says [-0.6, 0.8]"},
        {"sheet.rings", "1", "sheet.rings is 1, the scene says 3"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        tide_scene *drawn = scene_of(&glsl, glsl.code);
        assert_ok(context, tide_scene_set(context, drawn, cases[i][0], cases[i][1]));
        tide_report *report = report_on(&glsl, drawn);
        assert_contains(tide_finding_explanation(report, 0), cases[i][2]);
        assert_string_equal(tide_finding_cause(report, 0), "parameter");
        tide_report_free(report);
    }
}

static void a_wrong_default_is_a_parameter_with_a_line(void **state) {
    (void)state;
    tide_report *report = report_on_slip(&godot, (slip){2, "0.15", "0.22", "sheet.height is 0.22"});
    assert_string_equal(tide_finding_cause(report, 0), "parameter");
    assert_int_equal(tide_finding_line(report, 0), 2);
    tide_report_free(report);
}

/* The text with "`old` is `new`" done to it; false for other words, or an unclear place. */
static bool retype(const shader_case *one, const edit_description *told, char code[TEXT_SIZE]) {
    char old[EDIT_WORDS_CAPACITY];
    char new[EDIT_WORDS_CAPACITY];
    char bracketed[EDIT_WORDS_CAPACITY + 2];
    int length = 0;
    if (strcmp(told->file, one->name) != 0 || strstr(told->words, "...") ||
        strstr(told->words, "gl_FrontFacing") ||
        sscanf(told->words, "`%399[^`]` is `%399[^`]`%n", old, new, &length) != 2 ||
        told->words[length]) {
        return false;
    }
    (void)snprintf(bracketed, sizeof bracketed, "(%s)", new);
    return replace_in_line(
        one->code, told->line, old,
        (strchr(old, ' ') || strchr(new, ' ')) && !strchr(old, '=') ? bracketed : new, code);
}

/* False if its words cannot be typed. */
static bool is_as_typed(const suspect *owner, const shader_edit *edit, tide_scene *world) {
    const edit_description told = suspect_describe(owner, edit);
    char code[TEXT_SIZE];
    if (!retype(&glsl, &told, code)) {
        return false;
    }
    failure error;
    tide_scene *typed = scene_of(&glsl, code);
    assert_true(suspect_edit(owner, edit, 1, EDITS_TOGETHER, world, &error));
    tide_frame *frames[2] = {render_frame(context, world, TIDE_LAYER_COLOR),
                             render_frame(context, typed, TIDE_LAYER_COLOR)};
    const picture edited = frame_picture(frames[0], TIDE_LAYER_COLOR);
    const picture compiled = frame_picture(frames[1], TIDE_LAYER_COLOR);
    if (count_color_differences(&edited, &compiled, 1) > 2) {
        fail_msg("line %d: %s", told.line, told.words);
    }
    tide_frame_free(frames[0]);
    tide_frame_free(frames[1]);
    tide_scene_free(typed);
    return true;
}

static const shader_edit *all_mutations(const suspect *owner, int *count) {
    bool is_wanted[64];
    failure error;
    memset(is_wanted, true, sizeof is_wanted);
    assert_true(shader_editor_statement_count(owner->editor) <= (int)sizeof is_wanted);
    const shader_edit *edits = shader_editor_mutations(owner->editor, is_wanted, count, &error);
    assert_non_null(edits);
    return edits;
}

static shader_edit pick_edit(random_source *source, const shader_edit *edits, int count) {
    shader_edit edit = edits[random_int(source, 0, count - 1)];
    edit.number += edit.is_whole ? 1 : 0.25;
    return edit;
}

/* By turns one of the catalogue, a mutation, and a knob on top of a mutation. */
static void edits_are_what_their_words_say(void **state) {
    (void)state;
    enum { SAMPLES = 120 };
    tide_scene *world = scene_of(&glsl, glsl.code);
    failure error;
    const suspect *owner = suspect_create(world, 0, NULL, &error);
    assert_non_null(owner);
    int counts[2] = {0};
    const shader_edit *lists[2] = {shader_editor_edits(owner->editor, &counts[0]),
                                   all_mutations(owner, &counts[1])};
    random_source source = {13};
    for (int compared = 0; compared < SAMPLES;) {
        const int kind = compared % 3;
        const shader_edit first = pick_edit(&source, lists[kind > 0], counts[kind > 0]);
        int count = 0;
        const shader_edit *knobs =
            kind == 2 ? shader_editor_knobs(owner->editor, first.statement, &count, &error) : NULL;
        shader_edit top = count > 0 ? pick_edit(&source, knobs, count) : first;
        top.under = count > 0 ? &first : NULL;
        compared += is_as_typed(owner, &top, world);
    }
    asset_release(owner);
    tide_scene_free(world);
}

/* Godot reads past the end of an array, so the translation reads this one through a function. */
static void no_edit_is_quoted_in_a_translators_words(void **state) {
    (void)state;
    tide_scene *world =
        scene_of(&godot, "shader_type spatial;\n"
                         "uniform float gains[2];\n"
                         "uniform int count = 3;\n"
                         "void fragment() {\n"
                         "    float input = UV.x;\n"
                         "    for (int i = 0; i < count; i++)\n"
                         "        ALBEDO.r += gains[i] * input + gains[i + 1] * UV.y;\n"
                         "}\n");
    failure error;
    const suspect *owner = suspect_create(world, 0, NULL, &error);
    assert_non_null(owner);
    int count = 0;
    const shader_edit *edits = shader_editor_edits(owner->editor, &count);
    bool has_both = false;
    for (int i = 0; i < count; i++) {
        const edit_description told = suspect_describe(owner, &edits[i]);
        if (told.line < 5 || strstr(told.words, "gd_")) {
            fail_msg("line %d: %s", told.line, told.words);
        }
        has_both |= strstr(told.words, "`gains[i] * input + gains[i + 1] * UV.y`") != NULL;
    }
    assert_true(has_both);
    edits = all_mutations(owner, &count);
    for (int i = 0; i < count; i++) {
        assert_null(strstr(suspect_describe(owner, &edits[i]).words, "gd_"));
    }
    asset_release(owner);
    tide_scene_free(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(slips_in_glsl_are_named),
        cmocka_unit_test(slips_in_a_godot_shader_are_named_in_its_own_words),
        cmocka_unit_test(slips_that_no_list_has_are_named),
        cmocka_unit_test(a_formula_of_several_changes_is_fitted),
        cmocka_unit_test(a_definition_and_its_only_use_are_both_listed),
        cmocka_unit_test(every_report_has_the_line_as_text),
        cmocka_unit_test(lines_that_fit_equally_are_listed),
        cmocka_unit_test(a_line_that_does_what_a_known_mistake_does_is_listed),
        cmocka_unit_test(a_line_that_wraps_the_time_is_listed),
        cmocka_unit_test(what_no_edit_gives_has_clues_and_no_line),
        cmocka_unit_test(arrays_matrices_and_integers_are_fitted),
        cmocka_unit_test(a_wrong_default_is_a_parameter_with_a_line),
        cmocka_unit_test(no_edit_is_quoted_in_a_translators_words),
        cmocka_unit_test(edits_are_what_their_words_say)};
    context = create_context();
    (void)tide_context_set_threads(context, 1);
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    tide_context_free(context);
    return failures;
}
