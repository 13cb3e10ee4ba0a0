/* The lookups of users' shaders. */
#ifndef RASTER_TEXTURING_TEXTURE_UNIT_H
#define RASTER_TEXTURING_TEXTURE_UNIT_H

#include "raster/texturing/bound_texture.h"
#include "shader/plan.h"
#include "simd/lanes.h"

#define look_up_for_shader PER_ISA(look_up_for_shader)

/* `textures` is a bound_texture for each of the program's sampler words. */
void look_up_for_shader(const void *textures, const shader_lookup *lookup);

#endif
