#include "raster/texturing/squares.h"

#include "raster/sample.h"

/* Top left, top right, bottom left, bottom right. */
typedef struct {
    vfloat value[4];
    vec2 weight;
} square;

static square texel_values(const sampler *from, vec2 uv, vint level, int channel) {
    footprint at;
    locate_footprint(&at, from, uv, level);
    const texel_square texels = load_square(from->texture, from->texture->format, &at);
    square found = {.weight = at.weight};
    for (int i = 0; i < 4; i++) {
        const rgba *texel = &texels.texel[i];
        const vfloat channels[4] = {texel->rgb.x, texel->rgb.y, texel->rgb.z, texel->a};
        found.value[i] = channels[channel] * texels.unit;
    }
    return found;
}

INLINE square shadow_values(const bound_texture *bound, const sampler *from, vec2 uv) {
    const float size = from->texture->width[0];
    const vec2 texel = {clamp(linear(uv.x, size, 0.5f + (float)from->offset[0]), 0, size + 1),
                        clamp(linear(uv.y, size, 0.5f + (float)from->offset[1]), 0, size + 1)};
    const vint column = int_min(to_int(texel.x), splat_int((int)size));
    const vint row = int_min(to_int(texel.y), splat_int((int)size));
    lane_indices first;
    park_indices(&first, row * bound->depth_pitch + column);
    square found = {.weight = {texel.x - to_float(column), texel.y - to_float(row)}};
    UNROLLED for (ptrdiff_t below = 0; below < 2; below++) {
        vint pair[2];
        load_pairs(bound->depths + below * bound->depth_pitch, first.at, sizeof(float), pair);
        found.value[2 * below] = (vfloat)pair[0];
        found.value[2 * below + 1] = (vfloat)pair[1];
    }
    return found;
}

INLINE vfloat depth_of(depth_scale scale, vfloat nearness) {
    return scale.is_in_metres ? choose(equal(nearness, splat(scale.far_nearness)),
                                       splat(scale.at_far), 1.0f / nearness)
                              : linear(nearness - scale.far_nearness, scale.slope, scale.at_far);
}

INLINE vfloat depth_at(const bound_texture *bound, vint x, vint y) {
    const vint tile = (y >> TILE_HEIGHT_BITS) * bound->depth_pitch + (x >> TILE_WIDTH_BITS);
    const vint at = tile * TILE_PIXELS + ROW_OFFSET(y & (TILE_HEIGHT - 1)) +
                    COLUMN_OFFSET(x & (TILE_WIDTH - 1));
    lane_indices parked;
    park_indices(&parked, at);
    vfloat nearness;
    /* Fragments that read their own pixels often lie in the order of the tile. */
    if (all(int_equal(at - lane_numbers(), splat_int((int)parked.at[0])))) {
        nearness = load(bound->depths + parked.at[0]);
    } else {
        UNROLLED for (int lane = 0; lane < LANES; lane++) {
            nearness[lane] = bound->depths[parked.at[lane]];
        }
    }
    return depth_of(bound->depth, nearness);
}

/* The two texels along an axis, and the second one's weight in 256ths, as hardware has it. A
 * lookup at a pixel's centre then reads that pixel alone, and no trace of a far neighbour. */
INLINE vfloat depth_axis(const sampler *from, vfloat uv, int axis, vint texel[2]) {
    const float size = axis ? from->texture->height[0] : from->texture->width[0];
    const vfloat place = vround(level_coordinate(from, uv, splat(size), axis) * 256.0f) * 0x1p-8f;
    const vint count = splat_int((int)size);
    const vint first = to_int(place);
    const vint past = from->wrap == WRAP_REPEAT ? splat_int(0) : count - 1;
    texel[0] = choose_int(int_less(first, count), first, past);
    texel[1] = choose_int(int_less(texel[0] + 1, count), texel[0] + 1, past);
    return place - to_float(first);
}

