/* What stb_image 2.27 takes on trust from a file. */
#include "image/codecs.h"

static bool check_huffman_tables(const uint8_t *data, size_t size, size_t at, size_t end,
                                 failure *error) {
    enum { CODE_LENGTHS = 16, MOST_CODES = 256 };
    while (at < end) {
        size_t codes = 0;
        for (size_t i = at + 1; i <= at + CODE_LENGTHS && i < size; i++) {
            codes += data[i];
        }
        if (codes > MOST_CODES) {
            return FAIL(error, TIDE_ERROR_INPUT, "the JPEG file has a damaged Huffman table");
        }
        at += 1 + CODE_LENGTHS + codes;
    }
    return true;
}

/* It writes past the end of a Huffman table that has too many codes. */
static bool check_jpeg(const uint8_t *data, size_t size, failure *error) {
    enum { MARK = 0xff, HUFFMAN_TABLES = 0xc4, FIRST_RESTART = 0xd0, START = 0xd8, END = 0xd9 };
    for (size_t at = 0; at + 4 <= size && (data[at] != MARK || data[at + 1] != END);) {
        const uint8_t marker = data[at + 1];
        if (data[at] != MARK || marker == 0 || marker == MARK ||
            (marker >= FIRST_RESTART && marker <= START)) {
            at++; /* coded data, padding, or a marker with no length */
            continue;
        }
        const size_t end = at + 2 + big_endian_at(data + at + 2, 2);
        if (marker == HUFFMAN_TABLES && !check_huffman_tables(data, size, at + 4, end, error)) {
            return false;
        }
        at = end;
    }
    return true;
}

static bool check_bmp(const uint8_t *data, size_t size, failure *error) {
    enum { HEADER_SIZE_AT = 14, OLDEST_HEADER = 12, COMPRESSION_AT = 30, MASKS = 3 };
    return size <= COMPRESSION_AT || data[HEADER_SIZE_AT] == OLDEST_HEADER ||
           data[COMPRESSION_AT] == 0 || data[COMPRESSION_AT] == MASKS ||
           FAIL(error, TIDE_ERROR_INPUT,
                "compressed BMP files are not supported; save it uncompressed, or as PNG");
}

bool bitmap_check(const uint8_t *data, size_t size, picture_format format, failure *error) {
    return (format != FORMAT_PNG || png_check_sizes(data, size, error)) &&
           (format != FORMAT_JPEG || check_jpeg(data, size, error)) &&
           (format != FORMAT_BMP || check_bmp(data, size, error));
}
