#include "raster/varied/clipping.h"

#include "base/maths.h"

#include <math.h>

static double snap(double clip, double w, float centre) {
    return (round((clip / w + (double)centre) * 16) / 16 - (double)centre) * w;
}

/* The weights of the triangle's point that is seen in the same direction as the corner. */
static bool weigh(const dvec3 triangle[3], const clip_corner *corner, double weight[3]) {
    const dvec3 ray = {corner->at[0], corner->at[1], corner->at[2]};
    double sum = 0;
    double depth = 0;
    for (int i = 0; i < 3; i++) {
        weight[i] = dvec3_dot(ray, dvec3_cross(triangle[(i + 1) % 3], triangle[(i + 2) % 3]));
        sum += weight[i];
    }
    for (int i = 0; i < 3; i++) {
        weight[i] /= sum;
        depth += weight[i] * triangle[i].z;
    }
    return depth > 0 && isfinite(depth);
}

void interpolate_from_snapped(const view *camera, const clip_corner whole[3], clip_corner *corners,
                              int count) {
    dvec3 snapped[3];
    for (int i = 0; i < 3; i++) {
        const double *at = whole[i].at;
        snapped[i] = (dvec3){snap(at[0], at[2], camera->centre.x),
                             snap(at[1], at[2], camera->centre.y), at[2]};
    }
    for (clip_corner *corner = corners; corner < corners + count; corner++) {
        if (camera->orthographic || corner->original != NEW_CORNER) {
            continue;
        }
        double weight[3];
        clip_corner cut = *corner;
        cut.at[0] = snap(cut.at[0], cut.at[2], camera->centre.x);
        cut.at[1] = snap(cut.at[1], cut.at[2], camera->centre.y);
        if (!weigh(snapped, &cut, weight)) {
            continue;
        }
        for (int axis = 2; axis < CLIP_COORDINATES; axis++) {
            corner->at[axis] = weight[0] * whole[0].at[axis] + weight[1] * whole[1].at[axis] +
                               weight[2] * whole[2].at[axis];
        }
        corner->at[0] = cut.at[0] * corner->at[2] / cut.at[2];
        corner->at[1] = cut.at[1] * corner->at[2] / cut.at[2];
        for (int i = 0; i < 3; i++) {
            corner->weight[i] = weight[i];
        }
    }
}
