#include "frame/shader_attributes.h"

#include "raster/shaders/shader_draw.h"

#include <string.h>

typedef struct {
    bool varies;
    int source;
    float value;
} word_source;

/* One of `size` words from `first` on, if the object has them; or else as in `absent`. */
static word_source part_of(int row, bool has_it, int first, int size, const float absent[4]) {
    return (word_source){has_it && row < size, first + row, absent[row]};
}

static word_source source_of(const scene_object *object, engine_input input, int column, int row) {
    const mesh *shape = object->mesh;
    const bool is_plane = shape->plane.columns > 0;
    const float unset[4] = {0, 0, 0, 1};
    const float white[4] = {1, 1, 1, 1};
    switch (input) {
    case ENGINE_POSITION:
        return part_of(row, !is_plane || row != 1, FROM_POSITION, 3,
                       (const float[]){0, object->mesh_offset[1], 0, 1});
    case ENGINE_NORMAL:
        return part_of(row, !is_plane, FROM_NORMAL, 3, (const float[]){0, 1, 0, 1});
    case ENGINE_UV:
        return part_of(row, true, FROM_UV, 2, unset);
    case ENGINE_SECOND_UV:
        return part_of(row, shape->has_second_uvs, FROM_SECOND_UV, 2, unset);
    case ENGINE_TANGENT:
        return part_of(row, shape->has_tangents && shape->extras, FROM_TANGENT, 4,
                       (const float[]){1, 0, 0, 1});
    case ENGINE_COLOR:
        return part_of(row, shape->has_colors, FROM_COLOR, 4, white);
    case ENGINE_INSTANCE_MATRIX:
        return (word_source){object->instances && row < 3, FROM_INSTANCE_MATRIX + 4 * row + column,
                             row == column ? 1.0f : 0.0f};
    case ENGINE_INSTANCE_COLOR:
        return part_of(row, object->instance_colors, FROM_INSTANCE_COLOR, 4, white);
    case ENGINE_INSTANCE_CUSTOM:
        return part_of(row, object->instance_custom, FROM_INSTANCE_CUSTOM, 4, (const float[4]){0});
    default:
        return part_of(row, false, 0, 0, unset);
    }
}

static void set_source(attribute_sources to, int word, word_source from) {
    to.is_fixed[word] = !from.varies;
    to.source[word] = (uint8_t)from.source;
    memcpy(&to.fixed[word], &from.value, sizeof from.value);
}

void find_attribute_sources(const scene_object *object, attribute_sources to) {
    const shader_interface *declared = shader_interface_of(object->text->program);
    for (int word = 0; word < declared->input_words[VERTEX_HALF]; word++) {
        set_source(to, word, (word_source){0});
    }
    set_source(to, VERTEX_ID, (word_source){true, FROM_VERTEX_ID, 0});
    set_source(to, INSTANCE_ID, (word_source){object->instances, FROM_INSTANCE_ID, 0});
    for (int i = 0; i < declared->variable_count; i++) {
        const shader_variable *variable = &declared->variables[i];
        const int words = variable->rows * variable->columns;
        for (int word = 0; variable->role == VARIABLE_ATTRIBUTE && word < words; word++) {
            set_source(to, variable->first_word + word,
                       source_of(object, engine_input_of(object, i), word / variable->rows,
                                 word % variable->rows));
        }
    }
}
