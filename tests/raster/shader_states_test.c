/* What becomes of a user's shader's fragments: discarding, depth, blending, and later passes. */
#include "raster/canvas.h"
#include "scene/load.h"

#include <math.h>

/* A wall that fills the picture, at a depth; and the same with a shader and its states. */
#define WALL_AT(depth)                                                                \
    "'mesh': {'plane': {'size': [99, 99]}}, 'transform': {'position': [0, 0, -" depth \
    "], 'rotation': [90, 0, 0]}"
#define GREY_WALL \
    "{'stage': 'solid', 'params': {'unshaded': true, 'albedo': [0.5, 0.5, 0.5]}, " WALL_AT("4") "}"
#define SHADED_WALL(states, depth) \
    "{'shader': {'vertex': 'v', 'fragment': 'f'" states "}, " WALL_AT(depth) "}"

enum { MIDDLE = HEIGHT / 2 * WIDTH + WIDTH / 2 };

static void each_blend_has_its_formula(void **state) {
    (void)state;
    static const struct {
        const char *name;
        float red;
    } blends[] = {{"none", 0.75f},  {"alpha", 0.5625f},    {"premultiplied", 1.125f},
                  {"add", 0.6875f}, {"subtract", 0.3125f}, {"multiply", 0.375f}};
    name_shader("", "", "color = vec4(0.75, 0, 0, 0.25);");
    for (size_t i = 0; i < COUNT_OF(blends); i++) {
        const drawing *drawn = draw_every_way(
            parse_scene(GAMMA "'objects': [" SHADED_WALL(", 'blend': '%s'", "2") ", " GREY_WALL "]",
                        blends[i].name));
        assert_near(drawn->linear[MIDDLE][0], blends[i].red, 0);
    }
}

/* The shader puts the picture's thirds before, on and behind a wall of its own. */
static void each_depth_test_passes_what_it_names(void **state) {
    (void)state;
    static const char *const tests[] = {
        "never", "less", "equal", "less_or_equal", "greater", "not_equal", "greater_or_equal",
        "always"};
    name_shader("uniform float mark;", "",
                "gl_FragDepth = 0.5 + 0.25 * mark * (floor(gl_FragCoord.x / 68.0) - 1.0);"
                "color = vec4(mark, 0, 0, 1);");
    for (int i = 0; i < 16; i++) {
        const int test = i / 2;
        const bool writes = i % 2;
        const drawing *drawn = draw_every_way(parse_scene(
            "'objects': [" SHADED_WALL(
                "", "2") ", {'shader': {'vertex': 'v', 'fragment': 'f', "
                         "'depth_test': '%s', 'depth_write': %s}, 'params': {'mark': 1}, " WALL_AT(
                             "3") "}]",
            tests[test], writes ? "true" : "false"));
        for (int third = 0; third < 3; third++) {
            const int pixel = 9 * WIDTH + 68 * third + 5;
            const bool passes = test >> third & 1;
            const double window = 0.5 + (passes && writes ? 0.25 * (third - 1) : 0);
            assert_near(drawn->linear[pixel][0], passes, 0);
            assert_near(drawn->depth[pixel], 1 / (1 / NEAR - window * (1 / NEAR - 1 / FAR)), 1e-5);
        }
    }
}

static void of_equal_depths_less_keeps_the_first(void **state) {
    (void)state;
    name_shader(
        "#ifdef VERTEX\nin mat4 instanceMatrix;\n#endif\nflat VARYING int own;",
        "gl_Position = projectionMatrix * modelViewMatrix * instanceMatrix * vec4(position, 1);"
        "own = gl_InstanceID;",
        "color = vec4(own, 0, 0, 1);");
    for (int last = 0; last < 2; last++) {
        const drawing *drawn = draw_every_way(parse_scene(
            "'objects': [{'shader': {'vertex': 'v', 'fragment': 'f', 'depth_test': '%s'}, "
            "'instances': [{}, {}, {}, {}, {}, {}, {}, {}, {}, {}], " WALL_AT("2") "}]",
            last ? "less_or_equal" : "less"));
        assert_near(drawn->linear[MIDDLE][0], 9 * last, 0);
    }
}

static void a_discarded_fragment_leaves_colour_and_depth(void **state) {
    (void)state;
    name_shader("", "", "if (int(gl_FragCoord.x) % 3 == 0) discard; color = vec4(1);");
    for (int blended = 0; blended < 2; blended++) {
        const drawing *drawn = draw_every_way(
            parse_scene(GAMMA "'objects': [" SHADED_WALL(", 'blend': '%s'", "2") ", " GREY_WALL "]",
                        blended ? "alpha" : "none"));
        for (int pixel = 0; pixel < PIXELS; pixel++) {
            const bool discarded = pixel % WIDTH % 3 == 0;
            assert_near(drawn->linear[pixel][0], discarded ? 0.5f : 1, 0);
            assert_near(drawn->depth[pixel], discarded ? 4 : 2, 1e-5);
        }
    }
}

/* As full-screen effects and skies are drawn. */
static void a_clip_position_may_lie_on_either_end_of_the_range(void **state) {
    (void)state;
    static const struct {
        const char *conventions;
        int near, far;
    } ranges[] = {{"opengl", -1, 1}, {"direct3d", 0, 1}, {"godot", 1, 0}};
    name_shader("uniform float z;", "gl_Position = vec4(position.xz, z, 1);", "color = vec4(1);");
    for (int i = 0; i < 12; i++) {
        const int api = i / 4;
        /* Before the range, at its two ends, and beyond it. */
        const double share = (const double[]){-0.001, 0, 1, 1.001}[i % 4];
        const double near = ranges[api].near;
        const drawing *drawn = draw_every_way(
            parse_scene("'objects': [{'shader': {'vertex': 'v', 'fragment': 'f', 'cull': 'none', "
                        "'conventions': "
                        "'%s'}, 'params': {'z': %g}, 'mesh': {'plane': {'size': [2, 2]}}}]",
                        ranges[api].conventions, near + share * (ranges[api].far - near)));
        for (int pixel = 0; pixel < PIXELS; pixel++) {
            assert_near(drawn->linear[pixel][0], share == 0 || share == 1, 0);
        }
        assert_near(drawn->depth[MIDDLE], share == 0 ? NEAR : FAR, 1e-4);
    }
}

