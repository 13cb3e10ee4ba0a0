/* A plan of ranges bounds what the plain plan gives, and is tight where that matters. */
#include "base/maths.h"
#include "shader/rig.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { OUTPUT_WORDS = FRAGMENT_COLOR + 4 };

static void print_expression(FILE *text, random_source *random, int depth) {
    static const char *const leaves[] = {"a.x", "a.y", "a.z", "a.x", "k", "0.75", "-2.0"};
    static const char *const patterns[] = {"($ + $)",
                                           "($ - $)",
                                           "($ * $)",
                                           "($ * $ + $)",
                                           "($ - $ * $)",
                                           "($ * $ - $)",
                                           "($ / $)",
                                           "(-($))",
                                           "abs($)",
                                           "sign($)",
                                           "floor($)",
                                           "ceil($)",
                                           "round($)",
                                           "trunc($)",
                                           "fract($)",
                                           "mod($, $)",
                                           "min($, $)",
                                           "max($, $)",
                                           "clamp($, $, $)",
                                           "mix($, $, $)",
                                           "step($, $)",
                                           "smoothstep($, $, $)",
                                           "smoothstep(k, -1.0, $)",
                                           "sqrt($)",
                                           "inversesqrt($)",
                                           "sin($)",
                                           "cos($)",
                                           "atan($, $)",
                                           "exp($)",
                                           "log($)",
                                           "pow(abs($), $)",
                                           "pow($, 2.0)",
                                           "float(int($))",
                                           "normalize(vec2($, $)).x",
                                           "($ < $ ? $ : $)",
                                           "($ <= $ && !($ == $) ? $ : $)",
                                           "turns($)"};
    const char *pattern = depth ? patterns[random_int(random, 0, COUNT_OF(patterns) - 1)]
                                : leaves[random_int(random, 0, COUNT_OF(leaves) - 1)];
    for (; *pattern; pattern++) {
        if (*pattern == '$') {
            print_expression(text, random, random_int(random, 0, depth - 1));
        } else {
            (void)fputc(*pattern, text);
        }
    }
}

static rig *random_shader(random_source *random) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    for (int i = 0; i < 4; i++) {
        (void)fprintf(stream, "color[%d] = ", i);
        print_expression(stream, random, 1 + i);
        (void)fputs(";\n", stream);
    }
    assert_int_equal(fclose(stream), 0);
    rig *test = rig_of_fragment(
        "uniform float k = 1.5;"
        "float turns(float x) { for (int i = 0; i < 3 && x < 1.0; i++) x += 0.5; return x; }"
        "void main() { %s }",
        text);
    free(text);
    return test;
}

static void check_samples(rig *test, const rig *bounds, random_source *random) {
    for (int word = 0; word < 3; word++) {
        const int at = rig_variable(test, "a")->first_word + word;
        for (int lane = 0; lane < REGISTER_LANES; lane++) {
            const double low = float_of_word(bounds->inputs[at][lane]);
            const double high = float_of_word(bounds->high_inputs[at][lane]);
            const double share = clamp_double(random_range(random, -0.3, 1.3), 0, 1);
            rig_set_input(test, word, lane, (float)(low + share * (high - low)));
        }
    }
    assert_true(rig_run(test));
    for (int i = 0; i < 4 * REGISTER_LANES; i++) {
        const float result = rig_color(test, i % 4, i / 4);
        const float low = rig_color(bounds, i % 4, i / 4);
        const float high = rig_color(bounds, OUTPUT_WORDS + i % 4, i / 4);
        if (!(low <= high) || result < low || result > high) {
            fail_msg("%.9g is not between %.9g and %.9g: %s", result, low, high,
                     shader_line_at(test->program, shader_line_count(test->program) - 5 + i % 4 + 1)
                         .text);
        }
    }
}

static void test_bounds_hold(void **state) {
    (void)state;
    static uint32_t highs[RIG_WORDS][REGISTER_LANES];
    for (int seed = 0; seed < 200; seed++) {
        random_source random = {(uint64_t)seed};
        rig *test = random_shader(&random);
        rig *bounds = rig_around(test->program);
        bounds->high_inputs = (const uint32_t(*)[REGISTER_LANES])highs;
        for (int i = 0; i < 3 * REGISTER_LANES; i++) {
            const double low = random_range(&random, -4, 4);
            const double width = exp2(random_range(&random, -12, 3));
            rig_set_input(bounds, i % 3, i / 3, (float)low);
            highs[rig_variable(test, "a")->first_word + i % 3][i / 3] =
                word_of_float((float)(low + width));
        }
        assert_true(rig_run(bounds));
        for (int round = 0; round < 4; round++) {
            check_samples(test, bounds, &random);
        }
        free(bounds);
        rig_free(test);
    }
}

static void test_bounds_are_tight(void **state) {
    (void)state;
    static uint32_t highs[RIG_WORDS][REGISTER_LANES];
    rig *test = rig_of_fragment("uniform sampler2D t; void main() {"
                                "color = vec4(3.0 - 2.0 * a.x, a.x + 0.5 * sin(40.0 * a.x), 4.0 * "
                                "texture(t, a.xy).x, a.x > 5.0 ? 9.0 : a.x * a.x); }");
    test->high_inputs = (const uint32_t(*)[REGISTER_LANES])highs;

    rig_set_input(test, 0, 0, -1);
    highs[rig_variable(test, "a")->first_word][0] = word_of_float(2);
    assert_true(rig_run(test));
    const float expected[4][2] = {{-1, 5}, {-1.5f, 2.5f}, {0, 4}, {0, 4}};
    for (int i = 0; i < 4; i++) {
        assert_float_equal(rig_color(test, i, 0), expected[i][0], 1e-5);
        assert_float_equal(rig_color(test, OUTPUT_WORDS + i, 0), expected[i][1], 1e-5);
    }
    assert_int_equal(test->lookup_count, 0);
    rig_free(test);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_bounds_hold),
                                       cmocka_unit_test(test_bounds_are_tight)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
