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

/* Where each vector is in the plane of the first corner's addresses. */
typedef struct {
    const float *plane;
    const int *at;
} vector_places;

_Static_assert(BATCH_VECTORS <= 64, "a set of vectors is one word");

typedef struct {
    uint64_t of_kind[VECTOR_KINDS]; /* a bit for each vector */
    vector_places places;
    unsigned unlike_first[BATCH_VECTORS];
    /* For ANY_TRIANGLES: each corner's records, in pairs of words, which an x86 address can scale.
     */
    lane_indices pairs[BATCH_VECTORS][3];
} sorted_vectors;

INLINE const unaligned_int *addresses_of(const float *planes, ptrdiff_t corner) {
    return (const void *)(planes + corner * PLANE_SIZE);
}

INLINE const float *place_of(vector_places places, ptrdiff_t vector) {
    return places.plane + places.at[vector];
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
        const unaligned_int *addresses = addresses_of(place_of(to->places, vector), i);
        park_indices(
            &to->pairs[vector][i],
            shift_left(choose_int(differs, load_int(addresses), splat_int(*addresses)), 1));
    }
}

INLINE unsigned lanes_in_use(const pixel_batch *batch, ptrdiff_t vector) {
    return first_lanes((size_t)(batch->fragment_count - vector * LANES));
}

INLINE void sort_vectors(sorted_vectors *restrict to, const pixel_batch *restrict batch) {
    const vector_places places = {batch->planes + (ptrdiff_t)PLANE_FLAT * PLANE_SIZE, batch->at};
    const ptrdiff_t last = batch->count - 1;
    const unsigned last_lanes = lanes_in_use(batch, last);
    uint64_t pairs = 0;
    for (ptrdiff_t i = 0; i < last; i += 2) {
        const float *first = place_of(places, i);
        pairs |= (uint64_t)!lanes_not_zero(differences_from(first, first) |
                                           differences_from(first, place_of(places, i + 1)))
                 << i;
    }
    const uint64_t single = ~(3 * pairs) & UINT64_MAX >> (63 - last);
    uint64_t mixed = 0;
    for (uint64_t left = single; left; left &= left - 1) {
        const ptrdiff_t i = __builtin_ctzll(left);
        const float *first = place_of(places, i);
        to->unlike_first[i] =
            lanes_not_zero(differences_from(first, first)) & (i == last ? last_lanes : ALL_LANES);
        mixed |= (uint64_t)(to->unlike_first[i] != 0) << i;
    }
    uint64_t many = 0;
    for (uint64_t left = mixed; left; left &= left - 1) {
        const ptrdiff_t i = __builtin_ctzll(left);
        const float *first = place_of(places, i);
        const unsigned others = to->unlike_first[i];
        many |= (uint64_t)((lanes_not_zero(differences_from(first + __builtin_ctz(others), first)) &
                            others) != 0)
                << i;
    }
    to->places = places;
    to->of_kind[ONE_FOR_PAIR] = pairs;
    to->of_kind[ONE_TRIANGLE] = single & ~mixed;
    to->of_kind[TWO_TRIANGLES] = mixed & ~many;
    to->of_kind[ANY_TRIANGLES] = many;
    for (; many; many &= many - 1) {
        const ptrdiff_t i = __builtin_ctzll(many);
        find_lane_addresses(to, i, to->unlike_first[i]);
    }
}

/* Hidden from the compiler, which would otherwise keep its parts, and run out of registers. */
INLINE float *as_base(const float *place) {
    float *base;
    __asm__("" : "=r"(base) : "0"(place));
    return base;
}

/* Where some word of one vector's records is. Each kind uses only some of this. */
typedef struct {
    vector_kind kind;
    const float *pool, *first[3], *second[3];
    vmask is_second;
    const lane_indices *pairs;
} vector_records;

/* `pool` is that word of the first record. */
INLINE vector_records records_of(const sorted_vectors *sorted, vector_places places,
                                 const float *pool, ptrdiff_t vector, vector_kind kind) {
    const unsigned others = kind == TWO_TRIANGLES ? sorted->unlike_first[vector] : 1;
    vector_records records = {
        .kind = kind, .pool = pool, .is_second = mask_of(others), .pairs = sorted->pairs[vector]};
    const float *first = place_of(places, vector);
    const float *second = first + __builtin_ctz(others);
    UNROLLED for (int i = 0; i < 3; i++) {
        if (kind != ANY_TRIANGLES) {
            records.first[i] = as_base(pool + 4 * (size_t)(uint32_t)*addresses_of(first, i));
        }
        if (kind == TWO_TRIANGLES) {
            records.second[i] = as_base(pool + 4 * (size_t)(uint32_t)*addresses_of(second, i));
        }
    }
    return records;
}

INLINE vfloat splat_from(const float *word) {
    return (vfloat)splat_int(*(const unaligned_int *)word);
}

/* For any kind but ANY_TRIANGLES. */
INLINE vfloat read_word(const vector_records *from, int corner, ptrdiff_t word) {
    const vfloat first = splat_from(from->first[corner] + word);
    return from->kind == TWO_TRIANGLES
               ? choose(from->is_second, splat_from(from->second[corner] + word), first)
               : first;
}

/* Four words of one corner's records. */
INLINE void read_corner(vfloat words[4], const vector_records *from, int corner, ptrdiff_t first) {
    if (from->kind == ANY_TRIANGLES) {
        load_records(from->pool + first, from->pairs[corner].at, 2 * sizeof(float), words);
        return;
    }
    UNROLLED for (int i = 0; i < 4; i++) {
        words[i] = read_word(from, corner, first + i);
    }
}

INLINE void read_corners(vfloat words[3][4], const vector_records *from, ptrdiff_t first) {
    UNROLLED for (int corner = 0; corner < 3; corner++) {
        read_corner(words[corner], from, corner, first);
    }
}

/* Runs the statement for each `vector`, with its `records`, whose kind is a constant. */
#define FOR_SORTED_VECTORS(sorted, pool, statement)             \
    FOR_VECTORS_OF_KIND(ONE_FOR_PAIR, sorted, pool, statement)  \
    FOR_VECTORS_OF_KIND(ONE_TRIANGLE, sorted, pool, statement)  \
    FOR_VECTORS_OF_KIND(TWO_TRIANGLES, sorted, pool, statement) \
    FOR_VECTORS_OF_KIND(ANY_TRIANGLES, sorted, pool, statement)
#define FOR_VECTORS_OF_KIND(kind, sorted, pool, statement)                                 \
    {                                                                                      \
        const vector_places places = (sorted)->places;                                     \
        for (uint64_t left = (sorted)->of_kind[kind]; left; left &= left - 1) {            \
            const ptrdiff_t vector = __builtin_ctzll(left);                                \
            const vector_records records = records_of(sorted, places, pool, vector, kind); \
            statement;                                                                     \
        }                                                                                  \
    }

#endif
