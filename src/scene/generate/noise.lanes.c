/* All in 32-bit floats and in the engine's order of operations, on which the last bit depends. */
#include "scene/generate/noise.h"

#include "simd/lanes.h"

#include <string.h>

#define SQRT_3 1.7320508075688772935f
#define SKEW (0.5f * (SQRT_3 - 1))
#define UNSKEW ((3 - SQRT_3) / 6)
/* The square of how far a lattice point's influence reaches. */
#define REACH (2.0f / 3)
/* Past this, a lattice coordinate would not fit an int; floats have no fraction long before. */
#define FARTHEST 1e9f

typedef struct {
    uint32_t seed;
    vint i, j;   /* the lattice point at or below the sample */
    vfloat x, y; /* from there to the sample */
} noise_cell;

INLINE vfloat between(vfloat a, vfloat b, vfloat t) {
    return a + t * (b - a);
}

INLINE vfloat size_of(vfloat x) {
    return (vfloat)((vint)x & INT32_MAX);
}

/* A lattice point, and the offset from it to the sample. */
typedef struct {
    lane_indices gradient;
    vfloat x, y;
} lattice_point;

/* What one octave needs to know of a vector of samples. */
typedef struct {
    lattice_point points[4];
    vfloat weights[4];
    vmask is_near;
} neighbourhood;

INLINE void find_point(lattice_point *point, const noise_cell *cell, vint di, vint dj, vfloat x,
                       vfloat y) {
    const vuint hash =
        (cell->seed ^ (vuint)(cell->i + di) * 501125321U ^ (vuint)(cell->j + dj) * 1136930381U) *
        0x27d4eb2dU;
    store_int(point->gradient.at, (vint)((hash ^ hash >> 15) >> 1 & (NOISE_GRADIENTS - 1)));
    point->x = x;
    point->y = y;
}

/* The point's gradient, along its offset. */
INLINE vfloat slope(const noise_field *field, const lattice_point *point) {
    vint gradient[2];
    load_pairs(field->gradients, point->gradient.at, sizeof *field->gradients, gradient);
    return point->x * (vfloat)gradient[0] + point->y * (vfloat)gradient[1];
}

INLINE vfloat quintic(vfloat t) {
    return t * t * t * (t * (t * 6 - 15) + 10);
}

INLINE void find_perlin_points(neighbourhood *around, const noise_cell *cell) {
    UNROLLED for (int k = 0; k < 4; k++) {
        find_point(&around->points[k], cell, splat_int(k % 2), splat_int(k / 2),
                   k % 2 ? cell->x - 1 : cell->x, k / 2 ? cell->y - 1 : cell->y);
    }
    around->weights[0] = quintic(cell->x);
    around->weights[1] = quintic(cell->y);
}

INLINE vfloat perlin(const vfloat slopes[4], const vfloat weights[4]) {
    return between(between(slopes[0], slopes[1], weights[0]),
                   between(slopes[2], slopes[3], weights[0]), weights[1]) *
           1.4247691104677813f;
}

INLINE vfloat fourth_power(vfloat x) {
    return (x * x) * (x * x);
}

/* Returns its weight. (x, y) is the unskewed offset from the cell's own point. */
INLINE vfloat find_side_point(lattice_point *point, const noise_cell *cell, vfloat di, vfloat dj,
                              vfloat x, vfloat y) {
    x += (di + dj) * UNSKEW - di;
    y += (di + dj) * UNSKEW - dj;
    find_point(point, cell, to_int(di), to_int(dj), x, y);
    return fourth_power(vmax(REACH - x * x - y * y, splat(0)));
}

/* Only four points are ever in reach: the ends of the cell's diagonal, and one on each side. */
INLINE void find_simplex_points(neighbourhood *around, const noise_cell *cell) {
    const vfloat shift = (cell->x + cell->y) * UNSKEW;
    const vfloat x = cell->x - shift;
    const vfloat y = cell->y - shift;
    const float diagonal = 1 - 2 * UNSKEW;
    const vfloat near = REACH - x * x - y * y;
    const vfloat far = 2 * diagonal * (1 / UNSKEW - 2) * shift + (-2 * diagonal * diagonal + near);
    find_point(&around->points[0], cell, splat_int(0), splat_int(0), x, y);
    find_point(&around->points[1], cell, splat_int(1), splat_int(1), x - diagonal, y - diagonal);
    around->weights[0] = fourth_power(near);
    around->weights[1] = fourth_power(far);
    const vfloat across = cell->x - cell->y;
    const vmask is_far = less(splat(UNSKEW), shift);
    const vfloat step = choose(is_far, splat(1), splat(0));
    const vfloat di = choose(is_far, choose(less(splat(1), cell->x + across), splat(2), splat(0)),
                             choose(less(cell->x + across, splat(0)), splat(-1), splat(1)));
    const vfloat dj = choose(is_far, choose(less(splat(1), cell->y - across), splat(2), splat(0)),
                             choose(less(cell->y, across), splat(-1), splat(1)));
    around->weights[2] = find_side_point(&around->points[2], cell, di, step, x, y);
    around->weights[3] = find_side_point(&around->points[3], cell, step, dj, x, y);
}

