#include "scene/motion/noise_surface.h"

#include "base/maths.h"

static double number_of(const scene_object *object, param_role role, int nth) {
    return object_role(object, role, nth)->number[0];
}

static noise_layer layer_of(const scene_object *object, int nth) {
    return (noise_layer){object_role(object, ROLE_NOISE_TEXTURE, nth),
                         object_role(object, ROLE_NOISE_OFFSET, nth),
                         number_of(object, ROLE_NOISE_SPEED, nth)};
}

noise_surface noise_surface_of(const scene_object *object) {
    return (noise_surface){.layers = {layer_of(object, 0), layer_of(object, 1)},
                           .interference = number_of(object, ROLE_NOISE_POWER, 0),
                           .max_height = number_of(object, ROLE_NOISE_HEIGHT, 0),
                           .tile = number_of(object, ROLE_NOISE_TILE, 0)};
}

void noise_surface_offset(const noise_surface *surface, int layer, double time, double offset[2]) {
    const noise_layer *source = &surface->layers[layer];
    for (int axis = 0; axis < 2; axis++) {
        offset[axis] = source->offset->given ? source->offset->number[axis]
                                             : fmod(time * source->speed, surface->tile);
    }
}

/* `texel` is whole, and may lie any distance outside the texture. */
static int wrapped(double texel, int size, texture_wrap wrap) {
    if (wrap == WRAP_CLAMP) {
        return (int)clamp_double(texel, 0, size - 1);
    }
    const int period = wrap == WRAP_MIRROR ? 2 * size : size;
    const int within = ((int)clamp_double(fmod(texel, period), -period, period) + period) % period;
    return within < size ? within : period - 1 - within;
}

static double red_at(const param_value *noise, double x, double y) {
    double rgba[4];
    texture_texel(noise->texture, wrapped(x, noise->texture->width, noise->wrap),
                  wrapped(y, noise->texture->height, noise->wrap), rgba);
    return rgba[0];
}

static double filtered_red(const param_value *noise, double u, double v) {
    const double x = u * noise->texture->width;
    const double y = v * noise->texture->height;
    if (noise->filter == FILTER_NEAREST) {
        return red_at(noise, floor(x), floor(y));
    }
    const double left = floor(x - 0.5);
    const double top = floor(y - 0.5);
    const double across = x - 0.5 - left;
    const double down = y - 0.5 - top;
    double rows[2];
    for (int row = 0; row < 2; row++) {
        rows[row] = red_at(noise, left, top + row) * (1 - across) +
                    red_at(noise, left + 1, top + row) * across;
    }
    return rows[0] * (1 - down) + rows[1] * down;
}

static double lift_of(const noise_surface *surface, double product) {
    return portable_pow(product, surface->interference) * surface->max_height;
}

double noise_surface_lift(const noise_surface *surface, double x, double z, double time) {
    double product = 1;
    for (int layer = 0; layer < NOISE_LAYERS; layer++) {
        double offset[2];
        noise_surface_offset(surface, layer, time, offset);
        product *= filtered_red(surface->layers[layer].noise, (x + offset[0]) / surface->tile,
                                (z + offset[1]) / surface->tile);
    }
    return lift_of(surface, product);
}

dvec3 noise_surface_slope(const noise_surface *surface, double x, double z, double time) {
    const texture *first = surface->layers[0].noise->texture;
    const texture *second = surface->layers[1].noise->texture;
    const double dx = surface->tile / max_int(first->width, second->width);
    const double dz = surface->tile / max_int(first->height, second->height);
    const double rise_x =
        noise_surface_lift(surface, x + dx, z, time) - noise_surface_lift(surface, x - dx, z, time);
    const double rise_z =
        noise_surface_lift(surface, x, z + dz, time) - noise_surface_lift(surface, x, z - dz, time);
    return (dvec3){rise_x / (2 * dx), 0, rise_z / (2 * dz)};
}

/* The script's own constants, 10 texels a metre and 1000 texels, are these for its own assets. */
static double original_index(double position, int size, double tile) {
    return trunc(fmod(position * (size / tile), size));
}

bool noise_surface_original(const noise_surface *surface, double x, double z, double time,
                            double *lift) {
    double product = 1;
    *lift = 0;
    for (int layer = 0; layer < NOISE_LAYERS; layer++) {
        const param_value *noise = surface->layers[layer].noise;
        double offset[2];
        noise_surface_offset(surface, layer, time, offset);
        const double column = original_index(x + offset[0], noise->texture->width, surface->tile);
        const double row = original_index(z + offset[1], noise->texture->height, surface->tile);
        if (column < 0 || row < 0) {
            return false;
        }
        product *= red_at(noise, column, row);
    }
    *lift = lift_of(surface, product);
    return true;
}
