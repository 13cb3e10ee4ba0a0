/* Times a shader's lines, as the listener of a plan that tells of them. */
#ifndef RASTER_SHADERS_LINE_CLOCK_H
#define RASTER_SHADERS_LINE_CLOCK_H

#include "base/system.h"

#include <stdatomic.h>
#include <stdint.h>

/* Summed over the threads. Each visit adds the cost of reading the clock once. */
typedef struct line_time {
    _Atomic uint64_t nanoseconds, visits;
} line_time;

/* For one run. It starts zeroed, but for `times`. */
typedef struct {
    line_time *times;   /* for each of the shader's lines */
    line_time *running; /* null between lines */
    double since;
} line_clock;

static inline void clock_line(void *listener, int line) {
    line_clock *clock = listener;
    if (clock->running) {
        const double seconds = system_seconds() - clock->since;
        clock->running->nanoseconds += (uint64_t)(seconds * 1e9 + 0.5);
        clock->running->visits++;
    }
    clock->running = line < 0 ? NULL : &clock->times[line];
    clock->since = system_seconds();
}

#endif