INLINE vfloat simplex_smooth(const vfloat slopes[4], const vfloat weights[4]) {
    return (weights[0] * slopes[0] + weights[1] * slopes[1] + weights[2] * slopes[2] +
            weights[3] * slopes[3]) *
           18.24196194486065f;
}

INLINE void find_points(neighbourhood *around, const noise_settings *settings, int octave, vfloat x,
                        vfloat y) {
    const vmask is_near = around->is_near =
        both(less(size_of(x), splat(FARTHEST)), less(size_of(y), splat(FARTHEST)));
    x = choose(is_near, x, splat(0));
    y = choose(is_near, y, splat(0));
    const vint i = minus_one_where(less(x, splat(0)), to_int(x));
    const vint j = minus_one_where(less(y, splat(0)), to_int(y));
    const noise_cell cell = {(uint32_t)settings->seed + (uint32_t)octave, i, j, x - to_float(i),
                             y - to_float(j)};
    if (settings->type == NOISE_PERLIN) {
        find_perlin_points(around, &cell);
    } else {
        find_simplex_points(around, &cell);
    }
}

INLINE vfloat one_octave(const noise_field *field, const neighbourhood *around) {
    vfloat slopes[4];
    UNROLLED for (int k = 0; k < 4; k++) {
        slopes[k] = slope(field, &around->points[k]);
    }
    return choose(around->is_near,
                  field->settings.type == NOISE_PERLIN ? perlin(slopes, around->weights)
                                                       : simplex_smooth(slopes, around->weights),
                  splat(0));
}

enum { VECTORS_AT_ONCE = 8 };

/* An octave is two loops over a few vectors: as one, it is too long a chain to overlap the next. */
static void all_octaves(const noise_field *field, size_t count, vfloat *restrict u,
                        vfloat *restrict v, vfloat *restrict sum) {
    const noise_settings settings = field->settings;
    const bool ridged = settings.fractal == FRACTAL_RIDGED;
    vfloat amplitude[VECTORS_AT_ONCE];
    for (size_t i = 0; i < count; i++) {
        u[i] *= (float)settings.frequency;
        v[i] *= (float)settings.frequency;
        if (settings.type == NOISE_SIMPLEX_SMOOTH) {
            const vfloat shift = (u[i] + v[i]) * SKEW;
            u[i] += shift;
            v[i] += shift;
        }
        sum[i] = splat(0);
        amplitude[i] = splat(field->first_amplitude);
    }
    for (int octave = 0; octave < settings.octaves; octave++) {
        neighbourhood around[VECTORS_AT_ONCE];
        for (size_t i = 0; i < count; i++) {
            find_points(&around[i], &settings, octave, u[i], v[i]);
            u[i] *= (float)settings.lacunarity;
            v[i] *= (float)settings.lacunarity;
        }
        for (size_t i = 0; i < count; i++) {
            const vfloat value = one_octave(field, &around[i]);
            const vfloat height = ridged ? 1 - size_of(value) : vmin(value + 1, splat(2)) * 0.5f;
            sum[i] += (ridged ? size_of(value) * -2 + 1 : value) * amplitude[i];
            amplitude[i] *= between(splat(1), height, splat((float)settings.weighted_strength));
            amplitude[i] *= (float)settings.gain;
        }
    }
}

noise_kernel PER_ISA(noise_lanes);
void PER_ISA(noise_lanes)(const noise_field *field, size_t count, const float *x, const float *y,
                          float *values) {
    enum { AT_ONCE = VECTORS_AT_ONCE * LANES };
    for (size_t at = 0; at < count; at += AT_ONCE) {
        const size_t taken = count - at < AT_ONCE ? count - at : AT_ONCE;
        const size_t last = (taken - 1) / LANES;
        vfloat u[VECTORS_AT_ONCE];
        vfloat v[VECTORS_AT_ONCE];
        vfloat sum[VECTORS_AT_ONCE];
        u[last] = v[last] = splat(0);
        memcpy(u, x + at, taken * sizeof *x);
        memcpy(v, y + at, taken * sizeof *y);
        all_octaves(field, last + 1, u, v, sum);
        memcpy(values + at, sum, taken * sizeof *values);
    }
}
