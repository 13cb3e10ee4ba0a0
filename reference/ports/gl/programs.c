/* Builds a shader from the shared files and its own, with every unused feature compiled out.
 * common.glsl lists the switches. */
#include "port.h"

#include "base/maths.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SWITCHES_CAPACITY = 4096 };

struct program {
    struct program *next;
    const char *name;
    char switches[SWITCHES_CAPACITY];
    GLuint handle;
};

static void define(char *switches, const char *prefix, const char *name, const char *suffix,
                   int value) {
    char *line = switches + strlen(switches);
    (void)snprintf(line, SWITCHES_CAPACITY - (size_t)(line - switches), "#define %s%s%s %d\n",
                   prefix, name, suffix, value);
    for (char *letter = line + strlen("#define"); *letter; letter++) {
        *letter = (char)toupper(*letter);
    }
}

static void define_if(char *switches, const char *name, bool on) {
    if (on) {
        define(switches, "", name, "", 1);
    }
}

static bool is_identity(const affine *transform) {
    for (int i = 0; i < 12; i++) {
        if (transform->m[i / 4][i % 4] != (i / 4 == i % 4)) {
            return false;
        }
    }
    return true;
}

static void define_object(char *switches, const scene_object *object) {
    define_if(switches, "TRANSFORMED", !is_identity(&object->transform));
    define_if(switches, "INSTANCED", object->instances);
    for (int i = 0; i < object->stage->param_count; i++) {
        const param_spec *spec = &object->stage->params[i];
        const param_value *value = &object->values[i];
        const bool scalar = spec->type == PARAM_NUMBER || spec->type == PARAM_BOOL;
        if (spec->type == PARAM_GERSTNER_WAVES || spec->type == PARAM_SINE_WAVES) {
            define(switches, "", spec->name, "_COUNT", value->wave_count);
        } else if (scalar ? value->number[0] != 0 : value->texture != NULL) {
            define(switches, "HAS_", spec->name, "", 1);
        }
    }
}

static char *read_source(const port *gl, const char *name) {
    char *path = NULL;
    byte_buffer text;
    failure error;
    if (asprintf(&path, "%s/%s.glsl", gl->shader_folder, name) < 0) {
        die("out of memory");
    }
    if (!file_read(NULL, path, INT32_MAX, &text, &error)) {
        die("%s", error.message);
    }
    free(path);
    return (char *)text.data;
}

static void attach_shader(const port *gl, const struct program *program, bool vertex) {
    char *files[] = {read_source(gl, "common"), read_source(gl, vertex ? "vertex" : "fragment"),
                     vertex ? NULL : read_source(gl, "light"), read_source(gl, program->name)};
    const char *sources[] = {vertex ? "#version 450\n#define VERTEX 1\n" : "#version 450\n",
                             program->switches,
                             files[0],
                             files[1],
                             vertex ? "" : files[2],
                             "#line 1\n",
                             files[3]};
    const GLuint half = glCreateShader(vertex ? GL_VERTEX_SHADER : GL_FRAGMENT_SHADER);
    glShaderSource(half, COUNT_OF(sources), sources, NULL);
    glCompileShader(half);
    GLint compiled = 0;
    glGetShaderiv(half, GL_COMPILE_STATUS, &compiled);
    if (!compiled) {
        char log[MESSAGE_CAPACITY];
        glGetShaderInfoLog(half, sizeof log, NULL, log);
        die("%s.glsl does not compile:\n%s", program->name, log);
    }
    glAttachShader(program->handle, half);
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        free(files[i]);
    }
}

static void build(const port *gl, struct program *program) {
    program->handle = glCreateProgram();
    attach_shader(gl, program, true);
    attach_shader(gl, program, false);
    glLinkProgram(program->handle);
    GLint linked = 0;
    glGetProgramiv(program->handle, GL_LINK_STATUS, &linked);
    if (!linked) {
        char log[MESSAGE_CAPACITY];
        glGetProgramInfoLog(program->handle, sizeof log, NULL, log);
        die("%s.glsl does not link:\n%s", program->name, log);
    }
}

GLuint use_program(port *gl, const char *name, pass_kind kind, const scene_object *object) {
    const scene *world = gl->world;
    struct program wanted = {.next = gl->programs, .name = name};
    define_if(wanted.switches, "PASS_SHADOW", kind == PASS_SHADOW);
    define_if(wanted.switches, "PASS_PICTURES", kind == PASS_PICTURES);
    define_if(wanted.switches, "PASS_REFLECTION", kind == PASS_REFLECTION);
    define_if(wanted.switches, "SETUP_D3D", gl->setup == SETUP_D3D);
    define_if(wanted.switches, "LINEAR", world->linear);
    define_if(wanted.switches, "SUN", world->sun.present);
    define_if(wanted.switches, "SHADOWS", gl->shadow.depth && kind != PASS_SHADOW);
    define_if(wanted.switches, "SKY", world->sky.present);
    if (object) {
        define_object(wanted.switches, object);
    }

    struct program *program = gl->programs;
    while (program &&
           (strcmp(program->name, name) != 0 || strcmp(program->switches, wanted.switches) != 0)) {
        program = program->next;
    }
    if (!program) {
        program = gl->programs = allocate(1, sizeof *program);
        *program = wanted;
        build(gl, program);
    }
    glUseProgram(program->handle);
    return program->handle;
}
