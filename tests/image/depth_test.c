#include "image/depth.h"
#include "support/support.h"

#include <math.h>

static void conventions_match_values_worked_by_hand(void **state) {
    (void)state;
    /* The top left pixel's ray is (-1.5, 0.5, -1). */
    const depth_camera camera = depth_camera_make(4, 2, 90, 1, 5);
    const double expected[DEPTH_CONVENTION_COUNT] = {2,     2 * sqrt(3.5), 0.625,
                                                     0.375, 0.25,          log(3) / log(6)};
    for (int convention = 0; convention < DEPTH_CONVENTION_COUNT; convention++) {
        const double stored = depth_from_view((tide_depth_convention)convention, &camera, 0, 0, 2);
        assert_true(fabs(stored - expected[convention]) < 1e-12);
    }
}

static void each_convention_leads_back_to_view_depth(void **state) {
    (void)state;
    random_source source = {2};
    for (int trial = 0; trial < 1000; trial++) {
        const tide_depth_convention convention =
            (tide_depth_convention)(trial % DEPTH_CONVENTION_COUNT);
        const double fov_y = random_range(&source, 5, 170);
        const double near = random_range(&source, 0.01, 2);
        const depth_camera camera =
            depth_camera_make(64, 36, fov_y, near, random_range(&source, 3, 5000));
        const int x = random_int(&source, 0, 63);
        const int y = random_int(&source, 0, 35);
        const double view = random_range(&source, camera.near, camera.far);
        const double stored = depth_from_view(convention, &camera, x, y, view);
        assert_true(fabs(depth_to_view(convention, &camera, x, y, stored) / view - 1) < 1e-9);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(conventions_match_values_worked_by_hand),
                                       cmocka_unit_test(each_convention_leads_back_to_view_depth)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
