/* Where each input of a user's vertex shader comes from. */
#ifndef FRAME_SHADER_ATTRIBUTES_H
#define FRAME_SHADER_ATTRIBUTES_H

#include "scene/shaders/text_stage.h"

/* Each array has an entry for each input word. What the object has only one value for is fixed, so
 * that the plan can fold it. */
typedef struct {
    bool *is_fixed;
    uint32_t *fixed;
    uint8_t *source;
} attribute_sources;

void find_attribute_sources(const scene_object *object, attribute_sources to);

#endif
