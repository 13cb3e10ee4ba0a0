/* What the formulas of operations.h compute, for any argument. Machines differ in a NaN's sign and
 * payload, so neither may reach a result that is not a NaN. docs/shader-maths.md has the errors. */
#ifndef SHADER_PROGRAM_FORMULAS_H
#define SHADER_PROGRAM_FORMULAS_H

#include "shader/program/operations.h"
#include "simd/functions.h"

#include <float.h>
#include <math.h>

INLINE vint truth(vmask mask) {
    return choose_int(mask, splat_int(-1), splat_int(0));
}

INLINE vfloat flip_sign(vfloat x, vint sign) {
    return (vfloat)((vint)x ^ (sign & INT32_MIN));
}
INLINE vfloat with_sign_of(vfloat size, vfloat x) {
    return flip_sign(size, (vint)x);
}
INLINE vfloat sign_of(vfloat x) {
    return choose(less(splat(0), vabs(x)), with_sign_of(splat(1), x), splat(0));
}

/* A number wins against a NaN. */
INLINE vfloat number_min(vfloat a, vfloat b) {
    return choose(equal(b, b), vmin(a, b), a);
}
INLINE vfloat number_max(vfloat a, vfloat b) {
    return choose(equal(b, b), vmax(a, b), a);
}

/* Positive normal numbers rank below all others. */
INLINE vint rank_of_normal(vfloat x) {
    return (vint)((vuint)x + 0x7f800000);
}
INLINE vmask is_normal_rank(vint rank) {
    return int_less(rank, splat_int(-0x01000000));
}
INLINE vmask is_positive_normal(vfloat x) {
    return is_normal_rank(rank_of_normal(x));
}

INLINE vfloat any_inverse_sqrt(vfloat x) {
    const vmask is_usual = is_positive_normal(x);
    const vfloat usual = inverse_sqrt(x);
    return RARELY(!all(is_usual)) ? choose(is_usual, usual, 1 / vsqrt(x)) : usual;
}

INLINE vfloat any_exp2(vfloat x) {
    return choose(at_most(splat(-126), x), exp2_in_range(clamp(x, -126, 128)), vmax(splat(0), x));
}

INLINE vfloat any_log2(vfloat x) {
    const vmask is_usual = is_positive_normal(x);
    const vfloat usual = vlog2(x);
    if (!RARELY(!all(is_usual))) {
        return usual;
    }
    const vfloat beyond = choose(less(splat(0), x), x, splat(NAN));
    return choose(is_usual, usual, choose(less(vabs(x), splat(FLT_MIN)), splat(-INFINITY), beyond));
}

/* Adding this rounds to a whole number, and leaves that number in the low bits. */
#define ROUNDER 0x1.8p23f

/* sin(x - half_turns pi), negated where `parity` is odd. Pi comes in three parts, so that a large
 * angle loses nothing. */
INLINE vfloat sine_after(vfloat x, vfloat half_turns, vfloat parity) {
    vfloat rest = mad(half_turns, splat(-0x1.921fb6p+1f), x);
    rest = mad(half_turns, splat(0x1.777a5cp-24f), rest);
    rest = mad(half_turns, splat(3.430249e-15f), rest);
    rest = flip_sign(rest, shift_left((vint)parity, 31));
    const vfloat square = rest * rest;
    const vfloat curve = POLYNOMIAL(square, -2.36e-08f, 2.7522924e-06f, -0.000198408205f,
                                    0.00833333097f, -0.166666672f);
    return vmin(splat(1), vmax(splat(-1), mad(rest * square, curve, rest)));
}

/* From 2^22 on, floats are half a radian apart and more. */
INLINE vfloat within_reach(vfloat x) {
    const vmask is_far = less(splat(0x1p22f), vabs(x));
    return RARELY(any(is_far)) ? choose(is_far, fract(x * 0.159154937f) * 6.28318548f, x) : x;
}

INLINE vfloat sine(vfloat angle) {
    const vfloat x = within_reach(angle);
    const vfloat rounded = linear(x, 0.318309873f, ROUNDER);
    return sine_after(x, rounded - ROUNDER, rounded);
}

INLINE vfloat cosine(vfloat angle) {
    const vfloat x = within_reach(angle);
    const vfloat rounded = linear(x, 0.318309873f, 0.5f) + ROUNDER;
    return sine_after(x, rounded - ROUNDER - 0.5f, rounded);
}

INLINE vfloat arc_tangent(vfloat y, vfloat x) {
    const vfloat low = vmin(vabs(x), vabs(y));
    const vfloat high = vmax(vabs(x), vabs(y));
    const vfloat ratio = choose(less(low, high), low / high, sign_of(high));
    const vfloat square = ratio * ratio;
    const vfloat curve =
        POLYNOMIAL(square, 0.00292068091f, -0.0163678862f, 0.0432117991f, -0.075522095f,
                   0.106660023f, -0.142110541f, 0.199937731f, -0.333331525f);
    vfloat angle = mad(ratio * square, curve, ratio);
    angle = choose(less(vabs(x), vabs(y)), 1.57079637f - angle, angle);
    angle = choose(less(x, splat(0)), 3.14159274f - angle, angle);
    return choose(both(equal(x, x), equal(y, y)), with_sign_of(angle, y), splat(NAN));
}

INLINE vint float_to_int(vfloat x) {
    const vint held = to_int(clamp(choose(equal(x, x), x, splat(0)), -0x1p31f, 0x1.fffffep30f));
    return choose_int(at_most(splat(0x1p31f), x), splat_int(INT32_MAX), held);
}

