/* Reads PNG, TGA, BMP and JPEG with a private copy of stb_image, whose settings the host program
 * therefore cannot change. */
#include "image/codecs.h"

#include <errno.h>
#include <string.h>

#define STB_IMAGE_STATIC
#define STBI_ONLY_PNG
#define STBI_ONLY_TGA
#define STBI_ONLY_BMP
#define STBI_ONLY_JPEG
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_NO_SIMD /* so that a JPEG texture has the same bits on every CPU */
#define STBI_FAILURE_USERMSG
#define STBI_ASSERT(condition) ((void)0)  /* some of them are about the file, not the code */
#define STBI_MALLOC(size) calloc(1, size) /* a damaged file may leave pixels unwritten */
#define STBI_REALLOC realloc
#define STBI_FREE free
#ifndef __clang_analyzer__
#define STB_IMAGE_IMPLEMENTATION
#endif
#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb/stb_image.h>

/* stb_image makes up zeros past the end of a TGA, BMP or JPEG. Feeding it shows when it has. */
typedef struct {
    const uint8_t *data;
    size_t size, position;
    const char *look_ahead; /* its own buffer, which it may ask to fill further than it needs */
    bool overrun;
} feed;

static int feed_read(void *user, char *into, int wanted) {
    feed *from = user;
    if (!from->look_ahead) {
        from->look_ahead = into;
    }
    const size_t left = from->size - from->position;
    const size_t count = (size_t)wanted < left ? (size_t)wanted : left;
    from->overrun |= count < (into == from->look_ahead ? 1 : (size_t)wanted);
    memcpy(into, from->data + from->position, count);
    from->position += count;
    return (int)count;
}

static void feed_skip(void *user, int count) {
    feed *from = user;
    const size_t left = from->size - from->position;
    from->position += (size_t)count < left ? (size_t)count : left;
}

static int feed_ended(void *user) {
    const feed *from = user;
    return from->position == from->size;
}

static double most_pixels_a_byte(picture_format format) {
    switch (format) {
    case FORMAT_PNG:
        return 8 * 1032; /* one bit a pixel, at deflate's best */
    case FORMAT_JPEG:
        return 8 * 64; /* one bit a block */
    default:
        return 64; /* two bytes for a run of 128 */
    }
}

static bool fail_to_decode(failure *error) {
    /* Some of its failed allocations leave an earlier reason in place. */
    if (errno == ENOMEM) {
        return FAIL_MEMORY(error);
    }
    const char *reason = stbi_failure_reason();
    return FAIL(error, TIDE_ERROR_INPUT, "cannot decode the picture: %s",
                reason && *reason ? reason : "it is damaged");
}

/* `image` comes with its type and channels. */
static bool load(const uint8_t *data, size_t size, picture *image, int *stored_channels,
                 failure *error) {
    static const stbi_io_callbacks callbacks = {feed_read, feed_skip, feed_ended};
    feed from = {.data = data, .size = size};
    errno = 0;
    if (image->type == SAMPLE_UINT16) {
        image->pixels = stbi_load_16_from_callbacks(
            &callbacks, &from, &image->width, &image->height, stored_channels, image->channels);
    } else {
        image->pixels = stbi_load_from_callbacks(&callbacks, &from, &image->width, &image->height,
                                                 stored_channels, image->channels);
    }
    image->pitch = (size_t)image->width * (size_t)image->channels * sample_size(image->type);
    if (from.overrun) {
        return FAIL_CUT_SHORT(error);
    }
    return image->pixels || fail_to_decode(error);
}

uint64_t bitmap_claimed_bytes(const uint8_t *data, size_t size) {
    int width = 0;
    int height = 0;
    if (!stbi_info_from_memory(data, (int)size, &width, &height, &(int){0}) ||
        !picture_check_size(width, llabs(height), &(failure){0})) {
        return 0;
    }
    return (uint64_t)width * (uint64_t)llabs(height) *
           (stbi_is_16_bit_from_memory(data, (int)size) ? 8 : 4);
}

bool bitmap_decode(const uint8_t *data, size_t size, picture_format format, picture *image,
                   failure *error) {
    enum { TGA_FLAGS_AT = 17, TGA_RIGHT_TO_LEFT = 16 };
    if (!bitmap_check(data, size, format, error)) {
        return false;
    }
    int width = 0;
    int height = 0;
    int channels = 0;
    if (!stbi_info_from_memory(data, (int)size, &width, &height, &channels)) {
        return FAIL(error, TIDE_ERROR_INPUT, "%s",
                    format == FORMAT_TGA ? "this is not a PNG, TGA, BMP, JPEG, EXR or PFM file"
                                         : "the picture's header is damaged or unsupported");
    }
    /* stb_image ignores this flag, and would mirror the picture. */
    if (format == FORMAT_TGA && size > TGA_FLAGS_AT && data[TGA_FLAGS_AT] & TGA_RIGHT_TO_LEFT) {
        return FAIL(error, TIDE_ERROR_INPUT, "TGA rows that run right to left are not supported");
    }
    /* A BMP with its top row first has a negative height. */
    if (!picture_check_claim(width, llabs(height), size, most_pixels_a_byte(format), error)) {
        return false;
    }
    image->type = stbi_is_16_bit_from_memory(data, (int)size) ? SAMPLE_UINT16 : SAMPLE_UINT8;
    image->channels = channels == 1 ? 1 : 4;
    if (!load(data, size, image, &channels, error)) {
        return false;
    }
    if (image->channels == 1 && channels != 1) {
        /* The header did not show that one grey level is transparent. */
        free(image->pixels);
        image->channels = 4;
        return load(data, size, image, &channels, error);
    }
    return true;
}
