#include "sample.h"

#include "scene/textures/mips.h"

bool sampler_open(sampler *map, const param_value *value, bool srgb) {
    *map = (sampler){.filter = value->filter, .wrap = value->wrap, .srgb = srgb};
    const texture *level = value->texture;
    asset_retain(level);
    while (level) {
        map->levels[map->level_count++] = level;
        if (map->filter != FILTER_TRILINEAR || (level->width == 1 && level->height == 1)) {
            return true;
        }
        level = texture_mip(level, (texture_form){.mips = MIPS_BY_AREA, .is_decoded = srgb}, 1);
    }
    return !value->texture;
}

void sampler_close(sampler *map) {
    for (int i = 0; i < map->level_count; i++) {
        asset_release(map->levels[i]);
    }
}

int wrap_texel(double index, int size, texture_wrap wrap) {
    if (wrap != WRAP_CLAMP) {
        const double period = wrap == WRAP_MIRROR ? 2.0 * size : size;
        index -= period * floor(index / period);
        index = index < size ? index : period - 1 - index;
    }
    return (int)fmin(fmax(index, 0), size - 1);
}

void bilinear_taps(dvec2 uv, int width, int height, tap taps[4]) {
    const double x = uv.x * width - 0.5;
    const double y = uv.y * height - 0.5;
    const double right = x - floor(x);
    const double below = y - floor(y);
    taps[0] = (tap){floor(x), floor(y), (1 - right) * (1 - below)};
    taps[1] = (tap){floor(x) + 1, floor(y), right * (1 - below)};
    taps[2] = (tap){floor(x), floor(y) + 1, (1 - right) * below};
    taps[3] = (tap){floor(x) + 1, floor(y) + 1, right * below};
}

/* Colour is decoded texel by texel, before any filtering. */
static rgba fetch(const sampler *map, const texture *level, double x, double y) {
    double stored[4];
    texture_texel(level, wrap_texel(x, level->width, map->wrap),
                  wrap_texel(y, level->height, map->wrap), stored);
    const dvec3 rgb = {stored[0], stored[1], stored[2]};
    return (rgba){map->srgb ? decode(rgb) : rgb, stored[3]};
}

static rgba sample_level(const sampler *map, const texture *level, dvec2 uv) {
    if (map->filter == FILTER_NEAREST) {
        return fetch(map, level, floor(uv.x * level->width), floor(uv.y * level->height));
    }
    tap taps[4];
    bilinear_taps(uv, level->width, level->height, taps);
    rgba sum = {0};
    for (int i = 0; i < 4; i++) {
        const rgba texel = fetch(map, level, taps[i].x, taps[i].y);
        sum.rgb = add(sum.rgb, scale(texel.rgb, taps[i].weight));
        sum.alpha += texel.alpha * taps[i].weight;
    }
    return sum;
}

rgba sample_top(const sampler *map, dvec2 uv) {
    return sample_level(map, map->levels[0], uv);
}

rgba sample_at(const sampler *map, const fragment *pixel, dvec2 stretch, dvec2 shift) {
    const dvec2 uv = {pixel->at.uv.x * stretch.x + shift.x, pixel->at.uv.y * stretch.y + shift.y};
    if (map->filter != FILTER_TRILINEAR) {
        return sample_top(map, uv);
    }
    const dvec2 texels = {stretch.x * map->levels[0]->width, stretch.y * map->levels[0]->height};
    const double right = hypot(pixel->uv_right.x * texels.x, pixel->uv_right.y * texels.y);
    const double down = hypot(pixel->uv_down.x * texels.x, pixel->uv_down.y * texels.y);
    const double level = fmin(fmax(log2(fmax(right, down)), 0), map->level_count - 1);
    const rgba fine = sample_level(map, map->levels[(int)floor(level)], uv);
    const rgba coarse = sample_level(map, map->levels[(int)ceil(level)], uv);
    const double s = level - floor(level);
    return (rgba){lerp3(fine.rgb, coarse.rgb, s), lerp(fine.alpha, coarse.alpha, s)};
}
