#include "raster/lookups.h"

#include "raster/sample.h"

/* In level 0 of the first layer, with a linear filter and no offset. */
INLINE void find_footprints(footprint *restrict found, const packed_texture *texels,
                            texture_wrap wrap, lookup_places places) {
    const packed_texture layout = {.pitch = texels->pitch};
    const vec2 size = {splat(texels->width[0]), splat(texels->height[0])};
    const vec2 half_texel = {0.5f / size.x, 0.5f / size.y};
    for (int i = 0; i < places.count; i++) {
        const vec2 uv = place_at(&places, i);
        const vec2 texel = {texel_coordinate(uv.x, size.x, half_texel.x, wrap),
                            texel_coordinate(uv.y, size.y, half_texel.y, wrap)};
        footprint_at(&found[i], &layout, texel, splat_int(0));
    }
}

static bool is_plain(const sampler *from, const lookup_places *places) {
    return !(reads_nearest(from) || from->has_rim || from->offset[0] || from->offset[1] ||
             places->layer_rows);
}

INLINE void locate_each(footprint *restrict found, sampler from, lookup_places places,
                        const vint *level, int count) {
    for (int i = 0; i < count; i++) {
        from.lane_rows = places.layer_rows ? &places.layer_rows[i] : NULL;
        locate_footprint(&found[i], &from, place_at(&places, i), level[i]);
    }
}

static NOINLINE void locate_in_levels(footprint *restrict found, const sampler *from,
                                      const lookup_places *places, const vint *level, int count) {
    if (is_plain(from, places) && from->wrap == WRAP_REPEAT) {
        /* The usual case, with all its choices made. */
        locate_each(found, (sampler){.texture = from->texture, .wrap = WRAP_REPEAT},
                    (lookup_places){places->count, places->u, places->v, .step = places->step},
                    level, count);
    } else {
        locate_each(found, *from, *places, level, count);
    }
}

/* One address for each row of a block. It may lie outside the texture, hence the integers. */
INLINE void prefetch_ahead(const sampler *from, const footprint *at, size_t texel_bytes) {
    const uintptr_t ahead = (uintptr_t)from->texture->texels + (uintptr_t)from->ahead;
    UNROLLED for (int lane = 0; lane < LANES; lane += 4) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        __builtin_prefetch((const void *)(ahead + at->first.at[lane] * texel_bytes), 0, 2);
    }
}

static NOINLINE void look_up_grey(const sampler *from, const footprint *at, int count,
                                  const lookup_results *results) {
    const lookup_results to = *results;
    const void *bytes = from->texture->texels;
    vint words[LOOKUP_VECTORS];
    for (int i = 0; i < count; i++) {
        words[i] = load_words(bytes, at[i].first.at, 2);
        prefetch_ahead(from, &at[i], 2);
    }
    for (int i = 0; i < count; i++) {
        set_results(&to, i,
                    (rgba){blend_square(grey_square(words[i]), at[i].weight).rgb, splat(1)});
    }
}

/* The byte keeps its place in the word, which scales every step by an exact power of two. */
INLINE vfloat blend_byte(const vint words[4], int byte, vec2 weight) {
    vfloat texel[4];
    UNROLLED for (int i = 0; i < 4; i++) {
        texel[i] = to_float(byte == 3 ? shift_right(words[i], 24) : words[i] & 255 << 8 * byte);
    }
    const float unit = 1 / 255.0f / (float)(1 << 8 * (byte % 3));
    return lerp(lerp(texel[0], texel[1], weight.x), lerp(texel[2], texel[3], weight.x), weight.y) *
           unit;
}

INLINE void load_bytes(vint square[4], const uint32_t *texels, ptrdiff_t pitch, bool is_paired,
                       const footprint *at) {
    if (is_paired) {
        vfloat fields[4];
        load_records(texels, at->first.at, 2 * sizeof *texels, fields);
        UNROLLED for (int corner = 0; corner < 4; corner++) {
            square[corner] = (vint)fields[corner % 2 * 2 + corner / 2];
        }
    } else {
        load_pairs(texels, at->first.at, sizeof *texels, square);
        load_pairs(texels + pitch, at->first.at, sizeof *texels, square + 2);
    }
}

