/* The passes that make a plan, in their order. Each takes about linear time. */
#ifndef SHADER_PLANNING_PLANNING_H
#define SHADER_PLANNING_PLANNING_H

#include "shader/plan.h"
#include "shader/program/builder.h"
#include "shader/program/program.h"

typedef struct {
    workspace *work;
    const shader *program;
    const plan_request *request;
    operation_list list; /* as the last pass left it */
    value_id *outputs;   /* NO_VALUE for those that are not wanted */
    int output_count;
} planning;

/* Puts the uniforms in, folds what follows, and unrolls the loops whose turns are then known. */
void specialise(planning *plan);

/* Like emit, for a formula. It takes the short ways that constant operands open. */
value_id emit_simplified(builder *build, opcode code, const value_id *operands, int count);

bool first_two_commute(opcode code);

/* emit_simplified with a GPU's errors. where_defined is the part of it for undefined arguments. */
value_id emit_with_errors(builder *build, const shader_errors *errors, opcode code,
                          const value_id *operands, int count);
value_id where_defined(builder *build, const shader_errors *errors, opcode code, const value_id *x,
                       value_id result);
/* A coordinate of a lookup. */
value_id emit_stray_place(builder *build, const shader_errors *errors, value_id place);
value_id emit_undefined(builder *build, const shader_errors *errors);
value_id as_half(builder *build, value_id x);

/* Drops what no output needs, and turns each derivative into a difference between copies of the
 * operations that feed it, made for other pixels of the block. */
void expand_derivatives(planning *plan);

/* For a request with ranges: replaces the outputs by their bounds. */
void bound_outputs(planning *plan);

/* Above an input's word are 4 x + y, each a block_side, and whether it is an upper bound. */
enum { INPUT_SIDE_SHIFT = 16, INPUT_IS_HIGH = 1 << 20 };

void fuse_steps(planning *plan);

/* Operations that nothing needs unless `condition` is `needs` in some lane. */
typedef struct {
    value_id first, end;
    value_id condition;
    bool needs;
} skippable_run;

typedef struct {
    bool *is_live;
    skippable_run *runs; /* they nest, and are sorted by where they start, the outer first */
    int run_count;
} demand;

demand find_demand(const planning *plan);

/* Whether the interpreter has anything to do for it. */
static inline bool takes_step(opcode code) {
    return code != OP_NOTHING && code != OP_CONSTANT && code != OP_INPUT && code != OP_CHANNEL;
}

/* Gives out registers and writes the steps. */
shader_plan *assemble(const planning *plan, const demand *needs);

#endif
