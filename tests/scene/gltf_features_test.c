/* glTF's extensions and further attributes. arcs.gltf has three nodes of one curved sheet, and
 * arcs-packed.glb is that file after `gltfpack -cc -mi`. */
#include "scene/mesh/gltf/gltf.h"
#include "scene/scenes.h"

#include <meshoptimizer.h>

#define ARCS "tests/fuzz/seeds/gltf/arcs"

static mesh *read_file(const char *path) {
    failure error;
    mesh *shape = mesh_file_read(path, NULL, &error);
    if (!shape) {
        fail_msg("%s", error.message);
    }
    return shape;
}

static double distance(const float *a, const float *b, int count) {
    double most = 0;
    for (int i = 0; i < count; i++) {
        most = fmax(most, fabs((double)a[i] - (double)b[i]));
    }
    return most;
}

static void quantised_compressed_instances_match_the_plain_nodes(void **state) {
    (void)state;
    mesh *plain = read_file(ARCS ".gltf");
    mesh *packed = read_file(ARCS "-packed.glb");
    assert_int_equal(packed->vertex_count, 27);
    assert_int_equal(packed->triangle_count, plain->triangle_count);
    assert_true(packed->has_tangents && packed->has_colors && packed->has_second_uvs);
    int matched = 0;
    for (uint32_t pair = 0; pair < 27 * 27; pair++) {
        const mesh_vertex a = plain->vertices[pair / 27];
        const mesh_vertex b = packed->vertices[pair % 27];
        const mesh_extras more_a = mesh_extras_at(plain, pair / 27);
        const mesh_extras more_b = mesh_extras_at(packed, pair % 27);
        matched += distance(a.position, b.position, 3) < 0.005 && distance(a.uv, b.uv, 2) < 0.001 &&
                   distance(a.normal, b.normal, 3) < 0.02 &&
                   distance(more_a.tangent, more_b.tangent, 4) < 0.02 &&
                   distance(more_a.color, more_b.color, 4) < 0.005 &&
                   distance(more_a.second_uv, more_b.second_uv, 2) < 0.001;
    }
    assert_int_equal(matched, 27);
    asset_release(plain);
    asset_release(packed);
}

/* Sets a member of one item of a top-level list, or of the root. */
typedef struct {
    const char *list;
    size_t item;
    const char *key, *value;
} edit;

static mesh *edited_arcs(edit change, failure *error) {
    json_t *root = json_load_file(ARCS ".gltf", 0, NULL);
    json_t *owner =
        change.list ? json_array_get(json_object_get(root, change.list), change.item) : root;
    json_t *value =
        json_load_file(scratch_json("value.json", "%s", change.value), JSON_DECODE_ANY, NULL);
    assert_int_equal(json_object_set_new(owner, change.key, value), 0);
    assert_int_equal(json_dump_file(root, scratch_path("edited.gltf"), 0), 0);
    json_decref(root);
    return mesh_file_read(scratch_path("edited.gltf"), NULL, error);
}

static void assert_position(edit change, uint32_t vertices, uint32_t index,
                            const float expected[3]) {
    failure error;
    mesh *shape = edited_arcs(change, &error);
    assert_non_null(shape);
    assert_int_equal(shape->vertex_count, vertices);
    assert_within(distance(shape->vertices[index].position, expected, 3), 0, 1e-6);
    asset_release(shape);
}

/* The first vertex and normal are both (0, 0, 1), and the second index is 1. */
static void sparse_data_morphs_instances_and_visibility_move_vertices(void **state) {
    (void)state;
    assert_position((edit){"accessors", 0, "sparse",
                           "{'count': 1, 'values': {'bufferView': 4}, 'indices': {'bufferView': 6, "
                           "'byteOffset': 2, 'componentType': 5123}}"},
                    27, 1, (float[]){0, 0, 0.25f});
    assert_position((edit){NULL, 0, "meshes",
                           "[{'weights': [0, 0.5], 'primitives': [{'attributes': {'POSITION': 0}, "
                           "'targets': [{'POSITION': 0}, {'POSITION': 1}]}]}]"},
                    27, 0, (float[]){0, 0, 1.5f});
    /* The second node turns Z to (0.96, 0, 0.28), after each instance has moved. */
    assert_position((edit){"nodes", 1, "extensions",
                           "{'EXT_mesh_gpu_instancing': {'attributes': {'TRANSLATION': 1}}}"},
                    99, 9, (float[]){5.92f, 0, 0.56f});
    assert_position((edit){"nodes", 0, "extensions", "{'KHR_node_visibility': {'visible': false}}"},
                    18, 0, (float[]){4.96f, 0, 0.28f});
}

