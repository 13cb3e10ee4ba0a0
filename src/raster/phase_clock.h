/* One thread's time in each phase of a pass. */
#ifndef RASTER_PHASE_CLOCK_H
#define RASTER_PHASE_CLOCK_H

#include "base/system.h"
#include "raster/statistics.h"

#include <stdbool.h>

typedef struct {
    bool timed;
    pass_phase phase;
    double since;
    double seconds[PHASE_COUNT];
} phase_clock;

/* After a time that belongs to no phase. */
static inline void start_phase(phase_clock *clock, pass_phase phase) {
    clock->phase = phase;
    clock->since = clock->timed ? system_seconds() : 0;
}

/* Returns the phase that it leaves. */
static inline pass_phase enter_phase(phase_clock *clock, pass_phase phase) {
    const pass_phase left = clock->phase;
    if (clock->timed) {
        const double now = system_seconds();
        clock->seconds[left] += now - clock->since;
        clock->since = now;
    }
    clock->phase = phase;
    return left;
}

#endif
