/* Adds to each operation the error that Vulkan's table of precisions allows it. */
#include "shader/planning/planning.h"

#include "shader/program/expressions.h"

#include <math.h>

typedef struct {
    builder *build;
    const shader_errors *errors;
} erring;

static value_id seed_for(const erring *in, opcode code) {
    const uint32_t seed = in->errors->seed;
    return emit_word(in->build, seed ? (seed * 0x9e3779b1 + code * 0x85ebca6b) | 1 : 0);
}

static value_id stray(const erring *in, opcode code, value_id exact, value_id ulps,
                      value_id absolute) {
    builder *build = in->build;
    const bool is_opposed = code == OP_COS && in->errors->opposes_cosine;
    const value_id operands[] = {exact, ulps, absolute,
                                 FLOAT(is_opposed ? -in->errors->size : in->errors->size),
                                 seed_for(in, code)};
    return emit(build, OP_STRAY, 0, operands, 5);
}

static value_id stray_by_ulps(const erring *in, opcode code, value_id exact, float ulps) {
    return stray(in, code, exact, emit_float(in->build, ulps), emit_float(in->build, 0));
}

static bool is_number(const builder *build, value_id at, float number) {
    return is_constant(&build->list, at) &&
           float_of_word(build->list.operations[at].immediate) == number;
}

static value_id stray_mad(const erring *in, value_id a, value_id b, value_id c) {
    builder *build = in->build;
    const value_id operands[] = {a, b, c, FLOAT(in->errors->size), seed_for(in, OP_MAD)};
    const bool is_exact =
        is_number(build, a, 0) || is_number(build, b, 0) ||
        (is_number(build, c, 0) && (is_number(build, a, 1) || is_number(build, b, 1)));
    return is_exact ? emit_simplified(build, OP_MAD, operands, 3)
                    : emit(build, OP_STRAY_MAD, 0, operands, 5);
}

/* NO_VALUE for an operation of another kind. */
static value_id stray_sum(const erring *in, opcode code, const value_id *x) {
    builder *build = in->build;
    switch (code) {
    case OP_ADD:
        return is_number(build, x[0], 0) ? x[1] : stray_mad(in, x[0], FLOAT(1), x[1]);
    case OP_SUBTRACT:
        return stray_mad(in, x[0], FLOAT(1), OP1(NEGATE, x[1]));
    case OP_MULTIPLY:
        return stray_mad(in, x[0], x[1], FLOAT(0));
    case OP_MAD:
        return stray_mad(in, x[0], x[1], x[2]);
    case OP_MAD_MINUS:
        return stray_mad(in, x[0], x[1], OP1(NEGATE, x[2]));
    case OP_MINUS_MAD:
        return stray_mad(in, OP1(NEGATE, x[0]), x[1], x[2]);
    case OP_MIX:
        return is_number(build, x[2], 1)
                   ? x[1]
                   : stray_mad(in, x[2], x[1], stray_mad(in, OP1(NEGATE, x[2]), x[0], x[0]));
    default:
        return NO_VALUE;
    }
}

static value_id stray_quotient(const erring *in, value_id a, value_id b) {
    const operation_list *list = &in->build->list;
    const bool is_exact = is_constant(list, b) && (list->operations[b].immediate & 0x7fffff) == 0;
    const value_id exact = emit_simplified(in->build, OP_DIVIDE, (value_id[]){a, b}, 2);
    return is_exact ? exact : stray_by_ulps(in, OP_DIVIDE, exact, 2.5f);
}

/* Far from zero few counts of turns are left, and so a sine hash has few values. */
static value_id stray_sine(const erring *in, opcode code, value_id angle, value_id exact) {
    builder *build = in->build;
    if (in->errors->rounds_turns) {
        const value_id turns = OP1(FRACT, OP2(MULTIPLY, angle, FLOAT(0.15915494f)));
        const value_id reduced = OP2(MULTIPLY, turns, FLOAT(6.2831853f));
        return stray(in, code, emit_simplified(build, code, &reduced, 1), FLOAT(0),
                     FLOAT(0x1p-11f));
    }
    return stray(in, code, exact, FLOAT(0),
                 OP3(MAD, OP1(ABS, angle), FLOAT(0x1p-23f), FLOAT(0x1p-11f)));
}

