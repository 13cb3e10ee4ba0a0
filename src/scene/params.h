/* The shape of a stage's parameter table, and of the values that a scene gives it. */
#ifndef SCENE_PARAMS_H
#define SCENE_PARAMS_H

#include "scene/assets.h"
#include "scene/textures/sampling.h"

typedef enum {
    PARAM_NUMBER,
    PARAM_BOOL,
    PARAM_VEC2,
    PARAM_VEC3,
    PARAM_COLOR,         /* RGBA as a colour picker shows it: not yet decoded */
    PARAM_TEXTURE,       /* data: never decoded */
    PARAM_COLOR_TEXTURE, /* decoded from sRGB in a linear scene */
    PARAM_GERSTNER_WAVES,
    PARAM_SINE_WAVES
} param_type;

typedef enum {
    PARAM_HAS_DEFAULT,
    PARAM_REQUIRED,
    PARAM_OPTIONAL /* leaving it out has a meaning of its own */
} param_presence;

/* What a parameter means to the rest of the program, which knows none by name. */
typedef enum {
    ROLE_NONE,
    ROLE_MIRROR_FOV, /* these three fill the object's mirror_settings */
    ROLE_MIRROR_HALF_SIZE,
    ROLE_MIRROR_RIPPLE,
    ROLE_PLAYER_POSITION, /* keyframes move it */
    ROLE_CYCLE_RATE,      /* the picture repeats whenever (time + offset) rate grows by 1 */
    ROLE_TIME_OFFSET,
    ROLE_WAVE_GRAVITY,   /* without one, Gerstner waves take the Earth's */
    ROLE_WAVE_NORMALIZE, /* scales the steepnesses down to a sum of 1 */
    ROLE_NOISE_TEXTURE,  /* a STAGE_NOISE_SURFACE has two of each of these three */
    ROLE_NOISE_SPEED,
    ROLE_NOISE_OFFSET,
    ROLE_NOISE_POWER, /* and one of each of these */
    ROLE_NOISE_HEIGHT,
    ROLE_NOISE_TILE
} param_role;

typedef struct {
    const char *name;
    param_type type;
    param_presence presence;
    double initial[4]; /* the default */
    double low, high;  /* the inclusive range of a number, or of each part of a vector */
    const char *meaning;
    size_t uniform_offset; /* where the stage wants the value */
    param_role role;
    /* Only a user's shader has these. A list is flat, and of PARAM_NUMBER, PARAM_BOOL or
     * PARAM_COLOR: a vec4, a matrix column by column, or an array. */
    int variable;               /* its place among the program's */
    int length;                 /* 0 unless it is a list */
    bool is_whole;              /* an integer */
    const double *initial_list; /* in place of `initial`, for more than four numbers */
} param_spec;

/* How many numbers hold its value: four a colour, and none for a texture or waves. */
int param_number_count(const param_spec *param);
const double *param_initial(const param_spec *param);

enum { MAX_WAVES = 64 };

typedef struct {
    double direction[2]; /* X and Z: not zero, but of any length */
    double wavelength;
    double steepness;        /* Gerstner waves only */
    double amplitude, speed; /* sine waves only */
} wave;

typedef struct {
    bool given;       /* false: the default, or absent */
    double number[4]; /* a number, a bool as 0 or 1, a vector or a colour */
    double *list;     /* in their place if there are more than four; owned by the scene */
    const texture *texture;
    texture_filter filter;
    texture_wrap wrap;
    bool srgb;           /* a shader's texture is decoded in a linear scene */
    bool is_srgb_format; /* and this one in a gamma scene too */
    wave *waves;         /* owned by the scene */
    int wave_count;
} param_value;

#define PARAM_NUMBERS(value) ((value)->list ? (value)->list : (value)->number)

/* What the loader and the frame need to know about a stage. */
enum {
    STAGE_NEEDS_UVS = 1 << 0, /* always; a PARAM_COLOR_TEXTURE that is given needs them too */
    STAGE_NEEDS_NORMALS = 1 << 1,
    STAGE_NEEDS_BIAS_TABLE = 1 << 2,
    STAGE_TWO_SIDED = 1 << 3,
    STAGE_BLENDED = 1 << 4,
    STAGE_READS_SCREEN = 1 << 5, /* the colour or depth of the opaque objects */
    STAGE_MIRRORS = 1 << 6,      /* it reads a reflection in the level plane through its origin */
    /* Things may float on it: its surface is the sum of its waves, or the product of two noises. */
    STAGE_WAVE_SURFACE = 1 << 7,
    STAGE_NOISE_SURFACE = 1 << 8,
    STAGE_NEEDS_TANGENTS = 1 << 9
};

struct scene_object;

typedef struct {
    const char *name;
    const char *summary;
    unsigned traits;
    const param_spec *params;
    int param_count;
    /* Optional. Refuses values that are senseless together, with a message that starts with the
     * parameter's name, and warns of those that a port may draw otherwise. */
    bool (*validate)(const struct scene_object *object, const warning_sink *warnings,
                     failure *error);
    /* Optional. Warning number `index` of those about maths that the original leaves undefined for
     * this object; null past the last. */
    const char *(*undefined_maths)(const struct scene_object *object, int index);
} stage_schema;

/* It needs pictures of the other objects. */
static inline bool is_reader(const stage_schema *stage) {
    return stage->traits & (STAGE_READS_SCREEN | STAGE_MIRRORS);
}

/* The place of the parameter of that name, or -1. */
int stage_find_param(const stage_schema *stage, const char *name);

/* The stages that a scene may name. The loader is handed this, and so depends on none of them. */
typedef struct {
    const stage_schema *const *stages;
    int count;
} stage_catalogue;

#endif
