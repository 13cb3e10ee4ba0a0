/* The pictures that need no script. Each is 8-bit RGBA, for the caller to free. */
#ifndef CHECK_REPORT_PAGE_STILLS_H
#define CHECK_REPORT_PAGE_STILLS_H

#include "check/report/page/judged_layer.h"
#include "image/picture.h"

/* All layers in one. In `small`, a wrong pixel hides the others that share its place. */
bool draw_heat_map(const judged_layer *layers, int count, int width, int height, picture *whole,
                   picture *small, failure *error);

/* Floats past 1 are scaled to fit, and NaN is magenta. */
bool draw_unjudged(const picture *image, picture *shown, failure *error);

#endif
