/* The known mistakes, by family. Each function submits its candidates to the search. */
#ifndef CHECK_DIAGNOSIS_MISTAKES_H
#define CHECK_DIAGNOSIS_MISTAKES_H

#include "check/diagnosis/search.h"

/* Encoding, decoding and tone curves. */
void try_color_mistakes(cause_search *search);
/* Samplers, and textures that were loaded or bound wrongly. */
void try_texture_mistakes(cause_search *search);
/* Culling, the direction of Y, and objects that are missing or misplaced. */
void try_geometry_mistakes(cause_search *search);

/* This one submits nothing, and only says whether the capture is the base with smoothed edges. */
bool looks_antialiased(cause_search *search);

#endif
