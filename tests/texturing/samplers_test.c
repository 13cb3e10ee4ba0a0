/* From a scene's files to what a shader reads. */
#include "base/maths.h"
#include "scene/scene.h"
#include "scene/textures/mips.h"
#include "support/written_scene.h"

#include <math.h>

enum { SIDE = 8 };

/* Texel i of the file is `values[i]`, in every channel. */
static void write_picture(const char *name, int width, int height, int channels, sample_type type,
                          const float *values) {
    picture image;
    failure error;
    assert_true(picture_create(&image, width, height, channels, type, &error));
    for (int i = 0; i < width * height * channels; i++) {
        if (type == SAMPLE_FLOAT) {
            ((float *)image.pixels)[i] = values[i / channels];
        } else {
            ((uint8_t *)image.pixels)[i] = (uint8_t)values[i / channels];
        }
    }
    assert_true(picture_write(NULL, scratch_path(name), &image,
                              type == SAMPLE_FLOAT ? FORMAT_PFM : FORMAT_PNG, &error));
    picture_free(&image);
}

static int write_files(void **state) {
    (void)state;
    write_picture("grey.png", 2, 2, 1, SAMPLE_UINT8, (float[]){0, 255, 255, 51});
    write_picture("color.png", 2, 2, 4, SAMPLE_UINT8, (float[]){0, 255, 255, 51});
    write_picture("one.png", 1, 1, 1, SAMPLE_UINT8, (float[]){102});
    write_picture("strip.png", 1, 6, 1, SAMPLE_UINT8, (float[]){10, 20, 30, 40, 50, 60});
    write_picture("floats.pfm", 2, 1, 1, SAMPLE_FLOAT, (float[]){-3, 1000});
    write_picture("infinite.pfm", 2, 1, 1, SAMPLE_FLOAT, (float[]){0, INFINITY});
    scratch_text("flat.vert",
                 "#version 450\nin vec3 position;\n"
                 "void main() { gl_Position = vec4(position.xz * vec2(4, -4), -1, 1); }");
    return 0;
}

static const char *write_scene(const char *shader_keys, const char *params) {
    char text[2048];
    /* A wall fills the upper half of the picture, 10 m away. */
    (void)snprintf(text, sizeof text,
                   "{'size': [%d, %d], 'background': '#000000', 'camera': {'position': [0, 0, 0], "
                   "'target': [0, -1, 0], 'up': [0, 0, -1], 'near': 1, 'far': 21}, 'objects': ["
                   "{'stage': 'solid', 'mesh': {'plane': {'size': [99, 99], 'vertices': [2, 2]}}, "
                   "'transform': {'position': [0, -10, -49.5]}, 'params': {'unshaded': true}}, "
                   "{'mesh': {'plane': {'size': [9, 9], 'vertices': [2, 2]}}, 'transform': "
                   "{'position': [0, -2, 0]}, 'shader': %s, 'params': {%s}}]}",
                   SIDE, SIDE, shader_keys, params);
    for (char *quote = strchr(text, '\''); quote; quote = strchr(quote, '\'')) {
        *quote = '"';
    }
    return scratch_text("scene.json", text);
}

static const char *glsl_scene(const char *declaration, const char *value, const char *params) {
    char text[1024];
    (void)snprintf(text, sizeof text,
                   "#version 450\nuniform %s;\nout vec4 o;\nvoid main() { o = vec4(%s); }",
                   declaration, value);
    scratch_text("flat.frag", text);
    return write_scene("{'vertex': 'flat.vert', 'fragment': 'flat.frag'}", params);
}

static const char *godot_scene(const char *hints, const char *value, const char *params) {
    char text[1024];
    (void)snprintf(text, sizeof text,
                   "shader_type spatial;\nrender_mode unshaded;\nuniform sampler2D t : %s;\n"
                   "void fragment() { ALBEDO = vec3(%s); }",
                   hints, value);
    scratch_text("flat.gdshader", text);
    return write_scene("'flat.gdshader'", params);
}

/* Of the top left pixel. */
static double red_of(const char *path) {
    tide_context *context = create_context();
    tide_scene *world = load_scene(context, path);
    tide_frame *frame = render_frame(context, world, TIDE_LAYER_LINEAR);
    const double red = (double)*(const float *)frame_picture(frame, TIDE_LAYER_LINEAR).pixels;
    tide_frame_free(frame);
    tide_scene_free(world);
    tide_context_free(context);
    return red;
}

typedef struct {
    const char *declaration, *value, *params;
    double red;
} reading;

static void check_readings(const reading *rows, size_t count,
                           const char *(*write)(const char *, const char *, const char *)) {
    for (const reading *row = rows; row < rows + count; row++) {
        const double red = red_of(write(row->declaration, row->value, row->params));
        if (!(fabs(red - row->red) < 1e-5 * fmax(1, fabs(row->red)))) {
            fail_msg("%s; %s with {%s} is %g, not %g", row->declaration, row->value, row->params,
                     red, row->red);
        }
    }
}

