/* Another engine's lighting on the right shape and base colour.
 *
 * Engines agree on an ambient and a Lambert term to within a tenth, and differ in what they mirror.
 * So each wrong object is fitted with those two terms, mirrored ambient light, and one lobe of GGX
 * or Blinn-Phong. The same factors must serve red, green and blue, and fit better than a tint. */
#ifndef CHECK_DIAGNOSIS_LIGHT_MODEL_H
#define CHECK_DIAGNOSIS_LIGHT_MODEL_H

#include "check/judged_part.h"

/* Names the cause if it is that. False only on an error. */
bool find_light_model(const judged_part *part, finding *found);

#endif
