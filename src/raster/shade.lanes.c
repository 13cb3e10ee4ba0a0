/* Shades the pixels that an opaque draw owns once all are drawn. Whole blocks are shaded where they
 * lie, and the rest is packed into full vectors. */
#include "raster/shade.h"

void shade_batch(tile *area, const draw *call, int fragment_count) {
    pixel_batch *batch = &area->batch;
    const color_run lit = run_through(batch->lit, sizeof *batch->lit, batch->count);
    batch->colors =
        call->lighting ? lit : run_through(&batch->out->color, sizeof *batch->out, batch->count);
    if (call->needs_ray_lengths) {
        measure_rays(&area->batch, &area->job->camera);
    }
    run_kernel(area, call, call->pixels, call->uniforms);
    if (call->lighting) {
        run_kernel(area, call, call->lighting, call->material);
    }
    if (RARELY(describes_surfaces(&area->job->targets)) && call->geometry && !area->is_off_centre) {
        write_layers(area, call, fragment_count);
    }
    if (RARELY(area->job->for_fragments.map) && call->geometry) {
        for (int i = 0; i < batch->count; i++) {
            batch->lit[i] = through_curve(area->job->for_fragments, color_in_run(batch->colors, i));
        }
        batch->colors = lit;
    }
    area->counts.pixels_shaded += (uint64_t)fragment_count;
    area->counts.pixel_lanes += (uint64_t)area->batch.count * LANES;
}

/* Colours go where their fragments came from. */
static NOINLINE void write_colors(tile *restrict area) {
    const pixel_batch *batch = &area->batch;
    const color_run colors = batch->colors;
    if (area->in_float) {
        for (ptrdiff_t i = 0; i < colors.count; i++) {
            store_light(area, batch->at[i], color_in_run(colors, i));
        }
    } else {
        encode_run(area->job, colors, area->bytes, batch->at);
    }
}

typedef struct {
    int whole_count, partial_count;
    uint32_t whole[TILE_BLOCKS + 1], partial[TILE_BLOCKS + 1], pixels[TILE_BLOCKS + 1];
} owned_blocks;

static NOINLINE void find_owned(const tile *area, const draw *call, owned_blocks *restrict owned) {
    const uint32_t triangles = call->geometry ? clusters_triangle_count(call->geometry) : 1;
    /* One signed comparison tests both ends of the range. */
    const uint32_t to_lowest = (uint32_t)INT32_MIN - call->first_number;
    const vint end = splat_int((int32_t)((uint32_t)INT32_MIN + triangles));
    ptrdiff_t whole = 0;
    ptrdiff_t partial = 0;
    const float *numbers = area->planes[PLANE_NUMBER];
    for (uint32_t row = 0; row < (uint32_t)area->height << 16; row += BLOCK_SIDE << 16) {
        UNROLLED for (uint32_t x = 0; x < TILE_WIDTH; x += BLOCK_SIDE) {
            unsigned pixels = 0;
            UNROLLED for (int vector = 0; vector < BLOCK_VECTORS; vector++, numbers += LANES) {
                pixels |= mask_bits(int_less((vint)((vuint)load_int(numbers) + to_lowest), end))
                          << vector * LANES;
            }
            owned->whole[whole] = owned->partial[partial] = row + x;
            owned->pixels[partial] = pixels;
            whole += (pixels + 1) >> BLOCK_PIXELS;
            partial += pixels - 1 < WHOLE_BLOCK - 1;
        }
    }
    owned->whole_count = (int)whole;
    owned->partial_count = (int)partial;
}

static NOINLINE void shade_whole(tile *restrict area, const draw *call, const uint32_t *places,
                                 int count) {
    pixel_batch *batch = &area->batch;
    const vec2 corner = {splat((float)area->left), splat((float)area->top)};
    for (ptrdiff_t i = 0; i < count; i++) {
        UNROLLED for (int vector = 0; vector < BLOCK_VECTORS; vector++) {
            const ptrdiff_t to = i * BLOCK_VECTORS + vector;
            const vec2 pixel = pixels_of_block(places[i], vector);
            batch->at[to] = (int)vector_offset(places[i], vector);
            store(&batch->x[to * LANES], pixel.x + corner.x);
            store(&batch->y[to * LANES], pixel.y + corner.y);
        }
    }
    batch->count = count * BLOCK_VECTORS;
    batch->fragment_count = count * BLOCK_PIXELS;
    shade_batch(area, call, count * BLOCK_PIXELS);
    write_colors(area);
}

INLINE void pack_plane(float *plane, ptrdiff_t offset, unsigned lanes, ptrdiff_t count) {
    store_chosen(plane + PACKED_AT + count, lanes, load(plane + offset));
}

