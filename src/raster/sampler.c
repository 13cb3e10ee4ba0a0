#include "raster/sampler.h"

#include "base/maths.h"
#include "base/memory.h"
#include "base/threads.h"
#include "raster/texturing/cube_rims.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A larger texture would lose more in the caches than pairing saves in loads. */
enum { MOST_PAIRED_TEXELS = 1024 * 1024 };

static size_t texel_bytes(const packed_texture *packed) {
    const size_t colored = packed->is_paired ? 8 : 4;
    return packed->format == TEXELS_GREY8 ? 2 : packed->format == TEXELS_RGBA8 ? colored : 16;
}

/* What each stored value means, or null when memory runs out. */
static float *value_table(int bits, bool decode_srgb) {
    const size_t count = (size_t)1 << bits;
    float *table = malloc(count * sizeof *table);
    for (size_t stored = 0; table && stored < count; stored++) {
        const double value = (double)stored / (double)(count - 1);
        table[stored] = (float)(decode_srgb ? srgb_decode(value) : value);
    }
    return table;
}

static void pack_float_row(const texture *image, size_t y, const float *values, float *to) {
    const size_t channels = (size_t)image->channels;
    const float opaque = image->bits == 8 ? UINT8_MAX : UINT16_MAX;
    for (size_t x = 0; x < (size_t)image->width; x++) {
        for (size_t channel = 0; channel < 4; channel++) {
            const size_t at =
                (y * (size_t)image->width + x) * channels + (channels == 4 ? channel : 0);
            if (channel == 3 && channels == 1) {
                *to++ = 1;
            } else if (image->bits == 32) {
                *to++ = ((const float *)image->texels)[at];
            } else {
                const unsigned stored = image->bits == 8 ? ((const uint8_t *)image->texels)[at]
                                                         : ((const uint16_t *)image->texels)[at];
                *to++ = channel < 3 ? values[stored] : (float)stored / opaque;
            }
        }
    }
}

static void pack_grey_row(const texture *image, size_t y, size_t y_below, uint8_t *restrict to) {
    const size_t width = (size_t)image->width;
    const uint8_t *row = (const uint8_t *)image->texels + y * width;
    const uint8_t *below = (const uint8_t *)image->texels + y_below * width;
#pragma omp simd
    for (size_t x = 0; x < width; x++) {
        to[2 * x] = row[x];
        to[2 * x + 1] = below[x];
    }
}

static void pack_paired_row(const texture *image, size_t y, size_t y_below, uint32_t *restrict to) {
    const size_t width = (size_t)image->width;
    const uint32_t *texels = (const void *)image->texels;
#pragma omp simd
    for (size_t x = 0; x < width; x++) {
        to[2 * x] = texels[y * width + x];
        to[2 * x + 1] = texels[y_below * width + x];
    }
}

static char *packed_row(const packed_texture *packed, int level, int layer, size_t y) {
    const size_t row = (size_t)(layer * layer_rows(packed) + (int)packed->first_row[level]) + y;
    return (char *)packed->texels + row * (size_t)packed->pitch * texel_bytes(packed);
}

void repeat_into_border(const packed_texture *packed, int level, int layer) {
    const size_t bytes = texel_bytes(packed);
    const size_t width = (size_t)packed->width[level];
    const size_t height = (size_t)packed->height[level];
    for (size_t y = 0; y < height + TEXEL_BORDER; y++) {
        char *row = packed_row(packed, level, layer, y);
        if (y >= height) {
            memcpy(row, packed_row(packed, level, layer, y - height), width * bytes);
        }
        for (size_t x = 0; x < TEXEL_BORDER; x++) {
            memcpy(row + (width + x) * bytes, row + x * bytes, bytes);
        }
    }
}

typedef struct {
    const packed_texture *packed;
    const float *values;
    bool has_rim;
    const texture *image; /* of the level */
    int level, layer;
} layer_packing;

