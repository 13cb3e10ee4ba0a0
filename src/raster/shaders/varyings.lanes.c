/* The fragment half's inputs, from the records of each fragment's three vertices.
 *
 * A batch goes through short loops: one that sorts its vectors, one for the corners' shares of each
 * point that is read, one that divides those into weights, and one for the varyings. Joined, they
 * would be one chain of dependent steps, too long for the processor to overlap. */
#include "raster/shaders/corners.h"
#include "raster/shaders/kernels.h"
#include "raster/shaders/weights.h"

INLINE void store_three(float *to, vec3 values) {
    store(to, values.x);
    store(to + REGISTER_PITCH, values.y);
    store(to + (ptrdiff_t)2 * REGISTER_PITCH, values.z);
}

INLINE seen_triangles see_triangles(vfloat words[3][4], const vector_records *records) {
    seen_triangles seen;
    read_corners(words, records, 0);
    UNROLLED for (int i = 0; i < 3; i++) {
        seen.corner[i] = (vec2){words[i][0], words[i][1]};
    }
    seen.inverse_w = (vec3){words[0][2], words[1][2], words[2][2]};
    return seen;
}

/* Here and below, `lanes` is the vector's place in the first register. */
INLINE void find_other_shares(const weighed_point *point, const seen_triangles *seen,
                              const vec3 *centre, const vec2 *parity, int count, float *lanes) {
    float *to = lanes + point->weights;
    const block_pixel pixel = point->pixel;
#define FOR_EACH_VECTOR(area, is_on_screen)                               \
    UNROLLED for (ptrdiff_t i = 0; i < count; i++) {                      \
        store_three(to + i * LANES, shares_of(seen, area, is_on_screen)); \
    }
#define ALONG(axis, part) offset_to(&pixel, axis, parity[i].part)
    if (RARELY(point->is_on_screen)) {
        FOR_EACH_VECTOR(areas_at(seen, centre[i], (vec2){ALONG(0, x), ALONG(1, y)}), true)
    } else if (!pixel.moves[1]) {
        FOR_EACH_VECTOR(areas_along(seen, centre[i], 0, ALONG(0, x)), false)
    } else if (!pixel.moves[0]) {
        FOR_EACH_VECTOR(areas_along(seen, centre[i], 1, ALONG(1, y)), false)
    } else {
        FOR_EACH_VECTOR(areas_at(seen, centre[i], (vec2){ALONG(0, x), ALONG(1, y)}), false)
    }
#undef ALONG
#undef FOR_EACH_VECTOR
}

INLINE void find_shares_of(const input_recipe *recipe, ptrdiff_t own_weights,
                           const vector_records *records, const pixel_batch *batch,
                           ptrdiff_t vector, bool has_more, float *lanes) {
    const int count = vectors_at_once(records->kind);
    vfloat words[3][4];
    const seen_triangles seen = see_triangles(words, records);
    if (records->kind == ANY_TRIANGLES && recipe->after_head != NOT_NEEDED) {
        store_three(lanes + recipe->after_head,
                    (vec3){words[0][RECORD_HEAD], words[1][RECORD_HEAD], words[2][RECORD_HEAD]});
    }
    if (has_more && recipe->whole_area != NOT_NEEDED) {
        UNROLLED for (ptrdiff_t i = 0; i < count; i++) {
            store(lanes + recipe->whole_area + i * LANES, whole_area(&seen));
        }
    }
    vec3 centre[MOST_AT_ONCE];
    UNROLLED for (ptrdiff_t i = 0; i < count; i++) {
        centre[i] = areas_at_centre(&seen, pixel_at(batch, vector + i));
        store_three(lanes + own_weights + i * LANES, shares_of(&seen, centre[i], false));
    }
    if (!has_more || recipe->point_count == 1) {
        return;
    }
    vec2 parity[MOST_AT_ONCE];
    UNROLLED for (ptrdiff_t i = 0; i < count; i++) {
        const vec2 pixel = pixel_at(batch, vector + i);
        parity[i] = (vec2){parity_of(pixel.x), parity_of(pixel.y)};
    }
    for (int i = 1; i < recipe->point_count; i++) {
        find_other_shares(&recipe->points[i], &seen, centre, parity, count, lanes);
    }
}

