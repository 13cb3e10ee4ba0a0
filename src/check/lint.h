/* The lines at which GPUs may draw a scene differently, with no capture. */
#ifndef CHECK_LINT_H
#define CHECK_LINT_H

#include "check/listing.h"
#include "frame/renderer.h"

bool lint_scene(renderer *drawer, const scene *world, tide_listing *listing, failure *error);

#endif
