#include "base/budget.h"

bool budget_spend(memory_budget *budget, uint64_t bytes, failure *error) {
    const double gibibyte = 1 << 30;
    budget->spent += bytes;
    return budget->spent <= MAX_SCENE_MEMORY ||
           FAIL(error, TIDE_ERROR_LIMIT,
                "with this the scene needs %.2f GiB of memory, past the limit of %.0f GiB on the "
                "sum",
                (double)budget->spent / gibibyte, (double)MAX_SCENE_MEMORY / gibibyte);
}
