/* "Low Poly Waterfalls" for Godot 4: each vertex slides along the flow and jumps back, and each
 * triangle is lit flat. */
#include "raster/varied/errors.h"
#include "stages/authoring.h"

typedef struct {
    color albedo;
    float3 gravity;
    float flow_speed, flow_scale, amplitude, thickness, duty_cycle, global_time_offset;
    float bias_direction_strength;
    bool force_messy;

    float3 down;                    /* unit(gravity) */
    float phase_by_time;            /* less its whole turns */
    float lowest, levels_per_metre; /* of the bias table's range */
    float facing;                   /* 1, or -1 for a port whose derivatives have the wrong sign */
    /* For the verdict's trials: the phase and the facets magnify a GPU's rounding. */
    const vertex_variation *varied;
    sampler table;
    packed_texture table_layout;
    float table_texels[TABLE_TEXELS(BIAS_LEVELS)][4];
    material look;
} uniforms;

static const param_spec params[] = {
    COLOR(albedo, DEFAULT, "the water's colour and opacity", 0.45, 0.6, 0.85, 1),
    VEC3(gravity, DEFAULT, "the flow's direction before the bias, in object space", 0, 1, 0),
    NUMBER_AS(ROLE_CYCLE_RATE, flow_speed, 1.5, -LARGE, LARGE, "cycles a second"),
    NUMBER(flow_scale, 17, -LARGE, LARGE, "cycles a metre along the flow"),
    NUMBER(amplitude, 35, -LARGE, LARGE, "metres along the flow at a full ramp"),
    NUMBER(thickness, 0, -LARGE, LARGE, "metres against the normal at a full ramp"),
    NUMBER(duty_cycle, 15, 0, LARGE, "the phase at which the ramp would be full"),
    NUMBER_AS(ROLE_TIME_OFFSET, global_time_offset, 0, -1e9, 1e9, "seconds added to the time"),
    NUMBER(bias_direction_strength, 1, -LARGE, LARGE, "0 follows gravity, 1 the bias table"),
    SWITCH(force_messy, "keep the bias within the surface"),
};

/* The phase magnifies any error in a direction some hundred times, and a level normal must come out
 * with a Y of exactly 1, so this stage normalises the slow, correctly rounded way. */
INLINE vec3 exact_unit(vec3 v) {
    const vfloat size = vmax(length(v), splat(0x1p-100f));
    return (vec3){v.x / size, v.y / size, v.z / size};
}

INLINE vfloat signed_like(vfloat value, vfloat other) {
    return choose(less(other, splat(0)), -value, value);
}

INLINE vfloat through_16_bits(vfloat value) {
    const vfloat stored = vfloor(clamp((value * 0.5f + 0.5f) * 65535.0f, 0, 65535));
    return stored / 65535.0f * 2.0f - 1.0f;
}

/* Godot stores a normal as a point on an octahedron, in two 16-bit numbers. */
INLINE vec3 as_godot_stores(vec3 n) {
    const vfloat size = vabs(n.x) + vabs(n.y) + vabs(n.z);
    const vec2 on = {n.x / size, n.y / size};
    const vmask behind = less(n.z, splat(0));
    const vfloat x = through_16_bits(choose(behind, signed_like(1.0f - vabs(on.y), on.x), on.x));
    const vfloat y = through_16_bits(choose(behind, signed_like(1.0f - vabs(on.x), on.y), on.y));
    const vfloat z = 1.0f - vabs(x) - vabs(y);
    const vfloat fold = vmax(-z, splat(0));
    return exact_unit((vec3){x - signed_like(fold, x), y - signed_like(fold, y), z});
}

INLINE vec3 along_surface(vec3 v, vec3 normal) {
    return step_along(v, normal, -dot(v, normal));
}
INLINE vmask longer(vec3 v, float than) {
    return less(splat(than), length(v));
}

INLINE void vertex(const uniforms *u, const vertex_in *in, vertex_out *out, shader_run *run) {
    const vec3 x_axis = splat3((float3){1, 0, 0});
    const vec3 y_axis = splat3((float3){0, 1, 0});
    const vec3 normal = as_godot_stores(in->normal);
    vec3 flow = along_surface(splat3(u->down), normal);
    flow = choose3(longer(flow, 1e-5f), flow, cross(normal, y_axis));
    flow = exact_unit(choose3(longer(flow, 1e-5f), flow, cross(normal, x_axis)));

    const vfloat height =
        saturate((to_world(in, in->position).y - u->lowest) * u->levels_per_metre);
    const vec3 entry = mad3(sample(run, 0, &u->table, RGB, (vec2){height, splat(0.5f)}).rgb,
                            grey(splat(2)), grey(splat(-1)));
    const vec3 bias = choose3(longer(entry, 0.001f), exact_unit(entry), y_axis);
    const vec3 surface_bias = along_surface(bias, normal);
    const vec3 biased = lerp3(flow, u->force_messy ? exact_unit(surface_bias) : bias,
                              splat(u->bias_direction_strength));
    flow = choose3(longer(surface_bias, 1e-5f), exact_unit(biased), flow);

    const vfloat phase = fract(linear(dot(in->position, flow), u->flow_scale, -u->phase_by_time));
    const float duty = u->duty_cycle > 0.0001f ? u->duty_cycle : 0;
    const vfloat ramp = choose(less(phase, splat(duty)), phase / u->duty_cycle, splat(0));
    const vec3 slid = step_along(in->position, flow, ramp * u->amplitude);
    out->world = to_world(in, step_along(slid, normal, ramp * -u->thickness));
    write3(out->smooth, with_snapping_error(u->varied, &u->look.camera, out->world));
    note3(run, "stored_normal", normal);
    note(run, "table_u", height);
    note3(run, "bias", bias);
    note3(run, "flow", flow);
    note(run, "phase", phase);
    note(run, "ramp", ramp);
}

