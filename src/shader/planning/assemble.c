#include "shader/planning/planning.h"

#include "shader/planning/steps.h"
#include "shader/shader_limits.h"

#include <stdlib.h>

enum { REGISTER_BYTES = REGISTER_PITCH * sizeof(float), UNSURE_LINE = -2 };

typedef struct {
    int step; /* where its jump is counted from */
    value_id end;
} open_jump;

typedef struct {
    const planning *plan;
    workspace *work;
    const operation_list *list;
    const demand *needs;
    value_id *last_use;                 /* for each operation */
    value_id *first_dying, *next_dying; /* the values whose last use it is */
    uint32_t *place;                    /* its register, in bytes */
    LIST_OF(uint32_t) spare;
    int register_count;
    LIST_OF(uint32_t) steps;
    LIST_OF(open_jump) skips;
    struct {
        int body, test;
    } loops[MAX_NESTING + 1];
    int loop_depth;
    int line; /* that a run has last told of, where that is sure */
} assembler;

typedef struct {
    value_id starts[MAX_NESTING + 1], ends[MAX_NESTING + 1];
    int depth;
} open_loops;

/* What a loop reads from before itself is read again in every turn. */
static void note_use(assembler *work, const open_loops *loops, value_id used, value_id at) {
    const value_id made = code_of(work->list, used) == OP_INPUT ? NO_VALUE : used;
    for (int i = loops->depth - 1; i >= 0 && loops->starts[i] >= made; i--) {
        at = loops->ends[i];
    }
    work->last_use[used] = at > work->last_use[used] ? at : work->last_use[used];
}

static void note_uses(assembler *work, open_loops *loops, value_id at) {
    const operation *op = &work->list->operations[at];
    note_use(work, loops, at, at);
    for (int i = 0; i < op->operand_count; i++) {
        note_use(work, loops, operands_of(work->list, at)[i], at);
    }
    if (op->code == OP_LOOP) {
        loops->starts[loops->depth] = at;
        loops->ends[loops->depth++] = end_of_loop(work->list, at);
    } else if (op->code == OP_CARRY || op->code == OP_LAST) {
        note_use(work, loops, at, loops->ends[loops->depth - 1]);
    } else if (op->code == OP_END) {
        loops->depth--;
    }
}

static void find_lifetimes(assembler *work) {
    const int count = work->list->count;
    open_loops loops = {0};
    const skippable_run *runs = work->needs->runs;
    for (value_id at = 1, run = 0; at < count; at++) {
        for (; run < work->needs->run_count && runs[run].first == at; run++) {
            note_use(work, &loops, runs[run].condition, at);
        }
        if (work->needs->is_live[at]) {
            note_uses(work, &loops, at);
        }
    }
    for (int word = 0; word < work->plan->output_count; word++) {
        work->last_use[work->plan->outputs[word]] = count;
    }
    for (value_id at = 1; at < count; at++) {
        work->place[at] = NO_REGISTER;
        work->next_dying[at] = work->first_dying[work->last_use[at]];
        work->first_dying[work->last_use[at]] = at;
    }
    work->place[NO_VALUE] = NO_REGISTER;
}

/* The one that was freed last is the likeliest to be in the cache. */
static uint32_t take_register(assembler *work) {
    if (work->spare.count) {
        return work->spare.items[--work->spare.count];
    }
    if (work->register_count == MAX_REGISTERS) {
        PAST_LIMIT(work->work, "the shader is too large: it holds more than %d values at once",
                   MAX_REGISTERS);
    }
    return (uint32_t)work->register_count++ * REGISTER_BYTES;
}

static void free_dying(assembler *work, value_id at) {
    for (value_id dying = work->first_dying[at]; dying; dying = work->next_dying[dying]) {
        if (work->place[dying] != NO_REGISTER) {
            APPEND(work->work, work->spare, work->place[dying]);
        }
    }
    work->first_dying[at] = NO_VALUE;
}

static void put(assembler *work, uint32_t word) {
    APPEND(work->work, work->steps, word);
}

