/* Malido's "Stylized Multimesh Grass" for Godot 4: blades that bend in the wind and away from a
 * player. uv.y is 0 at a blade's tip and 1 at its root. */
#include "stages/authoring.h"

typedef struct {
    color top_color, bottom_color;
    float3 wind_direction, player_position;
    sampler wind_noise, albedo_texture;
    float ambient_occlusion_factor, specular_strength, alpha_cutoff;
    float player_displacement_strength, player_displacement_size;
    bool alpha_to_coverage;
    float wind_strength, wind_noise_size, wind_noise_speed;

    float3 wind;     /* unit(wind_direction) wind_strength */
    float3 player;   /* from the frame's origin */
    float2 scroll;   /* of the noise, at a blade's tip */
    float2 root_lag; /* how much further it has scrolled at the root */
    material look;
} uniforms;

static const param_spec params[] = {
    COLOR(top_color, OPTIONAL, "the tip's colour; required without albedo_texture", 0),
    COLOR(bottom_color, OPTIONAL, "the root's colour; required without albedo_texture", 0),
    VEC3(wind_direction, REQUIRED, "the way that the wind blows; X and Z cannot both be 0", 0),
    TEXTURE(wind_noise, REQUIRED, "the gusts; R, G and B scale the wind's X, Y and Z"),
    NUMBER(ambient_occlusion_factor, 0.3, -LARGE, LARGE, "how much darker the root is"),
    NUMBER(specular_strength, 0.4, 0, LARGE, "the strength of the highlight at the tip"),
    NUMBER(player_displacement_strength, 0.4, -LARGE, LARGE,
           "how far the player pushes a tip, metres"),
    NUMBER(player_displacement_size, 1, 0, LARGE, "the radius of the player's push, metres"),
    NUMBER(wind_strength, 0.3, -LARGE, LARGE, "how far a full gust moves a tip, metres"),
    NUMBER(wind_noise_size, 0.05, -LARGE, LARGE, "tiles of noise a metre"),
    NUMBER(wind_noise_speed, 0.1, -LARGE, LARGE, "tiles of noise a second"),
    VEC3_AS(ROLE_PLAYER_POSITION, player_position, DEFAULT, "where the player stands, in the world",
            0, 0, 0),
    COLOR_TEXTURE(albedo_texture, "replaces the gradient; its alpha cuts the blade out"),
    NUMBER(alpha_cutoff, 0.5, 0, 1, "texels of albedo_texture with less alpha are not drawn"),
    SWITCH(alpha_to_coverage,
           "with multisampling, alpha is the share of samples covered, in place of the cutoff"),
};

/* The original's smoothstep with reversed edges: 1 at distance 0, and 0 from `radius` on. */
INLINE vfloat fall(float radius, vfloat distance) {
    return radius > 0 ? ease(saturate(linear(distance, -1 / radius, 1))) : splat(0);
}

/* The player pushes blades away, and shelters them. */
INLINE vec3 with_push(const uniforms *u, vec3 rest, vec3 gust, const shader_run *run) {
    const vec3 from_player = subtract(rest, splat3(u->player));
    const vec3 away = {from_player.x, from_player.y * -0.3f, from_player.z};
    const float radius = u->player_displacement_size;
    if (!run->notes && all(less(splat(1.01f * radius * radius), dot(away, away)))) {
        return gust;
    }
    const vfloat inverse_distance = inverse_sqrt(dot(away, away));
    const vfloat near = fall(radius, dot(away, away) * inverse_distance);
    const vfloat level = fall(1, vabs(0.3f - from_player.y));
    const vec3 push =
        scale(away, near * level * u->player_displacement_strength * inverse_distance);
    note(run, "near", near);
    note(run, "level", level);
    note3(run, "push", push);
    return step_along(push, gust, linear(near, -0.7f, 1));
}

INLINE void vertex(const uniforms *u, const vertex_in *in, vertex_out *out, shader_run *run) {
    const vec3 rest = to_world(in, in->position);
    const vec2 tip_uv = linear2(xz(rest), u->wind_noise_size, u->scroll);
    const vec2 noise_uv = {mad(in->uv.y, splat(u->root_lag.x), tip_uv.x),
                           mad(in->uv.y, splat(u->root_lag.y), tip_uv.y)};
    const vec3 gust = multiply(sample(run, 0, &u->wind_noise, RGB, noise_uv).rgb, splat3(u->wind));

    note2(run, "noise_uv", noise_uv);
    note3(run, "gust", gust);

    /* The original multiplies by the transpose where it means the inverse. */
    const vec3 bend = turn_transposed(&in->model->basis, with_push(u, rest, gust, run));
    out->world = to_world(in, step_along(in->position, bend, 1.0f - in->uv.y));
    write3(out->flat, in->model->up);
    out->normal = read3(out->flat);
    out->smooth[0] = u->albedo_texture.texture ? in->uv.x : in->uv.y;
    out->smooth[1] = in->uv.y;
}

