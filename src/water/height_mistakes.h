/* Looks for the mistake behind a port's wrong heights. */
#ifndef WATER_HEIGHT_MISTAKES_H
#define WATER_HEIGHT_MISTAKES_H

#include "scene/motion/height_table.h"
#include "water/surface.h"

typedef struct {
    const char *cause; /* "sideways", "time", "parameter", "axes", "level" or "unknown" */
    char explanation[MESSAGE_CAPACITY];
} height_mistake;

/* A mistake is named only if, with it, the rows are within the tolerance. Those that fit equally
 * are all listed. `water` is as it was afterwards. */
bool find_height_mistake(water_surface *water, const height_table *table, double tolerance,
                         height_mistake *found, failure *error);

#endif
