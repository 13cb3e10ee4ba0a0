/* Small files in each format, built from the formats' specifications and not by src/image. All are
 * SAMPLE_WIDTH x SAMPLE_HEIGHT, and the caller frees them. */
#ifndef IMAGE_SAMPLES_H
#define IMAGE_SAMPLES_H

#include "support/support.h"

enum { SAMPLE_WIDTH = 11, SAMPLE_HEIGHT = 37 };
enum { PNG_GREY = 0, PNG_RGB = 2, PNG_PALETTE = 3, PNG_GREY_ALPHA = 4, PNG_RGBA = 6 };

/* What every sample holds: a number below 2^bits. Palette entry i is (i, 255 - i, 7). */
unsigned sample_value(int x, int y, int channel, int bits);

typedef struct {
    int color_type, bits;
    bool interlaced;
    bool keyed; /* for grey: level 0 is transparent */
} png_kind;

/* It has a gAMA chunk, which a reader must ignore. */
byte_buffer sample_png(png_kind kind);

/* 8-bit RGB. */
byte_buffer sample_tga(bool top_first, bool run_length);
byte_buffer sample_bmp(bool top_first);
byte_buffer sample_jpeg(void);

typedef struct {
    const char *names[6]; /* channel i holds sample_value(x, y, i, 8) / 4 */
    bool half;
    int compression;
} exr_kind;

byte_buffer sample_exr(exr_kind kind);
byte_buffer sample_tiled_exr(exr_kind kind, int tile_width, int tile_height);

#endif
