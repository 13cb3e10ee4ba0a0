#include "check/report/page/packing.h"

#include "base/maths.h"
#include "check/report/page/markup.h"

#include <libdeflate.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { BAND_ROWS = 64, DEFLATE_LEVEL = 7 };
enum { PLANE_RESULT, PLANE_WIDENED_BY, FIRST_CHANNEL };
enum { PLANE_REFERENCE, PLANE_TENTHS, PLANE_CAPTURE, PLANE_LOW, PLANE_HIGH, PLANES_IN_CHANNEL };

/* Last bits are noise, and would be half of a page. So where a pixel passes a check, a float keeps
 * about five digits, and a fraction of a level about two. */
enum { COARSE_FLOAT = 256, COARSE_STEPS = 8 };

typedef struct {
    const judged_layer *layer;
    size_t width, count; /* of pixels in the band */
    uint32_t *words;
} band;

static uint32_t *plane(const band *rows, int index) {
    return rows->words + (size_t)index * rows->count;
}

static uint32_t *channel_plane(const band *rows, int channel, int index) {
    return plane(rows, FIRST_CHANNEL + channel * PLANES_IN_CHANNEL + index);
}

/* The nearest word if `way` is 0, and otherwise the nearest on that side. */
static int64_t word_of(double value, int steps, int way) {
    if (steps > 0) {
        const double count = clamp_double(value * steps, -INT32_MAX, INT32_MAX);
        const double slack = 1e-6; /* a whole count that went through a division */
        return (int64_t)(way > 0 ? ceil(count - slack) : floor(count + (way < 0 ? slack : 0.5)));
    }
    const float nearest = (float)value;
    int32_t bits = 0;
    memcpy(&bits, &nearest, sizeof bits);
    const int64_t place = bits < 0 ? (int64_t)INT32_MIN - bits : bits;
    return way * (value - (double)nearest) > 0 ? place + way : place;
}

static int64_t nearest_multiple(int64_t word, int64_t power_of_two) {
    return (word + power_of_two / 2) & -power_of_two;
}

/* The ends are rounded more, and as distances, which change slowly. They keep a capture that they
 * held. */
static void coarsen(int64_t words[PLANES_IN_CHANNEL], int64_t grain) {
    const int64_t reference = nearest_multiple(words[PLANE_REFERENCE], grain);
    const int64_t capture =
        nearest_multiple(words[PLANE_REFERENCE] + words[PLANE_CAPTURE], grain) - reference;
    const int64_t low = nearest_multiple(words[PLANE_LOW], 4 * grain);
    const int64_t high = nearest_multiple(words[PLANE_HIGH], 4 * grain);
    words[PLANE_LOW] = words[PLANE_LOW] <= words[PLANE_CAPTURE] && low > capture ? capture : low;
    words[PLANE_HIGH] =
        words[PLANE_HIGH] >= words[PLANE_CAPTURE] && high < capture ? capture : high;
    words[PLANE_REFERENCE] = reference;
    words[PLANE_CAPTURE] = capture;
}

static void store_channel(const band *rows, size_t at, const judged_pixel *pixel, int c) {
    const int steps = rows->layer->steps;
    const int64_t reference = word_of(pixel->reference[c], steps, 0);
    int64_t words[PLANES_IN_CHANNEL] = {
        [PLANE_REFERENCE] = reference,
        [PLANE_CAPTURE] = word_of(pixel->capture[c], steps, 0) - reference,
        [PLANE_LOW] = word_of(pixel->low[c], steps, 1) - reference,
        [PLANE_HIGH] = word_of(pixel->high[c], steps, -1) - reference};
    const bool fails = result_fails(pixel->result);
    if (fails && steps == 1) {
        words[PLANE_TENTHS] = word_of(pixel->reference[c], 10, 0) - 10 * reference;
    } else if (!fails && steps != 1 && rows->layer->has_tolerance) {
        coarsen(words, steps == 0 ? COARSE_FLOAT : COARSE_STEPS);
    }
    words[PLANE_HIGH] += steps == 0 ? words[PLANE_LOW] : 0;
    for (int i = 0; i < PLANES_IN_CHANNEL; i++) {
        channel_plane(rows, c, i)[at] = (uint32_t)words[i];
    }
}

