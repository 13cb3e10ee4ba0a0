/* A user's shader as a stage: its program and states, and where each of its inputs comes from. */
#ifndef SCENE_SHADERS_TEXT_STAGE_H
#define SCENE_SHADERS_TEXT_STAGE_H

#include "scene/scene.h"
#include "scene/shaders/engine_inputs.h"
#include "shader/shader.h"
#include "shader/states.h"

/* An engine input counts unless the object gives the parameter. */
typedef struct {
    engine_input input;
    int param;           /* its place in the schema, or -1; an array of samplers has one each */
    sampler_hints hints; /* for every sampler, the engine's too */
} variable_source;

typedef struct text_stage {
    asset_header header;
    stage_schema schema; /* its objects' `stage` points here */
    shader *program;     /* stages that differ only in their settings share it */
    /* What was compiled, under the names that messages use: the .gdshader or the two halves, and
     * then the files that they include. */
    const shader_file *files;
    int file_count;
    shader_states states;
    const variable_source *sources; /* for each of the program's variables */
} text_stage;

/* ENGINE_NOTHING if the variable takes its parameter's value. */
static inline engine_input engine_input_of(const scene_object *object, int variable) {
    const variable_source *source = &object->text->sources[variable];
    return source->param >= 0 && object->values[source->param].given ? ENGINE_NOTHING
                                                                     : source->input;
}

/* Fills all of the program's uniform words from the object's parameters, with colours in the
 * scene's working space. */
void text_stage_uniforms(const scene *world, const scene_object *object, uint32_t *words);

#endif