static void what_is_not_read_is_refused_by_name(void **state) {
    (void)state;
    static const struct {
        edit change;
        const char *message; /* null: it is read */
    } cases[] = {
        {{NULL, 0, "extensionsRequired", "['KHR_draco_mesh_compression']"}, "KHR_draco_mesh"},
        {{NULL, 0, "extensionsRequired", "['ACME_wobble']"}, "\"ACME_wobble\" is not supported"},
        {{NULL, 0, "extensionsUsed", "['CESIUM_RTC']"}, "\"CESIUM_RTC\" is not supported"},
        {{NULL, 0, "extensionsUsed", "['KHR_materials_displacement']"}, "displacement"},
        {{NULL, 0, "extensionsUsed", "['KHR_draco_mesh_compression']"}, NULL},
        {{NULL, 0, "extensionsRequired", "['KHR_texture_basisu', 'KHR_lights_punctual']"}, NULL},
        {{"accessors", 0, "sparse",
          "{'count': 1, 'values': {'bufferView': 4}, 'indices': {'bufferView': 0, 'byteOffset': 8, "
          "'componentType': 5125}}"},
         "accessors[0].sparse: index 1065353216 is out of range"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        failure error;
        mesh *shape = edited_arcs(cases[i].change, &error);
        assert_int_equal(shape == NULL, cases[i].message != NULL);
        if (!shape) {
            assert_contains(error.message, cases[i].message);
        }
        asset_release(shape);
    }
}

static void assert_filter_agrees(const char *filter, size_t stride, const void *encoded,
                                 size_t count, void (*decode)(void *, size_t, size_t)) {
    enum { ROOM = 4096 };
    uint8_t packed[2 * ROOM];
    int16_t ours[ROOM / 2];
    int16_t theirs[ROOM / 2];
    meshopt_encodeVertexVersion(0);
    const size_t size = meshopt_encodeVertexBuffer(packed, sizeof packed, encoded, count, stride);
    json_t *text = json_pack("{sssssisi}", "mode", "ATTRIBUTES", "filter", filter, "count",
                             (int)count, "byteStride", (int)stride);
    const json_node extension = {.value = text, .error = &(failure){0}};
    meshopt_layout layout;
    assert_true(gltf_meshopt_layout(&extension, size, &layout));
    assert_true(gltf_meshopt_expand(&layout, (byte_buffer){packed, size}, (uint8_t *)ours));
    decode(memcpy(theirs, encoded, count * stride), count, stride);
    for (size_t i = 0; i < count * stride / 2; i++) {
        assert_within(ours[i], theirs[i], stride == 8 ? 1 : 0.5);
    }
    assert_false(gltf_meshopt_expand(&layout, (byte_buffer){packed, size - 1}, (uint8_t *)ours));
    json_decref(text);
}

static void meshopt_filters_agree_with_the_librarys(void **state) {
    (void)state;
    enum { COUNT = 256 };
    random_source source = {3};
    float units[COUNT][4];
    uint32_t encoded[COUNT][2];
    for (size_t i = 0; i < COUNT; i++) {
        const dvec3 axis = {random_range(&source, -1, 1), random_range(&source, -1, 1),
                            random_range(&source, -1, 1)};
        const double last = random_range(&source, -1, 1);
        dvec3_store(dvec3_scale(dvec3_unit(axis), sqrt(1 - last * last)), units[i]);
        units[i][3] = (float)last;
        encoded[i][0] = encoded[i][1] = random_bits(&source) & 0x0fffffff;
        encoded[i][1] |= 0xf0000000;
    }
    assert_filter_agrees("EXPONENTIAL", 4, encoded, COUNT, meshopt_decodeFilterExp);
    meshopt_encodeFilterOct(encoded, COUNT, 8, 12, units[0]);
    assert_filter_agrees("OCTAHEDRAL", 8, encoded, COUNT, meshopt_decodeFilterOct);
    meshopt_encodeFilterQuat(encoded, COUNT, 8, 12, units[0]);
    assert_filter_agrees("QUATERNION", 8, encoded, COUNT, meshopt_decodeFilterQuat);
}

/* The file's own are the sheet's true ones, and made ones follow its facets. */
static void tangents_follow_u_through_mirrors_and_new_normals(void **state) {
    (void)state;
    failure error;
    mesh *given = edited_arcs((edit){"nodes", 1, "scale", "[-1, 1, 1]"}, &error);
    mesh *bare = edited_arcs((edit){"nodes", 1, "scale", "[-1, 1, 1]"}, &error);
    for (uint32_t i = 0; i < bare->vertex_count; i++) {
        memset(bare->extras[i].tangent, 0, sizeof(float[4]));
    }
    mesh *made = mesh_with_tangents(bare, &error);
    mesh *flat = mesh_with_flat_normals(made, &error);
    for (uint32_t i = 0; i < 3 * given->triangle_count; i++) {
        const mesh_extras expected = mesh_extras_at(given, given->indices[i]);
        const mesh_extras found = mesh_extras_at(flat, i);
        assert_true(expected.tangent[3] == (given->indices[i] / 9 == 1 ? -1 : 1));
        assert_within(distance(expected.tangent, found.tangent, 4), 0, 1e-5);
        assert_memory_equal(expected.color, found.color, sizeof found.color);
    }
    asset_release(given);
    asset_release(bare);
    asset_release(made);
    asset_release(flat);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quantised_compressed_instances_match_the_plain_nodes),
        cmocka_unit_test(sparse_data_morphs_instances_and_visibility_move_vertices),
        cmocka_unit_test(what_is_not_read_is_refused_by_name),
        cmocka_unit_test(meshopt_filters_agree_with_the_librarys),
        cmocka_unit_test(tangents_follow_u_through_mirrors_and_new_normals)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
