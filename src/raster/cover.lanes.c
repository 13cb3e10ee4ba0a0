/* Lists the blocks that the queue's triangles cover. Small triangles are walked one a lane, and the
 * rest one at a time with wider integers; both are exact. */
#include "raster/box_walk.h"
#include "raster/tile.h"

wide_edges wide_edges_of(const tile *area, int triangle) {
    int64_t x[3];
    int64_t y[3];
    UNROLLED for (int i = 0; i < 3; i++) {
        x[i] = *(const unaligned_int *)&area->queue.corner[0][i][triangle] - area->left * SUBPIXELS;
        y[i] = *(const unaligned_int *)&area->queue.corner[1][i][triangle] - area->top * SUBPIXELS;
    }
    const int64_t sign = (x[1] - x[0]) * (y[2] - y[0]) < (x[2] - x[0]) * (y[1] - y[0]) ? -1 : 1;
    wide_edges sides;
    UNROLLED for (int i = 0; i < 3; i++) {
        const int64_t a = sides.x[i] = sign * (y[i] - y[(i + 1) % 3]);
        const int64_t b = sides.y[i] = sign * (x[(i + 1) % 3] - x[i]);
        const bool top_or_left = (a > 0) | ((a == 0) & (b > 0));
        sides.at_corner[i] = (-a * x[i] - b * y[i] - !top_or_left) >> SUBPIXEL_BITS;
    }
    return sides;
}

INLINE void make_room(tile *area, int blocks) {
    if (area->blocks.count + blocks >= LIST_BLOCKS) {
        draw_blocks(area);
    }
}

INLINE ptrdiff_t list_block(block_list *list, ptrdiff_t count, uint32_t place, unsigned pixels) {
    list->place[count] = place;
    list->pixels[count] = pixels;
    return count + (pixels != 0);
}

/* Across a tile an edge changes by less than 2^30, so beyond that its value may be clamped. */
static NOINLINE void cover_alone(tile *restrict area, int triangle) {
    make_room(area, TILE_BLOCKS);
    const wide_edges sides = wide_edges_of(area, triangle);
    const int32_t low = area->set.low[triangle];
    const int32_t high = area->set.high[triangle];
    const pixel_region span = {low & 0xfffc, low >> 16 & ~3, high & 0xffff, high >> 16};
    vint row_start[3];
    vint across[3];
    vint down[3];
    UNROLLED for (int i = 0; i < 3; i++) {
        const int64_t limit = 1 << 30;
        const int64_t value = sides.at_corner[i] + sides.x[i] * span.left + sides.y[i] * span.top;
        const int64_t clamped = value > limit ? limit : value < -limit ? -limit : value;
        const vint step_x = splat_int((int32_t)sides.x[i]);
        const vint step_y = splat_int((int32_t)sides.y[i]);
        row_start[i] =
            (lane_numbers() & 3) * step_x + (lane_numbers() >> 2) * step_y + (int32_t)clamped;
        across[i] = step_x * BLOCK_SIDE;
        down[i] = step_y * (LANES / BLOCK_SIDE);
    }
    ptrdiff_t count = area->blocks.count;
    for (int top = span.top; top < span.bottom; top += BLOCK_SIDE) {
        vint value[BLOCK_VECTORS][3];
        UNROLLED for (int i = 0; i < BLOCK_VECTORS * 3; i++) {
            value[i / 3][i % 3] = row_start[i % 3];
            row_start[i % 3] += down[i % 3];
        }
        const int row = top << 16 | triangle << 8;
        for (int place = row + span.left; place < row + span.right; place += BLOCK_SIDE) {
            unsigned pixels = 0;
            UNROLLED for (int vector = 0; vector < BLOCK_VECTORS; vector++) {
                vint *edge = value[vector];
                pixels |= mask_bits(is_negative(~(edge[0] | edge[1] | edge[2]))) << vector * LANES;
                UNROLLED for (int i = 0; i < 3; i++) {
                    edge[i] += across[i];
                }
            }
            count = list_block(&area->blocks, count, (uint32_t)place, pixels);
        }
    }
    area->blocks.count = (int)count;
}

