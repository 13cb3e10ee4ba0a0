/* A function's blocks, in an order in which each loop's are together, and every jump but a loop's
 * own goes forward. */
#ifndef SHADER_LOWERING_BLOCKS_H
#define SHADER_LOWERING_BLOCKS_H

#include "shader/lowering/lowering.h"

typedef struct block {
    const struct function *owner;
    const instruction *label, *last;
    const instruction *merge; /* or null */
    int position;             /* -1 if nothing leads to it */
    int visited_successors;
} block;

typedef struct function {
    const instruction *first, *last;
    block **blocks;
    int block_count;
    bool is_running;
    int last_scan;
} function;

function *function_of(lowering *low, uint32_t id);
const block *block_of(lowering *low, const function *owner, uint32_t label);

/* Marks the words of the state that the blocks from `first` up to `end` may write. */
void find_written(lowering *low, const function *owner, int first, int end, bool *is_written);

#endif
