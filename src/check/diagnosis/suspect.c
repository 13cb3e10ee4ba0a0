#include "check/diagnosis/suspect.h"

#include "scene/shaders/text_stage.h"

#include <string.h>

/* Names such as <godot>/light.glsl, of lines that no user wrote. */
#define ENGINES_OWN "<"

static void clear_suspect(void *asset) {
    suspect *owner = asset;
    shader_editor_free(owner->editor);
    scene_free(owner->world);
}

/* The other stages stay native, which is faster. What moves stays where it now is, since it may
 * float on a built-in ocean. */
static bool take_twins(suspect *owner, twin_stages *twins, failure *error) {
    scene *world = owner->world;
    const stage_schema *stage = world->objects[owner->object].stage;
    scene *twinned = scene_copy(world);
    const bool succeeded = twinned ? swap_in_twins(twins, twinned, error) : FAIL_MEMORY(error);
    for (int i = 0; succeeded && i < world->object_count; i++) {
        if (world->objects[i].stage == stage) {
            const scene_object native = world->objects[i];
            world->objects[i] = twinned->objects[i];
            twinned->objects[i] = native;
        }
    }
    scene_free(twinned);
    asset_release(world->motion);
    world->motion = NULL;
    owner->twin_of = stage->name;
    return succeeded && (suspect_text(owner) ||
                         FAIL(error, TIDE_ERROR_INPUT, "%s has no twin here", stage->name));
}

suspect *suspect_create(const scene *world, int object, twin_stages *twins, failure *error) {
    suspect *owner = asset_create(sizeof *owner);
    if (owner) {
        owner->header.clear = clear_suspect;
        owner->world = scene_copy(world);
        owner->object = object;
    }
    if (!owner || !owner->world) {
        (void)FAIL_MEMORY(error);
    } else if (suspect_text(owner) || take_twins(owner, twins, error)) {
        const text_stage *own = suspect_text(owner);
        owner->editor =
            shader_editor_create(own->program, own->files, own->file_count, ENGINES_OWN, error);
    }
    if (!owner || !owner->editor) {
        asset_release(owner);
        return NULL;
    }
    return owner;
}

bool suspect_covers(const suspect *owner, int object) {
    const text_stage *own = owner->world->objects[object].text;
    return own && own->program == suspect_text(owner)->program;
}

typedef struct {
    text_stage stage;
    const suspect *owner;
    const void *first; /* the stage that owns the program; null for that one */
} edited_stage;

static void clear_stage(void *asset) {
    edited_stage *edited = asset;
    if (!edited->first) {
        shader_free(edited->stage.program);
    }
    asset_release(edited->first);
    asset_release(edited->owner);
}

static edited_stage *stage_with(const suspect *owner, int object, shader *program,
                                const edited_stage *first) {
    edited_stage *edited = asset_create(sizeof *edited);
    if (edited) {
        *edited = (edited_stage){*owner->world->objects[object].text, owner, first};
        edited->stage.header = (asset_header){1, clear_stage};
        edited->stage.program = program;
        asset_retain(owner);
        asset_retain(first);
    }
    return edited;
}

bool suspect_edit(const suspect *owner, const shader_edit *edits, int count, edit_mixture mixture,
                  scene *copy, failure *error) {
    shader *program = shader_edited(owner->editor, edits, count, mixture, error);
    const edited_stage *first = NULL;
    for (int i = 0; program && i < copy->object_count; i++) {
        if (!suspect_covers(owner, i)) {
            continue;
        }
        const edited_stage *edited = stage_with(owner, i, program, first);
        if (!edited) {
            shader_free(first ? NULL : program);
            return FAIL_MEMORY(error);
        }
        first = first ? first : edited;
        asset_release(copy->objects[i].text);
        copy->objects[i].text = &edited->stage;
    }
    return program != NULL;
}

edit_description suspect_describe(const suspect *owner, const shader_edit *edit) {
    text numbers[MOST_STACKED_EDITS] = {0};
    const char *spelled[MOST_STACKED_EDITS] = {0};
    int count = 0;
    for (const shader_edit *one = edit; one; one = one->under, count++) {
        text_add(&numbers[count], "%.7g", one->number);
        if (!one->is_whole && !strpbrk(text_string(&numbers[count]), ".e")) {
            text_add(&numbers[count], ".0");
        }
        spelled[count] = text_string(&numbers[count]);
    }
    const edit_description told = edit_describe(owner->editor, edit, spelled);
    for (int i = 0; i < count; i++) {
        text_free(&numbers[i]);
    }
    return told;
}

void describe_place(const edit_description *told, const char *named_file, text *out) {
    if (strcmp(told->file, named_file) == 0) {
        text_add(out, "line %d", told->line);
    } else {
        text_add(out, "%s:%d", told->file, told->line);
    }
}
