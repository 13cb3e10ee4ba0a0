#include "texturing/formula.h"

#include "base/maths.h"

#include <math.h>

static const double undecided = (double)NAN;

typedef struct {
    double u, v;
    int layer;
} place;

static place on_face(const double d[3], int face) {
    const double across[] = {-d[2], d[2], d[0], d[0], d[0], -d[0]};
    const double down[] = {-d[1], -d[1], d[2], -d[2], -d[1], -d[1]};
    const double major = fabs(d[face / 2]);
    return (place){across[face] / major / 2 + 0.5, down[face] / major / 2 + 0.5, face};
}

static place on_cube(const double d[3]) {
    const int axis = fabs(d[2]) >= fmax(fabs(d[0]), fabs(d[1])) ? 2 : fabs(d[1]) >= fabs(d[0]);
    return on_face(d, 2 * axis + (d[axis] < 0));
}

static int wrapped(int index, int size, texture_wrap wrap) {
    if (wrap == WRAP_CLAMP) {
        return max_int(0, min_int(index, size - 1));
    }
    const int period = wrap == WRAP_MIRROR ? 2 * size : size;
    const int within = (index % period + period) % period;
    return within < size ? within : period - 1 - within;
}

static double stored(const plain_texture *from, int level, const int at[3], int channel) {
    const texture *image = from->levels[level];
    const int y = from->is_bottom_up ? layer_height(image) - 1 - at[1] : at[1];
    double rgba[4];
    texture_texel(image, at[0], at[2] * layer_height(image) + y, rgba);
    return from->form.is_decoded && channel < 3 ? srgb_decode(rgba[channel]) : rgba[channel];
}

/* Past an edge it is whichever texel lies in that direction, and past two the mean of three. */
static double cube_texel(const plain_texture *from, int level, int x, int y, int layer,
                         int channel) {
    const int size = from->levels[level]->width;
    const int inner_x = wrapped(x, size, WRAP_CLAMP);
    const int inner_y = wrapped(y, size, WRAP_CLAMP);
    if (x != inner_x && y != inner_y) {
        return (cube_texel(from, level, inner_x, y, layer, channel) +
                cube_texel(from, level, x, inner_y, layer, channel) +
                cube_texel(from, level, inner_x, inner_y, layer, channel)) /
               3;
    }
    const double s = clamp_double((2.0 * x + 1) / size - 1, -1.001, 1.001);
    const double t = clamp_double((2.0 * y + 1) / size - 1, -1.001, 1.001);
    const double directions[CUBE_FACES][3] = {{1, -t, -s}, {-1, -t, s}, {s, 1, t},
                                              {s, -1, -t}, {s, -t, 1},  {-s, -t, -1}};
    const place seen = on_cube(directions[layer % CUBE_FACES]);
    return stored(from, level,
                  (int[]){(int)(seen.u * size), (int)(seen.v * size),
                          layer / CUBE_FACES * CUBE_FACES + seen.layer},
                  channel);
}

static double texel(const plain_texture *from, const plain_lookup *asked, int level,
                    const int at[3], int channel) {
    const texture *image = from->levels[level];
    const int inside[3] = {wrapped(at[0], image->width, from->wrap),
                           wrapped(at[1], layer_height(image), from->wrap),
                           wrapped(at[2], image->layers, from->wrap)};
    const double value = is_cube(from->form.shape)
                             ? cube_texel(from, level, at[0], at[1], at[2], channel)
                             : stored(from, level, inside, channel);
    if (!asked->compares) {
        return value;
    }
    return fabs(value - asked->reference) < 1e-6 ? undecided : asked->reference <= value;
}

static int nearest_layer(double coordinate, int count) {
    return (int)clamp_double(nearbyint(coordinate), 0, count - 1);
}

static place place_of(const plain_texture *from, const plain_lookup *asked) {
    const int layers = from->levels[0]->layers;
    if (!is_cube(from->form.shape)) {
        return (place){asked->at[0], asked->at[1], nearest_layer(asked->at[2], layers)};
    }
    place found = on_cube(asked->at);
    found.layer += CUBE_FACES * nearest_layer(asked->at[3], layers / CUBE_FACES);
    return found;
}

/* In texels, with centres on halves. */
static void scale_place(const plain_texture *from, const plain_lookup *asked, place at, int level,
                        double scaled[3]) {
    const texture *image = from->levels[level];
    scaled[0] = at.u * image->width + asked->offset[0];
    scaled[1] = at.v * layer_height(image) + asked->offset[1];
    scaled[2] = from->form.shape == SAMPLER_3D ? asked->at[2] * image->layers + asked->offset[2]
                                               : at.layer + 0.5;
}

static bool is_near_whole(double x) {
    return fabs(x - round(x)) < 1e-4;
}

