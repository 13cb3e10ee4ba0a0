/* The pixels that differ from the expected frame by more than rounding, each with the range that
 * trials have shown to be legal there. Every other pixel has already passed. */
#ifndef CHECK_VERDICT_OUTLIERS_H
#define CHECK_VERDICT_OUTLIERS_H

#include "check/tolerance/cells.h"
#include "check/verdict/captured_frame.h"

/* What is still unexplained about an outlier. */
enum {
    IS_OFF_COLOR = 1,
    IS_OFF_DEPTH = 16,
    IS_STRAY_COLOR = 2,
    IS_STRAY_DEPTH = 4,
    IS_DRIFTING = 8,
    IS_LATE = 32,    /* as well as drifting */
    IS_UNLIKELY = 64 /* as well as stray: a hash could give it, but not so many like it */
};
enum {
    IS_OFF = IS_OFF_COLOR | IS_OFF_DEPTH,
    IS_STRAY = IS_STRAY_COLOR | IS_STRAY_DEPTH,
    IS_WRONG = IS_STRAY | IS_DRIFTING
};

typedef struct {
    levels low, high;
    float near, far;
    uint16_t x, y;
    uint8_t state;
    uint8_t reason;    /* the excuse of the trial that brought it in, or MARK_SAME */
    uint16_t moved_by; /* bit n: excuse n widened its range by more than a lone pixel's margin */
} outlier;

typedef struct {
    const captured_frame *capture;
    int threads;
    uint32_t *counts;             /* for each block */
    uint32_t *first;              /* for each block, and one more: where its outliers start */
    uint32_t (*rows)[BLOCK_SIDE]; /* for each block: a bit for each outlier */
    outlier *items;
    size_t count, capacity;
    cell_set wrong;      /* holds every wrong pixel */
    bool may_drift;      /* false once none is drifting */
    uint32_t *cell_sums; /* scratch for outliers_find_drift */
    uint8_t *is_cell_drifting;
} outlier_list;

static inline size_t outlier_pixel(const outlier_list *list, const outlier *one) {
    return (size_t)one->y * (size_t)list->capture->width + one->x;
}

bool outliers_create(outlier_list *list, const captured_frame *capture, const block_set *blocks,
                     int threads, failure *error);
void outliers_free(outlier_list *list);

/* Sets `counts` for the chosen blocks, and returns their sum. */
size_t outliers_count(outlier_list *list, const canvas *expected, const block_set *blocks);
/* Lists them, once every block has been counted against `expected`. */
bool outliers_collect(outlier_list *list, const canvas *expected, const block_set *blocks,
                      failure *error);

void widen_by_spread(outlier *one, const pixel_spread *spread);

/* Widens the ranges in those cells, and returns by how many steps their pixels came nearer to
 * passing. */
size_t outliers_widen(outlier_list *list, const canvas *drawn, const cell_set *cells,
                      excuse reason);

/* Widens each range that is still wrong by half of its width, either way. */
void outliers_stretch(outlier_list *list);

/* Takes each captured depth into its range. */
void outliers_excuse_depth(outlier_list *list);

/* Sets IS_DRIFTING wherever too many pixels close together are off; and clears it where trials have
 * explained enough of them. */
void outliers_find_drift(outlier_list *list);
void outliers_review_drift(outlier_list *list);
bool drift_create(outlier_list *list, failure *error);

/* Narrows `wrong` to the cells that still hold wrong pixels, and returns how many pixels those are.
 */
size_t outliers_narrow(outlier_list *list);
/* For each block. */
void outliers_count_wrong(const outlier_list *list, uint32_t *counts);
/* As outliers_narrow, from the whole frame. It also chooses their blocks. */
size_t outliers_choose_wrong(outlier_list *list, block_set *blocks);

/* For a coarse rasterizer: excuses thin lines of depths that are too near. Returns how many. */
size_t outliers_excuse_planeless(outlier_list *list, size_t wrong_count);
/* Excuses the wrong pixels if all of them, together, can be slivers. */
bool outliers_excuse_slivers(outlier_list *list, const canvas *expected, size_t wrong_count,
                             unsigned features, const gpu_model *gpu);

#endif