static value_id with_error(const erring *in, opcode code, const value_id *x, int count) {
    builder *build = in->build;
    const value_id sum = in->errors->size != 0 && in->errors->seed && !in->errors->spares_sums
                             ? stray_sum(in, code, x)
                             : NO_VALUE;
    if (sum) {
        return sum;
    }
    const value_id exact = emit_simplified(build, code, x, count);
    switch (in->errors->size != 0 ? code : OP_NOTHING) {
    case OP_DIVIDE:
        return stray_quotient(in, x[0], x[1]);
    case OP_MOD:
        return with_error(in, OP_MINUS_MAD,
                          (value_id[]){x[1], OP1(FLOOR, stray_quotient(in, x[0], x[1])), x[0]}, 3);
    case OP_SMOOTHSTEP:
        return OP3(EASE, stray_quotient(in, OP2(SUBTRACT, x[2], x[0]), OP2(SUBTRACT, x[1], x[0])),
                   FLOAT(0), FLOAT(1));
    case OP_SQRT:
        return stray_by_ulps(in, code, exact, 3);
    case OP_INVERSE_SQRT:
        return stray_by_ulps(in, code, exact, 2);
    case OP_SIN:
    case OP_COS:
        return stray_sine(in, code, x[0], exact);
    case OP_ATAN:
        return stray_by_ulps(in, code, exact, 4096);
    case OP_EXP2:
        return stray(in, code, exact, OP3(MAD, OP1(ABS, x[0]), FLOAT(2), FLOAT(3)), FLOAT(0));
    case OP_LOG2:
        return stray(in, code, exact, FLOAT(3), FLOAT(0x1p-21f));
    case OP_POW:
        return with_error(in, OP_EXP2,
                          (value_id[]){OP2(MULTIPLY, with_error(in, OP_LOG2, x, 1), x[1])}, 1);
    default:
        return exact;
    }
}

/* Interpolation errs by an ulp, even where all the arithmetic after it is exact. That tells only
 * far out; nearer in, it would flip a constant that lies on a texel's edge, as no GPU does. */
value_id emit_stray_place(builder *build, const shader_errors *errors, value_id place) {
    if (errors->size == 0 || !errors->seed || errors->spares_sums ||
        is_constant(&build->list, place)) {
        return place;
    }
    const value_id ulps = OP3(SELECT, OP2(LESS, OP1(ABS, place), FLOAT(256)), FLOAT(0), FLOAT(1));
    return stray(&(erring){build, errors}, OP_LOOKUP, place, ulps, FLOAT(0));
}

value_id emit_undefined(builder *build, const shader_errors *errors) {
    return FLOAT(errors->undefined == UNDEFINED_AS_NAN
                     ? NAN
                     : (float)(errors->undefined == UNDEFINED_AS_OTHER));
}

/* NO_VALUE if every argument has a result. */
static value_id is_undefined(builder *build, opcode code, const value_id *x) {
    switch (code) {
    case OP_SQRT:
    case OP_LOG2:
        return OP2(LESS, x[0], FLOAT(0));
    case OP_INVERSE_SQRT:
        return OP2(AT_MOST, x[0], FLOAT(0));
    case OP_POW:
        return OP3(SELECT, OP2(LESS, FLOAT(0), x[1]), OP2(LESS, x[0], FLOAT(0)),
                   OP2(AT_MOST, x[0], FLOAT(0)));
    case OP_ATAN:
        return OP2(AND, OP2(EQUAL, x[0], FLOAT(0)), OP2(EQUAL, x[1], FLOAT(0)));
    default:
        return NO_VALUE;
    }
}

value_id where_defined(builder *build, const shader_errors *errors, opcode code, const value_id *x,
                       value_id result) {
    const value_id is_lost = errors->undefined ? is_undefined(build, code, x) : NO_VALUE;
    if (!is_lost) {
        return result;
    }
    value_id other = emit_undefined(build, errors);
    if (errors->undefined == UNDEFINED_AS_OTHER) {
        const int count = code == OP_POW || code == OP_ATAN ? 2 : 1;
        const value_id mirrored =
            emit(build, code, 0, (value_id[]){OP1(ABS, x[0]), x[count - 1]}, count);
        other = OP3(SELECT, OP2(LESS, x[0], FLOAT(0)), mirrored, other);
    }
    return OP3(SELECT, is_lost, other, result);
}

value_id as_half(builder *build, value_id x) {
    return code_of(&build->list, x) == OP_FROM_HALF ? x : OP1(FROM_HALF, OP1(TO_HALF, x));
}

value_id emit_with_errors(builder *build, const shader_errors *errors, opcode code,
                          const value_id *operands, int count) {
    return where_defined(build, errors, code, operands,
                         with_error(&(erring){build, errors}, code, operands, count));
}
