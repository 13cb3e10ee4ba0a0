/* The one form in which shaders are kept, edited, planned and reasoned about: a list of scalar
 * operations, each of which names earlier ones as its operands.
 *
 * There are no branches. Both sides of an `if` stand in the list, and SELECT picks. A bool is all
 * ones or all zeros. A loop is
 *
 *     loop = LOOP(entry)            true in the lanes that are still turning
 *     x = CARRY(loop, first)        the CARRYs come straight after their LOOP
 *     ...
 *     y = LAST(loop, active, v)     v, as of the lane's last active turn; 0 if it had none
 *     WHILE(loop, again)            ends the loop in lanes where `again` is false
 *     NEXT(x, value)                x in the next turn
 *     END(loop)
 *
 * Its body runs at least once, and later operations use it through its LASTs. */
#ifndef SHADER_PROGRAM_OPERATIONS_H
#define SHADER_PROGRAM_OPERATIONS_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* X(name, operands, rough cost, formula in terms of formulas.h). A to E are the operands as floats,
 * I and J the first two as integers, and U and V as unsigned ones. */
#define FLOAT_FORMULAS(X)                                        \
    X(ADD, 2, 1, A + B)                                          \
    X(SUBTRACT, 2, 1, A - B)                                     \
    X(MULTIPLY, 2, 1, (A) * (B))                                 \
    X(DIVIDE, 2, 4, A / B)                                       \
    X(MAD, 3, 1, mad(A, B, C))                                   \
    X(NEGATE, 1, 1, -A)                                          \
    X(ABS, 1, 1, vabs(A))                                        \
    X(SIGN, 1, 1, sign_of(A))                                    \
    X(MIN, 2, 1, number_min(A, B))                               \
    X(MAX, 2, 1, number_max(A, B))                               \
    X(CLAMP, 3, 2, number_min(number_max(A, B), C))              \
    X(FLOOR, 1, 1, vfloor(A))                                    \
    X(CEIL, 1, 1, -vfloor(-A))                                   \
    X(TRUNCATE, 1, 1, with_sign_of(vfloor(vabs(A)), A))          \
    X(ROUND, 1, 1, vround(A))                                    \
    X(FRACT, 1, 1, fract(A))                                     \
    X(MOD, 2, 4, mad(-B, vfloor(A / B), A))                      \
    X(MIX, 3, 1, mad(C, B, mad(-C, A, A)))                       \
    X(STEP, 2, 1, choose(less(B, A), splat(0), splat(1)))        \
    X(SMOOTHSTEP, 3, 5, ease(saturate((C - A) * (1 / (B - A))))) \
    X(SQRT, 1, 4, vsqrt(A))                                      \
    X(INVERSE_SQRT, 1, 5, any_inverse_sqrt(A))                   \
    X(SIN, 1, 7, sine(A))                                        \
    X(COS, 1, 7, cosine(A))                                      \
    X(ATAN, 2, 14, arc_tangent(A, B))                            \
    X(EXP2, 1, 6, any_exp2(A))                                   \
    X(LOG2, 1, 7, any_log2(A))                                   \
    X(POW, 2, 14, any_exp2(any_log2(A) * B))                     \
    X(FROM_INT, 1, 1, to_float(I))                               \
    X(FROM_UINT, 1, 2, uint_to_float(I))                         \
    X(FROM_HALF, 1, 3, half_to_float(I))

#define INTEGER_FORMULAS(X)                                         \
    X(LESS, 2, 1, truth(less(A, B)))                                \
    X(AT_MOST, 2, 1, truth(at_most(A, B)))                          \
    X(EQUAL, 2, 1, truth(equal(A, B)))                              \
    X(TO_INT, 1, 2, float_to_int(A))                                \
    X(TO_UINT, 1, 4, float_to_uint(A))                              \
    X(TO_HALF, 1, 5, float_to_half(A))                              \
    X(BITS, 1, 1, choose_int(equal(A, A), I, splat_int(INT32_MAX))) \
    X(INT_ADD, 2, 1, U + V)                                         \
    X(INT_SUBTRACT, 2, 1, U - V)                                    \
    X(INT_MULTIPLY, 2, 1, (U) * (V))                                \
    X(INT_DIVIDE, 2, 12, int_divide(I, J))                          \
    X(UINT_DIVIDE, 2, 50, uint_divide(U, V))                        \
    X(INT_MIN, 2, 1, int_min(I, J))                                 \
    X(INT_MAX, 2, 1, int_max(I, J))                                 \
    X(INT_LESS, 2, 1, I < J)                                        \
    X(UINT_LESS, 2, 1, U < V)                                       \
    X(INT_EQUAL, 2, 1, I == J)                                      \
    X(SHIFT_LEFT, 2, 1, U << (V & 31))                              \
    X(SHIFT_RIGHT, 2, 1, U >> (V & 31))                             \
    X(SHIFT_SIGNED, 2, 1, I >> (J & 31))                            \
    X(AND, 2, 1, (I) & (J))                                         \
    X(OR, 2, 1, I | J)                                              \
    X(XOR, 2, 1, I ^ J)                                             \
    X(NOT, 1, 1, ~I)                                                \
    X(SELECT, 3, 1, choose(is_negative(I), B, C))                   \
    X(COPY, 1, 1, I)

