/* A draw whose kernels are plans of a user's shader.
 *
 * Its varyings may be many, so they do not travel through a tile's planes. Each vertex leaves a
 * record in the pool, and a fragment carries only the addresses of its triangle's three. Weights
 * and varyings are worked out when it is shaded, for any pixel of its 2x2 block. */
#ifndef RASTER_SHADERS_SHADER_DRAW_H
#define RASTER_SHADERS_SHADER_DRAW_H

#include "raster/shaders/line_clock.h"
#include "raster/texturing/bound_texture.h"
#include "scene/assets.h"
#include "shader/plan.h"

#include <stdatomic.h>

/* What an input of the vertex half can be, a word each. */
enum {
    FROM_POSITION = 0,
    FROM_NORMAL = 3,
    FROM_UV = 6,
    FROM_VERTEX_ID = 8,
    FROM_TANGENT,
    FROM_COLOR = FROM_TANGENT + 4,
    FROM_SECOND_UV = FROM_COLOR + 4,
    FROM_INSTANCE_MATRIX = FROM_SECOND_UV + 2, /* three rows of four */
    FROM_INSTANCE_COLOR = FROM_INSTANCE_MATRIX + 12,
    FROM_INSTANCE_CUSTOM = FROM_INSTANCE_COLOR + 4,
    FROM_INSTANCE_ID = FROM_INSTANCE_CUSTOM + 4,
    VERTEX_SOURCE_COUNT
};

/* A record starts with the snapped x and y, in pixels, and 1 / w. Its address counts fours of
 * words. */
enum { RECORD_HEAD = 3, MAX_RECORD_WORDS = RECORD_HEAD + 1 + MAX_VARYING_WORDS };

/* In place of an output of the vertex half, for a shader that reads its own depth. */
enum { CARRIES_NEARNESS = -1 };

/* One word of a record, after its head. */
typedef struct {
    int output;
    varying_kind kind;
    bool is_centroid;
} carried_word;

/* How the shader's conventions meet the rasterizer's. */
typedef struct {
    float pixels_per_clip[2];           /* right and down */
    float clip_z_at_zero, clip_z_slope; /* clip z over w, as a line in nearness */
    float near_z, far_z;
    float depth_at_zero, depth_slope; /* window depth, likewise */
    bool has_rows_from_bottom, flat_is_last;
    bool is_mirrored; /* its front faces are seen clockwise */
} shader_space;

enum { NO_LOOP = -2 }; /* a line that is not known is -1 */

typedef struct shader_draw {
    const shader_plan *vertices;
    const shader_plan *cut_out, *pixels; /* either may be null */
    const struct input_recipe *cut_out_inputs, *pixel_inputs;
    const shader_plan *bounds; /* of the clip position; null if nothing is culled */
    int vertex_output_count;
    int register_count;     /* the most that are in use at once */
    int base_color, normal; /* the first of their outputs, or 0 if they are not wanted */
    bool is_inspected;      /* something reads its colour before the lighting */
    bool blends, gives_depth, alpha_to_coverage;

    const uint8_t *source_of_input; /* for each input word of the vertex half */
    const instance_data *instance_colors, *instance_custom;
    int carried_count;
    carried_word carried[MAX_RECORD_WORDS - RECORD_HEAD];
    /* For each input of the fragment half, its place in a record; 0 if it has none. */
    uint8_t word_of_input[FIRST_VARYING + MAX_VARYING_WORDS];

    const bound_texture *textures;
    shader_space space;
    uint32_t first_number, triangle_count;
    line_time *line_times; /* optional */
    /* The line of a loop that passed its limit, after which nothing more is run; or NO_LOOP. */
    atomic_int *endless_line;
} shader_draw;

static inline size_t shader_record_words(const shader_draw *program) {
    return ((size_t)(RECORD_HEAD + program->carried_count) + 3) / 4 * 4;
}

#endif
