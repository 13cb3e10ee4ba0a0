/* The fragment half's inputs, from the records of each fragment's three vertices.
 *
 * A batch goes through short loops whose branches are the same for every vector: one that finds the
 * weights, and one for each further four words of the records. */
#include "base/maths.h"
#include "raster/shaders/kernels.h"

#include <string.h>

enum { MAX_GROUPS = 16 };

/* One vector of fragments, and where their triangles are. */
typedef struct {
    vfloat word[3][4]; /* the start of each corner's record */
    vec2 pixel;        /* its column, and its row as the shader counts them */
    /* Twice the area that the pixel's centre makes with the edge opposite each corner, and how it
     * changes from one pixel to the next. */
    vfloat area[3];
    vec2 area_step[3];
} fragment_corners;

/* A point of the triangle's plane: the second and third corners' shares of it. */
typedef struct {
    vec2 smooth, on_screen;
    vfloat inverse_w;
} corner_weights;

/* Kahan's determinant: a thin triangle's areas are small differences of large products. */
INLINE vfloat cross_exactly(vec2 a, vec2 b) {
    const vfloat product = a.y * b.x;
    return mad(a.x, b.y, -product) + mad(-a.y, b.x, product);
}

/* The records of one vector's corners, counted in pairs of words, which an x86 address can scale.
 */
typedef struct {
    lane_indices of[3];
} corner_addresses;

/* Four words of one corner. `is_shared` says that all the lanes have one triangle. */
INLINE void gather_corner(vfloat words[4], const float *from, const lane_indices *pairs,
                          bool is_shared) {
    if (is_shared) {
        const unaligned_int *record = (const void *)(from + 2 * (size_t)pairs->at[0]);
        UNROLLED for (int i = 0; i < 4; i++) {
            words[i] = (vfloat)splat_int(record[i]);
        }
    } else {
        load_records(from, pairs->at, 2 * sizeof(float), words);
    }
}

INLINE void gather_words(vfloat words[3][4], const float *from, const corner_addresses *at,
                         bool is_shared) {
    UNROLLED for (int corner = 0; corner < 3; corner++) {
        gather_corner(words[corner], from, &at->of[corner], is_shared);
    }
}

/* Returns whether all the lanes have one triangle. */
INLINE bool find_addresses(corner_addresses *to, const pixel_batch *batch, int vector) {
    /* Spare lanes hold any address. */
    const vmask present = mask_of(first_lanes((size_t)(batch->fragment_count - vector * LANES)));
    vint differences = splat_int(0);
    UNROLLED for (ptrdiff_t i = 0; i < 3; i++) {
        const float *plane = batch->planes + batch->at[vector] + (PLANE_FLAT + i) * PLANE_SIZE;
        const vint first = splat_int(*(const unaligned_int *)plane);
        const vint addresses = choose_int(present, load_int(plane), first);
        park_indices(&to->of[i], shift_left(addresses, 1));
        differences |= addresses ^ first;
    }
    return all(int_equal(differences, splat_int(0)));
}

INLINE void find_corners(fragment_corners *restrict to, const shader_draw *program,
                         const pixel_batch *batch, int vector, const corner_addresses *addresses,
                         bool is_shared) {
    const vec2 pixel = pixel_at(batch, vector);
    gather_words(to->word, batch->pool, addresses, is_shared);
    vec2 from_pixel[3];
    UNROLLED for (int i = 0; i < 3; i++) {
        from_pixel[i] =
            (vec2){mad(to_float((vint)to->word[i][0]), splat(1.0f / SUBPIXELS), -pixel.x),
                   mad(to_float((vint)to->word[i][1]), splat(1.0f / SUBPIXELS), -pixel.y)};
    }
    UNROLLED for (int i = 0; i < 3; i++) {
        const vec2 a = from_pixel[(i + 1) % 3];
        const vec2 b = from_pixel[(i + 2) % 3];
        to->area[i] = cross_exactly(a, b);
        to->area_step[i] = (vec2){a.y - b.y, b.x - a.x};
    }
    const float last_row = (float)(batch->camera->height - 1);
    to->pixel = (vec2){pixel.x, program->space.has_rows_from_bottom ? last_row - pixel.y : pixel.y};
}

