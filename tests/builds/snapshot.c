/* Loads a scene and draws it in two steps, so that a build with no loader, such as one for another
 * CPU, can take the second. Structures are copied as they lie in memory, which x86-64 and AArch64
 * agree on; every pointer that drawing follows is then replaced. A shader travels as its
 * operations.
 *
 *     snapshot save SCENE WIDTH HEIGHT >FILE       snapshot draw ISA <FILE >RAW-COLOUR-AND-DEPTH */
#include "frame/renderer.h"
#include "scene/load.h"
#include "scene/shaders/compiled_text.h"
#include "scene/shaders/text_stage.h"
#include "shader/program/program.h"

#include <error.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void require(bool succeeded, const char *message) {
    if (!succeeded) {
        error(0, 0, "%s", message);
        exit(EXIT_FAILURE);
    }
}

/* One walk over the scene serves both ways: this writes a block, or reads it into new memory. Null
 * stays null. */
static void *carry(bool saving, const void *block, size_t size) {
    if (!block) {
        return NULL;
    }
    void *copy = malloc(size + 1);
    require(copy, "out of memory");
    if (saving) {
        memcpy(copy, block, size);
    }
    require((saving ? fwrite(copy, 1, size, stdout) : fread(copy, 1, size, stdin)) == size,
            "the snapshot is cut short");
    return copy;
}

#define CARRY_ARRAY(saving, array, count) carry(saving, array, (size_t)(count) * sizeof *(array))

/* For what the reader cannot know yet. */
static size_t carry_number(bool saving, size_t number) {
    size_t *copy = carry(saving, &number, sizeof number);
    number = *copy;
    free(copy);
    return number;
}

static const char *carry_string(bool saving, const char *string) {
    return carry(saving, string, carry_number(saving, saving && string ? strlen(string) + 1 : 0));
}

static const mesh *carry_mesh(bool saving, const mesh *original) {
    mesh *shape = carry(saving, original, sizeof *shape);
    shape->vertices = CARRY_ARRAY(saving, shape->vertices, shape->vertex_count);
    shape->extras = CARRY_ARRAY(saving, shape->extras, shape->vertex_count);
    shape->indices = CARRY_ARRAY(saving, shape->indices, 3 * shape->triangle_count);
    return shape;
}

static const texture *carry_texture(bool saving, const texture *original) {
    texture *image = carry(saving, original, sizeof *image);
    if (image) {
        const size_t texels = (size_t)image->width * (size_t)image->height;
        image->texels =
            carry(saving, image->texels, texels * (size_t)(image->channels * image->bits / 8));
        image->next_level = carry_texture(saving, image->next_level);
    }
    return image;
}

static void carry_instances(bool saving, scene_object *object) {
    instance_list *list = carry(saving, object->instances, sizeof *list);
    if (list) {
        list->matrices = CARRY_ARRAY(saving, list->matrices, list->count);
    }
    object->instances = list;
    const size_t size = sizeof(instance_data) + (list ? list->count : 1) * sizeof(float[4]);
    object->instance_colors = carry(saving, object->instance_colors, size);
    object->instance_custom = carry(saving, object->instance_custom, size);
}

static shader *carry_program(bool saving, const shader *original) {
    shader *program = carry(saving, original, sizeof *program);
    shader_interface *declared = &program->interface;
    shader_variable *variables = CARRY_ARRAY(saving, declared->variables, declared->variable_count);
    for (shader_variable *each = variables; each < variables + declared->variable_count; each++) {
        each->name = carry_string(saving, each->name);
        each->initial = CARRY_ARRAY(saving, each->initial, variable_words(each));
    }
    declared->variables = variables;
    for (int half = 0; half < HALF_COUNT; half++) {
        half_program *part = &program->halves[half];
        part->list.operations = CARRY_ARRAY(saving, part->list.operations, part->list.count);
        part->list.operands = CARRY_ARRAY(saving, part->list.operands, part->list.operand_count);
        part->outputs = CARRY_ARRAY(saving, part->outputs, declared->output_words[half]);
    }
    program->lines = CARRY_ARRAY(saving, program->lines, program->line_count);
    return program;
}

