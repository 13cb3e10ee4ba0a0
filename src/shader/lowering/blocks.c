#include "shader/lowering/blocks.h"

#include <spirv/unified1/GLSL.std.450.h>

static bool ends_block(SpvOp op) {
    return (op >= SpvOpBranch && op <= SpvOpUnreachable) || op == SpvOpTerminateInvocation;
}

static block *find_block(lowering *low, const function *owner, uint32_t label) {
    block *found = id_entry(low, label)->block;
    if (!found || found->owner != owner) {
        MALFORMED(low, "a jump leads out of its function");
    }
    return found;
}

const block *block_of(lowering *low, const function *owner, uint32_t label) {
    return find_block(low, owner, label);
}

/* The label of one, or 0 past the last. What is visited first comes last in the order. */
static uint32_t successor(lowering *low, const block *from, int index) {
    const int declared = from->merge ? 1 + (from->merge->op == SpvOpLoopMerge) : 0;
    if (index < declared) {
        return operand(low, from->merge, index);
    }
    index -= declared;
    const instruction *last = from->last;
    switch (last->op) {
    case SpvOpBranch:
        return index == 0 ? operand(low, last, 0) : 0;
    case SpvOpBranchConditional:
        return index < 2 ? operand(low, last, 2 - index) : 0;
    case SpvOpSwitch:
        return index < last->count / 2 ? last->in[2 * (last->count / 2 - index) - 1] : 0;
    default:
        return 0;
    }
}

static void order_blocks(lowering *low, function *owner, block *entry, int count) {
    block **stack = take_memory(low->work, sizeof(void *) * (size_t)count);
    block **order = take_memory(low->work, sizeof(void *) * (size_t)count);
    int depth = 0;
    int first = count;
    stack[depth++] = entry;
    while (depth) {
        block *top = stack[depth - 1];
        const uint32_t label = successor(low, top, top->visited_successors++);
        block *next = label ? find_block(low, owner, label) : NULL;
        if (!next) {
            order[--first] = stack[--depth];
        } else if (next->visited_successors == 0) {
            stack[depth++] = next;
        }
    }
    owner->blocks = order + first;
    owner->block_count = count - first;
    for (int i = 0; i < owner->block_count; i++) {
        owner->blocks[i]->position = i;
    }
}

function *function_of(lowering *low, uint32_t id) {
    spirv_id *entry = id_entry(low, id);
    if (entry->function) {
        return entry->function;
    }
    if (!entry->source || entry->source->op != SpvOpFunction) {
        MALFORMED(low, "a function is missing");
    }
    function *made = TAKE(low->work, function, 1);
    block *first = NULL;
    block *open = NULL;
    int count = 0;
    made->first = entry->source;
    for (made->last = made->first + 1; made->last->op != SpvOpFunctionEnd; made->last++) {
        const instruction *at = made->last;
        if (at->op == SpvOpFunction || (at->op == SpvOpLabel && open)) {
            MALFORMED(low, "a block has no end");
        } else if (at->op == SpvOpLabel) {
            open = copy_memory(low->work, &(block){.owner = made, .label = at, .position = -1},
                               sizeof(block));
            low->ids[at->result].block = open;
            first = count++ ? first : open;
        } else if (open && (at->op == SpvOpLoopMerge || at->op == SpvOpSelectionMerge)) {
            open->merge = at;
        } else if (open && ends_block(at->op)) {
            open->last = at;
            open = NULL;
        }
    }
    if (open || !first) {
        MALFORMED(low, "a function has no body, or a block has no end");
    }
    order_blocks(low, made, first, count);
    entry->function = made;
    return made;
}

typedef struct {
    lowering *low;
    bool *is_written;
} write_search;

/* A called function's own variables and parameters are not in the state yet. */
static void mark_variable(const write_search *search, uint32_t id, bool is_in_callee) {
    lowering *low = search->low;
    const instruction *source = id_entry(low, id)->source;
    while (source && (source->op == SpvOpAccessChain || source->op == SpvOpInBoundsAccessChain ||
                      source->op == SpvOpCopyObject)) {
        spend_effort(&low->build, 1);
        source = id_entry(low, operand(low, source, 0))->source;
    }
    const pointer *root = source ? low->ids[source->result].pointer : NULL;
    if (!root || root->whole.is_read_only) {
        return;
    }
    const bool is_global = source->op == SpvOpVariable && root->whole.first < low->globals.count;
    const int end = root->whole.first + root->whole.type->words;
    if ((is_global || !is_in_callee) && end <= low->word_count) {
        spend_effort(&low->build, root->whole.type->words / 64);
        memset(search->is_written + root->whole.first, true, (size_t)root->whole.type->words);
    }
}

static void search_instructions(const write_search *search, const instruction *first,
                                const instruction *last, int depth) {
    lowering *low = search->low;
    if (depth > MAX_NESTING) {
        PAST_LIMIT(low->work, "calls and loops nest more than %d deep", MAX_NESTING);
    }
    spend_effort(&low->build, (int)(last - first) / 4);
    for (const instruction *at = first; at < last; at++) {
        if (at->op == SpvOpStore || at->op == SpvOpCopyMemory) {
            mark_variable(search, operand(low, at, 0), depth > 0);
        } else if (at->op == SpvOpExtInst && at->count == 4 &&
                   (at->in[1] == GLSLstd450Modf || at->in[1] == GLSLstd450Frexp)) {
            mark_variable(search, at->in[3], depth > 0);
        } else if (at->op == SpvOpFunctionCall) {
            for (int i = 1; i < at->count; i++) {
                mark_variable(search, at->in[i], depth > 0);
            }
            function *callee = function_of(low, operand(low, at, 0));
            if (callee->last_scan != low->scan) {
                callee->last_scan = low->scan;
                search_instructions(search, callee->first, callee->last, depth + 1);
            }
        }
    }
}

// NOLINTNEXTLINE(readability-non-const-parameter): it is written through the search.
void find_written(lowering *low, const function *owner, int first, int end, bool *is_written) {
    const write_search search = {low, is_written};
    low->scan++;
    for (int i = first; i < end; i++) {
        search_instructions(&search, owner->blocks[i]->label, owner->blocks[i]->last, 0);
    }
}