INLINE vec3 areas_at(const fragment_corners *at, vec2 offset) {
    vfloat area[3];
    UNROLLED for (int i = 0; i < 3; i++) {
        area[i] = mad(at->area_step[i].x, offset.x, mad(at->area_step[i].y, offset.y, at->area[i]));
    }
    return read3(area);
}

INLINE vfloat whole_area(const fragment_corners *at) {
    return cross_exactly(at->area_step[0], at->area_step[1]);
}

INLINE corner_weights weights_of(const fragment_corners *at, vec3 area, bool on_screen) {
    const vec3 near = multiply(area, (vec3){at->word[0][2], at->word[1][2], at->word[2][2]});
    const vfloat sum = near.x + near.y + near.z;
    const vfloat per_sum = 1.0f / sum;
    const vfloat per_area = on_screen ? 1.0f / whole_area(at) : sum;
    return (corner_weights){{near.y * per_sum, near.z * per_sum},
                            {area.y * per_area, area.z * per_area},
                            sum * per_area};
}

INLINE vmask is_covered_at(const fragment_corners *at, vec2 offset) {
    const vec3 area = scale(areas_at(at, offset), whole_area(at));
    return at_most(splat(0), vmin(area.x, vmin(area.y, area.z)));
}

/* The centre if every sample is covered, and otherwise the first that is. */
static corner_weights centroid_weights(const fragment_corners *at, const pixel_batch *batch,
                                       vec2 offset) {
    vec2 chosen = offset;
    vmask all_covered = mask_of(ALL_LANES);
    for (int sample = batch->samples->count - 1; sample >= 0; sample--) {
        const vec2 point = {offset.x + (float)batch->samples->at[sample][0] / SUBPIXELS,
                            offset.y + (float)batch->samples->at[sample][1] / SUBPIXELS};
        const vmask covered = is_covered_at(at, point);
        chosen = (vec2){choose(covered, point.x, chosen.x), choose(covered, point.y, chosen.y)};
        all_covered = both(all_covered, covered);
    }
    return weights_of(at,
                      areas_at(at, (vec2){choose(all_covered, offset.x, chosen.x),
                                          choose(all_covered, offset.y, chosen.y)}),
                      true);
}

INLINE vfloat offset_to(block_side side, vfloat coordinate) {
    const vfloat odd = to_float(to_int(clamp(coordinate, 0, MAX_VIEW_SIDE)) & 1);
    return side == AT_OWN     ? splat(0)
           : side == AT_OTHER ? linear(odd, -2, 1)
           : side == AT_EVEN  ? -odd
                              : 1.0f - odd;
}

INLINE vfloat weighted(vfloat words[3][4], int word, vec2 weight) {
    const vfloat first = words[0][word];
    return mad(weight.y, words[2][word] - first, mad(weight.x, words[1][word] - first, first));
}

/* The plan's inputs that are read at one pixel of the block. Each pointer is a register, or null.
 */
typedef struct {
    block_side x, y;
    float *provided[FIRST_VARYING];  /* by input word, but for the rare ones */
    float *smooth[MAX_RECORD_WORDS]; /* by record word */
    vec2 weight[BATCH_VECTORS];
} input_group;

typedef struct {
    const shader_draw *program;
    const pixel_batch *batch;
    int group_count, word_count;
    bool has_rare;
    float *flat[MAX_RECORD_WORDS];
    corner_addresses addresses[BATCH_VECTORS];
    input_group groups[MAX_GROUPS];
} interpolation;

static const carried_word *carried_for(const shader_draw *program, int input) {
    const int word = program->word_of_input[input];
    return word ? &program->carried[word - RECORD_HEAD] : NULL;
}

