#include "shader/lowering/marks.h"

#include "shader/lowering/blocks.h"

typedef struct mark_record {
    LIST_OF(site_mark) marks;
    LIST_OF(uint32_t) globals;
    LIST_OF(named_value) others; /* of the mark in hand */
    const char **kept_names;     /* for each id */
} mark_record;

/* No rows unless it is a scalar, a vector or a matrix. */
static value_shape shape_of(const data_type *type) {
    const int columns = type->op == SpvOpTypeMatrix ? type->length : 1;
    const bool is_value = type->op >= SpvOpTypeBool && type->op <= SpvOpTypeMatrix;
    return (value_shape){is_value ? type->words / columns : 0, columns, type->scalar};
}

static void add_other(lowering *low, mark_record *record, uint32_t id, value_shape marked) {
    const spirv_id *entry = &low->ids[id];
    const pointer *held = entry->pointer;
    if (!held || !entry->name || held->open_count) {
        return;
    }
    const value_shape shape = shape_of(held->type);
    if (!is_same_shape(shape, marked) && !is_same_shape(shape, (value_shape){1, 1, WORD_FLOAT})) {
        return;
    }
    const value_id *words =
        (held->whole.is_read_only ? low->read_only.items : low->now.words) + held->first;
    for (int i = 0; i < shape_words(shape); i++) {
        if (words[i] <= NO_VALUE || code_of(&low->build.list, words[i]) == OP_UNSET) {
            return;
        }
    }
    workspace *kept = &low->link->program->memory;
    if (!record->kept_names[id]) {
        record->kept_names[id] = take_text(kept, "%s", entry->name);
    }
    APPEND(low->work, record->others,
           (named_value){record->kept_names[id], shape,
                         copy_memory(kept, words, (size_t)shape_words(shape) * sizeof *words)});
}

/* The caller's own come first, since they hide the others. */
static void list_others(lowering *low, mark_record *record, const function *caller,
                        site_mark *mark) {
    if (!record->kept_names) {
        record->kept_names = take_memory(low->work, low->id_count * sizeof(void *));
        for (const instruction *at = low->instructions.items; at->op != SpvOpFunction; at++) {
            if (at->op == SpvOpVariable) {
                APPEND(low->work, record->globals, at->result);
            }
        }
    }
    record->others.count = 0;
    for (const instruction *at = caller->first; at < caller->blocks[0]->last; at++) {
        if (at->op == SpvOpVariable || at->op == SpvOpFunctionParameter) {
            add_other(low, record, at->result, mark->shape);
        }
    }
    for (int i = 0; i < record->globals.count; i++) {
        add_other(low, record, record->globals.items[i], mark->shape);
    }
    mark->other_count = record->others.count;
    mark->others = copy_memory(&low->link->program->memory, record->others.items,
                               (size_t)mark->other_count * sizeof *mark->others);
}

bool take_mark(lowering *low, const instruction *call, const function *caller) {
    const char *name = id_entry(low, operand(low, call, 0))->name;
    if (!name || strncmp(name, MARK_FUNCTION "(", strlen(MARK_FUNCTION "(")) != 0) {
        return false;
    }
    mark_record *record = low->marks;
    const uint32_t argument = low->build.list.operations[*words_operand(low, call, 1, 1)].immediate;
    const value marked = value_operand(low, call, 2);
    value_id *words = define_result(low, call, marked.type->words);
    site_mark mark = {(int)(argument / 2), low->build.list.count, .shape = shape_of(marked.type)};
    if (mark.shape.rows == 0) {
        MALFORMED(low, "a mark holds no value");
    }
    if (argument % 2) {
        list_others(low, record, caller, &mark);
    }
    /* Each has an immediate of its own, so that the builder shares none. */
    for (int i = 0; i < marked.type->words; i++) {
        words[i] = emit(&low->build, OP_COPY, (uint32_t)(mark.first + i), marked.words + i, 1);
    }
    low->ids[call->result].value = low->result;
    APPEND(low->work, record->marks, mark);
    return true;
}

void expect_marks(lowering *low) {
    low->marks = TAKE(low->work, mark_record, 1);
}

void keep_marks(lowering *low, const value_id *outputs) {
    shader *program = low->link->program;
    workspace *kept = &program->memory;
    const mark_record *record = low->marks;
    operation_list list = low->build.list;
    list.operations = copy_memory(kept, list.operations, (size_t)list.count * sizeof(operation));
    list.operands = copy_memory(kept, list.operands, (size_t)list.operand_count * sizeof(value_id));
    const marked_half half = {
        list,
        copy_memory(kept, outputs,
                    (size_t)program->interface.output_words[low->half] * sizeof *outputs),
        copy_memory(kept, record->marks.items, (size_t)record->marks.count * sizeof(site_mark)),
        record->marks.count};
    program->halves[low->half].marked = copy_memory(kept, &half, sizeof half);
}
