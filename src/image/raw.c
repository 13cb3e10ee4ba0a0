/* Dumps of GPU buffers, which have no header. */
#include "base/maths.h"
#include "image/codecs.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "samples are copied as they are stored");

typedef struct {
    const char *name;
    size_t channels;
    sample_type type; /* once it is read */
    bool half, blue_first;
} raw_pixel;

static const raw_pixel raw_pixels[] = {
    {"rgba8", 4, SAMPLE_UINT8, false, false},   {"bgra8", 4, SAMPLE_UINT8, false, true},
    {"rgb8", 3, SAMPLE_UINT8, false, false},    {"r8", 1, SAMPLE_UINT8, false, false},
    {"rgba16", 4, SAMPLE_UINT16, false, false}, {"r16", 1, SAMPLE_UINT16, false, false},
    {"rgba16f", 4, SAMPLE_FLOAT, true, false},  {"r16f", 1, SAMPLE_FLOAT, true, false},
    {"rgba32f", 4, SAMPLE_FLOAT, false, false}, {"r32f", 1, SAMPLE_FLOAT, false, false}};

static float half_at(const uint8_t *bytes) {
    const int exponent = bytes[1] >> 2 & 31;
    const float fraction = (float)((bytes[1] & 3) << 8 | bytes[0]);
    float magnitude = exponent ? ldexpf(1024 + fraction, exponent - 25) : ldexpf(fraction, -24);
    if (exponent == 31) {
        magnitude = fraction > 0 ? NAN : INFINITY;
    }
    return bytes[1] & 128 ? -magnitude : magnitude;
}

static void read_row(const uint8_t *from, const raw_pixel *pixel, const picture *image, int y) {
    const size_t width = (size_t)image->width;
    if (pixel->half) {
        float *to = picture_row(image, y);
        for (size_t index = 0; index < width * pixel->channels; index++) {
            to[index] = half_at(from + 2 * index);
        }
    } else if (pixel->blue_first || pixel->channels == 3) {
        uint8_t *to = picture_row(image, y);
        for (size_t x = 0; x < width; x++, from += pixel->channels, to += 4) {
            to[0] = from[pixel->blue_first ? 2 : 0];
            to[1] = from[1];
            to[2] = from[pixel->blue_first ? 0 : 2];
            to[3] = pixel->channels == 4 ? from[3] : UINT8_MAX;
        }
    } else {
        memcpy(picture_row(image, y), from, image->pitch);
    }
}

static const raw_pixel *raw_pixel_named(const char *name) {
    for (size_t index = 0; index < COUNT_OF(raw_pixels); index++) {
        if (strcmp(raw_pixels[index].name, name) == 0) {
            return &raw_pixels[index];
        }
    }
    return NULL;
}

/* With the last row padded or not; 0 if there is none. */
static size_t pitch_that_fits(size_t size, size_t row_size, size_t rows) {
    if (size < row_size * rows || rows < 2) {
        return 0;
    }
    const size_t padded = size % rows == 0 ? size / rows : 0;
    const size_t cut_short =
        (size - row_size) % (rows - 1) == 0 ? (size - row_size) / (rows - 1) : 0;
    return padded ? padded : cut_short;
}

bool picture_decode_raw(const uint8_t *data, size_t size, const raw_layout *layout, picture *image,
                        failure *error) {
    *image = (picture){0};
    const raw_pixel *pixel = raw_pixel_named(layout->pixel);
    if (!pixel) {
        return FAIL(error, TIDE_ERROR_ARGUMENT,
                    "\"%s\" is not a raw format; use rgba8, bgra8, rgb8, r8, rgba16, r16, rgba16f, "
                    "r16f, rgba32f or r32f",
                    layout->pixel);
    }
    if (!picture_check_size(layout->width, layout->height, error)) {
        return false;
    }
    const size_t row_size =
        (size_t)layout->width * pixel->channels * (pixel->half ? 2 : sample_size(pixel->type));
    const size_t pitch = layout->pitch ? layout->pitch : row_size;
    if (pitch < row_size || pitch > MAX_PICTURE_FILE_BYTES) {
        return FAIL(error, TIDE_ERROR_ARGUMENT,
                    "the pitch is %zu bytes; rows of %d %s pixels need from %zu to %zu", pitch,
                    layout->width, pixel->name, row_size, MAX_PICTURE_FILE_BYTES);
    }
    const size_t padded_size = pitch * (size_t)layout->height;
    if (size > padded_size || size < padded_size - (pitch - row_size)) {
        const size_t fitting = pitch_that_fits(size, row_size, (size_t)layout->height);
        char advice[64] = "";
        if (fitting) {
            (void)snprintf(advice, sizeof advice, "; a pitch of %zu fits", fitting);
        }
        return FAIL(error, TIDE_ERROR_INPUT,
                    "the dump has %zu bytes, but %dx%d %s pixels with a pitch of %zu make %zu%s",
                    size, layout->width, layout->height, pixel->name, pitch, padded_size, advice);
    }
    if (!picture_create(image, layout->width, layout->height, pixel->channels == 1 ? 1 : 4,
                        pixel->type, error)) {
        return false;
    }
    image->was_half = pixel->half;
    for (int y = 0; y < image->height; y++) {
        read_row(data + (size_t)y * pitch, pixel, image,
                 layout->bottom_up ? image->height - 1 - y : y);
    }
    return true;
}

bool raw_encode(const picture *image, byte_buffer *encoded, failure *error) {
    picture tight;
    if (!picture_create(&tight, image->width, image->height, image->channels, image->type, error)) {
        return false;
    }
    for (int y = 0; y < image->height; y++) {
        memcpy(picture_row(&tight, y), picture_row(image, y), tight.pitch);
    }
    *encoded = (byte_buffer){tight.pixels, tight.pitch * (size_t)tight.height};
    return true;
}
