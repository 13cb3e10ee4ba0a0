/* An edit in the user's own words. */
#include "shader/editing/editor.h"

#include <stdio.h>
#include <stdlib.h>

enum { QUOTE_CAPACITY = 1024, LONGEST_QUOTE = 130, LONGEST_CONTEXT = 24 /* lexemes */ };

typedef struct {
    char text[QUOTE_CAPACITY];
    size_t length;
} quotation;

typedef struct {
    const shader_editor *editor;
    const shader_edit *edit;
    const expression *node;
    const shader_edit *stack[MOST_STACKED_EDITS]; /* that edit, and those under it */
    const char *const *numbers;
} description;

/* Some of the text, its neighbours in the quotation, and a bit for each edit still to be made. */
typedef struct {
    const expression *node;
    const lexeme *before, *after;
    unsigned open;
} passage;

static void put_text(quotation *out, const char *text) {
    for (; *text && out->length < QUOTE_CAPACITY - 1; text++) {
        out->text[out->length++] = *text;
    }
}

static void put_space_before(quotation *out, const lexeme *word) {
    put_text(out, word->is_spaced && out->length && !strchr("( ", out->text[out->length - 1]) ? " "
                                                                                              : "");
}

static void put_span(quotation *out, const lexeme *first, const lexeme *last) {
    for (const lexeme *at = first; at <= last; at++) {
        if (at > first) {
            put_space_before(out, at);
        }
        put_text(out, at->shown);
    }
}

/* Whether the neighbours of what stands from `first` to `last` would bind tighter than it does. */
static bool needs_brackets(const expression *node, const lexeme *before, const lexeme *after) {
    if (node->kind != EXPRESSION_BINARY && node->kind != EXPRESSION_CHOICE) {
        return false;
    }
    const int own = node->kind == EXPRESSION_BINARY ? precedence_of(node->head) : 0;
    return (before && (precedence_of(before) >= (own ? own : 1) || is_lexeme(before, "!"))) ||
           (after && (precedence_of(after) > own || is_any_of(after, ". [ ")));
}

/* A formula may name one of the text's variables, which a translator may have renamed. */
static const char *as_user_spells(const shader_editor *editor, const lexeme *word) {
    for (shader_half half = 0; half < HALF_COUNT && word->kind == LEXEME_NAME; half++) {
        for (const lexeme *at = editor->lexemes[half]; at->kind != LEXEME_END; at++) {
            if (at->is_declared && is_lexeme(at, word->text) && !is_lexeme(at, at->shown)) {
                return at->shown;
            }
        }
    }
    return word->text;
}

static void put_vector_type(quotation *out, value_shape shape) {
    static const char *const names[] = {"vec", "ivec", "uvec", "bvec"};
    put_text(out, names[shape.type]);
    put_text(out, (char[]){(char)('0' + shape.rows), 0});
}

static const expression *node_of(const description *in, int number) {
    return in->editor->sites.items[number].node;
}

static const expression *replaced_by(const description *in, const shader_edit *edit) {
    return edit->before ? edit->before : node_of(in, edit->site);
}

/* The widest open edit that starts at this lexeme of the passage, and of those the last made. */
static int edit_at(const description *in, passage part, const lexeme *at) {
    int found = -1;
    for (int i = 0; part.open >> i; i++) {
        const expression *node = replaced_by(in, in->stack[i]);
        if (part.open >> i & 1 && node->first == at && node->last <= part.node->last &&
            (found < 0 || node->last > replaced_by(in, in->stack[found])->last)) {
            found = i;
        }
    }
    return found;
}

static void put_passage(quotation *out, const description *in, passage part);

static const expression *meant_by(const description *in, const shader_edit *edit,
                                  const lexeme *placeholder) {
    const int index = (int)strtol(placeholder->text + 1, NULL, 10);
    if (*placeholder->text == '@') {
        return node_of(in, index ? index : edit->other_site);
    }
    return index ? node_of(in, edit->site)->parts[index - 1] : node_of(in, edit->site);
}

/* `place` is what it stands for. */
static void put_formula(quotation *out, const description *in, int index, passage place) {
    const shader_edit *edit = in->stack[index];
    const expression *formula = edit->after ? edit->after : edit->formula;
    const bool has_brackets =
        edit->is_widened || needs_brackets(formula, place.before, place.after);
    if (edit->is_widened) {
        put_vector_type(out, in->editor->sites.items[edit->site].example->shape);
    }
    put_text(out, has_brackets ? "(" : "");
    for (const lexeme *at = formula->first; at <= formula->last; at++) {
        if (at > formula->first) {
            put_space_before(out, at);
        }
        if (at->kind != LEXEME_PLACEHOLDER || *at->text == '#') {
            put_text(out, *at->text == '#' ? in->numbers[index] : as_user_spells(in->editor, at));
            continue;
        }
        const lexeme *before = at > formula->first ? at - 1 : has_brackets ? NULL : place.before;
        const lexeme *after = at < formula->last ? at + 1 : has_brackets ? NULL : place.after;
        put_passage(out, in,
                    (passage){meant_by(in, edit, at), before, after, place.open & ~(1U << index)});
    }
    put_text(out, has_brackets ? ")" : "");
}

/* The open edit that swaps two arguments, if this lexeme starts the earlier of them. */
static const shader_edit *swap_at(const description *in, passage part, const lexeme *at) {
    for (int i = 0; part.open >> i; i++) {
        const shader_edit *edit = in->stack[i];
        if (part.open >> i & 1 && edit->swapped_site &&
            node_of(in, edit->swapped_site)->first == at &&
            node_of(in, edit->site)->last <= part.node->last) {
            return edit;
        }
    }
    return NULL;
}

