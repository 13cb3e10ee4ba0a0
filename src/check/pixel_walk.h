/* The pixels of some regions of a frame, row by row:
 *
 *     for (pixel_walk at = walk_regions(regions, count, width); walk_on(&at);) { ... at.index ... }
 */
#ifndef CHECK_PIXEL_WALK_H
#define CHECK_PIXEL_WALK_H

#include "frame/renderer.h"

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    const pixel_region *region, *end; /* none is empty */
    size_t width;
    int x, y;
    size_t index;
} pixel_walk;

static inline pixel_walk walk_regions(const pixel_region *regions, int count, int width) {
    return (pixel_walk){regions, regions + count, (size_t)width, .x = count ? regions->left - 1 : 0,
                        .y = count ? regions->top : 0};
}

static inline bool walk_on(pixel_walk *at) {
    if (at->region == at->end) {
        return false;
    }
    if (++at->x == at->region->right) {
        if (++at->y == at->region->bottom) {
            if (++at->region == at->end) {
                return false;
            }
            at->y = at->region->top;
        }
        at->x = at->region->left;
    }
    at->index = (size_t)at->y * at->width + (size_t)at->x;
    return true;
}

#endif
