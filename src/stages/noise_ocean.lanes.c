/* A Godot 4 noise wave shader: two scrolling noise textures, multiplied, lift and colour a plane.
 */
#include "stages/authoring.h"

typedef struct {
    sampler noise_1, noise_2;
    color color_light, color_dark;
    float noise_interference_factor, max_wave_height, noise_1_speed, noise_2_speed, mesh_size;
    float2 noise_offset_1, noise_offset_2;

    float tiles_per_metre;
    float2 scroll_1, scroll_2;
} uniforms;

static const param_spec params[] = {
    TEXTURE_AS(ROLE_NOISE_TEXTURE, noise_1, REQUIRED, "the first noise; its red channel is read"),
    TEXTURE_AS(ROLE_NOISE_TEXTURE, noise_2, REQUIRED,
               "the second noise, which multiplies the first"),
    COLOR(color_light, REQUIRED, "the colour of the highest crest", 0),
    COLOR(color_dark, REQUIRED, "the colour of the deepest trough", 0),
    NUMBER_AS(ROLE_NOISE_POWER, noise_interference_factor, 1.5, 0, 100,
              "the power of the two noises' product"),
    NUMBER_AS(ROLE_NOISE_HEIGHT, max_wave_height, 5, -LARGE, LARGE,
              "the height of a full crest, metres"),
    NUMBER_AS(ROLE_NOISE_SPEED, noise_1_speed, 1, -LARGE, LARGE,
              "how fast the first noise scrolls, metres a second"),
    NUMBER_AS(ROLE_NOISE_SPEED, noise_2_speed, 0.1, -LARGE, LARGE,
              "how fast the second noise scrolls"),
    NUMBER_AS(ROLE_NOISE_TILE, mesh_size, 100, 1e-6, LARGE,
              "the metres that one tile of noise covers"),
    VEC2_AS(ROLE_NOISE_OFFSET, noise_offset_1, OPTIONAL,
            "the first noise's offset in metres; from time if absent", 0),
    VEC2_AS(ROLE_NOISE_OFFSET, noise_offset_2, OPTIONAL,
            "the second noise's offset; from time if absent", 0),
};

INLINE void vertex(const uniforms *u, const vertex_in *in, vertex_out *out, shader_run *run) {
    vec3 world = to_world(in, in->position);
    const vfloat noise_1 =
        sample(run, 0, &u->noise_1, RED, linear2(xz(world), u->tiles_per_metre, u->scroll_1)).rgb.x;
    const vfloat noise_2 =
        sample(run, 1, &u->noise_2, RED, linear2(xz(world), u->tiles_per_metre, u->scroll_2)).rgb.x;
    const vfloat crest = vpow(vmax(noise_1 * noise_2, splat(0)), u->noise_interference_factor);
    world.y = mad(crest, splat(u->max_wave_height), world.y);
    out->world = world;
    out->smooth[0] = crest;
    note(run, "noise_1", noise_1);
    note(run, "noise_2", noise_2);
    note(run, "crest", crest);
}

INLINE void pixel(const uniforms *u, const fragment *in, surface *out, shader_run *run) {
    const vfloat crest = in->smooth[0];
    out->color = lerp3(splat3(u->color_dark.rgb), splat3(u->color_light.rgb), crest);
    note(run, "crest", crest);
}

VERTEX_KERNEL(noise_ocean_vertices, vertex, 2)
PIXEL_KERNEL(noise_ocean_pixels, pixel, 0)

static float2 noise_scroll(const stage_context *context, const sampler *noise,
                           const char *offset_name, const char *speed_name) {
    const double size = *precise(context, "mesh_size");
    const param_value *offset = object_param(context->object, offset_name);
    const double by_time = fmod(context->world->time * *precise(context, speed_name), size);
    return scrolled(noise,
                    (context->origin.x + (offset->given ? offset->number[0] : by_time)) / size,
                    (context->origin.z + (offset->given ? offset->number[1] : by_time)) / size);
}

static void prepare(void *values, const stage_context *context, draw *call) {
    uniforms *u = values;
    u->tiles_per_metre = (float)(1 / *precise(context, "mesh_size"));
    u->scroll_1 = noise_scroll(context, &u->noise_1, "noise_offset_1", "noise_1_speed");
    u->scroll_2 = noise_scroll(context, &u->noise_2, "noise_offset_2", "noise_2_speed");
    call->vertices = noise_ocean_vertices;
    call->pixels = noise_ocean_pixels;
    call->smooth_count = 1;
    call->reach.world_low.y = fmin((double)u->max_wave_height, 0);
    call->reach.world_high.y = fmax((double)u->max_wave_height, 0);
}

static const char *undefined_maths(const scene_object *object, int index) {
    return index == 0 && object_param(object, "noise_interference_factor")->number[0] == 0
               ? "with a noise_interference_factor of 0 the original takes pow(0, 0) where the "
                 "noise is black, which is undefined; a port must give 1"
               : NULL;
}

STAGE_WITH_HAZARDS(noise_ocean, "an unlit sea, lifted and coloured by two scrolling noise textures",
                   STAGE_NOISE_SURFACE, NULL, undefined_maths);
