/* OpenEXR, through tinyexr. It trusts a file further than is safe and does not survive a failed
 * allocation, so each such case is ruled out before it is called. */
#include "image/codecs.h"

#include "base/headroom.h"
#include "base/strings.h"

#include <stdlib.h>
#include <string.h>
#include <tinyexr.h>

enum {
    VERSION_SIZE = 8,
    MOST_CHANNELS = 64,
    BEST_COMPRESSION = 1032, /* deflate's, which neither RLE nor PIZ reaches */
    /* It reads a whole uncompressed row, and PIZ's tables, before checking their length. */
    OVERREAD = MAX_PICTURE_SIDE * MOST_CHANNELS * 4,
    WORKING_MEMORY = 64 << 20
};

static bool memory_is_available(size_t size, failure *error) {
    return headroom_check(size + WORKING_MEMORY, error);
}

static bool fail_with_message(failure *error, const char *action, const char *message) {
    const char *text = message ? message : "it is damaged";
    failure_set(error, TIDE_ERROR_INPUT, "cannot %s the EXR file: %.*s", action,
                (int)strcspn(text, "\n"), text);
    FreeEXRErrorMessage(message);
    return false;
}

static bool fail_not_scanlines(failure *error) {
    return FAIL(error, TIDE_ERROR_INPUT,
                "tiled, deep and multi-part EXR files are not supported; save plain scanlines");
}

/* tinyexr aborts on an unexpected "type", and does not say which compressions it knows.
 * `data` is followed by zeros. */
static bool check_attributes(const uint8_t *data, size_t size, failure *error) {
    size_t at = VERSION_SIZE;
    while (at < size && data[at]) {
        const char *name = (const char *)data + at;
        const char *type = name + strlen(name) + 1;
        const char *value = type + strlen(type) + 1 + sizeof(uint32_t);
        uint32_t length = 0;
        memcpy(&length, value - sizeof length, sizeof length);
        at = (size_t)(value - (const char *)data) + length;
        if (at >= size) {
            return FAIL_CUT_SHORT(error);
        }
        if (strcmp(name, "tiles") == 0 ||
            (strcmp(name, "type") == 0 &&
             (length < strlen("scanlineimage") || strncmp(value, "scanlineimage", length) != 0))) {
            return fail_not_scanlines(error);
        }
        if (strcmp(name, "compression") == 0 && (uint8_t)*value > TINYEXR_COMPRESSIONTYPE_PIZ) {
            return FAIL(error, TIDE_ERROR_INPUT,
                        "this EXR compression is lossy or unsupported; use none, RLE, ZIP or PIZ");
        }
    }
    return true;
}

static bool read_header(const uint8_t *data, size_t size, EXRHeader *header, failure *error) {
    EXRVersion version;
    const char *message = NULL;
    if (ParseEXRVersionFromMemory(&version, data, size) != TINYEXR_SUCCESS) {
        return fail_with_message(error, "read", NULL);
    }
    if (version.tiled || version.multipart || version.non_image) {
        return fail_not_scanlines(error);
    }
    if (!check_attributes(data, size, error) || !memory_is_available(size, error)) {
        return false;
    }
    if (ParseEXRHeaderFromMemory(header, &version, data, size, &message) != TINYEXR_SUCCESS) {
        return fail_with_message(error, "read", message);
    }
    if (header->num_channels < 1 || header->num_channels > MOST_CHANNELS) {
        return FAIL(error, TIDE_ERROR_LIMIT, "the EXR file has %d channels; 1 to %d are allowed",
                    header->num_channels, MOST_CHANNELS);
    }
    for (int index = 0; index < header->num_channels; index++) {
        const EXRChannelInfo *channel = &header->channels[index];
        if (channel->x_sampling != 1 || channel->y_sampling != 1) {
            return FAIL(error, TIDE_ERROR_INPUT, "subsampled EXR channels are not supported");
        }
        if (channel->pixel_type == TINYEXR_PIXELTYPE_HALF) {
            header->requested_pixel_types[index] = TINYEXR_PIXELTYPE_FLOAT;
        }
    }
    /* Every chunk carries its own row, so tinyexr's flip for decreasing order would be wrong. */
    header->line_order = 0;
    header->chunk_count = 0; /* counted from the height instead */
    return true;
}

/* -1 if there is none. A layer's prefix, as in "ViewLayer.Depth.Z", is only a second choice. */
static int channel_named(const EXRHeader *header, const char *name) {
    int found = -1;
    for (int index = header->num_channels - 1; index >= 0; index--) {
        const char *full_name = header->channels[index].name;
        const char *dot = strrchr(full_name, '.');
        if (string_is_like(full_name, name)) {
            return index;
        }
        found = dot && string_is_like(dot + 1, name) ? index : found;
    }
    return found;
}

/* Fills `sources` with the file's channel for each of the picture's, and returns their number. */
static int choose_channels(const EXRHeader *header, picture_role role, int sources[4]) {
    const char *const colors[] = {"R", "G", "B", "A"};
    for (size_t channel = 0; channel < 4; channel++) {
        sources[channel] = channel_named(header, colors[channel]);
    }
    const int depth = channel_named(header, "Z");
    const int grey = channel_named(header, "Y");
    if (depth >= 0 && (role == ROLE_DEPTH || (sources[0] < 0 && grey < 0))) {
        sources[0] = depth;
        return 1;
    }
    if (sources[0] >= 0) {
        return sources[1] >= 0 ? 4 : 1;
    }
    sources[0] = header->num_channels == 1 ? 0 : grey;
    return sources[0] >= 0 ? 1 : 0;
}

