/* Each built-in function against double precision, out of its range, and folded. */
#include "base/maths.h"
#include "shader/rig.h"

#include <float.h>
#include <math.h>

#define DEFINE(name, expression)                       \
    static double name(double x, double y, double z) { \
        (void)x, (void)y, (void)z;                     \
        return expression;                             \
    }

/* F(name, GLSL, C, lowest argument, highest, error relative to the result, and absolute error). The
 * errors are in units of 2^-24, and docs/shader-maths.md states them. */
#define FUNCTIONS(F)                                                                               \
    F(sine, "sin(x)", sin(x), -1e5, 1e5, 0, 2.5)                                                   \
    F(near_sine, "sin(x)", sin(x), -1.5, 1.5, 2.5, 0)                                              \
    F(cosine, "cos(x)", cos(x), -1e5, 1e5, 0, 2.5)                                                 \
    F(tangent, "tan(x)", tan(x), -10, 10, 6, 0)                                                    \
    F(arc_sine, "asin(x)", asin(x), -1, 1, 6, 0)                                                   \
    F(arc_cosine, "acos(x)", acos(x), -1, 1, 6, 0)                                                 \
    F(arc_tangent, "atan(x)", atan(x), -9, 9, 4, 0)                                                \
    F(angle, "atan(x, y)", atan2(x, y), -9, 9, 4, 0)                                               \
    F(hyperbolic_sine, "sinh(x)", sinh(x), -9, 9, 16, 3)                                           \
    F(hyperbolic_cosine, "cosh(x)", cosh(x), -9, 9, 16, 0)                                         \
    F(hyperbolic_tangent, "tanh(x)", tanh(x), -20, 20, 0, 4)                                       \
    F(area_sine, "asinh(x)", asinh(x), -9, 9, 6, 4)                                                \
    F(area_cosine, "acosh(x)", acosh(x), 1, 9, 6, 4)                                               \
    F(area_tangent, "atanh(x)", atanh(x), -1, 1, 6, 4)                                             \
    F(power_of_two, "exp2(x)", exp2(x), -126, 128, 2.5, 0)                                         \
    F(exponential, "exp(x)", exp(x), -9, 9, 16, 0)                                                 \
    F(binary_logarithm, "log2(x)", log2(x), 0, 9, 4, 0)                                            \
    F(logarithm, "log(x)", log(x), 0, 9, 6, 0)                                                     \
    F(power, "pow(x, y)", pow(x, y), 0.25, 4, 32, 0)                                               \
    F(fifth_power, "pow(x, 5.0)", pow(x, 5), -4, 4, 5, 0)                                          \
    F(root, "sqrt(x)", sqrt(x), 0, 9, 1, 0)                                                        \
    F(inverse_root, "inversesqrt(x)", 1 / sqrt(x), 0, 9, 2.5, 0)                                   \
    F(quotient, "x / y", x / y, -9, 9, 1, 0)                                                       \
    F(angles, "degrees(x) + radians(y)", x * 180 / PI + y * PI / 180, 1, 9, 3, 0)                  \
    F(floors, "floor(x) + 32.0 * ceil(y)", floor(x) + 32 * ceil(y), -9, 9, 0, 0)                   \
    F(rounds, "trunc(x) + 32.0 * round(y) * sign(z)", trunc(x) + 32 * rint(y) * copysign(1, z),    \
      -9, 9, 0, 0)                                                                                 \
    F(fraction, "fract(x)", x - floor(x), -9, 9, 0, 1)                                             \
    F(modulo, "mod(x, y)", x - y * floor(x / y), -9, 9, 1, 0)                                      \
    F(extremes, "min(abs(x), max(y, z))", fmin(fabs(x), fmax(y, z)), -9, 9, 0, 0)                  \
    F(held, "clamp(x, y, z)", fmin(fmax(x, y), z), -9, 9, 0, 0)                                    \
    F(mixed, "mix(x, y, z)", x + (y - x) * z, 0, 1, 2, 0)                                          \
    F(stepped, "step(x, y)", y >= x, -9, 9, 0, 0)                                                  \
    F(smoothed, "smoothstep(0.0, y, x)", x > y ? 1 : x * x / (y * y) * (3 - 2 * x / y), 0, 9, 8,   \
      0)                                                                                           \
    F(fused, "fma(x, y, z)", fma(x, y, z), -9, 9, 1, 0)                                            \
    F(scaled, "ldexp(x, int(y))", ldexp(x, (int)y), -99, 99, 0, 0)                                 \
    F(length, "distance(vec3(x, y, z), vec3(0)) + length(x)",                                      \
      sqrt(x *x + y * y + z * z) + fabs(x), -9, 9, 4, 0)                                           \
    F(unit, "normalize(vec3(x, y, z)).y", y / sqrt(x * x + y * y + z * z), -9, 9, 5, 0)            \
    F(crossed, "dot(cross(vec3(x, y, z), vec3(1, 2, 4)), vec3(1, 3, 9))", 6 * x - 5 * y + z, -1,   \
      1, 0, 64)                                                                                    \
    F(reflected, "reflect(vec2(x, y), vec2(0.6, 0.8)).x", x - 1.2 * (0.6 * x + 0.8 * y), -1, 1, 0, \
      8)                                                                                           \
    F(refracted, "refract(vec2(x, -sqrt(1.0 - x * x)), vec2(0, 1), 0.5).y", -sqrt(1 - x * x / 4),  \
      -1, 1, 0, 8)                                                                                 \
    F(facing, "faceforward(vec2(x), vec2(y), vec2(z)).y", y *z < 0 ? x : -x, -1, 1, 0, 0)          \
    F(determinant, "determinant(mat3(x, 1, 2, 3, y, 4, 5, 6, z))",                                 \
      x *y *z - 24 * x - 10 * y - 3 * z + 56, -1, 1, 0, 256)                                       \
    F(inverted,                                                                                    \
      "(inverse(mat4(4, x, y, z, y, 5, z, x, x, z, 6, 1, 0, y, x, 7)) * vec4(y, 5, z, x)).y", 1,   \
      -1, 1, 0, 16)

