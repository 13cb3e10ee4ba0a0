/* What a pipeline does around a shader: its conventions, culling, depth test and blending. */
#ifndef SHADER_STATES_H
#define SHADER_STATES_H

#include <stdbool.h>

typedef enum {
    CONVENTIONS_OPENGL,   /* clip y up, z from -1 to 1; window rows from the bottom */
    CONVENTIONS_DIRECT3D, /* clip y up, z from 0 to 1; window rows from the top */
    CONVENTIONS_VULKAN,   /* clip y down, z from 0 to 1; window rows from the top */
    CONVENTIONS_GODOT     /* Vulkan's, with z from 1 at the near plane to 0 at the far one */
} shader_conventions;

/* Front faces run counter-clockwise, as they are seen. */
typedef enum { CULL_BACK, CULL_FRONT, CULL_NONE } cull_mode;

/* "Less" is nearer, whatever the conventions. */
typedef enum {
    DEPTH_LESS_OR_EQUAL,
    DEPTH_LESS,
    DEPTH_EQUAL,
    DEPTH_GREATER_OR_EQUAL,
    DEPTH_GREATER,
    DEPTH_NOT_EQUAL,
    DEPTH_ALWAYS,
    DEPTH_NEVER
} depth_test;

/* With s and a the fragment's colour and alpha, and d what the target holds. */
typedef enum {
    BLEND_NONE,          /* s */
    BLEND_ALPHA,         /* s a + d (1 - a) */
    BLEND_PREMULTIPLIED, /* s + d (1 - a) */
    BLEND_ADD,           /* d + s a */
    BLEND_SUBTRACT,      /* d - s a */
    BLEND_MULTIPLY       /* d s */
} blend_mode;

/* All zero is opaque, culls back faces, writes depth and casts shadows. */
typedef struct {
    shader_conventions conventions;
    cull_mode cull;
    depth_test depth_test;
    blend_mode blend;
    bool keeps_depth; /* it writes none */
    bool casts_no_shadow;
    bool alpha_to_coverage;
    /* Before the opaque objects are shaded, it is drawn once for its depth alone. */
    bool has_depth_prepass;
} shader_states;

/* Such objects are drawn after the opaque ones, in the scene's order. */
static inline bool is_drawn_late(const shader_states *states) {
    return states->blend != BLEND_NONE || states->keeps_depth || states->depth_test > DEPTH_LESS;
}

#endif
