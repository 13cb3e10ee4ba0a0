/* A fragment shader as the rasterizer's kernels. */
#include "raster/shaders/kernels.h"

static void run_fragment_shader(const shader_draw *program, const shader_plan *plan,
                                const input_recipe *inputs, const pixel_batch *batch) {
    if (plan->input_count > 0 && batch->count > 0) {
        interpolate_inputs(program, inputs, batch);
    }
    run_shader(program, plan, batch->registers, batch->fragment_count, batch->trace);
}

/* Copies three outputs, from `first` on, to a vec3 in each of an array's items. */
INLINE void read_vectors(const shader_plan *plan, const pixel_batch *batch, int first, vec3 *to,
                         size_t item_bytes) {
    output_lanes from[3];
    UNROLLED for (int i = 0; i < 3; i++) {
        find_output(&from[i], plan, batch->registers, first + i);
    }
    for (ptrdiff_t i = 0, count = batch->count; i < count; i++) {
        *(vec3 *)((char *)to + (size_t)i * item_bytes) =
            (vec3){output_at(&from[0], i * LANES), output_at(&from[1], i * LANES),
                   output_at(&from[2], i * LANES)};
    }
}

static void shader_pixels(const void *uniforms, pixel_batch *batch) {
    const shader_draw *program = uniforms;
    const shader_plan *plan = program->pixels;
    run_fragment_shader(program, plan, program->pixel_inputs, batch);
    const plan_output *color = &plan->outputs[FRAGMENT_COLOR];
    if (program->is_inspected || color[0].is_constant || color[1].is_constant ||
        color[2].is_constant) {
        read_vectors(plan, batch, program->base_color ? program->base_color : FRAGMENT_COLOR,
                     &batch->out->color, sizeof(surface));
    } else {
        UNROLLED for (int i = 0; i < 3; i++) {
            batch->colors.channel[i] = register_at(batch->registers, color[i].from);
        }
        batch->colors.vector_step = LANES;
    }
    if (program->normal) {
        read_vectors(plan, batch, program->normal, &batch->out->normal, sizeof(surface));
    }
    if (program->blends) {
        output_lanes alpha;
        find_output(&alpha, plan, batch->registers, FRAGMENT_COLOR + 3);
        for (ptrdiff_t i = 0; i < batch->count; i++) {
            batch->out[i].alpha = output_at(&alpha, i * LANES);
        }
    }
}

/* After shader_pixels, if that gave the base colour. */
static void shader_final_colors(const void *uniforms, pixel_batch *batch) {
    const shader_draw *program = uniforms;
    read_vectors(program->pixels, batch, FRAGMENT_COLOR, batch->lit, sizeof(vec3));
}

static void read_depths(const shader_draw *program, pixel_batch *batch) {
    const shader_space *space = &program->space;
    output_lanes depth;
    find_output(&depth, program->cut_out, batch->registers, FRAGMENT_DEPTH);
    for (ptrdiff_t i = 0; i < batch->count; i++) {
        const vfloat given = saturate(output_at(&depth, i * LANES));
        const vfloat far = splat(view_far_nearness(batch->camera));
        batch->nearness[i] = choose(equal(given, splat(space->far_z)), far,
                                    vmax((given - space->depth_at_zero) / space->depth_slope, far));
    }
}

static void shader_cut_out(const void *uniforms, pixel_batch *batch) {
    const shader_draw *program = uniforms;
    const shader_plan *plan = program->cut_out;
    run_fragment_shader(program, plan, program->cut_out_inputs, batch);
    output_lanes discarded;
    output_lanes alpha;
    find_output(&discarded, plan, batch->registers, FRAGMENT_DISCARDED);
    find_output(&alpha, plan, batch->registers,
                program->alpha_to_coverage ? FRAGMENT_COLOR + 3 : FRAGMENT_DISCARDED);
    for (ptrdiff_t i = 0; i < batch->count; i++) {
        vmask kept = int_equal((vint)output_at(&discarded, i * LANES), splat_int(0));
        if (program->alpha_to_coverage) {
            kept = both(kept, less(splat(batch->least_alpha), output_at(&alpha, i * LANES)));
        }
        batch->out[i].alpha = choose(kept, splat(1), splat(-1));
    }
    if (program->gives_depth) {
        read_depths(program, batch);
    }
}

/* Each corner's one value is its record's address. */
static void shader_faces(const void *uniforms, face_batch *face) {
    (void)uniforms;
    UNROLLED for (int i = 0; i < 3; i++) {
        face->flat[i] = face->corner[i][0];
    }
}

void use_shader(draw *call, const shader_draw *program) {
    call->shader = program;
    call->uniforms = call->material = program;
    call->faces = shader_faces;
    call->smooth_count = 1;
    call->flat_count = MAX_FLAT;
    call->cut_out = program->cut_out ? shader_cut_out : NULL;
    call->pixels = program->pixels ? shader_pixels : NULL;
    call->lighting = program->base_color ? shader_final_colors : NULL;
    call->has_normals = program->normal != 0;
    call->gives_depth = program->gives_depth;
}
