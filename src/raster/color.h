/* Blending colours, and encoding them for a target. */
#ifndef RASTER_COLOR_H
#define RASTER_COLOR_H

#include "raster/color_run.h"
#include "raster/pass.h"

typedef enum { WRITE_BLENDED, WRITE_PICTURE } target_write;

#define vary_target PER_ISA(vary_target)

/* Called only if the pass's variation has varies_target. Returns what the target holds after the
 * write: `source` blended over `destination`, or about to be rounded to 8 bits in
 * a water picture. */
vec3 vary_target(const pass *job, target_write kind, rgba source, vec3 destination);

INLINE vec3 blend_over(rgba source, vec3 destination) {
    return step_along(scale(source.rgb, source.a), destination, 1.0f - source.a);
}

/* Lane by lane, in double precision: slow, and the same everywhere. */
static inline vec3 through_curve(color_curve curve, vec3 color) {
    for (int lane = 0; lane < LANES; lane++) {
        const dvec3 light = to_dvec3(lane_of(color, lane));
        const float3 mapped = to_float3(curve.map(curve.settings, light));
        color.x[lane] = mapped.x;
        color.y[lane] = mapped.y;
        color.z[lane] = mapped.z;
    }
    return color;
}

INLINE vec3 blend_as(blend_mode mode, rgba source, vec3 destination) {
    switch (mode) {
    case BLEND_ALPHA:
        return blend_over(source, destination);
    case BLEND_PREMULTIPLIED:
        return step_along(source.rgb, destination, 1.0f - source.a);
    case BLEND_ADD:
        return step_along(destination, source.rgb, source.a);
    case BLEND_SUBTRACT:
        return step_along(destination, source.rgb, -source.a);
    case BLEND_MULTIPLY:
        return multiply(destination, source.rgb);
    default:
        return source.rgb;
    }
}

/* The most that a half-float target holds. Pictures stay finite, so a weight of 0 hides a texel. */
#define BRIGHTEST 65504.0f

/* From 0 to 255, not yet rounded. */
INLINE vfloat levels_of(bool encodes_srgb, vfloat value) {
    return encodes_srgb ? srgb_levels(value) : saturate(value) * 255.0f;
}

INLINE vfloat to_levels(const pass *job, vfloat value) {
    return levels_of(job->encodes_srgb, value);
}

INLINE vfloat light_of_levels(const pass *job, vfloat levels) {
    const vfloat value = saturate(levels * (1 / 255.0f));
    return job->encodes_srgb ? srgb_light(value) : value;
}

/* Adding 2^23 leaves the nearest whole number in the low bits. Blue carries the opaque alpha. */
INLINE vfloat rounded_to_bytes(vec3 levels) {
    const vint red = (vint)(levels.x + 0x1p23f);
    const vint green = (vint)(levels.y + 0x1p23f);
    const vint blue = (vint)(levels.z + (0x1p23f + 0xff00));
    return (vfloat)((red & 0xff) | shift_left(green, 8) | shift_left(blue, 16));
}

typedef enum { ENCODE_PLAIN, ENCODE_SRGB, ENCODE_BRIGHT_SRGB } byte_encoding;

INLINE vfloat encoded_levels(byte_encoding encoding, vfloat value) {
    return encoding == ENCODE_BRIGHT_SRGB ? bright_srgb_levels(value)
                                          : levels_of(encoding == ENCODE_SRGB, value);
}

INLINE vfloat encoded_bytes(byte_encoding encoding, vec3 color) {
    return rounded_to_bytes((vec3){encoded_levels(encoding, color.x),
                                   encoded_levels(encoding, color.y),
                                   encoded_levels(encoding, color.z)});
}

INLINE vfloat to_bytes(const pass *job, vec3 color) {
    return encoded_bytes(job->encodes_srgb ? ENCODE_SRGB : ENCODE_PLAIN, color);
}

INLINE bool is_bright(color_run run) {
    vmask bright = mask_of(ALL_LANES);
    for (ptrdiff_t i = 0; i < run.count; i++) {
        const vec3 color = color_in_run(run, i);
        bright = both(bright, both(both(at_most(splat(LEAST_BRIGHT), color.x),
                                        at_most(splat(LEAST_BRIGHT), color.y)),
                                   at_most(splat(LEAST_BRIGHT), color.z)));
    }
    return all(bright);
}

INLINE void encode_each(byte_encoding encoding, color_run run, float *restrict to, const int *at) {
    for (ptrdiff_t i = 0; i < run.count; i++) {
        store(to + (at ? at[i] : i * LANES), encoded_bytes(encoding, color_in_run(run, i)));
    }
}

/* Each vector's bytes go `at` its offset from `to`; or, without those, one after another. */
INLINE void encode_run(const pass *job, color_run run, float *restrict to, const int *at) {
    if (!job->encodes_srgb) {
        encode_each(ENCODE_PLAIN, run, to, at);
    } else if (is_bright(run)) {
        encode_each(ENCODE_BRIGHT_SRGB, run, to, at);
    } else {
        encode_each(ENCODE_SRGB, run, to, at);
    }
}

#endif
