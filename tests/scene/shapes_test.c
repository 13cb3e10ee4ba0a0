/* Generated meshes and instances. */
#include "scene/scenes.h"

static dvec3 corner_point(const mesh *shape, uint32_t triangle, uint32_t corner) {
    uint32_t corners[3];
    mesh_triangle_at(shape, triangle, corners);
    const mesh_vertex vertex = mesh_vertex_at(shape, corners[corner % 3]);
    return dvec3_load(vertex.position);
}

static dvec3 area_vector(const mesh *shape, uint32_t triangle) {
    const dvec3 first = corner_point(shape, triangle, 0);
    return dvec3_scale(dvec3_cross(dvec3_sub(corner_point(shape, triangle, 1), first),
                                   dvec3_sub(corner_point(shape, triangle, 2), first)),
                       0.5);
}

static bool coincide(dvec3 a, dvec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

/* The length of the edges that no triangle runs along the other way. */
static double open_length(const mesh *shape) {
    double length = 0;
    for (uint32_t edge = 0; edge < 3 * shape->triangle_count; edge++) {
        const dvec3 from = corner_point(shape, edge / 3, edge);
        const dvec3 to = corner_point(shape, edge / 3, edge + 1);
        bool shared = false;
        for (uint32_t other = 0; !shared && other < 3 * shape->triangle_count; other++) {
            shared = coincide(corner_point(shape, other / 3, other), to) &&
                     coincide(corner_point(shape, other / 3, other + 1), from);
        }
        length += shared ? 0 : dvec3_length(dvec3_sub(to, from));
    }
    return length;
}

static void solids_are_closed_and_hold_their_volume(void **state) {
    (void)state;
    static const struct {
        const char *generator;
        double volume, slack;
    } cases[] = {{"{'box': {'size': [1, 2, 3]}}", 6, 1e-6},
                 {"{'sphere': {'radius': 1, 'segments': 16, 'rings': 12}}", 4.19, 0.2},
                 {"{'sphere': {'radius': 1, 'segments': 9, 'rings': 7, 'roughness': 0.4}}", 4, 2},
                 {"{'cylinder': {'segments': 4, 'height': 3, 'flat': true}}", 1.5, 1e-6},
                 {"{'cylinder': {'segments': 4, 'height': 3, 'top_radius': 0}}", 0.5, 1e-6}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        scene *world = scene_with_mesh(cases[i].generator);
        const mesh *shape = world->objects[0].mesh;
        double volume = 0;
        for (uint32_t triangle = 0; triangle < shape->triangle_count; triangle++) {
            volume += dvec3_dot(area_vector(shape, triangle), corner_point(shape, triangle, 0)) / 3;
        }
        assert_within(open_length(shape), 0, 0);
        assert_within(volume, cases[i].volume, cases[i].slack);
        scene_free(world);
    }
}

static void normals_are_unit_and_on_the_front(void **state) {
    (void)state;
    static const char *const shapes[] = {"{'plane': {'size': [2, 3], 'vertices': [4, 3]}}",
                                         "{'box': {}}",
                                         "{'cylinder': {}}",
                                         "{'sphere': {'roughness': 0.3}}",
                                         "{'blade': {'cards': 3}}",
                                         "{'cascade': {'jitter': 0}}",
                                         "{'terrain': {'vertices': [20, 30]}}",
                                         "{'endless': {'cells': 8, 'rings': 2}}"};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        scene *world = scene_with_mesh(shapes[i]);
        const mesh *shape = world->objects[0].mesh;
        for (uint32_t at = 0; at < 3 * shape->triangle_count; at++) {
            uint32_t corners[3];
            mesh_triangle_at(shape, at / 3, corners);
            const mesh_vertex vertex = mesh_vertex_at(shape, corners[at % 3]);
            assert_within(dvec3_length(dvec3_load(vertex.normal)), 1, 1e-6);
            if (!(dvec3_dot(dvec3_load(vertex.normal), area_vector(shape, at / 3)) > 0)) {
                fail_msg("%s: triangle %u faces away from a normal", shapes[i], at / 3);
            }
        }
        scene_free(world);
    }
}

static void assert_vertex(const char *generator, uint32_t index, dvec3 position, double v) {
    scene *world = scene_with_mesh(generator);
    const mesh_vertex vertex = mesh_vertex_at(world->objects[0].mesh, index);
    assert_within(dvec3_length(dvec3_sub(dvec3_load(vertex.position), position)), 0, 1e-6);
    assert_within((double)vertex.uv[1], v, 1e-6);
    scene_free(world);
}

static void vertices_lie_where_the_formulas_say(void **state) {
    (void)state;
    const char *blade = "{'blade': {'height': 2, 'width': 0.4, 'bend': 0.8, 'segments': 2}}";
    const char *cascade = "{'cascade': {'vertices': [3, 2], 'roughness': 0, 'jitter': 0}}";
    const char *terrain = "{'terrain': {'size': [8, 8], 'vertices': [5, 5], 'height': 0, "
                          "'landforms': [{'radius': [4, 4], 'level': 6}]}}";
    assert_vertex("{'plane': {'size': [2, 8], 'vertices': [3, 5]}}", 5, (dvec3){1, 0, -2}, 0.25);
    assert_vertex(blade, 0, (dvec3){0, 2, 0.8}, 0);
    assert_vertex(blade, 3, (dvec3){0.15, 1, 0.2}, 0.5);
    assert_vertex(cascade, 0, (dvec3){-2, 10, -1}, 0);
    assert_vertex(cascade, 4, (dvec3){0, 0, 3.5}, 1);
    assert_vertex(cascade, 5, (dvec3){2.6, 0, 3}, 1);
    assert_vertex(terrain, 12, (dvec3){0, 6, 0}, 0.5);
    assert_vertex(terrain, 13, (dvec3){2, 3, 0}, 0.5);
}

