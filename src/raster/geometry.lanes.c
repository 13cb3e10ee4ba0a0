/* One cluster's way from its bounds to its vertices in the pool. */
#include "raster/cull.h"
#include "raster/project.h"
#include "raster/shaders/kernels.h"

static cluster_source find_source(const pass_geometry *shared, size_t index) {
    int low = 0;
    for (int high = shared->job->draw_count; high - low > 1;) {
        const int middle = (low + high) / 2;
        *(shared->first_cluster[middle] <= index ? &low : &high) = middle;
    }
    const draw *call = &shared->job->draws[low];
    const clustered_mesh *geometry = call->geometry;
    const uint32_t own = (uint32_t)(index - shared->first_cluster[low]);
    if (geometry->group_count) {
        return (cluster_source){call, geometry->parts, &geometry->groups[own], 0};
    }
    return (cluster_source){call, &geometry->parts[own % geometry->part_count], NULL,
                            own / geometry->part_count};
}

/* Runs the stage on the next batch of the cluster's vertices, and returns how many that is. */
static uint32_t shade_vertex_batch(geometry_worker *worker, const cluster_source *source,
                                   uint32_t first, uint32_t count) {
    const uint32_t left = (count - first + LANES - 1) / LANES;
    const uint32_t vectors = left < VERTEX_BATCH_VECTORS ? left : VERTEX_BATCH_VECTORS;
    worker->batch.count = (int)vectors;
    fetch_vertices(&worker->batch, source->call, source->part, worker->models, first);
    source->call->vertices(source->call->uniforms, &worker->batch);
    return vectors * LANES;
}

INLINE cell_range cells_for_samples(const pass *job, cell_range cells) {
    return job->samples.count > 1 ? widened_cells(cells) : cells;
}

INLINE cell_range picture_cells(const view *camera) {
    return (cell_range){splat_int(0), pair_of(splat_int(camera->width), splat_int(camera->height))};
}

static void finish_arrays(pass_geometry *shared, size_t index, const float *arrays, size_t pitch,
                          cell_range span) {
    shaded_cluster *cluster = &shared->clusters[index];
    cluster->cells = (const void *)arrays;
    cluster->words = arrays + pitch;
    cluster->pitch = (uint32_t)pitch;
    cluster->nearness = cluster->words[2 * pitch];
    store_cell_box(shared->cluster_boxes, index, cells_for_samples(shared->job, span));
}

static void keep_flat_values(const draw *call, const vertex_batch *first_batch, float *arrays,
                             size_t pitch) {
    float *to = arrays + (size_t)(1 + POSITION_WORDS + call->smooth_count) * pitch;
    for (int value = 0; to < arrays + array_words(call, pitch); value++) {
        for (int i = 0; i < GROUP_SIZE / LANES; i++, to += LANES) {
            store(to, first_batch->out[i].flat[value]);
        }
    }
}

/* False, with its memory given back, if the cluster turns out to need clipping. */
static NOINLINE bool shade_into_arrays(pass_geometry *shared, geometry_worker *worker, size_t index,
                                       const cluster_source *source, uint32_t count) {
    const size_t pitch = padded_to_lanes(count);
    float *arrays = pool_take(shared, worker, array_words(source->call, pitch) * sizeof *arrays);
    if (!arrays) {
        return false;
    }
    cell_range span = empty_cell_range();
    for (uint32_t first = 0; first < count;) {
        const uint32_t shaded = shade_vertex_batch(worker, source, first, count);
        if (!project_to_arrays(shared->job, source->call, &worker->batch, arrays + first, pitch,
                               &span)) {
            worker->piece = (char *)arrays;
            return false;
        }
        if (first == 0) {
            keep_flat_values(source->call, &worker->batch, arrays, pitch);
        }
        first += shaded;
    }
    finish_arrays(shared, index, arrays, pitch, span);
    return true;
}

