/* A .gltf or .glb file as a whole. */
#include "scene/mesh/gltf/gltf.h"

#include "scene/json_text.h"

#include <stdlib.h>
#include <string.h>

/* Takes the next chunk of a GLB off the front of `rest`. */
static bool take_chunk(byte_buffer *rest, const char type[4], byte_buffer *chunk) {
    enum { CHUNK_HEADER = 8 };
    uint32_t size = 0;
    if (rest->size < CHUNK_HEADER || memcmp(rest->data + sizeof size, type, 4) != 0) {
        return false;
    }
    memcpy(&size, rest->data, sizeof size);
    if (size > rest->size - CHUNK_HEADER) {
        return false;
    }
    *chunk = (byte_buffer){rest->data + CHUNK_HEADER, size};
    *rest = (byte_buffer){chunk->data + size, rest->size - CHUNK_HEADER - size};
    return true;
}

static bool split_glb(const byte_buffer *file, byte_buffer *text, byte_buffer *binary,
                      failure *error) {
    uint32_t header[3] = {0}; /* magic, version, length */
    memcpy(header, file->data, file->size < sizeof header ? 0 : sizeof header);
    if (header[2] < sizeof header || header[2] > file->size) {
        return FAIL(error, TIDE_ERROR_INPUT, "the file is cut short");
    }
    byte_buffer rest = {file->data + sizeof header, header[2] - sizeof header};
    if (header[1] != 2 || !take_chunk(&rest, "JSON", text)) {
        return FAIL(error, TIDE_ERROR_INPUT, "not a version 2 GLB with a whole JSON chunk");
    }
    (void)take_chunk(&rest, "BIN", binary);
    /* Some exporters pad with zeros where the format asks for spaces. */
    while (text->size && !text->data[text->size - 1]) {
        text->size--;
    }
    return true;
}

static void free_each(byte_buffer *list, size_t count) {
    for (size_t i = 0; list && i < count; i++) {
        free(list[i].data);
    }
    free(list);
}

static mesh *read_document(gltf_reader *gltf) {
    const size_t buffers = gltf_count(gltf, "buffers");
    const size_t views = gltf_count(gltf, "bufferViews");
    gltf->buffers = calloc(buffers + 1, sizeof *gltf->buffers);
    gltf->views = calloc(views + 1, sizeof *gltf->views);
    const bool ready = (gltf->buffers && gltf->views) || FAIL_MEMORY(gltf->root.error);
    mesh *shape = ready && gltf_check_support(gltf) ? gltf_read_scene(gltf) : NULL;
    free_each(gltf->buffers, buffers);
    free_each(gltf->views, views);
    return shape;
}

mesh *gltf_decode(const byte_buffer *file, const char *path, mesh_host host, failure *error) {
    gltf_reader gltf = {
        .root = {.error = error}, .path = path, .host = host, .data_size = file->size};
    byte_buffer text = *file;
    if (file->size >= 4 && memcmp(file->data, "glTF", 4) == 0 &&
        !split_glb(file, &text, &gltf.binary_chunk, error)) {
        return NULL;
    }
    gltf.root.value = json_parse((const char *)text.data, text.size, error);
    if (!gltf.root.value && error->status == TIDE_ERROR_INPUT) {
        failure_prefix(error, "not glTF");
    }
    mesh *shape = gltf.root.value ? read_document(&gltf) : NULL;
    json_decref(gltf.root.value);
    return shape;
}