enum { ENOUGH_CANDIDATES = 256, MAX_CANDIDATES = ENOUGH_CANDIDATES + (SMALL_BLOCKS + 1) * LANES };

/* Blocks that small triangles may touch. */
typedef struct {
    int count;
    uint32_t place[MAX_CANDIDATES];
} candidate_list;

static NOINLINE void cover_candidates(tile *restrict area, candidate_list *restrict candidates) {
    make_room(area, candidates->count);
    const triangle_set *set = &area->set;
    ptrdiff_t count = area->blocks.count;
    for (ptrdiff_t i = 0, end = candidates->count; i < end; i++) {
        const uint32_t place = candidates->place[i];
        const size_t triangle = PLACE_TRIANGLE(place);
        vint step[3];
        vint at_corner[3];
        UNROLLED for (int edge = 0; edge < 3; edge++) {
            step[edge] = splat_int(set->edge_step[edge][triangle]);
            at_corner[edge] = splat_int(set->edge_at_corner[edge][triangle]);
        }
        unsigned pixels = 0;
        UNROLLED for (int vector = 0; vector < BLOCK_VECTORS; vector++) {
            const vint pixel = (splat_int((int32_t)place) & ~0xff00) | pairs_in_block(vector);
            pixels |= inside_edges(step, at_corner, pixel) << vector * LANES;
        }
        count = list_block(&area->blocks, count, place, pixels);
    }
    area->blocks.count = (int)count;
    candidates->count = 0;
}

/* Tests each edge at the corner of the block where it is greatest. Returns the lanes that it took.
 */
INLINE unsigned find_candidates(const triangle_set *restrict set, ptrdiff_t first,
                                candidate_list *restrict candidates) {
    const vint low = load_int(&set->low[first]) & ~0x30003;
    const vint high = (load_int(&set->high[first]) + 0x30003) & ~0x30003;
    const vint size = pair_subtract(high, low);
    const vmask few_blocks =
        int_less(pair_dot(size, pair_high(size)), splat_int(SMALL_BLOCKS * BLOCK_PIXELS + 1));
    const unsigned taken =
        mask_bits(few_blocks) & set->live[first / LANES] & set->small[first / LANES];
    vint step[3];
    vint at_best[3];
    UNROLLED for (int i = 0; i < 3; i++) {
        step[i] = load_int(&set->edge_step[i][first]);
        at_best[i] = load_int(&set->edge_at_corner[i][first]) +
                     pair_dot(pair_max(step[i], splat_int(0)), splat_int(0x30003));
    }
    const vint triangle = shift_left(lane_numbers() + (int32_t)first, 8);
    ptrdiff_t count = candidates->count;
    for (box_walk walk = walk_boxes(low, high, BLOCK_SIDE, taken); walk.lanes;
         step_boxes(&walk, BLOCK_SIDE)) {
        const unsigned touched = walk.lanes & inside_edges(step, at_best, walk.pixel);
        store_chosen(&candidates->place[count], touched, (vfloat)(walk.pixel | triangle));
        count += count_bits(touched);
    }
    candidates->count = (int)count;
    return taken;
}

void cover_triangles(tile *area) {
    const bool in_order = area->call->blended;
    if (!in_order && !area->call->cut_out && has_usual_depth(area->call)) {
        draw_tiny_triangles(area);
    }
    candidate_list candidates;
    candidates.count = 0;
    for (int first = 0; first < area->queue.count; first += LANES) {
        unsigned left = area->set.live[first / LANES];
        if (left && !in_order) {
            left &= ~find_candidates(&area->set, first, &candidates);
        }
        if (candidates.count >= ENOUGH_CANDIDATES) {
            cover_candidates(area, &candidates);
        }
        for (; left; left &= left - 1) {
            cover_alone(area, first + __builtin_ctz(left));
        }
    }
    cover_candidates(area, &candidates);
    draw_blocks(area);
}
