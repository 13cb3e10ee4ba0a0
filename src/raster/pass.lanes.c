/* Spreads a pass over threads: first its clusters, then its tiles. No result depends on which
 * thread takes what. */
#include "raster/shaders/kernels.h"
#include "raster/tile.h"

#include "base/threads.h"

#include <string.h>

typedef struct {
    geometry_worker geometry;
    tile area;
} worker;

static void *carve(char **next, size_t bytes) {
    void *start = *next;
    *next += round_up(bytes, CACHE_LINE);
    return start;
}

static bool lay_out_clusters(pass_geometry *shared, scratch *memory) {
    const pass *job = shared->job;
    for (int i = 0; i < job->draw_count; i++) {
        shared->cluster_count += clusters_count(job->draws[i].geometry);
    }
    const size_t boxes = round_up(shared->cluster_count, WIDEST_LANES);
    const size_t bundles = round_up(boxes / WIDEST_LANES, WIDEST_LANES);
    const size_t starts = ((size_t)job->draw_count + 1) * sizeof(size_t);
    if (!scratch_reserve(memory, starts + boxes * sizeof(shaded_cluster) +
                                     2 * (boxes + bundles) * sizeof(int32_t) + CACHE_LINE)) {
        return false;
    }
    char *next = memory->bytes;
    size_t *first_cluster = carve(&next, starts);
    shared->first_cluster = first_cluster;
    shared->clusters = carve(&next, boxes * sizeof(shaded_cluster));
    shared->cluster_boxes.low = carve(&next, boxes * sizeof(int32_t));
    shared->cluster_boxes.high = carve(&next, boxes * sizeof(int32_t));
    shared->bundle_boxes.low = carve(&next, bundles * sizeof(int32_t));
    shared->bundle_boxes.high = carve(&next, bundles * sizeof(int32_t));
    first_cluster[0] = 0;
    for (int i = 0; i < job->draw_count; i++) {
        first_cluster[i + 1] = first_cluster[i] + clusters_count(job->draws[i].geometry);
    }
    for (size_t i = shared->cluster_count; i < boxes; i++) {
        store_cell_box(shared->cluster_boxes, i, empty_cell_range());
    }
    for (size_t i = boxes / WIDEST_LANES; i < bundles; i++) {
        store_cell_box(shared->bundle_boxes, i, empty_cell_range());
    }
    return true;
}

/* Enough for every vertex, as if none were culled. Only the part that is used becomes resident. */
static size_t pool_bytes(const pass *job, int threads) {
    size_t bytes = 0;
    for (int i = 0; i < job->draw_count; i++) {
        const draw *call = &job->draws[i];
        const size_t triangles = clusters_triangle_count(call->geometry);
        bytes += (call->geometry->padded_vertices * (record_words(call) + 1) + 2 * triangles) *
                 sizeof(float);
        bytes += call->geometry->padded_vertices * shader_record_bytes(call);
    }
    return bytes + bytes / 4 + (size_t)(threads + 8) * POOL_PIECE;
}

static void bound_bundle(const pass_geometry *shared, size_t bundle) {
    cell_range span = empty_cell_range();
    for (size_t i = bundle * WIDEST_LANES; i < (bundle + 1) * WIDEST_LANES; i += LANES) {
        span = join_cells(span, load_int(shared->cluster_boxes.low + i),
                          load_int(shared->cluster_boxes.high + i));
    }
    store_cell_box(shared->bundle_boxes, bundle, span);
}

/* How many items a thread takes at a time: few enough that none waits long for the last. */
static size_t turn_size(size_t items, int threads, size_t most) {
    enum { TURNS_PER_THREAD = 48 };
    const size_t fair = items / TURNS_PER_THREAD / (size_t)threads;
    return fair < 1 ? 1 : fair < most ? fair : most;
}

typedef struct {
    pass_geometry *shared;
    worker *workers;
} crew;