/* Those take a slower way. */
static bool is_rare(const shader_draw *program, const plan_input *input) {
    if (input->word < FIRST_VARYING) {
        return input->word == FRAGMENT_COORDINATE + 2 || input->word == PRIMITIVE_ID;
    }
    const carried_word *carried = carried_for(program, input->word);
    return carried->kind == VARYING_FLAT ? input->x != AT_OWN || input->y != AT_OWN
                                         : carried->kind != VARYING_SMOOTH || carried->is_centroid;
}

static void list_inputs(interpolation *job, const shader_plan *plan) {
    const shader_draw *program = job->program;
    const size_t record_pointers = shader_record_words(program) * sizeof(float *);
    input_group *group = NULL;
    job->group_count = job->word_count = 0;
    job->has_rare = false;
    memset(job->flat, 0, record_pointers);
    for (const plan_input *input = plan->inputs; input < plan->inputs + plan->input_count;
         input++) {
        if (is_rare(program, input)) {
            job->has_rare = true;
            continue;
        }
        if (!group || group->x != input->x || group->y != input->y) {
            group = &job->groups[job->group_count++];
            group->x = input->x;
            group->y = input->y;
            memset(group->provided, 0, sizeof group->provided);
            memset(group->smooth, 0, record_pointers);
        }
        const int word = program->word_of_input[input->word];
        float **place = input->word < FIRST_VARYING ? &group->provided[input->word]
                        : carried_for(program, input->word)->kind == VARYING_FLAT
                            ? &job->flat[word]
                            : &group->smooth[word];
        *place = register_at(job->batch->registers, input->to);
        job->word_count = max_int(job->word_count, word + 1);
    }
}

/* A pixel of the block, from the fragment's own. */
typedef struct {
    vec2 offset; /* as the shader counts */
    vec2 on_screen;
    vec3 area;
} block_point;

INLINE block_point point_at(const shader_draw *program, const fragment_corners *at, block_side x,
                            block_side y) {
    block_point point = {.area = read3(at->area)};
    if (x != AT_OWN || y != AT_OWN) {
        point.offset = (vec2){offset_to(x, at->pixel.x), offset_to(y, at->pixel.y)};
        point.on_screen = (vec2){
            point.offset.x, program->space.has_rows_from_bottom ? -point.offset.y : point.offset.y};
        point.area = areas_at(at, point.on_screen);
    }
    return point;
}

INLINE void fill_provided(const shader_draw *program, float *const *provided, ptrdiff_t lane,
                          const fragment_corners *at, const block_point *point) {
    if (provided[FRAGMENT_COORDINATE]) {
        store(provided[FRAGMENT_COORDINATE] + lane, at->pixel.x + point->offset.x + 0.5f);
    }
    if (provided[FRAGMENT_COORDINATE + 1]) {
        store(provided[FRAGMENT_COORDINATE + 1] + lane, at->pixel.y + point->offset.y + 0.5f);
    }
    if (provided[FRAGMENT_COORDINATE + 3]) {
        store(provided[FRAGMENT_COORDINATE + 3] + lane,
              weights_of(at, point->area, true).inverse_w);
    }
    if (provided[FRONT_FACING]) {
        const vfloat area = program->space.is_mirrored ? -whole_area(at) : whole_area(at);
        store_int(provided[FRONT_FACING] + lane,
                  choose_int(less(area, splat(0)), splat_int(1), splat_int(0)));
    }
}

/* From words `first` + `from` to `first` + 3 of the records. */
INLINE void fill_varyings(const interpolation *job, int vector, vfloat words[3][4], int first,
                          int from) {
    const ptrdiff_t lane = (ptrdiff_t)vector * LANES;
    for (const input_group *group = job->groups; group < job->groups + job->group_count; group++) {
        const vec2 weight = group->weight[vector];
        UNROLLED for (int i = from; i < 4; i++) {
            if (group->smooth[first + i]) {
                store(group->smooth[first + i] + lane, weighted(words, i, weight));
            }
        }
    }
    UNROLLED for (int i = from; i < 4; i++) {
        if (job->flat[first + i]) {
            store(job->flat[first + i] + lane,
                  job->program->space.flat_is_last ? words[2][i] : words[0][i]);
        }
    }
}

