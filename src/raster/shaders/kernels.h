/* The steps of a shader's draw, for one instruction set. */
#ifndef RASTER_SHADERS_KERNELS_H
#define RASTER_SHADERS_KERNELS_H

#include "raster/cull.h"
#include "raster/geometry.h"
#include "raster/shaders/input_recipe.h"
#include "raster/texturing/texture_unit.h"
#include "shader/run.h"

/* Of each of the draw's vertices; none if no fragment shader will read them. */
static inline size_t shader_record_bytes(const draw *call) {
    return call->shader && (call->pixels || call->cut_out)
               ? shader_record_words(call->shader) * sizeof(float)
               : 0;
}

INLINE float *register_at(float *registers, int index) {
    return registers + (ptrdiff_t)index * REGISTER_PITCH;
}

/* Where an output's lanes are. A constant has one vector, which serves for all. */
typedef struct {
    const float *lanes;
    ptrdiff_t step; /* 0 or 1 */
    vfloat constant;
} output_lanes;

INLINE void find_output(output_lanes *to, const shader_plan *plan, float *registers, int word) {
    const plan_output *output = &plan->outputs[word];
    to->constant = (vfloat)splat_int((int32_t)output->value);
    to->step = !output->is_constant;
    to->lanes =
        output->is_constant ? (const float *)&to->constant : register_at(registers, output->from);
}

INLINE vfloat output_at(const output_lanes *from, ptrdiff_t lane) {
    return load(from->lanes + lane * from->step);
}

/* `notes` is optional. */
INLINE void run_shader(const shader_draw *program, const shader_plan *plan, float *registers,
                       int lane_count, const trace *notes) {
    int endless_line = -1;
    line_clock clock = {.times = program->line_times};
    const shader_textures textures = {.look_up = look_up_for_shader,
                                      .textures = program->textures,
                                      .take_note = notes ? notes->listener.take_note : NULL,
                                      .reach_line = clock_line,
                                      .listener = notes ? notes->listener.user : &clock,
                                      .endless_line = &endless_line};
    if (atomic_load_explicit(program->endless_line, memory_order_relaxed) == NO_LOOP &&
        !run_plan(plan, registers, lane_count, &textures)) {
        atomic_store(program->endless_line, endless_line);
    }
}

#define fetch_shader_inputs PER_ISA(fetch_shader_inputs)
#define run_vertex_shader PER_ISA(run_vertex_shader)
#define run_vertex_shader_alone PER_ISA(run_vertex_shader_alone)
#define cut_shader_record PER_ISA(cut_shader_record)
#define interpolate_inputs PER_ISA(interpolate_inputs)
#define fill_provided PER_ISA(fill_provided)
#define shader_clusters_that_may_show PER_ISA(shader_clusters_that_may_show)
#define use_shader PER_ISA(use_shader)

/* Fills the vertex plan's inputs for `count` of the cluster's vertices, from `first` on. */
void fetch_shader_inputs(float *registers, const cluster_source *source, uint32_t first,
                         uint32_t count);

/* A bit for each of up to WIDEST_LANES clusters of one draw, which has a plan of bounds. */
unsigned shader_clusters_that_may_show(const pass *job, const cluster_source *sources, int count,
                                       float *registers);

/* Leaves each of the cluster's vertices in the worker's clip_space and words, and its record in
 * `records`. Returns whether all are inside the clipping planes. */
bool run_vertex_shader(const pass_geometry *shared, geometry_worker *worker,
                       const cluster_source *source, uint32_t count, float *records);

void run_vertex_shader_alone(const view *camera, const draw *call, vertex_span run,
                             float *registers, shaded_vertex *shaded, const trace *notes);

/* Writes the varyings of a clipped triangle's corner, from those of the triangle's own. The
 * record's head is filled already, but with x and y as the rasterizer's integers. */
void cut_shader_record(const shader_draw *program, const float *const corners[3],
                       const double weights[3], float nearness, float *record);

/* Fills a fragment plan's inputs for the batch. */
void interpolate_inputs(const shader_draw *program, const input_recipe *recipe,
                        const pixel_batch *batch);

/* The last step of that, for one input that is no varying. */
void fill_provided(const shader_draw *program, const input_recipe *recipe,
                   const provided_input *input, const pixel_batch *batch);

/* Sets the draw's kernels and counts. */
void use_shader(draw *call, const shader_draw *program);

#endif
