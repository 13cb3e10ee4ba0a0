#include "scene/textures/texture_files.h"

#include "image/picture.h"
#include "scene/scene_limits.h"
#include "scene/textures/mips.h"

#include <math.h>
#include <string.h>

static size_t texture_bytes(const texture *image) {
    return (size_t)image->width * (size_t)image->height *
           (size_t)(image->channels * image->bits / 8);
}

/* A filter would spread such a texel to its neighbours, even at a weight of 0. */
static bool check_finite(const picture *image, const char *path, failure *error) {
    for (int y = 0; image->type == SAMPLE_FLOAT && y < image->height; y++) {
        const float *row = picture_row(image, y);
        for (int i = 0; i < image->width * image->channels; i++) {
            if (!isfinite(row[i])) {
                return FAIL(error, TIDE_ERROR_INPUT, "%s: texel (%d, %d) is infinite or NaN", path,
                            i / image->channels, y);
            }
        }
    }
    return true;
}

const texture *texture_from_file(const char *path, failure *error) {
    picture image;
    if (!picture_read(NULL, path, ROLE_COLOR, &image, error)) {
        return NULL;
    }
    texture *result = NULL;
    if (image.type == SAMPLE_UINT32) {
        failure_set(error, TIDE_ERROR_INPUT,
                    "%s: a texture's integers have 8 or 16 bits; save it with floats", path);
    } else if (check_finite(&image, path, error)) {
        result = texture_create(image.width, image.height, image.channels,
                                8 * (int)sample_size(image.type));
        if (result) {
            memcpy(result->texels, image.pixels, texture_bytes(result));
        } else {
            (void)FAIL_MEMORY(error);
        }
    }
    picture_free(&image);
    return result;
}

static const char *kind_name(const texture *image) {
    return image->channels == 1 ? "grey" : "colour";
}

static bool check_like(const texture *given, const texture *wanted, const char *what,
                       failure *error) {
    return (given->width == wanted->width && given->height == wanted->height &&
            given->channels == wanted->channels && given->bits == wanted->bits) ||
           FAIL(error, TIDE_ERROR_INPUT, "%s must be %dx%d in %d-bit %s, not %dx%d in %d-bit %s",
                what, wanted->width, wanted->height, wanted->bits, kind_name(wanted), given->width,
                given->height, given->bits, kind_name(given));
}

static void release_mips(void *image) {
    asset_release(((texture *)image)->next_level);
}

texture *texture_stack(const texture *const *pictures, int count, int layers, failure *error) {
    const texture *first = pictures[0];
    for (int i = 1; i < count; i++) {
        if (!check_like(pictures[i], first, "each layer, like the first,", error)) {
            return NULL;
        }
    }
    const int height = first->height * count;
    if (height > MAX_TEXTURE_SIDE) {
        failure_set(error, TIDE_ERROR_LIMIT, "its layers have %d rows in all, past the limit of %d",
                    height, MAX_TEXTURE_SIDE);
        return NULL;
    }
    if (height % layers) {
        failure_set(error, TIDE_ERROR_INPUT, "its %d rows do not divide into %d layers", height,
                    layers);
        return NULL;
    }
    texture *stack = texture_create(first->width, height, first->channels, first->bits);
    if (!stack) {
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    stack->header.clear = release_mips;
    stack->layers = layers;
    for (size_t i = 0; i < (size_t)count; i++) {
        memcpy((char *)stack->texels + i * texture_bytes(first), pictures[i]->texels,
               texture_bytes(first));
    }
    return stack;
}

texture *texture_append_mip(texture *last, const texture *level, sampler_shape shape,
                            failure *error) {
    const texture wanted = texture_mip_size(last, shape);
    if (wanted.width == last->width && wanted.height == last->height) {
        failure_set(error, TIDE_ERROR_INPUT, "the level before it is already one texel");
        return NULL;
    }
    texture *next = check_like(level, &wanted, "this level", error)
                        ? texture_stack(&level, 1, wanted.layers, error)
                        : NULL;
    last->next_level = next;
    return next;
}

bool texture_check_shape(const texture *image, sampler_shape shape, failure *error) {
    if (shape == SAMPLER_2D && image->layers != 1) {
        return FAIL(error, TIDE_ERROR_INPUT, "it has %d layers, and a sampler2D reads one",
                    image->layers);
    }
    if (is_cube(shape) &&
        (shape == SAMPLER_CUBE ? image->layers != CUBE_FACES : image->layers % CUBE_FACES != 0)) {
        return FAIL(error, TIDE_ERROR_INPUT,
                    "it has %d layers, and a cube has six: +X, -X, +Y, -Y, +Z, -Z", image->layers);
    }
    return !is_cube(shape) || image->width == layer_height(image) ||
           FAIL(error, TIDE_ERROR_INPUT, "a cube's faces are square, and these are %dx%d",
                image->width, layer_height(image));
}
