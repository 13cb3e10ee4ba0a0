/* Shades fragments as they are covered, packed into full vectors: blended ones, and cut-outs. */
#include "raster/shade.h"

INLINE int pack_blocks(tile *restrict area, plane_layout layout, int next, int *fragment_count) {
    const block_list *list = &area->blocks;
    const triangle_set *set = &area->set;
    const vec2 corner = {splat((float)area->left), splat((float)area->top)};
    ptrdiff_t count = 0;
    for (const int end = list->count;
         next < end && count + count_bits(list->pixels[next]) <= BATCH_SIZE; next++) {
        const uint32_t place = list->place[next];
        const unsigned pixels = list->pixels[next];
        const size_t triangle = PLACE_TRIANGLE(place);
        UNROLLED for (int vector = 0; vector < BLOCK_VECTORS; vector++) {
            const ptrdiff_t to = PACKED_AT + count;
            const unsigned lanes = vector_bits(pixels, vector);
            const vec2 pixel = pixels_of_block(place, vector);
            store_chosen(&area->batch.x[count], lanes, pixel.x + corner.x);
            store_chosen(&area->batch.y[count], lanes, pixel.y + corner.y);
            store_chosen(&area->planes[PLANE_NEARNESS][to], lanes,
                         triangle_value(&set->nearness, triangle, pixel));
            store_int(&area->planes[PLANE_NUMBER][to], splat_int(area->queue.number[triangle]));
            SHORT_LOOP for (int value = 0; value < layout.smooth_count; value++) {
                store_chosen(&area->planes[PLANE_SMOOTH + value][to], lanes,
                             triangle_value(&set->smooth[value], triangle, pixel));
            }
            SHORT_LOOP for (int value = layout.first_constant; value < layout.end_constant;
                            value++) {
                store(&area->planes[PLANE_FLAT + value][to], splat(set->constant[value][triangle]));
            }
            count += count_bits(lanes);
        }
    }
    *fragment_count = (int)count;
    return next;
}

int pack_fragments(tile *area, int first, int *fragment_count) {
    int next = first;
    WITH_LAYOUT(area->layout, next = pack_blocks(area, layout, first, fragment_count));
    use_packed_fragments(&area->batch, *fragment_count);
    return next;
}

INLINE rgba unpack_rgba(const tile *area, ptrdiff_t from, unsigned lanes) {
    return (rgba){{load_chosen(&area->light[0][from], lanes),
                   load_chosen(&area->light[1][from], lanes),
                   load_chosen(&area->light[2][from], lanes)},
                  load_chosen(&area->light[3][from], lanes)};
}

/* A varied target knows only the usual blend. For the others it rounds what they read. */
static vec3 blend_unusually(const pass *job, blend_mode mode, rgba source, vec3 before) {
    if (!job->varied->varies_target || mode == BLEND_NONE) {
        return blend_as(mode, source, before);
    }
    if (mode == BLEND_ALPHA) {
        return vary_target(job, WRITE_BLENDED, source, before);
    }
    const rgba clear = {grey(splat(0)), splat(0)};
    const rgba bounded = {{saturate(source.rgb.x), saturate(source.rgb.y), saturate(source.rgb.z)},
                          saturate(source.a)};
    const target_format format =
        job->is_seen ? job->varied->target.frame : job->varied->target.pictures;
    return blend_as(mode, format == TARGET_FLOAT ? source : bounded,
                    vary_target(job, WRITE_BLENDED, clear, before));
}

INLINE void blend_blocks(tile *restrict area, int first, int end, bool unusual) {
    const block_list *list = &area->blocks;
    ptrdiff_t from = PACKED_AT;
    for (ptrdiff_t i = first; i < end; i++) {
        UNROLLED for (int vector = 0; vector < BLOCK_VECTORS; vector++) {
            const ptrdiff_t offset = vector_offset(list->place[i], vector);
            const unsigned lanes = vector_bits(list->pixels[i], vector);
            const rgba source = unpack_rgba(area, from, lanes);
            const vec3 before = light_at(area, offset);
            const vec3 after = unusual
                                   ? blend_unusually(area->job, area->call->blend, source, before)
                                   : blend_over(source, before);
            store_light(area, offset, choose3(mask_of(lanes), after, before));
            from += count_bits(lanes);
        }
    }
}

void shade_blended(tile *area) {
    const pass_phase before = enter_phase(&area->clock, PHASE_SHADE);
    const pixel_batch *batch = &area->batch;
    for (int first = 0, count; first < area->blocks.count;) {
        const int end = pack_fragments(area, first, &count);
        shade_batch(area, area->call, count);
        const color_run colors = batch->colors;
        for (ptrdiff_t i = 0; i < colors.count; i++) {
            store_light(area, PACKED_AT + i * LANES, color_in_run(colors, i));
            store(&area->light[3][PACKED_AT + i * LANES], batch->out[i].alpha);
        }
        if (RARELY(area->job->varied->varies_target || area->call->blend != BLEND_ALPHA)) {
            blend_blocks(area, first, end, true);
        } else {
            blend_blocks(area, first, end, false);
        }
        first = end;
    }
    enter_phase(&area->clock, before);
}

/* The verdicts, and any nearness, are in the packed part of the light's planes. */
INLINE void apply_verdicts(tile *area, int first, int end, bool gives_depth) {
    block_list *list = &area->blocks;
    ptrdiff_t from = PACKED_AT;
    for (int i = first; i < end; i++) {
        unsigned pixels = 0;
        UNROLLED for (int vector = 0; vector < BLOCK_VECTORS; vector++) {
            const unsigned lanes = vector_bits(list->pixels[i], vector);
            unsigned kept =
                lanes & ~mask_bits(less(load_chosen(&area->light[3][from], lanes), splat(0)));
            if (gives_depth) {
                kept = test_any_depths(area, list->place[i], vector, kept,
                                       load_chosen(&area->light[0][from], lanes));
            }
            pixels |= kept << vector * LANES;
            from += count_bits(lanes);
        }
        list->pixels[i] = pixels;
    }
}

void cut_out_blocks(tile *area) {
    const draw *call = area->call;
    pixel_batch *batch = &area->batch;
    for (int first = 0, count; first < area->blocks.count;) {
        const int end = pack_fragments(area, first, &count);
        /* Without perspective, values are not multiplied by nearness. */
        for (ptrdiff_t i = 0; area->job->camera.orthographic && i < batch->count; i++) {
            store(&area->planes[PLANE_NEARNESS][batch->at[i]], splat(1));
        }
        run_kernel(area, call, call->cut_out, call->uniforms);
        for (ptrdiff_t i = 0; i < batch->count; i++) {
            store(&area->light[3][PACKED_AT + i * LANES], batch->out[i].alpha);
            if (call->gives_depth) {
                store(&area->light[0][PACKED_AT + i * LANES], batch->nearness[i]);
            }
        }
        if (call->gives_depth) {
            apply_verdicts(area, first, end, true);
        } else {
            apply_verdicts(area, first, end, false);
        }
        first = end;
    }
}
