/* SPIR-V's own instructions on numbers, one component at a time. */
#include "shader/lowering/componentwise.h"

#include <math.h>

DEFINE(greater, OP2(LESS, x[1], x[0]))
DEFINE(at_least, OP2(AT_MOST, x[1], x[0]))
DEFINE(not_equal, OP1(NOT, OP2(EQUAL, x[0], x[1])))
DEFINE(less_or_greater, OP2(OR, OP2(LESS, x[0], x[1]), greater(build, x)))
DEFINE(neither_less_nor_greater, OP1(NOT, less_or_greater(build, x)))
DEFINE(not_less, OP1(NOT, OP2(LESS, x[0], x[1])))
DEFINE(not_at_most, OP1(NOT, OP2(AT_MOST, x[0], x[1])))
DEFINE(not_greater, OP1(NOT, greater(build, x)))
DEFINE(not_at_least, OP1(NOT, at_least(build, x)))
DEFINE(is_nan, OP1(NOT, OP2(EQUAL, x[0], x[0])))
DEFINE(is_infinite, OP2(EQUAL, OP1(ABS, x[0]), FLOAT(INFINITY)))
DEFINE(float_remainder, OP3(MAD, OP1(NEGATE, x[1]), OP1(TRUNCATE, OP2(DIVIDE, x[0], x[1])), x[0]))
DEFINE(round_to_half, OP1(FROM_HALF, OP1(TO_HALF, x[0])))

DEFINE(int_greater, OP2(INT_LESS, x[1], x[0]))
DEFINE(int_at_most, OP1(NOT, int_greater(build, x)))
DEFINE(int_at_least, OP1(NOT, OP2(INT_LESS, x[0], x[1])))
DEFINE(uint_greater, OP2(UINT_LESS, x[1], x[0]))
DEFINE(uint_at_most, OP1(NOT, uint_greater(build, x)))
DEFINE(uint_at_least, OP1(NOT, OP2(UINT_LESS, x[0], x[1])))
DEFINE(int_not_equal, OP1(NOT, OP2(INT_EQUAL, x[0], x[1])))
DEFINE(int_negate, OP2(INT_SUBTRACT, INT(0), x[0]))
DEFINE(int_remainder, OP2(INT_SUBTRACT, x[0], OP2(INT_MULTIPLY, OP2(INT_DIVIDE, x[0], x[1]), x[1])))
DEFINE(uint_remainder,
       OP2(INT_SUBTRACT, x[0], OP2(INT_MULTIPLY, OP2(UINT_DIVIDE, x[0], x[1]), x[1])))
DEFINE(uint_product, OP2(INT_MULTIPLY, x[0], x[1]))

/* With the divisor's sign. */
static value_id int_modulo(builder *build, const value_id *x) {
    const value_id rest = int_remainder(build, x);
    const value_id is_opposite = OP2(AND, OP2(INT_LESS, OP2(XOR, rest, x[1]), INT(0)),
                                     OP1(NOT, OP2(INT_EQUAL, rest, INT(0))));
    return OP2(INT_ADD, rest, OP2(AND, is_opposite, x[1]));
}

static const uint32_t alternate_bits[5] = {0x55555555, 0x33333333, 0x0f0f0f0f, 0x00ff00ff, 0xffff};

value_id count_ones(builder *build, const value_id *x) {
    value_id sums = x[0];
    for (int i = 0; i < 5; i++) {
        const value_id mask = emit_word(build, alternate_bits[i]);
        sums =
            OP2(INT_ADD, OP2(AND, sums, mask), OP2(AND, OP2(SHIFT_RIGHT, sums, INT(1 << i)), mask));
    }
    return sums;
}

static value_id reverse_bits(builder *build, const value_id *x) {
    value_id bits = x[0];
    for (int i = 0; i < 5; i++) {
        const value_id mask = emit_word(build, alternate_bits[i]);
        bits = OP2(OR, OP2(SHIFT_LEFT, OP2(AND, bits, mask), INT(1 << i)),
                   OP2(AND, OP2(SHIFT_RIGHT, bits, INT(1 << i)), mask));
    }
    return bits;
}

static value_id low_bits(builder *build, value_id count) {
    return OP2(OR, OP1(NOT, OP2(SHIFT_LEFT, INT(-1), count)), OP2(INT_LESS, INT(31), count));
}

DEFINE(extract_unsigned, OP2(AND, OP2(SHIFT_RIGHT, x[0], x[1]), low_bits(build, x[2])))

static value_id extract_signed(builder *build, const value_id *x) {
    const value_id spare = OP2(INT_SUBTRACT, INT(32), x[2]);
    return OP2(SHIFT_SIGNED, OP2(SHIFT_LEFT, extract_unsigned(build, x), spare), spare);
}

static value_id insert_bits(builder *build, const value_id *x) {
    const value_id mask = OP2(SHIFT_LEFT, low_bits(build, x[3]), x[2]);
    return OP2(OR, OP2(AND, x[0], OP1(NOT, mask)), OP2(AND, OP2(SHIFT_LEFT, x[1], x[2]), mask));
}

