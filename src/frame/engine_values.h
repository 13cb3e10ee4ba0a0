/* The uniforms that the renderer provides to a user's shader. */
#ifndef FRAME_ENGINE_VALUES_H
#define FRAME_ENGINE_VALUES_H

#include "frame/frame.h"
#include "scene/shaders/text_stage.h"

/* One object in one pass. */
typedef struct {
    const frame *current;
    const pass *job;
    const scene_object *object;
    const water_pictures *pictures; /* may be null */
    shader_pass purpose;
} draw_site;

/* Fills all of the program's uniform words: the parameters, and what the engine provides. */
void fill_uniform_words(const draw_site *site, uint32_t *words);

#endif
