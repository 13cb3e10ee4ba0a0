/* One half of a shader, specialised for one draw: its uniforms are constants, what follows from
 * them is folded, and what no wanted output needs is gone. An output has the same bits whichever
 * others are wanted.
 *
 * A plan works on registers, each of which holds one word for a whole batch of lanes. */
#ifndef SHADER_PLAN_H
#define SHADER_PLAN_H

#include "shader/errors.h"
#include "shader/shader.h"

/* A register is REGISTER_PITCH words long, and starts on a cache line. */
enum { REGISTER_LANES = 256, REGISTER_PITCH = REGISTER_LANES + 16 };

/* Derivatives come from inputs at other pixels of the fragment's own 2x2 block, on its own
 * triangle's plane. Each axis is counted as gl_FragCoord counts it. */
typedef enum { AT_OWN, AT_OTHER, AT_EVEN, AT_ODD } block_side;

typedef struct {
    int word;
    block_side x, y;
    int to;       /* register */
    bool is_high; /* in a plan of ranges: the input's upper bound, not its lower */
} plan_input;

typedef struct {
    bool is_constant;
    uint32_t value; /* if it is */
    int from;       /* otherwise, its register */
} plan_output;

typedef struct {
    int width, height, depth; /* `depth` counts an array's layers too */
    int level_count;
    bool needs_level; /* false: one filter and one level, so lookups need no derivatives */

} sampler_size;

typedef struct {
    shader_half half;
    const uint32_t *uniforms;
    const sampler_size *samplers;
    /* For each input word: whether it is the same in every lane, and then its value. */
    const bool *is_fixed;
    const uint32_t *fixed;
    const bool *is_wanted;       /* for each output word */
    const shader_errors *errors; /* may be null */
    bool has_notes;              /* see shader_textures */
    bool has_lines;              /* the same */
    /* Null, or for each input word whether it is a float that is known only between two bounds.
     * Each lane is then a whole set of cases. The plan's outputs are the words' lower bounds, and
     * after all of those their upper ones: never NaN, and infinite where nothing is known. It
     * makes no lookups. */
    const bool *is_ranged;
    const bool *is_from_0_to_1; /* with ranges, for each sampler: whether all its results are */
} plan_request;

typedef struct {
    int register_count;
    int input_count;
    const plan_input *inputs;   /* to fill before each run; sorted by x, y and then word */
    const plan_output *outputs; /* for each output word; only the wanted ones mean anything */
    const uint32_t *steps;

} shader_plan;

/* One block for free(). Null on failure. It needs the default floating-point environment. */
shader_plan *shader_plan_create(const shader *program, const plan_request *request, failure *error);

typedef enum {
    LOOKUP_AT_LEVEL,   /* `level` is the level; null for 0 */
    LOOKUP_BY_STEPS,   /* the level comes from the steps; `level` is a bias, or null */
    LOOKUP_FETCH,      /* the coordinates and `level` are integers */
    LOOKUP_GATHER,     /* one channel of each of four texels */
    LOOKUP_QUERY_LEVEL /* textureQueryLod, from the steps */
} lookup_kind;

/* A lookup for a batch. Each pointer is a register, and any value in any lane must be safe. No
 * result shares a register with an argument. */
typedef struct {
    lookup_kind kind;
    int sampler;
    int lane_count;
    const float *coordinates[4]; /* with an array's layer last */
    const float *level;
    const float *step_x[3], *step_y[3];
    const float *reference; /* for a sampler that compares */
    int offset[3];
    int gathered_channel;
    float *results[4]; /* null for a channel that nothing reads */
} shader_lookup;

typedef struct {
    void (*look_up)(const void *textures, const shader_lookup *lookup);
    const void *textures;
    /* A plan with notes calls this for each write to a variable, in order and in every turn of a
     * loop. It counts in the lanes where `is_reached` is not 0. Both are registers. */
    void (*take_note)(void *listener, const shader_note *note, const void *words,
                      const void *is_reached);
    /* A plan with lines calls this as its work moves to another of the shader's lines, or to -1. */
    void (*reach_line)(void *listener, int line);
    void *listener;
    int *endless_line; /* optional: gets the line of a loop that passes its limit, or -1 */
} shader_textures;

#endif