#define DEFINE_REFERENCE(name, text, expression, ...) DEFINE(name, expression)
FUNCTIONS(DEFINE_REFERENCE)

typedef struct {
    const char *text;
    double (*reference)(double, double, double);
    double low, high, relative, absolute;
} function;

#define LIST(name, text, expression, ...) {text, name, __VA_ARGS__},
static const function functions[] = {FUNCTIONS(LIST)};

static rig *rig_of_expression(const char *text) {
    return rig_of_fragment("void main() { float x = a.x, y = a.y, z = a.z, f; int i = "
                           "floatBitsToInt(a.x), k; uint u = uint(i), v, w;"
                           "color = vec4(%s); }",
                           text);
}

static void test_against_doubles(void **state) {
    (void)state;
    random_source random = {1};
    for (const function *at = functions; at < functions + COUNT_OF(functions); at++) {
        rig *test = rig_of_expression(at->text);
        for (int round = 0; round < 16; round++) {
            for (int i = 0; i < 3 * REGISTER_LANES; i++) {
                rig_set_input(test, i % 3, i / 3, (float)random_range(&random, at->low, at->high));
            }
            assert_true(rig_run(test));
            for (int lane = 0; lane < REGISTER_LANES; lane++) {
                const double exact = at->reference(
                    rig_input(test, 0, lane), rig_input(test, 1, lane), rig_input(test, 2, lane));
                if (!(fabs(rig_color(test, 0, lane) - exact) <=
                      0x1p-24 * (at->relative * fabs(exact) + at->absolute))) {
                    fail_msg("%s is %.9g, not %.9g, for x = %.9g", at->text,
                             rig_color(test, 0, lane), exact, rig_input(test, 0, lane));
                }
            }
        }
        rig_free(test);
    }
}

