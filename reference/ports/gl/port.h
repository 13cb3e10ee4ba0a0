/* An OpenGL 4.5 port of every stage. The shaders hold the effects; this host feeds them.
 * It is a program, so any trouble ends it, and the driver's objects go with the process. */
#ifndef PORT_GL_PORT_H
#define PORT_GL_PORT_H

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>

#include "image/picture.h"
#include "scene/scene.h"

typedef enum {
    SETUP_GL, /* bottom row first, 24-bit depth, an 8-bit target, hardware filtering throughout */
    SETUP_D3D /* top row first, reversed float depth, a half-float target, the table by hand */
} setup;

/* The bindings that the shaders declare. */
enum {
    UNIT_SHADOW_MAP,
    UNIT_DISTANCE,
    UNIT_REFRACTION,
    UNIT_REFLECTION,
    UNIT_BIAS_TABLE,
    UNIT_FIRST_PARAMETER,
    UNIT_RESOLVED_FRAME = UNIT_DISTANCE
};

/* A framebuffer and its textures, which are 0 where it has none. */
typedef struct {
    int width, height;
    GLuint framebuffer, color, depth;
    GLuint distance, refraction;
} target;

/* A camera. Its matrix acts on world position minus `eye`. */
typedef struct {
    dvec3 eye;
    float matrix[4][4]; /* rows */
    affine rays;        /* takes (x, y, 1) of the picture, from -1 to 1, to a world direction */
    bool reversed;
} view;

typedef enum { PASS_COLOR, PASS_PICTURES, PASS_REFLECTION, PASS_SHADOW } pass_kind;

typedef struct {
    pass_kind kind;
    view camera;
    double water_level; /* PASS_REFLECTION draws nothing below it */
} pass;

/* What one scene object has on the GPU. */
typedef struct {
    GLuint vertex_array;
    GLuint *textures; /* one for each parameter */
    GLuint bias_table;
    target reflection;
} gpu_object;

typedef struct {
    const scene *world;
    setup setup;
    const char *shader_folder;
    struct program *programs;
    gpu_object *objects;
    GLuint no_vertices;
    target frame, resolved, half_refraction, shadow;
} port;

static inline bool is_planar_water(const scene_object *object) {
    return object->stage->traits & STAGE_MIRRORS;
}

/* system.c */
__attribute__((format(printf, 1, 2))) _Noreturn void die(const char *format, ...);
void *allocate(size_t count, size_t size);
void open_context(bool software);

/* views.c */
view scene_view(const port *gl);
view mirrored_view(const port *gl, const scene_object *water);
view sun_view(const scene *world);

/* upload.c */
void upload_object(const scene *world, const scene_object *object, gpu_object *uploaded);

/* programs.c: binds the shader of that name, compiled for this pass and object (or null). */
GLuint use_program(port *gl, const char *name, pass_kind kind, const scene_object *object);

/* uniforms.c */
void decode_color(const scene *world, scene_color color, double energy, float rgba[4]);
void set_pass_uniforms(const port *gl, GLuint program, const pass *current);
void set_object_uniforms(const port *gl, GLuint program, int index);

/* targets.c */
void create_targets(port *gl);
picture read_color(const port *gl);
picture read_depth(const port *gl, bool as_stored);

/* frame.c */
void draw_frame(port *gl);

#endif