static void draw_geometry(void *argument, size_t first, size_t end, int thread) {
    const crew *all = argument;
    worker *own = &all->workers[thread];
    start_phase(&own->area.clock, PHASE_VERTEX);
    shade_clusters(all->shared, &own->geometry, first, end);
    enter_phase(&own->area.clock, PHASE_VERTEX);
}

static void bound_bundles(void *argument, size_t first, size_t end, int thread) {
    (void)thread;
    for (size_t i = first; i < end; i++) {
        bound_bundle(((const crew *)argument)->shared, i);
    }
}

/* A lookup at a picture's edge reads one more column and row, where even a weight of 0 would pass
 * on a NaN. Each tile at the edge clears its own part, so that no thread waits for it. */
static void clear_border(const view *camera, int index, target rows, size_t pixel_bytes) {
    const int left = index % tiles_across(camera) * TILE_WIDTH;
    const int top = index / tiles_across(camera) * TILE_HEIGHT;
    const int right = min_int(left + TILE_WIDTH, camera->width);
    const int bottom = min_int(top + TILE_HEIGHT, camera->height);
    const bool is_last = right == camera->width;
    for (int y = top; rows.pixels && is_last && y < bottom; y++) {
        memset(target_at(rows, right, y, pixel_bytes), 0, pixel_bytes);
    }
    if (rows.pixels && bottom == camera->height) {
        memset(target_at(rows, left, bottom, pixel_bytes), 0,
               (size_t)(right - left + is_last) * pixel_bytes);
    }
}

/* A thread takes a few tiles at a time, from two rows, because neighbours share clusters. */
static void draw_tiles(void *argument, size_t first, size_t end, int thread) {
    const crew *all = argument;
    const pass *job = all->shared->job;
    tile *area = &all->workers[thread].area;
    const int across = tiles_across(&job->camera);
    const int tiles = across * tiles_down(&job->camera);
    start_phase(&area->clock, PHASE_BINNING);
    for (int i = (int)first; i < (int)end; i++) {
        const int index = (i / (2 * across) * 2 + i % 2) * across + i / 2 % across;
        if (index >= tiles || (job->wanted_tiles && !job->wanted_tiles[index].box.right)) {
            continue;
        }
        draw_tile(area, index);
        if (job->makes_picture) {
            clear_border(&job->camera, index, job->targets.bytes, 4);
            clear_border(&job->camera, index, job->targets.light, sizeof(float4));
        }
    }
    streaming_fence();
    enter_phase(&area->clock, PHASE_RESOLVE);
}

/* False if the pool was too small. */
static bool share_out(crew *all, int threads) {
    enum { BUNDLES_AT_ONCE = 4096 };
    const pass_geometry *shared = all->shared;
    const view *camera = &shared->job->camera;
    const size_t count = shared->cluster_count;
    parallel_for(threads, count, turn_size(count, threads, WIDEST_LANES), draw_geometry, all);
    if (atomic_load(&shared->pool_used) > shared->pool_size) {
        return false;
    }
    parallel_for(threads, round_up(count, WIDEST_LANES) / WIDEST_LANES, BUNDLES_AT_ONCE,
                 bound_bundles, all);
    const size_t places = round_up((size_t)tiles_down(camera), 2) * (size_t)tiles_across(camera);
    parallel_for(threads, places, turn_size(places, threads, 8), draw_tiles, all);
    return true;
}

static void reset_worker(worker *own, const pass_geometry *shared, float *registers, bool timed) {
    own->geometry.registers = own->area.batch.registers = registers;
    own->area.batch.pool = (const float *)(const void *)shared->pool;
    own->area.batch.camera = &shared->job->camera;
    own->area.batch.samples = &shared->job->samples;
    own->geometry.piece = own->geometry.piece_end = NULL;
    own->geometry.counts = &own->area.counts;
    own->geometry.batch.trace = own->area.batch.trace = NULL;
    own->area.batch.planes = own->area.planes[0];
    own->area.batch.centre_nearness = own->area.planes[PLANE_NEARNESS];
    own->area.job = shared->job;
    own->area.geometry = shared;
    own->area.counts = (pass_counts){0};
    own->area.clock = (phase_clock){.timed = timed, .phase = PHASE_VERTEX};
}

