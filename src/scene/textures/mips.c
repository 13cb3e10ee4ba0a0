#include "scene/textures/mips.h"

#include "base/maths.h"
#include "base/threads.h"

#include <math.h>

texture_form texture_form_of(const param_value *value, const sampler_hints *hints, bool decodes) {
    const texture *image = value->texture;
    texture_form form = {hints ? hints->shape : SAMPLER_2D,
                         filter_has_mips(value->filter) ? MIPS_BY_AREA : MIPS_NONE,
                         .is_decoded = (decodes || value->is_srgb_format) && image->bits != 32};
    if (hints && hints->is_godots) {
        /* texelFetch reaches the mips whatever the filter, and grey has no sRGB format. */
        form.mips = form.shape == SAMPLER_3D ? MIPS_BY_AREA : MIPS_BY_FOURS;
        form.averages_stored = true;
        form.is_decoded &= image->channels != 1;
    }
    return form;
}

uint32_t mixed_mip_size(const texture *image, int level) {
    const uint32_t width = (uint32_t)image->width >> level;
    const uint32_t height = (uint32_t)layer_height(image) >> level;
    return width > 1 && height > 1 && width % 2 != height % 2 ? width << 16 | height : 0;
}

int texture_level_count(const texture *image, texture_form form) {
    if (form.mips == MIPS_NONE) {
        return 1;
    }
    if (!image->next_level) {
        const int depth = form.shape == SAMPLER_3D ? image->layers : 1;
        return levels_of_side(max_int(max_int(image->width, layer_height(image)), depth));
    }
    int count = 1;
    for (; image->next_level; image = image->next_level) {
        count++;
    }
    return count;
}

/* Along one axis, the texels under one of the next level: it runs from `low` to `high`, in units of
 * which a texel has `step`. */
typedef struct {
    int first, end;
    int low, high, step;
} span;

static span span_between(int low, int high, int step) {
    return (span){low / step, (high + step - 1) / step, low, high, step};
}

static span span_under(int coarse, int fine_size, int coarse_size, mip_rule rule, bool is_shifted) {
    if (is_shifted && fine_size % 2 == 0) {
        return span_between(max_int(2 * coarse - 1, 0), 2 * coarse + 1, 1);
    }
    if (rule == MIPS_BY_BLIT) {
        const int centre = (2 * coarse + 1) * fine_size;
        return span_between(centre - coarse_size, centre + coarse_size, 2 * coarse_size);
    }
    const int used = rule == MIPS_BY_FOURS ? min_int(fine_size, 2 * coarse_size) : fine_size;
    return span_between(coarse * used, (coarse + 1) * used, coarse_size);
}

static int overlap(const span *under, int fine) {
    return min_int((fine + 1) * under->step, under->high) - max_int(fine * under->step, under->low);
}

static int span_length(const span *under) {
    return under->high - under->low;
}

typedef struct {
    const texture *fine;
    texture *coarse;
    texture_form form;
    bool in_light;
    int layer_rows; /* of the fine one */
    double unit;    /* what stored values are divided by; Godot's sums are exact without */
    double byte_values[2][UINT8_MAX + 1]; /* as stored, and in light */
} halving;

static inline double value_at(const halving *job, size_t at, bool in_light) {
    const void *texels = job->fine->texels;
    if (job->fine->bits == 8) {
        return job->byte_values[in_light][((const uint8_t *)texels)[at]];
    }
    if (job->fine->bits == 16) {
        const double value = ((const uint16_t *)texels)[at] / job->unit;
        return in_light ? srgb_decode(value) : value;
    }
    return (double)((const float *)texels)[at];
}

static inline void sum_under(const halving *job, const span under[3], int channels,
                             double sums[4]) {
    const texture *fine = job->fine;
    for (int z = under[2].first; z < under[2].end; z++) {
        for (int y = under[1].first; y < under[1].end; y++) {
            const size_t row = (size_t)(z * job->layer_rows + y) * (size_t)fine->width;
            for (int x = under[0].first; x < under[0].end; x++) {
                const size_t at = (row + (size_t)x) * (size_t)channels;
#pragma GCC unroll 4
                for (int channel = 0; channel < channels; channel++) {
                    sums[channel] +=
                        value_at(job, at + (size_t)channel, job->in_light && channel < 3) *
                        overlap(&under[0], x) * overlap(&under[1], y) * overlap(&under[2], z);
                }
            }
        }
    }
}

