#include "frame/pictures.h"

#include "base/maths.h"

#include <string.h>

void *picture_memory_take(picture_memory *from, size_t bytes) {
    void *taken = from->start ? from->start + from->used : NULL;
    from->used += round_up(bytes, CACHE_LINE);
    return taken;
}

/* Whole tiles, on cache lines. A lookup at the edge reads one more column and row. */
static target padded_target(picture_memory *from, int width, int height, size_t pixel_bytes) {
    const size_t pitch = round_up((size_t)width, TILE_WIDTH) * pixel_bytes + CACHE_LINE;
    return (target){picture_memory_take(from, pitch * (round_up((size_t)height, TILE_HEIGHT) + 1)),
                    pitch};
}

drawn_picture drawn_picture_create(picture_memory *from, const frame *current, view camera,
                                   bool with_bytes, bool with_light) {
    const bool linear = current->world->linear;
    drawn_picture picture = {.camera = camera};
    if (with_bytes || !linear) {
        picture.bytes = padded_target(from, camera.width, camera.height, 4);
    }
    if (with_light || linear) {
        picture.light = padded_target(from, camera.width, camera.height, sizeof(float4));
    }
    picture.empty_tiles =
        picture_memory_take(from, (size_t)tiles_across(&camera) * (size_t)tiles_down(&camera));
    const target read = linear ? picture.light : picture.bytes;
    const size_t texel_bytes = linear ? sizeof(float4) : 4;
    picture.texels = (packed_texture){.texels = read.pixels,
                                      .format = linear ? TEXELS_FLOAT : TEXELS_RGBA8,
                                      .pitch = (int)(read.pitch / texel_bytes),
                                      .level_count = 1,
                                      .width = {(float)camera.width},
                                      .height = {(float)camera.height}};
    return picture;
}

sampler picture_sampler(const frame *current, const drawn_picture *picture, bool mirrored) {
    enum { ROWS_AHEAD = 8 };
    sampler reader = sampler_create(&picture->texels, FILTER_LINEAR, WRAP_CLAMP, SOURCE_PICTURE,
                                    current->varied);
    const size_t pitch = current->world->linear ? picture->light.pitch : picture->bytes.pitch;
    reader.ahead = (mirrored ? -ROWS_AHEAD : ROWS_AHEAD) * (ptrdiff_t)pitch;
    reader.empty_tiles = mirrored && !current->light.sky.is_gradient ? picture->empty_tiles : NULL;
    return reader;
}

void picture_to_layer(const frame *current, const drawn_picture *picture, layer_buffer layer) {
    const int width = current->world->width;
    const int height = current->world->height;
    for (int y = 0; layer.pixels && y < height; y++) {
        for (int x = 0; x < width; x++) {
            memcpy(target_at((target){layer.pixels, layer.pitch}, x, y, 4),
                   target_at(picture->bytes, x * picture->camera.width / width,
                             y * picture->camera.height / height, 4),
                   4);
        }
    }
}
