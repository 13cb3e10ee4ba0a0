/* This is compiled for the plainest instruction set, whose lanes have the same bits as any. */
#include "shader/program/formulas.h"

#define EVALUATOR(name, operand_count, cost, formula)           \
    static uint32_t evaluate_##name(const uint32_t *words) {    \
        vfloat operands[operand_count];                         \
        for (int i = 0; i < (operand_count); i++) {             \
            operands[i] = (vfloat)splat_int((int32_t)words[i]); \
        }                                                       \
        return ((vuint)formula_##name(operands))[0];            \
    }
EACH_FORMULA(EVALUATOR)

uint32_t evaluate_formula(opcode code, const uint32_t *operands) {
#define LISTED(name, operand_count, cost, formula) evaluate_##name,
    static uint32_t (*const evaluators[])(const uint32_t *) = {EACH_FORMULA(LISTED)};
    return evaluators[code](operands);
}
