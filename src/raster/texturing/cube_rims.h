/* Makes a cube seamless, by giving each face a rim of its neighbours' texels. */
#ifndef RASTER_TEXTURING_CUBE_RIMS_H
#define RASTER_TEXTURING_CUBE_RIMS_H

#include "raster/sampler.h"

/* The faces are floats, and start one texel to the right of their places and one below. */
void fill_cube_rims(const packed_texture *cubes, int level, int face_count);

#endif