/* A triangle that cannot show gets an empty box, so that no tile looks at it again. */
static NOINLINE void bound_triangles(pass_geometry *shared, geometry_worker *worker, size_t index) {
    shaded_cluster *cluster = &shared->clusters[index];
    const triangle_list list = cluster->triangles;
    const uint32_t pitch = padded_to_lanes(list.count);
    int32_t *cells = pool_take(shared, worker, 2 * (size_t)pitch * sizeof *cells);
    if (!cells) {
        return;
    }
    const cell_range picture = picture_cells(&shared->job->camera);
    const cell_range empty = empty_cell_range();
    const size_t step = record_words(cluster->call) * sizeof(float);
    cell_range span = empty;
    for (uint32_t i = 0; i < list.count; i += LANES) {
        snapped_triangles at;
        UNROLLED for (int corner = 0; corner < 3; corner++) {
            vfloat position[4];
            load_records(cluster->words, list.corner[corner] + i, step, position);
            at.x[corner] = (vint)position[0];
            at.y[corner] = (vint)position[1];
        }
        const cell_range around = cells_for_samples(shared->job, cells_around(&at));
        const vmask present = mask_of(first_lanes(list.count - i));
        const vmask shows = both(both(present, overlaps(picture, around)),
                                 faces_a_drawn_way(cluster->call->cull, twice_area_of(&at)));
        const cell_range kept = {choose_int(shows, around.low, empty.low),
                                 choose_int(shows, around.high, empty.high)};
        store_int(cells + i, kept.low);
        store_int(cells + pitch + i, kept.high);
        span = join_cells(span, kept.low, kept.high);
    }
    cluster->cells = cells;
    cluster->pitch = pitch;
    store_cell_box(shared->cluster_boxes, index, span);
}

static void finish_records(pass_geometry *shared, geometry_worker *worker, size_t index,
                           const float *records, uint32_t count, bool inside) {
    shaded_cluster *cluster = &shared->clusters[index];
    cluster->triangles.consecutive = false;
    cluster->words = records;
    cluster->nearness = records[2];
    if (!inside) {
        classify_vertices(&shared->job->camera, worker, count);
    }
    if (inside || clip_cluster(shared, worker, cluster, count)) {
        bound_triangles(shared, worker, index);
    }
}

static void shade_into_records(pass_geometry *shared, geometry_worker *worker, size_t index,
                               const cluster_source *source, uint32_t count) {
    float *records = pool_take(
        shared, worker, padded_to_lanes(count) * record_words(source->call) * sizeof *records);
    if (!records) {
        return;
    }
    bool inside = true;
    for (uint32_t first = 0; first < count;) {
        const uint32_t shaded = shade_vertex_batch(worker, source, first, count);
        inside &= project_to_records(shared->job, source->call, worker, records, first);
        first += shaded;
    }
    finish_records(shared, worker, index, records, count, inside);
}

/* Puts the words that a user's shader left with the worker into the pool, as arrays. */
static void store_as_arrays(pass_geometry *shared, geometry_worker *worker, size_t index,
                            uint32_t count) {
    const size_t pitch = padded_to_lanes(count);
    float *arrays = pool_take(shared, worker, (2 + POSITION_WORDS) * pitch * sizeof *arrays);
    if (!arrays) {
        return;
    }
    cell_range span = empty_cell_range();
    for (uint32_t i = 0; i < count; i += LANES) {
        const vint cells = cell_of(load_int(&worker->words[0][i]), load_int(&worker->words[1][i]));
        const vint present =
            choose_int(mask_of(first_lanes(count - i)), cells, splat_int(cells[0]));
        span = join_cells(span, present, present);
        store_int(arrays + i, cells);
        UNROLLED for (size_t word = 0; word <= POSITION_WORDS; word++) {
            store(arrays + (1 + word) * pitch + i, load(&worker->words[word][i]));
        }
    }
    finish_arrays(shared, index, arrays, pitch, span);
}

