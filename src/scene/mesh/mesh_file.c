#include "scene/mesh/mesh_file.h"

#include "scene/mesh/geometry.h"
#include "scene/scene_limits.h"

#include <stdlib.h>

static bool check_extension(const char *path, failure *error) {
    return path_has_extension(path, ".obj") || path_has_extension(path, ".glb") ||
           path_has_extension(path, ".gltf") ||
           FAIL(error, TIDE_ERROR_INPUT, "%s: a mesh is a .glb, .gltf or .obj file", path);
}

mesh *mesh_file_decode(const byte_buffer *file, const char *path, const mesh_host *host,
                       failure *error) {
    mesh *shape = path_has_extension(path, ".obj")
                      ? obj_decode(file, error)
                      : gltf_decode(file, path, host ? *host : (mesh_host){0}, error);
    if (!shape || !mesh_validate(shape, error)) {
        asset_release(shape);
        failure_prefix(error, "%s", path);
        return NULL;
    }
    return shape;
}

mesh *mesh_file_read(const char *path, const mesh_host *host, failure *error) {
    byte_buffer file;
    if (!check_extension(path, error) ||
        !file_read(NULL, path, MAX_MESH_FILE_BYTES, &file, error)) {
        return NULL;
    }
    mesh *shape = mesh_file_decode(&file, path, host, error);
    free(file.data);
    return shape;
}
