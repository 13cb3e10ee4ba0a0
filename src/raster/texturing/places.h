/* Turns a shader's coordinates into places on a flat layer, and their steps into levels. */
#ifndef RASTER_TEXTURING_PLACES_H
#define RASTER_TEXTURING_PLACES_H

#include "raster/lookups.h"
#include "raster/texturing/bound_texture.h"
#include "shader/plan.h"

_Static_assert(LOOKUP_VECTORS *LANES >= REGISTER_LANES, "a register must fit in one batch");

/* `places` points at the shader's own registers wherever those serve as they are. */
typedef struct {
    vfloat u[LOOKUP_VECTORS], v[LOOKUP_VECTORS], level[LOOKUP_VECTORS];
    vint layer_rows[LOOKUP_VECTORS];
    vec2 spread[LOOKUP_VECTORS]; /* of an anisotropic lookup: from the first tap to the last */
    lookup_places places;
    bool has_spread;
} shader_places;

INLINE const vfloat *vectors_of(const float *lanes) {
    return (const vfloat *)lanes;
}

/* Clears `is_inside` where the index, plus the offset, is not below the count; it is then 0. */
INLINE vint checked_index(const float *indices, int i, int offset, vint count, vmask *is_inside) {
    const vint index = (vint)((vuint)vectors_of(indices)[i] + (uint32_t)offset);
    const vmask fits = only_first(int_less(index, count), int_less(index, splat_int(0)));
    *is_inside = both(*is_inside, fits);
    return choose_int(fits, index, splat_int(0));
}

#define find_places PER_ISA(find_places)
#define find_levels PER_ISA(find_levels)
#define find_fetched_places PER_ISA(find_fetched_places)

/* All but the level, and a 3D texture's slice. */
void find_places(shader_places *found, const bound_texture *bound, const shader_lookup *lookup);

/* With the bias, but not yet clamped or rounded. */
void find_levels(shader_places *found, const bound_texture *bound, const shader_lookup *lookup);

/* The centres of the texels that a fetch names, and whether each is in the texture. */
void find_fetched_places(shader_places *found, const bound_texture *bound,
                         const shader_lookup *lookup, vmask *is_inside);

#endif
