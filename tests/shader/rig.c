#include "shader/rig.h"

#include "base/memory.h"
#include "simd/cpu.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

const char plain_vertex_text[] = "#version 330\n"
                                 "in vec4 position; out vec4 a, b, c;\n"
                                 "void main() { gl_Position = a = b = c = position; }\n";

shader *compile_texts(const char *vertex, const char *fragment, const shader_includes *includes,
                      failure *error) {
    const shader_file files[] = {{"test.vert", vertex, strlen(vertex), NULL},
                                 {"test.frag", fragment, strlen(fragment), NULL}};
    return shader_compile(files, includes, NULL, error);
}

rig *rig_around(shader *program) {
    rig *test = calloc(1, sizeof *test);
    assert_non_null(test);
    test->program = program;
    test->half = FRAGMENT_HALF;
    test->lane_count = REGISTER_LANES;
    const shader_interface *interface = shader_interface_of(program);
    assert_in_range(interface->uniform_words, 0, RIG_UNIFORMS);
    for (int i = 0; i < interface->variable_count; i++) {
        const shader_variable *declared = &interface->variables[i];
        for (int word = 0; declared->initial && word < variable_words(declared); word++) {
            test->uniforms[declared->first_word + word] = declared->initial[word];
        }
    }
    for (int i = 0; i < RIG_SAMPLERS; i++) {
        test->samplers[i] = (sampler_size){64, 32, 4, 7, true};
    }
    for (int lane = 0; lane < REGISTER_LANES; lane++) {
        const int row = lane / 16;
        test->inputs[FRAGMENT_COORDINATE][lane] = word_of_float((float)(lane % 16) + 0.5f);
        test->inputs[FRAGMENT_COORDINATE + 1][lane] = word_of_float((float)row + 0.5f);
    }
    return test;
}

rig *rig_of(const char *vertex, const char *fragment) {
    failure error;
    shader *program = compile_texts(vertex, fragment, NULL, &error);
    if (!program) {
        fail_msg("%s", error.message);
    }
    return rig_around(program);
}

rig *rig_of_fragment(const char *format, ...) {
    static char text[1 << 16];
    const int start =
        snprintf(text, sizeof text, "#version 450\nin vec4 a, b, c; out vec4 color;\n");
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(text + start, sizeof text - (size_t)start, format, arguments);
    va_end(arguments);
    assert_in_range(start + length, 1, sizeof text - 1);
    return rig_of(plain_vertex_text, text);
}

void rig_free(rig *test) {
    shader_free(test->program);
    free(test);
}

const shader_variable *rig_variable(const rig *test, const char *name) {
    const shader_interface *interface = shader_interface_of(test->program);
    for (int i = 0; i < interface->variable_count; i++) {
        if (strcmp(interface->variables[i].name, name) == 0) {
            return &interface->variables[i];
        }
    }
    fail_msg("there is no variable '%s'", name);
    abort();
}

void rig_set_uniform(rig *test, const char *name, int word, uint32_t value) {
    test->uniforms[rig_variable(test, name)->first_word + word] = value;
}

static int input_word(const rig *test, int word) {
    return rig_variable(test, (const char *[]){"a", "b", "c"}[word / 4])->first_word + word % 4;
}

void rig_set_input(rig *test, int word, int lane, float value) {
    test->inputs[input_word(test, word)][lane] = word_of_float(value);
}

float rig_input(const rig *test, int word, int lane) {
    return float_of_word(test->inputs[input_word(test, word)][lane]);
}

float rig_color(const rig *test, int channel, int lane) {
    return float_of_word(test->outputs[FRAGMENT_COLOR + channel][lane]);
}

bool are_same_words(uint32_t a, uint32_t b) {
    return a == b || (isnan(float_of_word(a)) && isnan(float_of_word(b)));
}

