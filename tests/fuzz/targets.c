#include "fuzz/fuzz.h"

#include "base/maths.h"
#include "fuzz/shader_targets.h"
#include "scene/mesh/geometry.h"
#include "scene/mesh/mesh_file.h"
#include "scene/motion/height_table.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void fuzz_require(bool holds, const char *promise) {
    if (!holds) {
        (void)fprintf(stderr, "broken promise: %s\n", promise);
        abort();
    }
}

static bool decode_mesh(const byte_buffer *input, const char *name, failure *error) {
    const mesh *shape = mesh_file_decode(input, name, NULL, error);
    if (shape) {
        const mesh *smooth = mesh_with_smooth_normals(shape, error);
        fuzz_require(!smooth || mesh_validate(smooth, error), "a mesh is valid");
        asset_release(smooth);
    }
    asset_release(shape);
    return shape;
}

static bool fuzz_gltf(const byte_buffer *input, failure *error) {
    return decode_mesh(input, "input.gltf", error);
}

static bool fuzz_obj(const byte_buffer *input, failure *error) {
    return decode_mesh(input, "input.obj", error);
}

static bool fuzz_instances(const byte_buffer *input, failure *error) {
    const instance_list *list = instances_decode(input->data, input->size, error);
    fuzz_require(!list || memcmp(list->matrices, input->data, input->size) == 0,
                 "instances keep their bits");
    asset_release(list);
    return list;
}

/* Reads both ends of the picture, and frees it. */
static bool use_picture(picture *image, bool decoded) {
    if (decoded) {
        double rgba[4];
        fuzz_require(image->channels == 1 || image->channels == 4, "a picture is grey or RGBA");
        picture_pixel(image, 0, 0, rgba);
        picture_pixel(image, image->width - 1, image->height - 1, rgba);
    }
    fuzz_require(decoded == (image->pixels != NULL), "a failure leaves no picture");
    picture_free(image);
    return decoded;
}

static bool fuzz_picture(const byte_buffer *input, failure *error) {
    picture image;
    const picture_role role = input->size % 2 ? ROLE_DEPTH : ROLE_COLOR;
    return use_picture(&image, picture_decode(input->data, input->size, role, &image, error));
}

/* Five bytes of layout come first: the kind of pixel, the width, height and pitch, and the order.
 */
static bool fuzz_raw(const byte_buffer *input, failure *error) {
    static const char *const pixels[] = {"rgba8",   "bgra8", "rgb8",    "r8",   "rgba16", "r16",
                                         "rgba16f", "r16f",  "rgba32f", "r32f", "other"};
    enum { LAYOUT_SIZE = 5 };
    if (input->size < LAYOUT_SIZE) {
        return FAIL(error, TIDE_ERROR_INPUT, "there is no layout");
    }
    const uint8_t *bytes = input->data;
    /* Pitches just under SIZE_MAX try the arithmetic. */
    const raw_layout layout = {(int8_t)bytes[1], (int8_t)bytes[2],
                               pixels[bytes[0] % COUNT_OF(pixels)],
                               (size_t)(int64_t)(int8_t)bytes[3], bytes[4] % 2};
    picture image = {0};
    return use_picture(&image, picture_decode_raw(bytes + LAYOUT_SIZE, input->size - LAYOUT_SIZE,
                                                  &layout, &image, error));
}

static bool fuzz_heights(const byte_buffer *input, failure *error) {
    height_table table = {0};
    const bool parsed = height_table_parse((const char *)input->data, input->size, &table, error);
    fuzz_require(parsed == (table.count > 0), "a table has rows");
    for (const height_row *row = table.rows; parsed && row < table.rows + table.count; row++) {
        fuzz_require(isfinite(row->x) && isfinite(row->z) && isfinite(row->time),
                     "rows are finite");
    }
    free(table.rows);
    return parsed;
}

const fuzz_target fuzz_targets[] = {{"scene", fuzz_scene},
                                    {"render", fuzz_render},
                                    {"gltf", fuzz_gltf},
                                    {"obj", fuzz_obj},
                                    {"instances", fuzz_instances},
                                    {"picture", fuzz_picture},
                                    {"raw", fuzz_raw},
                                    {"heights", fuzz_heights},
                                    {"suite", fuzz_suite},
                                    {"gdshader", fuzz_gdshader},
                                    {"spirv", fuzz_spirv},
                                    {"glsl", fuzz_glsl},
                                    {NULL, NULL}};

bool fuzz_run(const fuzz_target *target, const uint8_t *data, size_t size, failure *error) {
    const byte_buffer copy = {malloc(size ? size : 1), size};
    fuzz_require(copy.data, "there is memory for the input");
    memcpy(copy.data, data, size);
    error->status = TIDE_OK;
    error->message[0] = '\0';
    const bool accepted = target->run(&copy, error);
    fuzz_require(accepted || (error->status != TIDE_OK && error->message[0]),
                 "a refusal has a reason");
    free(copy.data);
    return accepted;
}
