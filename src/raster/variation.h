/* Ways to draw a frame other than the reference's: what a conformant GPU may do, and mistakes that
 * no edit of a scene can express. All zero is the reference. */
#ifndef RASTER_VARIATION_H
#define RASTER_VARIATION_H

#include "shader/errors.h"

#include <stdbool.h>
#include <stdint.h>

/* How a GPU blends four texels. */
typedef enum {
    FILTER_IN_FLOAT,
    FILTER_WEIGHTS_ROUNDED,   /* to 256ths, as on most hardware */
    FILTER_WEIGHTS_TRUNCATED, /* to 256ths */
    /* These hold for 8-bit texels only. */
    FILTER_RESULT_ROUNDED,  /* rounded weights, and the result rounded to 8 bits */
    FILTER_STEPS_ROUNDED,   /* each of the three blends rounded to 8 bits, as on llvmpipe */
    FILTER_STEPS_TRUNCATED, /* the same, rounding down */
    FILTER_SHORT_ADDRESSES, /* coordinates cut to 65,536ths of the texture, as on SwiftShader */
    FILTER_ARITHMETIC_COUNT
} filter_arithmetic;

/* How a driver halves a texture whose side is odd. */
typedef enum {
    MIPS_AS_GIVEN,
    DRIVER_MIPS_BLIT, /* one bilinear tap at the smaller texel's centre */
    DRIVER_MIPS_FOURS /* the mean of 2x2 texels, without the last row or column */
} driver_mips;

typedef enum {
    LOOKUP_RIGHT,
    LOOKUP_UPSIDE_DOWN,
    LOOKUP_TEXELS_DECODED,
    LOOKUP_RESULT_DECODED,
    LOOKUP_NOT_DECODED,
    LOOKUP_NEAREST,
    LOOKUP_CLAMPED,
    LOOKUP_OFFSET,
    LOOKUP_WITHOUT_MIPS
} lookup_mistake;

enum { MAX_MISREAD_TEXTURES = 16, MAX_SHIFTED_MIPS = 12 };

/* A mistake, and the lookups that make it. */
typedef struct {
    lookup_mistake mistake;
    float offset[2]; /* texels, for LOOKUP_OFFSET */
    const void *textures[MAX_MISREAD_TEXTURES];
    int texture_count;
    bool in_tables, in_pictures;
    bool are_pictures_bottom_up; /* as in OpenGL, so that an offset in V runs the other way */
} misreading;

typedef struct {
    filter_arithmetic textures, tables;
    driver_mips mips;
    uint32_t shifted_mips[MAX_SHIFTED_MIPS]; /* the mixed_mip_size of each; then zeros */
    bool mips_of_stored;                     /* they average sRGB values, not light */
    uint32_t seed;        /* not 0: each place has its own share of `texel_shift` */
    float subtexel_steps; /* to which a lookup's place in a texel is rounded; 0: it is not */
    bool truncates_subtexels;
    bool gives_halves; /* results are half floats */
    bool decodes_last; /* sRGB is decoded after filtering, not before */
    float texel_shift[2];
    float table_shift; /* texels */
    float value_bias;  /* added to what is read, in 8-bit levels */
    float level_bias;  /* mip levels */
    float mip_bias[2]; /* 8-bit levels added to the smaller mips: to R and B, and to G and A */
    /* Of an anisotropic lookup, as shares of its taps' spread: what is added to it, and the most
     * that `seed` moves each tap, along it and across. */
    float tap_reach, tap_shift;
    misreading misread;
} sampling_variation;

typedef struct {
    bool snaps_coarsely;        /* to 1/16 pixel */
    bool fills_bottom_edges;    /* then, in place of top ones, as OpenGL does */
    bool snaps_before_clipping; /* see varied/clipping.h */
    /* Errors in a position, of this size in pixels times metres of depth: one that all vertices
     * share, and one that `seed` draws for each. */
    float drift[2], scatter;
    float jitter;     /* as `scatter`, but in pixels */
    float depth_bias; /* in parts of the nearness at the near plane; `seed` gives each object a sign
                       */
    uint32_t seed;
} vertex_variation;

/* How a GPU blends with what its target holds. */
typedef enum {
    TARGET_FLOAT,
    TARGET_BYTES,         /* colour is clamped before a blend, and rounded at each write */
    TARGET_BYTE_SOURCE,   /* and the new colour and its alpha are rounded before the blend too */
    TARGET_BYTE_PRODUCTS, /* and so is each of the blend's two products */
    TARGET_FORMAT_COUNT
} target_format;

typedef struct {
    target_format frame, pictures; /* the second are the planar water's */
    float bias; /* levels, added to what a blend reads and to a picture before it is rounded */
    float alpha_bias; /* levels */
} target_variation;

typedef struct {
    /* Moves every pass's picture right and down, in pixels, before snapping. */
    float shift[2];

    /* Each of these sends one step through its file in raster/varied/, off the hot loops. */
    bool varies_vertices;
    bool varies_sampling;
    bool varies_target;
    vertex_variation vertices;
    sampling_variation sampling;
    target_variation target;

    /* Of shaders in text. */
    shader_errors arithmetic;

    /* With multisampling. */
    bool resolves_encoded; /* samples are clamped and encoded before they are averaged */
    bool flips_samples;    /* their places are upside down, as in a target whose rows run upward */
    bool mirrors_sample_depths; /* each is taken as far right as its sample is left, as on
                                   SwiftShader */
    /* Alpha to coverage: which sample an alpha covers first, and how many samples later. */
    int coverage_turn;
    float coverage_dither; /* from -0.5 to 0.5 */

    bool has_one_shadow_tap; /* a comparison reads the nearest texel, and does not blend four */

    /* Mistakes. */
    bool back_faces_culled;
    bool derivative_sign;
    bool reflection_flipped;
    const struct tide_scene *shadow_casters; /* its objects cast the shadows, not the frame's own */
} variation;

#endif