INLINE void fill_vectors(interpolation *restrict job, const int *vectors, int count,
                         bool are_shared) {
    const shader_draw *program = job->program;
    for (const int *vector = vectors; vector < vectors + count; vector++) {
        fragment_corners at;
        find_corners(&at, program, job->batch, *vector, &job->addresses[*vector], are_shared);
        for (input_group *group = job->groups; group < job->groups + job->group_count; group++) {
            const block_point point = point_at(program, &at, group->x, group->y);
            group->weight[*vector] = weights_of(&at, point.area, false).smooth;
            fill_provided(program, group->provided, (ptrdiff_t)*vector * LANES, &at, &point);
        }
        fill_varyings(job, *vector, at.word, 0, RECORD_HEAD);
    }
    for (int first = 4; first < job->word_count; first += 4) {
        const float *from = job->batch->pool + first;
        for (const int *vector = vectors; vector < vectors + count; vector++) {
            vfloat words[3][4];
            gather_words(words, from, &job->addresses[*vector], are_shared);
            fill_varyings(job, *vector, words, first, 0);
        }
    }
}

static vfloat rare_input(const interpolation *job, int vector, const fragment_corners *at,
                         const plan_input *input) {
    const shader_draw *program = job->program;
    const pixel_batch *batch = job->batch;
    const shader_space *space = &program->space;
    if (input->word == PRIMITIVE_ID) {
        const vuint numbers = (vuint)load_int(batch->planes + batch->at[vector] +
                                              (ptrdiff_t)PLANE_NUMBER * PLANE_SIZE);
        return (vfloat)((numbers - program->first_number) % program->triangle_count);
    }
    const int word = program->word_of_input[input->word];
    const carried_word *carried = carried_for(program, input->word);
    vfloat words[3][4];
    gather_words(words, batch->pool + word / 4 * (ptrdiff_t)4, &job->addresses[vector], false);
    if (carried->kind == VARYING_FLAT) {
        return words[space->flat_is_last ? 2 : 0][word % 4];
    }
    const block_point point = point_at(program, at, input->x, input->y);
    const corner_weights weights = carried->is_centroid && batch->samples->count > 1
                                       ? centroid_weights(at, batch, point.on_screen)
                                       : weights_of(at, point.area, true);
    const vfloat value = weighted(
        words, word % 4, carried->kind == VARYING_SMOOTH ? weights.smooth : weights.on_screen);
    return carried->output == CARRIES_NEARNESS
               ? linear(value, space->depth_slope, space->depth_at_zero)
               : value;
}

static NOINLINE void fill_rare_inputs(const interpolation *job, const shader_plan *plan) {
    for (int vector = 0; vector < job->batch->count; vector++) {
        fragment_corners at;
        find_corners(&at, job->program, job->batch, vector, &job->addresses[vector], false);
        for (const plan_input *input = plan->inputs; input < plan->inputs + plan->input_count;
             input++) {
            if (is_rare(job->program, input)) {
                store(register_at(job->batch->registers, input->to) + (ptrdiff_t)vector * LANES,
                      rare_input(job, vector, &at, input));
            }
        }
    }
}

void interpolate_inputs(const shader_draw *program, const shader_plan *plan,
                        const pixel_batch *batch) {
    if (plan->input_count == 0) {
        return;
    }
    interpolation job;
    job.program = program;
    job.batch = batch;
    list_inputs(&job, plan);
    int shared[BATCH_VECTORS];
    int mixed[BATCH_VECTORS];
    int shared_count = 0;
    for (int vector = 0; vector < batch->count; vector++) {
        shared[shared_count] = mixed[vector - shared_count] = vector;
        shared_count += find_addresses(&job.addresses[vector], batch, vector);
    }
    fill_vectors(&job, shared, shared_count, true);
    fill_vectors(&job, mixed, batch->count - shared_count, false);
    if (job.has_rare) {
        fill_rare_inputs(&job, plan);
    }
}
