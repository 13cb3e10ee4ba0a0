/* Reads the records of the triangles that a batch's fragments belong to.
 *
 * Most vectors hold only one or two triangles, whose words can be broadcast. So a batch's vectors
 * are sorted by that, and each later loop has a copy for each kind. */
#ifndef RASTER_SHADERS_CORNERS_H
#define RASTER_SHADERS_CORNERS_H

#include "raster/cells.h"
#include "raster/program.h"

/* The first kind is an even vector and the next, with one triangle between them. */
typedef enum { ONE_FOR_PAIR, ONE_TRIANGLE, TWO_TRIANGLES, ANY_TRIANGLES, VECTOR_KINDS } vector_kind;

enum { MOST_AT_ONCE = 2 };

INLINE int vectors_at_once(vector_kind kind) {
    return kind == ONE_FOR_PAIR ? 2 : 1;
}

_Static_assert(BATCH_VECTORS <= 64, "a set of vectors is one word");

typedef struct {
    uint64_t of_kind[VECTOR_KINDS]; /* a bit for each vector */
    const pixel_batch *batch;
    const float *planes; /* the first corner's */
    unsigned unlike_first[BATCH_VECTORS];
    /* For ANY_TRIANGLES: each corner's records, in pairs of words, which an x86 address can scale.
     */
    lane_indices pairs[BATCH_VECTORS][3];
} sorted_vectors;

INLINE const unaligned_int *addresses_of(const float *planes, ptrdiff_t corner) {
    return (const void *)(planes + corner * PLANE_SIZE);
}

INLINE const float *place_of(const sorted_vectors *sorted, ptrdiff_t vector) {
    return sorted->planes + sorted->batch->at[vector];
}

/* Not 0 in the lanes that have another triangle than the one at `like`. */
INLINE vint differences_from(const float *like, const float *planes) {
    vint differences = splat_int(0);
    UNROLLED for (int i = 0; i < 3; i++) {
        differences |= load_int(addresses_of(planes, i)) ^ *addresses_of(like, i);
    }
    return differences;
}

INLINE unsigned lanes_not_zero(vint words) {
    return mask_bits(int_equal(words, splat_int(0))) ^ ALL_LANES;
}

/* Spare lanes hold any address, so they get the first lane's. */
INLINE void find_lane_addresses(sorted_vectors *to, ptrdiff_t vector, unsigned unlike_first) {
    const vmask differs = mask_of(unlike_first);
    UNROLLED for (int i = 0; i < 3; i++) {
        const unaligned_int *addresses = addresses_of(place_of(to, vector), i);
        park_indices(
            &to->pairs[vector][i],
            shift_left(choose_int(differs, load_int(addresses), splat_int(*addresses)), 1));
    }
}

INLINE unsigned lanes_in_use(const pixel_batch *batch, ptrdiff_t vector) {
    return vector == batch->count - 1 ? ALL_LANES >> (batch->count * LANES - batch->fragment_count)
                                      : ALL_LANES;
}

INLINE void sort_vectors(sorted_vectors *restrict to, const pixel_batch *restrict batch) {
    to->batch = batch;
    to->planes = batch->planes + (ptrdiff_t)PLANE_FLAT * PLANE_SIZE;
    uint64_t pairs = 0;
    for (ptrdiff_t i = 0; i + 1 < batch->count; i += 2) {
        const float *first = place_of(to, i);
        pairs |= (uint64_t)!lanes_not_zero(differences_from(first, first) |
                                           differences_from(first, place_of(to, i + 1)))
                 << i;
    }
    const uint64_t single = ~(3 * pairs) & UINT64_MAX >> (64 - batch->count);
    uint64_t mixed = 0;
    uint64_t many = 0;
    for (uint64_t left = single; left; left &= left - 1) {
        const ptrdiff_t i = __builtin_ctzll(left);
        const float *first = place_of(to, i);
        const unsigned others =
            lanes_not_zero(differences_from(first, first)) & lanes_in_use(batch, i);
        const float *second = first + __builtin_ctz(others | 1U << (LANES - 1));
        to->unlike_first[i] = others;
        mixed |= (uint64_t)(others != 0) << i;
        many |= (uint64_t)((lanes_not_zero(differences_from(second, first)) & others) != 0) << i;
    }
    to->of_kind[ONE_FOR_PAIR] = pairs;
    to->of_kind[ONE_TRIANGLE] = single & ~mixed;
    to->of_kind[TWO_TRIANGLES] = mixed & ~many;
    to->of_kind[ANY_TRIANGLES] = many;
    for (; many; many &= many - 1) {
        const ptrdiff_t i = __builtin_ctzll(many);
        find_lane_addresses(to, i, to->unlike_first[i]);
    }
}

/* Where one vector's records are. Each kind uses only some of it. */
typedef struct {
    vector_kind kind;
    const float *pool, *first[3], *second[3];
    vmask is_second;
    const lane_indices *pairs;
} vector_records;

INLINE vector_records records_of(const sorted_vectors *sorted, const float *pool, ptrdiff_t vector,
                                 vector_kind kind) {
    const unsigned others = kind == TWO_TRIANGLES ? sorted->unlike_first[vector] : 1;
    vector_records records = {
        .kind = kind, .pool = pool, .is_second = mask_of(others), .pairs = sorted->pairs[vector]};
    UNROLLED for (int i = 0; i < 3; i++) {
        const unaligned_int *addresses = addresses_of(place_of(sorted, vector), i);
        records.first[i] = pool + 4 * (size_t)(uint32_t)addresses[0];
        records.second[i] = pool + 4 * (size_t)(uint32_t)addresses[__builtin_ctz(others)];
    }
    return records;
}

INLINE vfloat splat_from(const float *word) {
    return (vfloat)splat_int(*(const unaligned_int *)word);
}

/* `count` words of one corner's records, up to four. A gather reads all four. */
INLINE void read_corner(vfloat words[4], const vector_records *from, int corner, ptrdiff_t first,
                        int count) {
    if (from->kind == ANY_TRIANGLES) {
        load_records(from->pool + first, from->pairs[corner].at, 2 * sizeof(float), words);
        return;
    }
    UNROLLED for (int i = 0; i < count; i++) {
        words[i] = splat_from(from->first[corner] + first + i);
        if (from->kind == TWO_TRIANGLES) {
            words[i] =
                choose(from->is_second, splat_from(from->second[corner] + first + i), words[i]);
        }
    }
}

/* Runs the statement for each `vector`, with its `records`, whose kind is a constant. */
#define FOR_SORTED_VECTORS(sorted, pool, statement)                                \
    UNROLLED for (vector_kind kind = ONE_FOR_PAIR; kind < VECTOR_KINDS; kind++) {  \
        for (uint64_t left = (sorted)->of_kind[kind]; left; left &= left - 1) {    \
            const ptrdiff_t vector = __builtin_ctzll(left);                        \
            const vector_records records = records_of(sorted, pool, vector, kind); \
            statement;                                                             \
        }                                                                          \
    }

#endif
