/* Cuts a large plane into patches. Their vertices are computed as they are drawn; those past the
 * plane's edge are moved onto it, which leaves their triangles without area. */
#include "raster/clusters.h"

#include <stdlib.h>

enum { PATCH_TRIANGLES = 2 * PATCH_COLUMNS * PATCH_ROWS, PATCH_PITCH = PATCH_COLUMNS + 1 };

static triangle_list patch_triangles(uint32_t *storage, uint32_t plane_columns) {
    const triangle_list list = triangle_list_in(storage, PATCH_TRIANGLES, true);
    for (uint32_t i = 0; i < PATCH_TRIANGLES; i++) {
        const uint32_t second = i / WIDEST_LANES % 2;
        const uint32_t cell = i / (2 * WIDEST_LANES) * WIDEST_LANES + i % WIDEST_LANES;
        const uint32_t column = cell % PATCH_COLUMNS;
        const uint32_t row = cell / PATCH_COLUMNS;
        const uint32_t first = row * PATCH_PITCH + column;
        list.corner[0][i] = first + second;
        list.corner[1][i] = first + PATCH_PITCH;
        list.corner[2][i] = first + 1 + second * PATCH_PITCH;
        list.source[i] = 2 * (row * (plane_columns - 1) + column) + second;
    }
    return list;
}

static dvec3 plane_point(const mesh *shape, uint32_t column, uint32_t row) {
    const uint32_t columns = shape->plane.columns;
    const uint32_t rows = shape->plane.rows;
    return vertex_position(shape, (row < rows ? row : rows - 1) * columns +
                                      (column < columns ? column : columns - 1));
}

bool cut_into_patches(clustered_mesh *geometry) {
    const mesh *shape = geometry->shape;
    const uint32_t across = (shape->plane.columns - 2) / PATCH_COLUMNS + 1;
    const uint32_t padded = padded_to_lanes(PATCH_VERTICES);
    geometry->part_count = across * ((shape->plane.rows - 2) / PATCH_ROWS + 1);
    geometry->parts = calloc(geometry->part_count, sizeof *geometry->parts);
    geometry->indices = calloc(triangle_list_words(PATCH_TRIANGLES), sizeof *geometry->indices);
    geometry->attributes = calloc(2 * (size_t)padded + WIDEST_LANES, sizeof *geometry->attributes);
    if (!geometry->parts || !geometry->indices || !geometry->attributes) {
        return false;
    }
    for (uint32_t i = 0; i < PATCH_VERTICES; i++) {
        const uint32_t row = i / PATCH_PITCH;
        geometry->attributes[i] = (float)(i % PATCH_PITCH);
        geometry->attributes[padded + i] = (float)row;
    }
    const triangle_list triangles = patch_triangles(geometry->indices, shape->plane.columns);
    for (uint32_t i = 0; i < geometry->part_count; i++) {
        const uint32_t column = i % across * PATCH_COLUMNS;
        const uint32_t row = i / across * PATCH_ROWS;
        extent range = EMPTY_EXTENT;
        extent_add(&range, plane_point(shape, column, row));
        extent_add(&range, plane_point(shape, column + PATCH_COLUMNS, row + PATCH_ROWS));
        geometry->parts[i] =
            (mesh_part){.bounds = box_around(range),
                        .vertex_count = PATCH_VERTICES,
                        .triangles = triangles,
                        .first_source = 2 * (row * (shape->plane.columns - 1) + column),
                        .column = column,
                        .row = row};
    }
    return true;
}
