/* Meshes from glTF, GLB and OBJ files. */
#ifndef SCENE_MESH_MESH_FILE_H
#define SCENE_MESH_MESH_FILE_H

#include "base/budget.h"
#include "base/files.h"
#include "scene/assets.h"

/* The scene that a mesh is read for. */
typedef struct {
    /* Is told of each further file that the mesh file names. Null forbids those. */
    bool (*note)(void *user, const char *path, failure *error);
    void *user;
    memory_budget spent; /* so far; the mesh must fit what is left */
} mesh_host;

/* The file's meshes joined in its own order, with its nodes' transforms applied. `host` may be
 * null. */
mesh *mesh_file_read(const char *path, const mesh_host *host, failure *error);

/* `path` gives the format, and where further files are. */
mesh *mesh_file_decode(const byte_buffer *file, const char *path, const mesh_host *host,
                       failure *error);

mesh *gltf_decode(const byte_buffer *file, const char *path, mesh_host host, failure *error);
mesh *obj_decode(const byte_buffer *file, failure *error);

#endif
