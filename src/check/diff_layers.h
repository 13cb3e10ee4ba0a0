/* A diff's pixels: how far the two files differ at each, and the same as layers for the page. */
#ifndef CHECK_DIFF_LAYERS_H
#define CHECK_DIFF_LAYERS_H

#include "check/levels.h"
#include "check/report/page/judged_layer.h"
#include "image/picture.h"

/* Some channels of the two files. */
typedef struct {
    const picture *images; /* expected, then actual */
    const levels *masked;  /* only for its `ignored` */
    int first, count;      /* of red, green, blue and alpha */
    bool is_stored;        /* values are the files' own, not levels */
    double tolerance;
} compared_channels;

/* In the channel that differs most. */
double channels_difference(const compared_channels *compared, int x, int y);

judged_layer channels_as_layer(const compared_channels *compared, const char *name);

#endif
