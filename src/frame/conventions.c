#include "frame/conventions.h"

static depth_line line_between(const lens *through, double at_near, double at_far) {
    const double nearest =
        through->orthographic ? 2 - through->near / through->far : 1 / through->near;
    const double farthest = through->orthographic ? 1 : 1 / through->far;
    const double slope = (at_near - at_far) / (nearest - farthest);
    return (depth_line){at_far - slope * farthest, slope};
}

depth_line conventions_depth(shader_conventions conventions, const view *camera) {
    const double at_far = far_clip_z(conventions);
    return line_between(&camera->through, 1 - at_far, at_far);
}

depth_line conventions_clip_z(shader_conventions conventions, const view *camera) {
    return line_between(&camera->through, near_clip_z(conventions), far_clip_z(conventions));
}

matrix4 projection_matrix(shader_conventions conventions, const view *camera) {
    const lens *through = &camera->through;
    const depth_line z = conventions_clip_z(conventions, camera);
    const double x = 1 / through->half_width;
    const double y = (has_clip_y_down(conventions) ? -1 : 1) / through->half_height;
    if (through->orthographic) {
        return (matrix4){{{x}, {0, y}, {0, 0, z.b / through->far}, {0, 0, z.a + 2 * z.b, 1}}};
    }
    return (matrix4){{{x}, {0, y}, {0, 0, -z.a, -1}, {0, 0, z.b}}};
}

/* X and Y are only scaled, which leaves a 2x2 block to invert. */
matrix4 inverse_projection_matrix(shader_conventions conventions, const view *camera) {
    const matrix4 p = projection_matrix(conventions, camera);
    const double determinant = p.m[2][2] * p.m[3][3] - p.m[2][3] * p.m[3][2];
    return (matrix4){{{1 / p.m[0][0]},
                      {0, 1 / p.m[1][1]},
                      {0, 0, p.m[3][3] / determinant, -p.m[2][3] / determinant},
                      {0, 0, -p.m[3][2] / determinant, p.m[2][2] / determinant}}};
}

matrix4 matrix4_of(const affine *transform) {
    matrix4 result = {.m[3][3] = 1};
    for (int i = 0; i < 12; i++) {
        result.m[i % 4][i / 4] = transform->m[i / 4][i % 4];
    }
    return result;
}

matrix4 matrix4_multiply(const matrix4 *outer, const matrix4 *inner) {
    matrix4 product = {0};
    for (int i = 0; i < 16; i++) {
        for (int k = 0; k < 4; k++) {
            product.m[i / 4][i % 4] += outer->m[k][i % 4] * inner->m[i / 4][k];
        }
    }
    return product;
}
