/* Mistakes in a port's state, and in what it draws where. */
#include "check/diagnosis/mistakes.h"

#include <string.h>

static const struct {
    const char *cause, *explanation;
    size_t flag; /* in a variation */
} state_mistakes[] = {
    {"back_faces_culled", "back faces are culled, but grass and waterfalls show both sides",
     offsetof(variation, back_faces_culled)},
    {"derivative_sign",
     "normals from screen derivatives face away; dFdy has the other sign in this API",
     offsetof(variation, derivative_sign)},
    {"reflection_flipped", "the water reads its reflection upside down",
     offsetof(variation, reflection_flipped)}};

typedef enum { EDITED, DOES_NOT_APPLY, OUT_OF_MEMORY } edit_result;

static edit_result set_instances(scene_object *object, const instance_list *instances) {
    asset_release(object->instances);
    object->instances = instances;
    return EDITED;
}

static edit_result hide(scene_object *object) {
    return hide_object(object) ? EDITED : OUT_OF_MEMORY;
}

static edit_result drop_instances(scene_object *object) {
    return object->instances ? set_instances(object, NULL) : DOES_NOT_APPLY;
}

static void transpose(float matrix[3][4]) {
    for (int row = 1; row < 3; row++) {
        for (int column = 0; column < row; column++) {
            const float kept = matrix[row][column];
            matrix[row][column] = matrix[column][row];
            matrix[column][row] = kept;
        }
    }
}

static edit_result transpose_instances(scene_object *object) {
    if (!object->instances) {
        return DOES_NOT_APPLY;
    }
    instance_list *turned = instance_list_create(object->instances->count);
    if (!turned) {
        return OUT_OF_MEMORY;
    }
    for (uint32_t i = 0; i < turned->count; i++) {
        memcpy(turned->matrices[i], object->instances->matrices[i], sizeof *turned->matrices);
        transpose(turned->matrices[i]);
    }
    return set_instances(object, turned);
}

static edit_result drop_transform(scene_object *object) {
    object->transform = affine_identity();
    return EDITED;
}

/* A plane has one side, so turned round it is simply missing. */
static edit_result reverse_winding(scene_object *object) {
    const mesh *shape = object->mesh;
    if (shape->plane.columns) {
        return hide(object);
    }
    mesh *reversed = mesh_create(shape->vertex_count, shape->triangle_count);
    if (!reversed) {
        return OUT_OF_MEMORY;
    }
    reversed->has_normals = shape->has_normals;
    reversed->has_uvs = shape->has_uvs;
    memcpy(reversed->vertices, shape->vertices, shape->vertex_count * sizeof *shape->vertices);
    for (size_t i = 0; i < (size_t)shape->triangle_count * 3; i++) {
        reversed->indices[i] = shape->indices[i - i % 3 + 2 - i % 3];
    }
    asset_release(shape);
    object->mesh = reversed;
    return EDITED;
}

typedef struct {
    const char *cause, *predicate;
    edit_result (*edit)(scene_object *object);
    double cost;
} object_mistake;

/* Whatever takes an object out of view fits as well as its absence, so that is the cheapest. */
static const object_mistake object_mistakes[] = {
    {"object_missing", "is not drawn, or is wholly culled", hide, 0.5},
    {"instances_lost", "is drawn without its instances' transforms", drop_instances, 0.7},
    {"instances_transposed", "has each instance's rotation transposed", transpose_instances, 0.7},
    {"transform_lost", "is drawn without its transform", drop_transform, 0.7}};

static void submit_if_edited(cause_search *search, candidate *guess, edit_result result) {
    if (search_has_memory(search, result != OUT_OF_MEMORY) && result == EDITED) {
        search_submit(search, guess);
    } else {
        candidate_free(guess);
    }
}

static void try_on_object(cause_search *search, const object_mistake *mistake, int index) {
    candidate *guess = search_propose(search, mistake->cause, mistake->cost);
    if (guess) {
        scene_object *object = &guess->world->objects[index];
        text_add(&guess->explanation, "%s %s", object->name, mistake->predicate);
        submit_if_edited(search, guess, mistake->edit(object));
    }
}

static void try_winding(cause_search *search) {
    candidate *guess = search_propose(search, "winding_reversed", 0.8);
    if (guess) {
        edit_result result = EDITED;
        for (int i = 0; i < guess->world->object_count && result == EDITED; i++) {
            scene_object *object = &guess->world->objects[i];
            result = object->stage->traits & STAGE_TWO_SIDED ? EDITED : reverse_winding(object);
        }
        text_add(&guess->explanation, "front faces are culled, and back faces drawn");
        submit_if_edited(search, guess, result);
    }
}

static void try_without_shadows(cause_search *search) {
    candidate *guess = search_propose(search, "shadows_missing", 0);
    if (guess) {
        guess->world->sun.shadow.present = false;
        text_add(&guess->explanation, "the sun casts no shadows");
        search_submit(search, guess);
    }
}

void try_geometry_mistakes(cause_search *search) {
    for (size_t i = 0; i < COUNT_OF(state_mistakes); i++) {
        candidate *guess = search_propose(search, state_mistakes[i].cause, 0);
        if (guess) {
            *(bool *)((char *)&guess->mistakes + state_mistakes[i].flag) = true;
            text_add(&guess->explanation, "%s", state_mistakes[i].explanation);
            search_submit(search, guess);
        }
    }
    for (int k = 0; k < search->object_count; k++) {
        for (size_t i = 0; i < COUNT_OF(object_mistakes); i++) {
            try_on_object(search, &object_mistakes[i], search->objects[k]);
        }
    }
    try_winding(search);
    if (search->base->world->sun.shadow.present) {
        try_without_shadows(search);
    }
}
