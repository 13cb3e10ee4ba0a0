/* Godot 4.4's Forward+ lighting for one sun and a flat ambient light: Lambert, toon or Burley
 * diffuse, and Schlick-GGX specular. The sun's factor of pi cancels the 1/pi of each term. */
#include "stages/light.h"

#include "stages/kernel.h"

#include <math.h>

/* `halfway` is L + V, not yet divided by its length. */
typedef struct {
    vfloat n_l, n_halfway, halfway_squared;
} cosines;

INLINE cosines find_cosines(vec3 normal, vec3 to_sun, vec3 ray, vfloat inverse_ray_length) {
    const vec3 halfway = step_along(to_sun, ray, -inverse_ray_length);
    return (cosines){dot(normal, to_sun), dot(normal, halfway),
                     vmax(dot(halfway, halfway), splat(1e-7f))};
}

INLINE vfloat n_dot_v(const cosines *angle) {
    return vmax(angle->n_halfway - angle->n_l, splat(0.0001f));
}

/* The choices that a material makes. They are constants in a loop for each usual kind. */
typedef struct {
    diffuse_model diffuse;
    enum { POLISHED, GLOSSY, MATT } finish;
} material_kind;

INLINE material_kind kind_of_material(const material *look) {
    const float a = look->rounded_roughness * look->rounded_roughness;
    return (material_kind){look->diffuse, a == 0 ? POLISHED : a == 1 ? MATT : GLOSSY};
}

INLINE vfloat diffuse_term(const material *look, material_kind kind, const cosines *angle,
                           vfloat n_l) {
    const float r = look->rounded_roughness;
    if (kind.diffuse == DIFFUSE_BURLEY) {
        const vfloat grazing = linear(angle->halfway_squared, 0.5f * r, -0.5f);
        return n_l * mad(grazing, fifth_power(1.0f - n_dot_v(angle)), splat(1)) *
               mad(grazing, fifth_power(1.0f - n_l), splat(1));
    }
    if (kind.diffuse == DIFFUSE_TOON) {
        const float steepness = 1 / (r + (r > 0.01f ? r : 0.01f));
        return ease(saturate(linear(angle->n_l, steepness, r * steepness)));
    }
    return n_l;
}

/* nl D G, without Fresnel's factor. */
INLINE vfloat specular_term(const material *look, material_kind kind, const cosines *angle,
                            vfloat n_l) {
    const float a = look->rounded_roughness * look->rounded_roughness;
    if (kind.finish == POLISHED) {
        return splat(0);
    }
    const vfloat n_v = n_dot_v(angle);
    /* Fully rough, D is 1 and G is half over the sum. */
    if (kind.finish == MATT) {
        return 0.5f * n_l / (n_l + n_v);
    }
    /* 1 - nh^2 + a^2 nh^2, times the halfway vector's squared length. */
    const vfloat squared = angle->halfway_squared;
    const vfloat along = vmax(angle->n_halfway, splat(0));
    const vfloat spread = lerp(vmax(mad(along, -along, squared), splat(0)), squared, splat(a * a));
    const vfloat masking = mad(n_l * n_v, splat(2 - 2 * a), (n_l + n_v) * a);
    return n_l * (0.5f * a * a) * (squared * squared) / (spread * spread * masking);
}

/* What the angles alone decide. */
typedef struct {
    vfloat diffuse, highlight, schlick;
} sun_terms;

INLINE sun_terms find_sun_terms(const material *look, material_kind kind, const cosines *angle,
                                const shader_run *run) {
    const vfloat n_l = saturate(angle->n_l);
    const vfloat halfway_length = vsqrt(angle->halfway_squared);
    const vfloat diffuse = diffuse_term(look, kind, angle, n_l);
    note(run, "n_dot_l", angle->n_l);
    note(run, "n_dot_v", n_dot_v(angle));
    note(run, "n_dot_h", saturate(angle->n_halfway / halfway_length));
    note(run, "diffuse_times_pi", diffuse);
    return (sun_terms){diffuse, specular_term(look, kind, angle, n_l),
                       fifth_power(linear(halfway_length, -0.5f, 1))};
}

INLINE vec3 light_surface(const material *look, bool is_metallic, const surface *at,
                          const sun_terms *terms, const shader_run *run) {
    const vfloat dielectric = 0.16f * at->specular * at->specular;
    vec3 albedo = at->color;
    vec3 specular;
    if (!is_metallic) {
        const vfloat f90 = vmin(dielectric * (3 * 16.5f), splat(1));
        specular = grey(lerp(dielectric, f90, terms->schlick) * terms->highlight);
    } else {
        const vec3 f0 = lerp3(grey(dielectric), albedo, splat(look->metallic));
        const vfloat f90 = clamp(16.5f * (f0.x + f0.y + f0.z), look->rounded_metallic, 1);
        specular = scale(lerp3(f0, grey(f90), terms->schlick), terms->highlight);
        albedo = scale(albedo, splat(1 - look->rounded_metallic));
    }
    note3(run, "specular_times_pi", specular);
    const vec3 sun = splat3(look->light.sun);
    return mad3(albedo, step_along(splat3(look->light.ambient), sun, terms->diffuse),
                multiply(sun, specular));
}

