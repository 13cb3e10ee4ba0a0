#include "check/tolerance/drawing.h"

#include "base/memory.h"

bool canvas_create(canvas *target, const scene *world, bool with_depth, failure *error) {
    const size_t count = (size_t)world->width * (size_t)world->height;
    target->color = allocate_aligned(count * sizeof *target->color);
    target->depth = with_depth ? allocate_aligned(count * sizeof *target->depth) : NULL;
    return (target->color && (target->depth || !with_depth)) || FAIL_MEMORY(error);
}

void canvas_free(canvas *target) {
    free(target->color);
    free(target->depth);
    *target = (canvas){0};
}

static void finish_region(const drawing *order, pixel_region region, levels *color) {
    const curve_table *curve = order->what->curve;
    const int drop = order->gpu.options[CHOICE_ROUNDING] ? LEVEL / 2 : 0;
    for (int y = region.top; y < region.bottom; y++) {
        levels *row = color + (size_t)y * (size_t)order->what->world->width;
        for (int x = region.left; x < region.right; x++) {
            for (int c = 0; c < 3; c++) {
                const int value = curve ? curve_apply(curve, row[x].rgb[c]) : row[x].rgb[c];
                row[x].rgb[c] = (uint16_t)max_int(value - drop, 0);
            }
        }
    }
}

bool draw_variant(renderer *drawer, const drawing *order, const canvas *target, failure *error) {
    const scene *world = order->what->world;
    variation varied = order->what->mistakes;
    gpu_vary(&order->gpu, &varied);
    trial_vary(&order->errors, world, &varied);

    const pixel_region whole = {0, 0, world->width, world->height};
    const bool is_whole = !order->blocks || order->blocks->chosen_count == order->blocks->count;
    const pixel_region *regions = is_whole ? &whole : order->blocks->regions;
    const int region_count = is_whole ? 1 : order->blocks->chosen_count;
    if (region_count == 0) {
        return true;
    }
    frame_request request = {
        .variation = &varied, .regions = regions, .region_count = is_whole ? 0 : region_count};
    const size_t width = (size_t)world->width;
    request.layers[LAYER_LEVELS] = (layer_buffer){target->color, width * sizeof *target->color};
    request.layers[LAYER_DEPTH] = (layer_buffer){target->depth, width * sizeof *target->depth};

    scene *edited = NULL;
    bool succeeded = true;
    if (trial_edits_scene(&order->errors)) {
        edited = scene_copy(world);
        succeeded = edited ? trial_edit(&order->errors, edited, error) : FAIL_MEMORY(error);
    }
    succeeded = succeeded && renderer_draw(drawer, edited ? edited : world, &request, error);
    scene_free(edited);

    if (succeeded && (order->what->curve || order->gpu.options[CHOICE_ROUNDING])) {
        for (int i = 0; i < region_count; i++) {
            finish_region(order, regions[i], target->color);
        }
    }
    return succeeded;
}
