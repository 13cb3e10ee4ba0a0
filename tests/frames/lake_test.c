/* A lake's frame skips what the water buries, and what it does not reach. Asking for the ids turns
 * that off, so the two frames must agree. */
#include "support/support.h"

#include <stdio.h>

enum { LAKES = 40, LAYERS = TIDE_LAYER_COLOR | TIDE_LAYER_DEPTH };

__attribute__((format(printf, 4, 5))) static void set(tide_context *context, tide_scene *world,
                                                      const char *key, const char *format, ...) {
    char value[128];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(value, sizeof value, format, arguments);
    va_end(arguments);
    assert_ok(context, tide_scene_set(context, world, key, value));
}

static void vary_lake(tide_context *context, tide_scene *world, random_source *random) {
    const double x = random_range(random, -60, 60);
    const double y = random_range(random, 3, 90);
    set(context, world, "camera.position", "%f,%f,%f", x, y, random_range(random, 40, 160));
    set(context, world, "camera.up", "%f,1,0", random_range(random, -0.6, 0.6));
    set(context, world, "camera.fov_y", "%f", random_range(random, 15, 70));
    set(context, world, "lake.perturbation", "%f", random_range(random, 0, 6));
    set(context, world, "lake.shore_scale", "%f", random_range(random, 2, 200));
    set(context, world, "lake.reflection_fov", "%d", random_int(random, 0, 3) ? 0 : 60);
    set(context, world, "color_space", "%s", random_int(random, 0, 1) ? "gamma" : "linear");
}

/* Adds the pixels that the last pass shaded to the first count, and the others' to the second. */
static tide_frame *count_frame(tide_context *context, const tide_scene *world, unsigned layers,
                               double shaded[2]) {
    tide_frame *frame = tide_frame_create(layers);
    tide_frame_collect_statistics(frame, 1);
    assert_ok(context, tide_render(context, world, frame));
    for (int pass = 0, count = tide_frame_pass_count(frame); pass < count; pass++) {
        shaded[pass + 1 < count] += tide_frame_statistic(frame, pass, TIDE_STATISTIC_PIXELS_SHADED);
    }
    return frame;
}

static void skipped_work_changes_no_bit(void **state) {
    (void)state;
    random_source random = {17};
    tide_context *context = create_context();
    tide_scene *world = load_scene(context, "bench/scenes/planar-water.json");
    assert_ok(context, tide_scene_set_size(context, world, 610, 350));
    double skipping[2] = {0};
    double whole[2] = {0};
    for (int lake = 0; lake < LAKES; lake++) {
        vary_lake(context, world, &random);
        tide_frame *quick = count_frame(context, world, LAYERS, skipping);
        tide_frame *full = count_frame(context, world, LAYERS | TIDE_LAYER_IDS, whole);
        assert_same_frames(quick, full, "a random lake");
        tide_frame_free(quick);
        tide_frame_free(full);
    }
    assert_true(skipping[0] < 0.95 * whole[0] && skipping[1] < 0.95 * whole[1]);
    tide_scene_free(world);
    tide_context_free(context);
}

/* White bytes are NaN as floats, and a lookup at a picture's edge reads past it. */
static void an_earlier_frames_pictures_change_no_bit(void **state) {
    (void)state;
    random_source random = {18};
    for (int lake = 0; lake < 4; lake++) {
        tide_context *fresh = create_context();
        tide_context *used = create_context();
        tide_scene *white = load_scene(used, "bench/scenes/planar-water.json");
        set(used, white, "background", "#ffffff");
        set(used, white, "color_space", "gamma");
        set(used, white, "camera.target", "0,9000,0");
        tide_frame_free(render_frame(used, white, LAYERS));

        tide_scene *world = load_scene(used, "bench/scenes/planar-water.json");
        assert_ok(used, tide_scene_set_size(used, world, 128 + 5 * lake, 64 + 9 * lake));
        vary_lake(used, world, &random);
        set(used, world, "color_space", "linear");
        set(used, world, "lake.perturbation", "40");
        tide_frame *first = render_frame(fresh, world, LAYERS);
        tide_frame *later = render_frame(used, world, LAYERS);
        assert_same_frames(first, later, "a lake after a white frame");
        tide_frame_free(first);
        tide_frame_free(later);
        tide_scene_free(white);
        tide_scene_free(world);
        tide_context_free(fresh);
        tide_context_free(used);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(skipped_work_changes_no_bit),
                                       cmocka_unit_test(an_earlier_frames_pictures_change_no_bit)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
