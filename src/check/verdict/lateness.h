/* A frame of slow water that is drawn one tick late moves each pixel by less than a GPU may, but it
 * moves them all in step. So the pixels that are off are compared with how time changes them: under
 * legal errors an earlier time mends as many of them as a later one, and spoils others. */
#ifndef CHECK_VERDICT_LATENESS_H
#define CHECK_VERDICT_LATENESS_H

#include "check/verdict/comparison.h"

/* For a variant that has passed so far: finds it wrong if another time fits clearly better. */
bool find_lateness(comparison *compared, const variant *what);

#endif
