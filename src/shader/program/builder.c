#include "shader/program/builder.h"

#include "shader/shader_limits.h"

enum { MAX_EFFORT = 16 * MAX_OPERATIONS };

static _Noreturn void refuse_size(builder *build) {
    PAST_LIMIT(build->work,
               "the shader is too large: with every call inlined, the limit is %d "
               "scalar operations",
               MAX_OPERATIONS);
}

void spend_effort(builder *build, int amount) {
    build->effort += amount;
    if (build->effort > MAX_EFFORT) {
        refuse_size(build);
    }
}

/* Two loops that start alike are still two loops. */
static bool is_shared(opcode code) {
    return code < OP_NOTE;
}

static value_id *bucket_of(const builder *build, const operation *op, const value_id *operands) {
    uint32_t hash = (op->code + (is_shared(op->code) ? op->immediate * 131 : 0)) * 0x9e3779b1;
    for (int i = 0; i < op->operand_count; i++) {
        hash = (hash + (uint32_t)operands[i]) * 0x85ebca6b;
    }
    return &build->buckets[(uint64_t)hash * (uint32_t)build->capacity >> 32];
}

static void put_in_bucket(builder *build, value_id at, value_id *bucket) {
    build->next_in_bucket[at] = *bucket;
    *bucket = at;
}

static void make_room(builder *build, int count) {
    operation_list *list = &build->list;
    list->operations =
        grow_array(build->work, list->operations, &build->capacity, count, sizeof(operation));
    build->buckets = TAKE(build->work, value_id, build->capacity);
    build->next_in_bucket = TAKE(build->work, value_id, build->capacity);
    for (value_id at = 1; at < list->count; at++) {
        put_in_bucket(build, at, bucket_of(build, &list->operations[at], operands_of(list, at)));
    }
}

void builder_start(builder *build, workspace *work, int expected_count) {
    *build = (builder){.work = work, .line = -1};
    make_room(build, expected_count + 1);
    build->list.operands =
        grow_array(work, NULL, &build->operand_capacity, 2 * expected_count, sizeof(value_id));
    build->list.operations[build->list.count++] = (operation){.code = OP_NOTHING, .line = -1};
}

void builder_rewind(builder *build, int count) {
    operation_list *list = &build->list;
    while (list->count > count) {
        const value_id at = --list->count;
        *bucket_of(build, &list->operations[at], operands_of(list, at)) = build->next_in_bucket[at];
        list->operand_count = list->operations[at].first_operand;
    }
}

static bool is_same(const operation_list *list, value_id at, const operation *op,
                    const value_id *operands) {
    const operation *other = &list->operations[at];
    if (other->code != op->code || other->immediate != op->immediate || other->flags != op->flags ||
        other->operand_count != op->operand_count) {
        return false;
    }
    for (int i = 0; i < op->operand_count; i++) {
        if (list->operands[other->first_operand + i] != operands[i]) {
            return false;
        }
    }
    return true;
}

static value_id find_or_add(builder *build, const operation *op, const value_id *operands) {
    operation_list *list = &build->list;
    if (list->count == build->capacity) {
        make_room(build, list->count + 1);
    }
    value_id *bucket = bucket_of(build, op, operands);
    for (value_id at = is_shared(op->code) ? *bucket : NO_VALUE; at;
         at = build->next_in_bucket[at]) {
        if (is_same(list, at, op, operands)) {
            return at;
        }
    }
    if (list->count == MAX_OPERATIONS) {
        refuse_size(build);
    }
    const int end = list->operand_count + op->operand_count;
    if (end > build->operand_capacity) {
        list->operands = grow_array(build->work, list->operands, &build->operand_capacity, end,
                                    sizeof(value_id));
    }
    for (int i = 0; i < op->operand_count; i++) {
        list->operands[list->operand_count++] = operands[i];
    }
    const value_id at = list->count++;
    list->operations[at] = *op;
    put_in_bucket(build, at, bucket);
    return at;
}

static bool is_not_of(const operation_list *list, value_id a, value_id b) {
    return code_of(list, a) == OP_NOT && operands_of(list, a)[0] == b;
}

/* `ruling` decides an AND or an OR by itself. */
static value_id shorten_logic(builder *build, value_id a, value_id b, uint32_t ruling) {
    const operation_list *list = &build->list;
    if (a == b || is_word(list, a, ruling) || is_word(list, b, ~ruling)) {
        return a;
    }
    if (is_word(list, b, ruling) || is_word(list, a, ~ruling)) {
        return b;
    }
    return is_not_of(list, a, b) || is_not_of(list, b, a) ? emit_word(build, ruling) : NO_VALUE;
}

static value_id shorten_select(builder *build, value_id condition, value_id a, value_id b) {
    const operation_list *list = &build->list;
    if (is_constant(list, condition)) {
        return list->operations[condition].immediate >> 31 ? a : b;
    }
    if (a == b) {
        return a;
    }
    if (code_of(list, condition) == OP_NOT) {
        return emit3(build, OP_SELECT, operands_of(list, condition)[0], b, a);
    }
    return NO_VALUE;
}

static value_id fold(builder *build, opcode code, const value_id *operands, int count) {
    uint32_t words[MAX_FORMULA_OPERANDS];
    for (int i = 0; i < count; i++) {
        if (!is_constant(&build->list, operands[i])) {
            return NO_VALUE;
        }
        words[i] = build->list.operations[operands[i]].immediate;
    }
    return emit_word(build, evaluate_formula(code, words));
}

static value_id shorten(builder *build, opcode code, const value_id *operands, int count) {
    const operation_list *list = &build->list;
    switch (code) {
    case OP_AND:
    case OP_OR:
        return shorten_logic(build, operands[0], operands[1], code == OP_OR ? TRUE_WORD : 0);
    case OP_NOT:
    case OP_NEGATE:
        return code_of(list, operands[0]) == code ? operands_of(list, operands[0])[0] : NO_VALUE;
    case OP_SELECT:
        return shorten_select(build, operands[0], operands[1], operands[2]);
    case OP_PICK:
        if (is_constant(list, operands[0])) {
            const int32_t index = (int32_t)list->operations[operands[0]].immediate;
            return operands[1 + (index < 0 ? 0 : index < count - 1 ? index : count - 2)];
        }
        return NO_VALUE;
    default:
        return NO_VALUE;
    }
}

value_id emit(builder *build, opcode code, uint32_t immediate, const value_id *operands,
              int count) {
    spend_effort(build, 1 + count / 4);
    value_id known = count ? shorten(build, code, operands, count) : NO_VALUE;
    if (!known && code < FORMULA_COUNT && code != OP_COPY) {
        known = fold(build, code, operands, count);
    }
    if (known) {
        return known;
    }
    const operation op = {.code = (uint8_t)code,
                          .flags = code == OP_CONSTANT ? 0 : build->flags,
                          .operand_count = (uint16_t)count,
                          .first_operand = build->list.operand_count,
                          .immediate = immediate,
                          .line = code == OP_CONSTANT ? -1 : build->line};
    const value_id at = find_or_add(build, &op, operands);
    if (code == OP_WHILE || code == OP_NEXT) {
        build->list.operations[operands[0]].immediate = (uint32_t)at;
    }
    return at;
}