/* Each vector's texels are loaded while the last one's are blended. */
INLINE void look_up_each_bytes(const sampler *given, bool is_paired, const footprint *at, int count,
                               const lookup_results *results) {
    const lookup_results to = *results;
    const packed_texture layout = {.texels = given->texture->texels,
                                   .pitch = given->texture->pitch};
    const sampler from = {.texture = &layout, .ahead = given->ahead};
    vint next[4];
    load_bytes(next, layout.texels, layout.pitch, is_paired, at);
    for (int i = 0; i < count; i++) {
        const vint square[4] = {next[0], next[1], next[2], next[3]};
        load_bytes(next, layout.texels, layout.pitch, is_paired, &at[i + (i + 1 < count)]);
        if (!is_paired) {
            prefetch_ahead(&from, &at[i], sizeof(uint32_t));
        }
        const ptrdiff_t index = result_index(&to, i);
        const vec2 weight = at[i].weight;
        UNROLLED for (int byte = 0; byte < 4; byte++) {
            if (to.channel[byte]) {
                to.channel[byte][index] = blend_byte(square, byte, weight);
            }
        }
    }
}

static NOINLINE void look_up_bytes(const sampler *from, const footprint *at, int count,
                                   const lookup_results *results) {
    if (from->texture->is_paired) {
        look_up_each_bytes(from, true, at, count, results);
    } else {
        look_up_each_bytes(from, false, at, count, results);
    }
}

/* Texels are blended as they lie, four channels side by side, and only the results are turned. */
INLINE rgba blend_floats(const float *texels, size_t pitch, const footprint *at) {
    vfloat across[4] = {at->weight.x, at->weight.x, at->weight.x, at->weight.x};
    vfloat down[4] = {at->weight.y, at->weight.y, at->weight.y, at->weight.y};
    transpose_quads(across);
    transpose_quads(down);
    vfloat sums[4];
    UNROLLED for (int row = 0; row < 4; row++) {
        vfloat corners[4];
        UNROLLED for (size_t corner = 0; corner < 4; corner++) {
            const void *from[LANES / 4];
            UNROLLED for (int quad = 0; quad < LANES / 4; quad++) {
                from[quad] = texels + 4 * (corner / 2 * pitch + corner % 2) +
                             4 * (size_t)at->first.at[4 * quad + row];
            }
            corners[corner] = load_quads(from);
        }
        sums[row] = lerp(lerp(corners[0], corners[1], across[row]),
                         lerp(corners[2], corners[3], across[row]), down[row]);
    }
    transpose_quads(sums);
    return (rgba){read3(sums), sums[3]};
}

static NOINLINE void look_up_floats(const sampler *given, const footprint *at, int count,
                                    const lookup_results *results) {
    const lookup_results to = *results;
    const packed_texture layout = {.texels = given->texture->texels,
                                   .pitch = given->texture->pitch};
    const sampler from = {.texture = &layout, .ahead = given->ahead};
    for (int i = 0; i < count; i++) {
        prefetch_ahead(&from, &at[i], sizeof(float4));
        set_results(&to, i, blend_floats(layout.texels, (size_t)layout.pitch, &at[i]));
    }
}

static void filter_footprints(const sampler *from, const footprint *at, int count,
                              const lookup_results *to) {
    if (from->texture->format == TEXELS_GREY8) {
        look_up_grey(from, at, count, to);
    } else if (from->texture->format == TEXELS_RGBA8) {
        look_up_bytes(from, at, count, to);
    } else {
        look_up_floats(from, at, count, to);
    }
}

void blend_results(const lookup_results *to, const lookup_results *planes, const vfloat *weight,
                   int count) {
    for (int c = 0; c < 4; c++) {
        vfloat *channel = to->channel[c];
        const vfloat *other = planes->channel[c];
        for (int i = 0; channel && i < count; i++) {
            vfloat *own = &channel[result_index(to, i)];
            *own = choose(less(splat(0), weight[i]), lerp(*own, other[i], weight[i]), *own);
        }
    }
}

static NOINLINE void look_up_in_levels(const sampler *from, const lookup_places *places,
                                       bool has_levels, const lookup_results *to) {
    const int count = places->count;
    if (count < 1) {
        return;
    }
    const int last = from->texture->level_count - 1;
    footprint at[LOOKUP_VECTORS];
    vint level[LOOKUP_VECTORS];
    vfloat weight[LOOKUP_VECTORS];
    vfloat heaviest = splat(0);
    for (int i = 0; i < count; i++) {
        const vfloat bounded = has_levels ? clamp(places->level[i], 0, (float)last) : splat(0);
        level[i] = to_int(bounded);
        weight[i] = bounded - to_float(level[i]);
        heaviest = vmax(heaviest, weight[i]);
    }
    locate_in_levels(at, from, places, level, count);
    filter_footprints(from, at, count, to);
    if (!any(less(splat(0), heaviest))) {
        return;
    }
    for (int i = 0; i < count; i++) {
        level[i] = int_min(level[i] + 1, splat_int(last));
    }
    result_planes room;
    const lookup_results coarse = results_in(room, to);
    locate_in_levels(at, from, places, level, count);
    filter_footprints(from, at, count, &coarse);
    blend_results(to, &coarse, weight, count);
}

