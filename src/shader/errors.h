/* How a plan strays from the exact results, as a correct GPU may. All zero is exact. */
#ifndef SHADER_ERRORS_H
#define SHADER_ERRORS_H

#include <stdbool.h>
#include <stdint.h>

/* What comes of an argument for which the language defines no result, of a variable that was never
 * written, and of a derivative that only part of a 2x2 block reaches. */
typedef enum {
    UNDEFINED_AS_REFERENCE,
    UNDEFINED_AS_NAN,
    UNDEFINED_AS_ZERO,
    UNDEFINED_AS_OTHER /* the result for the argument's size; 1 where there is no argument */
} undefined_result;

typedef struct {
    float size; /* -1 to 1 of each operation's legal error */
    /* 0: only division and the elementary functions err, and all by the same share. Otherwise every
     * operation errs by a share that follows from the seed and its result, so that equal values err
     * alike in every lane and at every call. Exact sums and products stay exact. */
    uint32_t seed;
    bool opposes_cosine; /* without a seed, cos errs the other way from sin */
    bool spares_sums;    /* with a seed, sums and products are exact all the same */
    bool rounds_turns;   /* an angle is first made a float32 count of turns, as on most hardware */
    bool has_halves;     /* mediump and lowp results are rounded to half floats */
    undefined_result undefined;
    bool spares_derivatives;    /* from being undefined */
    bool has_other_derivatives; /* plain dFdx is coarse, and lookups' steps are fine */
    bool flips_dfdy;            /* not legal, but a port's mistake */
    /* If set, only this shader errs, and only on its lines from `first_line` up to `end_line`. */
    const struct shader *only_in;
    int first_line, end_line;
} shader_errors;

static inline bool has_errors(const shader_errors *errors) {
    return errors->size != 0 || errors->has_halves || errors->undefined != UNDEFINED_AS_REFERENCE ||
           errors->has_other_derivatives || errors->flips_dfdy;
}

#endif
