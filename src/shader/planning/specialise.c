#include "shader/planning/planning.h"

#include "base/maths.h"
#include "shader/program/expressions.h"

/* In operations visited. An unrolled loop is faster, since what follows from its counter folds; but
 * every draw pays for the unrolling. */
enum { LOOP_UNROLLING_BUDGET = 1 << 15, PLAN_UNROLLING_BUDGET = 1 << 17 };
enum { MAX_PICK_BY_SELECTS = 8, MAX_MULTIPLIED_POWER = 8 };

typedef enum { LOOP_UNTRIED, LOOP_UNROLLED, LOOP_KEPT } loop_fate;

typedef struct {
    const planning *plan;
    const operation_list *source;
    builder build;
    value_id *map;  /* from the source's operations to the new ones */
    uint8_t *fates; /* of its loops */
    int visits;
} specialiser;

static value_id mapped(const specialiser *work, value_id at, int operand) {
    return work->map[operands_of(work->source, at)[operand]];
}

static uint32_t word_at(const specialiser *work, value_id made) {
    return work->build.list.operations[made].immediate;
}

/* Null if the operation is exact. */
static const shader_errors *errors_at(const specialiser *work, value_id at) {
    const shader_errors *errors = work->plan->request->errors;
    const int line = work->source->operations[at].line;
    if (!errors || !errors->only_in) {
        return errors;
    }
    return errors->only_in == work->plan->program && line >= errors->first_line &&
                   line < errors->end_line
               ? errors
               : NULL;
}

static bool is_half(const specialiser *work, value_id at) {
    const operation *op = &work->source->operations[at];
    const shader_errors *errors = errors_at(work, at);
    return errors && errors->has_halves && (op->flags & IS_RELAXED);
}

static value_id whole_power(builder *build, value_id x, int exponent) {
    if (exponent == 1) {
        return x;
    }
    const value_id root = whole_power(build, x, exponent / 2);
    const value_id square = emit2(build, OP_MULTIPLY, root, root);
    return exponent % 2 ? emit2(build, OP_MULTIPLY, square, x) : square;
}

/* Drivers' compilers multiply out a power that the text spells, but not a uniform's. Those for
 * desktops all agree on a square; past that, a base below zero is a matter of luck. */
static value_id spelled_power(specialiser *work, value_id at, const value_id *x) {
    const value_id exponent = operands_of(work->source, at)[1];
    const float number = float_of_word(work->source->operations[exponent].immediate);
    if (!is_constant(work->source, exponent) || !(number >= 1 && number <= MAX_MULTIPLIED_POWER) ||
        number != (float)(int)number) {
        return NO_VALUE;
    }
    const value_id power = whole_power(&work->build, x[0], (int)number);
    const shader_errors *errors = errors_at(work, at);
    return errors && (number > 2 || errors->has_halves)
               ? where_defined(&work->build, errors, OP_POW, x, power)
               : power;
}

/* Returns their count. A fused sum becomes one of the MADs. */
static int gather_operands(const specialiser *work, value_id at, opcode *code, value_id *x) {
    const operation *op = &work->source->operations[at];
    if (!(op->flags & (FUSES_FIRST | FUSES_SECOND))) {
        for (int i = 0; i < op->operand_count; i++) {
            x[i] = mapped(work, at, i);
        }
        return op->operand_count;
    }
    const int side = op->flags & FUSES_FIRST ? 0 : 1;
    const value_id product = operands_of(work->source, at)[side];
    x[0] = mapped(work, product, 0);
    x[1] = mapped(work, product, 1);
    x[2] = mapped(work, at, 1 - side);
    const opcode difference = side ? OP_MINUS_MAD : OP_MAD_MINUS;
    *code = *code == OP_ADD ? OP_MAD : difference;
    return 3;
}

static value_id specialise_formula(specialiser *work, value_id at) {
    builder *build = &work->build;
    opcode code = code_of(work->source, at);
    const bool has_halves = code < OP_FROM_INT && is_half(work, at);
    value_id x[MAX_FORMULA_OPERANDS] = {0};
    const int count = gather_operands(work, at, &code, x);
    for (int i = 0; has_halves && i < count; i++) {
        x[i] = as_half(build, x[i]);
    }
    const shader_errors *errors = errors_at(work, at);
    value_id result = code == OP_POW ? spelled_power(work, at, x) : NO_VALUE;
    if (!result) {
        result = errors ? emit_with_errors(build, errors, code, x, count)
                        : emit_simplified(build, code, x, count);
    }
    return has_halves ? as_half(build, result) : result;
}

