/* Frames drawn with what a GPU may do pass, and the same with a mistake fail. */
#include "verdict/checked_scene.h"

#include "api/context.h"
#include "check/tolerance/drawing.h"

#include <string.h>

static picture draw_as(const checked_scene *compared, gpu_model gpu, trial errors) {
    const scene *world = compared->world;
    failure *error = &compared->context->error;
    const variant what = {.world = world};
    twin_stages twins = {.original = world};
    canvas drawn;
    picture frame;
    assert_true(canvas_create(&drawn, world, false, error));
    assert_true(draw_variant(compared->context->renderer,
                             &(drawing){&what, gpu, errors, .twins = &twins}, &drawn, error));
    assert_true(picture_create(&frame, world->width, world->height, 3, SAMPLE_UINT8, error));
    uint8_t *bytes = frame.pixels;
    for (int i = 0; i < 3 * world->width * world->height; i++) {
        bytes[i] = (uint8_t)level_to_byte(drawn.color[i / 3].rgb[i % 3]);
    }
    twin_stages_free(&twins);
    canvas_free(&drawn);
    return frame;
}

/* It passes, is not the reference's own frame, and fails once the sun is 5% brighter. */
static void assert_legal(checked_scene *compared, gpu_model gpu, trial errors) {
    picture frame = draw_as(compared, gpu, errors);
    picture exact = draw_as(compared, (gpu_model){0}, (trial){0});
    assert_true(memcmp(frame.pixels, exact.pixels, frame.pitch * (size_t)frame.height) != 0);
    assert_verdict(check_pictures(compared, &frame, NULL), TIDE_PASS);
    compared->world->sun.energy *= 1.05;
    assert_verdict(check_pictures(compared, &frame, NULL), TIDE_FAIL);
    compared->world->sun.energy /= 1.05;
    picture_free(&frame);
    picture_free(&exact);
}

static void any_mix_of_a_gpus_choices_is_found(void **state) {
    (void)state;
    random_source source = {11};
    checked_scene compared =
        checked_open("godot/solid", 160, 90, (const char *[]){"samples", "4", NULL});
    const unsigned features = scene_features(compared.world);
    for (int round = 0; round < 4; round++) {
        gpu_model gpu = {.options[CHOICE_SAMPLE_PLACES] = 1};
        for (int k = 0; k < 3; k++) {
            const gpu_choice choice = (gpu_choice)random_int(&source, 0, CHOICE_COUNT - 1);
            gpu.options[choice] = gpu_option_count(choice, features) - 1;
        }
        assert_legal(&compared, gpu, (trial){0});
    }
    checked_close(&compared);
}

static void a_stage_errs_as_its_twin_does(void **state) {
    (void)state;
    checked_scene compared =
        checked_open("gpu/waterfall", 160, 90, (const char *[]){"time", "900", NULL});
    assert_legal(&compared, (gpu_model){0},
                 (trial){.arithmetic = {.size = 0.5f, .seed = 1234}, .by_twins = true});
    checked_close(&compared);
}

static void alpha_may_cover_other_samples(void **state) {
    (void)state;
    checked_scene compared = {.context = create_context(), .capture = tide_capture_create()};
    compared.world = load_scene(compared.context, "tests/model/features/cut-outs.json");
    checked_set(&compared, "samples", "4");
    checked_set(&compared, "tufts.alpha_to_coverage", "true");
    assert_legal(&compared, (gpu_model){0}, (trial){.coverage_turn = 2, .coverage = 0.4f});
    checked_close(&compared);
}

static checked_scene sandy_floor(const char *code) {
    scratch_text("floor.gdshader", code);
    checked_scene compared = {.context = create_context(), .capture = tide_capture_create()};
    compared.world = load_scene(
        compared.context,
        scratch_text("floor.json",
                     "{\"size\": [128, 72], \"sun\": {\"direction\": [0, -1, 0]},"
                     " \"camera\": {\"position\": [0, 1.5, 5], \"target\": [0, 0, 0]},"
                     " \"objects\": [{\"name\": \"floor\", \"shader\": \"floor.gdshader\","
                     " \"params\": {\"sand\": {\"noise\": {\"width\": 32, \"height\": 32,"
                     " \"frequency\": 0.1}}}, \"mesh\": {\"plane\": {\"size\": [12, 12]}}}]}"));
    return compared;
}

static void anisotropic_taps_may_lie_closer(void **state) {
    (void)state;
    checked_scene compared =
        sandy_floor("shader_type spatial;\n"
                    "uniform sampler2D sand : filter_nearest_mipmap_anisotropic;\n"
                    "void fragment() { ALBEDO = texture(sand, 9.0 * UV).rgb; }\n");
    assert_legal(&compared, (gpu_model){0}, (trial){.tap_reach = -0.6f});
    checked_close(&compared);
}

