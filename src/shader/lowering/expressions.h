/* Short names for writing out SPIR-V's instructions as operations. */
#ifndef SHADER_LOWERING_EXPRESSIONS_H
#define SHADER_LOWERING_EXPRESSIONS_H

#include "shader/lowering/lowering.h"

/* Each needs a `builder *build` in scope. The order in which operands are made is the C compiler's
 * choice, and changes no result. */
#define OP1(code, a) emit1(build, OP_##code, a)
#define OP2(code, a, b) emit2(build, OP_##code, a, b)
#define OP3(code, a, b, c) emit3(build, OP_##code, a, b, c)
#define FLOAT(number) emit_float(build, number)
#define INT(number) emit_int(build, number)

/* A function of one component of each operand. */
typedef value_id scalar_function(builder *build, const value_id *x);
#define DEFINE(name, expression)                              \
    static value_id name(builder *build, const value_id *x) { \
        return expression;                                    \
    }

/* How to work out an instruction one component at a time: by an operation, or else a function. */
typedef struct {
    int operand_count;
    opcode code;
    scalar_function *function;
} componentwise;

/* Its operands start at `first`. One that is a scalar serves every component. */
void lower_componentwise(lowering *low, const instruction *from, int first,
                         const componentwise *how);

value_id dot_product(builder *build, const value_id *a, int a_stride, const value_id *b,
                     int b_stride, int count);
value_id count_ones(builder *build, const value_id *x);

#endif