static value_id uint_product_high(builder *build, const value_id *x) {
    value_id halves[2][2];
    for (int i = 0; i < 2; i++) {
        halves[i][0] = OP2(AND, x[i], INT(0xffff));
        halves[i][1] = OP2(SHIFT_RIGHT, x[i], INT(16));
    }
    const value_id low = OP2(SHIFT_RIGHT, OP2(INT_MULTIPLY, halves[0][0], halves[1][0]), INT(16));
    const value_id first = OP2(INT_ADD, OP2(INT_MULTIPLY, halves[0][1], halves[1][0]), low);
    const value_id second =
        OP2(INT_ADD, OP2(INT_MULTIPLY, halves[0][0], halves[1][1]), OP2(AND, first, INT(0xffff)));
    const value_id carries =
        OP2(INT_ADD, OP2(SHIFT_RIGHT, first, INT(16)), OP2(SHIFT_RIGHT, second, INT(16)));
    return OP2(INT_ADD, OP2(INT_MULTIPLY, halves[0][1], halves[1][1]), carries);
}

static value_id int_product_high(builder *build, const value_id *x) {
    const value_id excess = OP2(INT_ADD, OP2(AND, OP2(INT_LESS, x[0], INT(0)), x[1]),
                                OP2(AND, OP2(INT_LESS, x[1], INT(0)), x[0]));
    return OP2(INT_SUBTRACT, uint_product_high(build, x), excess);
}

DEFINE(uint_sum, OP2(INT_ADD, x[0], x[1]))
DEFINE(carry, OP2(AND, OP2(UINT_LESS, uint_sum(build, x), x[0]), INT(1)))
DEFINE(uint_difference, OP2(INT_SUBTRACT, x[0], x[1]))
DEFINE(borrow, OP2(AND, OP2(UINT_LESS, x[0], x[1]), INT(1)))

static const componentwise instructions[] = {
    [SpvOpConvertFToU] = {1, OP_TO_UINT, NULL},
    [SpvOpConvertFToS] = {1, OP_TO_INT, NULL},
    [SpvOpConvertSToF] = {1, OP_FROM_INT, NULL},
    [SpvOpConvertUToF] = {1, OP_FROM_UINT, NULL},
    [SpvOpQuantizeToF16] = {1, .function = round_to_half},
    [SpvOpSNegate] = {1, .function = int_negate},
    [SpvOpFNegate] = {1, OP_NEGATE, NULL},
    [SpvOpIAdd] = {2, OP_INT_ADD, NULL},
    [SpvOpFAdd] = {2, OP_ADD, NULL},
    [SpvOpISub] = {2, OP_INT_SUBTRACT, NULL},
    [SpvOpFSub] = {2, OP_SUBTRACT, NULL},
    [SpvOpIMul] = {2, OP_INT_MULTIPLY, NULL},
    [SpvOpFMul] = {2, OP_MULTIPLY, NULL},
    [SpvOpUDiv] = {2, OP_UINT_DIVIDE, NULL},
    [SpvOpSDiv] = {2, OP_INT_DIVIDE, NULL},
    [SpvOpFDiv] = {2, OP_DIVIDE, NULL},
    [SpvOpUMod] = {2, .function = uint_remainder},
    [SpvOpSRem] = {2, .function = int_remainder},
    [SpvOpSMod] = {2, .function = int_modulo},
    [SpvOpFRem] = {2, .function = float_remainder},
    [SpvOpFMod] = {2, OP_MOD, NULL},
    [SpvOpVectorTimesScalar] = {2, OP_MULTIPLY, NULL},
    [SpvOpMatrixTimesScalar] = {2, OP_MULTIPLY, NULL},
    [SpvOpIsNan] = {1, .function = is_nan},
    [SpvOpIsInf] = {1, .function = is_infinite},
    [SpvOpLogicalEqual] = {2, OP_INT_EQUAL, NULL},
    [SpvOpLogicalNotEqual] = {2, OP_XOR, NULL},
    [SpvOpLogicalOr] = {2, OP_OR, NULL},
    [SpvOpLogicalAnd] = {2, OP_AND, NULL},
    [SpvOpLogicalNot] = {1, OP_NOT, NULL},
    [SpvOpSelect] = {3, OP_SELECT, NULL},
    [SpvOpIEqual] = {2, OP_INT_EQUAL, NULL},
    [SpvOpINotEqual] = {2, .function = int_not_equal},
    [SpvOpUGreaterThan] = {2, .function = uint_greater},
    [SpvOpSGreaterThan] = {2, .function = int_greater},
    [SpvOpUGreaterThanEqual] = {2, .function = uint_at_least},
    [SpvOpSGreaterThanEqual] = {2, .function = int_at_least},
    [SpvOpULessThan] = {2, OP_UINT_LESS, NULL},
    [SpvOpSLessThan] = {2, OP_INT_LESS, NULL},
    [SpvOpULessThanEqual] = {2, .function = uint_at_most},
    [SpvOpSLessThanEqual] = {2, .function = int_at_most},
    [SpvOpFOrdEqual] = {2, OP_EQUAL, NULL},
    [SpvOpFUnordEqual] = {2, .function = neither_less_nor_greater},
    [SpvOpFOrdNotEqual] = {2, .function = less_or_greater},
    [SpvOpFUnordNotEqual] = {2, .function = not_equal},
    [SpvOpFOrdLessThan] = {2, OP_LESS, NULL},
    [SpvOpFUnordLessThan] = {2, .function = not_at_least},
    [SpvOpFOrdGreaterThan] = {2, .function = greater},
    [SpvOpFUnordGreaterThan] = {2, .function = not_at_most},
    [SpvOpFOrdLessThanEqual] = {2, OP_AT_MOST, NULL},
    [SpvOpFUnordLessThanEqual] = {2, .function = not_greater},
    [SpvOpFOrdGreaterThanEqual] = {2, .function = at_least},
    [SpvOpFUnordGreaterThanEqual] = {2, .function = not_less},
    [SpvOpShiftRightLogical] = {2, OP_SHIFT_RIGHT, NULL},
    [SpvOpShiftRightArithmetic] = {2, OP_SHIFT_SIGNED, NULL},
    [SpvOpShiftLeftLogical] = {2, OP_SHIFT_LEFT, NULL},
    [SpvOpBitwiseOr] = {2, OP_OR, NULL},
    [SpvOpBitwiseXor] = {2, OP_XOR, NULL},
    [SpvOpBitwiseAnd] = {2, OP_AND, NULL},
    [SpvOpNot] = {1, OP_NOT, NULL},
    [SpvOpBitFieldInsert] = {4, .function = insert_bits},
    [SpvOpBitFieldSExtract] = {3, .function = extract_signed},
    [SpvOpBitFieldUExtract] = {3, .function = extract_unsigned},
    [SpvOpBitReverse] = {1, .function = reverse_bits},
    [SpvOpBitCount] = {1, .function = count_ones}};