/* The rig holds the instruction sets to each other. A NaN's sign must not matter either. */
static void test_odd_arguments_and_folding(void **state) {
    (void)state;
    const float odd[] = {0,       -0.0f, 1,      -1,      0.5f,     3,         -2.5f, 1e-40f,
                         FLT_MIN, 3e9f,  -1e20f, FLT_MAX, INFINITY, -INFINITY, NAN};
    random_source random = {2};
    for (const function *at = functions; at < functions + COUNT_OF(functions); at++) {
        rig *test = rig_of_expression(at->text);
        for (int i = 0; i < 3 * REGISTER_LANES; i += 2) {
            const int lane = i % REGISTER_LANES;
            const float number = odd[random_int(&random, 0, COUNT_OF(odd) - 1)];
            rig_set_input(test, i / REGISTER_LANES, lane, number);
            rig_set_input(test, i / REGISTER_LANES, lane + 1, isnan(number) ? -number : number);
        }
        assert_true(rig_run(test));
        uint32_t results[REGISTER_LANES];
        memcpy(results, test->outputs[FRAGMENT_COLOR], sizeof results);
        memset(test->is_fixed, true, sizeof test->is_fixed);
        test->lane_count = 1;
        for (int lane = 0; lane < REGISTER_LANES; lane += 2) {
            for (int word = 0; word < 3; word++) {
                rig_set_input(test, word, 0, rig_input(test, word, lane));
            }
            assert_true(rig_run(test));
            const uint32_t folded = test->outputs[FRAGMENT_COLOR][0];
            const bool is_same = are_same_words(folded, results[lane]) ||
                                 float_of_word(folded) == float_of_word(results[lane]);
            if (!is_same || !are_same_words(results[lane], results[lane + 1])) {
                fail_msg("%s of %g, %g, %g is %08x, %08x and, folded, %08x", at->text,
                         rig_input(test, 0, 0), rig_input(test, 1, 0), rig_input(test, 2, 0),
                         results[lane], results[lane + 1], folded);
            }
        }
        rig_free(test);
    }
}

