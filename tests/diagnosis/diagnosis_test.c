/* Mistakes are planted by editing a scene or its pixels, and checked from memory, as a program that
 * uses the library would. captures_test.sh covers the mistakes of real ports. */
#include "support/support.h"

#include "base/maths.h"

#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 160, HEIGHT = 90, PIXELS = WIDTH * HEIGHT };

static const char sea_scene[] = "tests/reports/scene.json";
static const char fall_scene[] = "tests/diagnosis/fall.json";
static const char lawn_scene[] = "tests/diagnosis/lawn.json";

typedef struct {
    uint8_t color[HEIGHT][WIDTH][4];
    float depth[HEIGHT][WIDTH];
    bool has_depth;
} port_frame;

/* Each of `edits` is "KEY=VALUE", and they are separated by spaces. */
static tide_scene *load_edited(tide_context *context, const char *path, const char *edits) {
    tide_scene *world = load_scene(context, path);
    char *words = strdup(edits);
    for (char *rest = words; rest && *rest;) {
        char *value = strsep(&rest, " ");
        const char *key = strsep(&value, "=");
        assert_ok(context, tide_scene_set(context, world, key, value));
    }
    free(words);
    return world;
}

static void draw_into(const char *path, const char *edits, tide_depth_convention convention,
                      void *color, void *depth, size_t width, size_t height) {
    tide_context *context = create_context();
    tide_scene *world = load_edited(context, path, edits);
    tide_frame *frame = tide_frame_create(0);
    const size_t size = width * height * 4;
    assert_ok(context, tide_frame_attach(context, frame, TIDE_LAYER_COLOR, color, width * 4, size));
    if (depth) {
        assert_ok(context,
                  tide_frame_attach(context, frame, TIDE_LAYER_DEPTH, depth, width * 4, size));
    }
    assert_ok(context, tide_frame_set_depth_convention(context, frame, convention));
    assert_ok(context, tide_render(context, world, frame));
    tide_frame_free(frame);
    tide_scene_free(world);
    tide_context_free(context);
}

static void draw(port_frame *port, const char *path, const char *edits) {
    draw_into(path, edits, TIDE_DEPTH_VIEW, port->color, port->depth, WIDTH, HEIGHT);
    port->has_depth = false;
}

typedef struct {
    int calls, done, total;
} progress_seen;

static void note_progress(void *user, const char *task, int done, int total) {
    progress_seen *seen = user;
    assert_string_equal(task, "diagnosing");
    assert_in_range(done, 0, total);
    *seen = (progress_seen){seen->calls + 1, done, total};
}

/* The JSON report of a check that must fail. */
static json_t *check(const port_frame *port, const char *path, unsigned flags, int threads) {
    tide_context *context = create_context();
    tide_scene *world = load_scene(context, path);
    tide_capture *capture = tide_capture_create();
    tide_report *report = tide_report_create(flags);
    progress_seen seen = {0};
    tide_context_on_progress(context, note_progress, &seen);
    assert_ok(context, tide_context_set_threads(context, threads));
    assert_ok(context, tide_capture_set_memory(context, capture, TIDE_CAPTURE_COLOR, port->color,
                                               sizeof port->color));
    assert_ok(context,
              tide_capture_set_layout(context, capture, TIDE_CAPTURE_COLOR, "rgba8", 0, 0, 0));
    if (port->has_depth) {
        assert_ok(context, tide_capture_set_memory(context, capture, TIDE_CAPTURE_DEPTH,
                                                   port->depth, sizeof port->depth));
        assert_ok(context,
                  tide_capture_set_layout(context, capture, TIDE_CAPTURE_DEPTH, "r32f", 0, 0, 0));
    }
    assert_ok(context, tide_check(context, world, capture, report));
    assert_int_equal(tide_report_verdict(report), TIDE_FAIL);
    assert_int_equal(seen.calls > 0, !(flags & TIDE_REPORT_NO_DIAGNOSIS));
    assert_int_equal(seen.done, seen.total);

    const char *words = NULL;
    assert_ok(context, tide_report_encode(context, report, TIDE_REPORT_JSON, &words, NULL));
    json_t *result = json_loads(words, 0, NULL);
    assert_string_equal(json_string_value(json_object_get(result, "cause")),
                        tide_finding_cause(report, 0));
    tide_report_free(report);
    tide_capture_free(capture);
    tide_scene_free(world);
    tide_context_free(context);
    return result;
}

