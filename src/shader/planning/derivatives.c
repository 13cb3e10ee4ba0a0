#include "shader/planning/planning.h"

/* A side is a pixel of the block, as 4 x + y with each a block_side. A set has a bit for each. */
enum { OWN_SIDE = 0, SIDE_COUNT = 16 };
typedef uint16_t side_set;

typedef struct {
    const operation_list *source;
    builder build;
    side_set *sides; /* where each operation is needed */
    LIST_OF(value_id) unvisited;
    int *first_copy;
    value_id *copies;
    value_id *loops; /* the sides of a loop turn together, in one new loop */
} expander;

static int first_side(unsigned set) {
    return __builtin_ctz(set);
}

/* The same side, but for one axis. */
static int moved(int side, bool along_y, block_side to) {
    return along_y ? (side & 12) | (int)to : (side & 3) | (int)to << 2;
}

/* The derivative at `side` is the value at ends[1] less that at ends[0]. For a fine one, the two
 * may be the wrong way round, and the pixel's own place then says so. */
static void find_ends(uint32_t kind, int side, int ends[2]) {
    const bool along_y = kind & ALONG_Y;
    const int place = along_y ? side & 3 : side >> 2;
    const int row = kind & IS_COARSE ? moved(side, !along_y, AT_EVEN) : side;
    const bool is_placed = (kind & IS_COARSE) || place >= AT_EVEN;
    ends[0] = moved(row, along_y, is_placed ? AT_EVEN : AT_OWN);
    ends[1] = moved(row, along_y, is_placed ? AT_ODD : AT_OTHER);
}

static void need(expander *work, value_id at, unsigned set) {
    if (at != NO_VALUE && (set & ~(unsigned)work->sides[at])) {
        work->sides[at] |= (side_set)set;
        APPEND(work->build.work, work->unvisited, at);
    }
}

static unsigned sides_of_ends(uint32_t kind, unsigned set) {
    unsigned needed = 0;
    for (; set; set &= set - 1) {
        int ends[2];
        find_ends(kind, first_side(set), ends);
        needed |= 1U << ends[0] | 1U << ends[1];
    }
    return needed;
}

static void spread_needs(expander *work) {
    while (work->unvisited.count) {
        const value_id at = work->unvisited.items[--work->unvisited.count];
        const operation *op = &work->source->operations[at];
        const unsigned set = op->code == OP_DERIVATIVE
                                 ? sides_of_ends(op->immediate, work->sides[at])
                                 : work->sides[at];
        for (int i = 0; i < op->operand_count; i++) {
            need(work, operands_of(work->source, at)[i], set);
        }
        if (op->code == OP_LOOP || op->code == OP_CARRY) {
            need(work, (value_id)op->immediate, set);
        }
        if (op->code == OP_LOOP) {
            need(work, end_of_loop(work->source, at), set);
        }
    }
}

static int count_sides(unsigned set) {
    int count = 0;
    for (; set; set &= set - 1) {
        count++;
    }
    return count;
}

static value_id *copy_at(const expander *work, value_id at, int side) {
    return &work->copies[work->first_copy[at] + count_sides(work->sides[at] & ((1U << side) - 1))];
}

static value_id operand_at(const expander *work, value_id at, int operand, int side) {
    return *copy_at(work, operands_of(work->source, at)[operand], side);
}

static value_id expand_derivative(expander *work, value_id at, int side) {
    builder *build = &work->build;
    const uint32_t kind = work->source->operations[at].immediate;
    int ends[2];
    find_ends(kind, side, ends);
    const value_id difference = emit2(build, OP_SUBTRACT, operand_at(work, at, 0, ends[1]),
                                      operand_at(work, at, 0, ends[0]));
    if (ends[1] == moved(ends[1], kind & ALONG_Y, AT_ODD)) {
        return difference;
    }
    const value_id place = emit0(build, OP_INPUT, FRAGMENT_COORDINATE + (kind & ALONG_Y));
    const value_id half_place = emit2(build, OP_MULTIPLY, place, emit_float(build, 0.5f));
    const value_id is_even =
        emit2(build, OP_LESS, emit1(build, OP_FRACT, half_place), emit_float(build, 0.5f));
    const value_id sign =
        emit3(build, OP_SELECT, is_even, emit_float(build, 1), emit_float(build, -1));
    return emit2(build, OP_MULTIPLY, difference, sign);
}