static bool reaches_mips(const sampler *from, const lookup_places *places) {
    if (from->filter != FILTER_TRILINEAR || !places->level) {
        return false;
    }
    vfloat coarsest = splat(0);
    for (int i = 0; i < places->count; i++) {
        coarsest = vmax(places->level[i], coarsest);
    }
    return any(less(splat(0), coarsest));
}

/* The first and last texel that coordinates from `low` to `high` read, with one to spare. */
INLINE void texels_between(vfloat low, vfloat high, float size, int texels[2]) {
    UNROLLED for (int distance = LANES / 2; distance > 0; distance /= 2) {
        low = vmin(low, (vfloat)swap_lanes((vint)low, distance));
        high = vmax(high, (vfloat)swap_lanes((vint)high, distance));
    }
    texels[0] = max_int((int)(low[0] * size) - 2, 0);
    texels[1] = min_int((int)(high[0] * size) + 2, (int)size - 1);
}

static NOINLINE bool reads_only_empty_tiles(const sampler *from, const lookup_places *places) {
    vec2 low = {splat(1), splat(1)};
    vec2 high = {splat(0), splat(0)};
    for (int i = 0; i < places->count; i++) {
        const vec2 uv = {saturate(place_at(places, i).x), saturate(place_at(places, i).y)};
        low = (vec2){vmin(low.x, uv.x), vmin(low.y, uv.y)};
        high = (vec2){vmax(high.x, uv.x), vmax(high.y, uv.y)};
    }
    int columns[2];
    int rows[2];
    texels_between(low.x, high.x, from->texture->width[0], columns);
    texels_between(low.y, high.y, from->texture->height[0], rows);
    const int across = ((int)from->texture->width[0] - 1) / TILE_WIDTH + 1;
    return are_tiles_empty(from->empty_tiles, across,
                           (pixel_region){columns[0], rows[0], columns[1] + 1, rows[1] + 1});
}

static void repeat_first_result(const lookup_results *to, int count) {
    for (int c = 0; c < 4; c++) {
        vfloat *channel = to->channel[c];
        const vfloat first = channel ? channel[result_index(to, 0)] : splat(0);
        for (int i = 1; channel && i < count; i++) {
            channel[result_index(to, i)] = first;
        }
    }
}

void look_up_planes(const sampler *from, const lookup_places *places, const lookup_results *to) {
    if (RARELY(from->varied) && look_up_varied(*from, places, to)) {
        return;
    }
    const bool has_levels = reaches_mips(from, places);
    if (has_levels || !is_plain(from, places)) {
        look_up_in_levels(from, places, has_levels, to);
        return;
    }
    if (places->count < 1) {
        return;
    }
    const bool is_even =
        from->empty_tiles && from->wrap == WRAP_CLAMP && reads_only_empty_tiles(from, places);
    lookup_places read = *places;
    read.count = is_even ? 1 : places->count;
    footprint at[LOOKUP_VECTORS];
    if (from->wrap == WRAP_REPEAT) {
        find_footprints(at, from->texture, WRAP_REPEAT, read);
    } else {
        find_footprints(at, from->texture, from->wrap, read);
    }
    filter_footprints(from, at, read.count, to);
    if (is_even) {
        repeat_first_result(to, places->count);
    }
}

void look_up(const sampler *from, channel_set channels, const lookup_points *points, int count,
             rgba *texels) {
    const vfloat *uv = (const vfloat *)points->uv;
    lookup_results to = {.vector = points->vector};
    UNROLLED for (int c = 0; c < 4; c++) {
        to.channel[c] = channels >> c & 1 ? (vfloat *)texels + c : NULL;
    }
    look_up_planes(from, &(lookup_places){count, uv, uv + 1, 2, points->level, NULL}, &to);
}

static vfloat squared_texels(const packed_texture *texels, vec2 step) {
    const vfloat across = step.x * texels->width[0];
    const vfloat down = step.y * texels->height[0];
    return mad(across, across, down * down);
}

vfloat mip_level(const sampler *from, vec2 step_x, vec2 step_y, float factor) {
    const vfloat longer =
        vmax(squared_texels(from->texture, step_x), squared_texels(from->texture, step_y));
    return level_of_step(longer * (factor * factor));
}
