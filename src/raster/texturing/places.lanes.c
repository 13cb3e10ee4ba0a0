#include "raster/texturing/places.h"

enum { MAX_ANISOTROPY = 4 }; /* Godot's default */

INLINE vec3 vec3_at(const float *const registers[3], int i) {
    return (vec3){vectors_of(registers[0])[i], vectors_of(registers[1])[i],
                  vectors_of(registers[2])[i]};
}

/* The face that a direction points at. Ties go to Z and then to Y, as in Vulkan. */
typedef struct {
    vmask is_z, is_y;
    vfloat sign;
} cube_face;

INLINE cube_face face_toward(vec3 direction) {
    const vec3 size = {vabs(direction.x), vabs(direction.y), vabs(direction.z)};
    const vmask is_z = both(at_most(size.x, size.z), at_most(size.y, size.z));
    const vmask is_y = only_first(at_most(size.x, size.y), is_z);
    const vfloat major = choose(is_z, direction.z, choose(is_y, direction.y, direction.x));
    return (cube_face){is_z, is_y, choose(less(major, splat(0)), splat(-1), splat(1))};
}

/* Along the face's columns, along its rows, and outward. */
INLINE vec3 on_face(const cube_face *face, vec3 v) {
    return (vec3){choose(face->is_y, v.x, choose(face->is_z, v.x, -v.z) * face->sign),
                  choose(face->is_y, v.z * face->sign, -v.y),
                  choose(face->is_z, v.z, choose(face->is_y, v.y, v.x)) * face->sign};
}

INLINE vfloat nearest_layer(const float *coordinate, int i, int count) {
    return clamp(vround(vectors_of(coordinate)[i]), 0, (float)(count - 1));
}

static void find_cube_places(shader_places *found, const bound_texture *bound,
                             const shader_lookup *lookup) {
    const int rows = layer_rows(bound->reader.texture);
    for (int i = 0; i < found->places.count; i++) {
        const vec3 direction = vec3_at(lookup->coordinates, i);
        const cube_face face = face_toward(direction);
        const vec3 point = on_face(&face, direction);
        vfloat layer = choose(face.is_z, splat(4), choose(face.is_y, splat(2), splat(0))) +
                       linear(face.sign, -0.5f, 0.5f);
        if (bound->shape == SAMPLER_CUBE_ARRAY) {
            layer += nearest_layer(lookup->coordinates[3], i, bound->layer_count / CUBE_FACES) *
                     (float)CUBE_FACES;
        }
        found->u[i] = linear(point.x / point.z, 0.5f, 0.5f);
        found->v[i] = linear(point.y / point.z, 0.5f, 0.5f);
        found->layer_rows[i] = to_int(layer) * rows;
    }
    found->places.u = found->u;
    found->places.v = found->v;
    found->places.layer_rows = found->layer_rows;
}

void find_places(shader_places *found, const bound_texture *bound, const shader_lookup *lookup) {
    const int count = (lookup->lane_count + LANES - 1) / LANES;
    found->places = (lookup_places){count, vectors_of(lookup->coordinates[0]),
                                    vectors_of(lookup->coordinates[1]), .step = 1};
    found->has_spread = false;
    if (is_cube(bound->shape)) {
        find_cube_places(found, bound, lookup);
    } else if (bound->shape == SAMPLER_2D_ARRAY) {
        for (int i = 0; i < count; i++) {
            found->layer_rows[i] =
                to_int(nearest_layer(lookup->coordinates[2], i, bound->layer_count)) *
                layer_rows(bound->reader.texture);
        }
        found->places.layer_rows = found->layer_rows;
    } else if (bound->is_bottom_up) {
        for (int i = 0; i < count; i++) {
            found->v[i] = 1.0f - vectors_of(lookup->coordinates[1])[i];
        }
        found->places.v = found->v;
    }
}

/* A step from pixel to pixel, in the coordinates of the layer that is read. */
INLINE vec3 step_at(sampler_shape shape, const shader_lookup *lookup, const float *const step[3],
                    int i) {
    if (shape == SAMPLER_3D) {
        return vec3_at(step, i);
    }
    if (!is_cube(shape)) {
        return (vec3){vectors_of(step[0])[i], vectors_of(step[1])[i], splat(0)};
    }
    const vec3 direction = vec3_at(lookup->coordinates, i);
    const cube_face face = face_toward(direction);
    const vec3 point = on_face(&face, direction);
    const vec3 change = on_face(&face, vec3_at(step, i));
    const vfloat outward = change.z / point.z;
    const vfloat half = 0.5f / point.z;
    return (vec3){mad(-point.x, outward, change.x) * half, mad(-point.y, outward, change.y) * half,
                  splat(0)};
}

