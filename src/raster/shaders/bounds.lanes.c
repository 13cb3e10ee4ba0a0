/* Culls a shader's clusters by running its vertex half on ranges, with a cluster in each lane. */
#include "raster/shaders/kernels.h"

typedef struct {
    float low, high;
} range;

/* Of the first `count` lanes. A NaN among them could come to anything. */
static range range_of(const float *lanes, uint32_t count) {
    vfloat low = splat(lanes[0]);
    vfloat high = low;
    unsigned are_numbers = ALL_LANES;
    for (uint32_t i = 0; i < count; i += LANES) {
        const vfloat value = choose(mask_of(first_lanes(count - i)), load(lanes + i), low);
        are_numbers &= mask_bits(at_most(value, splat(HUGE_VALF)));
        low = vmin(low, value);
        high = vmax(high, value);
    }
    UNROLLED for (int distance = LANES / 2; distance > 0; distance /= 2) {
        low = vmin(low, (vfloat)swap_lanes((vint)low, distance));
        high = vmax(high, (vfloat)swap_lanes((vint)high, distance));
    }
    return are_numbers == ALL_LANES ? (range){low[0], high[0]} : (range){-HUGE_VALF, HUGE_VALF};
}

static bool is_of_instance(const shader_draw *program, const plan_input *input) {
    return program->source_of_input[input->word] >= FROM_INSTANCE_MATRIX;
}

/* Widens a lane of the bounds plan's inputs to hold some of the cluster's vertices. With
 * `shares_mesh`, what is not an instance's is taken from the first lane. */
static void take_in(const cluster_source *source, uint32_t first, uint32_t count, bool shares_mesh,
                    float *registers, int lane) {
    const shader_draw *program = source->call->shader;
    const plan_input *bound = program->bounds->inputs;
    const plan_input *end = bound + program->bounds->input_count;
    float *fetched = register_at(registers, program->bounds->register_count);
    fetch_shader_inputs(fetched, source, first, count);
    for (int i = 0; i < program->vertices->input_count; i++) {
        const plan_input *input = &program->vertices->inputs[i];
        const bool is_known = shares_mesh && !is_of_instance(program, input);
        const range found =
            is_known ? (range){0} : range_of(register_at(fetched, input->to), count);
        for (; bound < end && bound->word <= input->word; bound++) {
            float *lanes = register_at(registers, bound->to);
            const float value = is_known ? lanes[0] : bound->is_high ? found.high : found.low;
            if (bound->word == input->word &&
                (first == 0 || (bound->is_high ? value > lanes[lane] : value < lanes[lane]))) {
                lanes[lane] = value;
            }
        }
    }
}

static void take_in_cluster(const cluster_source *source, float *registers, int lane) {
    const uint32_t count = cluster_vertex_count(source);
    /* Everything about a patch grows from its first vertex to its last. */
    if (!source->part->attributes) {
        take_in(source, 0, 1, false, registers, lane);
        take_in(source, count - 1, 1, false, registers, lane);
        return;
    }
    /* A draw's groups all have one mesh, whose first vertex brings each of their instances. */
    if (source->group && lane > 0) {
        take_in(source, 0, GROUP_SIZE, true, registers, lane);
        return;
    }
    for (uint32_t first = 0; first < count; first += REGISTER_LANES) {
        take_in(source, first, count - first < REGISTER_LANES ? count - first : REGISTER_LANES,
                false, registers, lane);
    }
}

unsigned shader_clusters_that_may_show(const pass *job, const cluster_source *sources, int count,
                                       float *registers) {
    const shader_draw *program = sources->call->shader;
    const shader_plan *bounds = program->bounds;
    /* An input that only the bounds read cannot move a vertex. */
    for (int i = 0; i < bounds->input_count; i++) {
        for (int lane = 0; lane < WIDEST_LANES; lane += LANES) {
            store(register_at(registers, bounds->inputs[i].to) + lane, splat(0));
        }
    }
    for (int lane = 0; lane < count; lane++) {
        take_in_cluster(&sources[lane], registers, lane);
    }
    run_shader(program, bounds, registers, count, NULL);
    output_lanes ends[2][4];
    for (int i = 0; i < 8; i++) {
        find_output(&ends[i / 4][i % 4], bounds, registers,
                    i / 4 * program->vertex_output_count + CLIP_POSITION + i % 4);
    }
    unsigned shown = 0;
    const float *pixels = program->space.pixels_per_clip;
    for (ptrdiff_t lane = 0; lane < count; lane++) {
        dvec3 corners[2];
        for (int end = 0; end < 2; end++) {
            const output_lanes *at = ends[end];
            corners[end] = to_dvec3((float3){at[0].lanes[lane * at[0].step] * pixels[0],
                                             at[1].lanes[lane * at[1].step] * pixels[1],
                                             at[3].lanes[lane * at[3].step]});
        }
        const extent clip = {{corners[0].x, fmin(corners[0].y, corners[1].y), corners[0].z},
                             {corners[1].x, fmax(corners[0].y, corners[1].y), corners[1].z}};
        shown |= (unsigned)clip_range_may_show(job, clip) << lane;
    }
    return shown;
}
