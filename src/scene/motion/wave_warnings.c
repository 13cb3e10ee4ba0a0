#include "scene/motion/wave_warnings.h"

#include "scene/motion/waves.h"

static const double rounding = 1e-6;

/* The mean of each triangle's middle edge, which on a grid is the longer side of a cell. */
static double typical_edge(const mesh *shape) {
    double sum = 0;
    for (uint32_t triangle = 0; triangle < shape->triangle_count; triangle++) {
        uint32_t corners[3];
        double edges[3];
        mesh_triangle_at(shape, triangle, corners);
        for (int i = 0; i < 3; i++) {
            const float *from = shape->vertices[corners[i]].position;
            const float *to = shape->vertices[corners[(i + 1) % 3]].position;
            edges[i] =
                dvec3_length((dvec3){(double)(to[0] - from[0]), 0, (double)(to[2] - from[2])});
        }
        sum += fmax(fmin(edges[0], edges[1]), fmin(fmax(edges[0], edges[1]), edges[2]));
    }
    return shape->triangle_count ? sum / shape->triangle_count : 0;
}

/* The distance between vertices along X and along Z. An endless sea is judged by its middle. */
static dvec3 spacing_of(const scene_object *object) {
    const mesh *shape = object->mesh;
    if (shape->plane.columns) {
        return (dvec3){fabs((double)shape->plane.width) / (shape->plane.columns - 1), 0,
                       fabs((double)shape->plane.depth) / (shape->plane.rows - 1)};
    }
    const double edge = object->endless_step > 0 ? object->endless_step : typical_edge(shape);
    return (dvec3){edge, 0, edge};
}

void warn_about_waves(const scene_object *object, const warning_sink *warnings) {
    wave_train train;
    wave_train_of(object, &train);
    const double pinch = wave_train_pinch(&train);
    if (pinch > 1 + rounding) {
        warn_user(warnings,
                  "%s.waves: their steepness adds up to %.3g along one direction, and above 1 "
                  "crests can loop; lower it, or set normalize_steepness",
                  object->name, pinch);
    }
    const dvec3 spacing = spacing_of(object);
    const int gerstner_count = object_waves(object, PARAM_GERSTNER_WAVES)->wave_count;
    for (int i = 0; i < train.count; i++) {
        const wave_term *term = &train.terms[i];
        const double edge = fmax(term->x != 0 ? spacing.x : 0, term->z != 0 ? spacing.z : 0);
        if (term->rise != 0 && term->wavelength <= 2 * edge * (1 + rounding)) {
            warn_user(warnings,
                      "%s.%s[%d].wavelength: %g is no more than twice the mesh's edge of %.3g, so "
                      "the wave aliases; use a finer mesh or a longer wave",
                      object->name, i < gerstner_count ? "waves" : "sine_waves",
                      i < gerstner_count ? i : i - gerstner_count, term->wavelength, edge);
        }
    }
}
