/* A Godot 4 spatial shader, as a program of ours: the user's lines inside the engine's own work.
 * Its variables are the user's uniforms, and engine inputs whose names start with "tide_". */
#ifndef GODOT_GODOT_H
#define GODOT_GODOT_H

#include "shader/shader.h"
#include "shader/states.h"

/* The program's lines in files under this name are the engine's, not the user's. */
#define GODOT_ENGINE_FOLDER "<godot>/"
/* Before each of the user's names that GLSL or the engine's side reserves. */
#define GODOT_RENAMED_PREFIX "gd_user_"
/* Before the name of a uniform array, for the function that reads it as Godot's buffer would. */
#define GODOT_READER_PREFIX "gd_read_"

extern const engine_feature godot_features[];

typedef enum { GODOT_PLAIN, GODOT_INSTANCE, GODOT_GLOBAL } godot_scope;

/* What a sampler reads. All but the last three are one texel, which stands in for a texture that
 * the scene does not give; those three are the engine's, and no parameter. */
typedef enum {
    GODOT_WHITE,       /* 1, 1, 1, 1 */
    GODOT_BLACK,       /* 0, 0, 0, 1 */
    GODOT_TRANSPARENT, /* 0, 0, 0, 0 */
    GODOT_FLAT_NORMAL, /* the bytes 128, 128, 255, 255 */
    GODOT_ANISOTROPY,  /* the bytes 255, 128, 255, 255 */
    GODOT_SCREEN,      /* the opaque objects' colour, with blurred mips */
    GODOT_NORMALS,     /* their normals */
    GODOT_DEPTH        /* their window depth */
} godot_texture;

typedef struct {
    godot_texture texture;
    bool is_nearest; /* within a level; between levels, Godot always blends */
    bool has_mips, is_anisotropic;
    bool repeats; /* otherwise it clamps */
} godot_sampler;

typedef struct {
    const char *name; /* the user's; the variable's differs where GLSL reserves the word */
    /* Its place among the program's variables, which gives its type, and its default if there
     * is one. Without one it is zero, even for a matrix, but a colour's alpha is 1. */
    int variable;
    godot_scope scope;
    bool is_color; /* source_color: texels are sRGB, and so are values unless they are global */
    bool has_range;
    double minimum, maximum; /* a hint to an editor: Godot does not enforce it */
    const char *group;       /* "", "group" or "group.subgroup" */
    godot_sampler sampler;
} godot_uniform;

typedef struct {
    shader *program;
    shader_states states;
    const godot_uniform *uniforms; /* in the text's order, used or not */
    int uniform_count;
    /* The order of its mesh's triangles or vertices shows: it blends, or reads VERTEX_ID or a flat
     * varying. */
    bool shows_order;
    bool reflects_sky; /* if the scene says so: it is lit, by ambient light too */
    bool fills_screen; /* it seems to: it sets POSITION, and uses no projection to do so */
} godot_shader;

/* `includes` is asked for names as they are written, "res://" and all, and must give one file one
 * name. Null on failure, with the user's file and line in the message. */
godot_shader *godot_compile(const shader_file *file, const shader_includes *includes,
                            const warning_sink *warnings, failure *error);
/* Frees the program too. */
void godot_free(godot_shader *material);

#endif
