/* glTF, GLB and OBJ files. */
#include "scene/mesh/mesh_file.h"
#include "scene/mesh/polygon.h"
#include "scene/scenes.h"

#include <jansson.h>

#define SEEDS "tests/fuzz/seeds/"

static mesh *decode(const char *name, const char *text, failure *error) {
    const byte_buffer file = {(uint8_t *)strdup(text), strlen(text)};
    mesh *shape = mesh_file_decode(&file, name, NULL, error);
    free(file.data);
    return shape;
}

static mesh_vertex corner_of(const mesh *shape, uint32_t triangle, uint32_t corner) {
    return shape->vertices[shape->indices[3 * triangle + corner]];
}

static void assert_near(const float actual[3], dvec3 expected) {
    assert_within(dvec3_length(dvec3_sub(dvec3_load(actual), expected)), 0, 1e-6);
}

/* Two meshes of two primitives each, with 8-, 16- and 32-bit indices and none, as triangles, a fan
 * and a strip. The second mesh is used by a mirrored child of the first node, and by a matrix. */
static void gltf_meshes_are_joined_through_their_nodes(void **state) {
    (void)state;
    static const char *const paths[] = {SEEDS "gltf/nested.gltf", SEEDS "gltf/nested.glb"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        failure error;
        mesh *shape = mesh_file_read(paths[i], NULL, &error);
        assert_non_null(shape);
        assert_int_equal(shape->vertex_count, 24);
        assert_int_equal(shape->triangle_count, 14);
        assert_memory_equal(shape->indices, ((uint32_t[]){0, 1, 2, 2, 1, 3}), sizeof(uint32_t[6]));
        /* The quaternion turns X to (0.28, 0, -0.96). */
        assert_near(shape->vertices[1].position, (dvec3){1.28, 2, 2.04});
        assert_near(shape->vertices[1].normal, (dvec3){0.96, 0, 0.28});
        assert_near(shape->vertices[11].position, (dvec3){0.72, 4, 3.96});
        assert_near(shape->vertices[19].position, (dvec3){6, 1, 0});
        assert_memory_equal(shape->vertices[2].uv, ((float[]){0, 1}), sizeof(float[2]));
        assert_memory_equal(shape->vertices[5].uv, ((float[]){1, 0}), sizeof(float[2]));
        assert_memory_equal(&shape->indices[18], ((uint32_t[]){8, 10, 9}), sizeof(uint32_t[3]));
        assert_false(shape->has_normals || shape->has_uvs); /* the strip has neither */
        asset_release(shape);
    }
}

static void gltf_mistakes_are_named(void **state) {
    (void)state;
    static const struct {
        const char *list;
        size_t item;
        const char *key, *value, *message;
    } mistakes[] = {
        {"accessors", 0, "count", "2000000000", "accessors[0]: 2000000000 elements do not fit"},
        {"accessors", 1, "count", "3", "NORMAL: has 3 elements for 4 positions"},
        {"accessors", 4, "count", "5", "5 corners do not make whole triangles"},
        {"accessors", 4, "bufferView", "3", "an index is out of range"},
        {"accessors", 0, "bufferView", "7", "7 is not an index in range of the 7 bufferViews"},
        {"accessors", 0, "componentType", "5125", "POSITION must be VEC3 of floats"},
        {"bufferViews", 0, "byteLength", "9999", "the file may be cut short"},
        {"buffers", 0, "uri", "\"data:;base64,a\"", "is not valid base64"},
        {"buffers", 0, "uri", "\"mesh.bin\"", "is not embedded data or the path of a local file"},
        {"nodes", 1, "children", "[0]", "the nodes must form a tree"},
        {"nodes", 1, "scale", "[1, 1e30, 1]", "nodes[1]: its transform is too large"},
        {"scenes", 0, "nodes", "[]", "the mesh has no triangles"}};
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        json_t *root = json_load_file(SEEDS "gltf/nested.gltf", 0, NULL);
        json_t *item = json_array_get(json_object_get(root, mistakes[i].list), mistakes[i].item);
        json_object_set_new(item, mistakes[i].key,
                            json_loads(mistakes[i].value, JSON_DECODE_ANY, NULL));
        char *text = json_dumps(root, 0);
        failure error;
        assert_null(decode("a.gltf", text, &error));
        assert_contains(error.message, mistakes[i].message);
        free(text);
        json_decref(root);
    }
}

