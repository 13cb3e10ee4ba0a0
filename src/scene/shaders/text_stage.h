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
    engine_input named;  /* what its name means, even if its type does not fit that */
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
    const struct compiled_text *code; /* which owns all those */
    shader_states states;
    const variable_source *sources; /* for each of the program's variables */
} text_stage;

/* As scene files spell them, in the order of shader/states.h, and then null. */
extern const char *const conventions_names[], *const cull_names[], *const depth_test_names[],
                                                                       *const blend_names[];

static inline const shader_variable *param_variable(const text_stage *owner, int param) {
    return &shader_interface_of(owner->program)->variables[owner->schema.params[param].variable];
}

/* ENGINE_NOTHING if the variable takes its parameter's value. */
static inline engine_input engine_input_of(const scene_object *object, int variable) {
    const variable_source *source = &object->text->sources[variable];
    return source->param >= 0 && object->values[source->param].given ? ENGINE_NOTHING
                                                                     : source->input;
}

double word_value(uint32_t word, word_type type);

/* Fills all of the program's uniform words from the object's parameters, with colours in the
 * scene's working space. */
void text_stage_uniforms(const scene *world, const scene_object *object, uint32_t *words);

#endif