/* What the original gets from the cross product of its screen derivatives. */
static void waterfall_faces(const void *values, face_batch *face) {
    const uniforms *u = values;
    const vec3 first = read3(face->corner[0]);
    const vec3 normal = unit(
        cross(subtract(read3(face->corner[1]), first), subtract(read3(face->corner[2]), first)));
    const view *camera = &u->look.camera;
    const vfloat side = side_after_snapping(u->varied, camera, face, normal,
                                            dot(normal, subtract(splat3(camera->eye), first)));
    write3(face->flat, scale(normal, signed_like(splat(u->facing), side)));
}

INLINE void pixel(const uniforms *u, const fragment *in, surface *out, shader_run *run) {
    const vec3 normal = read3(in->flat);
    const vec3 ray = ray_through(&u->look.camera, in->pixel);
    const vfloat rim = saturate(mad(dot(normal, ray), in->inverse_ray_length, splat(1)));
    out->color = step_along(splat3(u->albedo.rgb), grey(rim * rim), splat(0.08f));
    out->alpha = splat(u->albedo.a);
    out->normal = normal;
    out->specular = splat(0.5f);
    note(run, "rim", rim);
}

VERTEX_KERNEL(waterfall_vertices, vertex, 1)
PIXEL_KERNEL(waterfall_pixels, pixel, 0)

/* The original's table is a texture that repeats, so its two ends blend into each other. */
static void bind_table(uniforms *u, const stage_context *context) {
    const bias_table *bias = &context->object->bias;
    u->table_layout = table_pack(bias->texels, BIAS_LEVELS, u->table_texels);
    u->table = sampler_create(&u->table_layout, FILTER_LINEAR, WRAP_REPEAT, SOURCE_FLOAT_TABLE,
                              context->varied);
    u->lowest = (float)(bias->low - context->origin.y);
    u->levels_per_metre = bias->high > bias->low ? (float)(1 / (bias->high - bias->low)) : 0;
}

static void prepare(void *values, const stage_context *context, draw *call) {
    uniforms *u = values;
    const double time = context->world->time + *precise(context, "global_time_offset");
    u->phase_by_time = (float)fmod(time * *precise(context, "flow_speed"), 1);
    u->varied = &context->varied->vertices;
    u->down = to_float3(dvec3_unit(to_dvec3(u->gravity)));
    u->facing = context->varied->derivative_sign ? -1 : 1;
    bind_table(u, context);
    u->look = (material){.diffuse = DIFFUSE_LAMBERT, .roughness = 0.35f};
    use_lighting(call, &u->look, context);
    call->vertices = waterfall_vertices;
    call->faces = waterfall_faces;
    call->pixels = waterfall_pixels;
    call->smooth_count = 3;
    call->flat_count = 3;
    call->reach.object =
        (double)((fabsf(u->amplitude) + fabsf(u->thickness)) / fmaxf(u->duty_cycle, 1));
}

static const char *undefined_maths(const scene_object *object, int index) {
    const double *gravity = object_param(object, "gravity")->number;
    const bool is_upright = gravity[0] == 0 && gravity[2] == 0;
    for (uint32_t i = 0; index == 0 && is_upright && i < object->mesh->vertex_count; i++) {
        const mesh_vertex corner = mesh_vertex_at(object->mesh, i);
        if (corner.normal[0] == 0 && corner.normal[2] == 0) {
            return "the original normalises a zero vector at this mesh's level vertices, unless "
                   "normals are rounded to 16 bits as in Godot; a port must round them so";
        }
    }
    return NULL;
}

STAGE_WITH_HAZARDS(waterfall,
                   "a translucent, flat-shaded stream whose vertices slide along the flow",
                   STAGE_NEEDS_NORMALS | STAGE_NEEDS_BIAS_TABLE | STAGE_TWO_SIDED | STAGE_BLENDED,
                   NULL, undefined_maths);
