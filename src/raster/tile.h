/* A pass's second half: one thread takes a tile through binning, set-up, coverage and shading, and
 * writes it out.
 *
 * Opaque triangles write their values into the tile's planes, and each pixel that is left is then
 * shaded once, in full vectors. Blended triangles are shaded as they pass the depth test, in order.
 *
 * Each step is a short loop that fills a list for the next, with no branch that depends on the
 * data: at these sizes of triangle, a wrong guess costs more than the work that it would skip. */
#ifndef RASTER_TILE_H
#define RASTER_TILE_H

#include "raster/block_pixels.h"
#include "raster/color.h"
#include "raster/geometry.h"
#include "raster/layout.h"
#include "raster/phase_clock.h"

/* A vector is one or more whole rows of a block. */
enum {
    BLOCK_SIDE = 4,
    BLOCK_PIXELS = 16,
    BLOCK_VECTORS = BLOCK_PIXELS / LANES,
    WHOLE_BLOCK = 0xffff,
    TILE_BLOCKS = TILE_PIXELS / BLOCK_PIXELS
};

enum {
    NO_TRIANGLE = 0,
    QUEUE_TRIANGLES = 256, /* a place names one in 8 bits */
    QUEUE_PITCH = QUEUE_TRIANGLES + WIDEST_LANES,
    /* Up to this many pixels wide and high, a triangle's corners fit 16 bits from the tile's. */
    SMALL_SIDE = 60,
    /* The most of a tile that a triangle may span and still be walked in a lane of its own. */
    TINY_PIXELS = 12,
    SMALL_BLOCKS = 32,
    LIST_BLOCKS = 1024,
    MAX_UNSHADED_DRAWS = 32
};

/* Triangles whose boxes hold a pixel of the tile. Flat values are kept for the first corner only.
 */
typedef struct {
    int count;
    _Alignas(vfloat) float corner[MAX_VERTEX_WORDS][3][QUEUE_PITCH];
    int32_t number[QUEUE_PITCH];
} triangle_queue;

/* A value that is linear over the picture: at the tile's corner, and its steps in x and y. */
typedef struct {
    float at_corner[QUEUE_PITCH], step_x[QUEUE_PITCH], step_y[QUEUE_PITCH];
} slopes;

/* The queue's triangles, set up. Pixels are counted from the tile's corner, as pairs. A small
 * triangle covers a place of its own where each pair_dot(edge_step, place) is above edge_limit. */
typedef struct {
    _Alignas(vfloat) int32_t edge_step[3][QUEUE_PITCH], edge_limit[3][QUEUE_PITCH];
    int32_t low[QUEUE_PITCH], high[QUEUE_PITCH]; /* the box within the tile's window */
    slopes nearness, smooth[MAX_SMOOTH_PLANES];
    float constant[PLANE_COUNT - PLANE_FLAT][QUEUE_PITCH];
    uint16_t live[QUEUE_TRIANGLES / LANES], small[QUEUE_TRIANGLES / LANES]; /* a vector's lanes */
} triangle_set;

/* A pixel as a pair, with a queued triangle in bits 8 to 15. Macros, for ints and vints. */
#define PLACE_X(place) ((place)&255)
#define PLACE_Y(place) ((place) >> 16)
#define PLACE_TRIANGLE(place) ((place) >> 8 & 255)

/* Those bits, for a vector of the queue. */
INLINE vint triangle_bits(ptrdiff_t first) {
    return shift_left(lane_numbers() + (int32_t)first, 8);
}

/* Where one of a block's vectors is in a plane. */
INLINE ptrdiff_t vector_offset(uint32_t place, ptrdiff_t vector) {
    const ptrdiff_t x = PLACE_X(place);
    const ptrdiff_t y = PLACE_Y(place);
    return y * TILE_WIDTH + x * BLOCK_SIDE + vector * LANES;
}

/* Blocks, by their first pixels, and some of the pixels of each. */
typedef struct {
    int count;
    uint32_t place[LIST_BLOCKS], pixels[LIST_BLOCKS];
} block_list;

/* What a multisampled tile keeps from one sample to the next. */
typedef struct {
    float sum[3][TILE_PIXELS];
    int32_t number[TILE_PIXELS];  /* the opaque triangles whose colours the tile's light holds */
    float opaque[3][TILE_PIXELS]; /* that light, while blended draws change it */
} sample_sums;

