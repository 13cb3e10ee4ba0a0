/* Compiles and links each pair of shaders once. */
#include "port.h"

#include <stdlib.h>
#include <string.h>

static void attach(const program *to, const char *name, shader_half half) {
    const GLuint handle =
        glCreateShader(half == VERTEX_HALF ? GL_VERTEX_SHADER : GL_FRAGMENT_SHADER);
    glShaderSource(handle, 1, (const char *[]){to->sources[half]}, NULL);
    glCompileShader(handle);
    GLint compiled = 0;
    glGetShaderiv(handle, GL_COMPILE_STATUS, &compiled);
    if (!compiled) {
        char log[MESSAGE_CAPACITY];
        glGetShaderInfoLog(handle, sizeof log, NULL, log);
        die("%s: the %s shader does not compile:\n%s", name,
            half == VERTEX_HALF ? "vertex" : "fragment", log);
    }
    glAttachShader(to->handle, handle);
}

static void create_blocks(program *linked, const char *name) {
    glGetProgramiv(linked->handle, GL_ACTIVE_UNIFORM_BLOCKS, &linked->block_count);
    if (linked->block_count > MAX_UNIFORM_BLOCKS) {
        die("%s has more than %d uniform blocks", name, MAX_UNIFORM_BLOCKS);
    }
    glCreateBuffers(linked->block_count, linked->blocks);
    for (GLuint i = 0; i < (GLuint)linked->block_count; i++) {
        GLint size = 0;
        glGetActiveUniformBlockiv(linked->handle, i, GL_UNIFORM_BLOCK_DATA_SIZE, &size);
        glNamedBufferData(linked->blocks[i], size, NULL, GL_DYNAMIC_DRAW);
        glUniformBlockBinding(linked->handle, i, i);
    }
}

const program *find_program(port *gl, const char *name, char *vertex, char *fragment) {
    for (const program *known = gl->programs; known; known = known->next) {
        if (strcmp(known->sources[VERTEX_HALF], vertex) == 0 &&
            strcmp(known->sources[FRAGMENT_HALF], fragment) == 0) {
            free(vertex);
            free(fragment);
            return known;
        }
    }
    program *made = allocate(1, sizeof *made);
    *made = (program){gl->programs, {vertex, fragment}, .handle = glCreateProgram()};
    gl->programs = made;
    attach(made, name, VERTEX_HALF);
    attach(made, name, FRAGMENT_HALF);
    glLinkProgram(made->handle);
    GLint linked = 0;
    glGetProgramiv(made->handle, GL_LINK_STATUS, &linked);
    if (!linked) {
        char log[MESSAGE_CAPACITY];
        glGetProgramInfoLog(made->handle, sizeof log, NULL, log);
        die("%s: the shaders do not link:\n%s", name, log);
    }
    create_blocks(made, name);
    return made;
}
