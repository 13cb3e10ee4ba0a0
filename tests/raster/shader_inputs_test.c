/* What a user's shader is given: attributes, varyings and their derivatives. */
#include "raster/oracle.h"
#include "scene/shaders/compiled_text.h"

#include <math.h>
#include <string.h>

#define SHADER "'shader': {'vertex': 'v', 'fragment': 'f', 'cull': 'none'}"

/* Large triangles at any depth, many of which reach behind the camera. */
static void name_wild_triangles(uint64_t seed) {
    enum { COUNT = 12 };
    random_source random = {seed};
    mesh *shape = mesh_create(3 * COUNT, COUNT);
    for (uint32_t i = 0; i < shape->vertex_count; i++) {
        shape->vertices[i] = (mesh_vertex){.position = {(float)random_range(&random, -9, 9),
                                                        (float)random_range(&random, -9, 9),
                                                        (float)random_range(&random, -12, 4)}};
        shape->indices[i] = i;
    }
    name_mesh("wild", shape);
}

static void a_shader_covers_what_a_built_in_stage_does(void **state) {
    (void)state;
    static flat_triangle triangles[2000];
    random_source random = {1};
    const int count = (int)COUNT_OF(triangles);
    for (int i = 0; i < count; i++) {
        const int size = SUBPIXEL << i % 6;
        triangles[i] = random_triangle(&random, WHOLE_FRAME, size, size, 1);
    }
    name_mesh("flat", mesh_of_triangles(&random, triangles, count));
    name_shader("", "", "color = vec4(gl_PrimitiveID, 0, 0, 1);");
    const drawing *drawn = draw_every_way(
        parse_scene("'objects': [{'shader': {'vertex': 'v', 'fragment': 'f'}, 'mesh': 'flat'}]"));
    const uint32_t *expected = expected_triangles(triangles, count);
    for (int pixel = 0; pixel < PIXELS; pixel++) {
        assert_int_equal(drawn->ids[pixel].triangle, expected[pixel]);
        assert_near(drawn->linear[pixel][0], expected[pixel] == NOTHING ? 0 : expected[pixel], 0);
    }
}

/* The last of 32 vectors is the position, and the others must reach the fragment too. */
static void varyings_are_perspective_correct_through_clipping(void **state) {
    (void)state;
    name_shader(
        "VARYING vec4 many[32];",
        "for (int i = 0; i < 32; i++) many[i] = vec4(position + float(31 - i), position.x);",
        "vec4 off = vec4(0); for (int i = 0; i < 31; i++) off += many[i] - many[31];"
        "color = vec4(many[31].xyz + off.xyz - off.w - 496.0 + 20.0, 1);");
    for (uint64_t seed = 0; seed < 3; seed++) {
        name_wild_triangles(seed);
        const drawing *drawn =
            draw_every_way(parse_scene("'objects': [{" SHADER ", 'mesh': 'wild'}]"));
        int seen = 0;
        for (int pixel = 0; pixel < PIXELS; pixel++) {
            for (int axis = 0; drawn->ids[pixel].object == 0 && axis < 3; axis++, seen++) {
                assert_near(drawn->linear[pixel][axis], 20 + (double)drawn->position[pixel][axis],
                            0.01);
            }
        }
        assert_true(seen > PIXELS / 2);
    }
}

static void flat_and_screen_varyings_survive_clipping(void **state) {
    (void)state;
    name_wild_triangles(4);
    name_shader("flat VARYING int corner; noperspective VARYING float across;",
                "corner = gl_VertexID; across = gl_Position.x / gl_Position.w;",
                "color = vec4(corner, (across + 1.0) / 2.0, 1.0 / gl_FragCoord.w, 1);");
    for (int last = 0; last < 2; last++) {
        const drawing *drawn = draw_every_way(
            parse_scene("'objects': [{'shader': {'vertex': 'v', 'fragment': 'f', 'cull': 'none', "
                        "'conventions': '%s'}, 'mesh': 'wild'}]",
                        last ? "opengl" : "vulkan"));
        for (int pixel = 0; pixel < PIXELS; pixel++) {
            if (drawn->ids[pixel].object == 0) {
                assert_near(drawn->linear[pixel][0], 3.0 * drawn->ids[pixel].triangle + 2 * last,
                            0);
                assert_near(drawn->linear[pixel][1], (pixel % WIDTH + 0.5) / WIDTH, 1e-3);
                assert_near(drawn->linear[pixel][2], (double)drawn->depth[pixel], 1e-3);
            }
        }
    }
}