/* `expected` is part of "cause in fault: explanation." */
static void assert_diagnosis(const port_frame *port, const char *path, const char *expected) {
    json_t *report = check(port, path, 0, 1);
    char said[1024];
    (void)snprintf(said, sizeof said, "%s in %s: %s.",
                   json_string_value(json_object_get(report, "cause")),
                   json_string_value(json_object_get(report, "fault")),
                   json_string_value(json_object_get(report, "explanation")));
    json_decref(report);
    assert_contains(said, expected);
}

static void assert_edits_are_found(const char *path, const char *const (*cases)[2], size_t count) {
    port_frame port;
    for (size_t i = 0; i < count; i++) {
        draw(&port, path, cases[i][0]);
        assert_diagnosis(&port, path, cases[i][1]);
    }
}

static void what_engines_do_to_a_frame_is_named(void **state) {
    (void)state;
    static port_frame right;
    static port_frame port;
    draw(&right, sea_scene, "");
    uint8_t(*const from)[4] = (void *)right.color;
    uint8_t(*const to)[4] = (void *)port.color;
    random_source source = {3};

    port = right;
    for (int i = 0; i < PIXELS; i++) {
        const int noise = random_int(&source, 0, 3) == 0 ? 2 * random_int(&source, 0, 1) - 1 : 0;
        to[i][1] = (uint8_t)min_int(from[i][1] + noise, 255);
    }
    assert_diagnosis(&port, sea_scene, "dithered in capture");

    port = right;
    for (int i = PIXELS / 2; i < PIXELS; i++) {
        for (int c = 0; c < 4; c++) {
            to[i][c] = (uint8_t)((from[i][c] * 160 + 127) / 255);
        }
    }
    assert_diagnosis(&port, sea_scene, "premultiplied_alpha in capture");

    static const double to_p3[3][3] = {
        {0.8225, 0.1775, 0}, {0.0332, 0.9668, 0}, {0.0171, 0.0724, 0.9105}};
    port = right;
    for (int i = 0; i < 3 * PIXELS; i++) {
        const int pixel = i / 3;
        double light = 0;
        for (int c = 0; c < 3; c++) {
            light += to_p3[i % 3][c] * srgb_decode(from[pixel][c] / 255.0);
        }
        to[pixel][i % 3] = (uint8_t)(255 * srgb_encode(light) + 0.5);
    }
    assert_diagnosis(&port, sea_scene,
                     "wide_gamut in shading: the frame was converted to Display P3");
}

static void values_are_fitted(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"time=2.0166666667", "time in shape: time is 2.016667, the scene says 2 (1/60 s later)."},
        {"time=-2", "time is -2, the scene says 2 (4 s earlier)."},
        {"time=3.3", "time is 3.3, the scene says 2"},
        {"camera.fov_y=50.5", "fov in shape: camera.fov_y is 50.5, the scene says 50."},
        {"camera.fov_y=29.394957", "camera.fov_y is 29.4,"},
        {"sea.gravity=9.9", "parameter in shape: sea.gravity is 9.9, the scene says 9.8; the frame "
                            "is the same if instead time is 2.01,"},
        {"sea.waves[1].wavelength=6.5", "sea.waves[1].wavelength is 6.5, the scene says 6."},
        {"sea.waves[0].direction=1,-0.4",
         "sea.waves[0].direction is [1, -0.4], the scene says [1, 0.4]."},
        {"rock.albedo=#60a0a0",
         "parameter in shading: rock.albedo is #60a0a0, the scene says #a08060."},
        {"rock.unshaded=true", "rock.unshaded is true, the scene says false."},
        {"sun.energy=3.14159265", "light in shading: sun.energy is 3.141593, the scene says 1."},
        {"sun.direction=0.4,0.7,0.3", "light in shading: sun.direction is "},
        {"background=#000000", "background in shading: background is #000000"},
        {"camera.position=0,6.25,16", "camera in shape: camera.position is [0, 6.25, 16]"},
        {"rock.transform.position=2,1,1.5",
         "position in shape: rock.transform.position is [2, 1, 1.5]"}};
    assert_edits_are_found(sea_scene, cases, COUNT_OF(cases));
}

static void edits_of_the_scene_are_named(void **state) {
    (void)state;
    static const char *const at_sea[][2] = {
        {"color_space=gamma", "color_space in shading"},
        {"rock.albedo=0.81400,0.73719,0.64707", "colors_not_decoded in shading"},
        {"rock.transform=null", "transform_lost in shape: rock "},
        {"rock.transform.position=0,0,500", "object_missing in shape: rock "}};
    assert_edits_are_found(sea_scene, at_sea, COUNT_OF(at_sea));
    static const char *const on_land[][2] = {
        {"ground.albedo_texture.filter=nearest",
         "nearest_filter in shading: ground.albedo_texture is"},
        {"ground.albedo_texture.filter=linear", "mipmaps_missing in shading"},
        {"grass.wind_noise.wrap=clamp", "clamp_for_repeat in shape: grass.wind_noise is"},
        {"grass.instances=null", "instances_lost in shape"},
        {"sun.shadow=null", "shadows_missing in shading"}};
    assert_edits_are_found(lawn_scene, on_land, COUNT_OF(on_land));
}

