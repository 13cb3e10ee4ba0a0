#include "frame/shader_textures.h"

#include "frame/conventions.h"
#include "frame/pictures.h"
#include "scene/shaders/text_stage.h"

_Static_assert((int)BIAS_LEVELS <= (int)MAX_TABLE_LENGTH, "a bound texture holds the bias table");

enum { GODOT_DEFAULT_SIDE = 4 };

static uint16_t shifted_levels(const texture *image, const sampling_variation *varied) {
    unsigned levels = 0;
    for (int k = 0; k < MAX_SHIFTED_MIPS && varied->shifted_mips[k]; k++) {
        for (int level = 0; image->width >> level; level++) {
            levels |= (unsigned)(mixed_mip_size(image, level) == varied->shifted_mips[k])
                      << levels_of_side(image->width >> level);
        }
    }
    return (uint16_t)levels;
}

bool bind_parameter(frame *current, const param_value *value, const sampler_hints *hints,
                    bool is_color, sampler *to) {
    const texture *image = value->texture;
    if (!image) {
        return true;
    }
    texture_form form = texture_form_of(value, hints, is_color && current->world->linear);
    const sampling_variation *varied = &current->varied->sampling;
    if (form.mips == MIPS_BY_AREA && !form.averages_stored) {
        form.mips = varied->mips == DRIVER_MIPS_BLIT    ? MIPS_BY_BLIT
                    : varied->mips == DRIVER_MIPS_FOURS ? MIPS_BY_FOURS
                                                        : MIPS_BY_AREA;
        form.shifted_levels = shifted_levels(image, varied);
        form.averages_stored = varied->mips_of_stored;
    }
    const packed_texture *texels =
        cached_texture(&current->drawer->cache, image, form, current->drawer->threads);
    const texture_source source = image->bits != 8  ? SOURCE_16_BIT
                                  : form.is_decoded ? SOURCE_8_BIT_SRGB
                                                    : SOURCE_8_BIT;
    *to = sampler_create(texels, value->filter, value->wrap, source, current->varied);
    to->asset = image;
    to->has_rim = is_cube(form.shape);
    return texels != NULL;
}

static bool bind_given(frame *current, const shader_variable *variable, const sampler_hints *hints,
                       const param_value *value, bound_texture *to) {
    const bool has_integers = variable->type != WORD_FLOAT;
    const texture *image = value->texture;
    if (!bind_parameter(current, value, hints, value->srgb && !has_integers, &to->reader)) {
        return false;
    }
    to->kind = BOUND_TEXELS;
    to->layer_count = image->layers;
    set_filter(to, value->filter);
    if (has_integers) {
        set_filter(to,
                   filter_has_mips(value->filter) ? FILTER_NEAREST_NEAREST_MIP : FILTER_NEAREST);
        to->reader.varied = NULL;
        to->integer_scale = image->bits == 32 ? 1 : (float)((1 << image->bits) - 1);
    }
    return true;
}

static bool bind_screen(frame *current, const sampler_hints *hints, const water_pictures *pictures,
                        bound_texture *to) {
    to->kind = BOUND_TEXELS;
    to->reader = pictures && pictures->refraction.texture
                     ? pictures->refraction
                     : picture_sampler(current, current->screen.picture, false);
    if (!hints->is_godots) {
        return true;
    }
    if (filter_has_mips(hints->filter) || hints->wrap != WRAP_CLAMP) {
        to->reader.texture = cached_screen(&current->drawer->cache, to->reader.texture);
    }
    to->reader.wrap = hints->wrap;
    set_filter(to, hints->filter);
    return to->reader.texture != NULL;
}

static void bind_depths(bound_kind kind, const view *camera, const float *depths, int pitch,
                        bound_texture *to) {
    to->kind = kind;
    to->own_layout = packed_layout(TEXELS_FLOAT, camera->width, camera->height, 1);
    to->reader = (sampler){.texture = &to->own_layout, .wrap = WRAP_CLAMP};
    to->depths = depths;
    to->depth_pitch = pitch;
}

static void bind_depth(const frame *current, shader_conventions conventions, bool in_metres,
                       const sampler_hints *hints, bound_texture *to) {
    const view *camera = &current->camera;
    const float at_far = in_metres ? camera->far : (float)far_clip_z(conventions);
    to->constant[0] = at_far;
    to->constant[1] = to->constant[2] = 0;
    if (!current->screen.picture) {
        return;
    }
    bind_depths(BOUND_DEPTH, camera, current->screen.nearness, tiles_across(camera), to);
    to->depth = (depth_scale){in_metres, at_far, view_far_nearness(camera),
                              (float)conventions_depth(conventions, camera).b};
    set_filter(to, hints->is_godots ? hints->filter : FILTER_NEAREST);
    to->reader.filter = to->reader.filter == FILTER_NEAREST ? FILTER_NEAREST : FILTER_LINEAR;
    to->reader.wrap = hints->is_godots ? hints->wrap : WRAP_CLAMP;
}

