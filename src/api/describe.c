#include "scene/describe/describe.h"
#include "api/context.h"
#include "scene/describe/new_scenes.h"
#include "scene/load.h"

#include <stdlib.h>

const char *tide_stage_name(int index) {
    const stage_catalogue *stages = renderer_stages();
    return index >= 0 && index < stages->count ? stages->stages[index]->name : NULL;
}

tide_status tide_stage_describe(tide_context *context, const char *name, char **text) {
    if (!text) {
        return REFUSE_NULL(context);
    }
    failure *error = &context->error;
    const bool is_shader = name && path_has_extension(name, ".gdshader");
    if (is_shader || (name && path_has_extension(name, ".json"))) {
        scene *world = is_shader ? scene_of_shader(name, &context->warnings, error)
                                 : scene_load(name, renderer_stages(), &context->warnings, error);
        *text = world ? describe_uniforms(world, error) : NULL;
        scene_free(world);
    } else {
        *text = describe_parameters(renderer_stages(), name, error);
    }
    return context_status(context, *text);
}

tide_status tide_scene_schema(tide_context *context, char **json) {
    if (!json) {
        return REFUSE_NULL(context);
    }
    *json = describe_schema(renderer_stages(), &context->error);
    return context_status(context, *json);
}

tide_status tide_scene_starter(tide_context *context, const char *effect, char **json) {
    if (json) {
        *json = NULL;
    }
    if (!effect || !json) {
        return REFUSE_NULL(context);
    }
    *json = describe_starter(effect, &context->error);
    return context_status(context, *json);
}

tide_status tide_scene_around_shader(tide_context *context, const char *shader_path,
                                     const char *scene_path, char **json) {
    if (json) {
        *json = NULL;
    }
    if (!shader_path || !scene_path || !json) {
        return REFUSE_NULL(context);
    }
    *json = scene_around_shader(shader_path, scene_path, &context->warnings, &context->error);
    return context_status(context, *json);
}

tide_status tide_scene_write_as_shader(tide_context *context, const char *effect,
                                       const char *path) {
    if (!effect || !path) {
        return REFUSE_NULL(context);
    }
    failure *error = &context->error;
    file_run_begin(&context->files);
    const bool written =
        write_effect_as_shader(effect, path, renderer_stages(), &context->files, error);
    return context_status(context, file_run_end(&context->files, written, error));
}

void tide_text_free(char *text) {
    free(text);
}