static void mips_that_godot_makes_may_not_drift(void **state) {
    (void)state;
    checked_scene compared =
        sandy_floor("shader_type spatial;\n"
                    "uniform sampler2D sand : filter_linear_mipmap;\n"
                    "void fragment() { ALBEDO = texture(sand, 900.0 * UV).rgb; }\n");
    picture frame = draw_as(&compared, (gpu_model){0}, (trial){.mip_texel = {1, 1}});
    assert_verdict(check_pictures(&compared, &frame, NULL), TIDE_FAIL);
    picture_free(&frame);
    checked_close(&compared);
}

/* Then a vertex that reads a texel's very edge flips, as it would a moment later. */
static void a_flipped_texel_is_no_sign_of_lateness(void **state) {
    (void)state;
    checked_scene compared = {.context = create_context(), .capture = tide_capture_create()};
    compared.world = load_scene(
        compared.context,
        scratch_text(
            "sea.json",
            "{\"size\": [320, 180], \"time\": 1.9998,"
            " \"camera\": {\"position\": [0, 9, 9], \"target\": [0, 0, 0]},"
            " \"objects\": [{\"name\": \"sea\", \"stage\": \"noise_ocean\", \"params\": {"
            " \"color_dark\": \"#002040\", \"color_light\": \"#80c0f0\","
            " \"mesh_size\": 64, \"noise_1_speed\": 0.5, \"max_wave_height\": 0.1,"
            " \"noise_1\": {\"noise\": {\"width\": 64, \"height\": 64, \"frequency\": 0.02},"
            " \"filter\": \"nearest\"},"
            " \"noise_2\": {\"noise\": {\"width\": 64, \"height\": 64}},"
            " \"noise_2_speed\": 0},"
            " \"mesh\": {\"plane\": {\"size\": [21, 21], \"vertices\": [17, 17]}}}]}"));
    picture frame = draw_as(&compared, (gpu_model){0}, (trial){.texel = {0.5f, 0.5f}});
    const finding *found = check_pictures(&compared, &frame, NULL);
    assert_verdict(found, TIDE_PASS);
    assert_true(found->marked[EXCUSE_FILTERING] > 0);
    picture_free(&frame);
    checked_close(&compared);
}

static tide_verdict verdict_with_near_depths(checked_scene *compared, int snapping, int width) {
    const scene *world = compared->world;
    const drawing order = {&(variant){.world = world}, .gpu.options[CHOICE_SNAPPING] = snapping};
    picture frame = draw_as(compared, order.gpu, (trial){0});
    picture depth = checked_draw(compared, TIDE_LAYER_DEPTH);
    canvas drawn;
    assert_true(canvas_create(&drawn, world, true, &compared->context->error));
    assert_true(
        draw_variant(compared->context->renderer, &order, &drawn, &compared->context->error));
    for (int i = 0; i < 12 * width; i++) {
        drawn.depth[(70 + i / width) * world->width + 40 + i % width] = (float)world->camera.near;
    }
    memcpy(depth.pixels, drawn.depth, depth.pitch * (size_t)depth.height);
    const tide_verdict verdict = check_pictures(compared, &frame, &depth)->verdict;
    canvas_free(&drawn);
    picture_free(&frame);
    picture_free(&depth);
    return verdict;
}

static void a_coarse_rasterizer_may_draw_a_line_without_a_plane(void **state) {
    (void)state;
    checked_scene compared = checked_open("godot/solid", 160, 90, NULL);
    assert_int_equal(verdict_with_near_depths(&compared, 1, 1), TIDE_PASS);
    assert_int_equal(verdict_with_near_depths(&compared, 1, 2), TIDE_FAIL);
    assert_int_equal(verdict_with_near_depths(&compared, 0, 1), TIDE_FAIL);
    checked_close(&compared);
}

static void a_sliver_that_covers_a_sample_may_have_any_colour(void **state) {
    (void)state;
    checked_scene compared =
        checked_open("godot/solid", 160, 90, (const char *[]){"samples", "4", NULL});
    for (int is_in_sky = 0; is_in_sky < 2; is_in_sky++) {
        picture frame = draw_as(&compared, (gpu_model){0}, (trial){.position = {1, 0.5f}});
        uint8_t *pixel = frame.pixels;
        while (!is_in_sky && memcmp(pixel, frame.pixels, 3) == 0) {
            pixel += frame.pitch;
        }
        memcpy(pixel, (uint8_t[]){255, 0, 255}, 3);
        assert_verdict(check_pictures(&compared, &frame, NULL), is_in_sky ? TIDE_FAIL : TIDE_PASS);
        picture_free(&frame);
    }
    checked_close(&compared);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_mix_of_a_gpus_choices_is_found),
        cmocka_unit_test(a_stage_errs_as_its_twin_does),
        cmocka_unit_test(a_flipped_texel_is_no_sign_of_lateness),
        cmocka_unit_test(a_coarse_rasterizer_may_draw_a_line_without_a_plane),
        cmocka_unit_test(a_sliver_that_covers_a_sample_may_have_any_colour),
        cmocka_unit_test(alpha_may_cover_other_samples),
        cmocka_unit_test(anisotropic_taps_may_lie_closer),
        cmocka_unit_test(mips_that_godot_makes_may_not_drift)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
