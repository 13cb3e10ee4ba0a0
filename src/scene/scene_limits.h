/* What a scene may ask for. Each is checked before the memory for it is allocated. */
#ifndef SCENE_LIMITS_H
#define SCENE_LIMITS_H

enum {
    MAX_FRAME_SIDE = 16384,
    MAX_TEXTURE_SIDE = 16384,
    MAX_GENERATED_SIDE = 8192,
    MAX_SHADOW_SIDE = 16384,
    MAX_OBJECTS = 4096,
    MAX_NAME_BYTES = 255,
    MAX_MESH_VERTICES = 1 << 26,
    MAX_MESH_TRIANGLES = 1 << 27,
    MAX_INSTANCES = 1 << 24,
    /* In a whole scene, instances included. */
    MAX_TRIANGLES_DRAWN = 1000000000,
    MAX_VERTICES_DRAWN = 2000000000,
    MAX_SCENE_BYTES = 1 << 26,
    MAX_JSON_VALUES = 1 << 22, /* in a scene or a glTF file */
    MAX_MESH_FILE_BYTES = 1 << 30,
    MAX_NODE_DEPTH = 256, /* of a glTF file */
    MAX_NODES = 1 << 16,
    MAX_MORPHS = 64, /* in use at once */
    MAX_POLYGON_CORNERS = 256
};

/* No number in a scene is larger, so that a product of three of them is a finite float. */
#define MAX_MAGNITUDE 1e9
/* For what goes straight to a shader: FLT_MAX as programs print it, which rounds to FLT_MAX. */
#define MAX_FLOAT_MAGNITUDE 3.4028235e38
/* The least of a length that must be positive. */
#define MIN_LENGTH 1e-6

#endif
