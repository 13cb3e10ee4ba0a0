#include "shader/run.h"

#include "base/maths.h"
#include "base/scratch.h"
#include "shader/planning/steps.h"
#include "shader/program/formulas.h"
#include "shader/shader_limits.h"

/* The fast steps work on whole chunks, so the inputs are padded to one. */
enum { VECTOR = sizeof(vfloat), CHUNK = LANES == 16 ? 4 * VECTOR : 128 };

typedef struct {
    int lane_count, turns_left;
    const shader_textures *textures;
} batch;

/* Each returns the next step, or null. `size` is in bytes. */
#define STEP(name) \
    static const uint32_t *name(const uint32_t *step, char *registers, size_t size, batch *lanes)
typedef const uint32_t *step_function(const uint32_t *, char *, size_t, batch *);
typedef vfloat formula_function(const vfloat *operands);

INLINE vfloat splat_word(uint32_t word) {
    return (vfloat)splat_int((int32_t)word);
}

INLINE const uint32_t *run_fast(const uint32_t *step, char *registers, size_t size,
                                formula_function *formula, int count, unsigned constants) {
    vfloat operands[MAX_FORMULA_OPERANDS];
    const char *from[MAX_FORMULA_OPERANDS];
    UNROLLED for (int i = 0; i < count; i++) {
        operands[i] = splat_word(step[2 + i]);
        from[i] = constants >> i & 1 ? registers : registers + step[2 + i];
    }
    char *to = registers + step[1];
    const char *end = to + size;
    do {
        SHORT_LOOP for (size_t at = 0; at < CHUNK; at += VECTOR) {
            UNROLLED for (int i = 0; i < count; i++) {
                operands[i] = constants >> i & 1 ? operands[i] : load(from[i] + at);
            }
            store(to + at, formula(operands));
        }
        /* Hidden from the compiler, which would use one index for all: an indexed address costs a
         * micro-operation more, and keeps a store off its own port. */
        UNROLLED for (int i = 0; i < count; i++) {
            if (!(constants >> i & 1)) {
                from[i] += CHUNK;
                __asm__("" : "+r"(from[i]));
            }
        }
        to += CHUNK;
        __asm__("" : "+r"(to));
    } while (to < end);
    return step + 2 + count;
}

/* A cheap formula is unrolled, and so has its constants laid out as a chunk. */
INLINE const uint32_t *run_general(const uint32_t *step, char *registers, size_t size,
                                   formula_function *formula, int count, bool is_cheap) {
    const size_t turn = is_cheap ? CHUNK : VECTOR;
    vfloat constants[MAX_FORMULA_OPERANDS][CHUNK / VECTOR];
    const char *from[MAX_FORMULA_OPERANDS];
    size_t stride[MAX_FORMULA_OPERANDS];
    UNROLLED for (int i = 0; i < count; i++) {
        /* One constant alone is always folded or copied by a fast step. */
        const bool is_fixed = count > 1 && (step[0] >> (16 + i) & 1);
        UNROLLED for (size_t at = 0; at < turn; at += VECTOR) {
            constants[i][at / VECTOR] = splat_word(step[2 + i]);
        }
        from[i] = is_fixed ? (const char *)constants[i] : registers + step[2 + i];
        stride[i] = is_fixed ? 0 : turn;
    }
    char *to = registers + step[1];
    for (const char *end = to + size; to < end; to += turn) {
        SHORT_LOOP for (size_t at = 0; at < turn; at += VECTOR) {
            vfloat operands[MAX_FORMULA_OPERANDS];
            UNROLLED for (int i = 0; i < count; i++) {
                operands[i] = load(from[i] + at);
            }
            store(to + at, formula(operands));
        }
        UNROLLED for (int i = 0; i < count; i++) {
            from[i] += stride[i];
        }
    }
    return step + 2 + count;
}

#define GENERAL_STEP(name, count, cost, formula)                         \
    STEP(general_##name) {                                               \
        (void)lanes;                                                     \
        return run_general(step, registers, size, formula_##name, count, \
                           LANES > 4 && (cost) <= 2);                    \
    }
