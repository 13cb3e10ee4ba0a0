/* A glTF file's buffers and their views. */
#include "scene/mesh/gltf/gltf.h"
#include "scene/paths.h"

#include <stdlib.h>
#include <string.h>

/* Undoes a URI's %20 and the like, in place. */
static void unescape(char *uri) {
    const char *from = uri;
    for (; *from; from++) {
        const bool escaped = from[0] == '%' && strspn(from + 1, "0123456789abcdefABCDEF") >= 2;
        *uri++ = (char)(escaped ? strtol((char[]){from[1], from[2], '\0'}, NULL, 16) : *from);
        from += escaped ? 2 : 0;
    }
    *uri = '\0';
}

static bool read_buffer_file(const gltf_reader *gltf, const json_node *uri, byte_buffer *contents) {
    const char *text = json_string_value(uri->value);
    if (!text || strstr(text, "://") || !gltf->host.note) {
        return REFUSE(uri, "embedded data or the path of a local file");
    }
    char *name = strdup(text);
    if (!name) {
        return FAIL_MEMORY(uri->error);
    }
    unescape(name);
    char *directory = path_directory(gltf->path, uri->error);
    char *path = directory ? path_resolve(directory, name, uri->error) : NULL;
    const bool read = path && gltf->host.note(gltf->host.user, path, uri->error) &&
                      file_read(NULL, path, MAX_MESH_FILE_BYTES, contents, uri->error);
    free(path);
    free(directory);
    free(name);
    return read || BLAME(uri);
}

static bool decode_base64(const json_node *uri, byte_buffer *contents) {
    static const char marker[] = ";base64,";
    static const char alphabet[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const char *start = strstr(json_string_value(uri->value), marker);
    const char *text = start ? start + strlen(marker) : "";
    const size_t digits = strspn(text, alphabet);
    const size_t padding = strspn(text + digits, "=");
    if (!digits || padding > 2 || (digits + padding) % 4 || text[digits + padding]) {
        return REFUSE(uri, "valid base64 data");
    }
    *contents = (byte_buffer){malloc(digits * 3 / 4), 0};
    if (!contents->data) {
        return FAIL_MEMORY(uri->error);
    }
    uint32_t bits = 0;
    for (size_t i = 0; i < digits; i++) {
        bits = (bits & 0x3f) << 6 | (uint32_t)(strchr(alphabet, text[i]) - alphabet);
        if (i % 4) {
            contents->data[contents->size++] = (uint8_t)(bits >> (6 - 2 * (i % 4)));
        }
    }
    return true;
}

static bool hold_data(gltf_reader *gltf, const json_node *place, size_t size) {
    gltf->data_size += size;
    return budget_spend(&gltf->host.spent, size, place->error) || BLAME(place);
}

/* Gives the size that the buffer really has, whatever it claims. */
static bool load_buffer(gltf_reader *gltf, const json_node *buffer, byte_buffer *bytes) {
    const json_node uri = node_member(buffer, "uri");
    if (!uri.value && buffer->index == 0 && gltf->binary_chunk.size) {
        *bytes = gltf->binary_chunk;
        return true;
    }
    byte_buffer *kept = &gltf->buffers[buffer->index];
    const char *text = json_string_value(uri.value);
    const bool embedded = text && strncmp(text, "data:", strlen("data:")) == 0;
    const bool loaded =
        kept->data ||
        ((embedded ? decode_base64(&uri, kept) : read_buffer_file(gltf, &uri, kept)) &&
         hold_data(gltf, buffer, kept->size));
    *bytes = *kept;
    return loaded;
}

/* A view, or its compressed form, names a range of a buffer. */
static bool find_range(gltf_reader *gltf, const json_node *range, byte_buffer *bytes) {
    const json_node reference = node_member(range, "buffer");
    gltf_link buffer;
    int offset;
    int length;
    if (!gltf_integer(range, "byteOffset", 0, &offset) ||
        !gltf_integer(range, "byteLength", -1, &length) ||
        !gltf_follow(gltf, &reference, "buffers", &buffer) ||
        !load_buffer(gltf, &buffer.item, bytes)) {
        return false;
    }
    if ((size_t)offset + (size_t)length > bytes->size) {
        return FAIL_AT(range, TIDE_ERROR_INPUT,
                       "reaches past the %zu bytes of its buffer; the file may be cut short",
                       bytes->size);
    }
    *bytes = (byte_buffer){bytes->data + offset, (size_t)length};
    return true;
}

static bool expand_view(gltf_reader *gltf, const json_node *compression, byte_buffer *expanded) {
    byte_buffer packed;
    meshopt_layout layout;
    if (!find_range(gltf, compression, &packed) ||
        !gltf_meshopt_layout(compression, packed.size, &layout)) {
        return false;
    }
    const size_t size = (size_t)layout.count * (size_t)layout.stride;
    if (!hold_data(gltf, compression, size)) {
        return false;
    }
    *expanded = (byte_buffer){malloc(size + 1), size};
    return expanded->data ? gltf_meshopt_expand(&layout, packed, expanded->data)
                          : FAIL_MEMORY(compression->error);
}

/* A file may keep a compressed view's plain data as well. */
static bool has_plain_data(const gltf_reader *gltf, const json_node *view) {
    const json_t *buffers = json_object_get(gltf->root.value, "buffers");
    const size_t index = (size_t)json_integer_value(json_object_get(view->value, "buffer"));
    const char *uri = json_string_value(json_object_get(json_array_get(buffers, index), "uri"));
    return uri && !gltf_requires(gltf, "EXT_meshopt_compression");
}

bool gltf_view(gltf_reader *gltf, const json_node *owner, byte_buffer *bytes, int *stride) {
    const json_node reference = node_member(owner, "bufferView");
    gltf_link view;
    if (!gltf_follow(gltf, &reference, "bufferViews", &view) ||
        !gltf_integer(&view.item, "byteStride", 0, stride)) {
        return false;
    }
    const json_node compression = gltf_extension(&view.item, "EXT_meshopt_compression");
    if (!compression.value || has_plain_data(gltf, &view.item)) {
        return find_range(gltf, &view.item, bytes);
    }
    byte_buffer *kept = &gltf->views[view.item.index];
    const bool expanded = kept->data || expand_view(gltf, &compression, kept);
    *bytes = *kept;
    return expanded;
}