static void a_sky_on_the_far_plane_is_whole_where_it_is_clipped(void **state) {
    (void)state;
    name_shader("", "gl_Position = gl_Position.xyww;", "color = vec4(1);");
    const drawing *drawn = draw_every_way(parse_scene(
        "'objects': [{'shader': {'vertex': 'v', 'fragment': 'f', 'cull': 'none'}, 'mesh': "
        "{'box': {'size': [9, 9, 9]}}, 'transform': {'position': [1, 2, 1], 'rotation': [20, 35, "
        "0]}}]"));
    for (int pixel = 0; pixel < PIXELS; pixel++) {
        assert_near(drawn->linear[pixel][0], 1, 0);
    }
}

static void the_screen_and_its_depth_are_the_opaque_objects(void **state) {
    (void)state;
    name_shader("uniform sampler2D tide_screenTexture, tide_depthTexture;"
                "uniform mat4 tide_inverseProjectionMatrix; uniform vec2 tide_resolution;",
                "",
                "vec2 at = gl_FragCoord.xy / tide_resolution;"
                "float z = texture(tide_depthTexture, at).r * 2.0 - 1.0;"
                "vec4 seen = tide_inverseProjectionMatrix * vec4(0, 0, z, 1);"
                "color = vec4(textureLod(tide_screenTexture, at, 0.0).r, -seen.z / seen.w, 1, 1);");
    for (int samples = 1; samples <= 4; samples += 3) {
        const drawing *drawn = draw_every_way(parse_scene(
            GAMMA "'samples': %d, 'objects': [" SHADED_WALL("", "2") ", " GREY_WALL "]", samples));
        assert_near(drawn->linear[MIDDLE][0], 0.5, 1 / 255.0);
        assert_near(drawn->linear[MIDDLE][1], 4, 1e-4);
        assert_near(drawn->linear[MIDDLE][2], 1, 0);
    }
}

/* It hides a blended wall that is drawn before it. */
static void a_prepass_writes_depth_first(void **state) {
    (void)state;
    name_shader("", "", "color = vec4(0.25);");
    for (int prepass = 0; prepass < 2; prepass++) {
        const drawing *drawn = draw_every_way(parse_scene(
            GAMMA "'objects': [" SHADED_WALL(", 'blend': 'premultiplied'", "3") ", " SHADED_WALL(
                ", 'blend': 'premultiplied', 'depth_prepass': %s", "2") "]",
            prepass ? "true" : "false"));
        assert_near(drawn->linear[MIDDLE][0], prepass ? 0.25f : 0.4375f, 0);
    }
}

/* The caster is behind the camera, and the shader cuts away the half of it on the left. */
static void a_shadow_has_the_shape_that_the_shader_leaves(void **state) {
    (void)state;
    name_shader("VARYING float across;", "across = position.x;",
                "if (across < 0.0) discard; color = vec4(1);");
    for (int casts = 0; casts < 2; casts++) {
        const drawing *drawn = draw_every_way(parse_scene(
            "'sun': {'direction': [0, 0, -1], 'shadow': {'size': 128, 'extent': 20}}, 'objects': ["
            "{'stage': 'solid', " WALL_AT("4") "}, {'shader': {'vertex': 'v', 'fragment': 'f', "
                                               "'shadows': %s}, 'mesh': {'plane': {'size': [99, "
                                               "99]}}, 'transform': {'position': "
                                               "[0, 0, 3], 'rotation': [90, 0, 0]}}]",
            casts ? "true" : "false"));
        assert_true(drawn->linear[MIDDLE - 20][0] > 0.5f);
        assert_int_equal(drawn->linear[MIDDLE + 20][0] > 0, !casts);
    }
}

static void a_loop_that_never_ends_is_an_error(void **state) {
    (void)state;
    static drawing drawn;
    name_shader("", "", "float x = gl_FragCoord.x; while (x > 0.0) x += 1.0; color = vec4(x);");
    scene *world = parse_scene("'objects': [" SHADED_WALL("", "2") "]");
    const frame_request request = request_every_layer(&drawn);
    failure error = {0};
    assert_false(renderer_draw(every_renderer()[0], world, &request, &error));
    assert_int_equal(error.status, TIDE_ERROR_LIMIT);
    assert_contains(error.message, "f:5: a loop");
    scene_free(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_blend_has_its_formula),
        cmocka_unit_test(each_depth_test_passes_what_it_names),
        cmocka_unit_test(of_equal_depths_less_keeps_the_first),
        cmocka_unit_test(a_discarded_fragment_leaves_colour_and_depth),
        cmocka_unit_test(a_clip_position_may_lie_on_either_end_of_the_range),
        cmocka_unit_test(a_sky_on_the_far_plane_is_whole_where_it_is_clipped),
        cmocka_unit_test(the_screen_and_its_depth_are_the_opaque_objects),
        cmocka_unit_test(a_prepass_writes_depth_first),
        cmocka_unit_test(a_shadow_has_the_shape_that_the_shader_leaves),
        cmocka_unit_test(a_loop_that_never_ends_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, free_canvas);
}