static value_id specialise_input(specialiser *work, const operation *op) {
    const plan_request *request = work->plan->request;
    if (request->is_fixed && request->is_fixed[op->immediate]) {
        return emit_word(&work->build, request->fixed[op->immediate]);
    }
    work->build.flags = op->flags & IS_FLAT;
    const value_id input = emit0(&work->build, OP_INPUT, op->immediate);
    work->build.flags = 0;
    return input;
}

static value_id specialise_pick(specialiser *work, value_id at) {
    builder *build = &work->build;
    const int length = work->source->operations[at].operand_count - 1;
    const value_id index = mapped(work, at, 0);
    if (is_constant(&build->list, index)) {
        return mapped(work, at, 1 + max_int(0, min_int((int32_t)word_at(work, index), length - 1)));
    }
    if (length <= MAX_PICK_BY_SELECTS) {
        value_id picked = mapped(work, at, length);
        for (int i = length - 1; i > 0; i--) {
            const value_id is_before = emit2(build, OP_INT_LESS, index, emit_int(build, i));
            picked = emit3(build, OP_SELECT, is_before, mapped(work, at, i), picked);
        }
        return picked;
    }
    value_id *in = TAKE(build->work, value_id, length + 1);
    for (int i = 0; i <= length; i++) {
        in[i] = mapped(work, at, i);
    }
    return emit(build, OP_PICK, 0, in, length + 1);
}

static value_id derivative_of(builder *build, value_id of, uint32_t kind) {
    return is_constant(&build->list, of)
               ? FLOAT(0)
               : emit(build, OP_DERIVATIVE, kind & (ALONG_Y | IS_COARSE), &of, 1);
}

static value_id specialise_derivative(specialiser *work, value_id at) {
    builder *build = &work->build;
    const shader_errors *errors = errors_at(work, at);
    uint32_t kind = work->source->operations[at].immediate;
    kind ^= errors && errors->has_other_derivatives && (kind & IS_EITHER) ? IS_COARSE : 0;
    value_id step = derivative_of(build, mapped(work, at, 0), kind);
    step = errors && errors->flips_dfdy && (kind & ALONG_Y) ? OP1(NEGATE, step) : step;
    if (!errors || !errors->undefined || errors->spares_derivatives ||
        is_constant(&build->list, step)) {
        return step;
    }
    const value_id is_reached = OP2(AND, mapped(work, at, 1), FLOAT(1));
    return OP3(SELECT, OP2(EQUAL, derivative_of(build, is_reached, kind), FLOAT(0)), step,
               emit_undefined(build, errors));
}

static value_id specialise_unset(specialiser *work, value_id at) {
    const shader_errors *errors = errors_at(work, at);
    const bool is_float = work->source->operations[at].immediate & 1;
    return errors && is_float ? emit_undefined(&work->build, errors) : emit_word(&work->build, 0);
}

static value_id specialise_lookup(specialiser *work, value_id at) {
    lookup_immediate lookup = {.word = work->source->operations[at].immediate};
    value_id in[LOOKUP_OPERAND_COUNT];
    for (int i = 0; i < LOOKUP_OPERAND_COUNT; i++) {
        in[i] = mapped(work, at, i);
    }
    const bool is_filtered = lookup.kind == LOOKUP_BY_STEPS || lookup.kind == LOOKUP_AT_LEVEL;
    if (is_filtered && !work->plan->request->samplers[lookup.sampler].needs_level) {
        lookup.kind = LOOKUP_AT_LEVEL;
        in[LOOKUP_LEVEL] = NO_VALUE;
        memset(in + LOOKUP_STEPS_X, 0, (LOOKUP_OFFSETS - LOOKUP_STEPS_X) * sizeof *in);
    }
    const shader_errors *errors = errors_at(work, at);
    for (value_id *place = in; errors && is_filtered && place < in + 2; place++) {
        *place = *place ? emit_stray_place(&work->build, errors, *place) : NO_VALUE;
    }
    if (is_word(&work->build.list, in[LOOKUP_LEVEL], 0)) {
        in[LOOKUP_LEVEL] = NO_VALUE;
    }
    return emit(&work->build, OP_LOOKUP, lookup.word, in, LOOKUP_OPERAND_COUNT);
}

static value_id specialise_size(specialiser *work, uint32_t which) {
    const sampler_size *size = &work->plan->request->samplers[which / 4];
    return emit_int(&work->build,
                    (int[]){size->width, size->height, size->depth, size->level_count}[which % 4]);
}

static value_id copy_operation(specialiser *work, value_id at) {
    const operation *op = &work->source->operations[at];
    value_id in[3];
    for (int i = 0; i < op->operand_count; i++) {
        in[i] = mapped(work, at, i);
    }
    return emit(&work->build, op->code, op->immediate, in, op->operand_count);
}