typedef struct {
    _Alignas(CACHE_LINE) float planes[PLANE_COUNT][PLANE_SIZE];
    float bytes[PLANE_SIZE];
    float light[4][PLANE_SIZE]; /* the fourth is for packed fragments' alpha */
    sample_sums samples;

    triangle_queue queue;
    triangle_set set;
    pixel_batch batch;
    block_list blocks;

    const pass *job;
    const pass_geometry *geometry;
    int index, left, top, width, height; /* the size is less at the picture's edge */
    const wanted_part *wanted;           /* null: all of it */
    int32_t window_low, window_high;     /* around that, as pairs from its corner */
    bool in_float;                       /* colour is in `light`, not in `bytes` */
    bool is_off_centre;                  /* a sample is being drawn */
    bool needs_no_color;                 /* only depth comes of this drawing of the tile */
    bool counts_triangles;               /* only one drawing of a tile does */
    bool reuses_colors;                  /* those of the sample before */
    bool was_buried;                     /* this thread's last tile */
    int sample_at[2];                    /* subpixels from a pixel's centre */
    phase_clock clock;
    pass_counts counts;

    const draw *call; /* of the queue's triangles */
    plane_layout layout;
    int unshaded_count;
    const draw *unshaded[MAX_UNSHADED_DRAWS];
} tile;

INLINE cell_range tile_cells(const tile *area) {
    const int32_t corner = area->top << 16 | area->left;
    return (cell_range){splat_int(corner + area->window_low),
                        splat_int(corner + area->window_high)};
}

/* The sample of the tile's first pixel, from which set-up counts; in subpixels. */
INLINE int32_t first_sample(const tile *area, int axis) {
    return (axis ? area->top : area->left) * SUBPIXELS + area->sample_at[axis];
}

/* For a tile with a wanted part: drops the other blocks from a list, and returns its new length.
 * `pixels` may be null. */
INLINE int keep_wanted(const tile *area, uint32_t *places, uint32_t *pixels, int count) {
    int kept = 0;
    for (int i = 0; i < count; i++) {
        const uint32_t place = places[kept] = places[i];
        if (pixels) {
            pixels[kept] = pixels[i];
        }
        kept += wants_block(area->wanted, PLACE_X(place), PLACE_Y(place));
    }
    return kept;
}

INLINE bool is_tile_buried(const tile *area) {
    return area->job->covers && is_buried(&area->job->covers[area->index]);
}

INLINE vec3 light_at(const tile *area, ptrdiff_t offset) {
    return (vec3){load(&area->light[0][offset]), load(&area->light[1][offset]),
                  load(&area->light[2][offset])};
}

INLINE void store_light(tile *area, ptrdiff_t offset, vec3 color) {
    store(&area->light[0][offset], color.x);
    store(&area->light[1][offset], color.y);
    store(&area->light[2][offset], color.z);
}

INLINE unsigned vector_bits(unsigned block_pixels, int vector) {
    return block_pixels >> vector * LANES & ALL_LANES;
}

/* The pixels of one of a block's vectors, as pairs from its first. */
INLINE vint pairs_in_block(int vector) {
    return pair_of(lane_numbers() & 3, (lane_numbers() + vector * LANES) >> 2);
}

INLINE vec2 pixels_of_block(uint32_t place, int vector) {
    return (vec2){
        load(&columns_in_blocks[PLACE_X(place) * (size_t)BLOCK_SIDE]),
        load(&rows_in_blocks[PLACE_Y(place) * (size_t)BLOCK_SIDE + (size_t)vector * LANES])};
}

/* The one formula for a value at a pixel, which every path through the rasterizer must follow. */
INLINE vfloat plane_at(vfloat step_x, vfloat step_y, vfloat at_corner, vec2 pixel) {
    return mad(step_x, pixel.x, mad(step_y, pixel.y, at_corner));
}

INLINE vfloat triangle_value(const slopes *value, size_t triangle, vec2 pixel) {
    return plane_at(splat(value->step_x[triangle]), splat(value->step_y[triangle]),
                    splat(value->at_corner[triangle]), pixel);
}

/* Such triangles are tested and written as they are covered. The rest leave a list of blocks. */
INLINE bool is_plain_opaque(const draw *call) {
    return !call->blended && !call->cut_out && has_usual_depth(call);
}

/* A triangle's edges in 64 bits, whatever its size. */
typedef struct {
    int64_t x[3], y[3], at_corner[3];
} wide_edges;