/* As round(), without the call. */
static int nearest_level(double level) {
    const int whole = (int)level;
    return whole + (level - whole >= 0.5);
}

static void set_texel(const halving *job, size_t at, const span under[3]) {
    const int channels = job->coarse->channels;
    double sums[4] = {0};
    if (channels == 4) {
        sum_under(job, under, 4, sums);
    } else {
        sum_under(job, under, 1, sums);
    }
    void *texels = job->coarse->texels;
    for (int channel = 0; channel < channels; channel++, at++) {
        double mean = sums[channel] / span_length(&under[0]) / span_length(&under[1]) /
                      span_length(&under[2]);
        mean = job->in_light && channel < 3 ? srgb_encode(mean) : mean;
        if (job->coarse->bits == 8) {
            ((uint8_t *)texels)[at] = (uint8_t)nearest_level(mean * job->unit);
        } else if (job->coarse->bits == 16) {
            ((uint16_t *)texels)[at] = (uint16_t)nearest_level(mean * job->unit);
        } else {
            ((float *)texels)[at] = (float)mean;
        }
    }
}

static void halve_rows(void *argument, size_t first, size_t end, int thread) {
    (void)thread;
    const halving *job = argument;
    const texture *fine = job->fine;
    const texture *coarse = job->coarse;
    const texture_form form = job->form;
    const bool is_shifted = form.shifted_levels & 1U << levels_of_side(fine->width);
    size_t at = first * (size_t)coarse->width * (size_t)coarse->channels;
    for (int row = (int)first; row < (int)end; row++) {
        const int layer = row / layer_height(coarse);
        span under[3] = {[1] = span_under(row % layer_height(coarse), layer_height(fine),
                                          layer_height(coarse), form.mips, is_shifted),
                         [2] =
                             form.shape == SAMPLER_3D
                                 ? span_under(layer, fine->layers, coarse->layers, form.mips, false)
                                 : span_between(layer, layer + 1, 1)};
        for (int x = 0; x < coarse->width; x++) {
            under[0] = span_under(x, fine->width, coarse->width, form.mips, is_shifted);
            set_texel(job, at, under);
            at += (size_t)coarse->channels;
        }
    }
}

static void halve(const texture *fine, texture *coarse, texture_form form, int threads) {
    enum { TEXELS_AT_ONCE = 2048 };
    halving job = {
        fine,     coarse, form, form.is_decoded && !form.averages_stored, layer_height(fine),
        .unit = 1};
    if (job.in_light || form.mips == MIPS_BY_AREA) {
        job.unit = fine->bits == 8 ? UINT8_MAX : UINT16_MAX;
    }
    for (int stored = 0; stored <= UINT8_MAX; stored++) {
        job.byte_values[0][stored] = stored / job.unit;
        job.byte_values[1][stored] = job.in_light ? srgb_decode(stored / (double)UINT8_MAX) : 0;
    }
    parallel_for(threads, (size_t)coarse->height, TEXELS_AT_ONCE / (size_t)coarse->width + 1,
                 halve_rows, &job);
}

texture texture_mip_size(const texture *image, sampler_shape shape) {
    const int layers = shape == SAMPLER_3D ? max_int(image->layers / 2, 1) : image->layers;
    return (texture){.width = max_int(image->width / 2, 1),
                     .height = max_int(layer_height(image) / 2, 1) * layers,
                     .layers = layers,
                     .channels = image->channels,
                     .bits = image->bits};
}

const texture *texture_mip(const texture *image, texture_form form, int threads) {
    if (image->next_level) {
        asset_retain(image->next_level);
        return image->next_level;
    }
    const texture size = texture_mip_size(image, form.shape);
    texture *next = texture_create(size.width, size.height, size.channels, size.bits);
    if (next) {
        next->layers = size.layers;
        halve(image, next, form, threads);
    }
    return next;
}