static void glsl_reads_each_kind_of_texture(void **state) {
    (void)state;
    const double light = (2 + srgb_decode(0.2)) / 4;
    const reading rows[] = {
        {"sampler2D t", "texture(t, vec2(0)).a - texture(t, vec2(0)).r", "", 1},
        {"sampler2D t", "texture(t, vec2(0.5)).r", "'t': 'floats.pfm'", 498.5},
        {"sampler2D t", "texture(t, vec2(0.75)).r", "'t': {'file': 'grey.png', 'srgb': true}",
         srgb_decode(0.2)},
        {"sampler2D t", "textureLod(t, vec2(0), 1).r",
         "'t': {'file': 'color.png', 'srgb': true, 'filter': 'trilinear'}",
         srgb_decode(round(255 * srgb_encode(light)) / 255)},
        {"sampler2D t", "textureLod(t, vec2(0), 1).r",
         "'t': {'file': 'grey.png', 'mips': ['one.png'], 'filter': 'trilinear'}", 0.4},
        {"sampler2D t", "textureLod(t, vec2(0.75), 1).r",
         "'t': {'file': 'grey.png', 'mips': [], 'filter': 'trilinear'}", 0.2},
        {"sampler2D t[2]", "texture(t[1], vec2(0)).r", "'t[1]': 'one.png'", 0.4},
        {"usampler2D t", "texture(t, vec2(0.6)).r", "'t': 'grey.png'", 51},
        {"sampler2DArray t", "texture(t, vec3(0, 0, 4)).r",
         "'t': {'file': 'strip.png', 'layers': 6}", 50 / 255.0},
        {"sampler2DArray t", "textureSize(t, 0).z", "'t': {'files': ['one.png', 'one.png']}", 2},
        {"sampler3D t", "textureLod(t, vec3(0.5), 1).r",
         "'t': {'file': 'strip.png', 'layers': 6, 'filter': 'trilinear'}", 35 / 255.0},
        {"samplerCube t", "texture(t, vec3(0, -1, 0)).r", "'t': 'strip.png'", 40 / 255.0},
        {"sampler2DShadow t", "texture(t, vec3(0.5, 0.5, 0.5))", "'t': 'grey.png'", 0.5}};
    check_readings(rows, COUNT_OF(rows), glsl_scene);
}

static void a_gamma_scene_decodes_only_an_srgb_format(void **state) {
    (void)state;
    const char *const params[] = {"'t': {'file': 'grey.png', 'srgb': true}",
                                  "'t': {'file': 'grey.png', 'srgb_format': true}"};
    for (int is_format = 0; is_format < 2; is_format++) {
        const char *path = glsl_scene("sampler2D t", "texture(t, vec2(0.75)).r", params[is_format]);
        tide_context *context = create_context();
        tide_scene *world = load_scene(context, path);
        assert_int_equal(tide_scene_set(context, world, "color_space", "gamma"), TIDE_OK);
        tide_frame *frame = render_frame(context, world, TIDE_LAYER_LINEAR);
        assert_float_equal(*(const float *)frame_picture(frame, TIDE_LAYER_LINEAR).pixels,
                           (is_format ? (float)srgb_decode(0.2) : 0.2f), 1e-5f);
        tide_frame_free(frame);
        tide_scene_free(world);
        tide_context_free(context);
    }
}

/* OpenGL's rows run up, so the wall is at V above a half. */
static void glsl_reads_the_screen_and_its_depth(void **state) {
    (void)state;
    const reading rows[] = {
        {"sampler2D tide_screenTexture", "texture(tide_screenTexture, vec2(0.75)).r", "", 1},
        {"sampler2D tide_screenTexture", "texture(tide_screenTexture, vec2(0.25)).r", "", 0},
        {"sampler2D tide_depthTexture", "texture(tide_depthTexture, vec2(0.51)).r", "", 0.945},
        {"sampler2D tide_depthTexture", "textureGather(tide_depthTexture, vec2(0.5)).x", "", 0.945},
        {"sampler2D tide_depthTexture", "textureGather(tide_depthTexture, vec2(0.5)).w", "", 1},
        {"sampler2D tide_viewDepthTexture", "texelFetch(tide_viewDepthTexture, ivec2(4), 0).r", "",
         10},
        {"sampler2D tide_viewDepthTexture", "texelFetch(tide_viewDepthTexture, ivec2(3), 0).r", "",
         21},
        {"sampler2D tide_viewDepthTexture", "texelFetch(tide_viewDepthTexture, ivec2(8), 0).r", "",
         0}};
    check_readings(rows, COUNT_OF(rows), glsl_scene);
}

