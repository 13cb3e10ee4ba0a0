/* Textures, sent to the GPU once. */
#include "port.h"

#include "base/maths.h"
#include "scene/textures/mips.h"

#include <stdlib.h>

enum { ANISOTROPY = 4 };

typedef struct {
    GLenum kept, given, type;
    bool is_converted; /* OpenGL has no format for the texels as they are, so it is given floats */
} texel_format;

static texel_format format_for(const texture *image, const shader_variable *variable, bool srgb) {
    static const GLenum kept[][3][2] = {
        [WORD_FLOAT] = {{GL_RGBA8, GL_R8}, {GL_RGBA16, GL_R16}, {GL_RGBA32F, GL_R32F}},
        [WORD_INT] = {{GL_RGBA32I, GL_R32I}, {GL_RGBA32I, GL_R32I}},
        [WORD_UINT] = {{GL_RGBA8UI, GL_R8UI}, {GL_RGBA16UI, GL_R16UI}}};
    static const GLenum given[2][2] = {{GL_RGBA, GL_RED}, {GL_RGBA_INTEGER, GL_RED_INTEGER}};
    static const GLenum types[] = {GL_UNSIGNED_BYTE, GL_UNSIGNED_SHORT, GL_FLOAT};
    const bool is_grey = image->channels == 1;
    const int width = image->bits / 16;
    if (variable->compares) {
        return (texel_format){GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT, true};
    }
    if (srgb && (is_grey || image->bits != 8)) {
        return (texel_format){GL_RGBA32F, GL_RGBA, GL_FLOAT, true};
    }
    return (texel_format){srgb ? GL_SRGB8_ALPHA8 : kept[variable->type][width][is_grey],
                          given[variable->type != WORD_FLOAT][is_grey], types[width], false};
}

static float *as_floats(const texture *image, size_t channels, bool srgb) {
    const size_t count = (size_t)image->width * (size_t)image->height;
    float *texels = allocate(count * channels, sizeof *texels);
    for (size_t i = 0; i < count; i++) {
        double rgba[4];
        texture_texel(image, (int)i % image->width, (int)i / image->width, rgba);
        for (size_t c = 0; c < channels; c++) {
            texels[i * channels + c] = (float)(srgb && c < 3 ? srgb_decode(rgba[c]) : rgba[c]);
        }
    }
    return texels;
}

/* The top row goes first, which puts V = 0 at the top of the file. */
static void upload_level(GLuint name, int level, const texture *image, texture_form form,
                         texel_format format) {
    float *converted = format.is_converted
                           ? as_floats(image, format.given == GL_RGBA ? 4 : 1, form.is_decoded)
                           : NULL;
    const void *texels = converted ? converted : image->texels;
    if (form.shape == SAMPLER_2D) {
        glTextureSubImage2D(name, level, 0, 0, image->width, image->height, format.given,
                            format.type, texels);
    } else {
        glTextureSubImage3D(name, level, 0, 0, 0, image->width, layer_height(image), image->layers,
                            format.given, format.type, texels);
    }
    free(converted);
}