shader_plan *rig_plan(const rig *test) {
    uint32_t fixed[RIG_WORDS];
    bool is_wanted[RIG_WORDS];
    bool is_ranged[RIG_WORDS];
    for (int word = 0; word < RIG_WORDS; word++) {
        fixed[word] = test->inputs[word][0];
        is_wanted[word] = !test->is_unwanted[word];
        is_ranged[word] = true;
    }
    const plan_request request = {.half = test->half,
                                  .uniforms = test->uniforms,
                                  .samplers = test->samplers,
                                  .is_fixed = test->is_fixed,
                                  .fixed = fixed,
                                  .is_wanted = is_wanted,
                                  .errors = &test->errors,
                                  .is_from_0_to_1 = (const bool[RIG_SAMPLERS]){true},
                                  .is_ranged = test->high_inputs ? is_ranged : NULL,
                                  .has_notes = test->take_note};
    failure error;
    shader_plan *plan = shader_plan_create(test->program, &request, &error);
    if (!plan) {
        fail_msg("%s", error.message);
    }
    return plan;
}

static void look_up(const void *textures, const shader_lookup *lookup) {
    rig *test = *(rig *const *)textures;
    test->lookup_count++;
    test->last_lookup = *lookup;
    for (int lane = 0; lane < lookup->lane_count; lane++) {
        const bool has_steps = lookup->step_x[0];
        const float level = lookup->level ? lookup->level[lane] : 0;
        const float texel[4] = {lookup->coordinates[0][lane], lookup->coordinates[1][lane],
                                has_steps ? lookup->step_x[0][lane] : (float)lookup->sampler,
                                has_steps ? lookup->step_y[1][lane] : level};
        for (int channel = 0; channel < 4; channel++) {
            if (lookup->results[channel]) {
                lookup->results[channel][lane] = texel[channel];
            }
        }
    }
}

static int moved(int lane, block_side side, int bit) {
    return (int[]){lane, lane ^ bit, lane & ~bit, lane | bit}[side];
}

EACH_ISA(DECLARE_RUNNER)

static bool run_with(rig *test, const shader_plan *plan, plan_runner *runner, bool is_first) {
    const size_t size = ((size_t)plan->register_count + 1) * REGISTER_PITCH * sizeof(float);
    uint32_t(*registers)[REGISTER_PITCH] = allocate_aligned(size);
    assert_non_null(registers);
    memset(registers, is_first ? 0xff : 0x3f, size);
    for (int i = 0; i < plan->input_count; i++) {
        const plan_input *input = &plan->inputs[i];
        const uint32_t *words =
            input->is_high ? test->high_inputs[input->word] : test->inputs[input->word];
        for (int lane = 0; lane < test->lane_count; lane++) {
            registers[input->to][lane] = words[moved(moved(lane, input->x, 1), input->y, 16)];
        }
    }
    test->lookup_count = 0;
    const shader_textures textures = {look_up, &test,          test->take_note,
                                      NULL,    test->listener, &test->endless_line};
    const bool has_ended = runner(plan, (float *)registers, test->lane_count, &textures);
    const int count = shader_interface_of(test->program)->output_words[test->half];
    for (int word = 0; has_ended && word < (test->high_inputs ? 2 * count : count); word++) {
        const plan_output *output = &plan->outputs[word];
        for (int lane = 0; lane < test->lane_count; lane++) {
            const uint32_t result =
                output->is_constant ? output->value : registers[output->from][lane];
            if (!is_first && !are_same_words(result, test->outputs[word][lane])) {
                fail_msg("instruction sets differ in word %d of lane %d: %08x and %08x", word, lane,
                         result, test->outputs[word][lane]);
            }
            test->outputs[word][lane] = result;
        }
    }
    free(registers);
    return has_ended;
}

bool rig_run(rig *test) {
    shader_plan *plan = rig_plan(test);
    bool has_ended = true;
    int run_count = 0;
#define RUN_ON(isa)                                                         \
    if (has_ended && cpu_runs(#isa) && !(run_count && test->take_note)) {   \
        has_ended = run_with(test, plan, run_plan_##isa, run_count++ == 0); \
    }
    EACH_ISA(RUN_ON)
    free(plan);
    return has_ended;
}
