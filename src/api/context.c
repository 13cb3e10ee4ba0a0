#include "api/context.h"

#include <stdlib.h>

const char *tide_version(void) {
    return TIDE_VERSION;
}

tide_context *tide_context_create(void) {
    tide_context *context = calloc(1, sizeof *context);
    if (!context) {
        return NULL;
    }
    context->renderer = renderer_create();
    if (!context->renderer) {
        free(context);
        return NULL;
    }
    return context;
}

void tide_context_free(tide_context *context) {
    if (!context) {
        return;
    }
    while (context->files.depth > 0) {
        tide_files_discard(context);
    }
    renderer_free(context->renderer);
    free(context);
}

const char *tide_context_error(const tide_context *context) {
    return context->error.message;
}

void tide_context_on_warning(tide_context *context, tide_warning_callback *callback, void *user) {
    context->warnings = (warning_sink){callback, user};
}

void tide_context_on_progress(tide_context *context, tide_progress_callback *callback, void *user) {
    context->progress.report = callback;
    context->progress.user = user;
}

tide_status tide_context_set_threads(tide_context *context, int threads) {
    if (threads < 0 || threads > TIDE_MAX_THREADS) {
        return REFUSE(context, "threads is %d; it must be from 0 to %d", threads, TIDE_MAX_THREADS);
    }
    renderer_set_threads(context->renderer, threads);
    return TIDE_OK;
}

int tide_context_threads(const tide_context *context) {
    return renderer_threads(context->renderer);
}

tide_status tide_context_set_isa(tide_context *context, const char *name) {
    if (!name) {
        return REFUSE_NULL(context);
    }
    return context_status(context, renderer_set_isa(context->renderer, name, &context->error));
}

const char *tide_context_isa(const tide_context *context) {
    return renderer_isa(context->renderer);
}

void tide_files_begin(tide_context *context) {
    file_run_begin(&context->files);
}

tide_status tide_files_commit(tide_context *context) {
    return context_status(context, file_run_end(&context->files, true, &context->error));
}

void tide_files_discard(tide_context *context) {
    (void)file_run_end(&context->files, false, &context->error);
}

void tide_files_abandon(const tide_context *context) {
    file_run_abandon(&context->files);
}

tide_status tide_files_write(tide_context *context, const char *path, const void *data,
                             size_t size) {
    if (!path || (!data && size)) {
        return REFUSE_NULL(context);
    }
    return context_status(context, file_write(&context->files, path, data, size, &context->error));
}