/* What does not exist in this pass stays a constant. */
static bool bind_engine_input(frame *current, const scene_object *object, engine_input input,
                              const sampler_hints *hints, const water_pictures *pictures,
                              bound_texture *to) {
    const shader_conventions conventions = object->text->states.conventions;
    const shadow_map *shadow = &current->light.shadow;
    to->is_bottom_up = has_rows_from_bottom(conventions) && input != ENGINE_SHADOW_MAP &&
                       input != ENGINE_BIAS_TABLE;
    if (input == ENGINE_SCREEN_TEXTURE) {
        to->constant[0] = to->constant[1] = to->constant[2] = 0;
        return !current->screen.picture || bind_screen(current, hints, pictures, to);
    }
    if (input == ENGINE_DEPTH_TEXTURE || input == ENGINE_VIEW_DEPTH_TEXTURE) {
        bind_depth(current, conventions, input == ENGINE_VIEW_DEPTH_TEXTURE, hints, to);
    } else if (input == ENGINE_NORMAL_TEXTURE && current->screen.normals) {
        to->kind = BOUND_TEXELS;
        to->reader = picture_sampler(current, current->screen.normals, false);
        const bool is_nearest =
            hints->filter == FILTER_NEAREST || hints->filter == FILTER_NEAREST_LINEAR_MIP;
        set_filter(to, is_nearest ? FILTER_NEAREST : FILTER_LINEAR);
    } else if (input == ENGINE_SHADOW_MAP && shadow->border_corner) {
        bind_depths(BOUND_SHADOW_MAP, &shadow->camera, shadow->border_corner, shadow->pitch, to);
    } else if (input == ENGINE_REFLECTION_TEXTURE && pictures && pictures->reflection.texture) {
        to->kind = BOUND_TEXELS;
        to->reader = pictures->reflection;
    } else if (input == ENGINE_BIAS_TABLE) {
        to->kind = BOUND_TEXELS;
        to->own_layout = table_pack(object->bias.texels, BIAS_LEVELS, to->own_texels);
        to->reader = sampler_create(&to->own_layout, FILTER_LINEAR, WRAP_REPEAT, SOURCE_FLOAT_TABLE,
                                    current->varied);
    }
    return true;
}

static void bind_nothing(const shader_variable *variable, const sampler_hints *hints,
                         bound_texture *to) {
    *to = (bound_texture){.kind = BOUND_CONSTANT,
                          .shape = variable->shape,
                          .layer_count = is_cube(variable->shape) ? CUBE_FACES : 1,
                          .integer_scale = variable->type == WORD_FLOAT ? 0 : 1.0f,
                          .constant = {0, 0, 0, 1}};
    for (int c = 0; hints->is_godots && c < 4; c++) {
        to->constant[c] = (float)hints->unbound[c] * (1 / 255.0f);
    }
}

static sampler_size size_of(const bound_texture *bound, const sampler_hints *hints) {
    const int depth = bound->layer_count / (is_cube(bound->shape) ? CUBE_FACES : 1);
    if (bound->kind == BOUND_CONSTANT) {
        const int side = hints->is_godots ? GODOT_DEFAULT_SIDE : 1;
        return (sampler_size){side, side, depth, 1, false};
    }
    const packed_texture *layout = bound->reader.texture;
    return (sampler_size){(int)layout->width[0], (int)layout->height[0], depth, layout->level_count,
                          bound->reader.filter == FILTER_TRILINEAR};
}

static bool bind_element(frame *current, const scene_object *object, int index, int element,
                         const water_pictures *pictures, bound_texture *to) {
    const shader_variable *variable = &shader_interface_of(object->text->program)->variables[index];
    const variable_source *source = &object->text->sources[index];
    const engine_input input = engine_input_of(object, index);
    bind_nothing(variable, &source->hints, to);
    if (input != ENGINE_NOTHING) {
        return !variable->is_used ||
               bind_engine_input(current, object, input, &source->hints, pictures, to);
    }
    const param_value *value = source->param < 0 ? NULL : &object->values[source->param + element];
    return !value || !value->texture || bind_given(current, variable, &source->hints, value, to);
}

bool bind_shader_textures(frame *current, const pass *job, const scene_object *object,
                          const water_pictures *pictures, bound_texture *bound,
                          sampler_size *sizes) {
    const shader_interface *declared = shader_interface_of(object->text->program);
    for (int i = 0; i < declared->variable_count; i++) {
        const shader_variable *variable = &declared->variables[i];
        const int count = variable->role == VARIABLE_SAMPLER ? variable_words(variable) : 0;
        for (int element = 0; element < count; element++) {
            const int word = variable->first_word + element;
            if (!bind_element(current, object, i, element, job->depth_only ? NULL : pictures,
                              &bound[word])) {
                return false;
            }
            sizes[word] = size_of(&bound[word], &object->text->sources[i].hints);
        }
    }
    return true;
}
