/* Control flow, memory and derivatives, against the same thing written in C. */
#include "shader/rig.h"

#include <math.h>
#include <stdlib.h>

/* a.x is the lane's column and a.y its row; a.z runs from -4 up to 4. */
static rig *with_grid(rig *test) {
    for (int lane = 0; lane < REGISTER_LANES; lane++) {
        const int row = lane / 16;
        rig_set_input(test, 0, lane, (float)(lane % 16));
        rig_set_input(test, 1, lane, (float)row);
        rig_set_input(test, 2, lane, (float)lane / 32 - 4);
    }
    return test;
}

/* Runs the text's `float f(int x, int y)`, and holds it to a C expression of x and y. */
#define EXPECT(text, expression)                                                                \
    do {                                                                                        \
        rig *test = with_grid(                                                                  \
            rig_of_fragment("%s\nvoid main() { color = vec4(f(int(a.x), int(a.y))); }", text)); \
        assert_true(rig_run(test));                                                             \
        for (int lane = 0, x = 0, y = 0; lane < REGISTER_LANES;                                 \
             lane++, x = lane % 16, y = lane / 16) {                                            \
            const int expected = (expression);                                                  \
            if (rig_color(test, 0, lane) != (float)expected) {                                  \
                fail_msg("f(%d, %d) is %g, not %d", x, y, rig_color(test, 0, lane), expected);  \
            }                                                                                   \
        }                                                                                       \
        rig_free(test);                                                                         \
    } while (0)

static int held(int number, int low, int high) {
    return number < low ? low : number > high ? high : number;
}

static void test_branches(void **state) {
    (void)state;
    EXPECT("float f(int x, int y) { if (x < 3) return 1.0; if (y > 4 && x > 7) { if (y == 9) "
           "return 2.0; x++; } return float(x); }",
           x < 3            ? 1
           : y > 4 && x > 7 ? y == 9 ? 2 : x + 1
                            : x);
    EXPECT(
        "float f(int x, int y) { int r = 0; switch (x) { case 1: r += 1; case 2: r += 2; break;"
        "case 5: if (y > 3) break; r = 7; default: r += 10; case 9: r += 100; } return float(r); }",
        x == 1   ? 3
        : x == 2 ? 2
        : x == 5 ? y > 3 ? 0 : 117
        : x == 9 ? 100
                 : 110);
    EXPECT("int n = 0; bool g(bool b) { n++; return b; }"
           "float f(int x, int y) { return g(x > 4) && g(y > 4) || g(x == 0) ? float(n) : "
           "float(-n); }",
           x > 4    ? y > 4 ? 2 : -3
           : x == 0 ? 2
                    : -2);
}

static void test_loops(void **state) {
    (void)state;
    EXPECT(
        "float f(int x, int y) { int s = 0; for (int i = 0; i < x; i++) s += i; return float(s); }",
        x * (x - 1) / 2);
    EXPECT("uniform int n = 5; float f(int x, int y) { int s = 0; for (int i = 0; i < n; i++) s += "
           "x; return float(s); }",
           5 * x);
    EXPECT("float f(int x, int y) { int s = 0; for (int i = 0; i < 9000; i++) s += x; return "
           "float(s); }",
           9000 * x);
    EXPECT("float f(int x, int y) { int s = 0; do { s++; if (s == y) break; } while (s < x); "
           "return float(s); }",
           y > 0 && y < x ? y : held(x, 1, 99));
    EXPECT("float f(int x, int y) { int s = 0; for (int i = 0; i < x; i++) { if ((i & 1) == 1) "
           "continue;"
           "for (int j = 0; j < y; j++) { s++; if (s == 20) return -1.0; } } return float(s); }",
           (x + 1) / 2 * y >= 20 ? -1 : (x + 1) / 2 * y);
    /* Two carried values change places. */
    EXPECT("float f(int x, int y) { int p = 1, q = 2; while (x-- > 0) { int t = p; p = q; q = t; } "
           "return float(p); }",
           1 + x % 2);
    /* Lanes that do not enter would never leave. */
    EXPECT("float f(int x, int y) { int s = 0; if ((x & 1) == 0) { while (x != 0) { x -= 2; s++; } "
           "} return float(s); }",
           x % 2 ? 0 : x / 2);
    EXPECT("int total = 0; void add(inout int n) { total += n--; }"
           "float f(int x, int y) { while (x > 0) add(x); return float(total); }",
           x * (x + 1) / 2);
}

static void test_arrays_and_structs(void **state) {
    (void)state;
    EXPECT(
        "float f(int x, int y) { float v[4] = float[](1.0, 2.0, 4.0, float(y)); return v[x - 2]; }",
        x >= 5 ? y : 1 << held(x - 2, 0, 3));
    EXPECT("float f(int x, int y) { int v[12]; for (int i = 0; i < 12; i++) v[i] = i * y; v[y - 2] "
           "= -1; return float(v[x - 2]); }",
           held(x - 2, 0, 11) == held(y - 2, 0, 11) ? -1 : held(x - 2, 0, 11) * y);
    EXPECT("struct S { float k; vec2 v[2]; };"
           "float f(int x, int y) { S s[2] = S[](S(1.0, vec2[](vec2(2, 3), vec2(4, 5))), S(6.0, "
           "vec2[](vec2(7, 8), vec2(9, 10))));"
           "return s[x & 1].v[y & 1][x >> 3]; }",
           2 + 5 * (x & 1) + 2 * (y & 1) + (x >> 3));
    EXPECT("float f(int x, int y) { mat3x2 m = mat3x2(1, 2, 3, 4, 5, 6); return (m * vec3(x, y, "
           "1)).y + (vec2(x, y) * m).z + transpose(m)[1][x % 3]; }",
           2 * x + 4 * y + 6 + 5 * x + 6 * y + 2 + 2 * (x % 3));
    EXPECT("float f(int x, int y) { float unset; if (x > 3) unset = 2.0; return unset; }",
           x > 3 ? 2 : 0);
}