static vec3 reflect_sky(const material *look, const surface *at, vec3 to_eye, vec3 lit) {
    const vfloat n_v = dot(at->normal, to_eye);
    const vec3 mirrored = subtract(scale(at->normal, 2.0f * n_v), to_eye);
    const vfloat fresnel = linear(fifth_power(1.0f - saturate(n_v)), 0.98f, 0.02f);
    return lerp3(lit, sky_color(&look->light.sky, mirrored), at->sky_reflection * fresnel);
}

INLINE void find_each_sun_term(const material *restrict look, material_kind kind,
                               const cosines *angles, int count, sun_terms *restrict terms) {
    for (int i = 0; i < count; i++) {
        terms[i] = find_sun_terms(look, kind, &angles[i], &(shader_run){0});
    }
}

INLINE void find_all_sun_terms(const material *look, const cosines *angles, int count,
                               sun_terms *terms) {
    const material_kind kind = kind_of_material(look);
    if (kind.finish == MATT && kind.diffuse == DIFFUSE_BURLEY) {
        find_each_sun_term(look, (material_kind){DIFFUSE_BURLEY, MATT}, angles, count, terms);
    } else if (kind.finish != GLOSSY) {
        find_each_sun_term(look, kind, angles, count, terms);
    } else if (kind.diffuse == DIFFUSE_BURLEY) {
        find_each_sun_term(look, (material_kind){DIFFUSE_BURLEY, GLOSSY}, angles, count, terms);
    } else if (kind.diffuse == DIFFUSE_TOON) {
        find_each_sun_term(look, (material_kind){DIFFUSE_TOON, GLOSSY}, angles, count, terms);
    } else {
        find_each_sun_term(look, (material_kind){DIFFUSE_LAMBERT, GLOSSY}, angles, count, terms);
    }
}

static void cast_shadows(const material *look, const pixel_batch *batch, sun_terms *terms) {
    for (int i = 0; i < batch->count; i++) {
        const fragment in = fragment_at(batch, i);
        const vfloat visibility = sun_visibility(
            &look->light.shadow, fragment_position(&look->camera, &in), batch->out[i].normal);
        terms[i].diffuse *= visibility;
        terms[i].highlight *= visibility;
        note(&(shader_run){.notes = batch->trace}, "sun_visibility", visibility);
    }
}

INLINE void light_each(const material *restrict look, bool is_metallic, pixel_batch *restrict batch,
                       const sun_terms *terms) {
    for (int i = 0, count = batch->count; i < count; i++) {
        batch->lit[i] =
            light_surface(look, is_metallic, &batch->out[i], &terms[i], &(shader_run){0});
    }
}

static void light_pixels(const void *restrict uniforms, pixel_batch *restrict batch) {
    const material *look = uniforms;
    const int count = batch->count;
    const bool is_traced = RARELY(batch->trace) && count > 0;
    const shader_run traced = {.notes = batch->trace};
    cosines angles[BATCH_VECTORS];
    sun_terms terms[BATCH_VECTORS];
    for (int i = 0; i < count; i++) {
        angles[i] = find_cosines(batch->out[i].normal, splat3(look->light.toward_sun),
                                 ray_through(&look->camera, pixel_at(batch, i)),
                                 batch->inverse_ray_length[i]);
    }
    find_all_sun_terms(look, angles, count, terms);
    if (is_traced) {
        find_sun_terms(look, kind_of_material(look), angles, &traced);
    }
    if (look->light.shadow.border_corner) {
        cast_shadows(look, batch, terms);
    }
    if (look->metallic != 0) {
        light_each(look, true, batch, terms);
    } else {
        light_each(look, false, batch, terms);
    }
    if (is_traced) {
        light_surface(look, look->metallic != 0, batch->out, terms, &traced);
    }
    for (int i = 0; look->reflects_sky && i < count; i++) {
        const vec3 to_eye =
            scale(ray_through(&look->camera, pixel_at(batch, i)), -batch->inverse_ray_length[i]);
        batch->lit[i] = reflect_sky(look, &batch->out[i], to_eye, batch->lit[i]);
    }
}

/* Godot passes these through 8 bits. It multiplies in float, and ties go to even. */
static float to_255ths(float value) {
    return nearbyintf(value * 255) / 255;
}

void use_lighting(draw *call, material *look, const stage_context *context) {
    look->rounded_roughness = to_255ths(look->roughness);
    look->rounded_metallic = to_255ths(look->metallic);
    look->camera = *context->camera;
    look->light = *context->light;
    call->material = look;
    call->lighting = light_pixels;
    call->needs_ray_lengths = true;
    call->has_normals = true;
}