static void a_planes_cell_has_its_corners_in_the_stated_order(void **state) {
    (void)state;
    scene *world = scene_with_mesh("{'plane': {'size': [1, 1], 'vertices': [3, 3]}}");
    uint32_t corners[6];
    mesh_triangle_at(world->objects[0].mesh, 6, corners);
    mesh_triangle_at(world->objects[0].mesh, 7, corners + 3);
    assert_memory_equal(corners, ((uint32_t[]){4, 7, 5, 5, 7, 8}), sizeof corners);
    scene_free(world);
}

static void an_endless_sea_is_open_only_at_its_rim(void **state) {
    (void)state;
    for (int cells = 4; cells <= 12; cells += 4) {
        char generator[80];
        (void)snprintf(generator, sizeof generator,
                       "{'endless': {'cells': %d, 'rings': 2, 'cell_size': 0.5}}", cells);
        scene *world = scene_with_mesh(generator);
        const mesh *shape = world->objects[0].mesh;
        double area = 0;
        for (uint32_t triangle = 0; triangle < shape->triangle_count; triangle++) {
            area += area_vector(shape, triangle).y;
        }
        assert_within(area, 4.0 * cells * cells, 0);
        assert_within(open_length(shape), 8.0 * cells, 0);
        scene_free(world);
    }
}

/* On a slope of 45 degrees, where Y is X + 1. */
static scene *scattered(const char *settings) {
    return written_scene(
        NULL,
        "{" CAMERA ", 'objects': [{'name': 'slope', 'stage': 'solid', 'mesh': "
        "{'plane': {'size': [40, 40], 'vertices': [9, 7]}}, 'transform': "
        "{'rotation': [0, 0, 45], 'position': [0, 1, 0]}}, {'stage': 'solid', " TRIANGLES
        ", 'instances': {'scatter': {'count': 2000, 'on': 'slope', %s}}}]}",
        settings);
}

static void scattered_copies_stand_on_the_ground_within_their_rules(void **state) {
    (void)state;
    scene *world = scattered("'size': [4, 6], 'center': [1, 2], 'align': 1, 'scale': [2, 3]");
    const instance_list *list = world->objects[1].instances;
    assert_int_equal(list->count, 2000);
    for (uint32_t i = 0; i < list->count; i++) {
        float(*rows)[4] = list->matrices[i];
        const dvec3 up = dvec3_load((float[]){rows[0][1], rows[1][1], rows[2][1]});
        assert_within((double)rows[0][3], 1, 2);
        assert_within((double)rows[2][3], 2, 3);
        assert_within((double)(rows[1][3] - rows[0][3]), 1, 1e-5);
        assert_within(dvec3_length(up), 2.5, 0.50001);
        assert_within(dvec3_unit(up).x, -sqrt(0.5), 1e-6);
    }
    scene_free(world);
    static const struct {
        const char *rule;
        double share;
    } rules[] = {{"'round': true", 0.785},  {"'heights': [1, 3.5]", 0.25},
                 {"'max_slope': 44", 0},    {"'max_slope': 46", 1},
                 {"'size': [10, 80]", 0.5}, {"'patchiness': 1, 'patch_size': 0.2", 0.5}};
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        world = scattered(rules[i].rule);
        assert_within(world->objects[1].instances->count / 2000.0, rules[i].share, 0.04);
        scene_free(world);
    }
}

static uint64_t hash_with(int threads, int seed) {
    (void)scene_swap_threads(threads);
    scene *world =
        written_scene(NULL,
                      "{" CAMERA ", 'objects': [{'stage': 'solid', 'mesh': {'terrain': "
                      "{'vertices': [70, 70], 'seed': %d}}, 'params': {'albedo_texture': "
                      "{'noise': {'width': 30, 'height': 70}}}}]}",
                      seed);
    const uint64_t hash = hash_assets(world);
    scene_free(world);
    return hash;
}

static void results_depend_on_the_seed_and_not_on_threads(void **state) {
    (void)state;
    assert_int_equal(hash_with(1, 5), hash_with(3, 5));
    assert_int_not_equal(hash_with(1, 5), hash_with(1, 6));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(solids_are_closed_and_hold_their_volume),
        cmocka_unit_test(normals_are_unit_and_on_the_front),
        cmocka_unit_test(vertices_lie_where_the_formulas_say),
        cmocka_unit_test(a_planes_cell_has_its_corners_in_the_stated_order),
        cmocka_unit_test(an_endless_sea_is_open_only_at_its_rim),
        cmocka_unit_test(scattered_copies_stand_on_the_ground_within_their_rules),
        cmocka_unit_test(results_depend_on_the_seed_and_not_on_threads)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
