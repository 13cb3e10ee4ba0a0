/* Stands in for scene/mesh/gltf/meshopt.c, whose library cannot be linked statically. */
#include "scene/mesh/gltf/gltf.h"

static bool refuse(const json_node *extension) {
    return FAIL_AT(extension, TIDE_ERROR_INPUT,
                   "the standalone tidemark cannot expand this; export the mesh without "
                   "compression, or use the usual build");
}

bool gltf_meshopt_layout(const json_node *extension, size_t size, meshopt_layout *layout) {
    (void)size;
    (void)layout;
    return refuse(extension);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the header declares it so */
bool gltf_meshopt_expand(const meshopt_layout *layout, byte_buffer packed, uint8_t *target) {
    (void)packed;
    (void)target;
    return refuse(layout->mode.parent);
}
