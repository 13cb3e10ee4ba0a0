/* Compiles shaders that a test writes, and runs one half on chosen inputs, with no renderer. */
#ifndef SHADER_RIG_H
#define SHADER_RIG_H

#include "shader/plan.h"
#include "shader/program/operations.h"
#include "support/support.h"

enum { RIG_WORDS = 64, RIG_UNIFORMS = 512, RIG_SAMPLERS = 8 };

/* Lane i is the pixel (i % 16, i / 16), so that a block's other pixels are lanes too. A texel of
 * sampler s at (u, v) is (u, v, s, level or bias); by steps, its last two are du/dx and dv/dy. */
typedef struct {
    shader *program;
    shader_half half;
    int lane_count;
    uint32_t uniforms[RIG_UNIFORMS];
    sampler_size samplers[RIG_SAMPLERS];
    bool is_fixed[RIG_WORDS]; /* then it has lane 0's value */
    bool is_unwanted[RIG_WORDS];
    shader_errors errors;
    uint32_t inputs[RIG_WORDS][REGISTER_LANES];
    /* If set, `inputs` has lower bounds, and the outputs' upper bounds follow their lower ones. */
    const uint32_t (*high_inputs)[REGISTER_LANES];
    /* If set, the plan has notes. */
    void (*take_note)(void *listener, const shader_note *note, const void *words,
                      const void *is_reached);
    void *listener;

    uint32_t outputs[RIG_WORDS][REGISTER_LANES];
    int endless_line;
    int lookup_count; /* in one run */
    shader_lookup last_lookup;
} rig;

typedef bool plan_runner(const shader_plan *, float *, int, const shader_textures *);
#define DECLARE_RUNNER(isa) plan_runner run_plan_##isa;

/* Its varyings are the vec4s a, b and c. */
extern const char plain_vertex_text[];

shader *compile_texts(const char *vertex, const char *fragment, const shader_includes *includes,
                      failure *error);

/* These fail the test instead of returning an error. The uniforms get their initialisers. */
rig *rig_around(shader *program);
rig *rig_of(const char *vertex, const char *fragment);
/* For a fragment shader that declares a, b, c and `out vec4 color`, and then this. */
__attribute__((format(printf, 1, 2))) rig *rig_of_fragment(const char *format, ...);
void rig_free(rig *test);

const shader_variable *rig_variable(const rig *test, const char *name);
void rig_set_uniform(rig *test, const char *name, int word, uint32_t value);
/* Words count through a, b and c. */
void rig_set_input(rig *test, int word, int lane, float value);
float rig_input(const rig *test, int word, int lane);
float rig_color(const rig *test, int channel, int lane);

shader_plan *rig_plan(const rig *test);
/* On every instruction set, which must agree. False if a loop passed its limit. */
bool rig_run(rig *test);

/* Any NaN is as good as another. */
bool are_same_words(uint32_t a, uint32_t b);

#endif