INLINE vfloat squared_length(sampler_shape shape, vec3 texels) {
    const vfloat flat = mad(texels.x, texels.x, texels.y * texels.y);
    return shape == SAMPLER_3D ? mad(texels.z, texels.z, flat) : flat;
}

/* Taps share out the longer step, so each needs a finer level. The footprint's width is its area
 * over its length, and is never taken to be less than a texel. */
INLINE vfloat spread_taps(shader_places *found, int i, const vec3 step[2], const vec3 texels[2],
                          const vfloat squared[2]) {
    const vmask down_is_longer = less(squared[0], squared[1]);
    const vfloat longer = choose(down_is_longer, squared[1], squared[0]);
    const vfloat area = vabs(mad(texels[0].x, texels[1].y, -(texels[0].y * texels[1].x)));
    const vfloat ratio = clamp(longer / vmax(area, vsqrt(longer)), 1, MAX_ANISOTROPY);
    const vmask is_spread = less(splat(1), ratio);
    const vec3 spread =
        choose3(is_spread, scale(choose3(down_is_longer, step[1], step[0]), 1.0f - 1.0f / ratio),
                grey(splat(0)));
    found->spread[i] = (vec2){spread.x, spread.y};
    found->has_spread |= any(is_spread);
    return longer / (ratio * ratio);
}

INLINE void find_levels_by_steps(shader_places *restrict found, const bound_texture *bound,
                                 const shader_lookup *lookup, sampler_shape shape,
                                 bool is_anisotropic) {
    const packed_texture *layout = bound->reader.texture;
    const float down = bound->is_bottom_up ? -1 : 1;
    const vec3 size =
        splat3((float3){layout->width[0], layout->height[0], (float)bound->layer_count});
    for (int i = 0; i < found->places.count; i++) {
        const vec3 step[2] = {step_at(shape, lookup, lookup->step_x, i),
                              step_at(shape, lookup, lookup->step_y, i)};
        const vec3 texels[2] = {multiply(step[0], size), multiply(step[1], size)};
        const vfloat squared[2] = {squared_length(shape, texels[0]),
                                   squared_length(shape, texels[1])};
        if (is_anisotropic) {
            found->level[i] = level_of_step(spread_taps(found, i, step, texels, squared));
            found->spread[i].y *= down;
        } else {
            found->level[i] = level_of_step(vmax(squared[0], squared[1]));
        }
    }
}

void find_levels(shader_places *found, const bound_texture *bound, const shader_lookup *lookup) {
    found->places.level = vectors_of(lookup->level);
    if (lookup->kind == LOOKUP_AT_LEVEL || !lookup->step_x[0]) {
        return;
    }
    if (bound->shape == SAMPLER_2D && !bound->is_anisotropic) {
        find_levels_by_steps(found, bound, lookup, SAMPLER_2D, false);
    } else {
        find_levels_by_steps(found, bound, lookup, bound->shape,
                             bound->is_anisotropic && bound->shape != SAMPLER_3D);
    }
    for (int i = 0; lookup->level && i < found->places.count; i++) {
        found->level[i] += vectors_of(lookup->level)[i];
    }
    found->places.level = found->level;
}

void find_fetched_places(shader_places *found, const bound_texture *bound,
                         const shader_lookup *lookup, vmask *is_inside) {
    const packed_texture *layout = bound->reader.texture;
    const bool has_layers = bound->shape == SAMPLER_2D_ARRAY || bound->shape == SAMPLER_3D;
    const int count = (lookup->lane_count + LANES - 1) / LANES;
    found->places = (lookup_places){count, found->u,     found->v,
                                    1,     found->level, has_layers ? found->layer_rows : NULL};
    for (int i = 0; i < count; i++) {
        vmask *inside = &is_inside[i];
        *inside = mask_of(ALL_LANES);
        const vint level = lookup->level ? checked_index(lookup->level, i, 0,
                                                         splat_int(layout->level_count), inside)
                                         : splat_int(0);
        const vec2 size = {lookup16(layout->width, level), lookup16(layout->height, level)};
        const vfloat x = to_float(
            checked_index(lookup->coordinates[0], i, lookup->offset[0], to_int(size.x), inside));
        const vfloat y = to_float(
            checked_index(lookup->coordinates[1], i, lookup->offset[1], to_int(size.y), inside));
        found->u[i] = (x + 0.5f) / size.x;
        found->v[i] = (bound->is_bottom_up ? size.y - y - 0.5f : y + 0.5f) / size.y;
        found->level[i] = to_float(level);
        if (has_layers) {
            const bool shrinks = bound->shape == SAMPLER_3D;
            const vint layers = splat_int(bound->layer_count) >> (shrinks ? level : splat_int(0));
            found->layer_rows[i] =
                checked_index(lookup->coordinates[2], i, shrinks ? lookup->offset[2] : 0,
                              int_max(layers, splat_int(1)), inside) *
                layer_rows(layout);
        }
    }
}
