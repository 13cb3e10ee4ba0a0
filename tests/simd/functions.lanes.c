/* Each function of simd/functions.h against libm's double precision, to the error stated there. */
#include "simd/functions.h"
#include "simd/checks.h"

#include <stdio.h>

/* Floats are tried this many apart. -DSTRIDE=1 tries them all, in some minutes. */
#ifndef STRIDE
#define STRIDE 8191
#endif

typedef struct {
    const char *name;
    vfloat (*wide)(vfloat x);
    double (*exact)(double x);
    float low, high;
    double absolute, relative; /* the error allowed is their sum */
} function_case;

/* Floats in rising order, as integers. */
static int64_t rank_of(float value) {
    return signbit(value) ? -(int64_t)bits_of(-value) : (int64_t)bits_of(value);
}

static float float_at_rank(int64_t rank) {
    return rank < 0 ? -float_of((uint32_t)-rank) : float_of((uint32_t)rank);
}

/* Half of the lanes are spread evenly over the floats, and half over the range itself. */
static void check_function(const function_case *tried) {
    const int64_t first = rank_of(tried->low);
    const int64_t last = rank_of(tried->high);
    random_source random = {1};
    double worst = 0;
    float worst_at = 0;
    for (int64_t rank = first; rank <= last;) {
        vfloat x = splat(0);
        for (int lane = 0; lane < LANES; lane += 2, rank += STRIDE) {
            x[lane] = float_at_rank(rank + STRIDE > last ? last : rank);
            x[lane + 1] = (float)random_range(&random, (double)tried->low, (double)tried->high);
        }
        const vfloat result = tried->wide(x);
        for (int lane = 0; lane < LANES; lane++) {
            const double exact = tried->exact((double)x[lane]);
            const double share = fabs((double)result[lane] - exact) /
                                 (tried->absolute + tried->relative * fabs(exact) + DBL_MIN);
            if (share > worst || isnan(share)) {
                worst = share;
                worst_at = x[lane];
            }
        }
    }
    char line[160];
    (void)snprintf(line, sizeof line, "%s from %g to %g uses %.3f of its error, at %a", tried->name,
                   (double)tried->low, (double)tried->high, worst, (double)worst_at);
    report(line, worst <= 1);
}

static double exact_inverse_sqrt(double x) {
    return 1 / sqrt(x);
}
static double exact_sine(double turns) {
    return sin(2 * PI * (turns - round(turns)));
}
static double exact_cosine(double turns) {
    return cos(2 * PI * (turns - round(turns)));
}
static double exact_levels(double light) {
    const double x = clamp_double(light, 0, 1);
    return 255 * (x < 0.0031308 ? 12.92 * x : 1.055 * pow(x, 1 / 2.4) - 0.055);
}
static double exact_light(double encoded) {
    return encoded < 0.04045 ? encoded / 12.92 : pow((encoded + 0.055) / 1.055, 2.4);
}

static void check_powers(void) {
    static const float powers[] = {0, 0.01f, 1 / 2.4f, 0.5f, 1, 1.5f, 2, 2.4f, 5, 37, 100};
    random_source random = {2};
    double worst = 0;
    for (size_t run = 0; run < 2000 * COUNT_OF(powers); run++) {
        const float y = powers[run % COUNT_OF(powers)];
        const double octaves = run % 2 ? 120 / fmax((double)y, 1) : 0.5;
        vfloat x = splat(0);
        for (int lane = 0; lane < LANES; lane++) {
            x[lane] = (float)exp2(random_range(&random, -octaves, octaves));
        }
        const vfloat result = vpow(x, y);
        for (int lane = 0; lane < LANES; lane++) {
            const double exact = pow((double)x[lane], (double)y);
            const double share =
                fabs((double)result[lane] / exact - 1) / (2e-7 * (1 + fabs(log2(exact))));
            worst = share > worst || isnan(share) ? share : worst;
        }
    }
    char line[64];
    (void)snprintf(line, sizeof line, "vpow uses %.3f of its error", worst);
    report(line, worst <= 1);
}

#define CHECK_VALUE(wide, expected) \
    report(#wide " is " #expected, all(equal(wide, splat(expected))))

static void check_special_values(void) {
    CHECK_VALUE(inverse_sqrt(splat(0)) * 0.0f, 0);
    CHECK_VALUE(vsin_turns(splat(0)), 0);
    CHECK_VALUE(vexp2(splat(0)), 1);
    CHECK_VALUE(vexp2(splat(INFINITY)), 0x1p127f);
    CHECK_VALUE(vexp2(splat(-INFINITY)), 0x1p-125f);
    CHECK_VALUE(vlog2(splat(1)), 0);
    CHECK_VALUE(vpow(splat(0), 0), 1);
    CHECK_VALUE(vpow(splat(0), 0.7f), 0);
    CHECK_VALUE(vpow(splat(0), 1.5f), 0);
    CHECK_VALUE(vpow(splat(1), 0.7f), 1);
    CHECK_VALUE(srgb_levels(splat(NAN)), 0);
    CHECK_VALUE(vround(srgb_levels(splat(INFINITY))), 255);
    CHECK_VALUE(srgb_light(splat(0)), 0);
}

/* A level's edge may be crossed more than once, so every float near one is tried. */
static void check_bright_levels(void) {
    bool agrees = true;
    for (vint x = (vint)splat(LEAST_BRIGHT) + lane_numbers(); ((vfloat)x)[0] < 4;) {
        const vfloat levels = srgb_levels((vfloat)x);
        agrees &= all(equal(vround(levels), vround(bright_srgb_levels((vfloat)x))));
        x += any(less(vabs(fract(levels) - 0.5f), splat(0.01f))) ? LANES : 32 * LANES;
    }
    report("bright_srgb_levels rounds as srgb_levels does", agrees);
    CHECK_VALUE(vround(bright_srgb_levels(splat(INFINITY))), 255);
}

void PER_ISA(check_functions)(void) {
    static const function_case functions[] = {
        {"inverse_sqrt", inverse_sqrt, exact_inverse_sqrt, FLT_MIN, FLT_MAX, 0, 1.2e-7},
        {"vsin_turns", vsin_turns, exact_sine, -2, 2, 3e-7, 0},
        {"vsin_turns", vsin_turns, exact_sine, 2, FLT_MAX, 3e-7, 0},
        {"vcos_turns", vcos_turns, exact_cosine, -2, 2, 3e-7, 0},
        {"vcos_turns", vcos_turns, exact_cosine, -FLT_MAX, -2, 3e-7, 0},
        {"vexp2", vexp2, exp2, -125, 127, 0, 1.2e-7},
        {"vlog2", vlog2, log2, FLT_MIN, FLT_MAX, 0, 2e-7},
        {"vlog2", vlog2, log2, 0.5f, 2, 0, 2e-7},
        {"srgb_levels", srgb_levels, exact_levels, -0.5f, 1.5f, 0.003, 0},
        {"srgb_light", srgb_light, exact_light, 1e-30f, 1, 0, 2e-6},
    };
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        check_function(&functions[i]);
    }
    check_powers();
    check_bright_levels();
    check_special_values();
}
