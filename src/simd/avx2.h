/* The AVX2 back end of lanes.h. */
#ifndef SIMD_AVX2_H
#define SIMD_AVX2_H

#include "simd/lane_orders.h"
#include "simd/x86_intrinsics.h"

#include <simde/x86/avx2.h>
#include <simde/x86/fma.h>

#if !defined(SIMDE_X86_FMA_NATIVE)
#error "SIMDe's emulated FMA rounds twice; compile with -mfma"
#endif

typedef vint vmask;

INLINE vfloat mad(vfloat a, vfloat b, vfloat c) {
    return simde_mm256_fmadd_ps(a, b, c);
}
INLINE vfloat vmin(vfloat a, vfloat b) {
    return simde_mm256_min_ps(a, b);
}
INLINE vfloat vmax(vfloat a, vfloat b) {
    return simde_mm256_max_ps(a, b);
}
INLINE vfloat vsqrt(vfloat a) {
    return simde_mm256_sqrt_ps(a);
}
INLINE vfloat vfloor(vfloat a) {
    return simde_mm256_floor_ps(a);
}
INLINE vfloat vround(vfloat a) {
    return simde_mm256_round_ps(a, SIMDE_MM_FROUND_TO_NEAREST_INT);
}

#define ON_INTEGERS(operation, a, b) ((vint)operation((simde__m256i)(a), (simde__m256i)(b)))
INLINE vint int_min(vint a, vint b) {
    return ON_INTEGERS(simde_mm256_min_epi32, a, b);
}
INLINE vint int_max(vint a, vint b) {
    return ON_INTEGERS(simde_mm256_max_epi32, a, b);
}
INLINE vint pair_min(vint a, vint b) {
    return ON_INTEGERS(simde_mm256_min_epi16, a, b);
}
INLINE vint pair_max(vint a, vint b) {
    return ON_INTEGERS(simde_mm256_max_epi16, a, b);
}

INLINE vint pair_dot(vint a, vint b) {
    return ON_INTEGERS(simde_mm256_madd_epi16, a, b);
}

#include "simd/vector_masks.h"

INLINE unsigned mask_bits(vmask mask) {
    return (unsigned)simde_mm256_movemask_ps((vfloat)mask);
}

INLINE vfloat choose(vmask mask, vfloat a, vfloat b) {
    return simde_mm256_blendv_ps(b, a, (vfloat)mask);
}

INLINE vfloat permute(vfloat values, vint index) {
    return simde_mm256_permutevar8x32_ps(values, (simde__m256i)index);
}

INLINE vfloat lookup8(const float *table, vint index) {
    return permute(simde_mm256_loadu_ps(table), index);
}

INLINE vfloat lookup16(const float *table, vint index) {
    return choose((vmask)((vuint)index << 28), lookup8(table + 8, index), lookup8(table, index));
}

INLINE vfloat permute_by_nibbles(vfloat values, uint32_t nibbles) {
    return permute(values, (vint)((nibbles - (vuint){0}) >> (vuint){0, 4, 8, 12, 16, 20, 24, 28}));
}

INLINE void store_if(void *to, vmask mask, vfloat value) {
    simde_mm256_storeu_ps(to, choose(mask, value, simde_mm256_loadu_ps(to)));
}

INLINE void store_chosen(void *to, unsigned bits, vfloat value) {
    simde_mm256_storeu_ps(to, permute_by_nibbles(value, packing_orders[bits]));
}

INLINE vfloat load_chosen(const void *from, unsigned bits) {
    return permute_by_nibbles(simde_mm256_loadu_ps(from), unpacking_orders[bits]);
}

INLINE vfloat load_quads(const void *const from[2]) {
    return simde_mm256_insertf128_ps(simde_mm256_castps128_ps256(simde_mm_loadu_ps(from[0])),
                                     simde_mm_loadu_ps(from[1]), 1);
}

INLINE void store_quads(float *to, size_t step, vfloat value) {
    simde_mm_storeu_ps(to, simde_mm256_castps256_ps128(value));
    simde_mm_storeu_ps(to + step, simde_mm256_extractf128_ps(value, 1));
}

INLINE void transpose_quads(vfloat v[4]) {
    const vfloat low01 = simde_mm256_unpacklo_ps(v[0], v[1]);
    const vfloat low23 = simde_mm256_unpacklo_ps(v[2], v[3]);
    const vfloat high01 = simde_mm256_unpackhi_ps(v[0], v[1]);
    const vfloat high23 = simde_mm256_unpackhi_ps(v[2], v[3]);
    v[0] = simde_mm256_shuffle_ps(low01, low23, 0x44);
    v[1] = simde_mm256_shuffle_ps(low01, low23, 0xee);
    v[2] = simde_mm256_shuffle_ps(high01, high23, 0x44);
    v[3] = simde_mm256_shuffle_ps(high01, high23, 0xee);
}

INLINE void store_streaming(void *to, vfloat value) {
    simde_mm256_stream_ps(to, value);
}
INLINE void streaming_fence(void) {
    simde_mm_sfence();
}

#endif
