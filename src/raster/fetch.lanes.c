/* The vertex kernel's inputs: model matrices and mesh attributes. */
#include "raster/geometry.h"

INLINE model_matrix node_matrix(const draw *call) {
    float3 columns[4];
    for (int i = 0; i < 4; i++) {
        columns[i] = to_float3(affine_column(&call->transform, i));
    }
    return (model_matrix){splat_matrix(columns), splat3(columns[3]),
                          splat_matrix(call->normal_basis), unit(splat3(call->normal_basis[1]))};
}

INLINE mat3 turn_columns(const mat3 *outer, const vec3 inner[3]) {
    return (mat3){turn(outer, inner[0]), turn(outer, inner[1]), turn(outer, inner[2])};
}

/* Godot turns normals by the instance's plain basis, not by its inverse transpose. */
INLINE model_matrix with_instance(const model_matrix *node, const vec3 columns[4]) {
    const mat3 normal_basis = turn_columns(&node->normal_basis, columns);
    return (model_matrix){turn_columns(&node->basis, columns),
                          turn_and_move(&node->basis, columns[3], node->translation), normal_basis,
                          unit(normal_basis.y)};
}

void place_instances(model_matrix *models, const draw *call, const instance_group *group,
                     uint32_t instance) {
    const model_matrix node = node_matrix(call);
    const instance_list *instances = call->geometry->instances;
    vec3 columns[4];
    if (group) {
        for (int lane = 0; lane < GROUP_SIZE; lane += LANES) {
            UNROLLED for (int i = 0; i < 4; i++) {
                columns[i] =
                    (vec3){load(&group->matrix[0][i][lane]), load(&group->matrix[1][i][lane]),
                           load(&group->matrix[2][i][lane])};
            }
            models[lane / LANES] = with_instance(&node, columns);
        }
    } else if (instances) {
        const affine transform = instance_transform(instances, instance);
        for (int i = 0; i < 4; i++) {
            columns[i] = splat3(to_float3(affine_column(&transform, i)));
        }
        models[0] = with_instance(&node, columns);
    } else {
        models[0] = node;
    }
}

INLINE void set_inputs(vertex_in *in, const draw *call, const vfloat values[VERTEX_ATTRIBUTES],
                       const model_matrix *model) {
    *in = (vertex_in){add(read3(values), splat3(call->mesh_offset)),
                      read3(values + 3),
                      {values[6], values[7]},
                      model};
}

static void fetch_patch(vertex_batch *restrict batch, const draw *call, const mesh_part *part,
                        const model_matrix *model, uint32_t first) {
    for (size_t i = 0; i < (size_t)batch->count; i++) {
        const patch_vertices at = patch_vertices_at(call->geometry, part, first + i * LANES);
        const vfloat values[] = {at.position.x, splat(0), at.position.y, splat(0),
                                 splat(1),      splat(0), at.uv.x,       at.uv.y};
        set_inputs(&batch->in[i], call, values, model);
    }
}

void fetch_vertices(vertex_batch *restrict batch, const draw *call, const mesh_part *part,
                    const model_matrix *models, uint32_t first) {
    if (!part->attributes) {
        fetch_patch(batch, call, part, models, first);
        return;
    }
    const size_t step = padded_to_lanes(part->vertex_count);
    const bool grouped = call->geometry->group_count > 0;
    for (uint32_t i = 0; i < (uint32_t)batch->count; i++) {
        const uint32_t vertex = first + i * LANES;
        vfloat values[VERTEX_ATTRIBUTES];
        UNROLLED for (size_t attribute = 0; attribute < VERTEX_ATTRIBUTES; attribute++) {
            const float *from = part->attributes + attribute * step;
            values[attribute] = grouped ? splat(from[vertex / GROUP_SIZE]) : load(from + vertex);
        }
        set_inputs(&batch->in[i], call, values, &models[grouped ? vertex % GROUP_SIZE / LANES : 0]);
    }
}

void shade_vertices_alone(const draw *call, vertex_span run, shaded_vertex *shaded, trace *notes) {
    model_matrix model;
    place_instances(&model, call, NULL, run.instance);
    vertex_batch batch = {.count = 1, .trace = notes};
    for (uint32_t done = 0; done < run.count; done += LANES) {
        const uint32_t lanes = run.count - done < LANES ? run.count - done : LANES;
        vfloat values[VERTEX_ATTRIBUTES] = {0};
        for (uint32_t lane = 0; lane < lanes; lane++) {
            const mesh_vertex vertex =
                mesh_vertex_at(call->geometry->shape, run.first + done + lane);
            for (int i = 0; i < VERTEX_ATTRIBUTES; i++) {
                values[i][lane] = vertex_attribute(&vertex, i);
            }
        }
        set_inputs(batch.in, call, values, &model);
        call->vertices(call->uniforms, &batch);
        for (uint32_t lane = 0; lane < lanes; lane++) {
            shaded[done + lane] = (shaded_vertex){lane_of(batch.out->world, (int)lane),
                                                  lane_of(batch.out->normal, (int)lane)};
        }
    }
}
