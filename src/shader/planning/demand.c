/* Finds the branches again. What feeds only one side of a SELECT is needed only where its condition
 * has that value, so a batch in which no lane does can skip it. */
#include "shader/planning/planning.h"

#include "shader/shader_limits.h"

enum { MAX_GUARD_DEPTH = 8, MIN_SKIPPED_COST = 8, LOOKUP_COST = 40, LOOP_COST = MIN_SKIPPED_COST };

/* Guards form a tree. Each adds one condition to its parent's, and comes later in the list. */
enum { UNNEEDED, ALWAYS };
typedef struct {
    int parent, depth;
    value_id condition;
    bool needs;
    int next_on_condition;
} guard;

typedef struct {
    workspace *work;
    const operation_list *list;
    LIST_OF(guard) guards;
    int *guard_of;           /* for each operation */
    int *first_on_condition; /* the same */
    int loop_guards[MAX_NESTING + 1], loop_depth;
} demand_search;

static int cost_of(const operation_list *list, value_id at) {
#define COST_OF(name, operands, cost, formula) cost,
    static const uint8_t costs[OPCODE_COUNT] = {EACH_FORMULA(COST_OF)[OP_PICK] = 12,
                                                [OP_LOOKUP] = LOOKUP_COST,
                                                [OP_LOOP] = LOOP_COST,
                                                [OP_LAST] = 1,
                                                [OP_WHILE] = 2,
                                                [OP_NEXT] = 1};
    const opcode code = code_of(list, at);
    return code >= FORMULA_COUNT && code < OP_NOTHING ? 2 : costs[code];
}

static int narrowed(demand_search *search, int parent, value_id condition, bool needs, int budget) {
    const opcode code = code_of(search->list, condition);
    const value_id *parts = operands_of(search->list, condition);
    if (budget && code == OP_NOT) {
        return narrowed(search, parent, parts[0], !needs, budget - 1);
    }
    if (budget && code == (needs ? OP_AND : OP_OR)) {
        const bool is_swapped = parts[1] < parts[0];
        const int outer = narrowed(search, parent, parts[is_swapped], needs, budget - 1);
        return narrowed(search, outer, parts[!is_swapped], needs, budget - 1);
    }
    const int depth = search->guards.items[parent].depth + 1;
    if (depth > MAX_GUARD_DEPTH || code == OP_CONSTANT || code == OP_LOOP) {
        return parent;
    }
    int *first = &search->first_on_condition[condition];
    int tries = 16;
    for (int at = *first; at && tries--; at = search->guards.items[at].next_on_condition) {
        if (search->guards.items[at].parent == parent && search->guards.items[at].needs == needs) {
            return at;
        }
    }
    APPEND(search->work, search->guards, (guard){parent, depth, condition, needs, *first});
    *first = search->guards.count - 1;
    return *first;
}

static int guarded(demand_search *search, int parent, value_id condition, bool needs) {
    return narrowed(search, parent, condition, needs, 4);
}

static int common_guard(const demand_search *search, int a, int b) {
    if (a == UNNEEDED || b == UNNEEDED) {
        return a + b;
    }
    while (a != b) {
        int *later = a > b ? &a : &b;
        *later = search->guards.items[*later].parent;
    }
    return a;
}

/* As much of a guard as is known before `at` runs. */
static int known_before(const demand_search *search, int whole, value_id at) {
    int known = whole;
    for (int part = whole; part > ALWAYS; part = search->guards.items[part].parent) {
        if (search->guards.items[part].condition >= at) {
            known = search->guards.items[part].parent;
        }
    }
    return known;
}

static void need(demand_search *search, value_id at, int when) {
    search->guard_of[at] = common_guard(search, search->guard_of[at], when);
}

/* A loop is run or skipped whole: it must never turn on operands that were skipped. */
static void enter_loop_from_end(demand_search *search, value_id end) {
    const value_id loop = operands_of(search->list, end)[0];
    int when = UNNEEDED;
    for (value_id at = loop; at < end; at++) {
        when = common_guard(search, when, search->guard_of[at]);
    }
    when = when == UNNEEDED ? search->loop_guards[search->loop_depth]
                            : known_before(search, when, loop);
    search->loop_guards[++search->loop_depth] = when;
    for (value_id at = loop; at <= end; at++) {
        if (search->guard_of[at] || at == end) {
            search->guard_of[at] = when;
        }
    }
}

