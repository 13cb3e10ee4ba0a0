/* Made-up vertices, anywhere on a mesh as it is seen from above. */
#ifndef WATER_REST_POINTS_H
#define WATER_REST_POINTS_H

#include "scene/assets.h"

/* Writes vertex `index` of `to`, at that X and Z of `from`. `triangle` is where the search starts,
 * and is left at the one that was used. */
void place_rest_point(const mesh *from, double x, double z, uint32_t *triangle, mesh *to,
                      uint32_t index);

#endif
