/* A shadow pass with a vertex shader of its own, which lacks a term that moves the vertices. */
#include "check/diagnosis/mistakes.h"

enum { MOST_CASTERS = 3, MOST_OMISSIONS = 60 };

/* Shadows that have moved leave about half of the wrong pixels in shade. */
#define LEAST_REACH 0.2
#define COST_OF_A_PLAIN_OMISSION 3.55f

static bool are_shadows_wrong(cause_search *search) {
    candidate *guess = search_propose(search, NULL, 0);
    if (guess) {
        guess->world->sun.shadow.present = false;
    }
    const bool are_wrong = guess && search_reach(search, guess) >= LEAST_REACH;
    candidate_free(guess);
    return are_wrong;
}

static bool cast_with(cause_search *search, const suspect *owner, const shader_edit *edit,
                      candidate *guess) {
    failure *error = search->compared->error;
    const bool is_edited = suspect_edit(owner, edit, 1, EDITS_TOGETHER, guess->casters, error);
    search->has_failed |= !is_edited && error->status == TIDE_ERROR_MEMORY;
    return is_edited;
}

/* Of those that fit alike, the last in the text is the nearest to the position itself. */
static const shader_edit *best_omission(cause_search *search, const suspect *owner,
                                        candidate *guess) {
    int count = 0;
    const shader_edit *edits = shader_editor_edits(owner->editor, &count);
    const shader_edit *best = NULL;
    double least = search->base_misfit / 2;
    for (int i = count - 1, tried = 0; i >= 0 && tried < MOST_OMISSIONS && !search_is_spent(search);
         i--) {
        const shader_edit *edit = &edits[i];
        if (edit->kind == EDIT_OMISSION && edit->reaches & REACHES_POSITION &&
            edit->cost <= COST_OF_A_PLAIN_OMISSION && cast_with(search, owner, edit, guess)) {
            const double misfit = search_glance(search, guess).sharp;
            tried++;
            if (misfit < least - (best ? search_slack(search, least) : 0)) {
                best = edit;
                least = misfit;
            }
        }
    }
    return best;
}

static void try_caster(cause_search *search, int object) {
    comparison *compared = search->compared;
    const scene *world = search->base->world;
    const suspect *owner = suspect_create(world, object, &compared->twins, compared->error);
    search->has_failed |= !owner && compared->error->status == TIDE_ERROR_MEMORY;
    candidate *guess = owner ? search_propose(search, "shadow_pass", 2) : NULL;
    if (guess) {
        guess->mistakes.shadow_casters = guess->casters = scene_copy(owner->world);
    }
    const shader_edit *best = guess && search_has_memory(search, guess->casters)
                                  ? best_omission(search, owner, guess)
                                  : NULL;
    if (best && cast_with(search, owner, best, guess)) {
        const edit_description *told = guess->lines;
        guess->lines[guess->line_count++] = suspect_describe(owner, best);
        text_add(&guess->explanation,
                 "%s:%d: the capture matches if, in the shadow pass alone, %s; that pass must move "
                 "%s as the frame does",
                 told->file, told->line, told->words, world->objects[object].name);
        search_submit(search, guess);
    } else {
        candidate_free(guess);
    }
    asset_release(owner);
}

void try_shadow_mistakes(cause_search *search) {
    const scene *world = search->base->world;
    if (!world->sun.present || !world->sun.shadow.present ||
        search->base->form.part != TIDE_CAPTURE_COLOR || !are_shadows_wrong(search)) {
        return;
    }
    const stage_schema *tried[MOST_CASTERS] = {0};
    for (int k = 0, count = 0; k < search->object_count && count < MOST_CASTERS; k++) {
        const scene_object *object = &world->objects[search->objects[k]];
        bool is_new = !is_reader(object->stage);
        for (int i = 0; i < count; i++) {
            is_new &= tried[i] != object->stage;
        }
        if (is_new && !search->has_failed) {
            tried[count++] = object->stage;
            try_caster(search, search->objects[k]);
        }
    }
}
