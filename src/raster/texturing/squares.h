/* Lookups that need the 2x2 texels of one channel before they are blended: gathers, comparisons,
 * and the depth pictures. */
#ifndef RASTER_TEXTURING_SQUARES_H
#define RASTER_TEXTURING_SQUARES_H

#include "raster/texturing/places.h"

#define look_up_squares PER_ISA(look_up_squares)
#define fetch_depths PER_ISA(fetch_depths)

/* A fetch from a BOUND_DEPTH, for `count` vectors. */
void fetch_depths(const bound_texture *bound, const shader_lookup *lookup, int count,
                  const lookup_results *to);

/* `from` is the bound texture's sampler, with the lookup's offset. */
void look_up_squares(const bound_texture *bound, const sampler *from, const shader_lookup *lookup,
                     const lookup_places *places, const lookup_results *to);

#endif
