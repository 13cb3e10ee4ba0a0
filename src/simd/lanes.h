/* The lane layer: LANES floats or integers at once. Every operation is defined to the bit and lanes
 * never mix, so a kernel written over it gives the same results at any width.
 *
 * C's operators work on vfloat and vint, with scalars too. Each back end adds:
 *
 *   mad(a, b, c)               a b + c, rounded once
 *   vmin, vmax (a, b)          a < b ? a : b and a > b ? a : b, so b where either is NaN
 *   vsqrt, vfloor, vround      exact; vround sends ties to even
 *   int_min, int_max           and pair_min, pair_max on the two signed 16-bit halves of each lane
 *   pair_dot(a, b)             the sum of the products of their halves
 *   less, at_most, equal       false for NaN; int_less and int_equal for integers
 *   at_most_where(m, a, b)     both(m, at_most(a, b)) in one step; int_less_where likewise
 *   minus_one_where(m, v)      m ? v - 1 : v, wrapping round
 *   is_negative(v)             the sign bit
 *   both, either, only_first   of two masks; mask_bits(m) has lane 0 in bit 0; mask_of undoes it
 *   choose(m, a, b)            m ? a : b
 *   lookup16(table, index)     table[index & 15]; lookup8 likewise
 *   permute(v, index)          v[index % LANES]
 *   store_if(to, m, v)         the chosen lanes, in their places
 *   store_chosen(to, bits, v)  the chosen lanes, packed together; may write LANES values
 *   load_chosen(from, bits)    its reverse; the other lanes are arbitrary
 *   load_quads(from)           four floats from each of LANES / 4 addresses
 *   store_quads(to, step, v)   its reverse, at addresses `step` floats apart
 *   transpose_quads(v)         turns each 4x4 block that four vectors share
 *   store_streaming(to, v)     past the cache, to an aligned address; finish with streaming_fence
 *
 * There are no hardware gathers: since the Downfall fix they take twice as long as plain loads. */
#ifndef SIMD_LANES_H
#define SIMD_LANES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__AVX512F__)
#define LANES 16
#elif defined(__AVX2__)
#define LANES 8
#else
#define LANES 4
#endif
#define ALL_LANES ((1u << LANES) - 1)

/* Files named *.lanes.c are compiled once for each ISA, so their external names carry it. */
#define PASTE_(name, isa) name##_##isa
#define PASTE(name, isa) PASTE_(name, isa)
#define PER_ISA(name) PASTE(name, ISA)

#ifdef __OPTIMIZE__
#define INLINE static inline __attribute__((always_inline))
#else
#define INLINE static inline
#endif
#define NOINLINE __attribute__((noinline))
#define RARELY(condition) __builtin_expect(!!(condition), 0)
/* Small loops over arrays of vectors must unroll for the arrays to live in registers. */
#define UNROLLED _Pragma("GCC unroll 16")

/* For one whose length is a constant in only some of its copies. */
#define SHORT_LOOP _Pragma("GCC unroll 6")

typedef float vfloat __attribute__((vector_size(4 * LANES)));
typedef int32_t vint __attribute__((vector_size(4 * LANES)));
typedef uint32_t vuint __attribute__((vector_size(4 * LANES))); /* for arithmetic that wraps */

#if LANES == 16
#include "simd/avx512.h"
#elif LANES == 8
#include "simd/avx2.h"
#else
#include "simd/sse2_neon.h"
#endif

typedef vfloat unaligned_vfloat __attribute__((aligned(1), may_alias));
typedef int32_t unaligned_int __attribute__((aligned(1), may_alias));
typedef vint unaligned_vint __attribute__((aligned(1), may_alias));

INLINE vfloat splat(float value) {
    return value - (vfloat){0};
}
INLINE vint splat_int(int32_t value) {
    return value - (vint){0};
}
INLINE vfloat load(const void *from) {
    return *(const unaligned_vfloat *)from;
}
INLINE vint load_int(const void *from) {
    return *(const unaligned_vint *)from;
}
INLINE void store(void *to, vfloat value) {
    *(unaligned_vfloat *)to = value;
}
INLINE void store_int(void *to, vint value) {
    *(unaligned_vint *)to = value;
}

