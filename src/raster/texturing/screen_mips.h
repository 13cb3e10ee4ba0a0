/* The screen texture as Godot gives it to a shader. */
#ifndef RASTER_TEXTURING_SCREEN_MIPS_H
#define RASTER_TEXTURING_SCREEN_MIPS_H

#include "base/scratch.h"
#include "raster/sampler.h"

/* Copies a drawn picture into `memory`, as floats with borders and all its mips. False when memory
 * runs out. */
bool pack_screen(const packed_texture *picture, packed_texture *packed, scratch *memory);

#endif
