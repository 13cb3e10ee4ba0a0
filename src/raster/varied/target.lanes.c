/* What a narrower colour target does to a write.
 *
 * A stored colour is rounded when it is read back, not when it is written. That comes to the same,
 * and leaves the last write unrounded, so that the verdict can see how near to a tie it is. */
#include "raster/tile.h"
#include "raster/varied/errors.h"

static vfloat to_byte(const pass *job, vfloat value) {
    return vround(to_levels(job, value) + job->varied->target.bias);
}

/* Decoding sRGB may err by half a level. */
static vfloat from_byte(const pass *job, vfloat byte) {
    return light_of_levels(job,
                           byte + job->varied->target.bias * (job->encodes_srgb ? 2.0f : 1.0f));
}

static vfloat blend_channel(const pass *job, vfloat source, vfloat alpha, vfloat destination) {
    const target_variation *varied = &job->varied->target;
    const target_format format = job->is_seen ? varied->frame : varied->pictures;
    if (format == TARGET_FLOAT) {
        return lerp(destination, source, alpha) * (1 + varied->bias / 255);
    }
    const vfloat stored = to_byte(job, destination);
    if (format == TARGET_BYTES) {
        return lerp(from_byte(job, stored), saturate(source),
                    saturate(alpha + varied->alpha_bias / 255));
    }
    const vfloat fresh = to_byte(job, source);
    /* Some GPUs hand alpha to the blender as a half float, which decides ties such as 0.7 * 255. */
    const vfloat given = format == TARGET_BYTE_SOURCE ? rounded_to_half(saturate(alpha)) : alpha;
    const vfloat weight = vround(linear(given, 255, varied->alpha_bias)) * (1 / 255.0f);
    if (format == TARGET_BYTE_PRODUCTS && !job->encodes_srgb) {
        return light_of_levels(job, vround(fresh * weight) + vround(stored * (1.0f - weight)));
    }
    return lerp(from_byte(job, stored), from_byte(job, fresh), weight);
}

static vfloat nudged(const pass *job, vfloat value) {
    return light_of_levels(job, to_levels(job, value) + job->varied->target.bias);
}

vec3 vary_target(const pass *job, target_write kind, rgba source, vec3 destination) {
    const vec3 color = source.rgb;
    if (kind == WRITE_BLENDED) {
        return (vec3){blend_channel(job, color.x, source.a, destination.x),
                      blend_channel(job, color.y, source.a, destination.y),
                      blend_channel(job, color.z, source.a, destination.z)};
    }
    if (kind == WRITE_PICTURE && job->varied->target.bias != 0) {
        return (vec3){nudged(job, color.x), nudged(job, color.y), nudged(job, color.z)};
    }
    return color;
}
