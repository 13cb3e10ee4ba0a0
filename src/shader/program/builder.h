/* Adds operations to a list. It folds constants, and never holds the same operation twice. */
#ifndef SHADER_PROGRAM_BUILDER_H
#define SHADER_PROGRAM_BUILDER_H

#include "shader/program/operations.h"
#include "shader/program/workspace.h"

typedef struct {
    workspace *work;
    operation_list list;
    int capacity, operand_capacity;
    value_id *buckets, *next_in_bucket;
    long effort;
    /* What new operations get. */
    int line;
    uint8_t flags;
} builder;

void builder_start(builder *build, workspace *work, int expected_count);

/* Counts work that adds no operation, so that it too meets a limit. */
void spend_effort(builder *build, int amount);

value_id emit(builder *build, opcode code, uint32_t immediate, const value_id *operands, int count);

/* Forgets the operations from `count` on. */
void builder_rewind(builder *build, int count);

static inline value_id emit0(builder *build, opcode code, uint32_t immediate) {
    return emit(build, code, immediate, NULL, 0);
}
static inline value_id emit1(builder *build, opcode code, value_id a) {
    return emit(build, code, 0, &a, 1);
}
static inline value_id emit2(builder *build, opcode code, value_id a, value_id b) {
    return emit(build, code, 0, (value_id[]){a, b}, 2);
}
static inline value_id emit3(builder *build, opcode code, value_id a, value_id b, value_id c) {
    return emit(build, code, 0, (value_id[]){a, b, c}, 3);
}
static inline value_id emit_word(builder *build, uint32_t word) {
    return emit0(build, OP_CONSTANT, word);
}
static inline value_id emit_int(builder *build, int number) {
    return emit_word(build, (uint32_t)number);
}
static inline value_id emit_float(builder *build, float number) {
    return emit_word(build, word_of_float(number));
}

#endif
