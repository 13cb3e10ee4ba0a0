#include "samples.h"

#include "base/maths.h"

#include <libdeflate.h>
#include <stb/stb_image_write.h>
#include <stdlib.h>
#include <string.h>
#include <tinyexr.h>

enum { CAPACITY = 1 << 14, PIXEL_COUNT = SAMPLE_WIDTH * SAMPLE_HEIGHT };

unsigned sample_value(int x, int y, int channel, int bits) {
    return (unsigned)(x * 4099 + y / 4 * 1031 + channel * 16411) % (1U << bits);
}

static byte_buffer empty_file(void) {
    const byte_buffer file = {calloc(1, CAPACITY), 0};
    assert_non_null(file.data);
    return file;
}

static void put(byte_buffer *file, const void *data, size_t size) {
    assert_true(file->size + size <= CAPACITY);
    memcpy(file->data + file->size, data, size);
    file->size += size;
}

static void put_little(byte_buffer *file, int value, size_t size) {
    put(file, &value, size);
}

static void put_big(byte_buffer *file, uint32_t value) {
    put_little(file, (int)__builtin_bswap32(value), 4);
}

static void put_chunk(byte_buffer *file, const char *tag, const void *data, size_t size) {
    put_big(file, (uint32_t)size);
    put(file, tag, 4);
    put(file, data, size);
    put_big(file, libdeflate_crc32(0, file->data + file->size - size - 4, size + 4));
}

static void put_png_row(byte_buffer *rows, png_kind kind, int y, int first_x, int step) {
    static const int channels[] = {1, 0, 3, 1, 2, 0, 4};
    size_t bit = 8 * (rows->size + 1); /* after the filter, which is none */
    for (int x = first_x; x < SAMPLE_WIDTH; x += step) {
        for (int channel = 0; channel < channels[kind.color_type]; channel++) {
            const unsigned value = sample_value(x, y, channel, kind.bits);
            for (int place = kind.bits - 1; place >= 0; place--, bit++) {
                rows->data[bit / 8] |= (uint8_t)((value >> place & 1) << (7 - bit % 8));
            }
        }
    }
    rows->size = (bit + 7) / 8;
}

static void put_png_pixels(byte_buffer *file, png_kind kind) {
    /* The first x and y of each pass, and its steps. The last is a picture that is not interlaced.
     */
    static const int passes[][4] = {{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4},
                                    {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}, {0, 0, 1, 1}};
    byte_buffer rows = empty_file();
    for (int pass = kind.interlaced ? 0 : 7; pass < (kind.interlaced ? 7 : 8); pass++) {
        for (int y = passes[pass][1]; y < SAMPLE_HEIGHT; y += passes[pass][3]) {
            put_png_row(&rows, kind, y, passes[pass][0], passes[pass][2]);
        }
    }
    uint8_t packed[CAPACITY];
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(6);
    put_chunk(file, "IDAT", packed,
              libdeflate_zlib_compress(compressor, rows.data, rows.size, packed, sizeof packed));
    libdeflate_free_compressor(compressor);
    free(rows.data);
}

byte_buffer sample_png(png_kind kind) {
    byte_buffer file = empty_file();
    put(&file, "\x89PNG\r\n\x1a\n", 8);
    const uint8_t header[13] = {[3] = SAMPLE_WIDTH,
                                [7] = SAMPLE_HEIGHT,
                                [8] = (uint8_t)kind.bits,
                                [9] = (uint8_t)kind.color_type,
                                [12] = kind.interlaced};
    put_chunk(&file, "IHDR", header, sizeof header);
    put_chunk(&file, "gAMA", "\0\1\x86\xa0", 4);
    if (kind.color_type == PNG_PALETTE) {
        uint8_t palette[256][3];
        for (int entry = 0; entry < 256; entry++) {
            memcpy(palette[entry], (uint8_t[]){(uint8_t)entry, (uint8_t)(255 - entry), 7}, 3);
        }
        put_chunk(&file, "PLTE", palette, sizeof *palette << kind.bits);
    }
    if (kind.keyed) {
        put_chunk(&file, "tRNS", "\0", 2);
    }
    put_png_pixels(&file, kind);
    put_chunk(&file, "IEND", "", 0);
    return file;
}

static void put_blue_first_row(byte_buffer *file, int row, bool top_first) {
    for (int x = 0; x < SAMPLE_WIDTH; x++) {
        for (int channel = 2; channel >= 0; channel--) {
            const int y = top_first ? row : SAMPLE_HEIGHT - 1 - row;
            put_little(file, (int)sample_value(x, y, channel, 8), 1);
        }
    }
}