INLINE void find_all_shares(const input_recipe *given, const sorted_vectors *sorted,
                            const pixel_batch *batch, bool has_more) {
    const input_recipe recipe = *given;
    const float *pool = batch->pool;
    float *registers = batch->registers;
    const ptrdiff_t own_weights = recipe.points[0].weights;
    FOR_SORTED_VECTORS(sorted, pool,
                       find_shares_of(&recipe, own_weights, &records, batch, vector, has_more,
                                      registers + vector * LANES))
}

static NOINLINE void find_shares(const input_recipe *recipe, const sorted_vectors *sorted,
                                 const pixel_batch *batch) {
    if (recipe->point_count > 1 || recipe->whole_area != NOT_NEEDED) {
        find_all_shares(recipe, sorted, batch, true);
    } else {
        find_all_shares(recipe, sorted, batch, false);
    }
}

static NOINLINE void move_to_centroids(const weighed_point *point, sorted_vectors *sorted,
                                       const pixel_batch *batch) {
    for (ptrdiff_t i = 0; i < batch->count; i++) {
        find_lane_addresses(sorted, i, lanes_in_use(batch, i));
        const vector_records records =
            records_of(sorted, sorted->places, batch->pool, i, ANY_TRIANGLES);
        const vec2 pixel = pixel_at(batch, i);
        const vec2 offset = {offset_to(&point->pixel, 0, parity_of(pixel.x)),
                             offset_to(&point->pixel, 1, parity_of(pixel.y))};
        vfloat words[3][4];
        const seen_triangles seen = see_triangles(words, &records);
        store_three(batch->registers + point->weights + i * LANES,
                    shares_of(&seen,
                              areas_at_centroid(&seen, areas_at_centre(&seen, pixel),
                                                batch->samples, offset),
                              point->is_on_screen));
    }
}

static NOINLINE void divide_shares(float *shares, int count) {
    for (const float *end = shares + (ptrdiff_t)count * LANES; shares < end; shares += LANES) {
        const vfloat per_whole = 1.0f / load(shares + (ptrdiff_t)2 * REGISTER_PITCH);
        store(shares, load(shares) * per_whole);
        store(shares + REGISTER_PITCH, load(shares + REGISTER_PITCH) * per_whole);
    }
}

INLINE vec2 weight_at(const float *weights) {
    return (vec2){load(weights), load(weights + REGISTER_PITCH)};
}

INLINE void fill_once_of(const vector_records *records, int length, const float *weights,
                         float *to) {
    const bool is_pair = records->kind == ONE_FOR_PAIR;
    const vec2 weight[2] = {weight_at(weights), weight_at(weights + (is_pair ? LANES : 0))};
    vfloat words[3][4];
    UNROLLED for (ptrdiff_t i = 0; i < SPAN_WORDS; i++) {
        if (i % 4 == 0 && records->kind == ANY_TRIANGLES) {
            read_corners(words, records, i);
        }
        UNROLLED for (int corner = 0; corner < 3; corner++) {
            if (records->kind != ANY_TRIANGLES) {
                words[corner][i % 4] = read_word(records, corner, i);
            }
        }
        const corner_values values = values_of(words, (int)i % 4);
        store(to + i * REGISTER_PITCH, weighted(values, weight[0]));
        if (is_pair) {
            store(to + i * REGISTER_PITCH + LANES, weighted(values, weight[1]));
        }
        if (RARELY(length == i + 1)) {
            return;
        }
    }
}

static NOINLINE void fill_once(const sorted_vectors *sorted, const float *from, int length,
                               const float *weights, float *to){
    FOR_SORTED_VECTORS(sorted, from,
                       fill_once_of(&records, length, weights + vector * LANES,
                                    as_base(to + vector * LANES)))}

INLINE void fill_uses_of(word_span span, const vector_records *records, int length, float *lanes) {
    vfloat words[3][4];
    read_corners(words, records, 0);
    corner_values values[HELD_SPAN_WORDS];
    UNROLLED for (int i = 0; i < HELD_SPAN_WORDS; i++) {
        values[i] = values_of(words, i);
    }
    const span_use *use = span.uses;
    do {
        const float *weights = lanes + use->weights;
        float *to = as_base(lanes + use->to);
        UNROLLED for (ptrdiff_t at = 0; at < (ptrdiff_t)MOST_AT_ONCE * LANES; at += LANES) {
            if (at == 0 || records->kind == ONE_FOR_PAIR) {
                const vec2 weight = weight_at(weights + at);
                UNROLLED for (ptrdiff_t i = 0; i < HELD_SPAN_WORDS; i++) {
                    if (i < length) {
                        store(to + at + i * REGISTER_PITCH, weighted(values[i], weight));
                    }
                }
            }
        }
    } while (++use < span.uses + span.use_count);
}

