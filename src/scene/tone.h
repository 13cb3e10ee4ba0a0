/* The tone curves of three.js and Godot, which take a frame's linear light into 0 to 1. */
#ifndef SCENE_TONE_H
#define SCENE_TONE_H

#include "base/affine.h"

#include <stdbool.h>

typedef enum {
    TONE_LINEAR,
    /* three.js's. */
    TONE_REINHARD,
    TONE_CINEON,
    TONE_ACES,
    TONE_AGX,
    TONE_NEUTRAL,
    /* Godot's. */

    TONE_GODOT_REINHARD,
    TONE_GODOT_FILMIC,
    TONE_GODOT_ACES,
    TONE_GODOT_AGX,
    TONE_CURVE_COUNT
} tone_curve;

/* As scene files spell them, in the same order, and then null. */
extern const char *const tone_curve_names[];

typedef struct {
    bool present;
    int curve; /* a tone_curve */
    double exposure;
    double white; /* the light that Godot's Reinhard, filmic and ACES curves take to 1 */
    /* True, as in Godot: the finished frame is mapped. False, as in three.js: each fragment is,
     * which leaves the background as it is. */
    bool whole_frame;
} scene_tone;

static inline bool is_godots_curve(int curve) {
    return curve >= TONE_GODOT_REINHARD;
}

/* Linear light in, and out; the result is not yet clamped. */
dvec3 tone_map(const scene_tone *tone, dvec3 light);

/* A colour matrix, row by row. */
static inline dvec3 mix_channels(const dvec3 rows[3], dvec3 light) {
    return (dvec3){dvec3_dot(rows[0], light), dvec3_dot(rows[1], light), dvec3_dot(rows[2], light)};
}

extern const dvec3 srgb_to_rec2020[3];

#endif