static const compiled_text *carry_code(bool saving, const compiled_text *original) {
    compiled_text *code = carry(saving, original, sizeof *code);
    godot_shader *material = carry(saving, code->material, sizeof *material);
    if (material) {
        material->uniforms = CARRY_ARRAY(saving, material->uniforms, material->uniform_count);
    }
    code->material = material;
    return code;
}

static const text_stage *carry_text(bool saving, const text_stage *original) {
    text_stage *text = carry(saving, original, sizeof *text);
    text->code = carry_code(saving, text->code);
    text->program = carry_program(saving, text->program);
    text->sources = CARRY_ARRAY(saving, text->sources, text->program->interface.variable_count);
    param_spec *params = CARRY_ARRAY(saving, text->schema.params, text->schema.param_count);
    for (int index = 0; index < text->schema.param_count; index++) {
        params[index].initial_list =
            CARRY_ARRAY(saving, params[index].initial_list, param_number_count(&params[index]));
    }
    text->schema.params = params;
    text->schema.name = carry_string(saving, text->schema.name);
    return text;
}

static const stage_schema *carry_built_in(bool saving, const stage_schema *stage) {
    const stage_catalogue *catalogue = renderer_stages();
    size_t index = 0;
    while (saving && catalogue->stages[index] != stage) {
        index++;
    }
    return catalogue->stages[carry_number(saving, index)];
}

static void carry_object(bool saving, scene_object *object) {
    if (object->text) {
        object->text = carry_text(saving, object->text);
        object->stage = &object->text->schema;
    } else {
        object->stage = carry_built_in(saving, object->stage);
    }
    object->name = "object";
    object->mesh = carry_mesh(saving, object->mesh);
    carry_instances(saving, object);
    object->values = CARRY_ARRAY(saving, object->values, object->stage->param_count);
    for (int index = 0; index < object->stage->param_count; index++) {
        param_value *value = &object->values[index];
        value->list =
            CARRY_ARRAY(saving, value->list, param_number_count(&object->stage->params[index]));
        value->waves = CARRY_ARRAY(saving, value->waves, value->wave_count);
        value->texture = carry_texture(saving, value->texture);
    }
}

/* The copy lasts until the program ends. */
static void carry_scene(bool saving, scene *world) {
    scene *copy = carry(saving, world, sizeof *world);
    *world = *copy;
    free(copy);
    world->motion = NULL;
    world->source = NULL;
    world->objects = CARRY_ARRAY(saving, world->objects, world->object_count);
    for (int index = 0; world->objects && index < world->object_count; index++) {
        carry_object(saving, &world->objects[index]);
    }
}

static void draw(const char *isa) {
    scene world = {0};
    carry_scene(false, &world);
    const size_t pitch = (size_t)world.width * 4;
    const size_t size = pitch * (size_t)world.height;
    uint8_t *pixels = malloc(2 * size);
    renderer *drawer = renderer_create();
    require(pixels && drawer, "out of memory");
    const frame_request request = {.layers = {{pixels, pitch}, {pixels + size, pitch}}};
    failure trouble;
    require(renderer_set_isa(drawer, isa, &trouble) &&
                renderer_draw(drawer, &world, &request, &trouble),
            trouble.message);
    require(fwrite(pixels, size, 2, stdout) == 2, "cannot write the frame");
    free(pixels);
}

int main(int count, char **words) {
#ifndef WITHOUT_LOADER
    if (count == 5 && strcmp(words[1], "save") == 0) {
        failure trouble;
        scene *world = scene_load(words[2], renderer_stages(), NULL, &trouble);
        require(world && scene_set_size(world, (int)strtol(words[3], NULL, 10),
                                        (int)strtol(words[4], NULL, 10), &trouble),
                trouble.message);
        carry_scene(true, world);
        return EXIT_SUCCESS;
    }
#endif
    require(count == 3 && strcmp(words[1], "draw") == 0,
            "usage: snapshot save SCENE WIDTH HEIGHT | snapshot draw ISA");
    draw(words[2]);
    return EXIT_SUCCESS;
}
