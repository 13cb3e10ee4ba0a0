/* Meshes and instances, sent to the GPU as a buffer for each attribute that a shader reads. */
#include "port.h"

#include <string.h>

/* Godot keeps a normal as two 16-bit octahedral coordinates, and the waterfall magnifies the loss.
 * A port that is fed by `tidemark export` can skip this. */
static void store_as_godot(float normal[3]) {
    const float sum = fabsf(normal[0]) + fabsf(normal[1]) + fabsf(normal[2]);
    const float flat[2] = {normal[0] / sum, normal[1] / sum};
    for (int i = 0; i < 2; i++) {
        const float folded = (1 - fabsf(flat[1 - i])) * (flat[i] < 0 ? -1.0f : 1.0f);
        const float stored = truncf(UINT16_MAX * ((normal[2] < 0 ? folded : flat[i]) / 2 + 0.5f));
        normal[i] = stored / UINT16_MAX * 2 - 1;
    }
    normal[2] = 1 - fabsf(normal[0]) - fabsf(normal[1]);
    for (int i = 0; i < 2; i++) {
        normal[i] -= copysignf(fmaxf(-normal[2], 0), normal[i]);
    }
}

/* Maps a new buffer, so that a large mesh is never held twice. */
static void *begin_buffer(GLuint *buffer, size_t size) {
    glCreateBuffers(1, buffer);
    glNamedBufferStorage(*buffer, (GLsizeiptr)(size ? size : 1), NULL, GL_MAP_WRITE_BIT);
    void *contents = glMapNamedBuffer(*buffer, GL_WRITE_ONLY);
    if (!contents) {
        die("the driver has no room for a buffer of %zu bytes", size);
    }
    return contents;
}

static bool is_of_instances(engine_input input) {
    return input >= ENGINE_INSTANCE_MATRIX;
}

static size_t floats_in(engine_input input) {
    static const size_t counts[ENGINE_INPUT_COUNT] = {[ENGINE_POSITION] = 3,
                                                      [ENGINE_NORMAL] = 3,
                                                      [ENGINE_UV] = 2,
                                                      [ENGINE_SECOND_UV] = 2,
                                                      [ENGINE_INSTANCE_MATRIX] = 16};
    return counts[input] ? counts[input] : 4;
}

static void instance_attribute(const scene_object *object, engine_input input, uint32_t index,
                               float *to) {
    const bool is_color = input == ENGINE_INSTANCE_COLOR;
    const instance_data *data = is_color ? object->instance_colors : object->instance_custom;
    for (size_t i = 0; i < floats_in(input); i++) {
        if (input != ENGINE_INSTANCE_MATRIX) {
            to[i] = data ? data->values[index][i] : (float)is_color;
        } else if (object->instances && i % 4 < 3) {
            to[i] = object->instances->matrices[index][i % 4][i / 4];
        } else {
            to[i] = (float)(i % 4 == i / 4);
        }
    }
}

static void vertex_attribute(const gpu_object *drawn, engine_input input, uint32_t index,
                             float *to) {
    const scene_object *object = drawn->object;
    mesh_vertex vertex = mesh_vertex_at(object->mesh, index);
    const mesh_extras extras = mesh_extras_at(object->mesh, index);
    for (int axis = 0; axis < 3; axis++) {
        vertex.position[axis] += object->mesh_offset[axis];
    }
    if (drawn->is_twin && object->stage->traits & STAGE_NEEDS_BIAS_TABLE) {
        store_as_godot(vertex.normal);
    }
    const float *const parts[] = {[ENGINE_POSITION] = vertex.position,
                                  [ENGINE_NORMAL] = vertex.normal,
                                  [ENGINE_UV] = vertex.uv,
                                  [ENGINE_SECOND_UV] = extras.second_uv,
                                  [ENGINE_TANGENT] = extras.tangent,
                                  [ENGINE_COLOR] = extras.color};
    memcpy(to, parts[input], floats_in(input) * sizeof *to);
}

static GLuint attribute_buffer(gpu_object *drawn, engine_input input) {
    const scene_object *object = drawn->object;
    GLuint *buffer = &drawn->attributes[input];
    if (*buffer) {
        return *buffer;
    }
    const uint32_t instances = object->instances ? object->instances->count : 1;
    const uint32_t count = is_of_instances(input) ? instances : object->mesh->vertex_count;
    float *to = begin_buffer(buffer, count * floats_in(input) * sizeof *to);
    for (uint32_t i = 0; i < count; i++, to += floats_in(input)) {
        if (is_of_instances(input)) {
            instance_attribute(object, input, i, to);
        } else {
            vertex_attribute(drawn, input, i, to);
        }
    }
    glUnmapNamedBuffer(*buffer);
    return *buffer;
}

static GLuint index_buffer(gpu_object *drawn) {
    const mesh *shape = drawn->object->mesh;
    if (!drawn->indices) {
        uint32_t(*to)[3] = begin_buffer(&drawn->indices, shape->triangle_count * sizeof *to);
        for (uint32_t i = 0; i < shape->triangle_count; i++) {
            mesh_triangle_at(shape, i, to[i]);
        }
        glUnmapNamedBuffer(drawn->indices);
    }
    return drawn->indices;
}

static void add_attribute(GLuint array, gpu_object *drawn, engine_input input, GLuint location,
                          int columns) {
    const size_t floats = floats_in(input);
    glVertexArrayVertexBuffer(array, input, attribute_buffer(drawn, input), 0,
                              (GLsizei)(floats * sizeof(float)));
    glVertexArrayBindingDivisor(array, input, is_of_instances(input));
    for (GLuint column = 0; column < (GLuint)columns; column++) {
        glEnableVertexArrayAttrib(array, location + column);
        glVertexArrayAttribBinding(array, location + column, input);
        glVertexArrayAttribFormat(array, location + column, floats < 4 ? (GLint)floats : 4,
                                  GL_FLOAT, GL_FALSE, column * sizeof(float[4]));
    }
}

/* An endless sea's positions follow the camera. */
static void forget_moved_positions(gpu_object *drawn) {
    bool has_moved = false;
    for (int axis = 0; axis < 3; axis++) {
        has_moved |= drawn->mesh_offset[axis] != drawn->object->mesh_offset[axis];
        drawn->mesh_offset[axis] = drawn->object->mesh_offset[axis];
    }
    if (has_moved) {
        glDeleteVertexArrays(PASS_KINDS, drawn->vertex_arrays);
        glDeleteBuffers(1, &drawn->attributes[ENGINE_POSITION]);
        memset(drawn->vertex_arrays, 0, sizeof drawn->vertex_arrays);
        drawn->attributes[ENGINE_POSITION] = 0;
    }
}

void bind_mesh(gpu_object *drawn, pass_kind kind) {
    const shader_interface *declared = interface_of(drawn->object);
    GLuint *array = &drawn->vertex_arrays[kind];
    forget_moved_positions(drawn);
    if (!*array) {
        glCreateVertexArrays(1, array);
        glVertexArrayElementBuffer(*array, index_buffer(drawn));
        for (int i = 0; i < declared->variable_count; i++) {
            const shader_variable *variable = &declared->variables[i];
            const engine_input input = engine_input_of(drawn->object, i);
            const GLint location =
                glGetAttribLocation(drawn->programs[kind]->handle, variable->name);
            if (variable->role == VARIABLE_ATTRIBUTE && input != ENGINE_NOTHING && location >= 0) {
                add_attribute(*array, drawn, input, (GLuint)location, variable->columns);
            }
        }
    }
    glBindVertexArray(*array);
}
