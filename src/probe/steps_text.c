/* A shader's lines in the order in which they ran, each beside what it did. */
#include "probe/steps.h"

#include "base/maths.h"

#include <string.h>

enum { VALUE_COLUMN = 66, MOST_SOURCE_BYTES = 160, MOST_INDENTED_DEPTH = 12 };

static void add_words(text *out, const noted_words *noted, int rows) {
    for (int i = 0; i < noted->count; i++) {
        const double value = word_value(noted->words[i], noted->type);
        text_add(out, "%s ", i > 0 && rows > 0 && i % rows == 0 ? "," : "");
        if (!(noted->known >> i & 1)) {
            text_add(out, "unset");
        } else if (noted->type == WORD_BOOL) {
            text_add(out, noted->words[i] ? "true" : "false");
        } else if (isnan(value)) {
            text_add(out, "NaN");
        } else {
            text_add(out, "%.*g", noted->type == WORD_FLOAT ? 7 : 10, value + 0.0);
        }
    }
}

static void add_lookup(text *out, const step_list *list, const shader_step *step) {
    bool is_bound = true;
    (void)step_sampler(list, step, &is_bound);
    text_add(out, " at");
    add_words(out, &step->place, 0);
    text_add(out, ", level");
    add_words(out, &step->level, 0);
    text_add(out, ", %sgives", is_bound ? "" : "left unbound since nothing drawn needs it, ");
}

static void add_what_it_did(text *out, const step_list *list, const shader_step *step) {
    static const char *const phrases[NOTE_NO_MORE + 1][2] = {
        [NOTE_WRITE] = {"", " ="},
        [NOTE_READ] = {"", " is"},
        [NOTE_ARGUMENT] = {"  with ", " ="},
        [NOTE_RETURN] = {"", " returns"},
        [NOTE_BRANCH] = {"the test is", ""},
        [NOTE_SWITCH] = {"switches on", ""},
        [NOTE_LOOKUP] = {"", ""},
        [NOTE_CALL] = {"calls ", ""},
        [NOTE_LOOP] = {"turns:", ""},
        [NOTE_TURN] = {"turn", ""},
        [NOTE_UNSET] = {"reads ", " before it is set"},
        [NOTE_DISCARD] = {"discards the fragment", ""},
        [NOTE_NO_MORE] = {"the shader is too long to follow any further", ""}};
    const note_kind kind = step->note->kind;
    text_add(out, "%s", phrases[kind][0]);
    step_add_name(list, step, out);
    text_add(out, "%s", phrases[kind][1]);
    if (kind == NOTE_LOOKUP) {
        add_lookup(out, list, step);
    } else if (kind == NOTE_LOOP || kind == NOTE_TURN) {
        text_add(out, " %d", step->turns);
    }
    add_words(out, &step->value, step->note->rows);
}

/* Ends the row, and starts another. */
static void add_row(text *out, text *row) {
    for (char *tab = row->data; tab && (tab = strchr(tab, '\t'));) {
        *tab = ' ';
    }
    text_make_printable(row);
    text_add(out, "%s\n", text_string(row));
    out->failed |= row->failed;
    text_free(row);
    *row = (text){0};
}

static void add_source(text *row, shader_line line, int indent, int depth) {
    const char *source = line.text ? line.text + strspn(line.text, " \t") : "";
    int length = (int)strnlen(source, MOST_SOURCE_BYTES);
    while (length > 0 && strchr(" \t", source[length - 1])) {
        length--;
    }
    text_add(row, "%*d  %*s%.*s", indent + 4, line.number, 2 * min_int(depth, MOST_INDENTED_DEPTH),
             "", length, source);
}

void steps_as_text(const step_list *list, int indent, text *out) {
    text row = {0};
    for (int i = 0; i < list->count; i++) {
        const shader_step *step = &list->steps[i];
        const shader_step *before = i > 0 ? step - 1 : NULL;
        const shader_line line = step_line(list, step);
        if (!before || strcmp(step_line(list, before).file, line.file) != 0) {
            text_add(&row, "%*s%s", indent, "", line.file);
            add_row(out, &row);
        }
        if (!before || before->note->line != step->note->line) {
            /* What a loop's own line does stands level with the loop. */
            const bool is_loops_own = step->note->kind == NOTE_TURN;
            add_source(&row, line, indent, step->depth - is_loops_own);
        }
        if (row.length + 2 > VALUE_COLUMN) {
            add_row(out, &row);
        }
        text_add(&row, "%*s", VALUE_COLUMN - (int)row.length, "");
        add_what_it_did(&row, list, step);
        add_row(out, &row);
    }
}