static void window_coordinates_follow_the_conventions(void **state) {
    (void)state;
    static const char *const names[] = {"opengl", "direct3d", "vulkan", "godot"};
    name_shader(
        "VARYING vec3 at;", "at = position;",
        "color = vec4(gl_FragCoord.yz, (gl_FrontFacing ? 4.0 : 2.0) + sign(dFdy(at.z)), 1);");
    for (int i = 0; i < 4; i++) {
        /* It faces the camera, and its Z runs down the picture. */
        const drawing *drawn = draw_every_way(parse_scene(
            "'objects': [{'shader': {'vertex': 'v', 'fragment': 'f', 'conventions': '%s'}, 'mesh': "
            "{'plane': {'size': [9, 9]}}, 'transform': {'position': [0, 0, -2], 'rotation': [90, "
            "0, 0]}}]",
            names[i]));
        const double depth = (1 / NEAR - 1 / 2.0) / (1 / NEAR - 1 / FAR);
        const float *seen = drawn->linear[10 * WIDTH + 7];
        assert_near(seen[0], i == 0 ? HEIGHT - 10.5 : 10.5, 0);
        assert_near(seen[1], i == 3 ? 1 - depth : depth, 1e-6);
        assert_near(seen[2], i == 0 ? 3 : 5, 0);
        assert_near(drawn->depth[10 * WIDTH + 7], 2, 1e-6);
    }
}

/* Every triangle is smaller than a pixel, so no 2x2 block lies on one. */
static void derivatives_are_differences_within_the_block(void **state) {
    (void)state;
    name_shader("VARYING vec3 at;", "at = (modelMatrix * vec4(position, 1)).xyz;",
                "float f = exp(at.x); color = vec4(f, dFdx(f), dFdy(exp(at.y)) / exp(at.y), 1);");
    const drawing *drawn = draw_every_way(parse_scene(
        "'objects': [{" SHADER ", 'mesh': {'plane': {'size': [3, 3], 'vertices': [400, 400]}},"
        "'transform': {'position': [0, 0, -1], 'rotation': [90, 0, 0]}}]"));
    const double step = 2.0 / HEIGHT;
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x + 1 < WIDTH; x++) {
            const float *seen = drawn->linear[y * WIDTH + x];
            const double across = x % 2 ? 1 - exp(-step) : exp(step) - 1;
            assert_near(seen[1], (double)seen[0] * across, (double)seen[0] * step * 0.02);
            assert_near(seen[2], step, step * 0.03);
        }
    }
}

/* A block starts at an even row as the shader counts them, which under OpenGL is from the bottom.
 */
static void blocks_follow_the_rows_at_any_height(void **state) {
    (void)state;
    name_shader("VARYING float up;", "up = gl_Position.y / gl_Position.w;",
                "float row = gl_FragCoord.y, seen = (up + 1.0) / 2.0;"
                "color = vec4(dFdy(row * row), dFdy(seen * seen), dFdy(seen), 1);");
    for (int height = HEIGHT - 1; height <= HEIGHT; height++) {
        static drawing drawn;
        scene *world =
            parse_scene("'objects': [{" SHADER ", 'mesh': {'plane': {'size': [9, 9]}},"
                        "'transform': {'position': [0, 0, -1], 'rotation': [90, 0, 0]}}]");
        world->height = height;
        const frame_request request = request_every_layer(&drawn);
        draw_or_fail(every_renderer()[0], world, &request);
        scene_free(world);
        for (int y = 0; y < height; y++) {
            const float *seen = drawn.linear[y * WIDTH + 7];
            const double middle = ((height - 1 - y) & ~1) + 1;
            assert_near(seen[0], 2 * middle, 0);
            assert_near((double)(seen[1] / seen[2]) * height, 2 * middle, 0.1);
        }
    }
}

/* Specks in front make vectors of two triangles and of many, where there were pairs of one. */
static void a_fragment_is_the_same_whatever_shares_its_vector(void **state) {
    (void)state;
    enum { LARGE = 6, ALL = 3000 };
    static flat_triangle triangles[ALL];
    static drawing alone;
    random_source random = {2};
    for (int i = 0; i < ALL; i++) {
        const int size = i < LARGE ? 300 * SUBPIXEL : 3 * SUBPIXEL;
        triangles[i] = random_triangle(&random, WHOLE_FRAME, size, size, 1);
        triangles[i].depth = i < LARGE ? 9 + i : 2;
    }
    name_shader("VARYING float lone; VARYING vec3 read, many[3]; flat VARYING vec3 kept[2];",
                "lone = position.x; read = kept[0] = position; kept[1] = position * position;"
                "for (int i = 0; i < 3; i++) many[i] = sin(position * float(i + 1));",
                "color = vec4(lone + dFdx(lone) + many[0] + many[1] * many[2] + dFdy(read) * 9.0 +"
                "kept[0] / (1.0 + kept[1]) + gl_FragCoord.w + 40.0, 1);");
    for (int count = LARGE; count <= ALL; count += ALL - LARGE) {
        name_mesh("flat", mesh_of_triangles(&(random_source){3}, triangles, count));
        const drawing *drawn =
            draw_every_way(parse_scene("'objects': [{" SHADER ", 'mesh': 'flat'}]"));
        if (count == LARGE) {
            alone = *drawn;
            continue;
        }
        int compared = 0;
        for (int pixel = 0; pixel < PIXELS; pixel++) {
            if (drawn->ids[pixel].triangle < LARGE) {
                assert_memory_equal(drawn->linear[pixel], alone.linear[pixel], sizeof(float[3]));
                compared++;
            }
        }
        assert_true(compared > PIXELS / 8);
    }
}

