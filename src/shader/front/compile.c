#include "shader/front/source.h"

#include <stdlib.h>

typedef struct {
    workspace work;
    const shader_file *files;
    const shader_includes *includes;
    spirv_module modules[HALF_COUNT];
    void *allocated[HALF_COUNT];
} compile_job;

static void make_modules(void *argument) {
    compile_job *job = argument;
    for (shader_half half = 0; half < HALF_COUNT; half++) {
        const shader_file *file = &job->files[half];
        if (is_spirv(file->bytes, file->size)) {
            job->modules[half] =
                (spirv_module){.name = file->name, .bytes = file->bytes, .size = file->size};
        } else {
            const source_text gathered = gather_source(&job->work, file, job->includes);
            check_expansion(&job->work, &gathered, file->name);
            const source_text modern = modernise(&job->work, &gathered, half);
            job->modules[half] =
                translate(&job->work, &modern, half, file->name, &job->allocated[half]);
        }
    }
}

/* A shader that writes no position is legal, and draws nothing. */
static void warn_if_unplaced(const shader *program, const shader_file *files,
                             const warning_sink *warnings) {
    const half_program *vertex = &program->halves[VERTEX_HALF];
    if (warnings && is_word(&vertex->list, vertex->outputs[CLIP_POSITION + 3], 0)) {
        warn_user(warnings, "%s: gl_Position.w is always 0, so nothing is drawn",
                  files[VERTEX_HALF].name);
    }
}

shader *shader_compile(const shader_file files[HALF_COUNT], const shader_includes *includes,
                       const warning_sink *warnings, failure *error) {
    compile_job job = {.files = files, .includes = includes};
    shader *program = workspace_run(&job.work, make_modules, &job, error)
                          ? shader_link(job.modules, error)
                          : NULL;
    if (program) {
        warn_if_unplaced(program, files, warnings);
    }
    free(job.allocated[VERTEX_HALF]);
    free(job.allocated[FRAGMENT_HALF]);
    workspace_free(&job.work);
    return program;
}
