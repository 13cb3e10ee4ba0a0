#include "api/context.h"
#include "scene/mesh/geometry.h"
#include "scene/scene_limits.h"
#include "scene/shaders/compiled_text.h"

#include <stdlib.h>
#include <string.h>

tide_assets *tide_assets_create(void) {
    return calloc(1, sizeof(asset_table));
}

void tide_assets_free(tide_assets *assets) {
    if (assets) {
        asset_table_clear(assets);
        free(assets);
    }
}

static bool check_pointers(const tide_assets *assets, const char *name, const void *data,
                           failure *error) {
    return (assets && name && data) ||
           FAIL(error, TIDE_ERROR_ARGUMENT, "the assets, the name or the data is null");
}

/* Gives up the caller's reference. */
static tide_status add(tide_context *context, tide_assets *assets, asset_kind kind,
                       const char *name, const void *asset, bool valid) {
    const bool added = valid && asset_table_put(assets, kind, name, asset, &context->error);
    asset_release(asset);
    if (!added && name) {
        failure_prefix(&context->error, "%s", name);
    }
    return context_status(context, added);
}

tide_status tide_assets_add_mesh(tide_context *context, tide_assets *assets, const char *name,
                                 size_t vertex_count, const float *positions, const float *normals,
                                 const float *uvs, size_t index_count, const uint32_t *indices) {
    failure *error = &context->error;
    const size_t corners = indices ? index_count : vertex_count;
    const bool valid =
        check_pointers(assets, name, positions, error) &&
        (corners % 3 == 0 ||
         FAIL(error, TIDE_ERROR_INPUT, "%zu corners do not make whole triangles", corners));
    mesh *shape = valid ? mesh_allocate(vertex_count, corners / 3, error) : NULL;
    if (shape) {
        shape->has_normals = normals;
        shape->has_uvs = uvs;
        for (size_t i = 0; i < vertex_count; i++) {
            mesh_vertex *vertex = &shape->vertices[i];
            memcpy(vertex->position, &positions[3 * i], sizeof vertex->position);
            if (normals) {
                memcpy(vertex->normal, &normals[3 * i], sizeof vertex->normal);
            }
            if (uvs) {
                memcpy(vertex->uv, &uvs[2 * i], sizeof vertex->uv);
            }
        }
        for (size_t i = 0; i < corners; i++) {
            shape->indices[i] = indices ? indices[i] : (uint32_t)i;
        }
    }
    return add(context, assets, ASSET_MESH, name, shape, shape && mesh_validate(shape, error));
}

static bool check_texture(int width, int height, int channels, int bits, failure *error) {
    if (width > MAX_TEXTURE_SIDE || height > MAX_TEXTURE_SIDE) {
        return FAIL(error, TIDE_ERROR_LIMIT, "%dx%d is past the limit of %d texels a side", width,
                    height, MAX_TEXTURE_SIDE);
    }
    return (width > 0 && height > 0 && (channels == 1 || channels == 3 || channels == 4) &&
            (bits == 8 || bits == 16)) ||
           FAIL(error, TIDE_ERROR_ARGUMENT,
                "a texture has at least one texel, of 1, 3 or 4 channels and 8 or 16 bits");
}

tide_status tide_assets_add_texture(tide_context *context, tide_assets *assets, const char *name,
                                    int width, int height, int channels, int bits,
                                    const void *texels) {
    failure *error = &context->error;
    if (!check_pointers(assets, name, texels, error) ||
        !check_texture(width, height, channels, bits, error)) {
        return add(context, assets, ASSET_TEXTURE, name, NULL, false);
    }
    texture *image = texture_create(width, height, channels == 1 ? 1 : 4, bits);
    const size_t given_size = (size_t)(channels * bits / 8);
    for (size_t i = 0; image && i < (size_t)width * (size_t)height; i++) {
        const size_t stored_size = (size_t)(image->channels * bits / 8);
        uint8_t *texel = (uint8_t *)image->texels + i * stored_size;
        memset(texel, UINT8_MAX, stored_size); /* opaque, if there is no alpha */
        memcpy(texel, (const uint8_t *)texels + i * given_size, given_size);
    }
    return add(context, assets, ASSET_TEXTURE, name, image, image || FAIL_MEMORY(error));
}

tide_status tide_assets_add_instances(tide_context *context, tide_assets *assets, const char *name,
                                      size_t count, const float *matrices) {
    failure *error = &context->error;
    if (!check_pointers(assets, name, matrices, error) || !instances_check_count(count, error)) {
        return add(context, assets, ASSET_INSTANCES, name, NULL, false);
    }
    const instance_list *list = instances_decode(matrices, count * sizeof(float[3][4]), error);
    return add(context, assets, ASSET_INSTANCES, name, list, list);
}

tide_status tide_assets_add_file(tide_context *context, tide_assets *assets, const char *name,
                                 const void *data, size_t size) {
    failure *error = &context->error;
    const bool valid = check_pointers(assets, name, data, error) &&
                       (size <= MAX_MESH_FILE_BYTES ||
                        FAIL(error, TIDE_ERROR_LIMIT, "%zu bytes are past the limit of %d", size,
                             MAX_MESH_FILE_BYTES));
    supplied_file *file = valid ? asset_create(sizeof *file + size) : NULL;
    if (file) {
        file->size = size;
        memcpy(file->bytes, data, size);
    }
    return add(context, assets, ASSET_FILE, name, file, valid && (file || FAIL_MEMORY(error)));
}