static void visit(demand_search *search, value_id at) {
    const operation *op = &search->list->operations[at];
    const value_id *operands = operands_of(search->list, at);
    if (op->code == OP_END) {
        enter_loop_from_end(search, at);
    } else if (op->code >= OP_LOOP) {
        search->guard_of[at] = search->loop_guards[search->loop_depth];
        search->loop_depth -= op->code == OP_LOOP;
    }
    const int when = known_before(search, search->guard_of[at], at);
    search->guard_of[at] = when;
    if (when == UNNEEDED) {
        return;
    }
    if (op->code == OP_SELECT) {
        need(search, operands[0], when);
        need(search, operands[1], guarded(search, when, operands[0], true));
        need(search, operands[2], guarded(search, when, operands[0], false));
    } else if (op->code == OP_NEXT) {
        const value_id loop = operands_of(search->list, operands[0])[0];
        const value_id test = (value_id)search->list->operations[loop].immediate;
        need(search, operands[1], guarded(search, when, operands_of(search->list, test)[1], true));
    } else {
        for (int i = 0; i < op->operand_count; i++) {
            need(search, operands[i], when);
        }
    }
}

typedef struct {
    LIST_OF(skippable_run) runs;
    struct {
        int guard, run, cost_before;
    } open[MAX_GUARD_DEPTH];
    int depth, cost;
} run_search;

/* A run that is not worth a test is marked by an end of 0. */
static void close_runs(run_search *found, int depth, value_id end) {
    for (; found->depth > depth; found->depth--) {
        const int cost = found->cost - found->open[found->depth - 1].cost_before;
        found->runs.items[found->open[found->depth - 1].run].end =
            cost >= MIN_SKIPPED_COST ? end : 0;
    }
}

static void add_to_runs(const demand_search *search, run_search *found, value_id at) {
    const guard *guards = search->guards.items;
    const int depth = guards[search->guard_of[at]].depth;
    int chain[MAX_GUARD_DEPTH];
    for (int part = search->guard_of[at], i = depth; i > 0; part = guards[part].parent) {
        chain[--i] = part;
    }
    int kept = 0;
    while (kept < depth && kept < found->depth && found->open[kept].guard == chain[kept]) {
        kept++;
    }
    close_runs(found, kept, at);
    for (; found->depth < depth; found->depth++) {
        const guard *part = &guards[chain[found->depth]];
        found->open[found->depth].guard = chain[found->depth];
        found->open[found->depth].run = found->runs.count;
        found->open[found->depth].cost_before = found->cost;
        APPEND(search->work, found->runs, (skippable_run){at, 0, part->condition, part->needs});
    }
    found->cost += cost_of(search->list, at);
}

demand find_demand(const planning *plan) {
    const operation_list *list = &plan->list;
    demand_search search = {.work = plan->work,
                            .list = list,
                            .loop_guards = {ALWAYS},
                            .guard_of = TAKE(plan->work, int, list->count),
                            .first_on_condition = TAKE(plan->work, int, list->count)};
    APPEND(plan->work, search.guards, (guard){0});
    APPEND(plan->work, search.guards, (guard){0});
    for (int word = 0; word < plan->output_count; word++) {
        need(&search, plan->outputs[word], ALWAYS);
    }
    for (value_id at = 1; plan->request->has_notes && at < list->count; at++) {
        need(&search, at, ALWAYS);
    }
    for (value_id at = list->count - 1; at > 0; at--) {
        visit(&search, at);
    }
    demand needs = {.is_live = TAKE(plan->work, bool, list->count)};
    run_search found = {0};
    for (value_id at = 1; at < list->count; at++) {
        needs.is_live[at] = search.guard_of[at] != UNNEEDED;
        if (needs.is_live[at] && takes_step(code_of(list, at))) {
            add_to_runs(&search, &found, at);
        }
    }
    close_runs(&found, 0, list->count);
    needs.runs = found.runs.items;
    for (int i = 0; i < found.runs.count; i++) {
        if (needs.runs[i].end) {
            needs.runs[needs.run_count++] = needs.runs[i];
        }
    }
    return needs;
}