INLINE square depth_values(const bound_texture *bound, const sampler *from, vec2 uv) {
    vint x[2];
    vint y[2];
    square found = {.weight = {depth_axis(from, uv.x, 0, x), depth_axis(from, uv.y, 1, y)}};
    found.value[0] = depth_at(bound, x[0], y[0]);
    const bool needs_all = any(less(splat(0), found.weight.x + found.weight.y));
    UNROLLED for (int i = 1; i < 4; i++) {
        found.value[i] = needs_all ? depth_at(bound, x[i % 2], y[i / 2]) : found.value[0];
    }
    return found;
}

/* A linear filter's square is clamped as a whole, where a gather wraps each texel by itself. */
static square separate_values(const bound_texture *bound, sampler from, vec2 uv, int channel) {
    const float width = from.texture->width[0];
    const float height = from.texture->height[0];
    const vfloat left = vfloor(linear(uv.x, width, -0.5f));
    const vfloat top = bound->is_bottom_up ? -vfloor(linear(uv.y, -height, 1.5f))
                                           : vfloor(linear(uv.y, height, -0.5f));
    from.filter = FILTER_NEAREST;
    square found = {0};
    for (int i = 0; i < 4; i++) {
        const vec2 centre = {(left + (i % 2 ? 1.5f : 0.5f)) / width,
                             (top + (i / 2 ? 1.5f : 0.5f)) / height};
        found.value[i] = bound->kind == BOUND_DEPTH
                             ? depth_values(bound, &from, centre).value[0]
                             : texel_values(&from, centre, splat_int(0), channel).value[0];
    }
    return found;
}

/* GLSL's order starts at the first column of the second row. */
INLINE void set_gathered(const lookup_results *to, int i, const square *texels, bool is_bottom_up) {
    static const int order[4] = {2, 3, 1, 0};
    for (int c = 0; c < 4; c++) {
        if (to->channel[c]) {
            to->channel[c][i] = texels->value[order[c] ^ (is_bottom_up ? 2 : 0)];
        }
    }
}

INLINE vfloat blended(square texels) {
    const vfloat *value = texels.value;
    return lerp(lerp(value[0], value[1], texels.weight.x),
                lerp(value[2], value[3], texels.weight.x), texels.weight.y);
}

INLINE void set_red(const lookup_results *to, int i, vfloat red) {
    UNROLLED for (int c = 0; c < 4; c++) {
        if (to->channel[c]) {
            to->channel[c][i] = c == 0 ? red : splat(c == 3 ? 1.0f : 0.0f);
        }
    }
}

/* Already compared, if the lookup compares. */
INLINE square square_at(const bound_texture *bound, bound_kind kind, const sampler *from,
                        const shader_lookup *lookup, int i, vec2 uv, vint level) {
    const bool gathers = lookup->kind == LOOKUP_GATHER;
    const int channel = gathers && !lookup->reference ? lookup->gathered_channel & 3 : 0;
    if (kind != BOUND_TEXELS && channel) {
        const vfloat absent = splat(channel == 3 ? 1.0f : 0.0f);
        return (square){.value = {absent, absent, absent, absent}};
    }
    square texels = kind == BOUND_SHADOW_MAP    ? shadow_values(bound, from, uv)
                    : gathers && !from->has_rim ? separate_values(bound, *from, uv, channel)
                    : kind == BOUND_DEPTH       ? depth_values(bound, from, uv)
                                                : texel_values(from, uv, level, channel);
    if (lookup->reference) {
        UNROLLED for (int corner = 0; corner < 4; corner++) {
            texels.value[corner] = choose(
                less(texels.value[corner], vectors_of(lookup->reference)[i]), splat(0), splat(1));
        }
    }
    return texels;
}

INLINE void look_up_each(const bound_texture *bound, bound_kind kind, sampler from,
                         const shader_lookup *lookup, const lookup_places *places,
                         const lookup_results *to) {
    const int last = from.texture->level_count - 1;
    const bool has_levels = kind == BOUND_TEXELS && places->level;
    for (int i = 0; i < places->count; i++) {
        const vec2 uv = {places->u[i], places->v[i]};
        const vfloat level = has_levels ? clamp(places->level[i], 0, (float)last) : splat(0);
        from.lane_rows = places->layer_rows ? &places->layer_rows[i] : NULL;
        const square fine = square_at(bound, kind, &from, lookup, i, uv, to_int(level));
        if (lookup->kind == LOOKUP_GATHER) {
            set_gathered(to, i, &fine, bound->is_bottom_up);
        } else if (has_levels) {
            const square coarse = square_at(bound, kind, &from, lookup, i, uv,
                                            int_min(to_int(level) + 1, splat_int(last)));
            set_red(to, i, lerp(blended(fine), blended(coarse), fract(level)));
        } else {
            set_red(to, i, blended(fine));
        }
    }
}

