/* A face of many corners as triangles. */
#ifndef SCENE_MESH_POLYGON_H
#define SCENE_MESH_POLYGON_H

#include "scene/assets.h"
#include "scene/scene_limits.h"

/* Gives `count` - 2 triangles, as places among from 3 to MAX_POLYGON_CORNERS corners. They cover a
 * face that does not cross itself, and nothing else. */
void polygon_triangulate(const mesh_vertex *corners, int count, uint32_t (*triangles)[3]);

#endif
