/* When the tolerance leaves so much open that a verdict would mean little. */
#ifndef CHECK_DOUBTS_H
#define CHECK_DOUBTS_H

#include "check/judged_part.h"

/* Counts the undetermined pixels and names their lines. It may turn the finding's verdict into
 * cannot_judge, but never into a pass. */
bool weigh_doubts(const judged_part *part, finding *found);

#endif
