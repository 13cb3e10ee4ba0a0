/* The form that a texture takes on a GPU: its decoding and its mips. */
#ifndef SCENE_TEXTURES_MIPS_H
#define SCENE_TEXTURES_MIPS_H

#include "scene/params.h"

typedef enum {
    MIPS_NONE,
    MIPS_BY_AREA,  /* the mean of what a texel covers */
    MIPS_BY_FOURS, /* Godot's: the mean of 2x2, without an odd last row or column */
    MIPS_BY_BLIT   /* some drivers': one bilinear tap at the texel's centre */
} mip_rule;

typedef struct {
    sampler_shape shape;
    mip_rule mips;
    bool is_decoded;      /* from sRGB */
    bool averages_stored; /* otherwise a decoded texture's mips are means of light */
    /* Bit n: the level whose width has n bits is halved a texel too early. Where a level has an odd
     * side and an even one, NVIDIA's OpenGL driver averages texels 2i - 1 and 2i along the even
     * one, at some sizes. */
    uint16_t shifted_levels;
} texture_form;

/* The size of such a level, as one number that falls from level to level; 0 for any other level. */
uint32_t mixed_mip_size(const texture *image, int level);

/* `hints` is null for a built-in stage. `decodes` is whether it is a colour in a linear scene. */
texture_form texture_form_of(const param_value *value, const sampler_hints *hints, bool decodes);

static inline int layer_height(const texture *image) {
    return image->height / image->layers;
}

static inline int levels_of_side(int longest) {
    int count = 1;
    while (longest >> count) {
        count++;
    }
    return count;
}

/* Supplied mips end where the scene's list does; others go down to one texel. */
int texture_level_count(const texture *image, texture_form form);

/* The next level without its texels: each side halved and rounded down, to at least 1. */
texture texture_mip_size(const texture *image, sampler_shape shape);

/* The next level, with a reference for the caller. Null when memory runs out. */
const texture *texture_mip(const texture *image, texture_form form, int threads);

#endif
