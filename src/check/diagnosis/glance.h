/* A few patches of a frame, spread over its wrong pixels. Drawing them costs little more than
 * setting up a frame, so that thousands of guesses can each be given a glance. */
#ifndef CHECK_DIAGNOSIS_GLANCE_H
#define CHECK_DIAGNOSIS_GLANCE_H

#include "check/diagnosis/score.h"
#include "check/pixel_walk.h"

enum { MOST_PATCHES = 48, MOST_GLANCED = MOST_PATCHES * PATCH_SIDE * PATCH_SIDE };

typedef struct {
    const captured_frame *capture;
    pixel_region patches[MOST_PATCHES];
    int patch_count;
    cell_set cells;            /* the same, to draw */
    int base[MOST_GLANCED][3]; /* each pixel's difference from the capture, before any guess */
    double base_misfit;
    int wrong_count; /* of those pixels */
} glance;

static inline pixel_walk walk_glance(const glance *look) {
    return walk_regions(look->patches, look->patch_count, look->capture->width);
}

static inline int patch_at(const captured_frame *capture, int x, int y) {
    return y / PATCH_SIDE * ((capture->width + PATCH_SIDE - 1) / PATCH_SIDE) + x / PATCH_SIDE;
}

static inline int count_patches(const captured_frame *capture) {
    return patch_at(capture, capture->width - 1, capture->height - 1) + 1;
}

/* Shares `total` evenly among the patches in the box and for half its size around it. */
void weigh_patches_around(const captured_frame *capture, pixel_region box, float total,
                          float *weights);

/* Takes up to `wanted` patches, each with a chance that goes by its weight. */
bool glance_create(glance *look, const captured_frame *capture, const block_set *frame,
                   const float *weights, int wanted, failure *error);
/* It is calloc's, or null. */
void glance_free(glance *look);

void glance_set_base(glance *look, const canvas *drawn);
score glance_score(const glance *look, const canvas *drawn);

/* What a drawing did to the base. */
typedef struct {
    float gain;  /* the share of the misfit that is gone */
    float reach; /* the share of the wrong pixels that changed */
    float stir;  /* and of the right ones */
    /* The share of the base's error that some multiple of the change accounts for, and that
     * multiple. They lead to a number whose effect is smooth from any step in it. */
    float likeness, multiple;
} impression;

enum { MOST_TURNS = 240 };

/* With several turns, each has the pixels that edit_at_pixel gives it. */
void glance_impressions(const glance *look, const canvas *drawn, int turns, bool is_bottom_up,
                        impression *seen);

/* For each quarter of each patch. */
typedef struct {
    uint32_t cells[MOST_PATCHES][4];
} cell_misfits;

/* Lowers each to the drawing's. Unless `is_started`, they start as the base's. */
void glance_keep_least(const glance *look, const canvas *drawn, bool is_started,
                       cell_misfits *least);
float glance_gain_of_cells(const glance *look, const cell_misfits *least);

#endif
