/* A camera as a shader sees it, in the conventions of its graphics API. */
#ifndef FRAME_CONVENTIONS_H
#define FRAME_CONVENTIONS_H

#include "raster/view.h"
#include "shader/states.h"

/* a + b nearness */
typedef struct {
    double a, b;
} depth_line;

/* Column by column. */
typedef struct {
    double m[4][4];
} matrix4;

static inline bool has_rows_from_bottom(shader_conventions conventions) {
    return conventions == CONVENTIONS_OPENGL;
}

static inline bool has_clip_y_down(shader_conventions conventions) {
    return conventions == CONVENTIONS_VULKAN || conventions == CONVENTIONS_GODOT;
}

/* Clip z over w, at the near and the far plane. */
static inline double near_clip_z(shader_conventions conventions) {
    return conventions == CONVENTIONS_OPENGL ? -1 : conventions == CONVENTIONS_GODOT;
}

static inline double far_clip_z(shader_conventions conventions) {
    return conventions != CONVENTIONS_GODOT;
}

/* What a depth buffer holds, from 0 to 1; and clip z over w. */
depth_line conventions_depth(shader_conventions conventions, const view *camera);
depth_line conventions_clip_z(shader_conventions conventions, const view *camera);

matrix4 projection_matrix(shader_conventions conventions, const view *camera);
matrix4 inverse_projection_matrix(shader_conventions conventions, const view *camera);

matrix4 matrix4_of(const affine *transform);
matrix4 matrix4_multiply(const matrix4 *outer, const matrix4 *inner);

#endif