INLINE void store_where(void *to, unsigned bits, vfloat value) {
    store_if(to, mask_of(bits), value);
}

INLINE vint lane_numbers(void) {
    static const int32_t numbers[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return load_int(numbers);
}

INLINE vfloat to_float(vint value) {
    return __builtin_convertvector(value, vfloat);
}

/* Truncates. Clamp first: machines disagree on NaN and on values out of range. */
INLINE vint to_int(vfloat value) {
    return __builtin_convertvector(value, vint);
}

INLINE vint shift_left(vint value, int bits) {
    return (vint)((vuint)value << bits);
}
INLINE vint shift_right(vint value, int bits) {
    return (vint)((vuint)value >> bits);
}
INLINE vint choose_int(vmask mask, vint a, vint b) {
    return (vint)choose(mask, (vfloat)a, (vfloat)b);
}

INLINE bool any(vmask mask) {
    return mask_bits(mask) != 0;
}
INLINE bool all(vmask mask) {
    return mask_bits(mask) == ALL_LANES;
}
INLINE int count_bits(unsigned bits) {
    return __builtin_popcount(bits);
}

/* Two signed 16-bit numbers a lane. */
INLINE vint pair_of(vint low, vint high) {
    return (low & 0xffff) | shift_left(high, 16);
}
INLINE vint pair_high(vint pair) {
    return pair >> 16;
}

INLINE vint pair_subtract(vint a, vint b) {
    typedef uint16_t halves __attribute__((vector_size(4 * LANES)));
    return (vint)((halves)a - (halves)b);
}

/* Lane i takes the value of lane i ^ distance. */
INLINE vint swap_lanes(vint values, int distance) {
#ifdef __clang__
    vint swapped = values;
    UNROLLED for (int lane = 0; lane < LANES; lane++) {
        swapped[lane] = values[lane ^ distance];
    }
    return swapped;
#else
    return __builtin_shuffle(values, lane_numbers() ^ distance);
#endif
}

/* Indices, parked in memory: scalar loads from there are cheaper than taking lanes out of a
 * register one by one, which compilers would otherwise do. */
typedef struct {
    _Alignas(vint) uint32_t at[LANES];
} lane_indices;

INLINE void park_indices(lane_indices *parked, vint indices) {
    store_int(parked->at, indices);
    __asm__("" : "+m"(*parked));
}

/* Reads four floats from base + index[lane] * size for each lane, and gives them as four vectors.
 */
INLINE void load_records(const void *base, const uint32_t *index, size_t size, vfloat fields[4]) {
    UNROLLED for (int row = 0; row < 4; row++) {
        const void *from[LANES / 4];
        UNROLLED for (int quad = 0; quad < LANES / 4; quad++) {
            from[quad] = (const char *)base + index[4 * quad + row] * size;
        }
        fields[row] = load_quads(from);
    }
    transpose_quads(fields);
}

/* Writes each lane's four fields side by side, with lanes `step` floats apart. */
INLINE void store_records(float *to, size_t step, const vfloat fields[4]) {
    vfloat rows[4] = {fields[0], fields[1], fields[2], fields[3]};
    transpose_quads(rows);
    UNROLLED for (size_t row = 0; row < 4; row++) {
        store_quads(to + row * step, 4 * step, rows[row]);
    }
}

/* Two words a lane, and one. Like load_records, they read 16 bytes at each place. */
INLINE void load_pairs(const void *base, const uint32_t *index, size_t size, vint words[2]) {
    vfloat fields[4];
    load_records(base, index, size, fields);
    words[0] = (vint)fields[0];
    words[1] = (vint)fields[1];
}

INLINE vint load_words(const void *base, const uint32_t *index, size_t size) {
    vfloat fields[4];
    load_records(base, index, size, fields);
    return (vint)fields[0];
}

#endif
