/* Drops what nothing uses, and settles which products are fused with their sums. */
#include "shader/lowering/lowering.h"
#include "shader/lowering/marks.h"

typedef enum { UNUSED, USED_BY_NOTES, USED_BY_OUTPUTS } use_kind;

typedef struct {
    workspace *work;
    const operation_list *list;
    uint8_t *kinds;
    int *use_counts; /* by what the outputs use */
    LIST_OF(value_id) unvisited;
} use_search;

static void mark(use_search *search, value_id at, use_kind kind) {
    search->use_counts[at] += kind == USED_BY_OUTPUTS;
    if (search->kinds[at] == UNUSED) {
        search->kinds[at] = (uint8_t)kind;
        APPEND(search->work, search->unvisited, at);
    }
}

static void spread(use_search *search, use_kind kind) {
    while (search->unvisited.count) {
        const value_id at = search->unvisited.items[--search->unvisited.count];
        const operation *op = &search->list->operations[at];
        for (int i = 0; i < op->operand_count; i++) {
            mark(search, operands_of(search->list, at)[i], kind);
        }
        if (op->code == OP_LOOP || op->code == OP_CARRY) {
            mark(search, (value_id)op->immediate, kind);
        }
        if (op->code == OP_LOOP) {
            mark(search, end_of_loop(search->list, at), kind);
        }
    }
}

/* By uses in the whole shader, so that the bits do not depend on which outputs a plan wants. A
 * product that is used twice stays rounded: then `x * k - floor(x * k)` is never below 0. */
static uint8_t fusion_of(const use_search *search, value_id at) {
    const operation *op = &search->list->operations[at];
    if ((op->code != OP_ADD && op->code != OP_SUBTRACT) || (op->flags & IS_PRECISE) ||
        search->kinds[at] != USED_BY_OUTPUTS) {
        return 0;
    }
    for (int side = 0; side < 2; side++) {
        const value_id term = operands_of(search->list, at)[side];
        const operation *product = &search->list->operations[term];
        if (product->code == OP_MULTIPLY && !(product->flags & IS_PRECISE) &&
            search->use_counts[term] == 1) {
            return side ? FUSES_SECOND : FUSES_FIRST;
        }
    }
    return 0;
}

static unsigned line_kind_of(opcode code) {
    static const uint8_t kinds[OPCODE_COUNT] = {
        [OP_SIN] = LINE_HAS_SINE,    [OP_COS] = LINE_HAS_SINE,
        [OP_POW] = LINE_HAS_POWER,   [OP_SQRT] = LINE_HAS_POWER,
        [OP_LOG2] = LINE_HAS_POWER,  [OP_INVERSE_SQRT] = LINE_HAS_INVERSE_ROOT,
        [OP_ATAN] = LINE_HAS_ANGLE,  [OP_UNSET] = LINE_HAS_UNSET,
        [OP_FRACT] = LINE_HAS_FRACT, [OP_MOD] = LINE_HAS_FRACT,
        [OP_FLOOR] = LINE_HAS_FRACT};
    return kinds[code];
}