static void store_as_records(pass_geometry *shared, geometry_worker *worker, size_t index,
                             uint32_t count, bool inside) {
    enum { WORDS = POSITION_WORDS + 1 };
    float *records = pool_take(shared, worker, padded_to_lanes(count) * sizeof(float[WORDS]));
    if (!records) {
        return;
    }
    for (size_t i = 0; i < count; i += LANES) {
        const vfloat words[WORDS] = {load(&worker->words[0][i]), load(&worker->words[1][i]),
                                     load(&worker->words[2][i]), load(&worker->words[3][i])};
        store_records(records + i * WORDS, WORDS, words);
    }
    finish_records(shared, worker, index, records, count, inside);
}

static NOINLINE void shade_with_shader(pass_geometry *shared, geometry_worker *worker, size_t index,
                                       const cluster_source *source, uint32_t count) {
    const size_t record_bytes = shader_record_bytes(source->call);
    float *records = pool_take(shared, worker, padded_to_lanes(count) * record_bytes);
    if (!records) {
        return;
    }
    const char *piece_end = worker->piece_end;
    const bool inside =
        run_vertex_shader(shared, worker, source, count, record_bytes ? records : NULL);
    if (inside && source->part->triangles.consecutive) {
        store_as_arrays(shared, worker, index, count);
    } else {
        store_as_records(shared, worker, index, count, inside);
    }
    /* Its bounds may be loose or unknown, so a cluster that does not show gives its memory
     * back. */
    const cell_range whole = {splat_int(shared->cluster_boxes.low[index]),
                              splat_int(shared->cluster_boxes.high[index])};
    if (!any(overlaps(picture_cells(&shared->job->camera), whole)) &&
        worker->piece_end == piece_end) {
        worker->piece = (char *)records;
    }
}

static void shade_cluster(pass_geometry *shared, geometry_worker *worker, size_t index,
                          cluster_source source) {
    const draw *call = source.call;
    const uint32_t first_order =
        source.instance * call->geometry->shape->triangle_count + source.part->first_source;
    shared->clusters[index] =
        (shaded_cluster){.call = call,
                         .triangles = source.part->triangles,
                         .first_number = call->first_number + first_order,
                         .lane_orders = source.group ? source.group->first_order : NULL};
    const uint32_t count = cluster_vertex_count(&source);
    worker->counts->vertices_shaded += count;
    worker->counts->vertex_lanes += round_up(count, LANES);
    if (call->shader) {
        shade_with_shader(shared, worker, index, &source, count);
        return;
    }
    place_instances(worker->models, call, source.group, source.instance);
    if (!source.part->triangles.consecutive ||
        !shade_into_arrays(shared, worker, index, &source, count)) {
        shade_into_records(shared, worker, index, &source, count);
    }
}

static unsigned clusters_that_may_show(const pass *job, geometry_worker *worker,
                                       const cluster_source *sources, int count) {
    if (sources->call->shader && sources->call->shader->bounds) {
        return shader_clusters_that_may_show(job, sources, count, worker->registers);
    }
    unsigned shown = 0;
    for (int i = 0; i < count; i++) {
        shown |= (unsigned)cluster_may_show(job, &sources[i]) << i;
    }
    return shown;
}

void shade_clusters(pass_geometry *shared, geometry_worker *worker, size_t first, size_t end) {
    while (first < end) {
        cluster_source sources[WIDEST_LANES];
        int count = 0;
        do {
            sources[count] = find_source(shared, first + (size_t)count);
        } while (sources[count].call == sources->call && ++count < WIDEST_LANES &&
                 first + (size_t)count < end);
        const unsigned shown = clusters_that_may_show(shared->job, worker, sources, count);
        for (int i = 0; i < count; i++, first++) {
            shared->cluster_boxes.low[first] = empty_cell_range().low[0];
            shared->cluster_boxes.high[first] = empty_cell_range().high[0];
            if (shown >> i & 1) {
                shade_cluster(shared, worker, first, sources[i]);
            }
        }
    }
}
