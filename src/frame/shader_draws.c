#include "frame/shader_draws.h"

#include "base/maths.h"
#include "frame/conventions.h"
#include "frame/engine_values.h"
#include "frame/shader_attributes.h"
#include "frame/shader_textures.h"
#include "raster/shaders/input_recipe.h"
#include "shader/shader_limits.h"

#include <stdlib.h>
#include <string.h>

enum { VERTEX_PLAN, CUT_OUT_PLAN, PIXEL_PLAN, BOUNDS_PLAN, PLAN_COUNT };

/* A draw, and what it points to. */
typedef struct owned_shader_draw {
    struct owned_shader_draw *next;
    const scene_object *object;
    shader_draw program;
    atomic_int endless_line;
    shader_plan *plans[PLAN_COUNT];
    input_recipe *recipes[PLAN_COUNT]; /* for those of the fragment half */
    int noted_plan;                    /* the one that a probe listens to, or PLAN_COUNT */
    uint32_t *uniforms;
    sampler_size *sizes;
    attribute_sources inputs; /* the vertex half's; no input of the other is fixed */
    bool *never_fixed, *is_ranged, *is_wanted, *is_from_0_to_1;
    bound_texture textures[];
} owned_shader_draw;

static void *carve(char **next, size_t bytes) {
    *next += bytes;
    return *next - bytes;
}

static owned_shader_draw *allocate_draw(const shader_interface *declared) {
    const size_t samplers = (size_t)declared->sampler_count;
    const size_t uniforms = (size_t)declared->uniform_words;
    const size_t inputs =
        (size_t)max_int(declared->input_words[VERTEX_HALF], declared->input_words[FRAGMENT_HALF]);
    const size_t outputs =
        (size_t)max_int(declared->output_words[VERTEX_HALF], declared->output_words[FRAGMENT_HALF]);
    owned_shader_draw *own =
        calloc(1, sizeof *own + samplers * (sizeof(bound_texture) + sizeof(sampler_size)) +
                      (uniforms + inputs) * sizeof(uint32_t) + 4 * inputs + outputs + samplers);
    if (own) {
        char *next = (char *)(own->textures + samplers);
        own->sizes = carve(&next, samplers * sizeof(sampler_size));
        own->uniforms = carve(&next, uniforms * sizeof(uint32_t));
        own->inputs.fixed = carve(&next, inputs * sizeof(uint32_t));
        own->inputs.is_fixed = carve(&next, inputs);
        own->inputs.source = carve(&next, inputs);
        own->never_fixed = carve(&next, inputs);
        own->is_ranged = carve(&next, inputs);
        own->is_from_0_to_1 = carve(&next, samplers);
        own->is_wanted = carve(&next, outputs);
    }
    return own;
}

static shader_space space_of(const scene_object *object, const view *camera) {
    const shader_conventions conventions = object->text->states.conventions;
    const depth_line clip_z = conventions_clip_z(conventions, camera);
    const depth_line depth = conventions_depth(conventions, camera);
    const float down = has_clip_y_down(conventions) ? 0.5f : -0.5f;
    return (shader_space){
        .pixels_per_clip = {0.5f * (float)camera->width, down * (float)camera->height},
        .clip_z_at_zero = (float)clip_z.a,
        .clip_z_slope = (float)clip_z.b,
        .near_z = (float)near_clip_z(conventions),
        .far_z = (float)far_clip_z(conventions),
        .depth_at_zero = (float)depth.a,
        .depth_slope = (float)depth.b,
        .has_rows_from_bottom = has_rows_from_bottom(conventions),
        .flat_is_last = conventions == CONVENTIONS_OPENGL,
        .is_mirrored = affine_determinant(&object->transform) < 0};
}

static void want(owned_shader_draw *own, int first, int count, bool is_wanted) {
    for (int i = first; is_wanted && i < first + count; i++) {
        own->is_wanted[i] = true;
    }
}

/* Null for exact arithmetic. */
static const shader_errors *arithmetic_errors(const frame *current) {
    const shader_errors *errors = &current->varied->arithmetic;
    return has_errors(errors) ? errors : NULL;
}

/* Of the outputs that are wanted so far, which it then forgets. */
static bool make_plan(const frame *current, owned_shader_draw *own, int which) {
    const shader *compiled = own->object->text->program;
    const shader_half half =
        which == VERTEX_PLAN || which == BOUNDS_PLAN ? VERTEX_HALF : FRAGMENT_HALF;
    const plan_request request = {.half = half,
                                  .uniforms = own->uniforms,
                                  .samplers = own->sizes,
                                  .is_fixed =
                                      half == VERTEX_HALF ? own->inputs.is_fixed : own->never_fixed,
                                  .fixed = own->inputs.fixed,
                                  .is_wanted = own->is_wanted,
                                  .errors = arithmetic_errors(current),
                                  .has_notes = which == own->noted_plan,
                                  .has_lines = own->program.line_times && which != BOUNDS_PLAN,
                                  .is_ranged = which == BOUNDS_PLAN ? own->is_ranged : NULL,
                                  .is_from_0_to_1 = own->is_from_0_to_1};
    const shader_plan *plan = own->plans[which] =
        shader_plan_create(compiled, &request, current->error);
    memset(own->is_wanted, 0, (size_t)shader_interface_of(compiled)->output_words[half]);
    if (!plan) {
        return FAIL_IN(current->error, "%s", own->object->name);
    }
    own->program.register_count = max_int(own->program.register_count, plan->register_count);
    return true;
}

