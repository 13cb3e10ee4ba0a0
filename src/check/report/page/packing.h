/* A layer as a <template>, which script/layer.js unpacks.
 *
 * Its text is a list of bands of rows, each deflated and in base 64. A band has these planes of
 * 32-bit words: the results; `widened_by`; and for each channel the reference, its tenths, the
 * capture, and the two ends of the range. A value is a count of steps, or a float's place in the
 * order of all floats.
 *
 * The rest only helps deflate. The last three planes of a channel are kept less the reference, and
 * for floats the last is then kept plus the one before. Red and blue of the reference are kept less
 * its green, and all of it less the pixel above. Words are split into four planes of signed bytes,
 * and one that is all zero is left out: each starts with a byte that says whether it is there. */
#ifndef CHECK_REPORT_PAGE_PACKING_H
#define CHECK_REPORT_PAGE_PACKING_H

#include "check/report/page/judged_layer.h"

void pack_layer(const judged_layer *layer, int width, int height, text *out);

#endif
