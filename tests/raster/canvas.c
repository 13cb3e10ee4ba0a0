#include "raster/canvas.h"

#include "scene/load.h"
#include "scene/shaders/compiled_text.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static asset_table assets;
static renderer *renderers[4];

void name_asset(asset_kind kind, const char *name, const void *asset) {
    assert_non_null(asset);
    assert_true(asset_table_put(&assets, kind, name, asset, &(failure){0}));
    asset_release(asset);
}

void name_mesh(const char *name, mesh *shape) {
    shape->has_normals = shape->has_uvs = true;
    name_asset(ASSET_MESH, name, shape);
}

void name_instances(const char *name, instance_list *instances) {
    name_asset(ASSET_INSTANCES, name, instances);
}

void name_texture(const char *name, texture *image) {
    name_asset(ASSET_TEXTURE, name, image);
}

static void name_text(const char *name, const char *head, const char *declarations,
                      const char *start, const char *body) {
    enum { ROOM = 4096 };
    supplied_file *file = asset_create(sizeof *file + ROOM);
    assert_non_null(file);
    file->size =
        (size_t)snprintf((char *)file->bytes, ROOM, "#version 450\n%s\n%s\nvoid main() {%s %s}\n",
                         head, declarations, start, body);
    assert_true(file->size < ROOM);
    name_asset(ASSET_FILE, name, file);
}

void name_shader(const char *declarations, const char *vertex, const char *fragment) {
    name_text("v",
              "#define VERTEX\n#define VARYING out\nin vec3 position; uniform mat4 "
              "projectionMatrix, modelViewMatrix, modelMatrix;",
              declarations, "gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1);",
              vertex);
    name_text("f", "#define VARYING in\nout vec4 color;", declarations, "", fragment);
}

scene *parse_scene(const char *format, ...) {
    char *text;
    size_t length;
    FILE *stream = open_memstream(&text, &length);
    assert_non_null(stream);
    (void)fprintf(stream,
                  "{'version': 1, 'size': [%d, %d], 'camera': {'position': [0, 0, 0], 'target': "
                  "[0, 0, -1], 'fov_y': 90, 'near': %g, 'far': %g}, ",
                  WIDTH, HEIGHT, NEAR, FAR);
    va_list values;
    va_start(values, format);
    (void)vfprintf(stream, format, values);
    va_end(values);
    (void)fputc('}', stream);
    assert_int_equal(fclose(stream), 0);
    for (char *quote = strchr(text, '\''); quote; quote = strchr(quote, '\'')) {
        *quote = '"';
    }
    failure error = {0};
    scene *world = scene_load_text(&(scene_text){text, length, NULL, &assets}, renderer_stages(),
                                   NULL, &error);
    free(text);
    if (!world) {
        fail_msg("%s", error.message);
    }
    return world;
}

renderer *const *every_renderer(void) {
    static const char *const names[] = {"avx512", "avx2", "sse2", "neon"};
    if (renderers[0]) {
        return renderers;
    }
    int count = 0;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        renderer *drawer = renderer_create();
        assert_non_null(drawer);
        if (renderer_set_isa(drawer, names[i], &(failure){0})) {
            renderers[count++] = drawer;
            renderer_set_threads(drawer, count);
        } else {
            renderer_free(drawer);
        }
    }
    assert_true(count > 0);
    return renderers;
}

int free_canvas(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(renderers); i++) {
        renderer_free(renderers[i]);
        renderers[i] = NULL;
    }
    asset_table_clear(&assets);
    return 0;
}

#define BUFFER(array) \
    { array, WIDTH * sizeof *(array) }

frame_request request_every_layer(drawing *to) {
    /* A pixel that is never written must not pass for a right one. */
    memset(to, 0xa5, sizeof *to);
    return (frame_request){.layers = {[LAYER_COLOR] = BUFFER(to->color),
                                      [LAYER_DEPTH] = BUFFER(to->depth),
                                      [LAYER_LINEAR] = BUFFER(to->linear),
                                      [LAYER_UNLIT] = BUFFER(to->unlit),
                                      [LAYER_NORMAL] = BUFFER(to->normal),
                                      [LAYER_POSITION] = BUFFER(to->position),
                                      [LAYER_IDS] = BUFFER(to->ids),
                                      [LAYER_LEVELS] = BUFFER(to->levels)},
                           .non_finite = &to->non_finite};
}

