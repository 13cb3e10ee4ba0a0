/* Newton's method finds the rest point that the vertex half moves over the asked place. It starts
 * from several, since under a loop there is more than one. */
#include "water/displaced_surface.h"

#include "base/maths.h"
#include "frame/inspect.h"
#include "scene/load.h"
#include "water/rest_points.h"

#include <stdlib.h>

enum {
    STARTS = 5,
    STENCIL = 5, /* a rest point, and its four neighbours for the slopes */
    POINTS_AT_ONCE = 64,
    MOST_TURNS = 40,
    MOST_VERTICES = POINTS_AT_ONCE * STARTS * STENCIL
};

static const int around[5][2] = {{0, 0}, {1, 0}, {-1, 0}, {0, 1}, {0, -1}};

/* Metres. A smaller stencil drowns in the rounding of floats. */
#define STENCIL_RADIUS 0.02
#define SAME_HEIGHT 2e-3

typedef struct {
    dvec3 best, trial; /* rest points, in the mesh's space */
    double miss;       /* metres between where `best` goes and the asked place */
    uint32_t triangle;
    bool is_done, is_solved, is_folded;
    ocean_sample sample;
} search;

/* Points that share a time and an instance. */
typedef struct {
    renderer *drawer;
    scene *world;
    int object, steps;
    uint32_t instance;
    affine model, to_mesh;
    double radius; /* the stencil's, in the mesh's space */
    int count;
    const double *points;
    search searches[POINTS_AT_ONCE * STARTS];
    mesh *rest_points;
    displaced_vertex moved[MOST_VERTICES];
} point_batch;

static uint32_t nearest_instance(const scene_object *object, const double point[2]) {
    uint32_t nearest = 0;
    double least = HUGE_VAL;
    for (uint32_t i = 0; object->instances && i < object->instances->count; i++) {
        const affine model = ocean_tile_model(object, i);
        const double away = fmax(fabs(model.m[0][3] - point[0]), fabs(model.m[2][3] - point[1]));
        nearest = away < least ? i : nearest;
        least = fmin(least, away);
    }
    return nearest;
}

static bool move_trials(point_batch *batch, int searches, failure *error) {
    scene_object *object = &batch->world->objects[batch->object];
    const mesh *shape = object->mesh;
    for (int i = 0; i < searches * STENCIL; i++) {
        search *one = &batch->searches[i / STENCIL];
        if (!one->is_done) {
            place_rest_point(shape, !object->text,
                             one->trial.x + around[i % STENCIL][0] * batch->radius,
                             one->trial.z + around[i % STENCIL][1] * batch->radius, &one->triangle,
                             batch->rest_points, (uint32_t)i);
        }
    }
    object->mesh = batch->rest_points;
    const vertex_run run = {batch->object, batch->instance, 0, (uint32_t)(searches * STENCIL)};
    const bool moved =
        renderer_displace(batch->drawer, batch->world, run, batch->moved, NULL, error);
    object->mesh = shape;
    return moved;
}

/* Takes the place that the trial went to, and chooses the next trial. */
static void advance(const point_batch *batch, search *one, const double point[2],
                    const displaced_vertex moved[STENCIL], int turn) {
    const dvec3 at = moved[0].position;
    const dvec3 off = {point[0] - at.x, 0, point[1] - at.z};
    const double miss = dvec3_length(off);
    if (batch->steps == UNTIL_SOLVED && !(miss < one->miss)) {
        one->trial = dvec3_scale(dvec3_add(one->best, one->trial), 0.5);
        return;
    }
    const dvec3 along_x =
        dvec3_scale(dvec3_sub(moved[1].position, moved[2].position), 0.5 / batch->radius);
    const dvec3 along_z =
        dvec3_scale(dvec3_sub(moved[3].position, moved[4].position), 0.5 / batch->radius);
    const double area = along_x.x * along_z.z - along_x.z * along_z.x;
    const double rest_area =
        batch->model.m[0][0] * batch->model.m[2][2] - batch->model.m[2][0] * batch->model.m[0][2];
    const dvec3 step = {(off.x * along_z.z - off.z * along_z.x) / area, 0,
                        (off.z * along_x.x - off.x * along_x.z) / area};
    one->best = one->trial;
    one->miss = miss;
    one->is_folded = !(area / rest_area > 0);
    one->sample = (ocean_sample){
        at.y, dvec3_unit(dvec3_scale(dvec3_cross(along_z, along_x), area < 0 ? -1 : 1)), false};
    if (batch->steps != UNTIL_SOLVED) {
        one->is_done = one->is_solved = turn == batch->steps;
        one->trial = dvec3_add(one->best, affine_direction(&batch->to_mesh, off));
        return;
    }
    /* What is left is smaller than the stencil, so the slopes finish the job. */
    const double rounding = 1e-6 * (fabs(at.x) + fabs(at.z));
    one->is_done = one->is_solved = miss <= 2e-4 + rounding;
    if (one->is_solved && dvec3_length(step) < batch->radius) {
        one->sample.height += step.x * along_x.y + step.z * along_z.y;
    }
    /* Near a sharp crest the step is far too long. */
    const double longest = 4 * miss * batch->radius / STENCIL_RADIUS;
    one->trial = dvec3_add(one->best, isfinite(dvec3_length(step))
                                          ? dvec3_scale(step, fmin(1, longest / dvec3_length(step)))
                                          : affine_direction(&batch->to_mesh, off));
}