static void interleave(const EXRHeader *header, const EXRImage *planes, const int sources[4],
                       picture *image) {
    const size_t count = (size_t)image->width * (size_t)image->height;
    for (int channel = 0; channel < image->channels; channel++) {
        const int source = sources[channel];
        const void *plane = source < 0 ? NULL : planes->images[source];
        const int stored = source < 0 ? -1 : header->channels[source].pixel_type;
        float *to = (float *)image->pixels + channel;
        for (size_t index = 0; index < count; index++, to += image->channels) {
            if (!plane) {
                *to = channel == 3 ? 1 : 0;
            } else if (stored == TINYEXR_PIXELTYPE_UINT) {
                *to = (float)((const uint32_t *)plane)[index];
            } else {
                *to = ((const float *)plane)[index];
            }
        }
    }
    image->was_half = header->channels[sources[0]].pixel_type == TINYEXR_PIXELTYPE_HALF;
}

static bool read_pixels(const uint8_t *data, size_t size, const EXRHeader *header,
                        picture_role role, picture *image, failure *error) {
    const int64_t width = (int64_t)header->data_window.max_x - header->data_window.min_x + 1;
    const int64_t height = (int64_t)header->data_window.max_y - header->data_window.min_y + 1;
    int sources[4];
    const int channels = choose_channels(header, role, sources);
    if (channels == 0) {
        return FAIL(error, TIDE_ERROR_INPUT, "the EXR file has no channel named R, Y or Z");
    }
    if (!picture_check_claim(width, height, size, BEST_COMPRESSION / (2.0 * header->num_channels),
                             error) ||
        !picture_create(image, (int)width, (int)height, channels, SAMPLE_FLOAT, error) ||
        !memory_is_available((size_t)(width * (height + 64) * header->num_channels) * sizeof(float),
                             error)) {
        return false;
    }
    /* Without the count, tinyexr leaks the planes of a file that fails. */
    EXRImage planes = {.num_channels = header->num_channels};
    const char *message = NULL;
    if (LoadEXRImageFromMemory(&planes, header, data, size, &message) != TINYEXR_SUCCESS) {
        return fail_with_message(error, "read", message);
    }
    interleave(header, &planes, sources, image);
    (void)FreeEXRImage(&planes);
    return true;
}

bool exr_decode(const uint8_t *data, size_t size, picture_role role, picture *image,
                failure *error) {
    uint8_t *padded = calloc(1, size + OVERREAD);
    if (!padded) {
        return FAIL_MEMORY(error);
    }
    memcpy(padded, data, size);
    EXRHeader header;
    InitEXRHeader(&header);
    const bool decoded = read_header(padded, size, &header, error) &&
                         read_pixels(padded, size, &header, role, image, error);
    (void)FreeEXRHeader(&header);
    free(padded);
    return decoded;
}

static void copy_plane(const picture *image, int channel, uint8_t *plane) {
    for (int y = 0; y < image->height; y++) {
        const float *from = (const float *)picture_row(image, y) + channel;
        for (int x = 0; x < image->width; x++, from += image->channels, plane += sizeof *from) {
            memcpy(plane, from, sizeof *from);
        }
    }
}

bool exr_encode(const picture *image, byte_buffer *encoded, failure *error) {
    const size_t plane_size = (size_t)image->width * (size_t)image->height * sizeof(float);
    const size_t size = plane_size * (size_t)image->channels;
    uint8_t *samples = malloc(size);
    /* At worst tinyexr holds the file twice. */
    if (!samples || !memory_is_available(2 * size, error)) {
        free(samples);
        return FAIL_MEMORY(error);
    }
    EXRChannelInfo channels[4] = {0};
    int types[4];
    uint8_t *planes[4];
    /* The format wants channels in alphabetical order: A, B, G, R. */
    for (int index = 0; index < image->channels; index++) {
        const int channel = image->channels - 1 - index;
        channels[index].name[0] = (image->channels == 1 ? "Y" : "RGBA")[channel];
        types[index] =
            image->type == SAMPLE_FLOAT ? TINYEXR_PIXELTYPE_FLOAT : TINYEXR_PIXELTYPE_UINT;
        channels[index].pixel_type = types[index];
        planes[index] = samples + (size_t)index * plane_size;
        copy_plane(image, channel, planes[index]);
    }
    /* Depth goes with most frames, and ZIP would take ten times as long as drawing it to halve it.
     */
    const int compression =
        image->channels == 1 ? TINYEXR_COMPRESSIONTYPE_NONE : TINYEXR_COMPRESSIONTYPE_ZIP;
    const EXRHeader header = {.channels = channels,
                              .pixel_types = types,
                              .requested_pixel_types = types,
                              .num_channels = image->channels,
                              .compression_type = compression};
    const EXRImage planar = {.images = planes,
                             .width = image->width,
                             .height = image->height,
                             .num_channels = image->channels};
    const char *message = NULL;
    encoded->size = SaveEXRImageToMemory(&planar, &header, &encoded->data, &message);
    free(samples);
    return encoded->size > 0 || fail_with_message(error, "write", message);
}
