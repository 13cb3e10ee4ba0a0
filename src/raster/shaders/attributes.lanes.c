/* The vertex half's inputs: the mesh's attributes, and each instance's data. */
#include "raster/shaders/kernels.h"

#include <string.h>

/* The register that wants each source, or null. */
typedef struct {
    float *lanes[VERTEX_SOURCE_COUNT];
} input_registers;

INLINE void put(const input_registers *to, int source, uint32_t lane, vfloat value) {
    if (to->lanes[source]) {
        store(to->lanes[source] + lane, value);
    }
}

static bool wants_any(const input_registers *to, int first, int count) {
    bool wanted = false;
    for (int i = first; i < first + count; i++) {
        wanted |= to->lanes[i] != NULL;
    }
    return wanted;
}

static void fetch_patch(const input_registers *to, const cluster_source *source, uint32_t first,
                        uint32_t count) {
    const draw *call = source->call;
    const int32_t columns = (int32_t)call->geometry->shape->plane.columns;
    for (uint32_t lane = 0; lane < count; lane += LANES) {
        const patch_vertices at = patch_vertices_at(call->geometry, source->part, first + lane);
        put(to, FROM_POSITION, lane, at.position.x + call->mesh_offset.x);
        put(to, FROM_POSITION + 2, lane, at.position.y + call->mesh_offset.z);
        put(to, FROM_UV, lane, at.uv.x);
        put(to, FROM_UV + 1, lane, at.uv.y);
        put(to, FROM_VERTEX_ID, lane, (vfloat)(to_int(at.cell.y) * columns + to_int(at.cell.x)));
    }
}

INLINE vfloat stored_attribute(const cluster_source *source, int attribute, uint32_t vertex) {
    const mesh_part *part = source->part;
    const float *from = part->attributes + (size_t)attribute * padded_to_lanes(part->vertex_count);
    return source->group ? (vfloat)splat_int(*(const unaligned_int *)&from[vertex / GROUP_SIZE])
                         : load(from + vertex);
}

static void fetch_stored(const input_registers *to, const cluster_source *source, uint32_t first,
                         uint32_t count) {
    const float3 offset = source->call->mesh_offset;
    const float offsets[3] = {offset.x, offset.y, offset.z};
    for (int attribute = 0; attribute <= FROM_VERTEX_ID; attribute++) {
        for (uint32_t lane = 0; to->lanes[attribute] && lane < count; lane += LANES) {
            const vfloat value = stored_attribute(source, attribute, first + lane);
            store(to->lanes[attribute] + lane, attribute < 3 ? value + offsets[attribute] : value);
        }
    }
}

/* The second UV is read as the end of four words, so that nothing past the array is. */
static void fetch_extras(const input_registers *to, const cluster_source *source, uint32_t first,
                         uint32_t count) {
    static const int starts[] = {FROM_TANGENT, FROM_COLOR, FROM_SECOND_UV - 2};
    const float *extras = (const float *)source->call->geometry->shape->extras;
    for (int run = 0; run < 3; run++) {
        const int skipped = run == 2 ? 2 : 0;
        const bool wanted = wants_any(to, starts[run] + skipped, 4 - skipped);
        for (uint32_t lane = 0; wanted && lane < count; lane += LANES) {
            lane_indices vertices;
            vfloat fields[4];
            park_indices(&vertices, (vint)stored_attribute(source, FROM_VERTEX_ID, first + lane));
            load_records(extras + (starts[run] - FROM_TANGENT), vertices.at, sizeof(mesh_extras),
                         fields);
            for (int i = skipped; i < 4; i++) {
                put(to, starts[run] + i, lane, fields[i]);
            }
        }
    }
}

/* One word of each lane's instance, which is the same for each of the cluster's vertices. */
static void gather_instance_word(const cluster_source *source, int word, float *lanes) {
    const shader_draw *program = source->call->shader;
    const instance_list *instances = source->call->geometry->instances;
    for (int lane = 0; lane < GROUP_SIZE; lane++) {
        const uint32_t instance = source->group ? source->group->instance[lane] : source->instance;
        const void *from = &instance;
        if (word < FROM_INSTANCE_COLOR) {
            const int entry = word - FROM_INSTANCE_MATRIX;
            from = &instances->matrices[instance][entry / 4][entry % 4];
        } else if (word < FROM_INSTANCE_CUSTOM) {
            from = &program->instance_colors->values[instance][word - FROM_INSTANCE_COLOR];
        } else if (word < FROM_INSTANCE_ID) {
            from = &program->instance_custom->values[instance][word - FROM_INSTANCE_CUSTOM];
        }
        memcpy(lanes + lane, from, sizeof *lanes);
    }
}

static void fetch_instances(const input_registers *to, const cluster_source *source,
                            uint32_t count) {
    for (int word = FROM_INSTANCE_MATRIX; word < VERTEX_SOURCE_COUNT; word++) {
        if (!to->lanes[word]) {
            continue;
        }
        float gathered[GROUP_SIZE];
        const float *lanes = gathered;
        const int entry = word - FROM_INSTANCE_MATRIX;
        if (source->group && word < FROM_INSTANCE_COLOR) {
            lanes = source->group->matrix[entry / 4][entry % 4];
        } else {
            gather_instance_word(source, word, gathered);
        }
        for (uint32_t lane = 0; lane < count; lane += LANES) {
            store(to->lanes[word] + lane, load(lanes + lane % GROUP_SIZE));
        }
    }
}

void fetch_shader_inputs(float *registers, const cluster_source *source, uint32_t first,
                         uint32_t count) {
    const shader_draw *program = source->call->shader;
    const plan_input *inputs = program->vertices->inputs;
    const int input_count = program->vertices->input_count;
    input_registers to = {0};
    for (int i = 0; i < input_count; i++) {
        to.lanes[program->source_of_input[inputs[i].word]] = register_at(registers, inputs[i].to);
    }
    if (source->part->attributes) {
        fetch_stored(&to, source, first, count);
        fetch_extras(&to, source, first, count);
    } else {
        fetch_patch(&to, source, first, count);
    }
    fetch_instances(&to, source, count);
    /* Two attributes may have one source. */
    for (int i = 0; i < input_count; i++) {
        const float *filled = to.lanes[program->source_of_input[inputs[i].word]];
        float *own = register_at(registers, inputs[i].to);
        if (own != filled) {
            memcpy(own, filled, padded_to_lanes(count) * sizeof *own);
        }
    }
}
