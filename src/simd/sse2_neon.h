/* The 128-bit back end of lanes.h: SSE2, and NEON through SIMDe's translation of it. */
#ifndef SIMD_SSE2_NEON_H
#define SIMD_SSE2_NEON_H

#include <simde/x86/sse2.h>

typedef vint vmask;

#include "simd/vector_masks.h"

INLINE unsigned mask_bits(vmask mask) {
    return (unsigned)simde_mm_movemask_ps((vfloat)mask);
}

INLINE vfloat choose(vmask mask, vfloat a, vfloat b) {
    return (vfloat)((mask & (vint)a) | (~mask & (vint)b));
}

#if defined(__aarch64__)

INLINE vfloat mad(vfloat a, vfloat b, vfloat c) {
    return vfmaq_f32(c, a, b);
}

#elif defined(__x86_64__)

static NOINLINE __attribute__((cold, const, unused)) vfloat mad_by_lane(vfloat a, vfloat b,
                                                                        vfloat c) {
    for (int lane = 0; lane < LANES; lane++) {
        c[lane] = __builtin_fmaf(a[lane], b[lane], c[lane]);
    }
    return c;
}

/* SSE2 has no FMA. In double the product is exact and the sum rounds once; rounding that to float
 * goes wrong only if it lands midway between two floats, which for a subnormal is harder to see. */
static NOINLINE __attribute__((const, unused)) vfloat mad(vfloat a, vfloat b, vfloat c) {
#define LOW(v) simde_mm_cvtps_pd(v)
#define HIGH(v) simde_mm_cvtps_pd(simde_mm_movehl_ps(v, v))
    const simde__m128d low = LOW(a) * LOW(b) + LOW(c);
    const simde__m128d high = HIGH(a) * HIGH(b) + HIGH(c);
#undef LOW
#undef HIGH
    const vfloat sum = simde_mm_movelh_ps(simde_mm_cvtpd_ps(low), simde_mm_cvtpd_ps(high));
    const vint dropped = (vint)simde_mm_shuffle_ps((vfloat)low, (vfloat)high, 0x88) & 0x1fffffff;
    const vint size = (vint)sum & 0x7fffffff;
    const vmask doubtful = (dropped == 0x10000000) | ((size > 0) & (size <= 0x00800000));
    return RARELY(mask_bits(doubtful)) ? mad_by_lane(a, b, c) : sum;
}

#else
#error "tidemark gives the same bits on x86-64 and AArch64 only"
#endif

INLINE vfloat vmin(vfloat a, vfloat b) {
    return simde_mm_min_ps(a, b);
}
INLINE vfloat vmax(vfloat a, vfloat b) {
    return simde_mm_max_ps(a, b);
}
INLINE vfloat vsqrt(vfloat a) {
    return simde_mm_sqrt_ps(a);
}

/* Adding 2^23 leaves no room for a fraction. */
INLINE vfloat vround(vfloat a) {
    const vint sign = (vint)a & INT32_MIN;
    const vfloat size = (vfloat)((vint)a ^ sign);
    return choose(size < 0x1p23f, (vfloat)((vint)((size + 0x1p23f) - 0x1p23f) | sign), a);
}

INLINE vfloat vfloor(vfloat a) {
    const vfloat nearest = vround(a);
    return choose(a < nearest, nearest - 1.0f, nearest);
}

INLINE vint int_min(vint a, vint b) {
    return (vint)choose(a < b, (vfloat)a, (vfloat)b);
}
INLINE vint int_max(vint a, vint b) {
    return (vint)choose(a > b, (vfloat)a, (vfloat)b);
}

INLINE vint pair_min(vint a, vint b) {
    return (vint)simde_mm_min_epi16((simde__m128i)a, (simde__m128i)b);
}

INLINE vint pair_max(vint a, vint b) {
    return (vint)simde_mm_max_epi16((simde__m128i)a, (simde__m128i)b);
}

INLINE vint pair_dot(vint a, vint b) {
    return (vint)simde_mm_madd_epi16((simde__m128i)a, (simde__m128i)b);
}

INLINE vfloat permute(vfloat values, vint index) {
    const vint at = index & 3;
    const vint words = (vint)values;
    return (vfloat)(vint){words[at[0]], words[at[1]], words[at[2]], words[at[3]]};
}

INLINE vfloat lookup16(const float *table, vint index) {
    const vint at = index & 15;
    return (vfloat){table[at[0]], table[at[1]], table[at[2]], table[at[3]]};
}

INLINE vfloat lookup8(const float *table, vint index) {
    return lookup16(table, index & 7);
}

INLINE void store_if(void *to, vmask mask, vfloat value) {
    simde_mm_storeu_ps(to, choose(mask, value, simde_mm_loadu_ps(to)));
}

INLINE void store_chosen(void *to, unsigned bits, vfloat value) {
    char *next = to;
    UNROLLED for (int lane = 0; lane < LANES; lane++) {
        const int32_t word = ((vint)value)[lane];
        __builtin_memcpy(next, &word, sizeof word);
        next += (bits >> lane & 1) * sizeof word;
    }
}

INLINE vfloat load_chosen(const void *from, unsigned bits) {
    const char *next = from;
    vfloat values = {0};
    UNROLLED for (int lane = 0; lane < LANES; lane++) {
        float word;
        __builtin_memcpy(&word, next, sizeof word);
        values[lane] = word;
        next += (bits >> lane & 1) * sizeof word;
    }
    return values;
}

INLINE vfloat load_quads(const void *const from[1]) {
    vfloat quad;
    __builtin_memcpy(&quad, from[0], sizeof quad);
    return quad;
}

INLINE void store_quads(float *to, size_t step, vfloat value) {
    (void)step;
    simde_mm_storeu_ps(to, value);
}

INLINE void transpose_quads(vfloat v[4]) {
    SIMDE_MM_TRANSPOSE4_PS(v[0], v[1], v[2], v[3]);
}
INLINE void store_streaming(void *to, vfloat value) {
    simde_mm_stream_ps(to, value);
}
INLINE void streaming_fence(void) {
    simde_mm_sfence();
}

#endif
