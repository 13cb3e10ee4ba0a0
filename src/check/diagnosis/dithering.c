/* Dithering left on. Every engine has its own pattern, so it is known by what they share: errors of
 * about a level, with no mean, that do not follow their neighbours'. */
#include "check/diagnosis/mistakes.h"

enum { SQUARE = 8, LEAST_OFF = 4, FAINT = 2 * LEVEL, LEAST_SQUARES = 16 };

/* Of the errors' variance. White noise shares none of it with a neighbour, and a bias all. */
#define MOST_SHARED 0.15
#define FAINT_SHARE 0.9

typedef struct {
    double squares, across, down; /* sums of products of errors */
    int faint, plain, dithered_squares;
} noise_sums;

static double faint_error(const cause_search *search, size_t i, int c) {
    const levels actual = search->compared->capture->color[i];
    const levels drawn = search->base_drawn.color[i];
    return actual.ignored || levels_distance(actual, drawn) > FAINT ? 0
                                                                    : actual.rgb[c] - drawn.rgb[c];
}

/* A square with few pixels off is left out, since engines dither only some things. */
static void add_square(const cause_search *search, pixel_region square, noise_sums *total) {
    const captured_frame *capture = search->compared->capture;
    noise_sums sums = {0};
    for (pixel_walk at = walk_regions(&square, 1, capture->width); walk_on(&at);) {
        const levels actual = capture->color[at.index];
        const int distance =
            actual.ignored ? 0 : levels_distance(actual, search->base_drawn.color[at.index]);
        sums.faint += distance > ROUNDING_GAP && distance <= FAINT;
        sums.plain += distance > FAINT;
        for (int c = 0; c < 3 && at.x > square.left && at.y > square.top; c++) {
            const double error = faint_error(search, at.index, c);
            sums.squares += error * error;
            sums.across += error * faint_error(search, at.index - 1, c);
            sums.down += error * faint_error(search, at.index - at.width, c);
        }
    }
    total->faint += sums.faint;
    total->plain += sums.plain;
    if (sums.faint >= LEAST_OFF) {
        total->squares += sums.squares;
        total->across += sums.across;
        total->down += sums.down;
        total->dithered_squares++;
    }
}

bool looks_dithered(const cause_search *search) {
    noise_sums sums = {0};
    for (int k = 0; k < search->sample.chosen_count; k++) {
        const pixel_region block = search->sample.regions[k];
        for (int y = block.top; y + SQUARE <= block.bottom; y += SQUARE) {
            for (int x = block.left; x + SQUARE <= block.right; x += SQUARE) {
                add_square(search, (pixel_region){x, y, x + SQUARE, y + SQUARE}, &sums);
            }
        }
    }
    return sums.dithered_squares >= LEAST_SQUARES &&
           sums.faint >= FAINT_SHARE * (sums.faint + sums.plain) &&
           (sums.across + sums.down) / 2 <= MOST_SHARED * sums.squares;
}