/* With an offset, each lane is fetched by itself. */
static void a_block_of_depths_is_fetched_as_its_pixels_are(void **state) {
    (void)state;
    name_wild_triangles(1);
    name_shader("uniform sampler2D tide_viewDepthTexture; uniform ivec2 moved;", "",
                "ivec2 at = ivec2(gl_FragCoord.xy) + moved;"
                "color = vec4(texelFetch(tide_viewDepthTexture, at, 0).r,"
                "texelFetchOffset(tide_viewDepthTexture, at - 1, 0, ivec2(1)).r, 0, 1);");
    for (int i = 0; i < 8; i++) {
        const int moved = (int[]){0, 4, -8, 1}[i / 2];
        const drawing *drawn = draw_every_way(parse_scene(
            "'objects': [{'stage': 'solid', 'mesh': 'wild'}, {'shader': {'vertex': 'v', 'fragment':"
            "'f', 'conventions': '%s'}, 'params': {'moved': [%d, %d]}, 'mesh': {'plane': {'size':"
            "[9, 9]}}, 'transform': {'position': [0, 0, -0.3], 'rotation': [90, 0, 0]}}]",
            i % 2 ? "opengl" : "vulkan", moved, moved));
        int on_triangles = 0;
        for (int pixel = 0; pixel < PIXELS; pixel++) {
            const float *seen = drawn->linear[pixel];
            if (drawn->ids[pixel].object == 1) {
                assert_near(seen[0], seen[1], 0);
                on_triangles += seen[0] > 0 && seen[0] < 20;
            }
        }
        assert_true(on_triangles > PIXELS / 20);
    }
}

/* Few instances are drawn one by one, and many in groups. */
static void each_instance_has_its_own_data(void **state) {
    (void)state;
    name_shader(
        "#ifdef VERTEX\nin mat4 instanceMatrix; in vec4 instanceColor, instanceCustom;\n#endif\n"
        "flat VARYING vec3 own;",
        "gl_Position = projectionMatrix * instanceMatrix * vec4(position.xzy, 1);"
        "own = vec3(gl_InstanceID, instanceColor.g, instanceCustom.w);",
        "color = vec4(own, 1);");
    for (uint32_t count = 3; count < 50; count += 34) {
        instance_list *places = instance_list_create(count);
        supplied_file *data = asset_create(sizeof *data + count * sizeof(float[4]));
        data->size = count * sizeof(float[4]);
        for (uint32_t i = 0; i < count; i++) {
            const float matrix[3][4] = {
                {1, 0, 0, (float)(i * 5 % 7) * 2 - 6}, {0, 1, 0, (float)i / 3 - 6}, {0, 0, 1, -9}};
            memcpy(places->matrices[i], matrix, sizeof matrix);
            memcpy(data->bytes + i * sizeof(float[4]),
                   (float[]){0, (float)i / 64, 0, (float)i / 128}, sizeof(float[4]));
        }
        name_instances("places", places);
        name_asset(ASSET_FILE, "data.f32", data);
        const drawing *drawn = draw_every_way(parse_scene(
            "'objects': [{" SHADER ", 'mesh': {'plane': {'size': [1, 1]}}, 'instances': 'places',"
            "'instance_colors': 'data.f32', 'instance_custom': 'data.f32'}]"));
        uint64_t seen = 0;
        for (int pixel = 0; pixel < PIXELS; pixel++) {
            const uint32_t instance = drawn->ids[pixel].instance;
            if (instance != NOTHING) {
                seen |= (uint64_t)1 << instance;
                assert_near(drawn->linear[pixel][0], instance, 0);
                assert_near(drawn->linear[pixel][1], instance / 64.0, 0);
                assert_near(drawn->linear[pixel][2], instance / 128.0, 0);
            }
        }
        assert_int_equal(seen, ((uint64_t)1 << count) - 1);
    }
}

