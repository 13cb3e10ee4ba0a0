/* A pass's first half: each cluster is culled, shaded, projected and clipped, into a shared pool.
 */
#ifndef RASTER_GEOMETRY_H
#define RASTER_GEOMETRY_H

#include "raster/cells.h"
#include "raster/clip.h"
#include "raster/pass.h"
#include "raster/program.h"

#include <stdatomic.h>

/* A vertex's words: x and y in subpixels, with pixel centres on multiples of SUBPIXELS; nearness;
 * the smooth values; the flat values. */
enum { POSITION_WORDS = 3, MAX_VERTEX_WORDS = POSITION_WORDS + MAX_SMOOTH + MAX_FLAT };

static inline int vertex_words(const draw *call) {
    return POSITION_WORDS + call->smooth_count + (call->faces ? 0 : call->flat_count);
}

/* For vertices that are kept whole, as records of four words. */
static inline size_t record_words(const draw *call) {
    return round_up((size_t)vertex_words(call), 4);
}

/* The words of a cluster's arrays, and its cells. */
static inline size_t array_words(const draw *call, size_t pitch) {
    const int for_each_vertex = POSITION_WORDS + call->smooth_count;
    return (size_t)(1 + for_each_vertex) * pitch +
           (size_t)(vertex_words(call) - for_each_vertex) * GROUP_SIZE;
}

/* If the triangles are consecutive, a vector of them reads its corners with plain loads: `words`
 * holds one word of every vertex, then the next, and `cells` has an entry for each vertex. Flat
 * values are kept for the first GROUP_SIZE vertices alone, which stand for their instances.
 * Otherwise `words` holds a record for each vertex, and `cells` each triangle's least cell, then
 * each one's greatest. Either way, the arrays are `pitch` long. */
typedef struct {
    const draw *call;
    triangle_list triangles;
    const float *words;
    const int32_t *cells;
    uint32_t pitch;
    /* Triangle t's number is triangles.source[t] + first_number + lane_orders[t % GROUP_SIZE]. */
    uint32_t first_number;
    const uint32_t *lane_orders; /* null for all zero */
    float nearness;              /* of its first vertex */
} shaded_cluster;

/* The pool is far larger than the caches, and a tile jumps about in it. */
INLINE void prefetch_cluster(const shaded_cluster *cluster) {
    const size_t words = cluster->triangles.consecutive ? array_words(cluster->call, cluster->pitch)
                                                        : 2 * (size_t)cluster->pitch;
    for (size_t i = 0; i < words; i += CACHE_LINE / sizeof(float)) {
        __builtin_prefetch(cluster->cells + i);
    }
}

typedef struct {
    const pass *job;
    const size_t *first_cluster; /* of each draw, and then the count */
    size_t cluster_count;
    shaded_cluster *clusters;
    cell_boxes cluster_boxes, bundle_boxes;
    char *pool;
    size_t pool_size;
    atomic_size_t pool_used; /* beyond pool_size: the pass must start again with a larger pool */
} pass_geometry;

/* Where in the pool a shader's record is, in fours of words. */
#define MAX_POOL_BYTES ((uint64_t)INT32_MAX * 4 * sizeof(float))
static inline uint32_t record_address(const pass_geometry *shared, const float *record) {
    return (uint32_t)((size_t)((const char *)record - shared->pool) / (4 * sizeof *record));
}

/* Threads take the pool in pieces of this size. */
enum { POOL_PIECE = 256 << 10 };

/* One thread's memory for this half. */
typedef struct {
    vertex_batch batch;
    model_matrix models[GROUP_SIZE / LANES];
    /* Kept for the clipper. */
    _Alignas(vfloat) float clip_space[CLIP_COORDINATES][MAX_CLUSTER_VERTICES];
    _Alignas(vfloat) int32_t outside[MAX_CLUSTER_VERTICES];
    /* For a user's shader: its vertices' words, a batch's 1 / w, and its registers. */
    _Alignas(vfloat) float words[POSITION_WORDS + 1][MAX_CLUSTER_VERTICES];
    _Alignas(vfloat) float inverse_w[BATCH_SIZE];
    float *registers;
    char *piece, *piece_end;
    pass_counts *counts;
} geometry_worker;

/* A vertex in the picture, before snapping: pixel centres lie on halves. */
typedef struct {
    vec2 pixel;
    vfloat nearness;
} projected_vertex;

/* Some of a patch's vertices: their columns and rows in the plane, UVs, and X and Z. */
typedef struct {
    vec2 cell, uv, position;
} patch_vertices;

/* The same steps as mesh_vertex_at, so that a plane draws like its exported file. */
INLINE patch_vertices patch_vertices_at(const clustered_mesh *geometry, const mesh_part *part,
                                        size_t first) {
    const mesh *shape = geometry->shape;
    const float *columns = geometry->attributes + first;
    const float *rows = columns + padded_to_lanes(PATCH_VERTICES);
    const vec2 last = {splat((float)(shape->plane.columns - 1)),
                       splat((float)(shape->plane.rows - 1))};
    const vec2 cell = {vmin(load(columns) + (float)part->column, last.x),
                       vmin(load(rows) + (float)part->row, last.y)};
    const vec2 uv = {cell.x / last.x, cell.y / last.y};
    return (patch_vertices){
        cell, uv, {(uv.x - 0.5f) * shape->plane.width, (uv.y - 0.5f) * shape->plane.depth}};
}

#define shade_clusters PER_ISA(shade_clusters)
#define shade_vertices_alone PER_ISA(shade_vertices_alone)
#define place_instances PER_ISA(place_instances)
#define fetch_vertices PER_ISA(fetch_vertices)
#define pool_take PER_ISA(pool_take)
#define clip_cluster PER_ISA(clip_cluster)
#define vary_vertices PER_ISA(vary_vertices)

void shade_clusters(pass_geometry *shared, geometry_worker *worker, size_t first, size_t end);

void shade_vertices_alone(const draw *call, vertex_span run, shaded_vertex *shaded, trace *notes);

/* The model matrices of a group's instances; or, with no group, of the one instance. */
void place_instances(model_matrix *models, const draw *call, const instance_group *group,
                     uint32_t instance);

/* Fills the batch's inputs from the cluster's vertex `first` on. */
void fetch_vertices(vertex_batch *batch, const draw *call, const mesh_part *part,
                    const model_matrix *models, uint32_t first);

/* Null once the pool is spent. */
void *pool_take(pass_geometry *shared, geometry_worker *worker, size_t bytes);

/* Gives a cluster of records new triangles, none of which leaves the clipping planes. False if none
 * is left. */
bool clip_cluster(pass_geometry *shared, geometry_worker *worker, shaded_cluster *cluster,
                  uint32_t vertex_count);

/* Called only if the pass's variation has varies_vertices. */
void vary_vertices(const pass *job, projected_vertex *vertex);

#endif
