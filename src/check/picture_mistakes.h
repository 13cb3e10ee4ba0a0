/* Mistakes that befall a finished picture, and so can be named with no scene. */
#ifndef CHECK_PICTURE_MISTAKES_H
#define CHECK_PICTURE_MISTAKES_H

#include "check/levels.h"
#include "check/text.h"

typedef struct {
    const char *cause, *explanation;
    bool flips_rows, flips_columns, swaps_red_blue; /* each is its own undoing */
    /* Optional: from the right value, 0 to 1, to the wrong one. It only ever rises. */
    double (*curve)(double);
} picture_mistake;

enum { PICTURE_MISTAKE_COUNT = 9 };
extern const picture_mistake picture_mistakes[PICTURE_MISTAKE_COUNT];

/* The curve of `gamma_2_2`. */
double encode_with_gamma(double encoded);

/* In pixels. */
void describe_shift(double right, double down, text *out);

static inline bool rearranges(const picture_mistake *mistake) {
    return mistake->flips_rows || mistake->flips_columns || mistake->swaps_red_blue;
}

/* Applies the flips and the swap. `ignored` moves with its pixel. */
void rearrange_colors(const picture_mistake *mistake, levels *pixels, int width, int height);
void rearrange_depths(const picture_mistake *mistake, float *depths, int width, int height);

/* A curve as a table, fine enough to be read between its entries. */
enum { CURVE_SPACING = 16 };
typedef struct {
    uint16_t entries[WHITE / CURVE_SPACING + 2];
} curve_table;

/* A null curve changes nothing. */
void curve_table_fill(curve_table *table, double (*curve)(double));

static inline uint16_t curve_apply(const curve_table *table, int value) {
    const uint16_t *pair = &table->entries[value / CURVE_SPACING];
    return (uint16_t)(pair[0] + (pair[1] - pair[0]) * (value % CURVE_SPACING) / CURVE_SPACING);
}

#endif