static uint32_t word_or_place(const assembler *work, value_id at) {
    return is_constant(work->list, at) ? work->list->operations[at].immediate : work->place[at];
}

static void put_formula(assembler *work, opcode code, uint32_t to, const value_id *operands,
                        int count) {
    unsigned constants = 0;
    for (int i = 0; i < count; i++) {
        constants |= (unsigned)is_constant(work->list, operands[i]) << i;
    }
    put(work, step_kind_of(code, constants) | constants << 16);
    put(work, to);
    for (int i = 0; i < count; i++) {
        put(work, word_or_place(work, operands[i]));
    }
}

static void put_copy(assembler *work, uint32_t to, value_id from) {
    put_formula(work, OP_COPY, to, &from, 1);
}

/* For steps that take registers only. The constants' registers are good until the next is taken. */
static void find_places(assembler *work, const value_id *operands, int count, uint32_t *places) {
    for (int i = 0; i < count; i++) {
        places[i] = work->place[operands[i]];
        if (is_constant(work->list, operands[i])) {
            places[i] = take_register(work);
            put_copy(work, places[i], operands[i]);
        }
    }
    for (int i = 0; i < count; i++) {
        if (is_constant(work->list, operands[i])) {
            APPEND(work->work, work->spare, places[i]);
        }
    }
}

static void put_pick(assembler *work, value_id at) {
    const value_id *operands = operands_of(work->list, at);
    const int count = work->list->operations[at].operand_count;
    put(work, STEP_PICK);
    put(work, work->place[at]);
    put(work, work->place[operands[0]]);
    put(work, (uint32_t)count - 1);
    for (int i = 1; i < count; i++) {
        put(work, is_constant(work->list, operands[i]));
        put(work, word_or_place(work, operands[i]));
    }
}

static void put_lookup(assembler *work, value_id at, const value_id channels[4]) {
    const value_id *operands = operands_of(work->list, at);
    uint32_t words[LOOKUP_OPERAND_COUNT + 4];
    for (int i = 0; i < 4; i++) {
        words[LOOKUP_OPERAND_COUNT + i] = NO_REGISTER;
        if (channels[i]) {
            words[LOOKUP_OPERAND_COUNT + i] = work->place[channels[i]] = take_register(work);
        }
    }
    find_places(work, operands, LOOKUP_OFFSETS, words);
    for (int i = LOOKUP_OFFSETS; i < LOOKUP_OPERAND_COUNT; i++) {
        if (operands[i] && !is_constant(work->list, operands[i])) {
            REFUSE(work->work, "a lookup's offset must be the same in every pixel");
        }
        words[i] = work->list->operations[operands[i]].immediate;
    }
    put(work, STEP_LOOKUP);
    put(work, work->list->operations[at].immediate);
    for (int i = 0; i < LOOKUP_OPERAND_COUNT + 4; i++) {
        put(work, words[i]);
    }
}

static void put_note(assembler *work, value_id at) {
    const shader_note *note = &work->plan->program->notes[work->list->operations[at].immediate];
    uint32_t words[5] = {STEP_NOTE};
    memcpy(words + 1, &note, sizeof(const void *));
    find_places(work, operands_of(work->list, at), 2, words + 3);
    for (int i = 0; i < 5; i++) {
        put(work, words[i]);
    }
}

static void start_loop(assembler *work, value_id loop) {
    const value_id test = (value_id)work->list->operations[loop].immediate;
    work->place[loop] = take_register(work);
    put_copy(work, work->place[loop], operands_of(work->list, loop)[0]);
    for (value_id at = loop + 1; at < test; at++) {
        const opcode code = code_of(work->list, at);
        if ((code == OP_CARRY || code == OP_LAST) && operands_of(work->list, at)[0] == loop) {
            work->place[at] = take_register(work);
            if (code == OP_CARRY) {
                put_copy(work, work->place[at], operands_of(work->list, at)[1]);
            } else {
                put(work, STEP_COPY_1);
                put(work, work->place[at]);
                put(work, 0);
            }
        }
    }
    work->loops[++work->loop_depth].body = work->steps.count;
    work->line = UNSURE_LINE;
}

