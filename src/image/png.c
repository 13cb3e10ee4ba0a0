/* Writes PNG with a private copy of stb_image_write, and libdeflate as its compressor. */
#include "base/memory.h"
#include "image/codecs.h"

#include <libdeflate.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { DEFLATE_LEVEL = 1, FILTER_UP = 2 };

/* stb frees this, except when its own next allocation fails. */
static _Thread_local unsigned char *last_packed;

static unsigned char *deflate_rows(const unsigned char *rows, int size, int *packed_size,
                                   int level) {
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(level);
    if (!compressor) {
        return NULL;
    }
    const size_t bound = libdeflate_zlib_compress_bound(compressor, (size_t)size);
    unsigned char *packed = allocate_aligned(bound);
    if (packed) {
        *packed_size = (int)libdeflate_zlib_compress(compressor, rows, (size_t)size, packed, bound);
    }
    libdeflate_free_compressor(compressor);
    last_packed = packed;
    return packed;
}

#define STB_IMAGE_WRITE_STATIC
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STBI_WRITE_NO_STDIO
#define STBIW_MALLOC(size) allocate_aligned((size_t)(size))
#define STBIW_REALLOC realloc
#define STBIW_FREE free
#define STBIW_ZLIB_COMPRESS deflate_rows
#define STBIW_CRC32(bytes, size) libdeflate_crc32(0, bytes, (size_t)(size))
#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb/stb_image_write.h>

/* stb takes these only as variables. They are set once, and are constants from then on. */
static void choose_settings(void) {
    static atomic_bool begun;
    static atomic_bool chosen;
    if (!atomic_exchange(&begun, true)) {
        stbi_write_force_png_filter = FILTER_UP;
        stbi_write_png_compression_level = DEFLATE_LEVEL;
        chosen = true;
    }
    while (!chosen) {
        /* Another thread is between those lines. */
    }
}

static bool is_opaque(const picture *image) {
    const size_t bytes = sample_size(image->type);
    for (int y = 0; y < image->height; y++) {
        const uint8_t *alpha = (const uint8_t *)picture_row(image, y) + 3 * bytes;
        uint8_t all = UINT8_MAX;
        for (int x = 0; x < image->width; x++, alpha += 4 * bytes) {
            all &= alpha[0] & alpha[bytes - 1];
        }
        if (all != UINT8_MAX) {
            return false;
        }
    }
    return true;
}

/* Copies a row into the file's own order: big-endian, and only the channels that it keeps. */
static void pack_row(const picture *image, int y, const picture *packed) {
    const size_t stride = (size_t)image->channels;
    const size_t kept = (size_t)packed->channels;
    const size_t width = (size_t)image->width;
    uint8_t *to = picture_row(packed, y);
    if (image->type == SAMPLE_UINT16) {
        const uint16_t *from = picture_row(image, y);
        for (size_t x = 0; x < width; x++) {
            for (size_t channel = 0; channel < kept; channel++) {
                *to++ = (uint8_t)(from[x * stride + channel] >> 8);
                *to++ = (uint8_t)from[x * stride + channel];
            }
        }
    } else if (kept == stride) {
        memcpy(to, picture_row(image, y), packed->pitch);
    } else {
        const uint8_t *from = picture_row(image, y);
        /* One move a pixel: the next pixel overwrites the alpha. */
        for (size_t x = 0; x + 1 < width; x++) {
            memcpy(to + 3 * x, from + 4 * x, 4);
        }
        memcpy(to + 3 * (width - 1), from + 4 * (width - 1), 3);
    }
}

static void store_big_endian(uint8_t *bytes, uint32_t value) {
    for (int index = 0; index < 4; index++) {
        bytes[index] = (uint8_t)(value >> (24 - 8 * index));
    }
}

/* stb writes only 8 bits. The Up filter does not depend on the size of a pixel, so 16-bit rows pass
 * as 8-bit ones twice as wide, and only the header needs correcting. */
static void relabel_as_16_bit(uint8_t *png, int width) {
    enum { TAG_AT = 12, WIDTH_AT = 16, BITS_AT = 24, CRC_AT = 29 };
    store_big_endian(png + WIDTH_AT, (uint32_t)width);
    png[BITS_AT] = 16;
    store_big_endian(png + CRC_AT, libdeflate_crc32(0, png + TAG_AT, CRC_AT - TAG_AT));
}

bool png_encode(const picture *image, byte_buffer *encoded, failure *error) {
    choose_settings();
    const int channels = image->channels == 4 && is_opaque(image) ? 3 : image->channels;
    const int columns = image->width * (int)sample_size(image->type);
    /* stb counts bytes in an int, and deflate may add a little. */
    if ((double)columns * channels * image->height > 0.9 * INT_MAX) {
        return FAIL(error, TIDE_ERROR_LIMIT, "the picture is too large for a 16-bit PNG");
    }
    picture packed;
    if (!picture_create(&packed, image->width, image->height, channels, image->type, error)) {
        return false;
    }
    for (int y = 0; y < image->height; y++) {
        pack_row(image, y, &packed);
    }
    int size = 0;
    last_packed = NULL;
    encoded->data =
        stbi_write_png_to_mem(packed.pixels, 0, columns, image->height, channels, &size);
    encoded->size = (size_t)size;
    picture_free(&packed);
    if (!encoded->data) {
        free(last_packed);
        return FAIL_MEMORY(error);
    }
    if (image->type == SAMPLE_UINT16) {
        relabel_as_16_bit(encoded->data, image->width);
    }
    return true;
}
