/* Small scenes from memory, drawn in every way that must not matter. The camera is at the origin
 * and looks along -Z, so a test can put a vertex on any subpixel. */
#ifndef TESTS_RASTER_CANVAS_H
#define TESTS_RASTER_CANVAS_H

#include "base/maths.h"
#include "frame/renderer.h"
#include "support/support.h"

/* Neither side is a whole number of tiles or of lanes. */
enum { WIDTH = 203, HEIGHT = 150, PIXELS = WIDTH * HEIGHT, SUBPIXEL = 256 };
#define NEAR 0.25
#define FAR 1000.0
#define NOTHING UINT32_MAX

typedef struct {
    uint32_t object, instance, triangle, zero;
} pixel_ids;

typedef struct {
    uint8_t color[PIXELS][4];
    float depth[PIXELS];
    float linear[PIXELS][4], unlit[PIXELS][4], normal[PIXELS][4], position[PIXELS][4];
    pixel_ids ids[PIXELS];
    uint16_t levels[PIXELS][4];
    uint64_t non_finite;
} drawing;

/* These take over the reference. The name then stands for the asset in later scenes. */
void name_asset(asset_kind kind, const char *name, const void *asset);
void name_mesh(const char *name, mesh *shape);
void name_instances(const char *name, instance_list *instances);
void name_texture(const char *name, texture *image);

/* Names the two halves "v" and "f". Both get the declarations, in which VARYING is `out` or `in`.
 * The vertex half has placed `position` before its own lines, and the other writes `color`. */
void name_shader(const char *declarations, const char *vertex, const char *fragment);

/* Members of a scene. Under LIT, a triangle's normals show in its colour. */
#define LIT "'sun': {'direction': [-1, -2, -3]}, 'ambient': {'color': '#8090a0', 'energy': 0.5},"
#define GAMMA "'color_space': 'gamma',"

/* `format` gives a scene's members other than its size and camera, with ' for ". */
scene *parse_scene(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Frees the scene. Fails unless each instruction set, on its own number of threads, gives the same
 * bits, whether it is asked for every layer or for colour and depth alone. The result lasts for the
 * next call too. */
const drawing *draw_every_way(scene *world);

/* How many of the mesh's triangles, of either facing, cover each pixel. It takes the reference.
 * The result lasts until the next call. */
const int *count_coverage(mesh *shape);

/* For a test that makes its own request. */
renderer *const *every_renderer(void); /* ends in null */
frame_request request_every_layer(drawing *to);
void draw_or_fail(renderer *drawer, const scene *world, const frame_request *request);

/* Compares every layer but the ids. */
void assert_same_surfaces(const drawing *first, const drawing *second, pixel_region within);
#define WHOLE_FRAME ((pixel_region){0, 0, WIDTH, HEIGHT})

void assert_near(double got, double expected, double tolerance);

/* The vertex that is seen at (x, y) pixels, facing roughly toward the camera. */
mesh_vertex vertex_seen_at(random_source *random, double x, double y, double depth);

/* The teardown of a group of tests. */
int free_canvas(void **state);

#endif