void draw_or_fail(renderer *drawer, const scene *world, const frame_request *request) {
    failure error = {0};
    if (!renderer_draw(drawer, world, request, &error)) {
        fail_msg("%s", error.message);
    }
}

static void assert_same_layer(const char *layer, const char *first, const char *second,
                              size_t pixel_bytes, pixel_region within, const char *how) {
    for (int y = within.top; y < within.bottom; y++) {
        for (int x = within.left; x < within.right; x++) {
            const size_t at = (size_t)(y * WIDTH + x) * pixel_bytes;
            if (memcmp(first + at, second + at, pixel_bytes) != 0) {
                fail_msg("%s differs at (%d, %d) %s", layer, x, y, how);
            }
        }
    }
}

#define ASSERT_SAME(layer, first, second, within, how)                                     \
    assert_same_layer(#layer, (const char *)(first)->layer, (const char *)(second)->layer, \
                      sizeof *(first)->layer, within, how)

static void compare_surfaces(const drawing *first, const drawing *second, pixel_region within,
                             const char *how) {
    ASSERT_SAME(depth, first, second, within, how);
    ASSERT_SAME(color, first, second, within, how);
    ASSERT_SAME(linear, first, second, within, how);
    ASSERT_SAME(levels, first, second, within, how);
    ASSERT_SAME(unlit, first, second, within, how);
    ASSERT_SAME(normal, first, second, within, how);
    ASSERT_SAME(position, first, second, within, how);
}

void assert_same_surfaces(const drawing *first, const drawing *second, pixel_region within) {
    compare_surfaces(first, second, within, "between the two drawings");
}

const drawing *draw_every_way(scene *world) {
    static drawing results[2];
    static drawing other;
    static int turn;
    drawing *result = &results[turn++ % 2];
    frame_request request = request_every_layer(result);
    draw_or_fail(every_renderer()[0], world, &request);
    for (renderer *const *drawer = every_renderer(); *drawer; drawer++) {
        char how[64];
        (void)snprintf(how, sizeof how, "with %s", renderer_isa(*drawer));
        request = request_every_layer(&other);
        const frame_request plain = {.layers = {[LAYER_COLOR] = request.layers[LAYER_COLOR],
                                                [LAYER_DEPTH] = request.layers[LAYER_DEPTH]}};
        draw_or_fail(*drawer, world, &plain);
        ASSERT_SAME(depth, result, &other, WHOLE_FRAME, how);
        ASSERT_SAME(color, result, &other, WHOLE_FRAME, how);
        if (drawer != every_renderer()) {
            draw_or_fail(*drawer, world, &request);
            ASSERT_SAME(ids, result, &other, WHOLE_FRAME, how);
            compare_surfaces(result, &other, WHOLE_FRAME, how);
            assert_int_equal(other.non_finite, result->non_finite);
        }
    }
    scene_free(world);
    return result;
}

/* With no light the water is black, so each layer of it dims the background by the same share. */
const int *count_coverage(mesh *shape) {
    static int counts[PIXELS];
    const double alpha = 1.0 / 64;
    name_mesh("counted", shape);
    const drawing *drawn = draw_every_way(
        parse_scene(GAMMA "'background': '#ffffff', 'objects': [{'stage': 'waterfall', 'mesh': "
                          "'counted', 'params': {'amplitude': 0, 'albedo': [0, 0, 0, %g]}}]",
                    alpha));
    for (int i = 0; i < PIXELS; i++) {
        const double layers = log((double)drawn->linear[i][0]) / log(1 - alpha);
        assert_true(fabs(layers - round(layers)) < 0.05);
        counts[i] = (int)round(layers);
    }
    return counts;
}

void assert_near(double got, double expected, double tolerance) {
    if (!(fabs(got - expected) <= tolerance)) {
        fail_msg("%.9g is not within %g of %.9g", got, tolerance, expected);
    }
}

mesh_vertex vertex_seen_at(random_source *random, double x, double y, double depth) {
    const double metres = depth / (HEIGHT / 2.0);
    return (mesh_vertex){
        {(float)((x - WIDTH / 2.0) * metres), (float)((HEIGHT / 2.0 - y) * metres), (float)-depth},
        {(float)random_range(random, -1, 1), (float)random_range(random, -1, 1), 1},
        {(float)random_range(random, 0, 1), (float)random_range(random, 0, 1)}};
}
