/* Covers one triangle of any size, with wider integers. Each row of blocks is tested at once, and
 * only the run of it that the triangle may touch is visited. */
#include "raster/opaque.h"

enum { ROW_BLOCKS = TILE_WIDTH / BLOCK_SIDE, ROW_VECTORS = ROW_BLOCKS / LANES };

wide_edges wide_edges_of(const tile *area, int triangle) {
    int64_t x[3];
    int64_t y[3];
    UNROLLED for (int i = 0; i < 3; i++) {
        x[i] = *(const unaligned_int *)&area->queue.corner[0][i][triangle] - first_sample(area, 0);
        y[i] = *(const unaligned_int *)&area->queue.corner[1][i][triangle] - first_sample(area, 1);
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

/* A pixel of a row of blocks is inside an edge if its `in_block` is above its block's `limit`. */
typedef struct {
    _Alignas(vint) int32_t limit[3][ROW_BLOCKS];
    vint in_block[3], down[3]; /* of the first vector, and from one vector to the next */
    int32_t best[3], best_step[3];
    unsigned columns; /* of the triangle's box */
    int top, bottom;
} block_rows_walk;

/* Across a tile an edge changes by less than 2^30, so beyond that its value may be clamped. */
INLINE void start_rows(block_rows_walk *walk, const tile *area, int triangle) {
    const wide_edges sides = wide_edges_of(area, triangle);
    const int32_t low = area->set.low[triangle];
    const int32_t high = area->set.high[triangle];
    walk->top = low >> 16 & -BLOCK_SIDE;
    walk->bottom = high >> 16;
    walk->columns =
        (2u << ((high & 0xffff) - 1) / BLOCK_SIDE) - (1u << (low & 0xffff) / BLOCK_SIDE);
    UNROLLED for (int i = 0; i < 3; i++) {
        const int64_t most = 1 << 30;
        const int64_t value = sides.at_corner[i] + sides.y[i] * walk->top;
        const int32_t clamped = (int32_t)(value > most ? most : value < -most ? -most : value);
        const int32_t step_x = (int32_t)sides.x[i];
        const int32_t step_y = (int32_t)sides.y[i];
        UNROLLED for (int first = 0; first < ROW_BLOCKS; first += LANES) {
            store_int(&walk->limit[i][first],
                      ~((lane_numbers() + first) * BLOCK_SIDE * step_x + clamped));
        }
        walk->in_block[i] = (lane_numbers() & 3) * step_x + (lane_numbers() >> 2) * step_y;
        walk->down[i] = splat_int(step_y * (LANES / BLOCK_SIDE));
        walk->best[i] = (BLOCK_SIDE - 1) * ((step_x > 0 ? step_x : 0) + (step_y > 0 ? step_y : 0));
        walk->best_step[i] = BLOCK_SIDE * step_y;
    }
}

/* Moves to the next row, and returns its blocks that are inside each edge somewhere: one run. */
INLINE unsigned enter_row(block_rows_walk *walk, vint in_block[BLOCK_VECTORS][3]) {
    unsigned touched = 0;
    UNROLLED for (int first = 0; first < ROW_BLOCKS; first += LANES) {
        vmask inside = mask_of(ALL_LANES);
        UNROLLED for (int i = 0; i < 3; i++) {
            inside =
                int_less_where(inside, load_int(&walk->limit[i][first]), splat_int(walk->best[i]));
        }
        touched |= mask_bits(inside) << first;
    }
    UNROLLED for (int i = 0; i < 3; i++) {
        walk->best[i] += walk->best_step[i];
        UNROLLED for (int vector = 0; vector < BLOCK_VECTORS; vector++) {
            in_block[vector][i] = walk->in_block[i];
            walk->in_block[i] += walk->down[i];
        }
    }
    return touched & walk->columns;
}

INLINE vmask covered_in_column(const block_rows_walk *walk, const vint in_block[3], size_t column) {
    vmask inside = mask_of(ALL_LANES);
    UNROLLED for (int i = 0; i < 3; i++) {
        inside = int_less_where(inside, splat_int(walk->limit[i][column]), in_block[i]);
    }
    return inside;
}

static NOINLINE void list_large(tile *restrict area, int triangle) {
    make_room_for_blocks(area, TILE_BLOCKS);
    block_rows_walk walk;
    start_rows(&walk, area, triangle);
    ptrdiff_t count = area->blocks.count;
    for (int top = walk.top; top < walk.bottom; top += BLOCK_SIDE) {
        vint in_block[BLOCK_VECTORS][3];
        for (unsigned left = enter_row(&walk, in_block); left; left &= left - 1) {
            const size_t column = (size_t)__builtin_ctz(left);
            unsigned pixels = 0;
            UNROLLED for (int vector = 0; vector < BLOCK_VECTORS; vector++) {
                pixels |= mask_bits(covered_in_column(&walk, in_block[vector], column))
                          << vector * LANES;
            }
            const uint32_t row = (uint32_t)(top << 16 | triangle << 8);
            count = list_block(&area->blocks, count, row + (uint32_t)column * BLOCK_SIDE, pixels);
        }
    }
    area->blocks.count = (int)count;
}

/* `planes` is apart from all else that is read, so the triangle's slopes stay in registers. */
INLINE void draw_rows(float *restrict planes, const triangle_set *restrict set, size_t triangle,
                      block_rows_walk *walk, vint number, plane_layout layout) {
    for (int top = walk->top; top < walk->bottom; top += BLOCK_SIDE) {
        vint in_block[BLOCK_VECTORS][3];
        const unsigned touched = enter_row(walk, in_block);
        if (!touched) {
            continue;
        }
        float *row = planes + (ptrdiff_t)top * TILE_WIDTH;
        const size_t end = (size_t)(32 - __builtin_clz(touched));
        for (size_t column = (size_t)__builtin_ctz(touched); column < end; column++) {
            const block_pixels pixels = pixels_at(column * BLOCK_SIDE, (size_t)top);
            vmask covered[BLOCK_VECTORS];
            UNROLLED for (int vector = 0; vector < BLOCK_VECTORS; vector++) {
                covered[vector] = covered_in_column(walk, in_block[vector], column);
            }
            draw_opaque_block(row + column * BLOCK_PIXELS, set, layout, triangle, &pixels, covered,
                              number);
        }
    }
}

static NOINLINE void draw_large(float *restrict planes, const tile *restrict area, int triangle) {
    block_rows_walk walk;
    start_rows(&walk, area, triangle);
    const vint number = splat_int(area->queue.number[triangle]);
    WITH_LAYOUT(area->layout,
                draw_rows(planes, &area->set, (size_t)triangle, &walk, number, layout));
}

void cover_large_triangle(tile *area, int triangle) {
    if (is_plain_opaque(area->call)) {
        draw_large(area->planes[0], area, triangle);
    } else {
        list_large(area, triangle);
    }
}