static void pack_rows(void *argument, size_t first, size_t end, int thread) {
    (void)thread;
    const layer_packing *job = argument;
    const packed_texture *packed = job->packed;
    const texture *image = job->image;
    const size_t row_bytes = (size_t)image->width * texel_bytes(packed);
    const size_t height = (size_t)layer_height(image);
    const size_t top = (size_t)job->layer * height;
    for (size_t y = first; y < end; y++) {
        void *to = packed_row(packed, job->level, job->layer, y + job->has_rim);
        if (packed->format == TEXELS_GREY8) {
            pack_grey_row(image, top + y, top + (y + 1) % height, to);
        } else if (packed->is_paired) {
            pack_paired_row(image, top + y, top + (y + 1) % height, to);
        } else if (packed->format == TEXELS_FLOAT) {
            pack_float_row(image, top + y, job->values, (float *)to + (job->has_rim ? 4 : 0));
        } else {
            memcpy(to, (const char *)image->texels + (top + y) * row_bytes, row_bytes);
        }
    }
}

static void pack_layer(layer_packing job, int threads) {
    enum { TEXELS_AT_ONCE = 1 << 17 };
    parallel_for(threads, (size_t)layer_height(job.image),
                 TEXELS_AT_ONCE / (size_t)job.image->width + 1, pack_rows, &job);
    if (!job.has_rim) {
        repeat_into_border(job.packed, job.level, job.layer);
    }
}

packed_texture packed_layout(texel_format format, int width, int height, int level_count) {
    packed_texture layout = {
        .format = format, .pitch = width + TEXEL_BORDER, .level_count = level_count};
    int rows = 0;
    for (int level = 0; level < level_count; level++) {
        layout.width[level] = (float)max_int(width >> level, 1);
        layout.height[level] = (float)max_int(height >> level, 1);
        layout.first_row[level] = (float)rows;
        rows += (int)layout.height[level] + TEXEL_BORDER;
    }
    return layout;
}

static packed_texture *allocate_layers(const packed_texture *layout, int layers) {
    const size_t header = (sizeof *layout + 15) / 16 * 16;
    const size_t count = (size_t)layers * (size_t)layer_rows(layout) * (size_t)layout->pitch;
    /* Lanes count texels in 32 bits. */
    packed_texture *packed =
        count > INT32_MAX
            ? NULL
            : allocate_zeroed(1, header + count * texel_bytes(layout) + TEXEL_SLACK_BYTES);
    if (packed) {
        *packed = *layout;
        packed->texels = (char *)packed + header;
    }
    return packed;
}

static bool pack_levels(const packed_texture *packed, const texture *image, const float *values,
                        texture_form form, int threads) {
    const texture *current = image;
    asset_retain(current);
    for (int level = 0; current; level++) {
        for (int layer = 0; layer < current->layers; layer++) {
            pack_layer((layer_packing){packed, values, is_cube(form.shape), current, level, layer},
                       threads);
        }
        if (is_cube(form.shape)) {
            fill_cube_rims(packed, level, current->layers);
        }
        const bool last = level + 1 == packed->level_count;
        const texture *next = last ? NULL : texture_mip(current, form, threads);
        asset_release(current);
        if (last) {
            return true;
        }
        current = next;
    }
    return false;
}

packed_texture *texture_pack(const texture *image, texture_form form, int threads) {
    const bool as_float = form.is_decoded || image->bits != 8 || is_cube(form.shape);
    const texel_format as_bytes = image->channels == 1 ? TEXELS_GREY8 : TEXELS_RGBA8;
    packed_texture layout = packed_layout(as_float ? TEXELS_FLOAT : as_bytes, image->width,
                                          layer_height(image), texture_level_count(image, form));
    layout.is_paired = layout.format == TEXELS_RGBA8 &&
                       (size_t)image->width * (size_t)image->height <= MOST_PAIRED_TEXELS;
    float *values = value_table(image->bits == 16 ? 16 : 8, form.is_decoded);
    packed_texture *packed = values ? allocate_layers(&layout, image->layers) : NULL;
    if (packed && !pack_levels(packed, image, values, form, threads)) {
        free(packed);
        packed = NULL;
    }
    free(values);
    return packed;
}

packed_texture table_pack(const float (*colors)[3], int count, float (*room)[4]) {
    packed_texture table = packed_layout(TEXELS_FLOAT, count, 1, 1);
    table.texels = room;
    for (int i = 0; i < count; i++) {
        memcpy(room[i], colors[i], sizeof colors[i]);
        room[i][3] = 1;
    }
    repeat_into_border(&table, 0, 0);
    return table;
}

float sampler_reduce(const sampler *from, double coordinate) {
    const double period = from->wrap == WRAP_MIRROR ? 2 : 1;
    return (float)(from->wrap == WRAP_CLAMP ? coordinate : remainder(coordinate, period));
}
