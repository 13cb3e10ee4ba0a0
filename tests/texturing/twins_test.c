/* Each effect's twin in GLSL draws what the effect does. */
#include "base/maths.h"
#include "scene/scene.h"
#include "support/support.h"

#include <glob.h>

/* A shader's mip level comes from differences between pixels, and a built-in stage's from exact
 * derivatives. In a much smaller frame that alone moves over 0.1% of the ripples. */
enum { WIDTH = 960, HEIGHT = 540 };

/* It frees the scene. */
static void check_scene(tide_context *context, tide_scene *world, const char *path) {
    assert_ok(context, tide_scene_set_size(context, world, WIDTH, HEIGHT));
    tide_frame *native = render_frame(context, world, TIDE_LAYER_COLOR);
    assert_ok(context, tide_scene_use_twins(context, world));
    tide_frame *text = render_frame(context, world, TIDE_LAYER_COLOR);
    const picture first = frame_picture(native, TIDE_LAYER_COLOR);
    const picture second = frame_picture(text, TIDE_LAYER_COLOR);
    const size_t off = count_color_differences(&first, &second, 1);
    if (off > WIDTH * HEIGHT / 1000) {
        fail_msg("%s: %zu pixels are off by more than a level", path, off);
    }
    bool has_twin = false;
    for (int i = 0; i < world->object_count; i++) {
        has_twin |= world->objects[i].text != NULL;
    }
    assert_true(has_twin);
    tide_frame_free(native);
    tide_frame_free(text);
    tide_scene_free(world);
}

static void check_scenes(void **state) {
    tide_context *context = create_context();
    glob_t found;
    assert_int_equal(glob(*state, 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        check_scene(context, load_scene(context, found.gl_pathv[i]), found.gl_pathv[i]);
    }
    globfree(&found);
    tide_context_free(context);
}

static void with_alpha_to_coverage(void **state) {
    (void)state;
    const char *path = "tests/model/features/cut-outs.json";
    tide_context *context = create_context();
    tide_scene *world = load_scene(context, path);
    assert_ok(context, tide_scene_set(context, world, "samples", "4"));
    assert_ok(context, tide_scene_set(context, world, "tufts.alpha_to_coverage", "true"));
    check_scene(context, world, path);
    tide_context_free(context);
}

int main(void) {
    static char benchmark[] = "bench/scenes/*.json";
    static char features[] = "tests/model/features/*.json";
    const struct CMUnitTest tests[] = {
        {"on the benchmark's scenes", check_scenes, .initial_state = benchmark},
        {"with every feature", check_scenes, .initial_state = features},
        cmocka_unit_test(with_alpha_to_coverage),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