static void a_gdshader_follows_its_hints(void **state) {
    (void)state;
    const reading rows[] = {
        {"hint_normal", "texture(t, UV).r", "", 128 / 255.0},
        {"source_color", "texture(t, UV).r", "", 1},
        {"source_color", "textureLod(t, UV, 1.0).r", "'t': 'color.png'", srgb_decode(140 / 255.0)},
        {"source_color", "textureLod(t, UV, 1.0).r", "'t': 'grey.png'", 140 / 255.0},
        {"source_color", "textureLod(t, UV, 1.0).r",
         "'t': {'file': 'color.png', 'linear_format': true}", 140 / 255.0},
        {"filter_linear_mipmap_anisotropic",
         "textureGrad(t, vec2(0.75), vec2(1.0, 0.0), vec2(0.0, 0.1)).r",
         "'t': {'file': 'grey.png', 'anisotropic': false}", 140 / 255.0},
        {"source_color; uniform vec3 c[4] : source_color", "c[3].r",
         "'c': [0, 0, 0, 0, 0, 0, 0, 0, 0, 0.5, 0, 0]", srgb_decode(0.5)},
        {"filter_nearest, repeat_disable", "texture(t, vec2(1.1)).r",
         "'t': {'file': 'grey.png', 'wrap': 'repeat'}", 0.2},
        {"hint_screen_texture, filter_linear_mipmap", "textureLod(t, UV, 3.0).r", "", 0.5},
        {"hint_screen_texture, repeat_enable, filter_linear", "texture(t, vec2(0.0)).r", "", 0.5},
        {"hint_depth_texture, filter_linear", "texture(t, vec2(0.5)).r", "", 0.055 / 2}};
    check_readings(rows, COUNT_OF(rows), godot_scene);
}

static void samplers_share_what_they_put_together(void **state) {
    (void)state;
    tide_context *context = create_context();
    scene *world = load_scene(
        context, glsl_scene("sampler2D t[3]", "texture(t[0], vec2(0)).r",
                            "'t': [{'file': 'grey.png', 'mips': ['one.png']}, "
                            "{'mips': ['one.png'], 'file': 'grey.png'}, {'file': 'grey.png'}]"));
    const texture *first = object_param(&world->objects[1], "t[0]")->texture;
    assert_ptr_equal(first, object_param(&world->objects[1], "t[1]")->texture);
    assert_ptr_not_equal(first, object_param(&world->objects[1], "t[2]")->texture);
    tide_scene_free(world);
    tide_context_free(context);
}

static void textures_that_do_not_fit_are_refused(void **state) {
    (void)state;
    static const char *const rows[][3] = {
        {"sampler2D t", "'t': 'infinite.pfm'", "texel (1, 0) is infinite or NaN"},
        {"sampler2D t", "'t': {'file': 'strip.png', 'layers': 2}", "a sampler2D reads one"},
        {"sampler3D t", "'t': {'file': 'strip.png', 'layers': 4}", "do not divide into 4 layers"},
        {"sampler3D t", "'t': {'files': ['one.png', 'grey.png']}", "must be 1x1 in 8-bit grey"},
        {"sampler3D t", "'t': {'files': ['one.png', 7]}", "t.files[1]: 7 is not a file name"},
        {"sampler3D t", "'t': {'files': ['one.png'], 'file': 'one.png'}", "cannot go with"},
        {"samplerCube t", "'t': {'files': ['one.png']}", "a cube has six"},
        {"sampler2D t", "'t': {'file': 'color.png', 'mips': ['one.png']}",
         "t.mips[0]: this level must be 1x1 in 8-bit colour"},
        {"sampler2D t", "'t': {'file': 'one.png', 'mips': ['one.png']}", "already one texel"}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        failure error;
        const char *path = glsl_scene(rows[i][0], "textureSize(t, 0).x", rows[i][1]);
        assert_null(scene_load(path, renderer_stages(), NULL, &error));
        assert_contains(error.message, rows[i][2]);
    }
}

static void built_in_stages_refuse_what_only_shaders_have(void **state) {
    (void)state;
    static const char *const rows[][2] = {{"'srgb': true", "only a shader's textures"},
                                          {"'filter': 'anisotropic'", "of the built-in stages"}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        load_notes notes;
        assert_null(written_scene(&notes,
                                  "{" CAMERA ", 'objects': [{'stage': 'solid', " TRIANGLES
                                  ", 'params': {'albedo_texture': {'noise': {}, %s}}}]}",
                                  rows[i][0]));
        assert_contains(notes.error.message, rows[i][1]);
    }
}

static void godots_mips_leave_out_an_odd_last_texel(void **state) {
    (void)state;
    texture *image = texture_create(5, 1, 1, 8);
    assert_non_null(image);
    memcpy(image->texels, (uint8_t[]){0, 1, 10, 20, 255}, 5);
    const texture *next = texture_mip(image, (texture_form){.mips = MIPS_BY_FOURS}, 2);
    assert_memory_equal(next->texels, ((uint8_t[]){1, 15}), 2);
    asset_release(next);
    asset_release(image);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(glsl_reads_each_kind_of_texture),
        cmocka_unit_test(a_gamma_scene_decodes_only_an_srgb_format),
        cmocka_unit_test(glsl_reads_the_screen_and_its_depth),
        cmocka_unit_test(a_gdshader_follows_its_hints),
        cmocka_unit_test(samplers_share_what_they_put_together),
        cmocka_unit_test(textures_that_do_not_fit_are_refused),
        cmocka_unit_test(built_in_stages_refuse_what_only_shaders_have),
        cmocka_unit_test(godots_mips_leave_out_an_odd_last_texel),
    };
    return cmocka_run_group_tests(tests, write_files, NULL);
}
