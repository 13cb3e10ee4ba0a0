/* Looking up the sun's shadow map, with the 2x2 filter that GPUs build in. */
#include "stages/light.h"

vfloat sun_visibility(const shadow_map *map, vec3 position, vec3 normal) {
    const view *sun = &map->camera;
    const vec3 point = step_along(position, normal, splat(map->normal_offset));
    const vfloat threshold = vmin(evaluate(sun->depth, point), splat(sun->far)) - map->bias;
    /* Counted from the border's texel centres. */
    const float last = (float)sun->width + 1;
    const vfloat x = clamp(evaluate(sun->right, point) + (sun->centre.x + 0.5f), 0, last);
    const vfloat y = clamp(evaluate(sun->down, point) + (sun->centre.y + 0.5f), 0, last);
    const vint column = int_min(to_int(x), splat_int(sun->width));
    const vint row = int_min(to_int(y), splat_int(sun->width));
    lane_indices first;
    park_indices(&first, row * map->pitch + column);
    vec2 weight = {x - to_float(column), y - to_float(row)};
    if (RARELY(map->has_one_tap)) {
        weight = (vec2){vround(weight.x), vround(weight.y)};
    }
    vfloat lit_row[2];
    UNROLLED for (ptrdiff_t below = 0; below < 2; below++) {
        vfloat stored[4];
        load_records(map->border_corner + below * map->pitch, first.at, sizeof(float), stored);
        lit_row[below] = lerp(choose(less(stored[0], threshold), splat(0), splat(1)),
                              choose(less(stored[1], threshold), splat(0), splat(1)), weight.x);
    }
    return lerp(lit_row[0], lit_row[1], weight.y);
}
