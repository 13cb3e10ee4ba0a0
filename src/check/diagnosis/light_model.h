/* Another engine's lighting on the right shape and base colour.
 *
 * Engines agree on an ambient and a Lambert term to within a few per cent, and differ in their
 * highlights. So each wrong object is fitted with those two terms and one lobe, GGX or Blinn-Phong,
 * of any width. The same three factors must serve red, green and blue, which a tint does not allow.
 */
#ifndef CHECK_DIAGNOSIS_LIGHT_MODEL_H
#define CHECK_DIAGNOSIS_LIGHT_MODEL_H

#include "check/judged_part.h"

/* Names the cause if it is that. False only on an error. */
bool find_light_model(const judged_part *part, finding *found);

#endif
