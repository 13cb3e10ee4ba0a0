#include "frame/normal_picture.h"

#include "frame/passes.h"
#include "scene/shaders/text_stage.h"

#include <string.h>

bool reads_normal_picture(const scene *world) {
    for (int i = 0; i < world->object_count; i++) {
        const text_stage *text = world->objects[i].text;
        const shader_interface *declared = text ? shader_interface_of(text->program) : NULL;
        for (int k = 0; declared && k < declared->variable_count; k++) {
            if (declared->variables[k].is_used && text->sources[k].input == ENGINE_NORMAL_TEXTURE) {
                return true;
            }
        }
    }
    return false;
}

/* Godot reads the zeros of an empty pixel as a direction too. */
static void encode_pixel(const drawn_picture *picture, int x, int y) {
    float *texel = target_at(picture->light, x, y, sizeof(float4));
    const dvec3 world = {(double)texel[0], (double)texel[1], (double)texel[2]};
    for (int c = 0; c < 3; c++) {
        const double *axis = picture->camera.through.world_to_view.m[c];
        const double part =
            texel[3] > 0 ? dvec3_dot((dvec3){axis[0], axis[1], axis[2]}, world) : -sqrt(1.0 / 3);
        texel[c] = (float)(0.5 + 0.5 * part);
    }
    for (int c = 0; picture->bytes.pixels && c < 4; c++) {
        uint8_t *bytes = target_at(picture->bytes, x, y, 4);
        bytes[c] = (uint8_t)(fminf(fmaxf(texel[c], 0), 1) * 255 + 0.5f);
    }
}

bool draw_normal_picture(frame *current, const drawn_picture *picture) {
    const view *camera = &picture->camera;
    const size_t rows = (size_t)camera->height + 1; /* with the border */
    memset(picture->light.pixels, 0, picture->light.pitch * rows);
    if (picture->bytes.pixels) {
        memset(picture->bytes.pixels, 0, picture->bytes.pitch * rows);
    }
    pass job = pass_through(current, *camera);
    job.targets.normal = picture->light;
    if (!run_pass(current, &job, "normals", OPAQUE_OBJECTS, NULL)) {
        return false;
    }
    for (int y = 0; y < camera->height; y++) {
        for (int x = 0; x < camera->width; x++) {
            encode_pixel(picture, x, y);
        }
    }
    return true;
}
