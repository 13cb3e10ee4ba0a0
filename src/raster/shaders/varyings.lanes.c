/* The fragment half's inputs, from the records of each fragment's three vertices. */
#include "base/maths.h"
#include "raster/shaders/kernels.h"

/* One vector of fragments, and the records of their triangles. */
typedef struct {
    vfloat word[3][MAX_RECORD_WORDS];
    vec2 pixel; /* its column, and its row as the shader counts them */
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

INLINE void gather_corner(vfloat *restrict words, const float *pool, vint addresses, int count) {
    if (all(int_equal(addresses, splat_int(addresses[0])))) {
        const unaligned_int *record = (const void *)(pool + 4 * (size_t)(uint32_t)addresses[0]);
        for (int word = 0; word < count; word += 4) {
            UNROLLED for (int i = 0; i < 4; i++) {
                words[word + i] = (vfloat)splat_int(record[word + i]);
            }
        }
        return;
    }
    lane_indices parked;
    park_indices(&parked, addresses);
    for (int word = 0; word < count; word += 4) {
        load_records(pool + word, parked.at, 4 * sizeof(float), words + word);
    }
}

INLINE void find_corners(fragment_corners *restrict to, const shader_draw *program,
                         const pixel_batch *batch, int vector, int word_count) {
    /* Spare lanes hold any address. */
    const vmask present = mask_of(first_lanes((size_t)(batch->fragment_count - vector * LANES)));
    const vec2 pixel = pixel_at(batch, vector);
    vec2 from_pixel[3];
    UNROLLED for (ptrdiff_t i = 0; i < 3; i++) {
        const vint addresses =
            load_int(batch->planes + batch->at[vector] + (PLANE_FLAT + i) * PLANE_SIZE);
        gather_corner(to->word[i], batch->pool,
                      choose_int(present, addresses, splat_int(addresses[0])), word_count);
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

INLINE vfloat weighted(const fragment_corners *at, int word, vec2 weight) {
    const vfloat first = at->word[0][word];
    return mad(weight.y, at->word[2][word] - first,
               mad(weight.x, at->word[1][word] - first, first));
}

/* A run of the plan's inputs that are read at one pixel of the block. The first are the language's
 * own and the unusual ones; the rest are smooth. */
typedef struct {
    block_side x, y;
    int first, first_smooth, end;
    bool has_centroid;
} input_group;

typedef struct {
    int group_count, word_count;
    input_group groups[16];
    struct {
        int input, word;
        float *lanes;
    } each[16 * (FIRST_VARYING + MAX_VARYING_WORDS)];
} input_list;

static const carried_word *carried_for(const shader_draw *program, int input) {
    const int word = program->word_of_input[input];
    return word ? &program->carried[word - RECORD_HEAD] : NULL;
}

static bool is_plainly_smooth(const shader_draw *program, int input) {
    const carried_word *carried = carried_for(program, input);
    return carried && carried->kind == VARYING_SMOOTH && !carried->is_centroid;
}

static void list_inputs(input_list *list, const shader_draw *program, const shader_plan *plan,
                        float *registers) {
    list->group_count = 0;
    list->word_count = RECORD_HEAD;
    for (int first = 0, end = 0; first < plan->input_count; first = end) {
        const plan_input *inputs = plan->inputs;
        while (end < plan->input_count && inputs[end].x == inputs[first].x &&
               inputs[end].y == inputs[first].y) {
            end++;
        }
        input_group group = {inputs[first].x, inputs[first].y, first, first, end, false};
        for (int i = first, last = end; i < end; i++) {
            const int input = inputs[i].word;
            const int place = is_plainly_smooth(program, input) ? --last : group.first_smooth++;
            list->each[place].input = input;
            list->each[place].word = program->word_of_input[input];
            list->each[place].lanes = register_at(registers, inputs[i].to);
            list->word_count = max_int(list->word_count, list->each[place].word + 1);
            group.has_centroid |=
                carried_for(program, input) && carried_for(program, input)->is_centroid;
        }
        list->groups[list->group_count++] = group;
    }
}

/* What is known of one vector at one pixel of its block. */
typedef struct {
    const fragment_corners *at;
    vec2 offset; /* as the shader counts */
    corner_weights centre, centroid;
} block_point;

static vfloat unusual_input(const shader_draw *program, const pixel_batch *batch, int vector,
                            const block_point *point, int input) {
    const fragment_corners *at = point->at;
    const shader_space *space = &program->space;
    const int word = program->word_of_input[input];
    switch (input) {
    case FRAGMENT_COORDINATE:
        return at->pixel.x + point->offset.x + 0.5f;
    case FRAGMENT_COORDINATE + 1:
        return at->pixel.y + point->offset.y + 0.5f;
    case FRAGMENT_COORDINATE + 2:
        return linear(weighted(at, word, point->centre.on_screen), space->depth_slope,
                      space->depth_at_zero);
    case FRAGMENT_COORDINATE + 3:
        return point->centre.inverse_w;
    case FRONT_FACING: {
        const vfloat area = space->is_mirrored ? -whole_area(at) : whole_area(at);
        return (vfloat)choose_int(less(area, splat(0)), splat_int(1), splat_int(0));
    }
    case PRIMITIVE_ID: {
        const vuint numbers = (vuint)load_int(batch->planes + batch->at[vector] +
                                              (ptrdiff_t)PLANE_NUMBER * PLANE_SIZE);
        return (vfloat)((numbers - program->first_number) % program->triangle_count);
    }
    default:
        break;
    }
    const carried_word *carried = carried_for(program, input);
    if (carried->kind == VARYING_FLAT) {
        return at->word[space->flat_is_last ? 2 : 0][word];
    }
    const corner_weights *weights = carried->is_centroid ? &point->centroid : &point->centre;
    return weighted(at, word,
                    carried->kind == VARYING_SMOOTH ? weights->smooth : weights->on_screen);
}

INLINE void fill_group(const shader_draw *program, const pixel_batch *batch, int vector,
                       const fragment_corners *at, const input_list *list,
                       const input_group *group) {
    const ptrdiff_t lane = (ptrdiff_t)vector * LANES;
    vec2 offset = {splat(0), splat(0)};
    vec2 on_screen = offset;
    vec3 area = read3(at->area);
    if (group->x != AT_OWN || group->y != AT_OWN) {
        offset = (vec2){offset_to(group->x, at->pixel.x), offset_to(group->y, at->pixel.y)};
        on_screen = (vec2){offset.x, program->space.has_rows_from_bottom ? -offset.y : offset.y};
        area = areas_at(at, on_screen);
    }
    if (group->first < group->first_smooth) {
        block_point point = {at, offset, weights_of(at, area, true), {.inverse_w = {0}}};
        point.centroid = group->has_centroid && batch->samples->count > 1
                             ? centroid_weights(at, batch, on_screen)
                             : point.centre;
        for (int i = group->first; i < group->first_smooth; i++) {
            store(list->each[i].lanes + lane,
                  unusual_input(program, batch, vector, &point, list->each[i].input));
        }
    }
    const vec2 weight = weights_of(at, area, false).smooth;
    for (int i = group->first_smooth; i < group->end; i++) {
        store(list->each[i].lanes + lane, weighted(at, list->each[i].word, weight));
    }
}

void interpolate_inputs(const shader_draw *program, const shader_plan *plan,
                        const pixel_batch *batch) {
    input_list list;
    list_inputs(&list, program, plan, batch->registers);
    for (int vector = 0; list.group_count > 0 && vector < batch->count; vector++) {
        fragment_corners at;
        find_corners(&at, program, batch, vector, list.word_count);
        for (int i = 0; i < list.group_count; i++) {
            fill_group(program, batch, vector, &at, &list, &list.groups[i]);
        }
    }
}