static void a_gltf_finds_its_buffer_and_ignores_its_missing_pictures(void **state) {
    (void)state;
    /* Interleaved positions and UVs. Flipping so small a V twice would change it. */
    const float vertices[] = {0, 0, 0, 0, 1e-9f, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1};
    scratch_file("my data.bin", vertices, sizeof vertices);
    scratch_json(
        "a.gltf", "%s",
        "{'asset': {'version': '2.0'}, 'scenes': [{'nodes': [0]}], 'nodes': [{'mesh': 0}], "
        "'images': [{'uri': 'gone.png'}], 'meshes': [{'primitives': [{'material': 0, 'attributes': "
        "{'POSITION': 0, 'TEXCOORD_0': 1}}, {'mode': 1, 'attributes': {'POSITION': 0}}]}], "
        "'accessors': [{'bufferView': 0, 'componentType': 5126, 'count': 3, 'type': 'VEC3'}, "
        "{'bufferView': 0, 'byteOffset': 12, 'componentType': 5126, 'count': 3, 'type': 'VEC2'}], "
        "'bufferViews': [{'buffer': 0, 'byteLength': 60, 'byteStride': 20}], "
        "'buffers': [{'byteLength': 60, 'uri': 'my%20data.bin'}]}");
    scene *world = scene_from_file(scratch_json(
        "scene.json", "{" CAMERA ", 'objects': [{'stage': 'solid', 'mesh': 'a.gltf'}]}"));
    const mesh *shape = world->objects[0].mesh;
    assert_int_equal(shape->triangle_count, 1);
    assert_true(shape->has_uvs && shape->vertices[0].uv[1] == 1e-9f);
    assert_near(shape->vertices[2].position, (dvec3){0, 1, 0});
    assert_near(shape->vertices[2].normal, (dvec3){0, 0, 1});
    assert_contains(world->source->inputs[2], "my data.bin");
    scene_free(world);
}

static void obj_polygons_become_triangles_with_shared_corners(void **state) {
    (void)state;
    failure error;
    mesh *shape =
        decode("a.obj",
               "\xef\xbb\xbfv 0 0 0\r\nv +1. 0 0 1 1 1\rv 1e0 .75 0\n\tv -0 7.5E-1 0 # x\n"
               "vt 0 0.25\nvt 1\nmtllib gone.mtl\nf -4/1 2/2 \\\n 3/2 4/2",
               &error);
    assert_non_null(shape);
    assert_int_equal(shape->vertex_count, 4);
    assert_int_equal(shape->triangle_count, 2);
    assert_near(corner_of(shape, 0, 2).position, (dvec3){1, 0.75, 0});
    assert_true(shape->has_uvs && corner_of(shape, 0, 0).uv[1] == 0.75f);
    asset_release(shape);
}

/* A row of bars with whole heights has notches, straight corners, and corners on diagonals. */
static void a_concave_face_is_covered_exactly(void **state) {
    (void)state;
    random_source source = {4};
    for (int trial = 0; trial < 2000; trial++) {
        const int bars = random_int(&source, 1, 7);
        const int axis = random_int(&source, 0, 2);
        const int count = 2 * bars + 2;
        const int start = random_int(&source, 0, count - 1);
        const float side = trial % 2 ? 1 : -1;
        mesh_vertex corners[16] = {0};
        corners[(start + 1) % count].position[axis] = side * (float)bars;
        double area = 0;
        for (int i = 0, height = 0; i < 2 * bars; i++) {
            height = i % 2 ? height : random_int(&source, 1, 4);
            const int across = bars - (i + 1) / 2;
            float *position = corners[(start + 2 + i) % count].position;
            position[axis] = side * (float)across;
            position[(axis + 1) % 3] = (float)height;
            area += height / 2.0;
        }
        uint32_t triangles[14][3];
        polygon_triangulate(corners, count, triangles);
        for (int i = 0; i < count - 2; i++) {
            const dvec3 first = dvec3_load(corners[triangles[i][0]].position);
            area -= dvec3_length(dvec3_cross(
                        dvec3_sub(dvec3_load(corners[triangles[i][1]].position), first),
                        dvec3_sub(dvec3_load(corners[triangles[i][2]].position), first))) /
                    2;
        }
        assert_within(area, 0, 1e-9);
    }
}