byte_buffer sample_tga(bool top_first, bool run_length) {
    byte_buffer file = empty_file();
    const uint8_t header[18] = {[2] = run_length ? 10 : 2,
                                [12] = SAMPLE_WIDTH,
                                [14] = SAMPLE_HEIGHT,
                                [16] = 24,
                                [17] = top_first ? 32 : 0};
    put(&file, header, sizeof header);
    for (int row = 0; row < SAMPLE_HEIGHT; row++) {
        put_little(&file, SAMPLE_WIDTH - 1, run_length); /* a packet of literal pixels */
        put_blue_first_row(&file, row, top_first);
    }
    return file;
}

byte_buffer sample_bmp(bool top_first) {
    byte_buffer file = empty_file();
    const int32_t header[13] = {[2] = 54,
                                [3] = 40,
                                [4] = SAMPLE_WIDTH,
                                [5] = top_first ? -SAMPLE_HEIGHT : SAMPLE_HEIGHT,
                                [6] = 24 << 16 | 1};
    put(&file, "BM", 2);
    put(&file, header, sizeof header);
    for (int row = 0; row < SAMPLE_HEIGHT; row++) {
        put_blue_first_row(&file, row, top_first);
        put_little(&file, 0, SAMPLE_WIDTH % 4);
    }
    return file;
}

static void put_from_stb(void *file, void *data, int size) {
    put(file, data, (size_t)size);
}

byte_buffer sample_jpeg(void) {
    uint8_t pixels[PIXEL_COUNT * 3];
    for (int index = 0; index < PIXEL_COUNT * 3; index++) {
        pixels[index] =
            (uint8_t)sample_value(index / 3 % SAMPLE_WIDTH, index / 3 / SAMPLE_WIDTH, index % 3, 8);
    }
    byte_buffer file = empty_file();
    assert_true(
        stbi_write_jpg_to_func(put_from_stb, &file, SAMPLE_WIDTH, SAMPLE_HEIGHT, 3, pixels, 100));
    return file;
}

/* A rectangle of each channel, with rows `pitch` samples apart. */
static void fill_planes(float *const *planes, int count, const EXRTile *area, int pitch, int left,
                        int top) {
    for (int channel = 0; channel < count; channel++) {
        for (int index = 0; index < area->width * area->height; index++) {
            const int x = index % area->width;
            const int y = index / area->width;
            planes[channel][y * pitch + x] = (float)sample_value(left + x, top + y, channel, 8) / 4;
        }
    }
}

static byte_buffer save_exr(exr_kind kind, bool tiled, int tile_width, int tile_height) {
    EXRChannelInfo channels[6] = {0};
    int given[6];
    int stored[6];
    int count = 0;
    for (; kind.names[count]; count++) {
        memcpy(channels[count].name, kind.names[count], strlen(kind.names[count]));
        given[count] = TINYEXR_PIXELTYPE_FLOAT;
        stored[count] = kind.half ? TINYEXR_PIXELTYPE_HALF : TINYEXR_PIXELTYPE_FLOAT;
    }
    static float samples[6][4 * PIXEL_COUNT];
    static float *planes[PIXEL_COUNT][6];
    static EXRTile tiles[PIXEL_COUNT];
    int tile_count = 0;
    for (int top = 0; top < SAMPLE_HEIGHT; top += tile_height) {
        for (int left = 0; left < SAMPLE_WIDTH; left += tile_width, tile_count++) {
            const int start = tile_count * tile_width * tile_height;
            for (int channel = 0; channel < count; channel++) {
                planes[tile_count][channel] = &samples[channel][start];
            }
            tiles[tile_count] = (EXRTile){.offset_x = left / tile_width,
                                          .offset_y = top / tile_height,
                                          .width = min_int(tile_width, SAMPLE_WIDTH - left),
                                          .height = min_int(tile_height, SAMPLE_HEIGHT - top),
                                          .images = (uint8_t **)planes[tile_count]};
            fill_planes(planes[tile_count], count, &tiles[tile_count], tile_width, left, top);
        }
    }
    const EXRHeader header = {.data_window = {0, 0, SAMPLE_WIDTH - 1, SAMPLE_HEIGHT - 1},
                              .tiled = tiled,
                              .tile_size_x = tile_width,
                              .tile_size_y = tile_height,
                              .channels = channels,
                              .pixel_types = given,
                              .requested_pixel_types = stored,
                              .num_channels = count,
                              .compression_type = kind.compression};
    const EXRImage image = {.tiles = tiled ? tiles : NULL,
                            .images = tiled ? NULL : tiles[0].images,
                            .width = SAMPLE_WIDTH,
                            .height = SAMPLE_HEIGHT,
                            .num_channels = count,
                            .num_tiles = tiled ? tile_count : 0};
    byte_buffer file = {0};
    file.size = SaveEXRImageToMemory(&image, &header, &file.data, NULL);
    assert_true(file.size > 0);
    return file;
}

byte_buffer sample_exr(exr_kind kind) {
    return save_exr(kind, false, SAMPLE_WIDTH, SAMPLE_HEIGHT);
}

byte_buffer sample_tiled_exr(exr_kind kind, int tile_width, int tile_height) {
    return save_exr(kind, true, tile_width, tile_height);
}