static GLuint begin_texture(sampler_shape shape, texture_filter filter, texture_wrap wrap) {
    static const GLenum kinds[] = {GL_TEXTURE_2D, GL_TEXTURE_2D_ARRAY, GL_TEXTURE_3D,
                                   GL_TEXTURE_CUBE_MAP, GL_TEXTURE_CUBE_MAP_ARRAY};
    static const GLint filters[][2] = {
        [FILTER_LINEAR] = {GL_LINEAR, GL_LINEAR},
        [FILTER_NEAREST] = {GL_NEAREST, GL_NEAREST},
        [FILTER_TRILINEAR] = {GL_LINEAR_MIPMAP_LINEAR, GL_LINEAR},
        [FILTER_LINEAR_NEAREST_MIP] = {GL_LINEAR_MIPMAP_NEAREST, GL_LINEAR},
        [FILTER_NEAREST_NEAREST_MIP] = {GL_NEAREST_MIPMAP_NEAREST, GL_NEAREST},
        [FILTER_NEAREST_LINEAR_MIP] = {GL_NEAREST_MIPMAP_LINEAR, GL_NEAREST},
        [FILTER_ANISOTROPIC] = {GL_LINEAR_MIPMAP_LINEAR, GL_LINEAR},
        [FILTER_NEAREST_ANISOTROPIC] = {GL_NEAREST_MIPMAP_LINEAR, GL_NEAREST}};
    static const GLint wraps[] = {[WRAP_REPEAT] = GL_REPEAT,
                                  [WRAP_CLAMP] = GL_CLAMP_TO_EDGE,
                                  [WRAP_MIRROR] = GL_MIRRORED_REPEAT};
    GLuint name = 0;
    glCreateTextures(kinds[shape], 1, &name);
    glTextureParameteri(name, GL_TEXTURE_MIN_FILTER, filters[filter][0]);
    glTextureParameteri(name, GL_TEXTURE_MAG_FILTER, filters[filter][1]);
    glTextureParameteri(name, GL_TEXTURE_WRAP_S, wraps[wrap]);
    glTextureParameteri(name, GL_TEXTURE_WRAP_T, wraps[wrap]);
    glTextureParameteri(name, GL_TEXTURE_WRAP_R, wraps[wrap]);
    if (filter >= FILTER_ANISOTROPIC) {
        glTextureParameterf(name, GL_TEXTURE_MAX_ANISOTROPY, ANISOTROPY);
    }
    return name;
}

/* The driver chooses its own filter for mips, so they come from the library unless asked for. */
static GLuint upload(const port *gl, const param_value *value, const shader_variable *variable,
                     texture_form form) {
    const texture *image = value->texture;
    const texel_format format = format_for(image, variable, form.is_decoded);
    const int levels = texture_level_count(image, form);
    const GLuint name = begin_texture(form.shape, value->filter, value->wrap);
    if (form.shape == SAMPLER_2D || form.shape == SAMPLER_CUBE) {
        glTextureStorage2D(name, levels, format.kept, image->width, layer_height(image));
    } else {
        glTextureStorage3D(name, levels, format.kept, image->width, layer_height(image),
                           image->layers);
    }
    if (variable->compares) {
        glTextureParameteri(name, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    } else if (image->channels == 1) {
        glTextureParameteriv(name, GL_TEXTURE_SWIZZLE_RGBA,
                             (const GLint[]){GL_RED, GL_RED, GL_RED, GL_ONE});
    }
    if (gl->has_driver_mips && levels > 1) {
        upload_level(name, 0, image, form, format);
        glGenerateTextureMipmap(name);
        return name;
    }
    asset_retain(image);
    for (int level = 0; level < levels; level++) {
        upload_level(name, level, image, form, format);
        const texture *next = level + 1 < levels ? texture_mip(image, form, 1) : NULL;
        if (level + 1 < levels && !next) {
            die("out of memory");
        }
        asset_release(image);
        image = next;
    }
    return name;
}

void upload_textures(const port *gl, gpu_object *drawn) {
    const scene_object *object = drawn->object;
    drawn->textures = allocate((size_t)object->stage->param_count, sizeof(GLuint));
    for (int i = 0; i < object->stage->param_count; i++) {
        const param_value *value = &object->values[i];
        if (value->texture) {
            const shader_variable *variable = param_variable(object->text, i);
            drawn->textures[i] =
                upload(gl, value, variable,
                       texture_form_of(value, &(sampler_hints){.shape = variable->shape},
                                       value->srgb && gl->world->linear));
        }
    }
    if (object->stage->traits & STAGE_NEEDS_BIAS_TABLE) {
        drawn->bias_table = begin_texture(SAMPLER_2D, FILTER_LINEAR, WRAP_REPEAT);
        glTextureStorage2D(drawn->bias_table, 1, GL_RGB32F, BIAS_LEVELS, 1);
        glTextureSubImage2D(drawn->bias_table, 0, 0, 0, BIAS_LEVELS, 1, GL_RGB, GL_FLOAT,
                            object->bias.texels);
    }
}
