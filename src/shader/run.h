/* Runs a plan on a batch of lanes. */
#ifndef SHADER_RUN_H
#define SHADER_RUN_H

#include "shader/plan.h"
#include "simd/lanes.h"

#define run_plan PER_ISA(run_plan)

/* `registers` has room for the plan's, and its inputs are filled up to a whole vector. Lanes from
 * `lane_count` on may hold anything. False if a loop passed its limit; the outputs are then
 * arbitrary. */
bool run_plan(const shader_plan *plan, float *registers, int lane_count,
              const shader_textures *textures);

#endif
