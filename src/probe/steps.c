#include "probe/steps.h"

#include "scene/shaders/compiled_text.h"

#include <stdlib.h>
#include <string.h>

/* A loop keeps its first turns, while the list is short, and its last. */
enum { MOST_FIRST_TURNS = 16, LONG_LIST = 2048 };

static bool is_same_variable(const shader_step *a, const shader_step *b) {
    return a->note->kind <= NOTE_ARGUMENT && b->note->kind <= NOTE_ARGUMENT &&
           strcmp(a->note->variable, b->note->variable) == 0;
}

/* Once the last step has all its words: a read of what is shown already goes, and so does a write
 * that is only the first part of one to several components. */
static void drop_repetition(step_recorder *recorder) {
    if (recorder->count < 2) {
        return;
    }
    shader_step *last = &recorder->steps[recorder->count - 1];
    const shader_step *earlier = last - 1;
    if (last->note->kind == NOTE_READ) {
        while (earlier > recorder->steps && !is_same_variable(earlier, last)) {
            earlier--;
        }
        recorder->count -= is_same_variable(earlier, last) &&
                           memcmp(&earlier->value, &last->value, sizeof last->value) == 0;
    } else if (last->note->kind == NOTE_WRITE && earlier->note->kind == NOTE_WRITE &&
               last->value.count > 1 && earlier->note->line == last->note->line &&
               is_same_variable(earlier, last)) {
        last[-1] = *last;
        recorder->count--;
    }
}

static shader_step *add_step(step_recorder *recorder, const shader_note *note) {
    drop_repetition(recorder);
    if (recorder->count == recorder->capacity) {
        const int capacity = 2 * recorder->capacity + 64;
        shader_step *grown = realloc(recorder->steps, (size_t)capacity * sizeof *grown);
        if (!grown) {
            recorder->failed = recorder->is_over = true;
            return NULL;
        }
        recorder->steps = grown;
        recorder->capacity = capacity;
    }
    recorder->steps[recorder->count] = (shader_step){.note = note, .depth = recorder->depth};
    return &recorder->steps[recorder->count++];
}

static void open_step(step_recorder *recorder, const shader_note *note) {
    const bool is_added = !note->is_engines && add_step(recorder, note);
    recorder->open[recorder->open_count].step = is_added ? recorder->count - 1 : -1;
    recorder->open[recorder->open_count++].turn = -1;
    recorder->depth += is_added;
}

static void start_turn(step_recorder *recorder, const shader_note *note) {
    const int loop = recorder->open[recorder->open_count - 1].step;
    int *latest = &recorder->open[recorder->open_count - 1].turn;
    if (loop < 0) {
        return;
    }
    const int turn = ++recorder->steps[loop].turns;
    if (turn > MOST_FIRST_TURNS + 1 || (turn > 2 && *latest > LONG_LIST)) {
        recorder->count = *latest;
    }
    shader_step *step = add_step(recorder, note);
    if (step) {
        step->turns = turn;
        *latest = recorder->count - 1;
    }
}

static void take_word(step_recorder *recorder, const shader_note *note, uint32_t word) {
    const bool continues = !note->is_first || (note->kind > NOTE_LOOKUP && note->kind < NOTE_CALL);
    shader_step *step =
        continues ? &recorder->steps[recorder->count - 1] : add_step(recorder, note);
    if (step && note->kind == NOTE_LOOKUP) {
        step->sampler = word;
    } else if (step && note->word_count) {
        noted_words *to = note->kind == NOTE_PLACE   ? &step->place
                          : note->kind == NOTE_LEVEL ? &step->level
                                                     : &step->value;
        to->type = note->type;
        to->count = note->word_count;
        to->known |= 1U << note->word;
        to->words[note->word] = word;
    }
}

static void take_note(void *user, const shader_note *note, const void *words,
                      const void *is_reached) {
    step_recorder *recorder = user;
    uint32_t lane[2];
    memcpy(&lane[0], words, sizeof *lane);
    memcpy(&lane[1], is_reached, sizeof *lane);
    if (recorder->is_over || !lane[1]) {
        return;
    }
    const bool is_last = note->kind == NOTE_DISCARD || note->kind == NOTE_NO_MORE;
    if (note->kind == NOTE_CALL || note->kind == NOTE_LOOP) {
        open_step(recorder, note);
    } else if (note->kind == NOTE_END) {
        recorder->depth -= recorder->open[--recorder->open_count].step >= 0;
    } else if (note->kind == NOTE_TURN) {
        start_turn(recorder, note);
    } else if (!note->is_engines || is_last) {
        take_word(recorder, note, lane[0]);
    }
    recorder->is_over |= is_last;
}

note_listener steps_listener(step_recorder *recorder) {
    return (note_listener){take_note, recorder};
}

step_list steps_take(step_recorder *recorder, const scene_object *object) {
    drop_repetition(recorder);
    const step_list taken = {object, recorder->steps, recorder->count};
    *recorder = (step_recorder){.failed = recorder->failed};
    return taken;
}

const char *step_kind_name(const shader_step *step) {
    static const char *const names[] = {
        [NOTE_WRITE] = "write",   [NOTE_READ] = "read",       [NOTE_ARGUMENT] = "argument",
        [NOTE_RETURN] = "return", [NOTE_BRANCH] = "branch",   [NOTE_SWITCH] = "switch",
        [NOTE_LOOKUP] = "lookup", [NOTE_CALL] = "call",       [NOTE_LOOP] = "loop",
        [NOTE_TURN] = "turn",     [NOTE_DISCARD] = "discard", [NOTE_NO_MORE] = "limit",
        [NOTE_UNSET] = "unset"};
    return names[step->note->kind];
}

shader_line step_line(const step_list *list, const shader_step *step) {
    const text_stage *stage = list->object->text;
    return step->note->line < 0 ? (shader_line){.file = stage->files[0].name}
                                : shader_line_at(stage->program, step->note->line);
}

const shader_variable *step_sampler(const step_list *list, const shader_step *step,
                                    bool *is_bound) {
    const shader_interface *declared = shader_interface_of(list->object->text->program);
    for (int i = 0; i < declared->variable_count; i++) {
        const shader_variable *variable = &declared->variables[i];
        if (variable->role == VARIABLE_SAMPLER &&
            step->sampler - (uint32_t)variable->first_word < (uint32_t)variable_words(variable)) {
            *is_bound = variable->is_used || engine_input_of(list->object, i) == ENGINE_NOTHING;
            return variable;
        }
    }
    return NULL;
}

/* Godot's translation may have renamed it. */
static const char *name_as_written(const text_stage *stage, const shader_variable *sampler) {
    const shader_variable *variables = shader_interface_of(stage->program)->variables;
    for (int i = 0; stage->code->material && i < stage->code->material->uniform_count; i++) {
        if (&variables[stage->code->material->uniforms[i].variable] == sampler) {
            return stage->code->material->uniforms[i].name;
        }
    }
    return sampler->name;
}

void step_add_name(const step_list *list, const shader_step *step, text *out) {
    const shader_variable *sampler =
        step->note->kind == NOTE_LOOKUP ? step_sampler(list, step, &(bool){0}) : NULL;
    const char *name =
        sampler ? name_as_written(list->object->text, sampler) : step->note->variable;
    text_add(out, "%s", name ? name : "");
    if (sampler && sampler->length) {
        text_add(out, "[%d]", (int)step->sampler - sampler->first_word);
    }
}