INLINE void pixel(const uniforms *u, const fragment *in, surface *out, shader_run *run) {
    const bool textured = u->albedo_texture.texture != NULL;
    const vfloat v = textured ? in->smooth[1] : in->smooth[0];
    const vec3 bottom =
        textured ? sample_in_pixel(run, 0, &u->albedo_texture, RGB, in, read2(in->smooth)).rgb
                 : splat3(u->bottom_color.rgb);
    const vec3 blade = textured ? bottom : lerp3(splat3(u->top_color.rgb), bottom, v);
    const vfloat occlusion = fifth_power(v);
    out->color = lerp3(blade, scale(bottom, splat(1 - u->ambient_occlusion_factor)), occlusion);
    out->normal = read3(in->flat);
    out->specular = (1.0f - v) * (0.5f * u->specular_strength);
    note(run, "uv_y", v);
    note(run, "occlusion", occlusion);
}

INLINE void cut_out(const uniforms *u, const fragment *in, surface *out, shader_run *run) {
    const vfloat alpha =
        sample_in_pixel(run, 0, &u->albedo_texture, ALPHA, in, read2(in->smooth)).a;
    out->alpha = alpha - (u->alpha_to_coverage ? in->least_alpha : splat(u->alpha_cutoff));
    note(run, "texture_alpha", alpha);
}

VERTEX_KERNEL(grass_vertices, vertex, 1)
PIXEL_KERNEL(grass_pixels, pixel, 1)
PIXEL_KERNEL(grass_cut_out, cut_out, 1)

static void prepare(void *values, const stage_context *context, draw *call) {
    uniforms *u = values;
    const double *wind = precise(context, "wind_direction");
    const double *player = precise(context, "player_position");
    const double size = *precise(context, "wind_noise_size");
    const dvec3 drift = dvec3_scale(dvec3_unit((dvec3){wind[0], 0, wind[2]}),
                                    -*precise(context, "wind_noise_speed"));
    const dvec3 scroll =
        dvec3_add(dvec3_scale(context->origin, size), dvec3_scale(drift, context->world->time));
    u->scroll = scrolled(&u->wind_noise, scroll.x, scroll.z);
    u->root_lag = (float2){(float)(drift.x / 2.5), (float)(drift.z / 2.5)};
    u->wind = to_float3(
        dvec3_scale(dvec3_unit((dvec3){wind[0], wind[1], wind[2]}), (double)u->wind_strength));
    u->player = to_float3(dvec3_sub((dvec3){player[0], player[1], player[2]}, context->origin));
    u->look = (material){.diffuse = DIFFUSE_TOON, .roughness = 0.4f};
    use_lighting(call, &u->look, context);

    const bool textured = u->albedo_texture.texture != NULL;
    u->alpha_to_coverage &= context->samples > 1;
    call->vertices = grass_vertices;
    call->pixels = grass_pixels;
    call->cut_out = textured ? grass_cut_out : NULL;
    call->smooth_count = textured ? 2 : 1;
    call->flat_count = 3;
    call->needs_derivatives = has_mips(&u->albedo_texture);
    const double sway =
        fmax(fabs(1 - call->geometry->lowest_v), fabs(1 - call->geometry->highest_v));
    call->reach.twice_scaled =
        sway * (double)(fabsf(u->player_displacement_strength) + fabsf(u->wind_strength));
}

static bool validate(const scene_object *object, const warning_sink *warnings, failure *error) {
    (void)warnings;
    const double *wind = object_param(object, "wind_direction")->number;
    if (wind[0] == 0 && wind[2] == 0) {
        return FAIL(
            error, TIDE_ERROR_INPUT,
            "wind_direction: X and Z are both 0. The original shader normalises them, so its "
            "grass vanishes; for still air set wind_strength to 0");
    }
    static const char *const gradient[] = {"top_color", "bottom_color"};
    for (size_t i = 0; i < COUNT_OF(gradient); i++) {
        if (!object_param(object, "albedo_texture")->texture &&
            !object_param(object, gradient[i])->given) {
            return FAIL(error, TIDE_ERROR_INPUT,
                        "%s: missing; grass without an albedo_texture needs it", gradient[i]);
        }
    }
    return true;
}

static const char *undefined_maths(const scene_object *object, int index) {
    if (index == 0) {
        return "the original calls smoothstep with reversed edges, which GLSL leaves undefined; a "
               "port should write the formula out";
    }
    return index == 1 && object_param(object, "player_displacement_size")->number[0] == 0
               ? "with a player_displacement_size of 0 the original divides by zero; a port must "
                 "not push"
               : NULL;
}

STAGE_WITH_HAZARDS(grass, "blades that bend in the wind and away from a player",
                   STAGE_NEEDS_UVS | STAGE_TWO_SIDED, validate, undefined_maths);