static void read_band(const band *rows, size_t first) {
    for (size_t at = 0; at < rows->count; at++) {
        judged_pixel pixel = {0};
        rows->layer->read(rows->layer->source, first + at, &pixel);
        plane(rows, PLANE_RESULT)[at] = pixel.result;
        plane(rows, PLANE_WIDENED_BY)[at] = pixel.widened_by;
        for (int c = 0; c < rows->layer->channels; c++) {
            store_channel(rows, at, &pixel, c);
        }
    }
}

static void predict_reference(const band *rows) {
    for (int c = 0; c < 3 && rows->layer->channels == 3; c += 2) {
        uint32_t *words = channel_plane(rows, c, PLANE_REFERENCE);
        const uint32_t *green = channel_plane(rows, 1, PLANE_REFERENCE);
        for (size_t at = 0; at < rows->count; at++) {
            words[at] -= green[at];
        }
    }
    for (int c = 0; c < rows->layer->channels; c++) {
        uint32_t *words = channel_plane(rows, c, PLANE_REFERENCE);
        for (size_t at = rows->count; at-- > rows->width;) {
            words[at] -= words[at - rows->width];
        }
    }
}

/* Returns the end of what it wrote. */
static uint8_t *split_plane(const uint32_t *words, size_t count, uint8_t *out) {
    const uint32_t halves = 0x80808080; /* so that a small negative word has one byte, too */
    for (int shift = 0; shift < 32; shift += 8) {
        uint8_t any = 0;
        for (size_t at = 0; at < count; at++) {
            out[1 + at] = (uint8_t)(((words[at] + halves) ^ halves) >> shift);
            any |= out[1 + at];
        }
        out[0] = any != 0;
        out += 1 + (any ? count : 0);
    }
    return out;
}

static void add_bands(const judged_layer *layer, int width, int height, text *out) {
    const int planes = FIRST_CHANNEL + layer->channels * PLANES_IN_CHANNEL;
    const size_t most = ((size_t)width * BAND_ROWS + 1) * (size_t)planes * sizeof(uint32_t);
    const size_t bound = libdeflate_zlib_compress_bound(NULL, most);
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(DEFLATE_LEVEL);
    band rows = {layer, (size_t)width, .words = calloc(1, most)};
    uint8_t *bytes = malloc(most);
    uint8_t *packed = malloc(bound);
    const bool is_allocated = compressor && rows.words && bytes && packed;
    for (int top = 0; top < height && is_allocated; top += BAND_ROWS) {
        rows.count = rows.width * (size_t)min_int(BAND_ROWS, height - top);
        read_band(&rows, rows.width * (size_t)top);
        predict_reference(&rows);
        uint8_t *end = bytes;
        for (int i = 0; i < planes; i++) {
            end = split_plane(plane(&rows, i), rows.count, end);
        }
        const size_t size =
            libdeflate_zlib_compress(compressor, bytes, (size_t)(end - bytes), packed, bound);
        markup_base64(out, packed, size);
        text_add(out, "\n");
    }
    out->failed |= !is_allocated;
    libdeflate_free_compressor(compressor);
    free(rows.words);
    free(bytes);
    free(packed);
}

void pack_layer(const judged_layer *layer, int width, int height, text *out) {
    static const char *const units[] = {"levels", "metres", "stored"};
    text_add(out,
             "<template class=\"layer\" data-name=\"%s\" data-width=\"%d\" data-height=\"%d\" "
             "data-band-rows=\"%d\" data-channels=\"%d\" data-unit=\"%s\" data-steps=\"%d\"%s>",
             layer->name, width, height, BAND_ROWS, layer->channels, units[layer->unit],
             layer->steps, layer->has_tolerance ? " data-has-tolerance" : "");
    add_bands(layer, width, height, out);
    text_add(out, "</template>\n");
}