static void put_passage(quotation *out, const description *in, passage part) {
    const expression *whole = part.node;
    const int outermost = edit_at(in, part, whole->first);
    const bool is_replaced =
        outermost >= 0 && replaced_by(in, in->stack[outermost])->last == whole->last;
    const bool has_brackets = !is_replaced && needs_brackets(whole, part.before, part.after);
    put_text(out, has_brackets ? "(" : "");
    for (const lexeme *at = whole->first; at <= whole->last; at++) {
        if (at > whole->first) {
            put_space_before(out, at);
        }
        const int index = edit_at(in, part, at);
        const shader_edit *swap = swap_at(in, part, at);
        if (swap) {
            put_span(out, node_of(in, swap->site)->first, node_of(in, swap->site)->last);
            at = node_of(in, swap->swapped_site)->last;
        } else if (index >= 0) {
            const expression *node = replaced_by(in, in->stack[index]);
            const lexeme *before = at > whole->first ? at - 1 : has_brackets ? NULL : part.before;
            const lexeme *after = node->last < whole->last ? node->last + 1
                                  : has_brackets           ? NULL
                                                           : part.after;
            put_formula(out, in, index, (passage){node, before, after, part.open});
            at = node->last;
        } else {
            put_text(out, at->shown);
        }
    }
    put_text(out, has_brackets ? ")" : "");
}

static bool holds(const expression *outer, const expression *inner) {
    return outer->first <= inner->first && outer->last >= inner->last;
}

/* A name or a number alone could be any of several on its line. */
static const expression *context_of(const description *in) {
    const expression *parent = in->editor->sites.items[in->edit->site].parent;
    const bool is_short = parent && parent->last - parent->first < LONGEST_CONTEXT &&
                          in->node->kind == EXPRESSION_ATOM && !in->edit->predicate;
    const expression *context = in->edit->before                     ? in->edit->before
                                : is_short || in->edit->swapped_site ? parent
                                                                     : in->node;
    for (const shader_edit *edit = in->edit->under; edit; edit = edit->under) {
        const expression *needed =
            edit->swapped_site ? in->editor->sites.items[edit->site].parent : replaced_by(in, edit);
        while (!holds(context, needed)) {
            parent = context->site ? in->editor->sites.items[context->site].parent : NULL;
            context = parent ? parent : in->editor->statements.items[edit->statement].root;
        }
    }
    return context;
}

/* Leaves out what two long quotations share at either end, but for a little. */
static void shorten(quotation both[2]) {
    enum { KEPT = 20, LONG_RUN = 2 * KEPT };
    size_t front = 0;
    size_t back = 0;
    const size_t shorter = both[both[1].length < both[0].length].length;
    if (both[0].length <= LONGEST_QUOTE && both[1].length <= LONGEST_QUOTE) {
        return;
    }
    while (front < shorter && both[0].text[front] == both[1].text[front]) {
        front++;
    }
    while (front + back < shorter &&
           both[0].text[both[0].length - 1 - back] == both[1].text[both[1].length - 1 - back]) {
        back++;
    }
    front = front > LONG_RUN ? front - KEPT : 0;
    back = back > LONG_RUN ? back - KEPT : 0;
    for (int i = 0; i < 2; i++) {
        const size_t length = both[i].length - front - back;
        const quotation whole = both[i];
        (void)snprintf(both[i].text, QUOTE_CAPACITY, "%s%.*s%s", front ? "..." : "",
                       (int)(length < LONGEST_QUOTE ? length : LONGEST_QUOTE), whole.text + front,
                       back || length > LONGEST_QUOTE ? "..." : "");
    }
}

/* In a statement of several lines, a term that is left out has a line of its own. */
static const lexeme *place_of(const description *in) {
    const shader_edit *edit = in->edit;
    if (edit->kind == EDIT_OMISSION && in->node->kind == EXPRESSION_BINARY) {
        return is_lexeme(edit->formula->first, "$1") ? in->node->parts[1]->first
                                                     : in->node->parts[0]->last;
    }
    return edit->place ? edit->place : in->node->head;
}

static edit_description describe_rewriting(shader_line origin, const rewriting *change) {
    edit_description told = {origin.file, origin.number, ""};
    (void)snprintf(told.words, sizeof told.words, "%s", change->words);
    return told;
}

edit_description edit_describe(const shader_editor *editor, const shader_edit *edit,
                               const char *const *numbers) {
    description in = {editor, edit, editor->sites.items[edit->site].node, .numbers = numbers};
    int stacked = 0;
    for (const shader_edit *one = edit; one; one = one->under) {
        in.stack[stacked++] = one;
    }
    const statement *within = &editor->statements.items[edit->statement];
    if (edit->rewriting) {
        return describe_rewriting(origin_of(editor, within, edit->rewriting->first),
                                  edit->rewriting);
    }
    const shader_line origin = origin_of(editor, within, place_of(&in));
    const expression *context = context_of(&in);
    edit_description told = {origin.file, origin.number, ""};
    quotation both[2] = {0};
    if (edit->kind == EDIT_OMISSION && edit->predicate && within->declared) {
        put_text(&both[0], within->declared->shown);
    } else {
        put_span(&both[0], context->first, context->last);
    }
    if (!edit->predicate) {
        put_passage(&both[1], &in, (passage){context, .open = (1U << stacked) - 1});
    }
    shorten(both);
    (void)snprintf(told.words, sizeof told.words, "`%.140s` %s%.140s%s%s", both[0].text,
                   edit->predicate ? "" : "is `", edit->predicate ? edit->predicate : both[1].text,
                   edit->predicate ? "" : "`",
                   edit->unwrapped_site ? ", with no term wrapped beforehand" : "");
    return told;
}
