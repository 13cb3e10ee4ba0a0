/* A loaded scene: everything that decides a pixel, as it stands at `time`. Renderers only read it;
 * keyframes, floating and the endless sea are already applied to the values here. */
#ifndef SCENE_SCENE_H
#define SCENE_SCENE_H

#include "base/affine.h"
#include "scene/asset_table.h"
#include "scene/params.h"
#include "scene/tone.h"

/* As a colour picker shows it: not yet decoded. */
typedef struct {
    double r, g, b, a;
} scene_color;

typedef struct {
    dvec3 position, target, up;
    double fov_y, near, far;
} scene_camera;

typedef struct {
    bool present;
    int size;             /* texels a side */
    dvec3 center;         /* of the box that the map covers */
    double extent, depth; /* the box's side across the light and its length along it, metres */
    double bias;          /* metres toward the sun */
    double normal_bias;   /* texels along the normal */
} scene_shadow;

typedef struct {
    bool present;
    dvec3 direction; /* the way that light travels; of any length */
    scene_color color;
    double energy;
    scene_shadow shadow;
} scene_sun;

typedef struct {
    scene_color color;
    double energy; /* 0 when absent */
} scene_ambient;

typedef struct {
    bool present; /* it then replaces the background */
    scene_color zenith, horizon, ground;
    double falloff;
    bool reflected; /* by Godot's material */
} scene_sky;

enum { BIAS_LEVELS = 16 };

typedef struct {
    double low, high;             /* world Y of the mesh; equal when it is too flat for a table */
    float texels[BIAS_LEVELS][3]; /* (direction + 1) / 2, lowest level first */
    float errors[BIAS_LEVELS];    /* of each texel, where a port sums in 32-bit floats */
    affine transform;             /* under which it was measured */
} bias_table;

typedef struct {
    double fov_y; /* of the reflection; 0 is the camera's */
    bool half_size_refraction;
    /* The most that a lookup strays from its own place in the pictures, in clip space. Infinite if
     * that is not known. */
    double ripple;
} mirror_settings;

typedef struct scene_object {
    char *name; /* never null: "objects[2]" when the file gives none */
    const stage_schema *stage;
    const struct text_stage *text; /* an asset; null for a built-in stage */
    param_value *values;           /* one for each of stage->params, in that order */
    const mesh *mesh;
    const instance_list *instances;                         /* null: drawn once */
    const instance_data *instance_colors, *instance_custom; /* null: white, and zero */
    mirror_settings mirror;                                 /* for STAGE_MIRRORS */
    affine transform;
    /* Added to each vertex position, in 32-bit float, before the stage sees it. This is how an
     * endless sea follows the camera; otherwise it is zero. */
    float mesh_offset[3];
    bias_table bias; /* for STAGE_NEEDS_BIAS_TABLE */
    /* For a mesh from the endless generator, the step in which it may move; otherwise zero. */
    double endless_step;
} scene_object;

/* Where a scene came from. It never changes, and copies of the scene share it. */
typedef struct {
    asset_header header;
    const stage_catalogue *stages;
    char *path;      /* of the scene file; null for text from memory */
    char *directory; /* what paths are relative to; null where files are forbidden */
    char *document;  /* JSON */
    char **inputs;   /* every file that was read, the scene file first */
    size_t input_count;
    char *warned;         /* the warnings given so far, a line each; may be null */
    char *edits;          /* "key=value" for each scene_set so far, a line each; may be null */
    asset_table supplied; /* from memory */
    asset_table loaded;   /* by path, or by the text of the generator */
} scene_source;

struct scene_motion;

struct tide_scene {
    int width, height;
    int samples; /* a pixel: 2, 4 or 8 with multisampling; 1 or 0 without */
    double time;
    bool linear; /* false: color_space is "gamma" */
    scene_tone tone;
    scene_color background;
    scene_sky sky;
    scene_camera camera;
    scene_sun sun;
    scene_ambient ambient;
    scene_object *objects;
    int object_count;
    const struct scene_motion *motion; /* an asset; null if nothing moves */
    scene_source *source;              /* null in a scene that was put together by hand */
};
typedef struct tide_scene scene;

/* The value of the parameter of that name, or null if the object's stage has none. */
param_value *object_param(const scene_object *object, const char *name);
/* That of its parameter number `nth`, from 0, with that role; or null. */
param_value *object_role(const scene_object *object, param_role role, int nth);

/* A copy to edit, which shares the assets. Null when memory runs out. */
scene *scene_copy(const scene *original);
void scene_free(scene *world);
void scene_clear_objects(scene *world);

/* Gives the tables that are measured from meshes that share of the error of sums in 32-bit floats.
 */
void scene_vary_tables(scene *world, float size, uint32_t seed);

/* The first object of that name, or null. */
scene_object *scene_find_object(const scene *world, const char *name);

#endif
