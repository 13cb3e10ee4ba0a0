/* The ways to store depth, to and from view depth: metres along the camera's axis. */
#ifndef IMAGE_DEPTH_H
#define IMAGE_DEPTH_H

#include "tidemark.h"

enum { DEPTH_CONVENTION_COUNT = TIDE_DEPTH_LOGARITHMIC + 1 };

typedef struct {
    int width, height;
    double near, far;
    double pixel_size; /* on the plane one metre in front of the eye */
} depth_camera;

depth_camera depth_camera_make(int width, int height, double fov_y, double near, double far);

/* In the order of tide_depth_convention, and then null. */
extern const char *const depth_convention_names[];
/* As --depth-convention spells it; null for a value that is none. */
const char *depth_convention_name(tide_depth_convention convention);

double depth_from_view(tide_depth_convention convention, const depth_camera *camera, int x, int y,
                       double view);
double depth_to_view(tide_depth_convention convention, const depth_camera *camera, int x, int y,
                     double stored);

#endif
