/* Copies a cluster's triangles that may cover a pixel of the tile into its queue. */
#include "raster/tile.h"

enum { VECTORS_AT_ONCE = 64 };

INLINE vfloat triangle_numbers(const shaded_cluster *cluster, uint32_t first) {
    static const uint32_t no_orders[GROUP_SIZE] = {0};
    const uint32_t *lane_orders = cluster->lane_orders ? cluster->lane_orders : no_orders;
    return (vfloat)(load_int(cluster->triangles.source + first) +
                    load_int(lane_orders + first % GROUP_SIZE) + (int32_t)cluster->first_number);
}

/* How many of a vertex's words set-up reads at every corner, and how many at the first. */
typedef struct {
    int everywhere, at_first;
} word_counts;

INLINE word_counts words_needed(const tile *area) {
    const draw *call = area->call;
    return is_bare(area->layout)
               ? (word_counts){POSITION_WORDS, POSITION_WORDS}
               : (word_counts){POSITION_WORDS + call->smooth_count, vertex_words(call)};
}

INLINE void make_room(tile *area) {
    if (area->queue.count > QUEUE_TRIANGLES - LANES) {
        draw_queue(area);
    }
}

INLINE void copy_from_arrays(tile *restrict area, const shaded_cluster *cluster, word_counts words,
                             uint32_t first, unsigned lanes) {
    triangle_queue *queue = &area->queue;
    const ptrdiff_t count = queue->count;
    const size_t corner[3] = {cluster->triangles.corner[0][first],
                              cluster->triangles.corner[1][first],
                              cluster->triangles.corner[2][first]};
    const float *from = cluster->words;
    UNROLLED for (int word = 0; word < POSITION_WORDS + MAX_SMOOTH;
                  word++, from += cluster->pitch) {
        if (word >= POSITION_WORDS && word >= words.everywhere) {
            break;
        }
        UNROLLED for (int i = 0; i < 3; i++) {
            store_chosen(&queue->corner[word][i][count], lanes, load(from + corner[i]));
        }
    }
    if (words.at_first > words.everywhere) {
        UNROLLED for (int flat = 0; flat < MAX_FLAT; flat++, from += GROUP_SIZE) {
            store_chosen(&queue->corner[words.everywhere + flat][0][count], lanes,
                         load(from + first % GROUP_SIZE));
        }
    }
    store_chosen(&queue->number[count], lanes, triangle_numbers(cluster, first));
    queue->count = (int)count + count_bits(lanes);
}

static NOINLINE void bin_arrays(tile *area, const shaded_cluster *shared) {
    const shaded_cluster cluster = *shared;
    const triangle_list list = cluster.triangles;
    const word_counts words = words_needed(area);
    const cell_range window = tile_cells(area);
    for (uint32_t first = 0; first < list.count; first += VECTORS_AT_ONCE * LANES) {
        uint16_t lanes[VECTORS_AT_ONCE];
        uint64_t found = 0;
        const uint32_t vectors = (list.count - first) / LANES;
        for (size_t i = vectors < VECTORS_AT_ONCE ? vectors : VECTORS_AT_ONCE; i-- > 0;) {
            const size_t next = first + i * LANES;
            const vint a = load_int(cluster.cells + list.corner[0][next]);
            const vint b = load_int(cluster.cells + list.corner[1][next]);
            const vint c = load_int(cluster.cells + list.corner[2][next]);
            const unsigned touching = mask_bits(overlaps(
                window, (cell_range){pair_min(pair_min(a, b), c), pair_max(pair_max(a, b), c)}));
            lanes[i] = (uint16_t)touching;
            found = 2 * found + (touching != 0);
        }
        for (; found; found &= found - 1) {
            const uint32_t i = (uint32_t)__builtin_ctzll(found);
            make_room(area);
            copy_from_arrays(area, &cluster, words, first + i * LANES, lanes[i]);
        }
    }
}

static NOINLINE void bin_arrays_at_sample(tile *area, const shaded_cluster *cluster) {
    _Alignas(vint) int32_t cells[MAX_CLUSTER_VERTICES];
    const vint across = splat_int(area->sample_at[0]);
    const vint down = splat_int(area->sample_at[1]);
    const float *x = cluster->words;
    const float *y = x + cluster->pitch;
    for (uint32_t i = 0, count = cluster->pitch; i < count; i += LANES) {
        store_int(cells + i, cell_of(load_int(x + i) - across, load_int(y + i) - down));
    }
    shaded_cluster moved = *cluster;
    moved.cells = cells;
    bin_arrays(area, &moved);
}

/* Some of a cluster's triangles. */
typedef struct {
    int count;
    uint32_t corner[3][(VECTORS_AT_ONCE + 1) * LANES];
    float number[(VECTORS_AT_ONCE + 1) * LANES];
} chosen_triangles;

INLINE void copy_from_records(tile *restrict area, const shaded_cluster *cluster,
                              const chosen_triangles *chosen, int first) {
    triangle_queue *queue = &area->queue;
    const word_counts words = words_needed(area);
    const size_t step = record_words(cluster->call) * sizeof(float);
    const int count = queue->count;
    for (int corner = 0; corner < 3; corner++) {
        for (int word = 0; word < (corner ? words.everywhere : words.at_first); word += 4) {
            vfloat fields[4];
            load_records(cluster->words + word, &chosen->corner[corner][first], step, fields);
            UNROLLED for (int i = 0; i < 4; i++) {
                store(&queue->corner[word + i][corner][count], fields[i]);
            }
        }
    }
    store(&queue->number[count], load(&chosen->number[first]));
    queue->count = count + (chosen->count - first < LANES ? chosen->count - first : LANES);
}

static NOINLINE void bin_records(tile *area, const shaded_cluster *cluster) {
    const triangle_list list = cluster->triangles;
    const cell_range window = tile_cells(area);
    for (uint32_t next = 0; next < list.count;) {
        chosen_triangles chosen;
        int count = 0;
        const uint32_t end = list.count - next < VECTORS_AT_ONCE * LANES
                                 ? list.count
                                 : next + VECTORS_AT_ONCE * LANES;
        for (; next < end; next += LANES) {
            const cell_range cells = {load_int(cluster->cells + next),
                                      load_int(cluster->cells + cluster->pitch + next)};
            const unsigned lanes = mask_bits(overlaps(window, cells));
            UNROLLED for (int corner = 0; corner < 3; corner++) {
                store_chosen(&chosen.corner[corner][count], lanes,
                             load(list.corner[corner] + next));
            }
            store_chosen(&chosen.number[count], lanes, triangle_numbers(cluster, next));
            count += count_bits(lanes);
        }
        /* Spare lanes must read a real vertex too. */
        for (int corner = 0; corner < 3; corner++) {
            store_int(&chosen.corner[corner][count], splat_int(0));
        }
        chosen.count = count;
        for (int first = 0; first < count; first += LANES) {
            make_room(area);
            copy_from_records(area, cluster, &chosen, first);
        }
    }
}

void bin_cluster(tile *area, const shaded_cluster *cluster) {
    if (!cluster->triangles.consecutive) {
        bin_records(area, cluster);
    } else if (RARELY(area->is_off_centre)) {
        bin_arrays_at_sample(area, cluster);
    } else {
        bin_arrays(area, cluster);
    }
}