static void test_derivatives(void **state) {
    (void)state;
    EXPECT("float f(int x, int y) { return dFdx(float(x * x * y)); }", (2 * (x & ~1) + 1) * y);
    EXPECT("float f(int x, int y) { return dFdy(float(x * y * y)); }", (2 * (y & ~1) + 1) * x);
    EXPECT("float f(int x, int y) { return dFdxCoarse(float(x * y)) + 100.0 * dFdyCoarse(float(x * "
           "y)); }",
           (y & ~1) + 100 * (x & ~1));
    EXPECT("float f(int x, int y) { return fwidth(float(3 * x - 2 * y)) + dFdy(dFdx(float(7 * x * "
           "y))); }",
           12);
    EXPECT("float f(int x, int y) { return dFdx(x > 4 ? 9.0 : 1.0); }", x / 2 == 2 ? 8 : 0);
    EXPECT("float f(int x, int y) { float s = 0.0; for (int i = 0; i < x; i++) s += float(i); "
           "return dFdx(s); }",
           x & ~1);
    EXPECT("float f(int x, int y) { float s = 0.0, v = float(x); for (int i = 0; i < y; i++) { v "
           "+= float(x); s += dFdx(v); } return s; }",
           y * (y + 3) / 2);
    EXPECT("uniform sampler2D t; float f(int x, int y) { vec2 p = texture(t, vec2(x * y, 3 * "
           "y)).xy; vec4 r = texture(t, 2.0 * p); return r.z + 100.0 * r.w; }",
           2 * (y & ~1) + 600);
}

static void test_discard(void **state) {
    (void)state;
    rig *test = with_grid(rig_of_fragment(
        "void drop(float v) { for (float i = 0.0; ; i++) { if (i == 9.0) discard; if (i == v) "
        "return; } }"
        "void main() { if (a.x == 2.0) discard; drop(a.y); color = vec4(dFdx(a.x * a.x)); }"));
    assert_true(shader_interface_of(test->program)->discards);
    assert_true(rig_run(test));
    for (int lane = 0; lane < REGISTER_LANES; lane++) {
        const bool is_dropped = lane % 16 == 2 || lane / 16 >= 9;
        assert_int_equal(test->outputs[FRAGMENT_DISCARDED][lane], is_dropped);
        assert_true(is_dropped || rig_color(test, 0, lane) == (float)(2 * (lane & 14) + 1));
    }
    rig_free(test);
}

static void test_a_branch_that_no_lane_takes_is_skipped(void **state) {
    (void)state;
    rig *test = with_grid(rig_of_fragment("uniform sampler2D t; void main() { color = a; if (a.y > "
                                          "7.0) color = textureLod(t, a.xy, 2.0); }"));
    assert_true(rig_run(test));
    assert_int_equal(test->lookup_count, 1);
    assert_true(rig_color(test, 3, 128) == 2 && rig_color(test, 3, 127) == 0);
    test->lane_count = 125;
    assert_true(rig_run(test));
    assert_int_equal(test->lookup_count, 0);
    rig_free(test);
}

static void test_lookups(void **state) {
    (void)state;
    EXPECT("uniform sampler2D t[3]; float f(int x, int y) { return textureLod(t[x], vec2(0), "
           "1.0).z; }",
           held(x, 0, 2));
    EXPECT("uniform sampler2D t; float g(sampler2D u, float x) { return textureProjLod(u, vec3(x, "
           "0, 4), 0.0).x + textureLod(u, vec2(0), 0.0).z; }"
           "float f(int x, int y) { return g(t, float(4 * x)); }",
           x);
    EXPECT("uniform sampler2DArray t; float f(int x, int y) { ivec3 s = textureSize(t, x & 7); "
           "return float(s.x + 100 * s.y + 10000 * s.z); }",
           held(64 >> (x & 7), 1, 64) + 100 * held(32 >> (x & 7), 1, 32) + 40000);

    rig *test = rig_of_fragment("uniform sampler2D t; void main() { color.xy = textureOffset(t, "
                                "a.xy, ivec2(-3, 2), 1.5).xy; }");
    assert_true(rig_run(test));
    const shader_lookup *lookup = &test->last_lookup;
    assert_true(lookup->kind == LOOKUP_BY_STEPS && lookup->level && lookup->step_y[1] &&
                !lookup->results[2]);
    assert_true(lookup->offset[0] == -3 && lookup->offset[1] == 2);
    test->samplers[0].needs_level = false;
    shader_plan *plan = rig_plan(test);
    assert_int_equal(plan->input_count, 3); /* a.xy, and the depth */
    free(plan);
    assert_true(rig_run(test));
    assert_true(lookup->kind == LOOKUP_AT_LEVEL && !lookup->level && !lookup->step_x[0]);
    rig_free(test);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_branches),
        cmocka_unit_test(test_loops),
        cmocka_unit_test(test_arrays_and_structs),
        cmocka_unit_test(test_derivatives),
        cmocka_unit_test(test_discard),
        cmocka_unit_test(test_a_branch_that_no_lane_takes_is_skipped),
        cmocka_unit_test(test_lookups)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
