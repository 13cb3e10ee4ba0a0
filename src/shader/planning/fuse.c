/* Joins an operation to its only user where one step can do both, which saves a store and a load.
 * The bits stay the same. */
#include "shader/planning/planning.h"

#include "base/maths.h"
#include "shader/planning/steps.h"

typedef struct {
    opcode joined, inner, outer;
    int position;
} fusion;

static bool try_fusion(operation_list *list, const int *use_counts, value_id at, const fusion *how,
                       int position) {
    operation *op = &list->operations[at];
    const value_id *outer = operands_of(list, at);
    const value_id inner = outer[position];
    if (code_of(list, inner) != how->inner || use_counts[inner] != 1) {
        return false;
    }
    value_id *joined = list->operands + list->operand_count;
    int count = list->operations[inner].operand_count;
    memcpy(joined, operands_of(list, inner), (size_t)count * sizeof *joined);
    for (int i = 0; i < op->operand_count; i++) {
        joined[count] = outer[i];
        count += i != position;
    }
    unsigned constants = 0;
    for (int i = 0; i < count; i++) {
        constants |= (unsigned)is_constant(list, joined[i]) << i;
    }
    if (step_kind_of(how->joined, constants) == how->joined) {
        return false;
    }
    *op = (operation){(uint8_t)how->joined, 0, (uint16_t)count, list->operand_count, 0, op->line};
    list->operand_count += count;
    return true;
}

/* Whether the operand at an even position may change places with the next. */
static bool commutes_at(opcode code, int position) {
    return position == 0 ? first_two_commute(code) || code == OP_MAD_MULTIPLY
                         : position == 2 && code == OP_DOT_2;
}

static bool fuse_into(operation_list *list, const int *use_counts, value_id at) {
#define FUSION(name, inner, inner_count, outer, position) \
    {OP_##name, OP_##inner, OP_##outer, position},
    static const fusion fusions[] = {EACH_FUSION(FUSION)};
    const opcode code = code_of(list, at);
    for (size_t i = 0; i < COUNT_OF(fusions); i++) {
        const fusion *how = &fusions[i];
        if (how->outer == code && (try_fusion(list, use_counts, at, how, how->position) ||
                                   (commutes_at(code, how->position) &&
                                    try_fusion(list, use_counts, at, how, how->position + 1)))) {
            return true;
        }
    }
    return false;
}

/* A product of values with themselves needs each only once. */
static void drop_repeated_operands(operation_list *list, int *use_counts, value_id at) {
    operation *op = &list->operations[at];
    value_id *in = operands_of(list, at);
    if (op->code == OP_DOT_3 && in[0] == in[1] && in[2] == in[3] && in[4] == in[5]) {
        in[1] = in[2];
        in[2] = in[4];
        op->code = OP_SQUARED_LENGTH;
        op->operand_count = 3;
    } else if (op->code == OP_TWO_PRODUCTS && in[0] == in[1] &&
               code_of(list, in[0]) == OP_MULTIPLY && use_counts[in[0]] == 2 &&
               operands_of(list, in[0])[0] == in[2] && operands_of(list, in[0])[1] == in[2]) {
        in[0] = in[2];
        use_counts[in[0]] -= 2;
        op->code = OP_FIFTH_POWER;
        op->operand_count = 1;
    }
}

void fuse_steps(planning *plan) {
    operation_list *list = &plan->list;
    int *use_counts = TAKE(plan->work, int, list->count);
    for (int i = 0; i < list->operand_count; i++) {
        use_counts[list->operands[i]]++;
    }
    for (int word = 0; word < plan->output_count; word++) {
        use_counts[plan->outputs[word]]++;
    }
    int capacity = list->operand_count;
    for (value_id at = 1; at < list->count; at++) {
        bool is_fused = true;
        while (is_fused) {
            const int needed = list->operand_count + MAX_FORMULA_OPERANDS + 1;
            if (needed > capacity) {
                list->operands =
                    grow_array(plan->work, list->operands, &capacity, needed, sizeof(value_id));
            }
            is_fused = fuse_into(list, use_counts, at);
            if (is_fused) {
                drop_repeated_operands(list, use_counts, at);
            }
        }
    }
}