static bool is_unrolled(const specialiser *work, value_id inside) {
    return work->fates[operands_of(work->source, inside)[0]] == LOOP_UNROLLED;
}

static value_id specialise_operation(specialiser *work, value_id at) {
    const operation *op = &work->source->operations[at];
    work->build.line = op->line;
    switch (op->code) {
    case OP_UNSET:
        return specialise_unset(work, at);
    case OP_CHANNEL:
        return is_half(work, at) ? as_half(&work->build, copy_operation(work, at))
                                 : copy_operation(work, at);
    case OP_UNIFORM:
        return emit_word(&work->build, work->plan->request->uniforms[op->immediate]);
    case OP_INPUT:
        return specialise_input(work, op);
    case OP_SAMPLER_SIZE:
        return specialise_size(work, op->immediate);
    case OP_PICK:
        return specialise_pick(work, at);
    case OP_DERIVATIVE:
        return specialise_derivative(work, at);
    case OP_LOOKUP:
        return specialise_lookup(work, at);
    case OP_CARRY:
        return is_unrolled(work, at) ? work->map[at] : copy_operation(work, at);
    case OP_LAST:
        return is_unrolled(work, at) ? mapped(work, at, 2) : copy_operation(work, at);
    default:
        return op->code < FORMULA_COUNT ? specialise_formula(work, at) : copy_operation(work, at);
    }
}

static void specialise_range(specialiser *work, value_id first, value_id end);

/* All at once, since one carried value may be another's next. */
static void start_next_turn(specialiser *work, value_id first_next, value_id end) {
    for (value_id at = first_next; at < end; at++) {
        work->map[at] = mapped(work, at, 1);
    }
    for (value_id at = first_next; at < end; at++) {
        work->map[operands_of(work->source, at)[0]] = work->map[at];
    }
}

static bool unroll(specialiser *work, value_id loop, value_id end) {
    const operation_list *made = &work->build.list;
    const value_id test = (value_id)work->source->operations[loop].immediate;
    const int budget = min_int(work->visits + LOOP_UNROLLING_BUDGET, PLAN_UNROLLING_BUDGET);
    work->map[loop] = mapped(work, loop, 0);
    for (value_id at = loop + 1; code_of(work->source, at) == OP_CARRY; at++) {
        work->map[at] = mapped(work, at, 1);
    }
    while (work->visits < budget) {
        specialise_range(work, loop + 1, test);
        const value_id again = mapped(work, test, 1);
        if (is_word(made, again, 0) || is_word(made, work->map[loop], 0)) {
            return true;
        }
        if (!is_constant(made, again)) {
            return false;
        }
        start_next_turn(work, test + 1, end);
        work->visits += end - test + 1;
    }
    return false;
}

static value_id specialise_loop(specialiser *work, value_id loop) {
    const value_id end = end_of_loop(work->source, loop);
    if (work->fates[loop] != LOOP_KEPT) {
        const int count_before = work->build.list.count;
        work->fates[loop] = LOOP_UNROLLED;
        if (unroll(work, loop, end)) {
            return end;
        }
        builder_rewind(&work->build, count_before);
        work->fates[loop] = LOOP_KEPT;
    }
    work->map[loop] = specialise_operation(work, loop);
    specialise_range(work, loop + 1, end + 1);
    return end;
}

static void specialise_range(specialiser *work, value_id first, value_id end) {
    const unsigned left_out = work->plan->request->has_notes ? 0 : IS_FOR_NOTES;
    for (value_id at = first; at < end; at++) {
        const operation *op = &work->source->operations[at];
        if (op->flags & left_out) {
            continue;
        }
        work->visits += !(op->flags & IS_FOR_NOTES);
        if (op->code == OP_LOOP) {
            at = specialise_loop(work, at);
        } else {
            work->map[at] = specialise_operation(work, at);
        }
    }
}

void specialise(planning *plan) {
    const half_program *half = &plan->program->halves[plan->request->half];
    specialiser work = {.plan = plan,
                        .source = &half->list,
                        .map = TAKE(plan->work, value_id, half->list.count),
                        .fates = TAKE(plan->work, uint8_t, half->list.count)};
    builder_start(&work.build, plan->work, half->list.count);
    specialise_range(&work, 1, half->list.count);
    plan->list = work.build.list;
    plan->outputs = TAKE(plan->work, value_id, plan->output_count);
    for (int word = 0; word < plan->output_count; word++) {
        plan->outputs[word] =
            plan->request->is_wanted[word] ? work.map[half->outputs[word]] : NO_VALUE;
    }
}
