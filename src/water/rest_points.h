/* Made-up vertices, anywhere on a mesh as it is seen from above. */
#ifndef WATER_REST_POINTS_H
#define WATER_REST_POINTS_H

#include "scene/assets.h"

/* Writes vertex `index` of `to`, at that X and Z of `from`. `triangle` is where the search starts,
 * and is left at the one that was used. Where the mesh `is_even`, as a built-in ocean's is, any
 * triangle speaks for the rest. */
void place_rest_point(const mesh *from, bool is_even, double x, double z, uint32_t *triangle,
                      mesh *to, uint32_t index);

#endif
