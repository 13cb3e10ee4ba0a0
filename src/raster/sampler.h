/* A texture laid out for lanes, and the way in which a stage reads it. */
#ifndef RASTER_SAMPLER_H
#define RASTER_SAMPLER_H

#include "base/memory.h"
#include "raster/variation.h"
#include "scene/textures/mips.h"

typedef enum {
    TEXELS_GREY8, /* 2 bytes: a texel and the one below it, so that one word holds a 2x2 footprint
                   */
    TEXELS_RGBA8,
    TEXELS_FLOAT /* 4 floats */
} texel_format;

enum {
    MAX_MIP_LEVELS = 16,
    /* Columns and rows after each level that repeat its start, so that a footprint is never split.
     * A wrapped coordinate may round up to the size itself, hence two. */
    TEXEL_BORDER = 2,
    TEXEL_SLACK_BYTES = 16 /* lanes read 16 bytes at a time */
};

/* The levels are stacked in one block, with one pitch. Further layers follow, each like the first.
 */
typedef struct {
    void *texels;
    texel_format format;
    /* Each RGBA8 texel is followed by the one below it, so that one load holds a footprint. */
    bool is_paired;
    int pitch; /* texels */
    int level_count;
    float width[MAX_MIP_LEVELS], height[MAX_MIP_LEVELS], first_row[MAX_MIP_LEVELS];
} packed_texture;

/* From a layer to the next. */
static inline int layer_rows(const packed_texture *packed) {
    const int last = packed->level_count - 1;
    return (int)(packed->first_row[last] + packed->height[last]) + TEXEL_BORDER;
}

/* What the texture would be on a GPU, which decides how precisely one may filter it. */
typedef enum {
    SOURCE_8_BIT,
    SOURCE_8_BIT_SRGB, /* already decoded, to TEXELS_FLOAT */
    SOURCE_16_BIT,
    SOURCE_FLOAT_TABLE,
    SOURCE_PICTURE /* drawn earlier in the frame */
} texture_source;

typedef struct {
    const packed_texture *texture; /* null for an optional texture that is absent */
    texture_filter filter;
    texture_wrap wrap;
    texture_source source;
    const variation *varied; /* null unless sampling is varied */
    const texture *asset;    /* what it was packed from; null for a table or a picture */
    ptrdiff_t ahead;         /* bytes from a texel that is read to one that soon will be */

    /* Optional, for a picture: which of its tiles are all of one colour, the same for each. */
    const uint8_t *empty_tiles;

    /* Only shaders set the rest. */
    bool is_blocky; /* a trilinear filter takes the nearest texel of each level */
    bool has_rim;   /* a cube's face: its border lies all round it, and holds its neighbours */
    int offset[2];  /* texels of the level that is read */
    const void *lane_rows; /* for one vector: the rows before each lane's layer; or null */
} sampler;

static inline sampler sampler_create(const packed_texture *texels, texture_filter filter,
                                     texture_wrap wrap, texture_source source,
                                     const variation *varied) {
    return (sampler){.texture = texels,
                     .filter = filter,
                     .wrap = wrap,
                     .source = source,
                     .varied = varied->varies_sampling ? varied : NULL,
                     .ahead = (ptrdiff_t)2 * CACHE_LINE};
}

/* One block for free(), or null when memory runs out. */
packed_texture *texture_pack(const texture *image, texture_form form, int threads);

/* A layout, with no texels yet. */
packed_texture packed_layout(texel_format format, int width, int height, int level_count);

/* Fills a level's border from its start. */
void repeat_into_border(const packed_texture *packed, int level, int layer);

static inline float *float_texel(const packed_texture *packed, int level, int layer, int x, int y) {
    const int row = layer * layer_rows(packed) + (int)packed->first_row[level] + y;
    return (float *)packed->texels + 4 * ((size_t)row * (size_t)packed->pitch + (size_t)x);
}

/* A row of colours as a texture that repeats, in room for TABLE_TEXELS(count). */
#define TABLE_TEXELS(count) (((count) + TEXEL_BORDER) * (1 + TEXEL_BORDER))
packed_texture table_pack(const float (*colors)[3], int count, float (*room)[4]);

/* Takes whole periods off a large coordinate while it is still in double precision. */
float sampler_reduce(const sampler *from, double coordinate);

#endif