static bool plan_cut_out(const frame *current, owned_shader_draw *own) {
    shader_draw *program = &own->program;
    want(own, FRAGMENT_DISCARDED, 1, true);
    want(own, FRAGMENT_DEPTH, 1, program->gives_depth);
    want(own, FRAGMENT_COLOR + 3, 1, program->alpha_to_coverage);
    if (!make_plan(current, own, CUT_OUT_PLAN)) {
        return false;
    }
    const plan_output *discarded = &own->plans[CUT_OUT_PLAN]->outputs[FRAGMENT_DISCARDED];
    if (!discarded->is_constant || discarded->value || program->gives_depth ||
        program->alpha_to_coverage) {
        program->cut_out = own->plans[CUT_OUT_PLAN];
    }
    return true;
}

/* 0 if there is none. */
static int vector_output(const shader_interface *declared, const char *name) {
    for (int i = 0; i < declared->variable_count; i++) {
        const shader_variable *variable = &declared->variables[i];
        if (variable->role == VARIABLE_COLOR && variable->type == WORD_FLOAT &&
            variable_words(variable) >= 3 && strcmp(variable->name, name) == 0) {
            return variable->first_word;
        }
    }
    return 0;
}

static bool plan_pixels(const frame *current, const pass *job, owned_shader_draw *own) {
    const shader_interface *declared = shader_interface_of(own->object->text->program);
    shader_draw *program = &own->program;
    program->is_inspected = job->targets.unlit.pixels || job->probe;
    if (program->is_inspected) {
        program->base_color = vector_output(declared, BASE_COLOR_OUTPUT);
    }
    if (job->targets.normal.pixels || job->probe) {
        program->normal = vector_output(declared, WORLD_NORMAL_OUTPUT);
    }
    want(own, FRAGMENT_COLOR, program->blends ? 4 : 3, true);
    want(own, program->base_color, 3, program->base_color);
    want(own, program->normal, 3, program->normal);
    const bool made = make_plan(current, own, PIXEL_PLAN);
    program->pixels = own->plans[PIXEL_PLAN];
    return made;
}

static carried_word varying_at(const shader_interface *declared, int word) {
    for (int i = 0; i < declared->variable_count; i++) {
        const shader_variable *variable = &declared->variables[i];
        if (variable->role == VARIABLE_VARYING && word >= variable->first_word &&
            word < variable->first_word + variable_words(variable)) {
            return (carried_word){word,
                                  variable->type == WORD_FLOAT ? variable->kind : VARYING_FLAT,
                                  variable->is_centroid};
        }
    }
    return (carried_word){word, VARYING_SMOOTH, false};
}

/* Records hold only the varyings that a fragment plan reads. */
static void carry_inputs(owned_shader_draw *own, const shader_plan *plan) {
    const shader_interface *declared = shader_interface_of(own->object->text->program);
    shader_draw *program = &own->program;
    for (int i = 0; plan && i < plan->input_count; i++) {
        const int word = plan->inputs[i].word;
        const bool is_varying = word >= FIRST_VARYING;
        if ((is_varying || word == FRAGMENT_COORDINATE + 2) && !program->word_of_input[word]) {
            program->word_of_input[word] = (uint8_t)(RECORD_HEAD + program->carried_count);
            program->carried[program->carried_count++] =
                is_varying ? varying_at(declared, word)
                           : (carried_word){CARRIES_NEARNESS, VARYING_NO_PERSPECTIVE, false};
            want(own, word, 1, is_varying);
        }
    }
}

static bool make_recipe(const frame *current, const pass *job, owned_shader_draw *own, int which,
                        const input_recipe **made) {
    shader_draw *program = &own->program;
    *made = own->recipes[which] =
        input_recipe_create(program, own->plans[which], job->camera.height, job->samples.count);
    if (!*made) {
        return FAIL_MEMORY(current->error);
    }
    program->register_count = max_int(program->register_count, (*made)->register_count);
    return true;
}