INLINE int pack_owned(tile *restrict area, plane_layout layout, const owned_blocks *owned, int next,
                      bool is_inspected, int *fragment_count) {
    const vec2 corner = {splat((float)area->left), splat((float)area->top)};
    ptrdiff_t count = 0;
    for (; next < owned->partial_count && count + count_bits(owned->pixels[next]) <= BATCH_SIZE;
         next++) {
        const uint32_t place = owned->partial[next];
        UNROLLED for (int vector = 0; vector < BLOCK_VECTORS; vector++) {
            const ptrdiff_t offset = vector_offset(place, vector);
            const unsigned lanes = vector_bits(owned->pixels[next], vector);
            const vec2 pixel = pixels_of_block(place, vector);
            store_chosen(&area->batch.x[count], lanes, pixel.x + corner.x);
            store_chosen(&area->batch.y[count], lanes, pixel.y + corner.y);
            pack_plane(area->planes[PLANE_NEARNESS], offset, lanes, count);
            if (is_inspected) {
                pack_plane(area->planes[PLANE_NUMBER], offset, lanes, count);
                pack_plane(area->planes[PLANE_BEHIND], offset, lanes, count);
            }
            SHORT_LOOP for (int value = 0; value < layout.smooth_count; value++) {
                pack_plane(area->planes[PLANE_SMOOTH + value], offset, lanes, count);
            }
            SHORT_LOOP for (int value = layout.first_constant; value < layout.end_constant;
                            value++) {
                pack_plane(area->planes[PLANE_FLAT + value], offset, lanes, count);
            }
            count += count_bits(lanes);
        }
    }
    *fragment_count = (int)count;
    return next;
}

static void unpack_plane(float *plane, const owned_blocks *owned, int first, int end) {
    const float *from = plane + PACKED_AT;
    for (ptrdiff_t i = first; i < end; i++) {
        UNROLLED for (int vector = 0; vector < BLOCK_VECTORS; vector++) {
            const unsigned lanes = vector_bits(owned->pixels[i], vector);
            store_where(plane + vector_offset(owned->partial[i], vector), lanes,
                        load_chosen(from, lanes));
            from += count_bits(lanes);
        }
    }
}

/* Returns the block after the last that fitted the batch. */
static NOINLINE int shade_partial(tile *area, const draw *call, const owned_blocks *owned,
                                  int first) {
    int count = 0;
    int end = first;
    const bool is_inspected = area->job->targets.ids.pixels || area->job->behind || call->shader;
    WITH_LAYOUT(layout_of(area->job, call),
                end = pack_owned(area, layout, owned, first, is_inspected, &count));
    use_packed_fragments(&area->batch, count);
    shade_batch(area, call, count);
    write_colors(area);
    for (int channel = 0; channel < (area->in_float ? 3 : 1); channel++) {
        unpack_plane(area->in_float ? area->light[channel] : area->bytes, owned, first, end);
    }
    return end;
}

/* One block has the colour of all. */
static void shade_even(tile *area, const draw *call) {
    shade_whole(area, call, &(uint32_t){0}, 1);
    for (int channel = 0; channel < (area->in_float ? 3 : 1); channel++) {
        float *plane = area->in_float ? area->light[channel] : area->bytes;
        const vint color = splat_int(load_int(plane)[0]);
        for (int offset = 0; offset < TILE_PIXELS; offset += LANES) {
            store_int(plane + offset, color);
        }
    }
}

static void shade_owned(tile *area, const draw *call) {
    enum { BATCH_BLOCKS = BATCH_SIZE / BLOCK_PIXELS };
    owned_blocks owned;
    find_owned(area, call, &owned);
    if (RARELY(area->wanted)) {
        owned.whole_count = keep_wanted(area, owned.whole, NULL, owned.whole_count);
        owned.partial_count = keep_wanted(area, owned.partial, owned.pixels, owned.partial_count);
    }
    for (int first = 0; first < owned.whole_count; first += BATCH_BLOCKS) {
        const int left = owned.whole_count - first;
        shade_whole(area, call, owned.whole + first, left < BATCH_BLOCKS ? left : BATCH_BLOCKS);
    }
    for (int next = 0; next < owned.partial_count;) {
        next = shade_partial(area, call, &owned, next);
    }
}

void shade_visible(tile *area, const draw *call) {
    const pass_phase before = enter_phase(&area->clock, PHASE_SHADE);
    const bool is_even = RARELY(is_tile_buried(area)) && area->job->covers[area->index].is_even;
    (is_even ? shade_even : shade_owned)(area, call);
    enter_phase(&area->clock, before);
}
