/* Scenes as people write them give the values that they meant. */
#include "image/samples.h"
#include "scene/scenes.h"
#include "scene/textures/mips.h"

#include <jansson.h>

static void a_file_from_windows_reads_as_a_clean_one(void **state) {
    (void)state;
    failure error;
    assert_true(folder_create(scratch_path("my café/art work"), &error));
    scratch_text("my café/art work/île %n.OBJ", "v 0 0 0\r\nv 1 0 0\r\nv 0 1 0\r\nf 1 2 3");
    scene *world = scene_from_file(scratch_json(
        "my café/scene.json", "%s",
        "\xef\xbb\xbf{\r\n\t'size': [1e2, 5.0E1], 'background': '#FF80aB40',\r\n" CAMERA
        ",\r\n'objects': [{'stage': 'solid', 'mesh': '.\\\\art work\\\\\\u00eele %n.OBJ'}]}\r\n"));
    assert_int_equal(world->width, 100);
    assert_int_equal(world->height, 50);
    assert_within(world->background.b, 0xab / 255.0, 0);
    assert_within(world->background.a, 0x40 / 255.0, 0);
    assert_int_equal(world->objects[0].mesh->triangle_count, 1);
    assert_int_equal(world->source->input_count, 2);
    scene_free(world);
}

static void what_is_left_out_has_its_default(void **state) {
    (void)state;
    scene *world = scene_with_mesh("{'box': {}}");
    assert_true(world->linear && !world->sun.present && !world->sky.present);
    assert_within(world->ambient.energy, 0, 0);
    assert_within(world->camera.up.y, 1, 0);
    assert_string_equal(world->objects[0].name, "objects[0]");
    assert_within(object_param(world->objects, "specular")->number[0], 0.5, 0);
    assert_within(object_param(world->objects, "unshaded")->number[0], 0, 0);
    assert_false(object_param(world->objects, "albedo")->given);
    assert_null(albedo_texture(world));
    scene_free(world);
}

static void a_transform_scales_then_turns_about_z_x_y_then_moves(void **state) {
    (void)state;
    scene *world = written_scene(
        NULL, "{" CAMERA ", 'objects': [{'stage': 'solid', " TRIANGLES ", 'transform': {'scale': "
              "[2, 3, 4], 'rotation': [90, 90, 90], 'position': [10, 20, 30]}}]}");
    /* (2, 3, 4) turns to (-3, 2, 4), (-3, -4, 2) and (2, -4, 3). */
    const dvec3 point = affine_point(&world->objects[0].transform, (dvec3){1, 1, 1});
    assert_within(dvec3_length(dvec3_sub(point, (dvec3){12, 16, 33})), 0, 1e-12);
    scene_free(world);
}

static void a_basis_comes_before_the_rest_of_a_transform(void **state) {
    (void)state;
    scene *world = written_scene(
        NULL, "{" CAMERA ", 'objects': [{'stage': 'solid', " TRIANGLES ", 'transform': {'scale': "
              "[2, 3, 4], 'basis': {'y': [5, 1, 0]}, 'position': [10, 20, 30]}, "
              "'instances': [{'basis': {'x': [1, 0, 7]}}]}]}");
    const dvec3 point = affine_point(&world->objects[0].transform, (dvec3){1, 1, 1});
    assert_within(dvec3_length(dvec3_sub(point, (dvec3){22, 23, 34})), 0, 0);
    assert_within(world->objects[0].instances->matrices[0][2][0], 7, 0);
    scene_free(world);
}

static scene *scene_with_picture(byte_buffer file) {
    scratch_file("picture", file.data, file.size);
    free(file.data);
    return scene_from_file(scratch_json("scene.json",
                                        "{" CAMERA ", 'objects': [{'stage': 'solid', " TRIANGLES
                                        ", 'params': {'albedo_texture': 'picture'}}]}"));
}

static void textures_keep_their_stored_values(void **state) {
    (void)state;
    static const struct {
        png_kind kind;
        int blue_channel;
    } cases[] = {{{.color_type = PNG_GREY, .bits = 8}, 0},
                 {{.color_type = PNG_GREY, .bits = 16}, 0},
                 {{.color_type = PNG_GREY_ALPHA, .bits = 8}, 0},
                 {{.color_type = PNG_RGB, .bits = 16, .interlaced = true}, 2},
                 {{.color_type = PNG_RGBA, .bits = 8}, 2}};
    double rgba[4];
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const int bits = cases[i].kind.bits;
        scene *world = scene_with_picture(sample_png(cases[i].kind));
        assert_int_equal(albedo_texture(world)->height, SAMPLE_HEIGHT);
        texture_texel(albedo_texture(world), 7, 30, rgba);
        assert_within(rgba[2] * ((1 << bits) - 1), sample_value(7, 30, cases[i].blue_channel, bits),
                      1e-6);
        scene_free(world);
    }
    scene *world = scene_with_picture(sample_png((png_kind){.color_type = PNG_PALETTE, .bits = 8}));
    texture_texel(albedo_texture(world), 7, 30, rgba);
    assert_within(rgba[1] * 255, 255 - sample_value(7, 30, 0, 8), 1e-6);
    scene_free(world);
    world = scene_with_picture(sample_jpeg());
    texture_texel(albedo_texture(world), 7, 30, rgba);
    assert_within(rgba[0] * 255, sample_value(7, 30, 0, 8), 16);
    scene_free(world);
}

