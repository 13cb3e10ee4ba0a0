#include "frame/wanted_tiles.h"

#include "base/maths.h"

#include <string.h>

/* Pixels: a lookup's second texel, and the water's own snapping. */
enum { MARGIN = 4 };

static void clear_tiles(const view *camera, uint8_t *tiles) {
    memset(tiles, 0, (size_t)tiles_across(camera) * (size_t)tiles_down(camera));
}

static void mark_region(const view *camera, pixel_region region, uint8_t *tiles) {
    for (int row = max_int(region.top, 0) / TILE_HEIGHT;
         row * TILE_HEIGHT < min_int(region.bottom, camera->height); row++) {
        for (int column = max_int(region.left, 0) / TILE_WIDTH;
             column * TILE_WIDTH < min_int(region.right, camera->width); column++) {
            tiles[row * tiles_across(camera) + column] = 1;
        }
    }
}

const uint8_t *tiles_in_regions(const frame *current, uint8_t *tiles) {
    clear_tiles(&current->camera, tiles);
    for (int i = 0; i < current->request->region_count; i++) {
        mark_region(&current->camera, current->request->regions[i], tiles);
    }
    return tiles;
}

static double along(float4 axis, dvec3 ray) {
    return dvec3_dot(to_dvec3((float3){axis.x, axis.y, axis.z}), ray);
}

/* The most that a ripple moves a lookup there, as a share of the picture's side. */
static double ripple_reach(const frame *current, dvec3 ray) {
    const scene *world = current->world;
    double reach = 0;
    for (int i = 0; i < world->object_count; i++) {
        const scene_object *water = &world->objects[i];
        if (is_mirror(water)) {
            const double nearness = ray.y / (water->transform.m[1][3] - world->camera.position.y);
            reach = fmax(reach, water->mirror.ripple / 2 * fmin(nearness, 1 / world->camera.near));
        }
    }
    return reach;
}

/* Both a ray's place in the picture and a level plane's nearness are linear across the frame, so
 * the tile's corners bound them. A lookup outside the picture reads its edge. */
static pixel_region region_read(const frame *current, int column, int row, const view *picture,
                                bool mirrored) {
    const view *eye = &current->camera;
    extent seen = EMPTY_EXTENT;
    double reach = 0;
    for (int corner = 0; corner < 4; corner++) {
        const int x = (column + corner % 2) * TILE_WIDTH;
        const int y = (row + corner / 2) * TILE_HEIGHT;
        dvec3 ray = dvec3_add(to_dvec3(eye->corner_ray),
                              dvec3_add(dvec3_scale(to_dvec3(eye->ray_step_x), x),
                                        dvec3_scale(to_dvec3(eye->ray_step_y), y)));
        reach = fmax(reach, ripple_reach(current, ray));
        ray.y *= mirrored ? -1 : 1;
        extent_add(&seen, (dvec3){picture->centre.x + along(picture->right, ray),
                                  picture->centre.y + along(picture->down, ray), 0});
    }
    const double across = reach * picture->width + MARGIN;
    const double down = reach * picture->height + MARGIN;
    return (pixel_region){(int)clamp_double(seen.low.x - across, 0, picture->width - 1),
                          (int)clamp_double(seen.low.y - down, 0, picture->height - 1),
                          (int)clamp_double(seen.high.x + across, 1, picture->width),
                          (int)clamp_double(seen.high.y + down, 1, picture->height)};
}

static bool are_lookups_bounded(const frame *current) {
    const layer_buffer *layers = current->request->layers;
    bool bounded = !current->varied->sampling.misread.in_pictures &&
                   !layers[LAYER_WATER_DISTANCE].pixels && !layers[LAYER_WATER_REFRACTION].pixels &&
                   !layers[LAYER_WATER_REFLECTION].pixels;
    for (int i = 0; i < current->world->object_count; i++) {
        const scene_object *object = &current->world->objects[i];
        /* Other meshes need not lie in the mirror's plane. */
        bounded &=
            !(kind_of(object) & READERS) || (is_mirror(object) && isfinite(object->mirror.ripple) &&
                                             object->mesh->plane.columns > 0 && !object->instances);
    }
    return bounded;
}

const uint8_t *tiles_read_by_water(const frame *current, const pass *last, const view *camera,
                                   bool mirrored, uint8_t *tiles) {
    const int across = tiles_across(&last->camera);
    const int count = across * tiles_down(&last->camera);
    if (!last->wanted_tiles || !are_lookups_bounded(current)) {
        return NULL;
    }
    clear_tiles(camera, tiles);
    for (int i = 0; i < count; i++) {
        if (last->wanted_tiles[i]) {
            mark_region(camera, region_read(current, i % across, i / across, camera, mirrored),
                        tiles);
        }
    }
    return tiles;
}
