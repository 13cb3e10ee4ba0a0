/* Cuts any mesh into meshlets: runs of neighbouring triangles, each with its own copy of the
 * vertices that it uses. */
#include "raster/clusters.h"
#include "raster/spatial_order.h"

#include <stdlib.h>
#include <string.h>

enum { MESHLET_VERTICES = 128, MESHLET_TRIANGLES = 128 };

typedef struct {
    const mesh *shape;
    const uint32_t *order; /* null for the mesh's own */
    uint8_t *local_index;  /* of each mesh vertex; right only if `vertices` agrees */
    uint32_t next;         /* triangle */

    uint32_t vertex_count, triangle_count;
    uint32_t vertices[MESHLET_VERTICES];
    uint32_t corners[3][MESHLET_TRIANGLES], sources[MESHLET_TRIANGLES];
} cutter;

static dvec3 triangle_place(const void *shape, uint32_t index) {
    uint32_t corners[3];
    mesh_triangle_at(shape, index, corners);
    dvec3 sum = {0};
    for (int corner = 0; corner < 3; corner++) {
        sum = dvec3_add(sum, vertex_position(shape, corners[corner]));
    }
    return sum;
}

static uint32_t local_vertex(cutter *cut, uint32_t vertex) {
    const uint32_t known = cut->local_index[vertex];
    if (known < cut->vertex_count && cut->vertices[known] == vertex) {
        return known;
    }
    cut->local_index[vertex] = (uint8_t)cut->vertex_count;
    cut->vertices[cut->vertex_count] = vertex;
    return cut->vertex_count++;
}

static bool next_meshlet(cutter *cut) {
    cut->vertex_count = cut->triangle_count = 0;
    while (cut->next < cut->shape->triangle_count && cut->triangle_count < MESHLET_TRIANGLES &&
           cut->vertex_count + 3 <= MESHLET_VERTICES) {
        const uint32_t source = cut->order ? cut->order[cut->next] : cut->next;
        uint32_t corners[3];
        mesh_triangle_at(cut->shape, source, corners);
        for (int corner = 0; corner < 3; corner++) {
            cut->corners[corner][cut->triangle_count] = local_vertex(cut, corners[corner]);
        }
        cut->sources[cut->triangle_count++] = source;
        cut->next++;
    }
    return cut->triangle_count > 0;
}

static size_t attribute_floats(const cutter *cut) {
    return (size_t)STORED_ATTRIBUTES * padded_to_lanes(cut->vertex_count);
}

/* Cuts once to measure, and again to fill. */
static bool make_parts(clustered_mesh *geometry, cutter *cut) {
    size_t words = 1;
    size_t floats = 1;
    for (; next_meshlet(cut); geometry->part_count++) {
        words += triangle_list_words(cut->triangle_count);
        floats += attribute_floats(cut);
    }
    mesh_part *part = geometry->parts = calloc(geometry->part_count + 1, sizeof *part);
    uint32_t *indices = geometry->indices = calloc(words, sizeof *indices);
    float *attributes = geometry->attributes = calloc(floats, sizeof *attributes);
    if (!part || !indices || !attributes) {
        return false;
    }
    for (cut->next = 0; next_meshlet(cut); part++) {
        const size_t list_bytes = cut->triangle_count * sizeof(uint32_t);
        part->vertex_count = cut->vertex_count;
        fill_part_vertices(part, attributes, cut->shape, cut->vertices);
        part->triangles = triangle_list_in(indices, cut->triangle_count, false);
        for (int corner = 0; corner < 3; corner++) {
            memcpy(part->triangles.corner[corner], cut->corners[corner], list_bytes);
        }
        memcpy(part->triangles.source, cut->sources, list_bytes);
        indices += triangle_list_words(cut->triangle_count);
        attributes += attribute_floats(cut);
    }
    return true;
}

bool cut_into_meshlets(clustered_mesh *geometry, bool ordered) {
    const mesh *shape = geometry->shape;
    uint32_t *order = ordered ? NULL : spatial_order(shape, shape->triangle_count, triangle_place);
    cutter cut = {.shape = shape, .order = order, .local_index = calloc(shape->vertex_count, 1)};
    const bool made = (ordered || order) && cut.local_index && make_parts(geometry, &cut);
    free(order);
    free(cut.local_index);
    return made;
}