static void a_mesh_gives_tangents_colours_and_second_uvs(void **state) {
    (void)state;
    random_source random = {5};
    mesh *shape = mesh_create_with_extras(3, 1);
    shape->has_tangents = shape->has_colors = shape->has_second_uvs = true;
    for (uint32_t i = 0; i < 3; i++) {
        shape->vertices[i] = vertex_seen_at(&random, i == 2 ? 400 : 0, i == 1 ? 400 : 0, 2);
        shape->extras[i] = (mesh_extras){{1, 2, 3, 4}, {5, 6, 7, 8}, {9, 10}};
        shape->indices[i] = i;
    }
    name_mesh("rich", shape);
    name_shader(
        "#ifdef VERTEX\nin vec4 tangent, color; in vec2 uv1;\n#endif\nVARYING vec3 all;",
        "all = vec3(dot(tangent, vec4(1000, 100, 10, 1)), dot(color, vec4(1000, 100, 10, 1)),"
        "uv1.x * 100.0 + uv1.y);",
        "color = vec4(all, 1);");
    const drawing *drawn = draw_every_way(parse_scene("'objects': [{" SHADER ", 'mesh': 'rich'}]"));
    assert_memory_equal(drawn->linear[WIDTH + 1], ((float[]){1234, 5678, 910}), sizeof(float[3]));
}

/* A varying that runs from 0 at an edge is negative at a centre that lies outside it. */
static void a_centroid_lies_inside_its_triangle(void **state) {
    (void)state;
    random_source random = {6};
    const flat_triangle slanted = {{900, 3000, 40000}, {700, 30000, 9000}, 2};
    name_mesh("slanted", mesh_of_triangles(&random, &slanted, 1));
    name_shader("centroid VARYING float inside; VARYING float plain;",
                "inside = plain = float(gl_VertexID == 1);",
                "color = vec4(inside < -1e-6, plain < -1e-6, 0, 1);");
    const drawing *drawn =
        draw_every_way(parse_scene("'samples': 4, 'objects': [{" SHADER ", 'mesh': 'slanted'}]"));
    int outside = 0;
    for (int pixel = 0; pixel < PIXELS; pixel++) {
        assert_near(drawn->linear[pixel][0], 0, 0);
        outside += drawn->linear[pixel][1] > 0;
    }
    assert_true(outside > 20);
}

/* The second shader's loop hides its bounds, so that nothing of it is culled. */
static void culling_by_bounds_changes_no_pixel(void **state) {
    (void)state;
    static const char *const meshes[] = {
        "'mesh': {'plane': {'size': [60, 60], 'vertices': [200, 200]}}",
        "'mesh': {'plane': {'size': [60, 60], 'vertices': [60, 60]}}",
        "'mesh': {'blade': {}}, 'instances': {'scatter': {'count': 3000, 'size': [60, 60]}}"};
    name_shader(
        "uniform bool hides;\n#ifdef VERTEX\nin mat4 instanceMatrix;\n#endif\nVARYING vec3 at;",
        "at = (instanceMatrix * vec4(position, 1)).xyz;"
        "for (int i = gl_VertexID; hides && i < 0; i++) at *= 2.0;"
        "at += vec3(9.0 * sin(at.z / 5.0), cos(at.x) - 3.0, -0.3 * at.x);"
        "gl_Position = projectionMatrix * modelViewMatrix * vec4(at, 1);",
        "color = vec4(fract(at), 1);");
    for (size_t i = 0; i < COUNT_OF(meshes); i++) {
        static drawing drawn[2];
        frame_statistics statistics[2];
        for (int hides = 0; hides < 2; hides++) {
            scene *world = parse_scene("'objects': [{" SHADER ", %s, 'params': {'hides': %s}}]",
                                       meshes[i], hides ? "true" : "false");
            frame_request request = request_every_layer(&drawn[hides]);
            request.statistics = &statistics[hides];
            draw_or_fail(every_renderer()[0], world, &request);
            scene_free(world);
        }
        assert_same_surfaces(&drawn[0], &drawn[1], WHOLE_FRAME);
        assert_true(statistics[0].passes->counts.vertices_shaded <
                    statistics[1].passes->counts.vertices_shaded * 4 / 5);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_shader_covers_what_a_built_in_stage_does),
        cmocka_unit_test(varyings_are_perspective_correct_through_clipping),
        cmocka_unit_test(flat_and_screen_varyings_survive_clipping),
        cmocka_unit_test(window_coordinates_follow_the_conventions),
        cmocka_unit_test(derivatives_are_differences_within_the_block),
        cmocka_unit_test(blocks_follow_the_rows_at_any_height),
        cmocka_unit_test(a_fragment_is_the_same_whatever_shares_its_vector),
        cmocka_unit_test(a_block_of_depths_is_fetched_as_its_pixels_are),
        cmocka_unit_test(each_instance_has_its_own_data),
        cmocka_unit_test(a_mesh_gives_tangents_colours_and_second_uvs),
        cmocka_unit_test(culling_by_bounds_changes_no_pixel),
        cmocka_unit_test(a_centroid_lies_inside_its_triangle),
    };
    return cmocka_run_group_tests(tests, NULL, free_canvas);
}
