#include "check/tolerance/surface_layers.h"

#include "check/pixel_walk.h"
#include "scene/tone.h"

static void find_view_axes(const scene_camera *camera, dvec3 axes[3]) {
    axes[2] = dvec3_unit(dvec3_sub(camera->position, camera->target));
    axes[0] = dvec3_unit(dvec3_cross(camera->up, axes[2]));
    axes[1] = dvec3_cross(axes[2], axes[0]);
}

static levels surface_color(const scene *world, const picture_form *form, const dvec3 axes[3],
                            const float stored[4]) {
    dvec3 value = {stored[0], stored[1], stored[2]};
    if (form->part == TIDE_CAPTURE_UNLIT) {
        return levels_from_light(value, world->linear);
    }
    value = form->is_in_view_space ? mix_channels(axes, value) : value;
    return levels_from_light(dvec3_scale(dvec3_add(value, (dvec3){1, 1, 1}), 0.5), false);
}

bool draw_surface_layer(renderer *drawer, const scene *world, const picture_form *form,
                        frame_request request, failure *error) {
    const size_t width = (size_t)world->width;
    float(*layer)[4] = malloc(width * (size_t)world->height * sizeof *layer);
    request.layers[form->part == TIDE_CAPTURE_UNLIT ? LAYER_UNLIT : LAYER_NORMAL] =
        (layer_buffer){layer, width * sizeof *layer};
    const bool is_drawn =
        layer ? renderer_draw(drawer, world, &request, error) : FAIL_MEMORY(error);
    levels *color = request.layers[LAYER_LEVELS].pixels;
    dvec3 axes[3];
    find_view_axes(&world->camera, axes);
    for (pixel_walk at = walk_regions(request.regions, request.region_count, world->width);
         is_drawn && walk_on(&at);) {
        const size_t i = at.index;
        const bool is_empty = layer[i][3] == 0;
        color[i] = !is_empty                ? surface_color(world, form, axes, layer[i])
                   : form->keeps_background ? color[i]
                                            : form->empty;
        color[i].ignored = is_empty;
    }
    free(layer);
    return is_drawn;
}