static dvec3 rest_under(const point_batch *batch, const double point[2]) {
    const float *offset = batch->world->objects[batch->object].mesh_offset;
    const dvec3 rest =
        affine_point(&batch->to_mesh, (dvec3){point[0], batch->model.m[1][3], point[1]});
    return (dvec3){rest.x - (double)offset[0], 0, rest.z - (double)offset[2]};
}

/* The other starts lie as far from the first as the stage moves it. */
static bool start_searches(point_batch *batch, int starts, failure *error) {
    for (int i = 0; i < batch->count; i++) {
        batch->searches[i] =
            (search){.trial = rest_under(batch, &batch->points[3 * (size_t)i]), .miss = HUGE_VAL};
    }
    if (starts > 1 && !move_trials(batch, batch->count, error)) {
        return false;
    }
    for (int i = batch->count; i < batch->count * starts; i++) {
        const int point = i % batch->count;
        search *one = &batch->searches[i];
        *one = batch->searches[point];
        const dvec3 moved =
            affine_point(&batch->to_mesh, batch->moved[(size_t)point * STENCIL].position);
        const double reach = dvec3_length(dvec3_sub(moved, one->trial));
        const int *side = around[i / batch->count];
        one->trial.x += side[0] * (isfinite(reach) ? reach : 0);
        one->trial.z += side[1] * (isfinite(reach) ? reach : 0);
    }
    return true;
}

/* The highest that was found. If none was, the nearest miss stands in, as ambiguous. */
static ocean_sample choose_sample(const point_batch *batch, int point, int starts) {
    const search *chosen = &batch->searches[point];
    bool ambiguous = false;
    for (int start = 0; start < starts; start++) {
        const search *one = &batch->searches[start * batch->count + point];
        const double rise = one->sample.height - chosen->sample.height;
        const bool both = one->is_solved && chosen->is_solved;
        ambiguous |= (both && fabs(rise) > SAME_HEIGHT) || (one->is_solved && one->is_folded);
        if (both ? rise > SAME_HEIGHT : !chosen->is_solved && one->miss < chosen->miss) {
            chosen = one;
        }
    }
    ocean_sample sample = chosen->sample;
    sample.ambiguous = batch->steps == UNTIL_SOLVED && (ambiguous || !chosen->is_solved);
    return sample;
}

static bool solve_batch(point_batch *batch, ocean_sample *samples, failure *error) {
    const int starts = batch->steps == UNTIL_SOLVED ? STARTS : 1;
    batch->model = ocean_tile_model(&batch->world->objects[batch->object], batch->instance);
    batch->to_mesh = affine_inverse(&batch->model);
    batch->radius = STENCIL_RADIUS / dvec3_length(affine_column(&batch->model, 0));
    if (!start_searches(batch, starts, error)) {
        return false;
    }
    bool all_done = false;
    for (int turn = 0; turn < MOST_TURNS && !all_done; turn++) {
        if (!move_trials(batch, batch->count * starts, error)) {
            return false;
        }
        all_done = true;
        for (int i = 0; i < batch->count * starts; i++) {
            search *one = &batch->searches[i];
            if (!one->is_done) {
                advance(batch, one, &batch->points[3 * (size_t)(i % batch->count)],
                        &batch->moved[(size_t)i * STENCIL], turn);
            }
            all_done &= one->is_done;
        }
    }
    for (int i = 0; i < batch->count; i++) {
        samples[i] = choose_sample(batch, i, starts);
    }
    return true;
}

static bool solve_all(point_batch *batch, size_t count, const double *points, ocean_sample *samples,
                      failure *error) {
    const scene_object *object = &batch->world->objects[batch->object];
    for (size_t done = 0; done < count; done += (size_t)batch->count) {
        const double *first = batch->points = &points[3 * done];
        if (!scene_set_time(batch->world, first[2], error)) {
            return false;
        }
        batch->instance = nearest_instance(object, first);
        batch->count = 1;
        for (const double *next = first + 3;
             batch->count < POINTS_AT_ONCE && next < points + 3 * count && next[2] == first[2] &&
             nearest_instance(object, next) == batch->instance;
             next += 3) {
            batch->count++;
        }
        if (!solve_batch(batch, samples + done, error)) {
            return false;
        }
    }
    return true;
}

bool displaced_surface_at(renderer *drawer, scene *world, int object, int steps, size_t count,
                          const double *points, ocean_sample *samples, failure *error) {
    const scene_object *water = &world->objects[object];
    if (water->mesh->triangle_count == 0 || (water->instances && water->instances->count == 0)) {
        return FAIL(error, TIDE_ERROR_INPUT, "\"%s\" has no water height: it is empty",
                    water->name);
    }
    point_batch *batch = calloc(1, sizeof *batch);
    mesh *rest_points = mesh_create_with_extras(MOST_VERTICES, 0);
    bool solved = (batch && rest_points) || FAIL_MEMORY(error);
    if (solved) {
        rest_points->has_tangents = rest_points->has_colors = rest_points->has_second_uvs = true;
        batch->drawer = drawer;
        batch->world = world;
        batch->object = object;
        batch->steps = steps;
        batch->rest_points = rest_points;
        solved = solve_all(batch, count, points, samples, error);
    }
    asset_release(rest_points);
    free(batch);
    return solved;
}