#define draw_tile PER_ISA(draw_tile)
#define bin_cluster PER_ISA(bin_cluster)
#define draw_queue PER_ISA(draw_queue)
#define set_up_triangles PER_ISA(set_up_triangles)
#define cover_triangles PER_ISA(cover_triangles)
#define draw_tiny_triangles PER_ISA(draw_tiny_triangles)
#define cover_large_triangle PER_ISA(cover_large_triangle)
#define wide_edges_of PER_ISA(wide_edges_of)
#define draw_blocks PER_ISA(draw_blocks)
#define pack_fragments PER_ISA(pack_fragments)
#define shade_blended PER_ISA(shade_blended)
#define cut_out_blocks PER_ISA(cut_out_blocks)
#define shade_visible PER_ISA(shade_visible)
#define write_layers PER_ISA(write_layers)
#define probe_triangles PER_ISA(probe_triangles)
#define hold_against_cover PER_ISA(hold_against_cover)
#define start_tile PER_ISA(start_tile)
#define resolve_color PER_ISA(resolve_color)
#define resolve_depth PER_ISA(resolve_depth)
#define reuse_shaded_samples PER_ISA(reuse_shaded_samples)
#define forget_shaded_samples PER_ISA(forget_shaded_samples)
#define write_opaque_blocks PER_ISA(write_opaque_blocks)
#define add_sample PER_ISA(add_sample)
#define test_any_depths PER_ISA(test_any_depths)
#define resolve_empty_tile PER_ISA(resolve_empty_tile)
#define vary_depths PER_ISA(vary_depths)

void draw_tile(tile *area, int index);

/* Queues the cluster's triangles that may cover a pixel, and draws the queue whenever it fills. */
void bin_cluster(tile *area, const shaded_cluster *cluster);

/* Empties the queue, by the three steps after it. */
void draw_queue(tile *area);
void set_up_triangles(tile *area);
void probe_triangles(tile *area);
void cover_triangles(tile *area);

/* Draws an opaque queue's tiny triangles, and takes them out of the live ones. */
void draw_tiny_triangles(tile *area);

/* Takes a triangle of any size. */
void cover_large_triangle(tile *area, int triangle);

wide_edges wide_edges_of(const tile *area, int triangle);

/* Empties the list of covered blocks, through the depth test. */
void draw_blocks(tile *area);

/* The last step of that, for opaque triangles. */
void write_opaque_blocks(tile *area);

INLINE void make_room_for_blocks(tile *area, int blocks) {
    if (area->blocks.count + blocks >= LIST_BLOCKS) {
        draw_blocks(area);
    }
}

/* Returns the list's new length. */
INLINE ptrdiff_t list_block(block_list *list, ptrdiff_t count, uint32_t place, unsigned pixels) {
    list->place[count] = place;
    list->pixels[count] = pixels;
    return count + (pixels != 0);
}

/* The draw's own test of one vector of a block, whose fragments have that nearness. Returns the
 * lanes that pass. */
unsigned test_any_depths(tile *area, uint32_t place, int vector, unsigned lanes, vfloat own);

/* Fills the batch with the fragments of the listed blocks from `first` on, and returns the block
 * after the last that fits. */
int pack_fragments(tile *area, int first, int *fragment_count);

void shade_blended(tile *area);

/* Takes the pixels that the draw discards out of the listed blocks; and, if it gives their depth,
 * those that fail the test. */
void cut_out_blocks(tile *area);

/* Shades the pixels that an opaque draw still owns; for the backdrop, those that none does. */
void shade_visible(tile *area, const draw *call);

/* Writes the shaded batch's first fragments to the targets that describe surfaces. */
void write_layers(const tile *area, const draw *call, int fragment_count);

/* Once the opaque draws have their depth. */
void hold_against_cover(const tile *area, tile_cover *cover);

void start_tile(tile *area);
void resolve_color(tile *area, const pass_targets *to);
void resolve_depth(tile *area, const pass_targets *to);
void resolve_empty_tile(tile *area);

/* Multisampling. */
void forget_shaded_samples(tile *area);
/* Before opaque pixels are shaded: leaves to be done only those whose triangle has changed. */
void reuse_shaded_samples(tile *area, bool is_last_draw);
/* After the last sample, the tile's light is their mean. */
void add_sample(tile *area, int sample);

/* Called only if the variation has a depth_bias. Moves the queued triangles in depth. */
void vary_depths(tile *area);

#endif
