/* Each sheet in features/ has a small shader on a ball in each of its cells, and Godot's frame of
 * it. A cell is judged alone, so that one feature cannot hide among the others. */
#include "support/support.h"

#include "base/failure.h"

#include <math.h>

/* A ball covers about 2,400 pixels. */
enum { CELL = 64, CELLS_ACROSS = 4, MOST_CELLS = 16, MOST_WRONG_PIXELS = 12, FAR = 16 };

static bool pixel_differs(const picture ours[2], const picture godots[2], int x, int y) {
    double a[4];
    double b[4];
    picture_pixel(&ours[0], x, y, a);
    picture_pixel(&godots[0], x, y, b);
    const double levels = 255 * fmax(fabs(a[0] - b[0]), fmax(fabs(a[1] - b[1]), fabs(a[2] - b[2])));
    picture_pixel(&ours[1], x, y, a);
    picture_pixel(&godots[1], x, y, b);
    return !(levels < 2.5 && fabs(a[0] - FAR * b[0]) < 0.001 * a[0]);
}

static const char *file_of(const char *sheet, const char *ending) {
    static char path[MESSAGE_CAPACITY];
    message_set(path, "tests/godot/features/%s%s", sheet, ending);
    return path;
}

static void sheet_matches_godot(void **state) {
    const char *sheet = *state;
    tide_context *context = create_context();
    tide_scene *world = load_scene(context, file_of(sheet, ".json"));
    tide_frame *frame = render_frame(context, world, TIDE_LAYER_COLOR | TIDE_LAYER_DEPTH);
    const picture ours[] = {frame_picture(frame, TIDE_LAYER_COLOR),
                            frame_picture(frame, TIDE_LAYER_DEPTH)};
    picture godots[2];
    godots[0] = read_picture(file_of(sheet, ".png"), ROLE_COLOR);
    godots[1] = read_picture(file_of(sheet, "-depth.png"), ROLE_DEPTH);
    assert_int_equal(ours[0].height, godots[0].height);
    int wrong[MOST_CELLS] = {0};
    for (int y = 0; y < ours[0].height; y++) {
        for (int x = 0; x < CELL * CELLS_ACROSS; x++) {
            wrong[y / CELL * CELLS_ACROSS + x / CELL] += pixel_differs(ours, godots, x, y);
        }
    }
    for (int cell = 0; cell < MOST_CELLS; cell++) {
        if (wrong[cell] > MOST_WRONG_PIXELS) {
            fail_msg("%s: %d pixels of shader %d differ", sheet, wrong[cell], cell + 1);
        }
    }
    picture_free(&godots[0]);
    picture_free(&godots[1]);
    tide_frame_free(frame);
    tide_scene_free(world);
    tide_context_free(context);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test_prestate(sheet_matches_godot, "language"),
                                       cmocka_unit_test_prestate(sheet_matches_godot, "vertices"),
                                       cmocka_unit_test_prestate(sheet_matches_godot, "material"),
                                       cmocka_unit_test_prestate(sheet_matches_godot, "passes"),
                                       cmocka_unit_test_prestate(sheet_matches_godot, "corners")};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
