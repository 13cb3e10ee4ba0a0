/* Frames that other renderers drew: every correct one passes, and every wrong one fails. */
#include "verdict/checked_scene.h"

#include "api/context.h"
#include "check/verdict/pixel_range.h"

#include <glob.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { PATH_CAPACITY = 256 };

/* Returns how many frames there were. */
static size_t check_all(checked_scene *compared, const char *scene_path, const char *pattern,
                        tide_verdict expected) {
    char path[PATH_CAPACITY];
    (void)snprintf(path, sizeof path, "%.*s/%s", (int)(strrchr(scene_path, '/') - scene_path),
                   scene_path, pattern);
    glob_t frames = {0};
    (void)glob(path, GLOB_BRACE, NULL, &frames);
    const size_t count = frames.gl_pathc;
    for (size_t i = 0; i < count; i++) {
        const char *frame = frames.gl_pathv[i];
        (void)snprintf(path, sizeof path, "%.*s-depth.exr", (int)(strlen(frame) - 4), frame);
        assert_verdict(check_files(compared, frame, access(path, R_OK) == 0 ? path : NULL),
                       expected);
    }
    globfree(&frames);
    return count;
}

static size_t check_every_scene(const char *pattern, tide_verdict expected) {
    glob_t scenes;
    assert_int_equal(glob("tests/data/*/*/scene.json", 0, NULL, &scenes), 0);
    size_t count = 0;
    for (size_t i = 0; i < scenes.gl_pathc; i++) {
        checked_scene compared = {.context = create_context(), .capture = tide_capture_create()};
        compared.world = load_scene(compared.context, scenes.gl_pathv[i]);
        count += check_all(&compared, scenes.gl_pathv[i], pattern, expected);
        checked_close(&compared);
    }
    globfree(&scenes);
    return count;
}

static void correct_frames_pass(void **state) {
    (void)state;
    assert_true(check_every_scene("{godot,h100-*,llvmpipe}.png", TIDE_PASS) >= 25);
}

static void wrong_frames_fail(void **state) {
    (void)state;
    assert_true(check_every_scene("wrong/*.png", TIDE_FAIL) >= 42);
}

/* This pixel is explained only by a seeded trial, on a GPU other than the reference's. */
static void a_probe_allows_what_a_check_does(void **state) {
    (void)state;
    checked_scene compared = checked_open("godot/waterfall-messy", 640, 360, NULL);
    failure *error = &compared.context->error;
    picture frame;
    pixel_tolerance range;
    assert_true(picture_read(NULL, "tests/data/godot/waterfall-messy/h100-gl.png", ROLE_COLOR,
                             &frame, error));
    assert_true(tolerance_at(compared.context->renderer, compared.world, 178, 254, &range, error));
    for (int c = 0; c < 3; c++) {
        assert_in_range(((const uint8_t *)picture_row(&frame, 254))[4 * 178 + c], range.low[c],
                        range.high[c]);
    }
    picture_free(&frame);
    checked_close(&compared);
}

static void frames_of_other_scenes_fail(void **state) {
    (void)state;
    checked_scene compared = checked_open("godot/waterfall-clean", 640, 360, NULL);
    assert_verdict(check_files(&compared, "tests/data/godot/waterfall-messy/godot.png", NULL),
                   TIDE_FAIL);
    assert_verdict(check_files(&compared, "tests/data/godot/grass/godot.png", NULL), TIDE_FAIL);
    assert_verdict(check_files(&compared, "tests/data/godot/waterfall-clean/godot.png",
                               "tests/data/godot/waterfall-messy/godot-depth.exr"),
                   TIDE_FAIL);
    checked_close(&compared);
}

static void the_arithmetic_and_the_excuses_are_told(void **state) {
    (void)state;
    checked_scene compared = checked_open("gpu/grass", 640, 360, NULL);
    const finding *found = check_files(&compared, "tests/data/gpu/grass/llvmpipe.png", NULL);
    assert_string_equal(text_string(&found->gpu), "8-bit filter arithmetic");
    assert_in_range(found->marked[EXCUSE_FILTERING], 1000, 10000);
    assert_in_range(found->marked[EXCUSE_EDGE], 1, 500);
    assert_contains(text_string(&found->warnings[0]), "smoothstep");
    checked_close(&compared);

    compared = checked_open("gpu/waterfall", 640, 360, NULL);
    found = check_files(&compared, "tests/data/gpu/waterfall/h100-gl.png", NULL);
    assert_contains(text_string(&found->gpu), "8-bit weights in the bias table");
    found = check_files(&compared, "tests/data/gpu/waterfall/h100-d3d.png", NULL);
    assert_int_equal(found->gpu.length, 0);
    checked_close(&compared);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(correct_frames_pass),
                                       cmocka_unit_test(wrong_frames_fail),
                                       cmocka_unit_test(a_probe_allows_what_a_check_does),
                                       cmocka_unit_test(frames_of_other_scenes_fail),
                                       cmocka_unit_test(the_arithmetic_and_the_excuses_are_told)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
