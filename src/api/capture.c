#include "check/capture.h"

#include "api/context.h"
#include "image/depth.h"

tide_capture *tide_capture_create(void) {
    return calloc(1, sizeof(tide_capture));
}

void tide_capture_free(tide_capture *capture) {
    if (capture) {
        capture_clear(capture);
        free(capture);
    }
}

static bool is_capture(tide_context *context, const tide_capture *capture) {
    return capture || FAIL(&context->error, TIDE_ERROR_ARGUMENT, "the capture is null");
}

static bool is_part(tide_context *context, const tide_capture *capture, tide_capture_part part) {
    return is_capture(context, capture) &&
           ((unsigned)part < CAPTURE_PART_COUNT ||
            FAIL(&context->error, TIDE_ERROR_ARGUMENT, "%d is not a part of a capture", (int)part));
}

tide_status tide_capture_set_name(tide_context *context, tide_capture *capture, const char *name) {
    return context_status(context, is_capture(context, capture) &&
                                       capture_set_string(&capture->name, name, &context->error));
}

static tide_status set_source(tide_context *context, tide_capture *capture, tide_capture_part part,
                              const char *path, const void *data, size_t size) {
    if (!is_part(context, capture, part) ||
        !capture_set_string(&capture->parts[part].path, path, &context->error)) {
        return context->error.status;
    }
    capture->parts[part].data = data;
    capture->parts[part].size = size;
    return TIDE_OK;
}

tide_status tide_capture_set_file(tide_context *context, tide_capture *capture,
                                  tide_capture_part part, const char *path) {
    return set_source(context, capture, part, path, NULL, 0);
}

tide_status tide_capture_set_memory(tide_context *context, tide_capture *capture,
                                    tide_capture_part part, const void *data, size_t size) {
    return set_source(context, capture, part, NULL, data, size);
}

tide_status tide_capture_set_layout(tide_context *context, tide_capture *capture,
                                    tide_capture_part part, const char *format, int width,
                                    int height, size_t pitch) {
    if (!is_part(context, capture, part) ||
        ((width != 0 || height != 0) && !picture_check_size(width, height, &context->error)) ||
        !capture_set_string(&capture->parts[part].format, format, &context->error)) {
        return context->error.status;
    }
    capture->parts[part].width = width;
    capture->parts[part].height = height;
    capture->parts[part].pitch = pitch;
    return TIDE_OK;
}

tide_status tide_capture_set_bottom_up(tide_context *context, tide_capture *capture,
                                       tide_capture_part part, int bottom_up) {
    if (!is_part(context, capture, part)) {
        return context->error.status;
    }
    capture->parts[part].bottom_up = bottom_up != 0;
    return TIDE_OK;
}

const char *tide_depth_packing_name(tide_depth_packing packing) {
    return (unsigned)packing <= TIDE_PACKING_ALPHA_FIRST ? depth_packing_names[packing] : NULL;
}

tide_status tide_capture_set_depth_format(tide_context *context, tide_capture *capture,
                                          tide_depth_convention convention,
                                          tide_depth_packing packing) {
    if (!is_capture(context, capture)) {
        return context->error.status;
    }
    if (!depth_convention_name(convention) || !tide_depth_packing_name(packing)) {
        failure_set(&context->error, TIDE_ERROR_ARGUMENT,
                    "there is no depth convention %d with packing %d", (int)convention,
                    (int)packing);
        return context->error.status;
    }
    capture->convention = convention;
    capture->packing = packing;
    return TIDE_OK;
}

const char *tide_gpu_name(tide_gpu gpu) {
    return (unsigned)gpu <= TIDE_GPU_MOBILE ? gpu_names[gpu] : NULL;
}

tide_status tide_capture_set_gpu(tide_context *context, tide_capture *capture, tide_gpu gpu) {
    if (!is_capture(context, capture)) {
        return context->error.status;
    }
    if (!tide_gpu_name(gpu)) {
        return REFUSE(context, "%d is not a kind of GPU", (int)gpu);
    }
    capture->gpu = gpu;
    return TIDE_OK;
}

tide_status tide_capture_set_depth_channel(tide_context *context, tide_capture *capture,
                                           const char *name) {
    return context_status(
        context,
        is_capture(context, capture) &&
            capture_set_string(&capture->parts[TIDE_CAPTURE_DEPTH].channel, name, &context->error));
}

tide_status tide_capture_compare_alpha(tide_context *context, tide_capture *capture, int compares) {
    if (!is_capture(context, capture)) {
        return context->error.status;
    }
    capture->compares_alpha = compares != 0;
    return TIDE_OK;
}

tide_status tide_capture_ignore(tide_context *context, tide_capture *capture, int x, int y,
                                int width, int height) {
    return context_status(context,
                          is_capture(context, capture) &&
                              capture_ignore(capture, x, y, width, height, &context->error));
}
