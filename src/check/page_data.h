/* What a finding keeps for its page, made while the scene and the frames are still at hand. */
#ifndef CHECK_PAGE_DATA_H
#define CHECK_PAGE_DATA_H

#include "check/diff.h"
#include "check/report/page/judged_layer.h"

/* Each text is markup, and any may be empty. */
typedef struct page_data {
    text sides;   /* what was compared */
    text sources; /* the shaders whose lines are named */
    text still;   /* a picture that needs no script */
    text layers;
    byte_buffer heat_map; /* a PNG file */
} page_data;

/* The layers have the finding's size. */
bool page_add_layers(finding *found, const judged_layer *layers, int count, failure *error);
/* A capture that could be read, but not judged. A zeroed picture adds nothing. */
bool page_add_unjudged(finding *found, const picture *image, failure *error);

/* These come last. A suite's check has no `world` if it stopped before that was read. */
bool page_describe_check(finding *found, const scene *world, const tide_capture *capture,
                         failure *error);
bool page_describe_diff(finding *found, const tide_capture *expected, const tide_capture *actual,
                        const diff_limits *limits, failure *error);

#endif