static void put_test(assembler *work, value_id at) {
    uint32_t places[2];
    find_places(work, operands_of(work->list, at), 2, places);
    work->loops[work->loop_depth].test = work->steps.count;
    put(work, STEP_WHILE);
    put(work, places[0]);
    put(work, places[1]);
    put(work, 0);
}

/* A carried value that is another's next is set aside first, before it is overwritten. */
static void end_loop(assembler *work, value_id end) {
    const value_id loop = operands_of(work->list, end)[0];
    const value_id first = (value_id)work->list->operations[loop].immediate + 1;
    for (value_id at = first; at < end; at++) {
        if (code_of(work->list, operands_of(work->list, at)[1]) == OP_CARRY) {
            work->place[at] = take_register(work);
            put_copy(work, work->place[at], operands_of(work->list, at)[1]);
        }
    }
    for (value_id at = first; at < end; at++) {
        const value_id *operands = operands_of(work->list, at);
        put_copy(work, work->place[operands[0]], work->place[at] == NO_REGISTER ? operands[1] : at);
    }
    for (value_id at = first; at < end; at++) {
        free_dying(work, at);
    }
    const int test = work->loops[work->loop_depth].test;
    const int distance = work->steps.count - work->loops[work->loop_depth--].body;
    put(work, STEP_REPEAT);
    put(work, (uint32_t)distance);
    put(work, (uint32_t)work->list->operations[loop].line);
    work->steps.items[test + 3] = (uint32_t)(work->steps.count - test);
}

static void put_operation(assembler *work, value_id at, const value_id channels[4]) {
    const operation *op = &work->list->operations[at];
    const value_id *operands = operands_of(work->list, at);
    switch (op->code) {
    case OP_LOOKUP:
        put_lookup(work, at, channels);
        break;
    case OP_NOTE:
        put_note(work, at);
        break;
    case OP_LOOP:
        start_loop(work, at);
        break;
    case OP_CARRY:
        break;
    case OP_LAST:
        put_formula(work, OP_SELECT, work->place[at], (value_id[]){operands[1], operands[2], at},
                    3);
        break;
    case OP_WHILE:
        put_test(work, at);
        break;
    case OP_NEXT:
        return;
    case OP_END:
        end_loop(work, at);
        break;
    default:
        /* That step may read its operand a second time. */
        if (op->code != OP_INVERSE_SQRT) {
            free_dying(work, at);
        }
        work->place[at] = take_register(work);
        if (op->code == OP_PICK) {
            put_pick(work, at);
        } else {
            put_formula(work, op->code, work->place[at], operands, op->operand_count);
        }
    }
    free_dying(work, at);
}

static void put_line(assembler *work, int line) {
    if (work->plan->request->has_lines && line != work->line) {
        put(work, STEP_LINE);
        put(work, (uint32_t)line);
        work->line = line;
    }
}

static void land_skips(assembler *work, value_id at) {
    while (work->skips.count && work->skips.items[work->skips.count - 1].end <= at) {
        const int step = work->skips.items[--work->skips.count].step;
        work->line = UNSURE_LINE;
        work->steps.items[step + 3] = (uint32_t)(work->steps.count - step);
    }
}

static void put_skip(assembler *work, const skippable_run *run) {
    APPEND(work->work, work->skips, (open_jump){work->steps.count, run->end});
    put(work, STEP_SKIP);
    put(work, work->place[run->condition]);
    put(work, run->needs ? 0 : TRUE_WORD);
    put(work, 0);
}

