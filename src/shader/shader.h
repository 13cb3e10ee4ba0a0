/* A user's vertex and fragment shaders, compiled to scalar operations, and what they declare.
 *
 * Every value is a 32-bit word: a float, an integer, or a bool as 0 or 1. A variable is a run of
 * words with no padding; a matrix goes column by column. */
#ifndef SHADER_SHADER_H
#define SHADER_SHADER_H

#include "base/failure.h"

/* Text as it was saved, or SPIR-V, which its first word gives away. */
typedef struct {
    const char *name; /* for messages */
    const void *bytes;
    size_t size;
    /* Optional lines that count as standing just after the text's #version, or that bring their
     * own. The text's lines keep their numbers. */
    const char *preamble;
} shader_file;

/* Finds what `includer` means by `name`. The result lasts until the compilation is over. */
typedef struct {
    bool (*find)(void *user, const char *name, const char *includer, shader_file *found,
                 failure *error);
    void *user;
} shader_includes;

typedef enum { VERTEX_HALF, FRAGMENT_HALF, HALF_COUNT } shader_half;

typedef enum { WORD_FLOAT, WORD_INT, WORD_UINT, WORD_BOOL } word_type;

typedef enum {
    VARIABLE_UNIFORM,   /* its words are counted among the uniforms, which the halves share */
    VARIABLE_SAMPLER,   /* one word each, counted among the samplers, which they share too */
    VARIABLE_ATTRIBUTE, /* from VERTEX_ATTRIBUTE_WORDS on, among the vertex half's inputs */
    VARIABLE_VARYING,   /* from FIRST_VARYING on, among its outputs and the other half's inputs */
    VARIABLE_COLOR      /* from FRAGMENT_COLOR on, among the fragment half's outputs */
} variable_role;

typedef enum {
    SAMPLER_2D,
    SAMPLER_2D_ARRAY,
    SAMPLER_3D,
    SAMPLER_CUBE,
    SAMPLER_CUBE_ARRAY
} sampler_shape;

typedef enum { VARYING_SMOOTH, VARYING_FLAT, VARYING_NO_PERSPECTIVE } varying_kind;

/* The words that the language itself provides. A program has them all, used or not. */
enum { VERTEX_ID, INSTANCE_ID, VERTEX_ATTRIBUTE_WORDS };      /* vertex inputs */
enum { CLIP_POSITION, FIRST_VARYING = 8 };                    /* vertex outputs */
enum { FRAGMENT_COORDINATE, FRONT_FACING = 4, PRIMITIVE_ID }; /* fragment inputs */
/* Fragment outputs. The colour at location 0 has four words, whatever its type: alpha is 1 if it
 * has none. */
enum { FRAGMENT_DISCARDED, FRAGMENT_DEPTH, FRAGMENT_COLOR };

enum { MAX_VARYING_WORDS = 128 };

/* Structs and blocks are taken apart: each variable is a scalar, vector, matrix or sampler, or an
 * array of them. A block's members go by their own names, and a struct's as "lights[1].color". */
typedef struct {
    const char *name;
    variable_role role;
    word_type type;    /* a sampler's is that of its texels */
    int rows, columns; /* 1 and 1 for a scalar or a sampler */
    int length;        /* 0 unless it is an array */
    int first_word;
    int location;            /* -1 if none is declared */
    bool is_used;            /* some operation reads or writes it */
    const uint32_t *initial; /* a uniform's initialiser, or null */
    sampler_shape shape;
    bool compares; /* a shadow sampler */
    varying_kind kind;
    bool is_centroid;
} shader_variable;

static inline int variable_words(const shader_variable *variable) {
    return variable->rows * variable->columns * (variable->length ? variable->length : 1);
}

typedef struct {
    const shader_variable *variables;
    int variable_count;
    int uniform_words, sampler_count;
    int input_words[HALF_COUNT], output_words[HALF_COUNT];
    bool discards, writes_depth;
} shader_interface;

/* It never changes, so threads may share one. */
typedef struct shader shader;

/* Null on failure, with the user's file, line and column in the message, and the line itself. */
shader *shader_compile(const shader_file files[HALF_COUNT], const shader_includes *includes,
                       const warning_sink *warnings, failure *error);
void shader_free(shader *program);

const shader_interface *shader_interface_of(const shader *program);

/* Its operations, with calls inlined and loops not unrolled. */
int shader_size(const shader *program, shader_half half);

typedef enum {
    LINE_HAS_SINE = 1,
    LINE_HAS_POWER = 2, /* or a root or a logarithm */
    LINE_HAS_UNSET = 4,
    LINE_HAS_FRACT = 8,         /* or mod or floor */
    LINE_HAS_INVERSE_ROOT = 16, /* as normalize() has */
    LINE_HAS_ANGLE = 32         /* atan, asin or acos */
} line_kind;

/* Lines of an engine's own, on which GPUs differ, that a user turns on by writing to a variable. */
typedef struct {
    const char *file, *variable;
    const char *reason, *remedy; /* as lint says them of the user's line */
} engine_feature;

typedef struct {
    const char *file;
    int number;
    const char *text; /* null for SPIR-V */
    unsigned kinds;
    const engine_feature *feature; /* null unless the line is part of one that is on */
    int turned_on_by;              /* then the index of the user's line */
} shader_line;

/* The lines that have code, the vertex half's first. */
int shader_line_count(const shader *program);
shader_line shader_line_at(const shader *program, int index);
/* Its number is 0 if the uniform has no default, or the shader no text. */
shader_line shader_line_of_initialiser(const shader *program, const shader_variable *uniform);

/* What a translator puts before a user's name, and before an array's to name the function that it
 * wrote for reading that array; and its engine's features, up to one with no file. */
typedef struct {
    const char *renamed, *reader;
    const engine_feature *features;
} translator_ways;

/* For a shader that was translated from these files: gives its lines their own text back, and its
 * notes their own names. */
bool shader_restore_source(shader *program, const shader_file *files, int file_count,
                           translator_ways ways, failure *error);

typedef enum {
    NOTE_WRITE,    /* the scalar, vector or matrix that a line wrote to, as it then stands */
    NOTE_READ,     /* the same, of a uniform, an input or a global variable */
    NOTE_ARGUMENT, /* the same, just after NOTE_CALL */
    NOTE_RETURN,   /* the same, under the function's name */
    NOTE_BRANCH,   /* the condition */
    NOTE_SWITCH,   /* the selector */
    NOTE_LOOKUP,   /* the sampler's number; the next three follow it */
    NOTE_PLACE,    /* the coordinates, and then any value that texels are compared with */
    NOTE_LEVEL,    /* the level that is read */
    NOTE_RESULT,
    /* These have no words. */
    NOTE_CALL,
    NOTE_LOOP,
    NOTE_TURN,  /* the body of the innermost loop starts */
    NOTE_END,   /* of the innermost call or loop */
    NOTE_UNSET, /* a line reads a local variable, or a part of one, that has no value yet */
    NOTE_DISCARD,
    NOTE_NO_MORE /* the shader has passed MAX_NOTES */
} note_kind;

enum { MAX_WORDS_OF_NOTE = 16 };

/* One word of something that a line does. Words that were never written have no note. */
typedef struct shader_note {
    note_kind kind;
    const char *variable; /* such as "color" or "waves[2].direction"; or a function; or null */
    int word, word_count; /* within that scalar, vector or matrix */
    int rows;             /* of a variable */
    bool is_first;        /* of the notes of these words */
    bool is_engines; /* its line is in none of the files that shader_restore_source was given */
    word_type type;
    int line;
} shader_note;

#endif
