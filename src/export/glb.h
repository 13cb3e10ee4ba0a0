/* A mesh as binary glTF: one node, one primitive, and the vertices and triangles in their order. */
#ifndef EXPORT_GLB_H
#define EXPORT_GLB_H

#include "base/files.h"
#include "scene/assets.h"

/* `with_tangents` writes a plane's too, which it does not store. */
bool glb_encode(const mesh *shape, bool with_tangents, byte_buffer *encoded, failure *error);

#endif
