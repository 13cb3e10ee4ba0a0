/* Notes tell a debugger what a shader does. No output depends on them, and only a plan that asks
 * for them pays for them. */
#include "shader/lowering/lowering.h"

enum { MAX_NOTED_WORDS = 64, MOST_MERGES_FOLLOWED = 4 };

bool takes_notes(const lowering *low) {
    return !low->marks && low->now.path && low->link->notes.count <= MAX_NOTES;
}

/* `condition` is optional. */
static void add_note_if(lowering *low, value_id condition, shader_note note, value_id word) {
    if (!takes_notes(low)) {
        return;
    }
    const bool is_last = low->link->notes.count == MAX_NOTES;
    note.kind = is_last ? NOTE_NO_MORE : note.kind;
    note.is_first |= is_last;
    note.line = low->build.line;
    value_id reached = is_last ? emit_word(&low->build, TRUE_WORD) : low->now.path->reached;
    if (condition && !is_last) {
        reached = emit2(&low->build, OP_AND, reached, condition);
    }
    emit(&low->build, OP_NOTE, (uint32_t)low->link->notes.count, (value_id[]){word, reached}, 2);
    APPEND(low->work, low->link->notes, note);
}

static void add_note(lowering *low, shader_note note, value_id word) {
    add_note_if(low, NO_VALUE, note, word);
}

/* Words that were never written are left out. */
void note_words(lowering *low, shader_note note, const value_id *words) {
    note.is_first = true;
    for (note.word = 0; note.word < note.word_count; note.word++) {
        const value_id word = words[note.word];
        if (word > NO_VALUE && code_of(&low->build.list, word) != OP_UNSET) {
            add_note(low, note, word);
            note.is_first = false;
        }
    }
}

void note_word(lowering *low, note_kind kind, word_type type, value_id word) {
    add_note(low, (shader_note){.kind = kind, .type = type, .word_count = 1, .is_first = true},
             word);
}

void note_event(lowering *low, note_kind kind, const char *name) {
    add_note(low, (shader_note){.kind = kind, .variable = name, .is_first = true},
             emit_word(&low->build, 0));
}

/* The scalar, vector or matrix that holds one word of a variable. Gives its type. */
static const data_type *describe_word(lowering *low, const data_type *type, bool is_open,
                                      shader_note *note) {
    while (type->op == SpvOpTypeArray || type->op == SpvOpTypeStruct) {
        const char *name = note->variable;
        int index = type->members ? type->length - 1 : note->word / type->element->words;
        while (type->members && type->offsets[index] > note->word) {
            index--;
        }
        if (type->members) {
            const char *member = member_name(low, type, index);
            note->variable =
                take_text(low->work, "%s%s%s", name, *name ? "." : "", member ? member : "");
        } else {
            note->variable = is_open ? take_text(low->work, "%s[]", name)
                                     : take_text(low->work, "%s[%d]", name, index);
        }
        int offset = 0;
        type = part_of(low, type, (uint32_t)index, &offset);
        note->word -= offset;
    }
    note->type = type->scalar;
    note->word_count = type->words;
    note->rows = type->op == SpvOpTypeMatrix ? type->element->words : type->words;
    return type;
}

/* `held` is the whole variable as it now stands, or null if the part's place is not known. */
static void note_part(lowering *low, note_kind kind, const pointer *to, const value_id *held,
                      const value_id *words) {
    const int start = to->first - to->whole.first;
    const int end = start + to->type->words;
    for (int at = start; to->type->words <= MAX_NOTED_WORDS && at < end;) {
        shader_note note = {.kind = kind, .variable = to->whole.name, .word = at};
        const data_type *type = describe_word(low, to->whole.type, to->open_count, &note);
        const int first = at - note.word;
        at = first + max_int(note.word_count, note.word + 1);
        if (type->op == SpvOpTypeImage || note.word_count > MAX_WORDS_OF_NOTE) {
            continue;
        }
        value_id parts[MAX_WORDS_OF_NOTE] = {NO_VALUE};
        for (int i = first; i < first + note.word_count; i++) {
            parts[i - first] = i >= start && i < end ? words[i - start] : held ? held[i] : NO_VALUE;
        }
        note_words(low, note, parts);
    }
}

/* True in the lanes that took no branch which writes the word; NO_VALUE if there are none. */
static value_id where_unset(builder *build, value_id word, int merges) {
    const opcode code = word > NO_VALUE ? code_of(&build->list, word) : OP_NOTHING;
    if (code != OP_SELECT || merges == 0) {
        return code == OP_UNSET ? emit_word(build, TRUE_WORD) : NO_VALUE;
    }
    const value_id taken = where_unset(build, operands_of(&build->list, word)[1], merges - 1);
    const value_id other = where_unset(build, operands_of(&build->list, word)[2], merges - 1);
    if (!taken && !other) {
        return NO_VALUE;
    }
    const value_id never = emit_word(build, 0);
    return emit3(build, OP_SELECT, operands_of(&build->list, word)[0], taken ? taken : never,
                 other ? other : never);
}

/* A swizzle loads a whole vector, so only a read of nothing but unset words is surely a slip. */
static void note_unset_read(lowering *low, const pointer *from, const value_id *words) {
    value_id all = NO_VALUE;
    for (int i = 0; i < min_int(from->type->words, MAX_NOTED_WORDS); i++) {
        const value_id unset = where_unset(&low->build, words[i], MOST_MERGES_FOLLOWED);
        if (!unset) {
            return;
        }
        all = all ? emit2(&low->build, OP_AND, all, unset) : unset;
    }
    if (all) {
        add_note_if(
            low, all,
            (shader_note){.kind = NOTE_UNSET, .variable = from->whole.name, .is_first = true},
            emit_word(&low->build, 0));
    }
}

void note_variable(lowering *low, note_kind kind, const pointer *to, const value_id *words) {
    const bool is_global = to->whole.is_read_only || to->whole.first < low->globals.count;
    pointer named = *to;
    if (!to->whole.name && to->whole.type->members && is_global) {
        named.whole.name = ""; /* a block, such as gl_Position's */
    }
    if (!named.whole.name || !takes_notes(low)) {
        return;
    }
    if (kind == NOTE_READ && !is_global) {
        note_unset_read(low, to, words);
    } else {
        const value_id *all = to->whole.is_read_only ? low->read_only.items : low->now.words;
        note_part(low, kind, &named, to->open_count ? NULL : all + to->whole.first, words);
    }
}

void note_value(lowering *low, note_kind kind, const char *name, value noted) {
    if (name && takes_notes(low)) {
        const pointer whole = {.whole = {.type = noted.type, .name = name}, .type = noted.type};
        note_part(low, kind, &whole, NULL, noted.words);
    }
}
