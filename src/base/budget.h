/* The limit on the memory that a whole scene asks for. */
#ifndef BASE_BUDGET_H
#define BASE_BUDGET_H

#include "base/failure.h"

/* In bytes: the sum over a scene's assets, and the pictures that its passes draw. */
#define MAX_SCENE_MEMORY (8ULL << 30)

typedef struct {
    uint64_t spent; /* bytes */
} memory_budget;

/* Called before the memory is allocated. Refuses a sum past MAX_SCENE_MEMORY. */
bool budget_spend(memory_budget *budget, uint64_t bytes, failure *error);

#endif
