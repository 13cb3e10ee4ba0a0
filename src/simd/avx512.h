/* The AVX-512 back end of lanes.h, on native intrinsics because SIMDe has gaps at this width. */
#ifndef SIMD_AVX512_H
#define SIMD_AVX512_H

#include "simd/x86_intrinsics.h"

typedef __mmask16 vmask;

INLINE vfloat mad(vfloat a, vfloat b, vfloat c) {
    return _mm512_fmadd_ps(a, b, c);
}
INLINE vfloat vmin(vfloat a, vfloat b) {
    return _mm512_min_ps(a, b);
}
INLINE vfloat vmax(vfloat a, vfloat b) {
    return _mm512_max_ps(a, b);
}
INLINE vfloat vsqrt(vfloat a) {
    return _mm512_sqrt_ps(a);
}

/* Without optimisation GCC defines some intrinsics as macros that trip its own warning. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wsign-conversion"
INLINE vfloat vfloor(vfloat a) {
    return _mm512_roundscale_ps(a, _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC);
}

INLINE vfloat vround(vfloat a) {
    return _mm512_roundscale_ps(a, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC);
}
#pragma GCC diagnostic pop

INLINE vint int_min(vint a, vint b) {
    return (vint)_mm512_min_epi32((__m512i)a, (__m512i)b);
}
INLINE vint int_max(vint a, vint b) {
    return (vint)_mm512_max_epi32((__m512i)a, (__m512i)b);
}
INLINE vint pair_min(vint a, vint b) {
    return (vint)_mm512_min_epi16((__m512i)a, (__m512i)b);
}
INLINE vint pair_max(vint a, vint b) {
    return (vint)_mm512_max_epi16((__m512i)a, (__m512i)b);
}

INLINE vint pair_dot(vint a, vint b) {
    return (vint)_mm512_madd_epi16((__m512i)a, (__m512i)b);
}

INLINE vmask less(vfloat a, vfloat b) {
    return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ);
}
INLINE vmask at_most(vfloat a, vfloat b) {
    return _mm512_cmp_ps_mask(a, b, _CMP_LE_OQ);
}
INLINE vmask equal(vfloat a, vfloat b) {
    return _mm512_cmp_ps_mask(a, b, _CMP_EQ_OQ);
}
INLINE vmask int_less(vint a, vint b) {
    return _mm512_cmplt_epi32_mask((__m512i)a, (__m512i)b);
}
INLINE vmask int_equal(vint a, vint b) {
    return _mm512_cmpeq_epi32_mask((__m512i)a, (__m512i)b);
}
INLINE vmask is_negative(vint a) {
    return _mm512_movepi32_mask((__m512i)a);
}

INLINE vmask at_most_where(vmask mask, vfloat a, vfloat b) {
    return _mm512_mask_cmp_ps_mask(mask, a, b, _CMP_LE_OQ);
}
INLINE vmask int_less_where(vmask mask, vint a, vint b) {
    return _mm512_mask_cmpgt_epi32_mask(mask, (__m512i)b, (__m512i)a);
}
INLINE vint minus_one_where(vmask mask, vint a) {
    return (vint)_mm512_mask_add_epi32((__m512i)a, mask, (__m512i)a, _mm512_set1_epi32(-1));
}

INLINE vmask both(vmask a, vmask b) {
    return _kand_mask16(a, b);
}
INLINE vmask either(vmask a, vmask b) {
    return _kor_mask16(a, b);
}
INLINE vmask only_first(vmask a, vmask b) {
    return _kandn_mask16(b, a);
}
INLINE unsigned mask_bits(vmask mask) {
    return _cvtmask16_u32(mask);
}
INLINE vmask mask_of(unsigned bits) {
    return (vmask)bits;
}
INLINE vfloat choose(vmask mask, vfloat a, vfloat b) {
    return _mm512_mask_blend_ps(mask, b, a);
}

INLINE vfloat permute(vfloat values, vint index) {
    return _mm512_permutexvar_ps((__m512i)index, values);
}

INLINE vfloat lookup8(const float *table, vint index) {
    return permute(_mm512_broadcast_f32x8(_mm256_loadu_ps(table)), index);
}

INLINE vfloat lookup16(const float *table, vint index) {
    return permute(_mm512_loadu_ps(table), index);
}

INLINE void store_if(void *to, vmask mask, vfloat value) {
    _mm512_mask_storeu_ps(to, mask, value);
}

/* Compressing is slower than permuting, so values that share a mask share one compression of the
 * lanes' numbers. On AMD its storing and zeroing forms are slower still. */
#define LANE_NUMBERS _mm512_set_epi32(15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0)

INLINE void store_chosen(void *to, unsigned bits, vfloat value) {
    const __m512i order = _mm512_mask_compress_epi32(LANE_NUMBERS, (vmask)bits, LANE_NUMBERS);
    _mm512_storeu_ps(to, _mm512_permutexvar_ps(order, value));
}

INLINE vfloat load_chosen(const void *from, unsigned bits) {
    const __m512i order = _mm512_mask_expand_epi32(LANE_NUMBERS, (vmask)bits, LANE_NUMBERS);
    return _mm512_permutexvar_ps(order, _mm512_loadu_ps(from));
}

INLINE vfloat load_quads(const void *const from[4]) {
    __m512 quads = _mm512_castps128_ps512(_mm_loadu_ps(from[0]));
    quads = _mm512_insertf32x4(quads, _mm_loadu_ps(from[1]), 1);
    quads = _mm512_insertf32x4(quads, _mm_loadu_ps(from[2]), 2);
    return _mm512_insertf32x4(quads, _mm_loadu_ps(from[3]), 3);
}

INLINE void store_quads(float *to, size_t step, vfloat value) {
    _mm_storeu_ps(to, _mm512_castps512_ps128(value));
    _mm_storeu_ps(to + step, _mm512_extractf32x4_ps(value, 1));
    _mm_storeu_ps(to + 2 * step, _mm512_extractf32x4_ps(value, 2));
    _mm_storeu_ps(to + 3 * step, _mm512_extractf32x4_ps(value, 3));
}

INLINE void transpose_quads(vfloat v[4]) {
    const __m512 low01 = _mm512_unpacklo_ps(v[0], v[1]);
    const __m512 high01 = _mm512_unpackhi_ps(v[0], v[1]);
    const __m512 low23 = _mm512_unpacklo_ps(v[2], v[3]);
    const __m512 high23 = _mm512_unpackhi_ps(v[2], v[3]);
    v[0] = _mm512_shuffle_ps(low01, low23, 0x44);
    v[1] = _mm512_shuffle_ps(low01, low23, 0xee);
    v[2] = _mm512_shuffle_ps(high01, high23, 0x44);
    v[3] = _mm512_shuffle_ps(high01, high23, 0xee);
}

INLINE void store_streaming(void *to, vfloat value) {
    _mm512_stream_ps(to, value);
}
INLINE void streaming_fence(void) {
    _mm_sfence();
}

#endif
