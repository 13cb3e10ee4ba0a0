/* Textures from pictures, and from several pictures that are its layers and mips. */
#ifndef SCENE_TEXTURES_TEXTURE_FILES_H
#define SCENE_TEXTURES_TEXTURE_FILES_H

#include "scene/assets.h"
#include "scene/textures/sampling.h"

enum { MAX_TEXTURE_LAYERS = 2048, MAX_SUPPLIED_MIPS = 14 };

/* These give a new reference, or null on failure. */
const texture *texture_from_file(const char *path, failure *error);

/* The pictures, which must be alike, one below another; and all that cut into `layers`. */
texture *texture_stack(const texture *const *pictures, int count, int layers, failure *error);

/* Makes a copy of `level` the one after `last`, which owns it. */
texture *texture_append_mip(texture *last, const texture *level, sampler_shape shape,
                            failure *error);

/* Refuses layers that a sampler of that shape cannot read. */
bool texture_check_shape(const texture *image, sampler_shape shape, failure *error);

#endif