/* Fragments that fetch their own pixels mostly lie in the order of the tile. Returns the first of
 * the vectors that do not, having done those before it. */
static int fetch_whole_blocks(const bound_texture *bound, const shader_lookup *lookup, int count,
                              vfloat *restrict to) {
    enum { ROWS = LANES / 4 };
    const uint32_t width = (uint32_t)bound->own_layout.width[0];
    const uint32_t height = (uint32_t)bound->own_layout.height[0];
    const bool is_bottom_up = bound->is_bottom_up;
    const vuint rows = (vuint)(is_bottom_up ? -(lane_numbers() >> 2) : lane_numbers() >> 2);
    for (int i = 0; i < count; i++) {
        const unaligned_int *across = (const void *)(vectors_of(lookup->coordinates[0]) + i);
        const unaligned_int *down = (const void *)(vectors_of(lookup->coordinates[1]) + i);
        const vuint strays =
            (((vuint)load_int(across) - (vuint)(lane_numbers() & 3)) ^ (uint32_t)*across) |
            (((vuint)load_int(down) - rows) ^ (uint32_t)*down);
        const uint32_t x = (uint32_t)*across;
        const uint32_t y = is_bottom_up ? height - 1 - (uint32_t)*down : (uint32_t)*down;
        if (RARELY(!all(int_equal((vint)strays, splat_int(0))) || x % 4 || y % ROWS ||
                   x / 4 >= width / 4 || y / ROWS >= height / ROWS)) {
            return i;
        }
        const size_t tile = (size_t)(y / TILE_HEIGHT) * (size_t)bound->depth_pitch + x / TILE_WIDTH;
        const int within = ROW_OFFSET((int)(y % TILE_HEIGHT)) + (int)(x % TILE_WIDTH) * 4;
        to[i] = depth_of(bound->depth, load(bound->depths + tile * TILE_PIXELS + within));
    }
    return count;
}

void fetch_depths(const bound_texture *bound, const shader_lookup *lookup, int count,
                  const lookup_results *to) {
    const bool is_plain = !lookup->level && !lookup->offset[0] && !lookup->offset[1] &&
                          to->channel[0] && !to->channel[1] && !to->channel[2] && !to->channel[3];
    const vint width = splat_int((int)bound->own_layout.width[0]);
    const vint height = splat_int((int)bound->own_layout.height[0]);
    for (int i = is_plain ? fetch_whole_blocks(bound, lookup, count, to->channel[0]) : 0; i < count;
         i++) {
        vmask is_inside = lookup->level
                              ? int_equal((vint)vectors_of(lookup->level)[i], splat_int(0))
                              : mask_of(ALL_LANES);
        const vint x =
            checked_index(lookup->coordinates[0], i, lookup->offset[0], width, &is_inside);
        const vint y =
            checked_index(lookup->coordinates[1], i, lookup->offset[1], height, &is_inside);
        const vfloat depth = depth_at(bound, x, bound->is_bottom_up ? height - 1 - y : y);
        set_red(to, i, choose(is_inside, depth, splat(0)));
    }
}

void look_up_squares(const bound_texture *bound, const sampler *from, const shader_lookup *lookup,
                     const lookup_places *places, const lookup_results *to) {
    if (bound->kind == BOUND_DEPTH) {
        look_up_each(bound, BOUND_DEPTH, *from, lookup, places, to);
    } else if (bound->kind == BOUND_SHADOW_MAP) {
        look_up_each(bound, BOUND_SHADOW_MAP, *from, lookup, places, to);
    } else {
        look_up_each(bound, BOUND_TEXELS, *from, lookup, places, to);
    }
}
