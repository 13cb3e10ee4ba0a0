/* Each short way keeps every result, but that a zero may change its sign, and that a product with
 * a constant zero is zero, even of an infinity or a NaN. */
#include "shader/planning/planning.h"

#include <math.h>

/* NaN, which equals nothing, unless it is a constant. */
static float number_at(const builder *build, value_id at) {
    return is_constant(&build->list, at) ? float_of_word(build->list.operations[at].immediate)
                                         : NAN;
}

static bool is_number(const builder *build, value_id at) {
    return !isnan(number_at(build, at));
}

static value_id negated(builder *build, value_id at) {
    return emit1(build, OP_NEGATE, at);
}

static value_id simple2(builder *build, opcode code, value_id a, value_id b) {
    return emit_simplified(build, code, (value_id[]){a, b}, 2);
}

static value_id simple3(builder *build, opcode code, value_id a, value_id b, value_id c) {
    return emit_simplified(build, code, (value_id[]){a, b, c}, 3);
}

static value_id before_negation(const builder *build, value_id at) {
    return code_of(&build->list, at) == OP_NEGATE ? operands_of(&build->list, at)[0] : NO_VALUE;
}

static value_id simplify_add(builder *build, value_id a, value_id b) {
    if (number_at(build, b) == 0) {
        return a;
    }
    if (before_negation(build, b)) {
        return emit2(build, OP_SUBTRACT, a, before_negation(build, b));
    }
    return before_negation(build, a) ? emit2(build, OP_SUBTRACT, b, before_negation(build, a))
                                     : NO_VALUE;
}

static value_id simplify_multiply(builder *build, value_id a, value_id b) {
    const float factor = number_at(build, b);
    if (factor == 0 || factor == 1) {
        return factor == 0 ? b : a;
    }
    if (is_number(build, b) && before_negation(build, a)) {
        return simple2(build, OP_MULTIPLY, before_negation(build, a), negated(build, b));
    }
    return factor == -1 ? negated(build, a) : NO_VALUE;
}

static value_id simplify_divide(builder *build, value_id a, value_id b) {
    const float divisor = number_at(build, b);
    const bool is_power_of_two = (word_of_float(divisor) & 0x7fffff) == 0;
    return is_power_of_two && isnormal(divisor) && isnormal(1 / divisor)
               ? simple2(build, OP_MULTIPLY, a, emit_float(build, 1 / divisor))
               : NO_VALUE;
}

static value_id simplify_mad(builder *build, value_id a, value_id b, value_id c) {
    const float factor = number_at(build, b);
    const float product = number_at(build, a) * factor;
    if (factor == 0) {
        return c;
    }
    if (fabsf(factor) == 1 || (double)product == (double)number_at(build, a) * (double)factor) {
        return simple2(build, OP_ADD, simple2(build, OP_MULTIPLY, a, b), c);
    }
    if (number_at(build, c) == 0) {
        return simple2(build, OP_MULTIPLY, a, b);
    }
    if (before_negation(build, a)) {
        return simple3(build, OP_MINUS_MAD, before_negation(build, a), b, c);
    }
    return before_negation(build, b) ? emit3(build, OP_MINUS_MAD, a, before_negation(build, b), c)
                                     : NO_VALUE;
}

static value_id simplify_mad_minus(builder *build, value_id a, value_id b, value_id c) {
    const float factor = number_at(build, b);
    if (is_number(build, c) || factor == 0 || fabsf(factor) == 1) {
        return simple3(build, OP_MAD, a, b, negated(build, c));
    }
    return NO_VALUE;
}

static value_id simplify_mix(builder *build, value_id a, value_id b, value_id share) {
    const float number = number_at(build, share);
    if (number == 0 || number == 1) {
        return number == 0 ? a : b;
    }
    return number_at(build, a) == 0 ? simple2(build, OP_MULTIPLY, share, b) : NO_VALUE;
}

static value_id simplify_smoothstep(builder *build, value_id low, value_id high, value_id x) {
    if (!is_number(build, low) || !is_number(build, high)) {
        return NO_VALUE;
    }
    const float scale = 1 / (number_at(build, high) - number_at(build, low));
    return emit3(build, OP_EASE, x, low, emit_float(build, scale));
}

static value_id simplify_pair(builder *build, opcode code, value_id a, value_id b) {
    const bool has_number = is_number(build, b);
    switch (code) {
    case OP_ADD:
        return simplify_add(build, a, b);
    case OP_SUBTRACT:
        if (has_number || before_negation(build, b)) {
            return simple2(build, OP_ADD, a, negated(build, b));
        }
        return number_at(build, a) == 0 ? negated(build, b) : NO_VALUE;
    case OP_MULTIPLY:
        return simplify_multiply(build, a, b);
    case OP_DIVIDE:
        return simplify_divide(build, a, b);
    case OP_MIN:
        return has_number ? emit2(build, OP_AT_MOST_NUMBER, a, b) : NO_VALUE;
    case OP_MAX:
        return has_number ? emit2(build, OP_AT_LEAST_NUMBER, a, b) : NO_VALUE;
    case OP_MOD:
        return number_at(build, b) == 1 ? emit1(build, OP_FRACT, a) : NO_VALUE;
    default:
        return NO_VALUE;
    }
}

static value_id simplify_triple(builder *build, opcode code, value_id a, value_id b, value_id c) {
    switch (code) {
    case OP_MAD:
        return simplify_mad(build, a, b, c);
    case OP_MAD_MINUS:
        return simplify_mad_minus(build, a, b, c);
    case OP_MINUS_MAD:
        return is_number(build, b) ? simple3(build, OP_MAD, a, negated(build, b), c) : NO_VALUE;
    case OP_MIX:
        return simplify_mix(build, a, b, c);
    case OP_SMOOTHSTEP:
        return simplify_smoothstep(build, a, b, c);
    case OP_CLAMP:
        return is_number(build, b) && is_number(build, c)
                   ? emit3(build, OP_BETWEEN_NUMBERS, a, b, c)
                   : NO_VALUE;
    default:
        return NO_VALUE;
    }
}

bool first_two_commute(opcode code) {
    static const bool commutes[OPCODE_COUNT] = {
        [OP_ADD] = true,       [OP_MULTIPLY] = true,     [OP_MAD] = true,
        [OP_MAD_MINUS] = true, [OP_MINUS_MAD] = true,    [OP_MIN] = true,
        [OP_MAX] = true,       [OP_EQUAL] = true,        [OP_INT_ADD] = true,
        [OP_AND] = true,       [OP_INT_MULTIPLY] = true, [OP_INT_EQUAL] = true};
    return commutes[code];
}

value_id emit_simplified(builder *build, opcode code, const value_id *operands, int count) {
    int constant_count = 0;
    value_id in[MAX_FORMULA_OPERANDS] = {0};
    for (int i = 0; i < count; i++) {
        in[i] = operands[i];
        constant_count += is_constant(&build->list, in[i]);
    }
    value_id simpler = NO_VALUE;
    if (constant_count < count && count > 1) {
        if (first_two_commute(code) && is_constant(&build->list, in[0]) &&
            (!is_constant(&build->list, in[1]) || number_at(build, in[0]) == 0)) {
            in[0] = operands[1];
            in[1] = operands[0];
        }
        simpler = count == 2 ? simplify_pair(build, code, in[0], in[1])
                             : simplify_triple(build, code, in[0], in[1], in[2]);
    }
    return simpler ? simpler : emit(build, code, 0, in, count);
}
