#include "raster/texturing/cube_rims.h"

#include <string.h>

/* For each face, the directions of its columns, its rows and its outside. */
static const int face_axes[CUBE_FACES][3][3] = {
    {{0, 0, -1}, {0, -1, 0}, {1, 0, 0}}, {{0, 0, 1}, {0, -1, 0}, {-1, 0, 0}},
    {{1, 0, 0}, {0, 0, 1}, {0, 1, 0}},   {{1, 0, 0}, {0, 0, -1}, {0, -1, 0}},
    {{1, 0, 0}, {0, -1, 0}, {0, 0, 1}},  {{-1, 0, 0}, {0, -1, 0}, {0, 0, -1}}};

static int dot(const int a[3], const int b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* Folds a texel of the rim over the cube's edge. Points are in half texels from the centre. */
static void copy_from_neighbour(const packed_texture *cubes, int level, int layer, int x, int y) {
    const int size = (int)cubes->width[level];
    const int face = layer % CUBE_FACES;
    const int across = 2 * x - size - 1 + (x == 0) - (x > size);
    const int down = 2 * y - size - 1 + (y == 0) - (y > size);
    int point[3];
    for (int i = 0; i < 3; i++) {
        point[i] = across * face_axes[face][0][i] + down * face_axes[face][1][i] +
                   (size - 1) * face_axes[face][2][i];
    }
    int other = 0;
    while (other < CUBE_FACES - 1 && dot(point, face_axes[other][2]) != size) {
        other++;
    }
    memcpy(float_texel(cubes, level, layer, x, y),
           float_texel(cubes, level, layer - face + other,
                       (dot(point, face_axes[other][0]) + size + 1) / 2,
                       (dot(point, face_axes[other][1]) + size + 1) / 2),
           sizeof(float[4]));
}

/* Only three texels meet at a corner, and the fourth is their mean. */
static void fill_corner(const packed_texture *cubes, int level, int layer, int x, int y) {
    const int inner_x = x ? x - 1 : 1;
    const int inner_y = y ? y - 1 : 1;
    for (int c = 0; c < 4; c++) {
        float_texel(cubes, level, layer, x, y)[c] =
            (float_texel(cubes, level, layer, inner_x, y)[c] +
             float_texel(cubes, level, layer, x, inner_y)[c] +
             float_texel(cubes, level, layer, inner_x, inner_y)[c]) /
            3;
    }
}

void fill_cube_rims(const packed_texture *cubes, int level, int face_count) {
    const int far = (int)cubes->width[level] + 1;
    for (int layer = 0; layer < face_count; layer++) {
        for (int i = 1; i < far; i++) {
            copy_from_neighbour(cubes, level, layer, i, 0);
            copy_from_neighbour(cubes, level, layer, i, far);
            copy_from_neighbour(cubes, level, layer, 0, i);
            copy_from_neighbour(cubes, level, layer, far, i);
        }
        for (int corner = 0; corner < 4; corner++) {
            fill_corner(cubes, level, layer, corner % 2 * far, corner / 2 * far);
        }
    }
}