static void a_mip_level_is_the_mean_of_its_area(void **state) {
    (void)state;
    texture *image = texture_create(5, 1, 1, 8);
    memcpy(image->texels, (uint8_t[]){0, 100, 200, 50, 250}, 5);
    const texture *next = texture_mip(image, (texture_form){.mips = MIPS_BY_AREA}, 2);
    assert_memory_equal(next->texels, ((uint8_t[]){80, 160}), 2);
    asset_release(next);
    asset_release(image);
}

static void bias_tables_are_godots(void **state) {
    (void)state;
    static const char *const folders[] = {"waterfall-clean", "waterfall-messy"};
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        char path[128];
        (void)snprintf(path, sizeof path, "tests/data/godot/%s/scene.json", folders[i]);
        scene *world = scene_from_file(path);
        (void)snprintf(path, sizeof path, "tests/data/godot/%s/bias-fall.json", folders[i]);
        json_t *godot = json_load_file(path, 0, NULL);
        const bias_table *table = &scene_find_object(world, "fall")->bias;
        assert_within(table->low, json_number_value(json_object_get(godot, "bias_min_y")), 1e-5);
        assert_within(table->high, json_number_value(json_object_get(godot, "bias_max_y")), 1e-5);
        for (size_t at = 0; at < (size_t)3 * BIAS_LEVELS; at++) {
            const json_t *texel = json_array_get(json_object_get(godot, "texels"), at / 3);
            assert_within((double)table->texels[at / 3][at % 3],
                          json_number_value(json_array_get(texel, at % 3)), 1e-5);
        }
        json_decref(godot);
        scene_free(world);
    }
}

static void each_waterfall_has_its_own_table_and_a_flat_one_is_told(void **state) {
    (void)state;
    load_notes notes;
    scene *world = written_scene(
        &notes, "{" CAMERA ", 'objects': [{'stage': 'waterfall', 'mesh': {'cascade': {}}}, "
                "{'stage': 'waterfall', 'mesh': {'cascade': {}}, 'transform': {'rotation': "
                "[0, 180, 0], 'position': [0, 5, 0]}}, {'stage': 'waterfall', " TRIANGLES "}]}");
    const scene_object *falls = world->objects;
    assert_ptr_equal(falls[0].mesh, falls[1].mesh);
    assert_within(falls[1].bias.low, falls[0].bias.low + 5, 1e-9);
    assert_true(falls[0].bias.texels[8][2] > 0.55f);
    assert_within((double)(falls[0].bias.texels[8][2] + falls[1].bias.texels[8][2]), 1, 1e-6);
    assert_contains(notes.error.message, "objects[2]: the mesh is under 0.001 high");
    scene_free(world);
}

static void water_that_lies_off_its_mirror_is_told(void **state) {
    (void)state;
    static const char *const shapes[] = {TRIANGLES ", 'instances': [{'rotation': [0, 30, 0]}]",
                                         TRIANGLES ", 'instances': [{'position': [0, 0.5, 0]}]",
                                         "'mesh': {'box': {}}"};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        load_notes notes;
        scene_free(written_scene(&notes,
                                 "{" CAMERA ", 'objects': [{'stage': 'planar_water', %s, "
                                 "'params': {'offset_map': {'noise': {'height': 1}}}}]}",
                                 shapes[i]));
        assert_int_equal(notes.warning_count, i > 0);
        assert_contains(notes.error.message, i ? "lies up to 0.5 from Y = 0" : "");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_from_windows_reads_as_a_clean_one),
        cmocka_unit_test(what_is_left_out_has_its_default),
        cmocka_unit_test(a_transform_scales_then_turns_about_z_x_y_then_moves),
        cmocka_unit_test(a_basis_comes_before_the_rest_of_a_transform),
        cmocka_unit_test(textures_keep_their_stored_values),
        cmocka_unit_test(a_mip_level_is_the_mean_of_its_area),
        cmocka_unit_test(water_that_lies_off_its_mirror_is_told),
        cmocka_unit_test(bias_tables_are_godots),
        cmocka_unit_test(each_waterfall_has_its_own_table_and_a_flat_one_is_told)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
