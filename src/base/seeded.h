#ifndef BASE_SEEDED_H
#define BASE_SEEDED_H

#include <stdint.h>

/* A random number from -1 to 1. */
static inline float next_amount(uint32_t *state) {
    *state = *state * 747796405U + 2891336453U;
    const uint32_t mixed = (*state >> ((*state >> 28) + 4) ^ *state) * 277803737U;
    return (float)((mixed >> 22 ^ mixed) >> 8) * 0x1p-23f - 1;
}

#endif