INLINE vint float_to_uint(vfloat x) {
    const vfloat positive = vmax(x, splat(0));
    return choose_int(less(positive, splat(0x1p31f)), float_to_int(positive),
                      float_to_int(positive - 0x1p31f) | INT32_MIN);
}

INLINE vfloat uint_to_float(vint x) {
    return mad(to_float(shift_right(x, 16)), splat(65536), to_float(x & 0xffff));
}

INLINE vint float_to_half(vfloat x) {
    const vfloat size = vmin(vabs(x), splat(65536));
    const vint bits = (vint)size;
    const vint normal = (bits - (112 << 23) + 0xfff + (bits >> 13 & 1)) >> 13;
    const vint small = (vint)(size + 0.5f) - (vint)splat(0.5f);
    const vint half = choose_int(less(size, splat(0x1p-14f)), small, normal);
    return choose_int(equal(x, x), half | (shift_right((vint)x, 16) & 0x8000), splat_int(0x7fff));
}

INLINE vfloat half_to_float(vint half) {
    const vint size = half & 0x7fff;
    const vint bias =
        choose_int(int_less(size, splat_int(0x7c00)), splat_int(112 << 23), splat_int(224 << 23));
    const vfloat normal = (vfloat)(shift_left(size, 13) + bias);
    const vfloat number =
        choose(int_less(size, splat_int(0x400)), to_float(size) * 0x1p-24f, normal);
    return flip_sign(number, shift_left(half, 16));
}

/* Doubles divide any two of these exactly enough. */
INLINE vint int_divide(vint a, vint b) {
    typedef double wide __attribute__((vector_size(8 * LANES)));
    const vmask by_zero = int_equal(b, splat_int(0));
    const vmask by_minus_one = int_equal(b, splat_int(-1));
    const vint safe = choose_int(either(by_zero, by_minus_one), splat_int(1), b);
    const vint quotient = __builtin_convertvector(
        __builtin_convertvector(a, wide) / __builtin_convertvector(safe, wide), vint);
    return choose_int(by_zero, splat_int(-1),
                      choose_int(by_minus_one, (vint)(-(vuint)a), quotient));
}

INLINE vuint uint_divide(vuint a, vuint b) {
    const vuint by_zero = (vuint)(b == 0);
    return a / (b | by_zero) | by_zero;
}

INLINE vfloat ulp_of(vfloat x) {
    return (vfloat)((vint)x & 0x7f800000) * 0x1p-23f;
}

/* From -1 to 1; but 1 for a seed of 0. */
INLINE vfloat noise_of(vfloat x, vfloat seed) {
    vuint hash = ((vuint)x ^ (vuint)seed) * 0x9e3779b1;
    hash = (hash ^ hash >> 15) * 0x85ebca6b;
    return choose(int_equal((vint)seed, splat_int(0)), splat(1), to_float((vint)hash) * 0x1p-31f);
}

INLINE vfloat stray(vfloat x, vfloat bound, vfloat size, vfloat seed) {
    const vfloat strayed = mad(bound * size, noise_of(x, seed), x);
    return choose(less(vabs(strayed), splat(INFINITY)), strayed, x);
}

/* Fused or not, and then off by up to an ulp, unless neither step rounds. */
INLINE vfloat stray_mad(vfloat a, vfloat b, vfloat c, vfloat size, vfloat seed) {
    const vfloat product = a * b;
    const vfloat sum = product + c;
    const vfloat fused = mad(a, b, c);
    const vmask is_exact = both(equal(mad(a, b, -product), splat(0)),
                                both(equal(sum - product, c), equal(sum - c, product)));
    const vfloat chosen = choose(less(noise_of(product, seed), splat(0)), sum, fused);
    return choose(either(is_exact, less(splat(FLT_MAX), vabs(sum))), fused,
                  stray(chosen, ulp_of(chosen), size, seed));
}

#define A (operands[0])
#define B (operands[1])
#define C (operands[2])
#define D (operands[3])
#define E (operands[4])
#define I ((vint)A)
#define J ((vint)B)
#define U ((vuint)A)
#define V ((vuint)B)
#define DEFINE_FORMULA(name, operand_count, cost, formula) \
    INLINE vfloat formula_##name(const vfloat *operands) { \
        return (vfloat)(formula);                          \
    }
EACH_FORMULA(DEFINE_FORMULA)
#undef DEFINE_FORMULA
#undef A
#undef B
#undef C
#undef D
#undef E
#undef I
#undef J
#undef U
#undef V

#define DEFINE_FUSION(name, inner, inner_count, outer, position)                                  \
    INLINE vfloat formula_##name(const vfloat *operands) {                                        \
        vfloat outer_operands[MAX_FORMULA_OPERANDS] = {0};                                        \
        UNROLLED for (int i = 0; i < OPERANDS_OF_##outer; i++) {                                  \
            outer_operands[i] = i == (position) ? formula_##inner(operands)                       \
                                                : operands[(inner_count) + i - (i > (position))]; \
        }                                                                                         \
        return formula_##outer(outer_operands);                                                   \
    }
#define COUNT_OPERANDS(name, operand_count, cost, formula) OPERANDS_OF_##name = (operand_count),
#define COUNT_JOINED(name, inner, inner_count, outer, position) \
    OPERANDS_OF_##name = (inner_count) + OPERANDS_OF_##outer - 1,
enum { EACH_FORMULA(COUNT_OPERANDS) EACH_FUSION(COUNT_JOINED) };
EACH_FUSION(DEFINE_FUSION)
#undef COUNT_OPERANDS
#undef COUNT_JOINED
#undef DEFINE_FUSION

#endif
