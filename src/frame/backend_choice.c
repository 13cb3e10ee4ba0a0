#include "frame/backend.h"

#include "base/maths.h"
#include "simd/cpu.h"

#include <stdio.h>
#include <string.h>

/* The Makefile defines EACH_ISA, with the fastest first. */
#define DECLARE(isa) extern const backend backend_##isa;
#define ADDRESS(isa) &backend_##isa,
EACH_ISA(DECLARE)
static const backend *const built[] = {EACH_ISA(ADDRESS)};

const backend *backend_baseline(void) {
    return built[COUNT_OF(built) - 1];
}

const backend *backend_find(const char *name, failure *error) {
    char choices[64] = "auto";
    for (size_t i = 0; i < COUNT_OF(built); i++) {
        if (!cpu_runs(built[i]->name)) {
            continue;
        }
        if (strcmp(name, "auto") == 0 || strcmp(name, built[i]->name) == 0) {
            return built[i];
        }
        const size_t used = strlen(choices);
        (void)snprintf(choices + used, sizeof choices - used, ", %s", built[i]->name);
    }
    failure_set(error, TIDE_ERROR_ARGUMENT,
                "instruction set \"%s\" is not available; this CPU has: %s", name, choices);
    return NULL;
}

const stage *backend_stage(const backend *kernels, const stage_schema *schema) {
    const stage_catalogue *known = &backend_baseline()->catalogue;
    for (int i = 0; i < known->count; i++) {
        if (known->stages[i] == schema) {
            return kernels->stages[i];
        }
    }
    return NULL;
}