static NOINLINE void fill_uses(const sorted_vectors *sorted, const float *from, word_span span,
                               float *registers) {
    UNROLLED for (int length = 1; length <= HELD_SPAN_WORDS; length++) {
        if (span.length == length) {
            FOR_SORTED_VECTORS(sorted, from,
                               fill_uses_of(span, &records, length, registers + vector * LANES))
        }
    }
}

static NOINLINE void fill_after_head(const sorted_vectors *sorted, const float *corners,
                                     const float *weights, float *to) {
    for (uint64_t left = sorted->of_kind[ANY_TRIANGLES]; left; left &= left - 1) {
        const ptrdiff_t at = (ptrdiff_t)__builtin_ctzll(left) * LANES;
        vfloat words[3][4];
        UNROLLED for (ptrdiff_t i = 0; i < 3; i++) {
            words[i][0] = load(corners + at + i * REGISTER_PITCH);
        }
        store(to + at, weighted(values_of(words, 0), weight_at(weights + at)));
    }
}

static void fill_span(const input_recipe *recipe, word_span span, sorted_vectors *sorted,
                      const pixel_batch *batch) {
    float *registers = batch->registers;
    const uint64_t gathered = sorted->of_kind[ANY_TRIANGLES];
    if (span.word == RECORD_HEAD && recipe->after_head != NOT_NEEDED) {
        for (const span_use *use = span.uses; use < span.uses + span.use_count; use++) {
            fill_after_head(sorted, registers + recipe->after_head, registers + use->weights,
                            registers + use->to);
        }
        sorted->of_kind[ANY_TRIANGLES] = 0;
    }
    if (span.use_count == 1) {
        fill_once(sorted, batch->pool + span.word, span.length, registers + span.uses->weights,
                  registers + span.uses->to);
    } else {
        fill_uses(sorted, batch->pool + span.word, span, registers);
    }
    sorted->of_kind[ANY_TRIANGLES] = gathered;
}

INLINE void fill_flat_of(const vector_records *records, int corner, int length, float *to) {
    vfloat words[4];
    UNROLLED for (ptrdiff_t i = 0; i < SPAN_WORDS; i++) {
        if (i % 4 == 0) {
            read_corner(words, records, corner, i);
        }
        store(to + i * REGISTER_PITCH, words[i % 4]);
        if (records->kind == ONE_FOR_PAIR) {
            store(to + i * REGISTER_PITCH + LANES, words[i % 4]);
        }
        if (RARELY(length == i + 1)) {
            return;
        }
    }
}

static NOINLINE void fill_flat(const sorted_vectors *sorted, const float *from, int length,
                               bool is_last, float *to) {
    if (is_last) {
        FOR_SORTED_VECTORS(sorted, from,
                           fill_flat_of(&records, 2, length, as_base(to + vector * LANES)))
    } else {
        FOR_SORTED_VECTORS(sorted, from,
                           fill_flat_of(&records, 0, length, as_base(to + vector * LANES)))
    }
}

void interpolate_inputs(const shader_draw *program, const input_recipe *recipe,
                        const pixel_batch *batch) {
    sorted_vectors sorted;
    sort_vectors(&sorted, batch);
    find_shares(recipe, &sorted, batch);
    for (int i = 0; i < recipe->point_count; i++) {
        if (recipe->points[i].is_centroid) {
            move_to_centroids(&recipe->points[i], &sorted, batch);
        }
        divide_shares(batch->registers + recipe->points[i].weights, batch->count);
    }
    for (int i = 0; i < recipe->span_count; i++) {
        fill_span(recipe, recipe->spans[i], &sorted, batch);
    }
    for (const word_span *span = recipe->flat; span < recipe->flat + recipe->flat_count; span++) {
        for (int i = 0; i < span->use_count; i++) {
            fill_flat(&sorted, batch->pool + span->word, span->length, program->space.flat_is_last,
                      batch->registers + span->uses[i].to);
        }
    }
    for (int i = 0; i < recipe->provided_count; i++) {
        fill_provided(program, recipe, &recipe->provided[i], batch);
    }
}
