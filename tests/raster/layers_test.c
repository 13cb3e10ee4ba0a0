/* The layers of a frame agree with one another, and regions with the whole. */
#include "raster/oracle.h"

#include <math.h>

#define ALBEDO 0.25, 0.5, 0.75

/* A tilted floor, a lake and a waterfall, under a sky and with shadows. */
static scene *landscape(const char *color_space) {
    texture *map = texture_create(2, 1, 1, 8);
    assert_non_null(map);
    ((uint8_t *)map->texels)[0] = 200;
    name_texture("map", map);
    return parse_scene(
        "'color_space': '%s', 'sky': {'zenith': '#2050c0', 'horizon': '#c0d0e0', 'ground': "
        "'#403020'}, 'sun': {'direction': [-1, -2, -1], 'energy': 3, 'shadow': "
        "{'size': 128}}, 'objects': ["
        "{'stage': 'solid', 'params': {'albedo': [%g, %g, %g]}, 'mesh': {'plane': {'size': [9, 9], "
        "'vertices': [80, 40]}}, 'transform': {'position': [0, -1, -4], 'rotation': [0, 0, 30]}},"
        "{'stage': 'planar_water', 'params': {'offset_map': 'map'}, 'mesh': {'plane': {'size': "
        "[40, 40], 'vertices': [2, 2]}}, 'transform': {'position': [0, -1.5, 0]}},"
        "{'stage': 'waterfall', 'params': {'albedo': '#80a0ff80', 'amplitude': 2}, 'mesh': "
        "{'plane': {'size': [2, 4], 'vertices': [9, 9]}}, 'transform': {'position': [-1, 0, -3], "
        "'rotation': [70, 0, 0]}}]",
        color_space, ALBEDO);
}

static void check_color(const drawing *drawn, int i, bool linear) {
    for (int channel = 0; channel < 3; channel++) {
        const double light = clamp_double((double)drawn->linear[i][channel], 0, 1);
        const double level = 255 * (linear ? srgb_encode(light) : light);
        assert_near(drawn->levels[i][channel] / 256.0, level, 0.005);
        assert_near(drawn->color[i][channel], level, 0.503);
    }
    assert_true(drawn->color[i][3] == 255 && drawn->linear[i][3] == 1);
}

static void check_surface(const drawing *drawn, int i, bool linear) {
    const int row = i / WIDTH;
    const mesh_vertex seen =
        vertex_seen_at(&(random_source){0}, i % WIDTH + 0.5, row + 0.5, (double)drawn->depth[i]);
    const double albedo[] = {ALBEDO};
    const double normals[2][3] = {{-0.5, sqrt(0.75), 0}, {0, 1, 0}};
    const uint32_t object = drawn->ids[i].object;
    double length = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double normal = (double)drawn->normal[i][axis];
        length += normal * normal;
        assert_near((double)drawn->position[i][axis], (double)seen.position[axis],
                    1e-6 * (double)drawn->depth[i]);
        if (object < 2) {
            assert_near(normal, normals[object][axis], 1e-3);
        }
        if (object == 0) {
            assert_near((double)drawn->unlit[i][axis],
                        linear ? srgb_decode(albedo[axis]) : albedo[axis], 1e-7);
        }
    }
    assert_near(length, 1, 1e-6);
    assert_true(drawn->unlit[i][3] == 1 && drawn->normal[i][3] == 1 && drawn->position[i][3] == 1);
}

static void layers_agree(void **state) {
    (void)state;
    for (int linear = 0; linear < 2; linear++) {
        const drawing *drawn = draw_every_way(landscape(linear ? "linear" : "gamma"));
        int pixels[4] = {0};
        for (int i = 0; i < PIXELS; i++) {
            const bool empty = drawn->ids[i].object == NOTHING;
            check_color(drawn, i, linear);
            assert_int_equal(drawn->depth[i] == (float)FAR, empty);
            for (int k = 0; empty && k < 4; k++) {
                assert_true(drawn->unlit[i][k] == 0 && drawn->normal[i][k] == 0 &&
                            drawn->position[i][k] == 0);
            }
            if (!empty) {
                check_surface(drawn, i, linear);
            }
            pixels[empty ? 3 : drawn->ids[i].object]++;
        }
        for (size_t i = 0; i < COUNT_OF(pixels); i++) {
            assert_true(pixels[i] > PIXELS / 50);
        }
    }
}

/* A region's water reads pixels, and its shadows have casters, from outside the region. */
static void regions_have_the_bits_of_the_whole_frame(void **state) {
    (void)state;
    static drawing part;
    random_source random = {1};
    const drawing *whole = draw_every_way(landscape("linear"));
    scene *world = landscape("linear");
    for (renderer *const *drawer = every_renderer(); *drawer; drawer++) {
        for (int run = 0; run < 8; run++) {
            pixel_region regions[2];
            frame_request request = request_every_layer(&part);
            request.regions = regions;
            request.region_count = 1 + run % 2;
            for (int i = 0; i < request.region_count; i++) {
                const int x = random_int(&random, 0, WIDTH - 1);
                const int y = random_int(&random, 0, HEIGHT - 1);
                regions[i] = (pixel_region){x, y, min_int(x + 1 + 9 * run, WIDTH),
                                            min_int(y + 1 + 5 * run, HEIGHT)};
            }
            draw_or_fail(*drawer, world, &request);
            for (int i = 0; i < request.region_count; i++) {
                assert_same_surfaces(&part, whole, regions[i]);
            }
        }
    }
    scene_free(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(layers_agree),
        cmocka_unit_test(regions_have_the_bits_of_the_whole_frame),
    };
    return cmocka_run_group_tests(tests, NULL, free_canvas);
}