static void put_steps(assembler *work) {
    const operation_list *list = work->list;
    value_id *channels = TAKE(work->work, value_id, 4 * list->count);
    for (value_id at = 1; at < list->count; at++) {
        if (work->needs->is_live[at] && code_of(list, at) == OP_CHANNEL) {
            channels[4 * operands_of(list, at)[0] + (int)list->operations[at].immediate] = at;
        }
    }
    const skippable_run *runs = work->needs->runs;
    for (value_id at = 1, run = 0; at < list->count; at++) {
        land_skips(work, at);
        for (; run < work->needs->run_count && runs[run].first == at; run++) {
            put_skip(work, &runs[run]);
        }
        if (work->needs->is_live[at] && takes_step(code_of(list, at))) {
            put_line(work, list->operations[at].line);
            put_operation(work, at, &channels[(size_t)4 * (size_t)at]);
        }
    }
    land_skips(work, list->count);
    put_line(work, -1);
    put(work, STEP_STOP);
}

static int compare_inputs(const void *first, const void *second) {
    const plan_input *a = first;
    const plan_input *b = second;
    const int sides = (int)(4 * a->x + a->y) - (int)(4 * b->x + b->y);
    return sides ? sides : 2 * (a->word - b->word) + a->is_high - b->is_high;
}

/* The inputs take the first registers, in their order. Until then, `to` is the operation. */
static plan_input *place_inputs(assembler *work) {
    LIST_OF(plan_input) inputs = {0};
    MAKE_ROOM(work->work, inputs, 1);
    for (value_id at = 1; at < work->list->count; at++) {
        if (work->needs->is_live[at] && code_of(work->list, at) == OP_INPUT) {
            const uint32_t immediate = work->list->operations[at].immediate;
            const uint32_t side = immediate >> INPUT_SIDE_SHIFT;
            APPEND(work->work, inputs,
                   (plan_input){(uint16_t)immediate, side >> 2 & 3, side & 3, at,
                                immediate & INPUT_IS_HIGH});
        }
    }
    qsort(inputs.items, (size_t)inputs.count, sizeof(plan_input), compare_inputs);
    for (int i = 0; i < inputs.count; i++) {
        work->place[inputs.items[i].to] = take_register(work);
        inputs.items[i].to = i;
    }
    return inputs.items;
}

static plan_output *list_outputs(const assembler *work) {
    plan_output *outputs = TAKE(work->work, plan_output, work->plan->output_count);
    for (int word = 0; word < work->plan->output_count; word++) {
        const value_id at = work->plan->outputs[word];
        outputs[word].is_constant = at == NO_VALUE || is_constant(work->list, at);
        if (outputs[word].is_constant) {
            outputs[word].value = work->list->operations[at].immediate;
        } else {
            outputs[word].from = (int)(work->place[at] / REGISTER_BYTES);
        }
    }
    return outputs;
}

static shader_plan *pack(const assembler *work, const plan_input *inputs, int input_count) {
    const void *parts[] = {inputs, list_outputs(work), work->steps.items};
    const size_t sizes[] = {(size_t)input_count * sizeof(plan_input),
                            (size_t)work->plan->output_count * sizeof(plan_output),
                            (size_t)work->steps.count * sizeof(uint32_t)};
    shader_plan *plan = malloc(sizeof *plan + sizes[0] + sizes[1] + sizes[2]);
    if (!plan) {
        (void)FAIL_MEMORY(work->work->error);
        give_up(work->work);
    }
    char *next = (char *)(plan + 1);
    for (int i = 0; i < 3; i++) {
        parts[i] = memcpy(next, parts[i], sizes[i]);
        next += sizes[i];
    }
    *plan = (shader_plan){work->register_count, input_count, parts[0], parts[1], parts[2]};
    return plan;
}

shader_plan *assemble(const planning *plan, const demand *needs) {
    const int count = plan->list.count;
    assembler work = {.plan = plan,
                      .work = plan->work,
                      .list = &plan->list,
                      .needs = needs,
                      .last_use = TAKE(plan->work, value_id, count),
                      .first_dying = TAKE(plan->work, value_id, count + 1),
                      .next_dying = TAKE(plan->work, value_id, count),
                      .place = TAKE(plan->work, uint32_t, count),
                      .line = -1};
    find_lifetimes(&work);
    const plan_input *inputs = place_inputs(&work);
    const int input_count = work.register_count;
    MAKE_ROOM(plan->work, work.steps, 5 * count);
    put_steps(&work);
    return pack(&work, inputs, input_count);
}