static void note_what_is_used(lowering *low, const use_search *search) {
    const shader_interface *all = &low->link->program->interface;
    bool *uniforms = TAKE(low->work, bool, all->uniform_words);
    bool *samplers = TAKE(low->work, bool, all->sampler_count);
    bool *inputs = TAKE(low->work, bool, all->input_words[low->half]);
    for (value_id at = 1; at < search->list->count; at++) {
        const operation *op = &search->list->operations[at];
        if (search->kinds[at] != USED_BY_OUTPUTS) {
            continue;
        }
        if (op->line >= 0) {
            low->link->lines.items[op->line].kinds |= line_kind_of(op->code);
        }
        if (op->code == OP_UNIFORM || op->code == OP_INPUT) {
            (op->code == OP_INPUT ? inputs : uniforms)[op->immediate] = true;
        } else if (op->code == OP_LOOKUP) {
            samplers[(lookup_immediate){.word = op->immediate}.sampler] = true;
        } else if (op->code == OP_SAMPLER_SIZE) {
            samplers[op->immediate / 4] = true;
        }
    }
    const bool *by_role[VARIABLE_COLOR + 1] = {
        [VARIABLE_UNIFORM] = uniforms, [VARIABLE_SAMPLER] = samplers};
    by_role[low->half == VERTEX_HALF ? VARIABLE_ATTRIBUTE : VARIABLE_VARYING] = inputs;
    for (int i = 0; i < low->link->variables.count; i++) {
        shader_variable *declared = &low->link->variables.items[i].declared;
        const bool *is_read = by_role[declared->role];
        declared->is_used |= is_read && memchr(is_read + declared->first_word, true,
                                               (size_t)variable_words(declared));
    }
}

static operation_list keep_used(const use_search *search, workspace *kept, value_id *map) {
    const operation_list *list = search->list;
    operation_list made = {0};
    for (value_id at = 0; at < list->count; at++) {
        map[at] = made.count;
        made.count += search->kinds[at] != UNUSED;
        made.operand_count += search->kinds[at] != UNUSED ? list->operations[at].operand_count : 0;
    }
    made.operations = TAKE(kept, operation, made.count);
    made.operands = TAKE(kept, value_id, made.operand_count);
    int next = 0;
    for (value_id at = 0; at < list->count; at++) {
        if (search->kinds[at] == UNUSED) {
            continue;
        }
        operation op = list->operations[at];
        op.flags |= search->kinds[at] == USED_BY_NOTES ? IS_FOR_NOTES : fusion_of(search, at);
        op.first_operand = next;
        if (op.code == OP_LOOP || op.code == OP_CARRY) {
            op.immediate = (uint32_t)map[op.immediate];
        }
        for (int i = 0; i < op.operand_count; i++) {
            made.operands[next++] = map[operands_of(list, at)[i]];
        }
        made.operations[map[at]] = op;
    }
    return made;
}

static use_search find_uses(workspace *work, const operation_list *list, const value_id *outputs,
                            int output_count) {
    use_search search = {.work = work,
                         .list = list,
                         .kinds = TAKE(work, uint8_t, list->count),
                         .use_counts = TAKE(work, int, list->count)};
    mark(&search, NO_VALUE, USED_BY_OUTPUTS);
    for (int word = 0; word < output_count; word++) {
        mark(&search, outputs[word], USED_BY_OUTPUTS);
    }
    spread(&search, USED_BY_OUTPUTS);
    for (value_id at = 1; at < list->count; at++) {
        mark(&search, code_of(list, at) == OP_NOTE ? at : NO_VALUE, USED_BY_NOTES);
    }
    spread(&search, USED_BY_NOTES);
    return search;
}

static half_program keep_found(const use_search *search, workspace *kept, const value_id *outputs,
                               int output_count) {
    value_id *map = TAKE(search->work, value_id, search->list->count);
    value_id *mapped = TAKE(kept, value_id, output_count);
    const half_program half = {.list = keep_used(search, kept, map), .outputs = mapped};
    for (int word = 0; word < output_count; word++) {
        mapped[word] = map[outputs[word]];
    }
    return half;
}

half_program keep_half(workspace *work, workspace *kept, const operation_list *list,
                       const value_id *outputs, int output_count) {
    const use_search search = find_uses(work, list, outputs, output_count);
    return keep_found(&search, kept, outputs, output_count);
}

void finish_half(lowering *low, const value_id *outputs) {
    shader *program = low->link->program;
    const int output_count = program->interface.output_words[low->half];
    const use_search search = find_uses(low->work, &low->build.list, outputs, output_count);
    note_what_is_used(low, &search);
    program->halves[low->half] = keep_found(&search, &program->memory, outputs, output_count);
}
