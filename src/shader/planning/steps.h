/* What the interpreter runs: a list of words. A step's first word has its kind in the low half. Its
 * registers are given as offsets in bytes, and its jumps in words from its own start.
 *
 *   a formula      constants << 16, to, operands...   a bit says which operands are constants
 *   PICK           to, index, length, (is constant, word or register)...
 *   LOOKUP         lookup_immediate, an operand for each lookup_operand, four results
 *   NOTE           a pointer in two words, value, is reached
 *   LINE           the line
 *   SKIP           condition, 0 or all ones to flip it by, jump if it is false in every lane
 *   WHILE          loop, again, jump if no lane is left
 *   REPEAT         jump back, the loop's line
 *   STOP */
#ifndef SHADER_PLANNING_STEPS_H
#define SHADER_PLANNING_STEPS_H

#include "shader/program/operations.h"

#define NO_REGISTER UINT32_MAX

/* X(formula, operands, a bit for each constant). These have loops of their own; any other formula
 * runs in one that takes each operand either way. */
// clang-format off
#define EACH_FAST_STEP(X)                                                                    \
    X(ADD, 2, 0) X(ADD, 2, 2)                                                                \
    X(SUBTRACT, 2, 0) X(SUBTRACT, 2, 1)                                                      \
    X(MULTIPLY, 2, 0) X(MULTIPLY, 2, 2)                                                      \
    X(MAD, 3, 0) X(MAD, 3, 2) X(MAD, 3, 3) X(MAD, 3, 4) X(MAD, 3, 6)                         \
    X(MAD_MINUS, 3, 0) X(MAD_MINUS, 3, 2)                                                    \
    X(MINUS_MAD, 3, 0) X(MINUS_MAD, 3, 4)                                                    \
    X(NEGATE, 1, 0)                                                                          \
    X(ABS, 1, 0)                                                                             \
    X(FLOOR, 1, 0)                                                                           \
    X(FRACT, 1, 0)                                                                           \
    X(AT_MOST_NUMBER, 2, 2) X(AT_LEAST_NUMBER, 2, 2)                                         \
    X(DIVIDE, 2, 0)                                                                          \
    X(FIFTH_POWER, 1, 0) X(SUBTRACT_FIFTH, 2, 1) X(MINUS_MAD_FIFTH, 3, 4)                    \
    X(SQUARED_LENGTH, 3, 0) X(SQUARED_AT_LEAST, 4, 8)                                        \
    X(LENGTH, 3, 0)                                                                          \
    X(SUBTRACT_AT_LEAST, 3, 4) X(SUBTRACT_BETWEEN, 4, 13)                                    \
    X(LESS_PRODUCT, 3, 4) X(MULTIPLY_DIVIDE, 3, 2) X(MIX_MULTIPLY, 4, 3)                     \
    X(BETWEEN_NUMBERS, 3, 6)                                                                 \
    X(EASE, 3, 6)                                                                            \
    X(MIX, 3, 0) X(MIX, 3, 2) X(MIX, 3, 3) X(MIX, 3, 4) X(MIX, 3, 6)                         \
    X(LESS, 2, 0) X(LESS, 2, 1) X(LESS, 2, 2)                                                \
    X(AT_MOST, 2, 1)                                                                         \
    X(SELECT, 3, 0) X(SELECT, 3, 2) X(SELECT, 3, 4) X(SELECT, 3, 6)                          \
    X(COPY, 1, 0) X(COPY, 1, 1)                                                              \
    X(DOT_2, 4, 0) X(DOT_2, 4, 2) X(DOT_2, 4, 8) X(DOT_2, 4, 10)                             \
    X(DOT_3, 6, 0) X(DOT_3, 6, 42)                                                           \
    X(DOT_2_ADD, 5, 10) X(DOT_2_ADD, 5, 26)                                                  \
    X(DOT_3_ADD, 7, 42) X(DOT_3_ADD, 7, 106)                                                 \
    X(TWO_MADS, 5, 0) X(TWO_MADS, 5, 18) X(TWO_MADS, 5, 22)                                  \
    X(THREE_MADS, 7, 0) X(THREE_MADS, 7, 86)                                                 \
    X(MAD_MAD, 5, 6) X(MAD_MAD, 5, 16) X(MAD_MAD, 5, 20) X(MAD_MAD, 5, 22)                   \
    X(MAD_ADD, 4, 2) X(MAD_ADD, 4, 8) X(MAD_ADD, 4, 10)                                      \
    X(MAD_MULTIPLY, 4, 0) X(MAD_MULTIPLY, 4, 4) X(MAD_MULTIPLY, 4, 6) X(MAD_MULTIPLY, 4, 14) \
    X(TWO_PRODUCTS, 3, 0) X(TWO_PRODUCTS, 3, 2) X(TWO_PRODUCTS, 3, 4) X(TWO_PRODUCTS, 3, 6)  \
    X(MULTIPLY_MAD, 4, 0) X(MULTIPLY_MAD, 4, 2) X(MULTIPLY_MAD, 4, 4) X(MULTIPLY_MAD, 4, 12) \
    X(CROSS, 4, 0)                                                                           \
    X(TWO_SUMS, 3, 0) X(TWO_SUMS, 3, 2) X(TWO_SUMS, 3, 4)                                    \
    X(ADD_MULTIPLY, 3, 0) X(ADD_MULTIPLY, 3, 4) X(ADD_MULTIPLY, 3, 6)                        \
    X(SUBTRACT_MULTIPLY, 3, 0) X(SUBTRACT_MULTIPLY, 3, 1) X(SUBTRACT_MULTIPLY, 3, 4)         \
    X(SUBTRACT_MULTIPLY, 3, 5)                                                               \
    X(MULTIPLY_BETWEEN, 4, 12) X(MULTIPLY_BETWEEN, 4, 14)                                    \
    X(MULTIPLY_FLOOR, 2, 2)                                                                  \
    X(MULTIPLY_FRACT, 2, 2)                                                                  \
    X(SUBTRACT_ABS, 2, 0)                                                                    \
    X(ABS_ADD, 2, 0) X(ABS_ADD, 2, 2)                                                        \
    X(MAD_BETWEEN, 5, 30) X(MULTIPLY_MAD, 4, 10)                                             \
    X(ADD_MAD, 4, 2) X(ADD_MAD, 4, 6) X(ADD_MAD, 4, 14)                                      \
    X(ADD_FRACT, 2, 2)                                                                       \
    X(MULTIPLY_ADD, 3, 2) X(MULTIPLY_ADD, 3, 6)                                              \
    X(DIVIDE_ADD, 3, 4) X(DIVIDE_ADD, 3, 6) X(DIVIDE_MAD, 4, 14)                             \
    X(MAD_AT_LEAST, 4, 14) X(MAD_AT_MOST, 4, 14)                                             \
    X(MAD_DOT_2, 6, 22) X(MAD_DOT_2, 6, 54)                                                  \
    X(FIFTH_MAD_MULTIPLY, 5, 9) X(FIFTH_MIX_MULTIPLY, 5, 13)                                 \
    X(OVER_SUM, 4, 8) X(OVER_PRODUCT, 5, 16) X(SUM_OVER, 4, 4) X(SUM_OVER_ADD, 5, 20)        \
    X(FRACT_SELECT, 5, 30)                                                                   \
    X(LESS_SELECT, 4, 12) X(LESS_SELECT, 4, 13) X(LESS_SELECT, 4, 14)
// clang-format on

#define FAST_STEP_KIND(name, operands, constants) STEP_##name##_##constants,
typedef enum {
    STEP_PICK = OP_NOTHING,
    STEP_INVERSE_ROOT, /* these two are laid out as formulas */
    STEP_POWER,
    STEP_LOOKUP,
    STEP_NOTE,
    STEP_LINE,
    STEP_SKIP,
    STEP_WHILE,
    STEP_REPEAT,
    STEP_STOP,
    EACH_FAST_STEP(FAST_STEP_KIND) STEP_KIND_COUNT
} step_kind;
#undef FAST_STEP_KIND

/* The formula's own code, if it has no fast step. */
static inline uint32_t step_kind_of(opcode code, unsigned constants) {
    switch (code << 8 | constants) {
#define FAST_STEP_CASE(name, operands, mask) \
    case OP_##name << 8 | (mask):            \
        return STEP_##name##_##mask;
        EACH_FAST_STEP(FAST_STEP_CASE)
#undef FAST_STEP_CASE
    case OP_INVERSE_SQRT << 8:
        return STEP_INVERSE_ROOT;
    case OP_POW << 8 | 2:
        return STEP_POWER;
    default:
        return code;
    }
}

#endif
