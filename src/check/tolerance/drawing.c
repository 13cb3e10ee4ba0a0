#include "check/tolerance/drawing.h"

#include "base/memory.h"
#include "check/pixel_walk.h"
#include "scene/load.h"
#include "scene/tone.h"

#include <string.h>

bool canvas_create(canvas *target, const scene *world, bool with_depth, failure *error) {
    const size_t count = (size_t)world->width * (size_t)world->height;
    target->color = allocate_aligned(count * sizeof *target->color);
    target->depth = with_depth ? allocate_aligned(count * sizeof *target->depth) : NULL;
    return (target->color && (target->depth || !with_depth)) || FAIL_MEMORY(error);
}

void canvas_blacken(const canvas *target, const scene *world) {
    memset(target->color, 0, (size_t)world->width * (size_t)world->height * sizeof *target->color);
}

void canvas_free(canvas *target) {
    free(target->color);
    free(target->depth);
    *target = (canvas){0};
}

unsigned variant_features(const variant *what) {
    const unsigned of_color = HAS_SAMPLES | HAS_COVERAGE | HAS_SHADOWS;
    return (scene_features(what->world) &
            (what->form.part == TIDE_CAPTURE_COLOR ? ~0U : ~of_color)) |
           (what->gpu == TIDE_GPU_MOBILE ? HAS_MOBILE_GPU : 0U);
}

static void finish_colors(const drawing *order, const frame_request *request, levels *color) {
    const variant *what = order->what;
    const int drop = order->gpu.options[CHOICE_ROUNDING] ? LEVEL / 2 : 0;
    if (!what->curve && !what->gamut && !drop) {
        return;
    }
    for (pixel_walk at = walk_regions(request->regions, request->region_count, what->world->width);
         walk_on(&at);) {
        levels *pixel = &color[at.index];
        if (what->gamut) {
            *pixel =
                levels_from_light(mix_channels(what->gamut, levels_to_light(*pixel, true)), true);
        }
        for (int c = 0; c < 3; c++) {
            const int value = what->curve ? curve_apply(what->curve, pixel->rgb[c]) : pixel->rgb[c];
            pixel->rgb[c] = (uint16_t)max_int(value - drop, 0);
        }
    }
}

static bool draw_in_form(renderer *drawer, const scene *world, const picture_form *form,
                         const frame_request *request, failure *error) {
    /* Depth and surfaces are those of a pixel's centre. */
    scene drawn = *world;
    drawn.samples = form->part == TIDE_CAPTURE_COLOR ? world->samples : 1;
    return is_surface_part(form->part) ? draw_surface_layer(drawer, &drawn, form, *request, error)
                                       : renderer_draw(drawer, &drawn, request, error);
}

/* Leaves `edited` null if the trial draws the scene as it is. */
static bool edit_for_trial(const drawing *order, scene **edited, failure *error) {
    const trial *errors = &order->errors;
    if (errors->time == 0 && !errors->by_twins && !errors->sums_tables) {
        return true;
    }
    scene *copy = *edited = scene_copy(order->what->world);
    if (!copy) {
        return FAIL_MEMORY(error);
    }
    copy->time += (double)errors->time * time_error(copy);
    if (errors->time != 0 && !scene_update(copy, error)) {
        return false;
    }
    if (errors->sums_tables) {
        scene_vary_tables(copy, errors->size, errors->seed);
    }
    return !errors->by_twins || swap_in_twins(order->twins, copy, error);
}

bool draw_variant(renderer *drawer, const drawing *order, const canvas *target, failure *error) {
    const variant *what = order->what;
    const scene *world = what->world;
    variation varied = what->mistakes;
    gpu_vary(&order->gpu, &varied);
    trial_vary(&order->errors, world, what->gpu, &varied);

    const pixel_region whole = {0, 0, world->width, world->height};
    const bool is_whole = !order->blocks || order->blocks->chosen_count == order->blocks->count;
    frame_request request = {.variation = &varied,
                             .reuse = order->reuse,
                             .statistics = order->statistics,
                             .regions = is_whole ? &whole : order->blocks->regions,
                             .region_count = is_whole ? 1 : order->blocks->chosen_count};
    if (order->cells) {
        request.regions = order->cells->regions;
        request.region_count = order->cells->region_count;
    }
    if (request.region_count == 0) {
        return true;
    }
    const bool has_color = what->form.part != TIDE_CAPTURE_DEPTH;
    const size_t width = (size_t)world->width;
    request.layers[LAYER_LEVELS] =
        (layer_buffer){has_color ? target->color : NULL, width * sizeof *target->color};
    request.layers[LAYER_DEPTH] = (layer_buffer){target->depth, width * sizeof *target->depth};

    scene *edited = NULL;
    const bool succeeded =
        edit_for_trial(order, &edited, error) &&
        draw_in_form(drawer, edited ? edited : world, &what->form, &request, error);
    scene_free(edited);
    if (succeeded && has_color) {
        finish_colors(order, &request, target->color);
    }
    return succeeded;
}