/* The waterfall repeats every 2/3 s, and its time is also its global_time_offset. */
static void the_nearest_of_equal_times_is_named(void **state) {
    (void)state;
    static const char *const cases[][2] = {{"time=3.2", "time is 3.2, the scene says 3.5"},
                                           {"fall.flow_speed=1.6", "fall.flow_speed is 1.6,"}};
    assert_edits_are_found(fall_scene, cases, COUNT_OF(cases));
}

/* Another gravity draws the same frame, but a port that runs on its engine's clock is likelier. */
static void an_odd_time_is_still_named_time(void **state) {
    (void)state;
    port_frame port;
    draw(&port, sea_scene, "time=3.71");
    assert_diagnosis(&port, sea_scene, "time in shape: time is 3.7");
}

static void random_values_are_found(void **state) {
    (void)state;
    static const struct {
        const char *key;
        double low, high;
    } keys[] = {{"sea.waves[0].steepness", 0.35, 0.6},
                {"rock.metallic", 0.2, 1},
                {"sea.specular", 0.7, 1},
                {"camera.fov_y", 51, 70}};
    random_source source = {7};
    port_frame port;
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const double value = random_range(&source, keys[i].low, keys[i].high);
        char edit[64];
        (void)snprintf(edit, sizeof edit, "%s=%.9f", keys[i].key, value);
        draw(&port, sea_scene, edit);
        json_t *report = check(&port, sea_scene, 0, 1);
        const json_t *fit = json_object_get(report, "fit");
        assert_non_null(fit);
        assert_contains(keys[i].key, json_string_value(json_object_get(fit, "name")));
        assert_true(fabs(json_number_value(json_object_get(fit, "value")) / value - 1) < 0.02);
        json_decref(report);
    }
}

static void turn_upside_down(void *pixels) {
    uint32_t(*rows)[WIDTH] = pixels;
    for (int y = 0; y < HEIGHT / 2; y++) {
        uint32_t kept[WIDTH];
        memcpy(kept, rows[y], sizeof kept);
        memcpy(rows[y], rows[HEIGHT - 1 - y], sizeof kept);
        memcpy(rows[HEIGHT - 1 - y], kept, sizeof kept);
    }
}

static void apply_curve(port_frame *port, double (*curve)(double)) {
    uint8_t *bytes = (uint8_t *)port->color;
    for (size_t i = 0; i < sizeof port->color; i++) {
        bytes[i] = (uint8_t)round(255 * curve(bytes[i] / 255.0));
    }
}

static double reinhard(double encoded) {
    return encoded < 1 ? srgb_encode(srgb_decode(encoded) / (1 + srgb_decode(encoded))) : 1;
}

static void edits_of_the_picture_are_named(void **state) {
    (void)state;
    port_frame right;
    draw(&right, sea_scene, "");
    port_frame port = right;
    apply_curve(&port, srgb_encode);
    assert_diagnosis(&port, sea_scene, "encoded_twice in shading");
    port = right;
    apply_curve(&port, reinhard);
    assert_diagnosis(&port, sea_scene, "tone_mapped in shading");
    for (int i = 0; i < PIXELS; i++) {
        memcpy(port.color[i / WIDTH][i % WIDTH], right.color[i / WIDTH][WIDTH - 1 - i % WIDTH], 4);
    }
    assert_diagnosis(&port, sea_scene, "frame_mirrored in capture");
    for (int i = 0; i < PIXELS; i++) {
        memcpy(port.color[i / WIDTH][i % WIDTH], right.color[i / WIDTH][max_int(i % WIDTH - 1, 0)],
               4);
    }
    assert_diagnosis(&port, sea_scene, "pixel_shift in shape: the picture is shifted 1 px right");
}

static void a_scaled_down_frame_is_antialiased(void **state) {
    (void)state;
    static uint8_t large[2 * HEIGHT][2 * WIDTH][4];
    draw_into(sea_scene, "size=320,180", TIDE_DEPTH_VIEW, large, NULL, (size_t)2 * WIDTH,
              (size_t)2 * HEIGHT);
    port_frame port = {0};
    for (int i = 0; i < PIXELS * 4; i++) {
        const int x = i / 4 % WIDTH * 2;
        const int y = i / 4 / WIDTH * 2;
        const int c = i % 4;
        port.color[y / 2][x / 2][c] = (uint8_t)((large[y][x][c] + large[y][x + 1][c] +
                                                 large[y + 1][x][c] + large[y + 1][x + 1][c] + 2) /
                                                4);
    }
    assert_diagnosis(&port, sea_scene, "antialiased in capture");
}