static void apply(lowering *low, const instruction *from, int first, const componentwise *how,
                  value_id *results, int count) {
    const int operand_count = how->operand_count;
    value operands[4];
    for (int i = 0; i < operand_count; i++) {
        operands[i] = value_operand(low, from, first + i);
        if (operands[i].type->words != 1 && operands[i].type->words != count) {
            MALFORMED(low, "an operand has the wrong type");
        }
    }
    for (int word = 0; word < count; word++) {
        value_id x[4];
        for (int i = 0; i < operand_count; i++) {
            x[i] = operands[i].words[operands[i].type->words == 1 ? 0 : word];
        }
        results[word] = how->function ? how->function(&low->build, x)
                                      : emit(&low->build, how->code, 0, x, operand_count);
    }
}

void lower_componentwise(lowering *low, const instruction *from, int first,
                         const componentwise *how) {
    value_id *results = define_result(low, from, -1);
    apply(low, from, first, how, results, low->result.type->words);
}

static void lower_two_results(lowering *low, const instruction *from, scalar_function *first,
                              scalar_function *second) {
    const int count = value_operand(low, from, 0).type->words;
    value_id *results = define_result(low, from, 2 * count);
    apply(low, from, 0, &(componentwise){2, .function = first}, results, count);
    apply(low, from, 0, &(componentwise){2, .function = second}, results + count, count);
}

/* A word that came straight from integers keeps its bits, even if they spell a NaN. */
static void lower_bitcast(lowering *low, const instruction *from) {
    const value cast = value_operand(low, from, 0);
    value_id *results = define_result(low, from, cast.type->words);
    for (int i = 0; i < cast.type->words; i++) {
        const opcode code = code_of(&low->build.list, cast.words[i]);
        const bool is_kept =
            cast.type->scalar != WORD_FLOAT || (code >= OP_TO_INT && code <= OP_NOT);
        results[i] = is_kept ? cast.words[i] : emit1(&low->build, OP_BITS, cast.words[i]);
    }
}

bool lower_arithmetic(lowering *low, const instruction *from) {
    if (from->op < COUNT_OF(instructions) && instructions[from->op].operand_count) {
        lower_componentwise(low, from, 0, &instructions[from->op]);
        return true;
    }
    switch (from->op) {
    case SpvOpBitcast:
        lower_bitcast(low, from);
        return true;
    case SpvOpIAddCarry:
        lower_two_results(low, from, uint_sum, carry);
        return true;
    case SpvOpISubBorrow:
        lower_two_results(low, from, uint_difference, borrow);
        return true;
    case SpvOpUMulExtended:
        lower_two_results(low, from, uint_product, uint_product_high);
        return true;
    case SpvOpSMulExtended:
        lower_two_results(low, from, uint_product, int_product_high);
        return true;
    default:
        return false;
    }
}
