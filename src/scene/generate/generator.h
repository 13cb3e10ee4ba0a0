/* Generators make meshes, textures and instances from a few numbers, so that a scene needs no
 * files. Each is seeded, and gives the same bits on every machine. */
#ifndef SCENE_GENERATE_GENERATOR_H
#define SCENE_GENERATE_GENERATOR_H

#include "base/maths.h"
#include "scene/read/reader.h"

typedef struct {
    const scene_object *object;  /* that the asset is for; its transform is known */
    const scene_object *subject; /* that the key `on` names; `object` without that key */
    const json_node *node;       /* the generator's settings */
    const void *settings;        /* as read */
    bool rehearsing;             /* a mesh generator then gives a mesh_stand_in */
} generator_call;

typedef struct {
    const char *name;
    asset_kind kind;
    const char *meaning;
    record_spec record;
    size_t settings_size;
    /* A new asset, or null with a failure recorded at the node. */
    const void *(*make)(const generator_call *call);
    /* Optional. For instances: the most that it will make. For a texture: its texels. For a mesh:
     * its endless_step. */
    double (*measure)(const void *settings);
    bool reads_subject; /* the result depends on the subject's mesh and on both transforms */
} generator;

/* Ends with null. */
extern const generator *const generators[];

/* Runs the one generator that is a key of the node, or shares what it made before. `others` are the
 * further keys that the node may have, which the caller reads; it may be null. */
const void *generate(const asset_site *site, asset_kind kind, const json_node *node,
                     const record_spec *others);

/* For `return made(call, asset)`: a null asset means that memory ran out. */
const void *made(const generator_call *call, const void *asset);

/* The same for a failure that is recorded, but not yet placed. */
const void *blamed(const json_node *node, const void *asset);

/* Checks the counts, and gives a mesh that has them but no arrays. */
const mesh *mesh_stand_in(const generator_call *call, uint64_t vertices, uint64_t triangles);

extern const generator plane_generator, box_generator, sphere_generator, cylinder_generator,
    blade_generator, cascade_generator, terrain_generator, endless_generator, scatter_generator,
    noise_generator, ground_generator, tuft_generator;

/* Rows that several tables have. */
#define SEED_FIELD(place)                                                                \
    {                                                                                    \
        "seed", FIELD_INTEGER, PARAM_HAS_DEFAULT, place, "Another gives another result", \
            .low = INT32_MIN, .high = INT32_MAX                                          \
    }
#define FLAT_FIELD(place)                                                   \
    {                                                                       \
        "flat", FIELD_BOOL, PARAM_HAS_DEFAULT, place,                       \
            .meaning = "Gives each triangle one normal, for a faceted look" \
    }
#define SIDE_FIELD(name, place, texels)                          \
    {                                                            \
        name, FIELD_INTEGER, PARAM_HAS_DEFAULT, place, "Texels", \
            .low = 1, .high = MAX_GENERATED_SIDE, .initial = {   \
                texels                                           \
            }                                                    \
    }

static inline double mix(double a, double b, double t) {
    return a + t * (b - a);
}

/* Rises smoothly from 0 at `low` to 1 at `high`. */
static inline double smooth_step(double low, double high, double x) {
    const double t = high > low ? clamp_double((x - low) / (high - low), 0, 1) : x >= high;
    return t * t * (3 - 2 * t);
}

#endif