static value_id expand_operation(expander *work, value_id at, int side) {
    const operation *op = &work->source->operations[at];
    if (op->code == OP_DERIVATIVE) {
        return expand_derivative(work, at, side);
    }
    if (op->code == OP_INPUT) {
        const uint32_t place = op->flags & IS_FLAT ? OWN_SIDE : (uint32_t)side;
        return emit0(&work->build, OP_INPUT, op->immediate | place << INPUT_SIDE_SHIFT);
    }
    if (op->code == OP_NOTE && side != OWN_SIDE) {
        return NO_VALUE;
    }
    value_id few[LOOKUP_OPERAND_COUNT];
    value_id *in = op->operand_count <= LOOKUP_OPERAND_COUNT
                       ? few
                       : TAKE(work->build.work, value_id, op->operand_count);
    for (int i = 0; i < op->operand_count; i++) {
        in[i] = operand_at(work, at, i, side);
    }
    if (op->code == OP_CARRY || op->code == OP_LAST) {
        in[0] = work->loops[operands_of(work->source, at)[0]];
    }
    return emit(&work->build, op->code, op->immediate, in, op->operand_count);
}

/* Where a loop has several sides, each carries its own note of whether it is still turning. */
static void start_loop(expander *work, value_id loop) {
    builder *build = &work->build;
    const unsigned sides = work->sides[loop];
    value_id entry = emit_word(build, 0);
    for (unsigned set = sides; set; set &= set - 1) {
        entry = emit2(build, OP_OR, entry, operand_at(work, loop, 0, first_side(set)));
    }
    const value_id shared = emit1(build, OP_LOOP, entry);
    work->loops[loop] = shared;
    for (unsigned set = sides; set; set &= set - 1) {
        const value_id own_entry = operand_at(work, loop, 0, first_side(set));
        *copy_at(work, loop, first_side(set)) =
            count_sides(sides) == 1 ? shared : emit2(build, OP_CARRY, shared, own_entry);
    }
}

static void test_loop(expander *work, value_id test) {
    builder *build = &work->build;
    const value_id loop = operands_of(work->source, test)[0];
    const unsigned sides = work->sides[loop];
    if (count_sides(sides) == 1) {
        emit2(build, OP_WHILE, work->loops[loop], operand_at(work, test, 1, first_side(sides)));
        return;
    }
    value_id turning[SIDE_COUNT];
    value_id again = emit_word(build, 0);
    for (unsigned set = sides; set; set &= set - 1) {
        const int side = first_side(set);
        turning[side] =
            emit2(build, OP_AND, *copy_at(work, loop, side), operand_at(work, test, 1, side));
        again = emit2(build, OP_OR, again, turning[side]);
    }
    emit2(build, OP_WHILE, work->loops[loop], again);
    for (unsigned set = sides; set; set &= set - 1) {
        emit2(build, OP_NEXT, *copy_at(work, loop, first_side(set)), turning[first_side(set)]);
    }
}

static void expand(expander *work, value_id at) {
    work->build.line = work->source->operations[at].line;
    switch (code_of(work->source, at)) {
    case OP_LOOP:
        start_loop(work, at);
        break;
    case OP_WHILE:
        test_loop(work, at);
        break;
    case OP_END:
        emit1(&work->build, OP_END, work->loops[operands_of(work->source, at)[0]]);
        break;
    default:
        for (unsigned set = work->sides[at]; set; set &= set - 1) {
            *copy_at(work, at, first_side(set)) = expand_operation(work, at, first_side(set));
        }
    }
}

void expand_derivatives(planning *plan) {
    const operation_list source = plan->list;
    expander work = {.source = &source,
                     .build = {.work = plan->work},
                     .sides = TAKE(plan->work, side_set, source.count),
                     .first_copy = TAKE(plan->work, int, source.count),
                     .loops = TAKE(plan->work, value_id, source.count)};
    for (int word = 0; word < plan->output_count; word++) {
        need(&work, plan->outputs[word], 1U << OWN_SIDE);
    }
    for (value_id at = 1; plan->request->has_notes && at < source.count; at++) {
        need(&work, code_of(&source, at) == OP_NOTE ? at : NO_VALUE, 1U << OWN_SIDE);
    }
    spread_needs(&work);
    int copy_count = 1;
    for (value_id at = 1; at < source.count; at++) {
        work.first_copy[at] = copy_count;
        copy_count += count_sides(work.sides[at]);
    }
    work.copies = TAKE(plan->work, value_id, copy_count);
    builder_start(&work.build, plan->work, copy_count + copy_count / 8);
    for (value_id at = 1; at < source.count; at++) {
        if (work.sides[at]) {
            expand(&work, at);
        }
    }
    for (int word = 0; word < plan->output_count; word++) {
        plan->outputs[word] = *copy_at(&work, plan->outputs[word], OWN_SIDE);
    }
    plan->list = work.build.list;
}
