/* Gives each uniform that the driver kept its value, and each sampler its texture. */
#include "port.h"

#include "base/maths.h"

#include <stdlib.h>
#include <string.h>

/* Where the driver wants a uniform. */
typedef struct {
    GLint location, length, block, offset, array_stride, matrix_stride, is_row_major;
} placement;

static placement placement_of(GLuint handle, GLuint index) {
    static const GLenum asked[] = {GL_LOCATION,     GL_ARRAY_SIZE,    GL_BLOCK_INDEX, GL_OFFSET,
                                   GL_ARRAY_STRIDE, GL_MATRIX_STRIDE, GL_IS_ROW_MAJOR};
    GLint told[COUNT_OF(asked)];
    glGetProgramResourceiv(handle, GL_UNIFORM, index, COUNT_OF(asked), asked, COUNT_OF(told), NULL,
                           told);
    return (placement){told[0], told[1], told[2], told[3], told[4], told[5], told[6]};
}

/* The driver calls an array by its first element, and may put a block's name before a member's. */
static int variable_named(const shader_interface *declared, char *name, bool is_in_block) {
    char *last = strrchr(name, '[');
    if (last && strcmp(last, "[0]") == 0) {
        *last = '\0';
    }
    const char *member = is_in_block && strchr(name, '.') ? strchr(name, '.') + 1 : name;
    int found = -1;
    for (int i = 0; i < declared->variable_count; i++) {
        const shader_variable *variable = &declared->variables[i];
        if (variable->role <= VARIABLE_SAMPLER &&
            (strcmp(variable->name, name) == 0 ||
             (found < 0 && strcmp(variable->name, member) == 0))) {
            found = i;
        }
    }
    return found;
}

static void set_plain(const shader_variable *variable, placement to, const void *words) {
    static const PFNGLUNIFORM1FVPROC floats[] = {glUniform1fv, glUniform2fv, glUniform3fv,
                                                 glUniform4fv};
    static const PFNGLUNIFORM1IVPROC ints[] = {glUniform1iv, glUniform2iv, glUniform3iv,
                                               glUniform4iv};
    static const PFNGLUNIFORM1UIVPROC uints[] = {glUniform1uiv, glUniform2uiv, glUniform3uiv,
                                                 glUniform4uiv};
    static const PFNGLUNIFORMMATRIX2FVPROC matrices[3][3] = {
        {glUniformMatrix2fv, glUniformMatrix2x3fv, glUniformMatrix2x4fv},
        {glUniformMatrix3x2fv, glUniformMatrix3fv, glUniformMatrix3x4fv},
        {glUniformMatrix4x2fv, glUniformMatrix4x3fv, glUniformMatrix4fv}};
    if (variable->columns > 1) {
        matrices[variable->columns - 2][variable->rows - 2](to.location, to.length, GL_FALSE,
                                                            words);
    } else if (variable->type == WORD_FLOAT) {
        floats[variable->rows - 1](to.location, to.length, words);
    } else if (variable->type == WORD_UINT) {
        uints[variable->rows - 1](to.location, to.length, words);
    } else {
        ints[variable->rows - 1](to.location, to.length, words);
    }
}

static void set_in_block(GLuint block, const shader_variable *variable, placement to,
                         const uint32_t *words) {
    const int size = variable->rows * variable->columns;
    for (int i = 0; i < size * to.length; i++) {
        const int column = i % size / variable->rows;
        const int row = i % variable->rows;
        const int within = to.is_row_major ? row * to.matrix_stride + 4 * column
                                           : column * to.matrix_stride + 4 * row;
        glNamedBufferSubData(block, to.offset + i / size * to.array_stride + within, 4, &words[i]);
    }
}

static GLuint texture_for(const port *gl, const gpu_object *drawn, int variable, int element) {
    const scene_object *object = drawn->object;
    const int param = object->text->sources[variable].param;
    switch (engine_input_of(object, variable)) {
    case ENGINE_SCREEN_TEXTURE:
        return object->mirror.half_size_refraction ? gl->half_refraction.color : gl->screen.color;
    case ENGINE_DEPTH_TEXTURE:
        return gl->screen.depth;
    case ENGINE_VIEW_DEPTH_TEXTURE:
        return gl->view_depths;
    case ENGINE_SHADOW_MAP:
        return gl->shadow.depth;
    case ENGINE_REFLECTION_TEXTURE:
        return drawn->reflection.color;
    case ENGINE_BIAS_TABLE:
        return drawn->bias_table;
    default:
        return param < 0 ? 0 : drawn->textures[param + element];
    }
}

void set_object_uniforms(const port *gl, const gpu_object *drawn, const pass *current) {
    const program *used = drawn->programs[current->kind];
    const shader_interface *declared = interface_of(drawn->object);
    uint32_t *words = uniform_words(gl, drawn->object, current);
    GLint count = 0;
    glGetProgramiv(used->handle, GL_ACTIVE_UNIFORMS, &count);
    for (GLuint i = 0; i < (GLuint)count; i++) {
        char name[256];
        glGetProgramResourceName(used->handle, GL_UNIFORM, i, sizeof name, NULL, name);
        const placement to = placement_of(used->handle, i);
        const int index = variable_named(declared, name, to.block >= 0);
        if (index < 0) {
            continue;
        }
        const shader_variable *variable = &declared->variables[index];
        if (to.block >= 0) {
            set_in_block(used->blocks[to.block], variable, to, words + variable->first_word);
        } else if (variable->role == VARIABLE_UNIFORM) {
            set_plain(variable, to, words + variable->first_word);
        }
        for (int element = 0; variable->role == VARIABLE_SAMPLER && element < to.length;
             element++) {
            const int unit = variable->first_word + element;
            glBindTextureUnit((GLuint)unit, texture_for(gl, drawn, index, element));
            glUniform1i(to.location + element, unit);
        }
    }
    free(words);
    glBindBuffersBase(GL_UNIFORM_BUFFER, 0, used->block_count, used->blocks);
    const dvec3 rise = affine_row(&current->camera.rays, 1);
    glUniform4f(glGetUniformLocation(used->handle, "port_floor"), (float)rise.x, (float)rise.y,
                (float)rise.z, (float)(current->camera.eye.y - current->water_level));
}

static void set_sky_color(const port *gl, const char *name, scene_color color) {
    float rgba[4];
    decode_color(gl->world, color, 1, rgba);
    glUniform3fv(glGetUniformLocation(gl->sky->handle, name), 1, rgba);
}

void set_sky_uniforms(const port *gl, const pass *current) {
    const GLuint handle = gl->sky->handle;
    const scene_sky *sky = &gl->world->sky;
    float rays[9];
    for (int i = 0; i < 9; i++) {
        rays[i] = (float)current->camera.rays.m[i % 3][i / 3];
    }
    glUniformMatrix3fv(glGetUniformLocation(handle, "view_rays"), 1, GL_FALSE, rays);
    glUniform1f(glGetUniformLocation(handle, "far_clip_z"), current->camera.is_reversed ? 0 : 1);
    glUniform1i(glGetUniformLocation(handle, "tide_hasSky"), true);
    glUniform1f(glGetUniformLocation(handle, "tide_skyFalloff"), (float)sky->falloff);
    set_sky_color(gl, "tide_skyZenith", sky->zenith);
    set_sky_color(gl, "tide_skyHorizon", sky->horizon);
    set_sky_color(gl, "tide_skyGround", sky->ground);
}
