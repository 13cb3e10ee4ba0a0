/* The verdict on each pixel of a check, as layers for the page. */
#ifndef CHECK_PART_LAYERS_H
#define CHECK_PART_LAYERS_H

#include "check/judged_part.h"

enum { MAX_JUDGED_PARTS = 3 };

/* The parts have been judged. The page shows the last first. */
bool page_add_parts(finding *found, judged_part *parts, int count, failure *error);

#endif