static void test_defined_results(void **state) {
    (void)state;
    const struct {
        const char *text;
        float x, y, result;
    } cases[] = {{"pow(x, y)", -2, 2, NAN},
                 {"pow(x, y)", 0, 0, NAN},
                 {"pow(x, y)", 0, 3, 0},
                 {"pow(x, y)", 1, 77, 1},
                 {"pow(x, 2.0)", -3, 0, 9},
                 {"exp2(x)", 128, 0, INFINITY},
                 {"exp2(x)", -127, 0, 0},
                 {"exp(x)", 0, 0, 1},
                 {"log2(x)", 0, 0, -INFINITY},
                 {"log2(x)", -1, 0, NAN},
                 {"log2(x)", 8, 0, 3},
                 {"sqrt(x)", -1, 0, NAN},
                 {"inversesqrt(x)", 0, 0, INFINITY},
                 {"inversesqrt(x)", 4, 0, 0.5f},
                 {"normalize(vec2(x, y)).x", 1, 0, 1},
                 {"normalize(vec2(x, y)).x", 0, 0, NAN},
                 {"min(x, y)", 2, NAN, 2},
                 {"max(x, y)", NAN, 2, 2},
                 {"clamp(x, 0.25, 1.0)", NAN, 0, 0.25f},
                 {"smoothstep(1.0, 0.0, x)", 0.25f, 0, 0.84375f},
                 {"sign(x)", NAN, 0, 0},
                 {"round(x)", 2.5f, 0, 2},
                 {"mix(x, y, float(x > y))", 1e9f, 0.1f, 0.1f},
                 {"mod(x, y)", 41, 41, 0},
                 {"cos(x)", 0, 0, 1},
                 {"sin(x)", INFINITY, 0, NAN},
                 {"acos(x)", 1.5f, 0, NAN},
                 {"atan(x, y)", 0, 0, 0},
                 {"tanh(x)", 1e9f, 0, 1},
                 {"tanh(0.0203) - tanh(x)", 0.0203f, 0, 0},
                 {"x * 0.0", INFINITY, 0, 0},
                 {"x * y - floor(x * y)", 0.7f, 10, 0},
                 {"int(x)", NAN, 0, 0},
                 {"int(x)", -1e20f, 0, -0x1p31f},
                 {"int(x) & 255", 1e20f, 0, 255},
                 {"uint(x)", -5, 0, 0},
                 {"uint(x) >> 8", 3e9f, 0, 11718750},
                 {"floatBitsToInt(-x) & 0xffffff", NAN, 0, 0xffffff},
                 {"int(x) / int(y)", 7, 0, -1},
                 {"int(x) / int(y)", -0x1p31f, -1, -0x1p31f},
                 {"int(x) / int(y)", -7, 2, -3},
                 {"int(x) % int(y)", -7, 3, 2},
                 {"uint(x) % uint(y)", 7, 0, 7},
                 {"uint(x) / uint(y)", 4e9f, 1000, 4e6f},
                 {"int(x) << int(y)", 1, 33, 2},
                 {"int(x) >> int(y)", -8, 1, -4},
                 {"bitCount(i)", 1, 0, 7},
                 {"findMSB(int(x)) + 32 * findLSB(int(y))", -5, 24, 98},
                 {"findLSB(i) + findMSB(u)", 0, 0, -2},
                 {"bitfieldReverse(u)", 1, 0, 508},
                 {"bitfieldExtract(i, 22, int(y))", 1, 3, -2},
                 {"bitfieldExtract(u, 0, 32) >> 23", 1, 0, 127},
                 {"bitfieldInsert(int(x), 5, 4, int(y))", 255, 3, 223},
                 {"(uaddCarry(u, u, v), v) + 2u * (usubBorrow(0u, u, w), w)", -1, 0, 3},
                 {"(umulExtended(u, u, v, w), v >> 8)", -2, 0, 0x900000},
                 {"(imulExtended(i, 12, k, i), k)", -2, 0, -3},
                 {"frexp(x, k) + float(k)", 12, 0, 4.75f},
                 {"modf(x, f) * f", -2.25f, 0, 0.5f},
                 {"packHalf2x16(vec2(x, y))", 1.00048828125f, 0x1p-24f, 0x13c00},
                 {"packHalf2x16(vec2(x, 0))", -7e4f, 0, 0xfc00},
                 {"unpackHalf2x16(uint(x)).y", 0x30000, 0, 0x3p-24f},
                 {"packUnorm4x8(vec4(x, y, 0, 0))", 0.5f, 2, 0xff80},
                 {"packSnorm2x16(vec2(x, 0))", -1, 0, 0x8001},
                 {"unpackSnorm4x8(uint(x)).y", 0x8000, 0, -1},
                 {"unpackUnorm2x16(uint(x)).x", 0xffff, 0, 1},
                 {"float(isnan(x)) + 2.0 * float(isinf(y))", NAN, -INFINITY, 3}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        rig *test = rig_of_expression(cases[i].text);
        rig_set_input(test, 0, 0, cases[i].x);
        rig_set_input(test, 1, 0, cases[i].y);
        assert_true(rig_run(test));
        if (!are_same_words(test->outputs[FRAGMENT_COLOR][0], word_of_float(cases[i].result))) {
            fail_msg("%s of %g and %g is %.9g, not %.9g", cases[i].text, cases[i].x, cases[i].y,
                     rig_color(test, 0, 0), cases[i].result);
        }
        rig_free(test);
    }
}

static void test_bits_do_not_depend_on_what_is_wanted(void **state) {
    (void)state;
    rig *test = rig_of_fragment("void main() { float p = a.x * a.y; color = vec4(p + a.z, p, "
                                "dot(a.xyz, a.zxy) * a.x, a.y * a.z + a.x); }");
    random_source random = {3};
    for (int i = 0; i < 3 * REGISTER_LANES; i++) {
        rig_set_input(test, i % 3, i / 3, (float)random_range(&random, -1, 1));
    }
    for (int round = 0; round < 2; round++) {
        test->is_unwanted[FRAGMENT_COLOR + 1] = round;
        assert_true(rig_run(test));
        for (int lane = 0; lane < REGISTER_LANES; lane++) {
            const float x = rig_input(test, 0, lane);
            const float y = rig_input(test, 1, lane);
            const float z = rig_input(test, 2, lane);
            assert_true(rig_color(test, 0, lane) == x * y + z);
            assert_true(rig_color(test, 2, lane) == fmaf(z, y, fmaf(y, x, x * z)) * x);
            assert_true(rig_color(test, 3, lane) == fmaf(y, z, x));
        }
    }
    rig_free(test);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_against_doubles),
                                       cmocka_unit_test(test_odd_arguments_and_folding),
                                       cmocka_unit_test(test_defined_results),
                                       cmocka_unit_test(test_bits_do_not_depend_on_what_is_wanted)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
