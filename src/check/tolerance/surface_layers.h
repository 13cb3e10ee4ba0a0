/* Normals and base colour, drawn as colours in the form in which an engine saved them. */
#ifndef CHECK_TOLERANCE_SURFACE_LAYERS_H
#define CHECK_TOLERANCE_SURFACE_LAYERS_H

#include "check/levels.h"
#include "frame/renderer.h"

typedef struct {
    tide_capture_part part; /* TIDE_CAPTURE_DEPTH: there is no colour */
    bool is_in_view_space;  /* normals */
    /* Where there is no surface: the scene's background, or else this colour. */
    bool keeps_background;
    levels empty;
} picture_form;

static inline bool is_surface_part(tide_capture_part part) {
    return part == TIDE_CAPTURE_NORMAL || part == TIDE_CAPTURE_UNLIT;
}

/* Draws the request, which has regions, and then puts the form's layer over its LAYER_LEVELS.
 * `ignored` is left set where there is no surface. */
bool draw_surface_layer(renderer *drawer, const scene *world, const picture_form *form,
                        frame_request request, failure *error);

#endif
