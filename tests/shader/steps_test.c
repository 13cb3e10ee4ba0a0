/* The interpreter's fast and fused steps give the bits of the plain formulas. */
#include "base/maths.h"
#include "shader/planning/steps.h"
#include "shader/rig.h"
#include "simd/cpu.h"

#include <math.h>
#include <stdio.h>

EACH_ISA(DECLARE_RUNNER)

enum { RESULT = MAX_FORMULA_OPERANDS, REGISTER_BYTES = REGISTER_PITCH * sizeof(float) };

typedef struct {
    const char *name;
    opcode code;
    int count;
    unsigned constants;
} step_form;

typedef struct {
    opcode inner, outer;
    int inner_count, position;
} fusion;

#define LIST_FUSION(name, inner, inner_count, outer, position) \
    [OP_##name] = {OP_##inner, OP_##outer, inner_count, position},
static const fusion fusions[OP_NOTHING] = {EACH_FUSION(LIST_FUSION)};

/* One formula at a time. There is room for MAX_FORMULA_OPERANDS words after each operand. */
static uint32_t evaluated(opcode code, const uint32_t *operands) {
    if (code < FORMULA_COUNT) {
        return evaluate_formula(code, operands);
    }
    const fusion how = fusions[code];
    uint32_t outer[2 * MAX_FORMULA_OPERANDS] = {0};
    for (int i = 0; i < MAX_FORMULA_OPERANDS; i++) {
        outer[i] = i == how.position ? evaluated(how.inner, operands)
                                     : operands[how.inner_count + i - (i > how.position)];
    }
    return evaluated(how.outer, outer);
}

static uint32_t random_word(random_source *random, bool may_be_odd) {
    static const float odd[] = {0, -0.0f, 1, -1, -2.5f, 1e-40f, 1e38f, INFINITY, -INFINITY, NAN};
    return word_of_float(may_be_odd && random_int(random, 0, 9) == 0
                             ? odd[random_int(random, 0, (int)COUNT_OF(odd) - 1)]
                             : (float)random_range(random, 0.01, 2));
}

static void try_step(const step_form *form, plan_runner *runner, int lane_count, bool may_be_odd) {
    static _Alignas(64) uint32_t registers[RESULT + 1][REGISTER_PITCH];
    random_source random = {(uint64_t)form->code << 8 | form->constants};
    uint32_t steps[3 + MAX_FORMULA_OPERANDS] = {
        step_kind_of(form->code, form->constants) | form->constants << 16, RESULT * REGISTER_BYTES};
    for (int i = 0; i < form->count; i++) {
        const bool is_fixed = form->constants >> i & 1;
        steps[2 + i] = is_fixed ? random_word(&random, may_be_odd) : (uint32_t)i * REGISTER_BYTES;
        for (int lane = 0; lane < REGISTER_LANES; lane++) {
            registers[i][lane] = is_fixed ? steps[2 + i] : random_word(&random, may_be_odd);
        }
    }
    steps[2 + form->count] = STEP_STOP;
    assert_true(runner(&(shader_plan){.steps = steps}, (float *)registers, lane_count, NULL));
    for (int lane = 0; lane < lane_count; lane++) {
        uint32_t operands[2 * MAX_FORMULA_OPERANDS] = {0};
        for (int i = 0; i < form->count; i++) {
            operands[i] = registers[i][lane];
        }
        if (!are_same_words(registers[RESULT][lane], evaluated(form->code, operands))) {
            fail_msg("%s with constants %u is wrong in lane %d", form->name, form->constants, lane);
        }
    }
}

static void try_on_every_isa(step_form form) {
#define TRY_ON(isa)                                             \
    if (cpu_runs(#isa)) {                                       \
        try_step(&form, run_plan_##isa, REGISTER_LANES, false); \
        try_step(&form, run_plan_##isa, 75, true);              \
    }
    EACH_ISA(TRY_ON)
}

static void each_step_is_its_formulas(void **state) {
    (void)state;
#define LIST_FAST(name, count, constants) {#name, OP_##name, count, constants},
#define LIST_PLAIN(name, count, cost, formula) {#name, OP_##name, count, 0},
    static const step_form fast[] = {EACH_FAST_STEP(LIST_FAST)};
    static const step_form plain[] = {EACH_FORMULA(LIST_PLAIN)};
    for (size_t i = 0; i < COUNT_OF(fast); i++) {
        try_on_every_isa(fast[i]);
    }
    for (size_t i = 0; i < COUNT_OF(plain); i++) {
        step_form form = plain[i];
        for (; form.constants + 1 < 1U << form.count; form.constants++) {
            try_on_every_isa(form);
        }
    }
}

/* Each line reads the last one, and inputs or constants. */
static void write_chain(random_source *random, int length, char *text, size_t size) {
    static const char *const forms[] = {"@ + ?",
                                        "? + @",
                                        "@ * ?",
                                        "? * @",
                                        "? - @",
                                        "@ / ?",
                                        "? / @",
                                        "(a.w * 0.7) / @",
                                        "fract(@)",
                                        "max(@, ?)",
                                        "min(@, ?)",
                                        "clamp(@, 0.0, 1.0)",
                                        "fma(@, ?, ?)",
                                        "fma(?, @, ?)",
                                        "fma(?, ?, @)",
                                        "fma(@, ?, a.w * 0.7)",
                                        "mix(?, ?, @)",
                                        "pow(1.0 - @, 5.0)",
                                        "fma(?, @, a.w * 0.7)",
                                        "@ < 0.5 ? 2.0 : 3.0"};
    static const char *const others[] = {"a.x", "a.y", "a.z", "0.3", "1.7", "-0.6"};
    size_t used = 0;
    for (int line = 0; line < length; line++) {
        used += (size_t)snprintf(text + used, size - used, "v = kept[%d] = ", line);
        const char *form = forms[random_int(random, 0, (int)COUNT_OF(forms) - 1)];
        const bool selects = strchr(form, ':');
        for (; *form; form++) {
            const char *part = *form == '@'               ? "v"
                               : *form == '?' && !selects ? others[random_int(random, 0, 5)]
                                                          : NULL;
            used += (size_t)(part ? snprintf(text + used, size - used, "%s", part)
                                  : snprintf(text + used, size - used, "%c", *form));
        }
        used += (size_t)snprintf(text + used, size - used, "; %s",
                                 line % 4 == 3 ? "sum ^= floatBitsToInt(v); v = b.x;" : "");
    }
}

/* A value that is an output cannot be fused into its user. */
static void fusing_changes_no_bit(void **state) {
    (void)state;
    enum { LENGTH = 48, PROGRAMS = 60 };
    random_source random = {1};
    for (int i = 0; i < PROGRAMS; i++) {
        char chain[64 * LENGTH];
        write_chain(&random, LENGTH, chain, sizeof chain);
        rig *test = rig_of_fragment("layout(location = 1) out vec4 all[%d];"
                                    "void main() { float kept[%d], v = b.x; int sum = 0; %s"
                                    "color = vec4(sum & 0xffff, sum >> 16, 0, 0);"
                                    "for (int i = 0; i < %d; i++) all[i / 4][i %% 4] = kept[i]; }",
                                    LENGTH / 4, LENGTH, chain, LENGTH);
        for (int word = 0; word < 5 * REGISTER_LANES; word++) {
            rig_set_input(test, word % 5, word / 5, (float)random_range(&random, -2, 2));
        }
        assert_true(rig_run(test));
        uint32_t apart[2][REGISTER_LANES];
        memcpy(apart, test->outputs[FRAGMENT_COLOR], sizeof apart);
        for (int word = FRAGMENT_COLOR + 4; word < RIG_WORDS; word++) {
            test->is_unwanted[word] = true;
        }
        assert_true(rig_run(test));
        assert_memory_equal(apart, test->outputs[FRAGMENT_COLOR], sizeof apart);
        rig_free(test);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_step_is_its_formulas),
                                       cmocka_unit_test(fusing_changes_no_bit)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
