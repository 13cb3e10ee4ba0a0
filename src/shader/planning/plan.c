#include "shader/planning/planning.h"

typedef struct {
    planning plan;
    shader_plan *result;
} plan_job;

static void make_plan(void *argument) {
    plan_job *job = argument;
    specialise(&job->plan);
    expand_derivatives(&job->plan);
    if (job->plan.request->is_ranged) {
        bound_outputs(&job->plan);
    }
    fuse_steps(&job->plan);
    const demand needs = find_demand(&job->plan);
    job->result = assemble(&job->plan, &needs);
}

shader_plan *shader_plan_create(const shader *program, const plan_request *request,
                                failure *error) {
    workspace work = {0};
    plan_job job = {.plan = {.work = &work,
                             .program = program,
                             .request = request,
                             .output_count = program->interface.output_words[request->half]}};
    (void)workspace_run(&work, make_plan, &job, error);
    workspace_free(&work);
    return job.result;
}