static void depth_conventions_are_named(void **state) {
    (void)state;
    port_frame port = {.has_depth = true};
    for (tide_depth_convention stored = TIDE_DEPTH_DISTANCE; tide_depth_convention_name(stored);
         stored++) {
        draw_into(sea_scene, "", stored, port.color, port.depth, WIDTH, HEIGHT);
        char expected[128];
        (void)snprintf(
            expected, sizeof expected,
            "depth_convention in capture: the depth's convention is %s, but it was read as view.",
            tide_depth_convention_name(stored));
        assert_diagnosis(&port, sea_scene, expected);
    }
    draw_into(sea_scene, "", TIDE_DEPTH_DISTANCE, port.color, port.depth, WIDTH, HEIGHT);
    for (int i = 0; i < PIXELS; i++) {
        port.depth[i / WIDTH][i % WIDTH] /= 100;
    }
    assert_diagnosis(&port, sea_scene, "convention is distance divided by far");
}

static void depth_without_the_waterfall_is_named(void **state) {
    (void)state;
    port_frame port;
    port_frame without;
    draw(&port, fall_scene, "");
    draw(&without, fall_scene, "fall.transform.position=0,0,500");
    memcpy(port.depth, without.depth, sizeof port.depth);
    port.has_depth = without.has_depth = true;
    assert_diagnosis(&port, fall_scene, "depth_before_blending in capture");
    assert_diagnosis(&without, fall_scene, "object_missing in shape: fall ");
}

static void two_mistakes_are_both_named(void **state) {
    (void)state;
    port_frame port;
    draw(&port, sea_scene, "time=2.1");
    turn_upside_down(port.color);
    turn_upside_down(port.depth);
    port.has_depth = true;
    assert_diagnosis(&port, sea_scene, "also time is 2.1,");
    draw(&port, sea_scene, "rock.metallic=1");
    apply_curve(&port, srgb_decode);
    assert_diagnosis(&port, sea_scene, "never encoded to sRGB; also rock.metallic is 1,");
}

static void what_nothing_explains_is_unknown(void **state) {
    (void)state;
    port_frame port;
    draw(&port, sea_scene, "");
    for (int i = 0; i < 36; i++) {
        port.color[70 + i / 6][20 + i % 6][0] ^= 0x40;
    }
    assert_diagnosis(&port, sea_scene, "unknown in ");
    json_t *report = check(&port, sea_scene, TIDE_REPORT_NO_DIAGNOSIS, 1);
    json_t *where =
        json_loads("[{\"name\": \"sea\", \"wrong\": 36, \"box\": [20, 70, 6, 6]}]", 0, NULL);
    assert_true(json_equal(json_object_get(report, "objects"), where));
    json_decref(where);
    json_decref(report);

    /* No dial turns a mesh or adds a wave. */
    draw(&port, sea_scene, "sea.mesh.plane.vertices=33,33");
    assert_diagnosis(&port, sea_scene, "unknown in ");
    draw(&port, sea_scene, "rock.transform.scale=1,1.2,1");
    assert_diagnosis(&port, sea_scene, "unknown in shape");
}

static void the_answer_does_not_depend_on_threads(void **state) {
    (void)state;
    port_frame port;
    draw(&port, sea_scene, "camera.fov_y=51.2345");
    json_t *alone = check(&port, sea_scene, 0, 1);
    json_t *together = check(&port, sea_scene, 0, 3);
    assert_true(json_equal(alone, together));
    json_decref(alone);
    json_decref(together);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(values_are_fitted),
                                       cmocka_unit_test(what_engines_do_to_a_frame_is_named),
                                       cmocka_unit_test(edits_of_the_scene_are_named),
                                       cmocka_unit_test(the_nearest_of_equal_times_is_named),
                                       cmocka_unit_test(an_odd_time_is_still_named_time),
                                       cmocka_unit_test(random_values_are_found),
                                       cmocka_unit_test(edits_of_the_picture_are_named),
                                       cmocka_unit_test(a_scaled_down_frame_is_antialiased),
                                       cmocka_unit_test(depth_conventions_are_named),
                                       cmocka_unit_test(depth_without_the_waterfall_is_named),
                                       cmocka_unit_test(two_mistakes_are_both_named),
                                       cmocka_unit_test(what_nothing_explains_is_unknown),
                                       cmocka_unit_test(the_answer_does_not_depend_on_threads)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
