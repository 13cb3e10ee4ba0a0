#include "check/verdict/pixel_range.h"

#include "check/verdict/verdict.h"

static pixel_tolerance summarise(outlier range, const scene_camera *camera) {
    add_stray_gap(&range.low, &range.high);
    const float near = (float)camera->near;
    pixel_tolerance result = {
        .depth_low = fmax(range.near - depth_margin(range.near, near, STRAY_DEPTH), camera->near),
        .depth_high = fmin(range.far + depth_margin(range.far, near, STRAY_DEPTH), camera->far),
        .reasons = range.moved_by};
    for (int c = 0; c < 3; c++) {
        result.low[c] = (range.low.rgb[c] + LEVEL - 1) / LEVEL;
        result.high[c] = range.high.rgb[c] / LEVEL;
    }
    return result;
}

/* The capture is the reference, but for a depth at that pixel which no trial can explain. */
bool tolerance_at(renderer *drawer, const scene *world, int x, int y, pixel_tolerance *result,
                  failure *error) {
    const variant what = {.world = world, .form.part = TIDE_CAPTURE_COLOR};
    const scene_camera *lens = &world->camera;
    const size_t count = (size_t)world->width * (size_t)world->height;
    captured_frame capture = {world->width, world->height, .has_color = true,
                              .color = malloc(count * sizeof(levels)),
                              .depth = {depth_camera_make(world->width, world->height, lens->fov_y,
                                                          lens->near, lens->far),
                                        .view = malloc(count * sizeof(float))}};
    comparison compared = {0};
    bool succeeded = ((capture.color && capture.depth.view) || FAIL_MEMORY(error)) &&
                     comparison_create(&compared, drawer, world, &capture, error) &&
                     comparison_draw_reference(&compared, &what) &&
                     find_spread(drawer, &what, 1, &compared.reference, &compared.scratch,
                                 &capture.spread, error);
    if (succeeded) {
        for (size_t i = 0; i < count; i++) {
            capture.color[i] = compared.reference.color[i];
            capture.color[i].ignored = false;
            capture.depth.view[i] = compared.reference.depth[i];
        }
        capture.depth.view[(size_t)y * (size_t)world->width + (size_t)x] = -INFINITY;
        succeeded = judge_variant(&compared, &what);
    }
    if (succeeded) {
        *result = summarise(compared.outliers.items[0], lens);
    }
    comparison_free(&compared);
    free(capture.color);
    free(capture.depth.view);
    free(capture.spread);
    return succeeded;
}
