/* How a fragment plan's inputs are made from the vertices' records. It is worked out once for a
 * draw, so that a batch only follows it. */
#ifndef RASTER_SHADERS_INPUT_RECIPE_H
#define RASTER_SHADERS_INPUT_RECIPE_H

#include "raster/shaders/shader_draw.h"

/* Registers are given as offsets in words. */
enum { NOT_NEEDED = -1 };

/* A span with several uses is held in the processor's registers, and so is shorter. */
enum { SPAN_WORDS = 8, HELD_SPAN_WORDS = 4 };

/* A pixel of the 2x2 block. Along each axis of the screen, it lies `bias` from a fragment whose
 * column or row is even, and `scale` further from one whose is odd. */
typedef struct {
    float scale[2], bias[2];
    bool moves[2];
} block_pixel;

/* A place in the triangle at which varyings are read. */
typedef struct {
    block_pixel pixel;
    bool is_on_screen; /* without perspective */
    bool is_centroid;
    int weights; /* three registers: the second and third corners' shares, and the whole */
} weighed_point;

typedef struct {
    int weights; /* unless the words are flat */
    int to;
} span_use;

/* Neighbours in a record, which go to neighbouring registers for each use. */
typedef struct {
    int word, length, use_count;
    const span_use *uses;
} word_span;

/* An input that is no varying. */
typedef struct {
    int word, to;
    block_pixel pixel;
    int weights; /* for gl_FragCoord.w */
} provided_input;

typedef struct input_recipe {
    int point_count, span_count, flat_count, provided_count;
    weighed_point *points; /* the first is the fragment's own centre, in perspective */
    word_span *spans, *flat;
    provided_input *provided;
    int whole_area; /* a register, or NOT_NEEDED */
    /* Three registers, or NOT_NEEDED: the corners' values of a span that is just the word after the
     * head. Gathering the head brings them along. */
    int after_head;
    int register_count; /* those above are the plan's own too, which it needs only later */
} input_recipe;

/* One block for free(), or null when memory runs out. */
input_recipe *input_recipe_create(const shader_draw *program, const shader_plan *plan, int height,
                                  int sample_count);

#endif
