/* A choice among the squares of a frame, so that a trial draws only where it is needed. */
#ifndef CHECK_TOLERANCE_BLOCKS_H
#define CHECK_TOLERANCE_BLOCKS_H

#include "check/pixel_walk.h"

enum { BLOCK_SIDE = 32 };

typedef struct {
    int width, height; /* of the frame */
    int columns, count;
    bool *is_chosen;
    /* Filled by block_set_list. */
    int *chosen;
    pixel_region *regions;
    int chosen_count;
} block_set;

bool block_set_create(block_set *blocks, int width, int height, failure *error);
void block_set_free(block_set *blocks);

pixel_region block_region(const block_set *blocks, int index);

static inline pixel_walk walk_blocks(const block_set *blocks) {
    return walk_regions(blocks->regions, blocks->chosen_count, blocks->width);
}

/* Chooses all or none. */
void block_set_reset(block_set *blocks, bool is_chosen);
/* Call after changing `is_chosen`. */
void block_set_list(block_set *blocks);

/* Chooses up to `wanted` of the blocks that have any weight: mostly the heaviest, but some from all
 * ranks, since the heaviest may all show one object. */
bool block_set_sample(block_set *blocks, const uint32_t *weights, int wanted, failure *error);

#endif