static void add_up(pass_statistics *report, const pass *job, const worker *workers, int threads) {
    pass_counts *total = &report->counts;
    for (int i = 0; i < job->draw_count; i++) {
        total->triangles_in += clusters_triangle_count(job->draws[i].geometry);
    }
    for (int i = 0; i < threads; i++) {
        const pass_counts *own = &workers[i].area.counts;
        total->triangles_clipped += own->triangles_clipped;
        total->triangles_non_finite += own->triangles_non_finite;
        total->triangles_drawn += own->triangles_drawn;
        total->vertices_shaded += own->vertices_shaded;
        total->vertex_lanes += own->vertex_lanes;
        total->pixels_shaded += own->pixels_shaded;
        total->pixel_lanes += own->pixel_lanes;
        for (int phase = 0; phase < PHASE_COUNT; phase++) {
            report->phase_seconds[phase] += workers[i].area.clock.seconds[phase] / threads;
        }
    }
    /* Each piece of a clipped triangle counts as drawn. */
    const uint64_t kept = total->triangles_drawn + total->triangles_non_finite;
    total->triangles_culled = total->triangles_in > kept ? total->triangles_in - kept : 0;
}

/* Spare lanes compute with whatever the memory holds. Zeroing it once keeps memory checkers quiet.
 */
static bool reserve_zeroed(scratch *memory, size_t size) {
    if (memory->bytes && size <= memory->size) {
        return true;
    }
    return scratch_reserve(memory, size) && memset(memory->bytes, 0, size);
}

/* One thread's, for the draws that run a user's shader. */
static size_t register_words(const draw *draws, int count) {
    int most = 1;
    for (int i = 0; i < count; i++) {
        if (draws[i].shader && draws[i].shader->register_count > most) {
            most = draws[i].shader->register_count;
        }
    }
    return (size_t)most * REGISTER_PITCH;
}

static bool draw_pass(const pass *job, workspace *memory, int threads, bool timed,
                      pass_statistics *report) {
    pass_geometry shared = {.job = job};
    const size_t registers = register_words(job->draws, job->draw_count);
    if (!reserve_zeroed(&memory->workers, (size_t)threads * sizeof(worker)) ||
        !reserve_zeroed(&memory->registers, (size_t)threads * registers * sizeof(float)) ||
        !lay_out_clusters(&shared, &memory->clusters)) {
        return false;
    }
    worker *workers = memory->workers.bytes;
    for (;;) {
        const size_t needed = pool_bytes(job, threads) + memory->clipping_bytes;
        if (needed > MAX_POOL_BYTES || !scratch_reserve(&memory->pool, needed + CACHE_LINE)) {
            return false;
        }
        shared.pool = memory->pool.bytes;
        shared.pool_size = needed;
        atomic_store(&shared.pool_used, 0);
        for (int i = 0; i < threads; i++) {
            reset_worker(&workers[i], &shared,
                         (float *)memory->registers.bytes + (size_t)i * registers, timed);
        }
        const double start = system_seconds();
        const bool fitted = share_out(&(crew){&shared, workers}, threads);
        report->seconds += system_seconds() - start;
        if (fitted) {
            add_up(report, job, workers, threads);
            return true;
        }
        memory->clipping_bytes += needed;
    }
}

static bool shade_vertices(const view *camera, const draw *call, vertex_span run, workspace *memory,
                           shaded_vertex *shaded, trace *notes) {
    if (!call->shader) {
        shade_vertices_alone(call, run, shaded, notes);
        return true;
    }
    if (!reserve_zeroed(&memory->registers, register_words(call, 1) * sizeof(float))) {
        return false;
    }
    run_vertex_shader_alone(camera, call, run, memory->registers.bytes, shaded, notes);
    return true;
}

extern const rasterizer PER_ISA(rasterizer);
const rasterizer PER_ISA(rasterizer) = {draw_pass, shade_vertices, use_shader};