static double in_level(const plain_texture *from, const plain_lookup *asked, place at, int level,
                       int channel) {
    double x[3];
    scale_place(from, asked, at, level, x);
    if (from->filter == FILTER_NEAREST || from->filter == FILTER_NEAREST_NEAREST_MIP ||
        from->filter == FILTER_NEAREST_LINEAR_MIP || from->filter == FILTER_NEAREST_ANISOTROPIC) {
        const int nearest[3] = {(int)floor(x[0]), (int)floor(x[1]), (int)floor(x[2])};
        return is_near_whole(x[0]) || is_near_whole(x[1]) || is_near_whole(x[2])
                   ? undecided
                   : texel(from, asked, level, nearest, channel);
    }
    double sum = 0;
    for (int corner = 0; corner < 8; corner++) {
        int index[3];
        double weight = 1;
        for (int axis = 0; axis < 3; axis++) {
            index[axis] = (int)floor(x[axis] - 0.5) + (corner >> axis & 1);
            weight *= 1 - fabs(x[axis] - 0.5 - index[axis]);
        }
        sum += weight > 0 ? weight * texel(from, asked, level, index, channel) : 0;
    }
    return sum;
}

/* The level by steps, and from the first tap to the last. */
static double footprint_of(const plain_texture *from, const plain_lookup *asked, double spread[2]) {
    const texture *image = from->levels[0];
    double step[2][2];
    double length[2];
    for (int i = 0; i < 2; i++) {
        const double *given = asked->step[i];
        step[i][0] = given[0];
        step[i][1] = given[1];
        if (is_cube(from->form.shape)) {
            const place here = on_cube(asked->at);
            const place near =
                on_face((double[]){asked->at[0] + 1e-7 * given[0], asked->at[1] + 1e-7 * given[1],
                                   asked->at[2] + 1e-7 * given[2]},
                        here.layer);
            step[i][0] = (near.u - here.u) * 1e7;
            step[i][1] = (near.v - here.v) * 1e7;
        }
        length[i] = hypot(hypot(step[i][0] * image->width, step[i][1] * layer_height(image)),
                          from->form.shape == SAMPLER_3D ? given[2] * image->layers : 0);
    }
    const int longer = length[1] > length[0];
    const double area = fabs(step[0][0] * step[1][1] - step[0][1] * step[1][0]) * image->width *
                        layer_height(image);
    const double ratio = from->filter >= FILTER_ANISOTROPIC && from->form.shape != SAMPLER_3D
                             ? clamp_double(length[longer] / fmax(area / length[longer], 1), 1, 4)
                             : 1;
    spread[0] = step[longer][0] * (1 - 1 / ratio);
    spread[1] = step[longer][1] * (1 - 1 / ratio);
    return log2(length[longer] / ratio);
}

double plain_level(const plain_texture *from, const plain_lookup *asked) {
    double spread[2];
    return asked->level + (asked->has_steps ? footprint_of(from, asked, spread) : 0);
}

double plain_sample(const plain_texture *from, const plain_lookup *asked, int channel) {
    const int last = filter_has_mips(from->filter) ? from->level_count - 1 : 0;
    double level = clamp_double(plain_level(from, asked), 0, last);
    if (from->filter == FILTER_LINEAR_NEAREST_MIP || from->filter == FILTER_NEAREST_NEAREST_MIP) {
        if (is_near_whole(level + 0.5)) {
            return undecided;
        }
        level = round(level);
    }
    double spread[2] = {0, 0};
    if (asked->has_steps) {
        footprint_of(from, asked, spread);
    }
    const int finer = (int)level;
    double sum = 0;
    for (int tap = 0; tap < 4; tap++) {
        place at = place_of(from, asked);
        at.u += spread[0] * (tap / 3.0 - 0.5);
        at.v += spread[1] * (tap / 3.0 - 0.5);
        if (is_cube(from->form.shape)) {
            at = (place){clamp_double(at.u, 0, 1), clamp_double(at.v, 0, 1), at.layer};
        }
        const double fine = in_level(from, asked, at, finer, channel);
        const double coarse = in_level(from, asked, at, min_int(finer + 1, last), channel);
        sum += fine + (level - finer) * (coarse - fine);
    }
    return sum / 4;
}

double plain_gather(const plain_texture *from, const plain_lookup *asked, int channel, int corner) {
    double x[3];
    scale_place(from, asked, place_of(from, asked), 0, x);
    const int index[3] = {(int)floor(x[0] - 0.5) + (corner == 1 || corner == 2),
                          (int)floor(x[1] - 0.5) + (corner < 2), (int)x[2]};
    return is_near_whole(x[0] - 0.5) || is_near_whole(x[1] - 0.5)
               ? undecided
               : texel(from, asked, 0, index, channel);
}

double plain_fetch(const plain_texture *from, const plain_lookup *asked, int channel) {
    if (asked->level < 0 || asked->level >= from->level_count) {
        return 0;
    }
    const texture *image = from->levels[(int)asked->level];
    const int size[3] = {image->width, layer_height(image), image->layers};
    int at[3] = {0};
    for (int axis = 0; axis < (from->form.shape == SAMPLER_2D ? 2 : 3); axis++) {
        at[axis] = (int)asked->at[axis] + asked->offset[axis];
        if (at[axis] < 0 || at[axis] >= size[axis]) {
            return 0;
        }
    }
    return stored(from, (int)asked->level, at, channel);
}