/* Only plans have these. Each gives the bits of the operations that it stands for. */
#define PLAN_FORMULAS(X)                          \
    X(MAD_MINUS, 3, 1, mad(A, B, -C))             \
    X(MINUS_MAD, 3, 1, mad(-A, B, C))             \
    X(AT_MOST_NUMBER, 2, 1, vmin(A, B))           \
    X(AT_LEAST_NUMBER, 2, 1, vmax(A, B))          \
    X(BETWEEN_NUMBERS, 3, 1, vmin(vmax(A, B), C)) \
    X(EASE, 3, 2, ease(saturate((A - B) * C)))    \
    X(FIFTH_POWER, 1, 2, fifth_power(A))          \
    X(SQUARED_LENGTH, 3, 2, mad(C, C, mad(B, B, (A) * (A))))

/* Only plans with errors have these. D is the errors' size, and E their seed. */
#define ERROR_FORMULAS(X)                                \
    X(STRAY, 5, 8, stray(A, mad(ulp_of(A), B, C), D, E)) \
    X(STRAY_MAD, 5, 12, stray_mad(A, B, C, D, E))

#define EACH_FORMULA(X) FLOAT_FORMULAS(X) INTEGER_FORMULAS(X) PLAN_FORMULAS(X) ERROR_FORMULAS(X)

/* Only finished plans have these. X(name, inner, its operands, outer, where inner stands in outer).
 * The inner's operands come first. */
#define EACH_FUSION(X)                                         \
    X(DOT_2, MULTIPLY, 2, MAD, 2)                              \
    X(DOT_3, DOT_2, 4, MAD, 2)                                 \
    X(DOT_2_ADD, DOT_2, 4, ADD, 0)                             \
    X(DOT_3_ADD, DOT_3, 6, ADD, 0)                             \
    X(TWO_MADS, MAD, 3, MAD, 2)                                \
    X(THREE_MADS, TWO_MADS, 5, MAD, 2)                         \
    X(MAD_MAD, MAD, 3, MAD, 0)                                 \
    X(MAD_ADD, MAD, 3, ADD, 0)                                 \
    X(MAD_MULTIPLY, MAD, 3, MULTIPLY, 0)                       \
    X(TWO_PRODUCTS, MULTIPLY, 2, MULTIPLY, 0)                  \
    X(MULTIPLY_MAD, MULTIPLY, 2, MAD, 0)                       \
    X(CROSS, MULTIPLY, 2, MAD_MINUS, 2)                        \
    X(TWO_SUMS, ADD, 2, ADD, 0)                                \
    X(ADD_MULTIPLY, ADD, 2, MULTIPLY, 0)                       \
    X(SUBTRACT_MULTIPLY, SUBTRACT, 2, MULTIPLY, 0)             \
    X(MULTIPLY_BETWEEN, MULTIPLY, 2, BETWEEN_NUMBERS, 0)       \
    X(MAD_BETWEEN, MAD, 3, BETWEEN_NUMBERS, 0)                 \
    X(MULTIPLY_FLOOR, MULTIPLY, 2, FLOOR, 0)                   \
    X(MULTIPLY_FRACT, MULTIPLY, 2, FRACT, 0)                   \
    X(SUBTRACT_FIFTH, SUBTRACT, 2, FIFTH_POWER, 0)             \
    X(MINUS_MAD_FIFTH, MINUS_MAD, 3, FIFTH_POWER, 0)           \
    X(LENGTH, SQUARED_LENGTH, 3, SQRT, 0)                      \
    X(SQUARED_AT_LEAST, SQUARED_LENGTH, 3, AT_LEAST_NUMBER, 0) \
    X(SUBTRACT_AT_LEAST, SUBTRACT, 2, AT_LEAST_NUMBER, 0)      \
    X(SUBTRACT_BETWEEN, SUBTRACT, 2, BETWEEN_NUMBERS, 0)       \
    X(LESS_PRODUCT, MULTIPLY, 2, SUBTRACT, 1)                  \
    X(MULTIPLY_DIVIDE, MULTIPLY, 2, DIVIDE, 0)                 \
    X(MIX_MULTIPLY, MIX, 3, MULTIPLY, 0)                       \
    X(SUBTRACT_ABS, SUBTRACT, 2, ABS, 0)                       \
    X(LESS_SELECT, LESS, 2, SELECT, 0)                         \
    X(ADD_MAD, ADD, 2, MAD, 0)                                 \
    X(ADD_FRACT, ADD, 2, FRACT, 0)                             \
    X(MULTIPLY_ADD, MULTIPLY, 2, ADD, 0)                       \
    X(DIVIDE_ADD, DIVIDE, 2, ADD, 0)                           \
    X(DIVIDE_MAD, DIVIDE, 2, MAD, 0)                           \
    X(MAD_AT_LEAST, MAD, 3, AT_LEAST_NUMBER, 0)                \
    X(MAD_AT_MOST, MAD, 3, AT_MOST_NUMBER, 0)                  \
    X(MAD_DOT_2, MAD, 3, DOT_2, 2)                             \
    X(FIFTH_MAD_MULTIPLY, SUBTRACT_FIFTH, 2, MAD_MULTIPLY, 0)  \
    X(FIFTH_MIX_MULTIPLY, SUBTRACT_FIFTH, 2, MIX_MULTIPLY, 2)  \
    X(OVER_SUM, ADD, 2, MULTIPLY_DIVIDE, 2)                    \
    X(OVER_PRODUCT, TWO_PRODUCTS, 3, MULTIPLY_DIVIDE, 2)       \
    X(SUM_OVER, ADD_MULTIPLY, 3, DIVIDE, 0)                    \
    X(SUM_OVER_ADD, SUM_OVER, 4, ADD, 0)                       \
    X(FRACT_SELECT, MULTIPLY_FRACT, 2, LESS_SELECT, 0)         \
    X(ABS_ADD, ABS, 1, ADD, 0)

