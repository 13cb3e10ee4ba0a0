/* SwiftShader clips only a triangle's outline, at the frame's very sides. It interpolates between
 * the whole triangle's corners, projected and snapped to 1/16 pixel, even those behind the eye. On
 * a wide ground plane all three lie near the horizon, so that depth and varyings are off by
 * percents. */
#ifndef RASTER_VARIED_CLIPPING_H
#define RASTER_VARIED_CLIPPING_H

#include "raster/clip.h"

/* Gives the corners that clipping made their depth and weights in that way, where they are. */
void interpolate_from_snapped(const view *camera, const clip_corner whole[3], clip_corner *corners,
                              int count);

#endif