static bool make_plans(const frame *current, const pass *job, shader_pass purpose,
                       owned_shader_draw *own) {
    const shader_interface *declared = shader_interface_of(own->object->text->program);
    shader_draw *program = &own->program;
    const bool may_cut_out =
        declared->discards || program->gives_depth || program->alpha_to_coverage;
    const bool has_fragments = job->draws; /* a draw for its vertices alone is in no list */
    if (has_fragments && ((may_cut_out && !plan_cut_out(current, own)) ||
                          (purpose == SHADER_PASS_COLOR && !plan_pixels(current, job, own)))) {
        return false;
    }
    carry_inputs(own, program->cut_out);
    carry_inputs(own, program->pixels);
    if ((program->cut_out &&
         !make_recipe(current, job, own, CUT_OUT_PLAN, &program->cut_out_inputs)) ||
        (program->pixels && !make_recipe(current, job, own, PIXEL_PLAN, &program->pixel_inputs))) {
        return false;
    }
    want(own, CLIP_POSITION, 4, true);
    const bool made = make_plan(current, own, VERTEX_PLAN);
    program->vertices = own->plans[VERTEX_PLAN];
    return made;
}

static bool stays_from_0_to_1(const bound_texture *bound) {
    const texture_source source = bound->reader.source;
    const bool is_exact = !bound->reader.varied;
    return bound->kind == BOUND_TEXELS && bound->integer_scale == 0 &&
           (source == SOURCE_8_BIT ||
            (is_exact && (source == SOURCE_8_BIT_SRGB || source == SOURCE_16_BIT)));
}

static bool plan_bounds(const frame *current, owned_shader_draw *own, const draw *call) {
    /* With fewer, the plan costs more than it can save. */
    enum { FEWEST_CLUSTERS = 32 };
    const shader_interface *declared = shader_interface_of(own->object->text->program);
    shader_draw *program = &own->program;
    if (clusters_count(call->geometry) < FEWEST_CLUSTERS) {
        return true;
    }
    for (int i = 0; i < declared->input_words[VERTEX_HALF]; i++) {
        own->is_ranged[i] = !own->inputs.is_fixed[i];
    }
    for (int i = 0; i < declared->sampler_count; i++) {
        own->is_from_0_to_1[i] = stays_from_0_to_1(&own->textures[i]);
    }
    want(own, CLIP_POSITION, 4, true);
    if (!make_plan(current, own, BOUNDS_PLAN)) {
        return false;
    }
    program->bounds = own->plans[BOUNDS_PLAN];
    program->vertex_output_count = declared->output_words[VERTEX_HALF];
    program->register_count =
        max_int(program->register_count,
                program->bounds->register_count + program->vertices->register_count);
    return true;
}

bool prepare_shader_draw(frame *current, const pass *job, shader_pass purpose,
                         const water_pictures *pictures, draw *call) {
    const scene_object *object = &current->world->objects[call->object];
    const shader_interface *declared = shader_interface_of(object->text->program);
    owned_shader_draw *own = allocate_draw(declared);
    if (!own) {
        return FAIL_MEMORY(current->error);
    }
    own->next = current->shader_draws;
    current->shader_draws = own;
    own->object = object;
    own->noted_plan = !job->probe ? PLAN_COUNT : job->draws ? PIXEL_PLAN : VERTEX_PLAN;
    atomic_init(&own->endless_line, NO_LOOP);
    own->program = (shader_draw){
        .blends = call->blend != BLEND_NONE,
        .gives_depth = declared->writes_depth,
        .alpha_to_coverage = object->text->states.alpha_to_coverage && job->samples.count > 1,
        .source_of_input = own->inputs.source,
        .instance_colors = object->instance_colors,
        .instance_custom = object->instance_custom,
        .textures = own->textures,
        .space = space_of(object, &job->camera),
        .first_number = call->first_number,
        .triangle_count = object->mesh->triangle_count,
        .line_times =
            current->request->line_times ? current->request->line_times[call->object] : NULL,
        .endless_line = &own->endless_line};
    if (!bind_shader_textures(current, job, object, pictures, own->textures, own->sizes)) {
        return FAIL_MEMORY(current->error);
    }
    fill_uniform_words(&(draw_site){current, job, object, pictures, purpose}, own->uniforms);
    find_attribute_sources(object, own->inputs);
    if (!make_plans(current, job, purpose, own) || !plan_bounds(current, own, call)) {
        return false;
    }
    current->drawer->kernels->raster->run_as_shader(call, &own->program);
    call->reach.is_unknown = true;
    return true;
}

static bool check_loops(const owned_shader_draw *own, failure *error) {
    const int line = atomic_load(&own->endless_line);
    if (line == NO_LOOP) {
        return true;
    }
    failure_set(error, TIDE_ERROR_LIMIT, "a loop passed the limit of %d turns; it may never end",
                MAX_LOOP_TURNS);
    if (line >= 0) {
        const shader_line at = shader_line_at(own->object->text->program, line);
        failure_prefix(error, "%s:%d", at.file, at.number);
    }
    return FAIL_IN(error, "%s", own->object->name);
}

bool finish_shader_draws(frame *current) {
    bool finished = true;
    while (current->shader_draws) {
        owned_shader_draw *own = current->shader_draws;
        current->shader_draws = own->next;
        finished &= check_loops(own, current->error);
        for (int i = 0; i < PLAN_COUNT; i++) {
            free(own->plans[i]);
            free(own->recipes[i]);
        }
        free(own);
    }
    return finished;
}