#define OPCODE_OF(name, ...) OP_##name,
typedef enum {
    EACH_FORMULA(OPCODE_OF) FORMULA_COUNT,
    EACH_FUSION(OPCODE_OF)
        OP_NOTHING,  /* every list starts with it, for operands that are left out */
    OP_CONSTANT,     /* the immediate */
    OP_UNSET,        /* 0, never written; the immediate is 2 line + whether it is a float */
    OP_UNIFORM,      /* the immediate is the word */
    OP_INPUT,        /* the same; in a plan, a side of the block is above its 16 bits */
    OP_SAMPLER_SIZE, /* the immediate is 4 sampler + width, height, depth or levels */
    OP_PICK,         /* (index, element, ...), with the index held within range */
    OP_DERIVATIVE,   /* (value, whether it is reached), by a derivative_kind */
    OP_LOOKUP,       /* see lookup_operand and lookup_immediate */
    OP_CHANNEL,      /* (lookup); the immediate says which */
    OP_NOTE,         /* (value, whether it is reached); the immediate is a shader_note */
    OP_LOOP,         /* the immediate is its WHILE */
    OP_CARRY,        /* the immediate is its NEXT */
    OP_LAST,
    OP_WHILE,
    OP_NEXT,
    OP_END,
    OPCODE_COUNT
} opcode;
#undef OPCODE_OF

enum { MAX_FORMULA_OPERANDS = 7 };

typedef enum { ALONG_Y = 1, IS_COARSE = 2, IS_EITHER = 4 /* a GPU may choose */ } derivative_kind;

typedef enum {
    LOOKUP_COORDINATES,
    LOOKUP_LEVEL = 4,
    LOOKUP_REFERENCE,
    LOOKUP_STEPS_X,
    LOOKUP_STEPS_Y = LOOKUP_STEPS_X + 3,
    LOOKUP_OFFSETS = LOOKUP_STEPS_Y + 3,
    LOOKUP_OPERAND_COUNT = LOOKUP_OFFSETS + 3
} lookup_operand;

typedef union {
    struct {
        uint16_t sampler;
        uint8_t kind, gathered_channel;
    };
    uint32_t word;
} lookup_immediate;

typedef enum {
    IS_RELAXED = 1,  /* mediump or lowp */
    IS_PRECISE = 2,  /* it may not be fused */
    IS_FLAT = 4,     /* an input that is the same all over a triangle */
    FUSES_FIRST = 8, /* a sum or difference takes in its first operand, a product, unrounded */
    FUSES_SECOND = 16,
    IS_FOR_NOTES = 32 /* no output depends on it */
} operation_flag;

/* An operation's place in its list, and so its result. */
typedef int32_t value_id;
enum { NO_VALUE };

#define TRUE_WORD UINT32_MAX

typedef struct {
    uint8_t code, flags;
    uint16_t operand_count;
    int32_t first_operand;
    uint32_t immediate;
    int32_t line; /* among the shader's lines, or -1 */
} operation;

typedef struct {
    operation *operations;
    value_id *operands;
    int count, operand_count;
} operation_list;

static inline value_id *operands_of(const operation_list *list, value_id at) {
    return list->operands + list->operations[at].first_operand;
}

static inline opcode code_of(const operation_list *list, value_id at) {
    return list->operations[at].code;
}

static inline bool is_constant(const operation_list *list, value_id at) {
    return code_of(list, at) == OP_CONSTANT;
}

static inline bool is_word(const operation_list *list, value_id at, uint32_t word) {
    return is_constant(list, at) && list->operations[at].immediate == word;
}

static inline value_id end_of_loop(const operation_list *list, value_id loop) {
    value_id at = (value_id)list->operations[loop].immediate;
    while (code_of(list, at) != OP_END) {
        at++;
    }
    return at;
}

static inline uint32_t word_of_float(float number) {
    uint32_t word;
    memcpy(&word, &number, sizeof word);
    return word;
}

static inline float float_of_word(uint32_t word) {
    float number;
    memcpy(&number, &word, sizeof number);
    return number;
}

/* The result of a formula, by the code that plans run. */
uint32_t evaluate_formula(opcode code, const uint32_t *operands);

#endif
