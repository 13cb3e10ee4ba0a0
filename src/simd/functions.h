/* Elementary functions over lanes, built from exactly rounded steps alone. The polynomials are
 * minimax fits, and tests/simd holds each function to the error stated here. */
#ifndef SIMD_FUNCTIONS_H
#define SIMD_FUNCTIONS_H

#include "simd/lanes.h"

INLINE vfloat vabs(vfloat x) {
    return (vfloat)((vint)x & INT32_MAX);
}

/* NaN becomes `low`. */
INLINE vfloat clamp(vfloat x, float low, float high) {
    return vmin(vmax(x, splat(low)), splat(high));
}
INLINE vfloat saturate(vfloat x) {
    return clamp(x, 0, 1);
}
INLINE vfloat fract(vfloat x) {
    return x - vfloor(x);
}
INLINE vfloat lerp(vfloat a, vfloat b, vfloat s) {
    return mad(s, b - a, a);
}

/* x scale + offset */
INLINE vfloat linear(vfloat x, float scale, float offset) {
    return mad(x, splat(scale), splat(offset));
}

/* The curve of smoothstep, for s from 0 to 1. */
INLINE vfloat ease(vfloat s) {
    return s * s * linear(s, -2, 3);
}

INLINE vfloat fifth_power(vfloat x) {
    const vfloat square = x * x;
    return square * square * x;
}

/* Coefficients run from the highest power down. */
#define POLYNOMIAL(x, ...)                      \
    polynomial(x, (const float[]){__VA_ARGS__}, \
               (int)(sizeof((float[]){__VA_ARGS__}) / sizeof(float)))

INLINE vfloat polynomial(vfloat x, const float *coefficients, int count) {
    vfloat sum = splat(coefficients[0]);
    UNROLLED for (int i = 1; i < count; i++) {
        sum = mad(sum, x, splat(coefficients[i]));
    }
    return sum;
}

/* Within 1.2e-7, relative, for normal x; finite at 0, so that a zero vector normalises to zero. The
 * machines' own estimates differ, and a square root and a division take five times as long. */
INLINE vfloat inverse_sqrt(vfloat x) {
    const vfloat guess = (vfloat)(0x5f1ffff9 - shift_right((vint)x, 1));
    const vfloat rough = guess * 0.703952253f * mad(x * guess, -guess, splat(2.38924456f));
    const vfloat error = mad(x * rough, -rough, splat(1));
    return mad(rough * error, linear(error, 0.375f, 0.5f), rough);
}

INLINE vfloat sine_within_quarter_turn(vfloat turns) {
    return turns * POLYNOMIAL(turns * turns, 39.5367066f, -76.5497824f, 81.6010041f, -41.341655f,
                              6.28318516f);
}

/* Angles are in turns, so that reducing them is exact. Both are within 3e-7 for any angle. */
INLINE vfloat vsin_turns(vfloat turns) {
    const vfloat reduced = turns - vround(turns);
    const vfloat folded = vmax(vmin(reduced, 0.5f - reduced), -0.5f - reduced);
    return sine_within_quarter_turn(folded);
}

INLINE vfloat vcos_turns(vfloat turns) {
    return sine_within_quarter_turn(0.25f - vabs(turns - vround(turns)));
}

/* Within 1.2e-7, relative, from -126 up to 128. */
INLINE vfloat exp2_in_range(vfloat x) {
    const vfloat whole = vround(x);
    const vfloat power = POLYNOMIAL(x - whole, 0.000153533619f, 0.00133988744f, 0.00961843736f,
                                    0.0555033247f, 0.240226479f, 0.693147203f, 1.0f);
    return (vfloat)((vint)power + shift_left(to_int(whole), 23));
}

/* x is held between -125 and 127, which keeps subnormals away. */
INLINE vfloat vexp2(vfloat x) {
    return exp2_in_range(clamp(x, -125, 127));
}

/* Within 2e-7, relative, for normal x > 0. */
INLINE vfloat vlog2(vfloat x) {
    const int32_t root_half = 0x3f3504f3;
    const vint above = ((vint)x & INT32_MAX) - root_half;
    const vfloat rest = (vfloat)((above & 0x007fffff) + root_half) - 1.0f;
    const vfloat slope =
        POLYNOMIAL(rest, 0.125836983f, -0.207269729f, 0.215715611f, -0.238944824f, 0.287916248f,
                   -0.360703683f, 0.480910643f, -0.721347347f, 1.442695f);
    return mad(slope, rest, to_float(above >> 23));
}

/* For x >= 0; within 2e-7 (1 + |y log2 x|), relative. 0^0 is 1, and 0 to any other power is 0. */
INLINE vfloat vpow(vfloat x, float y) {
    if (y == 2) {
        return x * x;
    }
    if (y == 1.5f) {
        return x * vsqrt(x);
    }
    return choose(less(splat(0), x), vexp2(vlog2(x) * y), splat(y == 0 ? 1.0f : 0.0f));
}

/* 255 * 1.055 * 2^(e / 2.4) for exponents e from -15 to 0 */
static const float srgb_octaves[16] = {3.53472122f, 4.71828676f, 6.29815721f, 8.40703125f,
                                       11.2220404f, 14.9796267f, 19.9954028f, 26.6906605f,
                                       35.6277574f, 47.5573505f, 63.4814467f, 84.7375651f,
                                       113.111079f, 150.985176f, 201.541031f, 269.025f};

INLINE vfloat srgb_curve(vint light, vfloat octave) {
    const vfloat mantissa = (vfloat)((light & 0x007fffff) | 0x3f800000);
    const vfloat root = POLYNOMIAL(mantissa, -0.0110241953f, 0.090199899f, -0.320840763f,
                                   0.831304607f, 0.41036952f);
    return mad(root, octave, splat(-255 * 0.055f));
}

/* Linear light to sRGB levels from 0 to 255, not yet rounded; within 0.003 of a level. It clamps,
 * and sends NaN to 0. */
INLINE vfloat srgb_levels(vfloat light) {
    const vfloat x = saturate(light);
    const vint curved = (vint)vmax(x, splat(0.0031308f));
    /* The straight part lies above the curve everywhere past the joint. */
    return vmin(x * (255 * 12.92f), srgb_curve(curved, lookup16(srgb_octaves, curved >> 23)));
}

#define LEAST_BRIGHT 0x1p-8f

/* From LEAST_BRIGHT up, this rounds to the same level, in two thirds of the steps. */
INLINE vfloat bright_srgb_levels(vfloat light) {
    const vint x = (vint)vmin(light, splat(0x1.fffffep-1f));
    /* A float's exponent -8 ends in the bits 111. */
    const float *all = srgb_octaves;
    const float octaves[8] = {all[8], all[9], all[10], all[11], all[12], all[13], all[14], all[7]};
    return srgb_curve(x, lookup8(octaves, x >> 23));
}

/* sRGB from 0 to 1 to linear light; within 2e-6, relative. */
INLINE vfloat srgb_light(vfloat encoded) {
    const vfloat curve = vpow(linear(encoded, 1 / 1.055f, 0.055f / 1.055f), 2.4f);
    return choose(less(encoded, splat(0.04045f)), encoded * (1 / 12.92f), curve);
}

#endif