EACH_FORMULA(GENERAL_STEP)

#define FAST_STEP(name, count, constants)                                         \
    STEP(fast_##name##_##constants) {                                             \
        (void)lanes;                                                              \
        return run_fast(step, registers, size, formula_##name, count, constants); \
    }
EACH_FAST_STEP(FAST_STEP)

/* It takes every operand for a normal number, and starts again if one was not. */
STEP(invert_roots) {
    char *to = registers + step[1];
    const char *from = registers + step[2];
    vint highest = splat_int(INT32_MIN);
    for (const char *end = to + size; to < end; to += CHUNK, from += CHUNK) {
        SHORT_LOOP for (size_t at = 0; at < CHUNK; at += VECTOR) {
            highest = int_max(highest, rank_of_normal(load(from + at)));
            store(to + at, inverse_sqrt(load(from + at)));
        }
    }
    return all(is_normal_rank(highest)) ? step + 3
                                        : general_INVERSE_SQRT(step, registers, size, lanes);
}

INLINE vfloat scaled_power_of_two(const vfloat *operands) {
    return any_exp2(operands[0] * operands[1]);
}

/* In one loop, its chain of steps would be too long for the processor to overlap. */
STEP(raise_to_constant) {
    general_LOG2(step, registers, size, lanes);
    run_fast((uint32_t[]){0, step[1], step[1], step[3]}, registers, size, scaled_power_of_two, 2,
             2);
    return step + 4;
}

STEP(pick) {
    (void)lanes;
    const int length = (int)step[3];
    for (size_t at = 0; at < size; at += sizeof(float)) {
        const int index = *(const unaligned_int *)(registers + step[2] + at);
        const uint32_t *element =
            step + 4 + (size_t)2 * (size_t)max_int(0, min_int(index, length - 1));
        const void *from = element[0] ? (const void *)&element[1] : registers + element[1] + at;
        *(unaligned_int *)(registers + step[1] + at) = *(const unaligned_int *)from;
    }
    return step + 4 + (size_t)2 * (size_t)length;
}

/* Stale words in the spare lanes would change no result, but as subnormals they are slow. */
INLINE void pad(char *lanes, int lane_count, size_t size) {
    const size_t filled = round_up((size_t)lane_count * sizeof(float), VECTOR);
    for (size_t at = filled; at < size; at += VECTOR) {
        store(lanes + at, load(lanes));
    }
}

INLINE float *register_at(char *registers, uint32_t place) {
    return place == NO_REGISTER ? NULL : (float *)(registers + place);
}

STEP(look_up) {
    const lookup_immediate what = {.word = step[1]};
    const uint32_t *operands = step + 2;
    const uint32_t *results = operands + LOOKUP_OPERAND_COUNT;
    shader_lookup lookup = {.kind = what.kind,
                            .sampler = what.sampler,
                            .lane_count = lanes->lane_count,
                            .level = register_at(registers, operands[LOOKUP_LEVEL]),
                            .reference = register_at(registers, operands[LOOKUP_REFERENCE]),
                            .gathered_channel = what.gathered_channel};
    for (int i = 0; i < 4; i++) {
        lookup.coordinates[i] = register_at(registers, operands[LOOKUP_COORDINATES + i]);
        lookup.results[i] = register_at(registers, results[i]);
    }
    for (int i = 0; i < 3; i++) {
        lookup.step_x[i] = register_at(registers, operands[LOOKUP_STEPS_X + i]);
        lookup.step_y[i] = register_at(registers, operands[LOOKUP_STEPS_Y + i]);
        lookup.offset[i] = (int32_t)operands[LOOKUP_OFFSETS + i];
    }
    lanes->textures->look_up(lanes->textures->textures, &lookup);
    for (int i = 0; i < 4; i++) {
        if (results[i] != NO_REGISTER) {
            pad(registers + results[i], lanes->lane_count, size);
        }
    }
    return results + 4;
}

STEP(note) {
    (void)size;
    const shader_note *written;
    memcpy(&written, step + 1, sizeof(const void *));
    if (lanes->textures->take_note) {
        lanes->textures->take_note(lanes->textures->listener, written, registers + step[3],
                                   registers + step[4]);
    }
    return step + 5;
}

// NOLINTNEXTLINE(readability-non-const-parameter): every step has the same type.
STEP(reach_line) {
    (void)registers;
    (void)size;
    lanes->textures->reach_line(lanes->textures->listener, (int32_t)step[1]);
    return step + 2;
}

INLINE bool holds_anywhere(const char *condition, uint32_t flip, int lane_count) {
    for (int first = 0; first < lane_count; first += LANES, condition += VECTOR) {
        const unsigned bits = mask_bits(is_negative(load_int(condition) ^ (int32_t)flip));
        if (bits) {
            return first + __builtin_ctz(bits) < lane_count;
        }
    }
    return false;
}

STEP(skip) {
    (void)size;
    return step + (holds_anywhere(registers + step[1], step[2], lanes->lane_count) ? 4 : step[3]);
}

STEP(test_loop) {
    char *turning = registers + step[1];
    for (size_t at = 0; at < size; at += VECTOR) {
        store_int(turning + at, load_int(turning + at) & load_int(registers + step[2] + at));
    }
    return step + (holds_anywhere(turning, 0, lanes->lane_count) ? 4 : step[3]);
}

// NOLINTNEXTLINE(readability-non-const-parameter): every step has the same type.
STEP(repeat) {
    (void)registers;
    (void)size;
    if (--lanes->turns_left >= 0) {
        return step - step[1];
    }
    if (lanes->textures && lanes->textures->endless_line) {
        *lanes->textures->endless_line = (int32_t)step[2];
    }
    return NULL;
}

/* Each step gets a call of its own, whose target is the same from batch to batch. One call for all
 * is guessed wrong nearly every time, since the steps' loops fill the branch history. */
NOINLINE STEP(run_some_steps) {
#define LIST_GENERAL(name, count, cost, formula) [OP_##name] = general_##name,
#define LIST_FAST(name, count, constants) [STEP_##name##_##constants] = fast_##name##_##constants,
    static step_function *const functions[STEP_KIND_COUNT] = {[STEP_INVERSE_ROOT] = invert_roots,
                                                              [STEP_POWER] = raise_to_constant,
                                                              [STEP_PICK] = pick,
                                                              [STEP_LOOKUP] = look_up,
                                                              [STEP_NOTE] = note,
                                                              [STEP_LINE] = reach_line,
                                                              [STEP_SKIP] = skip,
                                                              [STEP_WHILE] = test_loop,
                                                              [STEP_REPEAT] = repeat,
                                                              EACH_FORMULA(LIST_GENERAL)
                                                                  EACH_FAST_STEP(LIST_FAST)};
    _Pragma("GCC unroll 256") for (int call = 0; call < 256; call++) {
        const uint32_t *before = step;
        step = functions[*step & 0xffff](step, registers, size, lanes);
        /* Each turn of a loop starts from the first call again. */
        if (RARELY((uintptr_t)step <= (uintptr_t)before || *step == STEP_STOP)) {
            break;
        }
    }
    return step;
}

bool run_plan(const shader_plan *plan, float *registers, int lane_count,
              const shader_textures *textures) {
    if (lane_count <= 0) {
        return true;
    }
    const size_t size = round_up((size_t)lane_count * sizeof(float), CHUNK);
    for (int i = 0; i < plan->input_count; i++) {
        pad((char *)(registers + (size_t)i * REGISTER_PITCH), lane_count, size);
    }
    batch lanes = {lane_count, MAX_LOOP_TURNS, textures};
    const uint32_t *step = plan->steps;
    while (step && *step != STEP_STOP) {
        step = run_some_steps(step, (char *)registers, size, &lanes);
    }
    return step != NULL;
}
