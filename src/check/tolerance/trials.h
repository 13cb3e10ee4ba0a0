/* Trials: the small errors that remain once a GPU's choices are known, each pushed to its limit. */
#ifndef CHECK_TOLERANCE_TRIALS_H
#define CHECK_TOLERANCE_TRIALS_H

#include "check/tolerance/gpu_model.h"

/* Amounts run from -1 to 1 of what that cause may do. */
typedef struct {
    excuse reason;
    unsigned needs; /* features of the scene, without any of which it changes nothing */
    shader_errors arithmetic;
    float position[2], texel[2], mip_texel[2];
    float value, stored, alpha, time, depth, mip_level, tap_reach, coverage;
    int coverage_turn;    /* in eighths of the samples */
    uint32_t seed;        /* not 0: each vertex and object errs in its own way */
    float size;           /* of those errors */
    bool has_byte_target; /* on any GPU, since its errors can hide that it has one */
    bool slips_a_level;   /* where a GPU filters to 8 bits, `value` is a whole level */
    bool sums_tables;     /* a bias table was measured in 32-bit floats */
    bool by_twins; /* built-in stages are drawn as shaders, so that they have those errors too */
    /* On a coarse grid, level edges often run through a whole row of pixels' centres. */
    bool fills_bottom_edges;
} trial;

/* The first trials each model one cause. The rest draw every cause at random. */
enum { EDGE_TRIALS = 4, SINGLE_CAUSE_TRIALS = 51, ALL_TRIALS = 273 };
/* Twins take longer to compile than most checks do, so a few of the rest do without. */
enum { TRIALS_BEFORE_TWINS = 3 };

trial trial_at(int index, unsigned features);
/* All causes at once, with errors large enough to give every hash new values. */
trial trial_of_hashes(int index, unsigned features);
/* Takes out most of the errors in what a lookup gives, and leaves those in where it reads. */
void trial_spare_lookups(trial *errors);

static inline bool trial_applies(const trial *errors, unsigned features) {
    return errors->needs == 0 || (errors->needs & features) != 0;
}

/* The seconds by which a port that keeps time in float32 may be off. */
double time_error(const scene *world);

void trial_vary(const trial *errors, const scene *world, tide_gpu gpu, variation *varied);

#endif
