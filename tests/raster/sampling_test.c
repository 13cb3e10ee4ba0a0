/* Each filter, wrap and texel format against the plain formula. */
#include "raster/oracle.h"
#include "scene/textures/mips.h"

#include <math.h>

static const char *const filters[] = {
    [FILTER_NEAREST] = "nearest", [FILTER_LINEAR] = "linear", [FILTER_TRILINEAR] = "trilinear"};
static const char *const wraps[] = {
    [WRAP_REPEAT] = "repeat", [WRAP_CLAMP] = "clamp", [WRAP_MIRROR] = "mirror"};

typedef struct {
    const texture *levels[16];
    int level_count;
    texture_filter filter;
    texture_wrap wrap;
    bool decoded;
} lookup;

static int wrapped(int index, int size, texture_wrap wrap) {
    if (wrap == WRAP_CLAMP) {
        return max_int(0, min_int(index, size - 1));
    }
    const int period = wrap == WRAP_MIRROR ? 2 * size : size;
    const int within = (index % period + period) % period;
    return within < size ? within : period - 1 - within;
}

static double texel(const lookup *how, int level, double x, double y, int channel) {
    const texture *image = how->levels[level];
    double stored[4];
    texture_texel(image, wrapped((int)floor(x), image->width, how->wrap),
                  wrapped((int)floor(y), image->height, how->wrap), stored);
    return how->decoded ? srgb_decode(stored[channel]) : stored[channel];
}

static double bilinear(const lookup *how, int level, double u, double v, int channel) {
    const double x = u * how->levels[level]->width - 0.5;
    const double y = v * how->levels[level]->height - 0.5;
    double sum = 0;
    for (int row = 0; row < 2; row++) {
        for (int column = 0; column < 2; column++) {
            sum += fabs(1 - column - (x - floor(x))) * fabs(1 - row - (y - floor(y))) *
                   texel(how, level, x + column, y + row, channel);
        }
    }
    return sum;
}

/* NaN where rounding may choose either of two nearest texels. */
static double expected_sample(const lookup *how, double u, double v, double level, int channel) {
    if (how->filter == FILTER_NEAREST) {
        const double x = u * how->levels[0]->width;
        const double y = v * how->levels[0]->height;
        const bool between = fmin(fabs(x - round(x)), fabs(y - round(y))) < 1e-3;
        return between ? (double)NAN : texel(how, 0, x, y, channel);
    }
    const int last = how->filter == FILTER_TRILINEAR ? how->level_count - 1 : 0;
    const double bounded = clamp_double(level, 0, last);
    const int finer = (int)bounded;
    const double fine = bilinear(how, finer, u, v, channel);
    return fine +
           (bounded - finer) * (bilinear(how, min_int(finer + 1, last), u, v, channel) - fine);
}

/* A picture-filling triangle whose UVs are zero at the picture's centre and `span` apart from side
 * to side. */
static void name_screen(double span) {
    static const double corners[3][2] = {{0, 0}, {0, 2 * HEIGHT}, {2 * WIDTH, 0}};
    mesh *screen = mesh_create(3, 1);
    assert_non_null(screen);
    for (uint32_t i = 0; i < 3; i++) {
        screen->vertices[i] = vertex_seen_at(&(random_source){0}, corners[i][0], corners[i][1], 1);
        screen->vertices[i].uv[0] = (float)(span * (corners[i][0] / WIDTH - 0.5));
        screen->vertices[i].uv[1] = (float)(span * (corners[i][1] / HEIGHT - 0.5));
        screen->indices[i] = i;
    }
    name_mesh("screen", screen);
}

static void check_lookup(const lookup *how, double span) {
    name_screen(span);
    const drawing *drawn = draw_every_way(parse_scene(
        "%s 'objects': [{'stage': 'solid', 'mesh': 'screen', 'params': {'unshaded': true, "
        "'albedo_texture': {'file': 'image', 'filter': '%s', 'wrap': '%s'}}}]",
        how->decoded ? "" : GAMMA, filters[how->filter], wraps[how->wrap]));
    const texture *image = how->levels[0];
    const double level =
        log2(span * fmax((double)image->width / WIDTH, (double)image->height / HEIGHT));
    /* A float coordinate is off by some 2^-22 of the span. */
    const double tolerance = 2e-6 + 3e-7 * span * max_int(image->width, image->height);
    int compared = 0;
    for (int i = 0; i < PIXELS; i += 5) {
        const int row = i / WIDTH;
        const double u = span * ((i % WIDTH + 0.5) / WIDTH - 0.5);
        const double v = span * ((row + 0.5) / HEIGHT - 0.5);
        const double expected = expected_sample(how, u, v, level, i % 3);
        const double actual = (double)drawn->linear[i][i % 3];
        if (fabs(actual - expected) > tolerance) {
            fail_msg("%s, %s, %dx%d: %.7f at (%g, %g), not %.7f", filters[how->filter],
                     wraps[how->wrap], image->width, image->height, actual, u, v, expected);
        }
        compared += !isnan(expected);
    }
    assert_true(compared > PIXELS / 6);
}

static void check_texture(int width, int height, int channels, int bits, bool decoded) {
    random_source random = {(uint64_t)(width + height)};
    texture *image = texture_create(width, height, channels, bits);
    assert_non_null(image);
    for (int i = 0; i < width * height * channels * bits / 8; i++) {
        ((uint8_t *)image->texels)[i] = (uint8_t)random_bits(&random);
    }
    lookup how = {.levels = {image}, .level_count = 1, .decoded = decoded};
    for (; max_int(width, height) >> how.level_count; how.level_count++) {
        how.levels[how.level_count] =
            texture_mip(how.levels[how.level_count - 1],
                        (texture_form){.mips = MIPS_BY_AREA, .is_decoded = decoded}, 2);
        assert_non_null(how.levels[how.level_count]);
    }
    name_texture("image", image);
    for (size_t run = 0; run < COUNT_OF(filters) * COUNT_OF(wraps); run++) {
        how.filter = (texture_filter)(run / COUNT_OF(wraps));
        how.wrap = (texture_wrap)(run % COUNT_OF(wraps));
        const double octaves = how.filter == FILTER_TRILINEAR ? random_range(&random, 0, 6) : 0;
        check_lookup(&how, 5.3 * exp2(octaves));
    }
    for (int level = 1; level < how.level_count; level++) {
        asset_release(how.levels[level]);
    }
}

static void grey_bytes(void **state) {
    (void)state;
    check_texture(32, 16, 1, 8, false);
    check_texture(1, 5, 1, 8, false);
}

static void color_bytes(void **state) {
    (void)state;
    check_texture(23, 37, 4, 8, false);
}

static void sixteen_bits(void **state) {
    (void)state;
    check_texture(19, 1, 1, 16, false);
}

static void srgb_is_decoded_before_filtering(void **state) {
    (void)state;
    check_texture(16, 12, 4, 8, true);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(grey_bytes),
        cmocka_unit_test(color_bytes),
        cmocka_unit_test(sixteen_bits),
        cmocka_unit_test(srgb_is_decoded_before_filtering),
    };
    return cmocka_run_group_tests(tests, NULL, free_canvas);
}