/* The values are version 1.0.0's. The first number is one bit below the nearest float. */
static void obj_numbers_and_diagonals_keep_their_bits(void **state) {
    (void)state;
    failure error;
    mesh *shape =
        decode("a.obj", "v 1.100869 0 0\nv 3 1 0\nv 2 3 0\nv 0 2 0\nv 0 1 0\nf 1 2 3 4 5", &error);
    assert_true(shape->vertices[0].position[0] == 1.10086894f);
    assert_memory_equal(shape->indices, ((uint32_t[]){4, 0, 1, 2, 4, 1, 4, 2, 3}),
                        sizeof(uint32_t[9]));
    asset_release(shape);
}

static void a_face_without_normals_gets_its_own(void **state) {
    (void)state;
    scratch_text("half.obj",
                 "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nvn 0.6 0 0.8\nf 1//1 2//1 3//1\nf 1 3 4");
    scene *world = scene_from_file(scratch_json(
        "scene.json", "{" CAMERA ", 'objects': [{'stage': 'solid', 'mesh': 'half.obj'}]}"));
    assert_near(corner_of(world->objects[0].mesh, 0, 0).normal, (dvec3){0.6, 0, 0.8});
    assert_near(corner_of(world->objects[0].mesh, 1, 0).normal, (dvec3){1, 0, 0});
    scene_free(world);
}

static void obj_mistakes_get_their_line(void **state) {
    (void)state;
    static const char *const mistakes[][2] = {
        {"v 0,5 0 0", "line 1: \"0,5\" is not a number; write a decimal point"},
        {"\nv 1 2", "line 2: a number is missing"},
        {"v nan 0 0", "\"nan\" is not a number"},
        {"v 0 0 0\r\nf 1 1 2", "line 2: index 2 is out of range for 1 vertices"},
        {"v 0 0 0\nf 1 1 0", "index 0 is out of range"},
        {"v 0 0 0\nf 1/1 1/1 1/1", "out of range for 0 texture coordinates"},
        {"v 0 0 0\nf 1 1", "at least 3 corners"},
        {"v 0 0 0\nl 1 1", "a.obj: the mesh has no triangles"}};
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        failure error;
        assert_null(decode("a.obj", mistakes[i][0], &error));
        assert_contains(error.message, mistakes[i][1]);
    }
}

static void missing_normals_are_made_and_missing_uvs_are_named(void **state) {
    (void)state;
    scratch_text("roof.obj", "v 0 1 0\nv 0 1 1\nv 1 0 0\nv -1 0 0\nf 1 2 3\nf 1 4 2\n");
    load_notes notes = {0};
    scene *world = scene_load(
        scratch_json("scene.json", "{" CAMERA ", 'objects': [{'stage': 'solid', 'mesh': "
                                   "'roof.obj'}, {'stage': 'waterfall', 'mesh': 'roof.obj'}]}"),
        renderer_stages(), &(warning_sink){note_warning, &notes}, &notes.error);
    assert_int_equal(notes.warning_count, 2);
    assert_near(corner_of(world->objects[0].mesh, 0, 0).normal, dvec3_unit((dvec3){1, 1, 0}));
    assert_near(corner_of(world->objects[1].mesh, 0, 0).normal, (dvec3){0, 1, 0});
    scene_free(world);
#define ROOF(stage, param)                                                                      \
    scratch_json("scene.json", "{" CAMERA ", 'objects': [{'mesh': 'roof.obj', 'stage': '" stage \
                               "', 'params': {'" param "': {'noise': {}}}}]}")
    assert_file_refused(ROOF("planar_water", "offset_map"),
                        "objects[0].mesh: \"roof.obj\" is not a mesh with UVs");
    assert_file_refused(ROOF("solid", "albedo_texture"), "which albedo_texture needs");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gltf_meshes_are_joined_through_their_nodes),
        cmocka_unit_test(gltf_mistakes_are_named),
        cmocka_unit_test(a_gltf_finds_its_buffer_and_ignores_its_missing_pictures),
        cmocka_unit_test(obj_polygons_become_triangles_with_shared_corners),
        cmocka_unit_test(a_concave_face_is_covered_exactly),
        cmocka_unit_test(obj_numbers_and_diagonals_keep_their_bits),
        cmocka_unit_test(a_face_without_normals_gets_its_own),
        cmocka_unit_test(obj_mistakes_get_their_line),
        cmocka_unit_test(missing_normals_are_made_and_missing_uvs_are_named)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
