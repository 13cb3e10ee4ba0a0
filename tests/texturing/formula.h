/* Texture lookups as the OpenGL specification writes them, one at a time in double precision. */
#ifndef TESTS_TEXTURING_FORMULA_H
#define TESTS_TEXTURING_FORMULA_H

#include "raster/sampler.h"

typedef struct {
    const texture *levels[MAX_MIP_LEVELS];
    int level_count;
    texture_form form;
    texture_filter filter;
    texture_wrap wrap;
    bool is_bottom_up;
} plain_texture;

typedef struct {
    double at[4], step[2][3];
    double level; /* or the bias */
    double reference;
    bool has_steps, compares;
    int offset[3];
} plain_lookup;

/* Each is NaN where rounding may choose between two texels or levels. */
double plain_level(const plain_texture *from, const plain_lookup *asked);
double plain_sample(const plain_texture *from, const plain_lookup *asked, int channel);
double plain_gather(const plain_texture *from, const plain_lookup *asked, int channel, int corner);
double plain_fetch(const plain_texture *from, const plain_lookup *asked, int channel);

#endif
