/* Slips in copying whole statements, and names that no mark can hold. Each needs the compiler, so
 * only those are listed that no formula gives, and that are likely to compile. */
#include "shader/editing/editor.h"

#include "base/maths.h"

enum { NEIGHBOURS = 4, MOST_OTHER_NAMES = 4, LONGEST_QUOTE = 90 };

typedef struct {
    shader_editor *editor;
    const statement *first, *end; /* of the same half */
    const statement *own;
} rewriter;

static const char *quoted(workspace *work, const lexeme *first, const lexeme *last) {
    const char *text = first->shown;
    for (const lexeme *at = first + 1; at <= last; at++) {
        text = take_text(work, "%s%s%s", text, at->is_spaced ? " " : "", at->shown);
    }
    return take_text(work, "`%.*s%s`", LONGEST_QUOTE, text,
                     strlen(text) > LONGEST_QUOTE ? "..." : "");
}

static const char *quoted_node(workspace *work, const expression *node) {
    return quoted(work, node->first, node->last);
}

static void offer(const rewriter *in, float cost, rewriting change) {
    shader_editor *editor = in->editor;
    unsigned reaches = 0;
    for (const statement *one = editor->statements.items;
         one < editor->statements.items + editor->statements.count; one++) {
        if (is_same_statement(editor, one, in->own)) {
            reaches |=
                one->half == FRAGMENT_HALF ? REACHES_PIXEL : REACHES_POSITION | REACHES_VARYING;
        }
    }
    APPEND(&editor->work, editor->edits,
           (shader_edit){.cost = cost,
                         .statement = (int)(in->own - editor->statements.items),
                         .reaches = reaches,
                         .peers = (int)(in->end - in->first),
                         .rewriting = copy_memory(&editor->work, &change, sizeof change)});
}

static void offer_instead(const rewriter *in, float cost, const lexeme *first, const lexeme *last,
                          const lexeme *new_first, const lexeme *new_last) {
    workspace *work = &in->editor->work;
    offer(in, cost,
          (rewriting){first, last, plain_text(work, new_first, new_last),
                      take_text(work, "%s is %s", quoted(work, first, last),
                                quoted(work, new_first, new_last))});
}

static bool is_assignment(const statement *one) {
    return one->kind == STATEMENT_PLAIN && one->root->kind == EXPRESSION_ASSIGNMENT;
}

/* The variable that it writes, or null. */
static const lexeme *written_name(const statement *one) {
    return one->kind == STATEMENT_INITIALISER ? one->declared
           : is_assignment(one)               ? one->root->first
                                              : NULL;
}

static const expression *given_value(const statement *one) {
    return is_assignment(one) ? one->root->parts[1] : one->root;
}

static bool reads(const statement *one, const lexeme *name) {
    const bool is_compound = is_assignment(one) && !is_lexeme(one->root->head, "=");
    return name && has_name(is_compound ? one->root : given_value(one), name->text);
}

static bool adds_up(const statement *one) {
    return one->kind == STATEMENT_CALL || (is_assignment(one) && reads(one, written_name(one)));
}

static const site_mark *example_of(const rewriter *in, const expression *node) {
    return node->site ? in->editor->sites.items[node->site].example : NULL;
}

static bool have_same_shape(const site_mark *a, const site_mark *b) {
    return a && b && is_same_shape(a->shape, b->shape);
}

static const lexeme *start_of(const statement *one) {
    const lexeme *first = one->declared ? one->declared : one->root->first;
    while (one->declared && first[-1].kind == LEXEME_NAME) {
        first--;
    }
    return first;
}

static bool is_followed_by(const statement *one, const statement *next) {
    return written_name(one) && written_name(next) && is_lexeme(one->root->last + 1, ";") &&
           is_lexeme(next->root->last + 1, ";") && start_of(next) == one->root->last + 2 &&
           is_any_of(start_of(one) - 1, "; { } ");
}

static void list_repetition(const rewriter *in) {
    workspace *work = &in->editor->work;
    const expression *root = in->own->root;
    const char *once = plain_text(work, root->first, root->last);
    offer(in, 4.8f,
          (rewriting){root->first, root->last, take_text(work, "%s, %s", once, once),
                      take_text(work, "%s is done twice", quoted_node(work, root))});
}

static void list_exchange(const rewriter *in, const statement *next) {
    workspace *work = &in->editor->work;
    const statement *own = in->own;
    const bool shares_target = is_lexeme(written_name(own), written_name(next)->text);
    if (own->declared
            ? reads(next, own->declared) || shares_target || !reads(own, written_name(next))
            : !shares_target && !reads(next, written_name(own)) &&
                  !reads(own, written_name(next))) {
        return;
    }
    const char *both = take_text(work, "%s; %s", plain_text(work, start_of(next), next->root->last),
                                 plain_text(work, start_of(own), own->root->last));
    offer(in, 5.6f,
          (rewriting){start_of(own), next->root->last, both,
                      take_text(work, "%s comes after %s",
                                quoted(work, start_of(own), own->root->last),
                                quoted(work, start_of(next), next->root->last))});
}

/* A line that was pasted, and then only half changed or not at all. */
static void list_copies(const rewriter *in, const statement *other) {
    const statement *own = in->own;
    const expression *value = given_value(own);
    const expression *others = given_value(other);
    if (is_assignment(own) && is_assignment(other) && adds_up(other)) {
        offer_instead(in, 5.9f, own->root->first, own->root->last, other->root->first,
                      other->root->last);
    }
    if (have_same_shape(example_of(in, value), example_of(in, others)) &&
        !(own->declared && reads(other, own->declared)) && other > own) {
        offer_instead(in, 6.2f, value->first, value->last, others->first, others->last);
    }
}

static bool is_new_name(const lexeme **tried, int *count, const lexeme *name) {
    for (int i = 0; i < *count; i++) {
        if (is_lexeme(tried[i], name->text)) {
            return false;
        }
    }
    const bool has_room = *count <= MOST_OTHER_NAMES;
    if (has_room) {
        tried[(*count)++] = name;
    }
    return has_room;
}

/* The statement `step` places away, by turns before and after it; or null. */
static const statement *neighbour(const rewriter *in, int step) {
    const ptrdiff_t index = in->own - in->first + (step % 2 ? -(step + 1) / 2 : step / 2);
    return index >= 0 && index < in->end - in->first ? in->first + index : NULL;
}

/* Of the whole variable that it writes. */
static const site_mark *example_of_variable(const rewriter *in, const statement *one) {
    const expression *target = one->declared ? one->root : one->root->parts[0];
    return example_of(in, target->kind == EXPRESSION_MEMBER && !one->declared ? target->parts[0]
                                                                              : target);
}

static void offer_target(const rewriter *in, const lexeme *name, int rank) {
    workspace *work = &in->editor->work;
    const expression *root = in->own->root;
    offer(in, 5.6f + 0.2f * (float)rank,
          (rewriting){
              root->first, root->first, name->text,
              take_text(work, "%s writes `%s` instead", quoted_node(work, root), name->shown)});
}

/* One that its neighbours write, or that it reads. */
static void list_other_variables_written(const rewriter *in) {
    const expression *root = in->own->root;
    const site_mark *own = example_of_variable(in, in->own);
    const lexeme *tried[MOST_OTHER_NAMES + 1] = {root->first};
    int count = 1;
    for (int step = 1; step <= 2 * NEIGHBOURS; step++) {
        const statement *other = neighbour(in, step);
        const lexeme *name =
            other && !(other->declared && other > in->own) ? written_name(other) : NULL;
        if (name && have_same_shape(own, example_of_variable(in, other)) &&
            is_new_name(tried, &count, name)) {
            offer_target(in, name, count);
        }
    }
    for (int i = in->own->first_site; i < root->site; i++) {
        const site *read = &in->editor->sites.items[i];
        const lexeme *name = read->node->head;
        if (read->node->kind == EXPRESSION_ATOM && name->kind == LEXEME_NAME &&
            have_same_shape(own, read->example) && is_new_name(tried, &count, name)) {
            offer_target(in, name, count);
        }
    }
}

/* The name of the texture that it reads, or of the text's own function that it calls; or null. */
static const lexeme *name_in_call(const expression *node) {
    if (node->kind != EXPRESSION_CALL || node->part_count == 0) {
        return NULL;
    }
    const bool is_lookup = strncmp(node->head->text, "tex", 3) == 0 && !node->head->is_declared;
    return is_lookup ? (node->parts[0]->kind == EXPRESSION_ATOM ? node->parts[0]->head : NULL)
           : node->head->is_declared ? node->head
                                     : NULL;
}

static bool are_calls_alike(const site *a, const site *b) {
    const expression *first = a->node;
    const expression *second = b->node;
    const bool is_function = name_in_call(first) == first->head;
    return name_in_call(second) && is_function == (name_in_call(second) == second->head) &&
           have_same_shape(a->example, b->example) &&
           (!is_function || first->part_count == second->part_count);
}

static void list_other_callees(const rewriter *in, int number) {
    shader_editor *editor = in->editor;
    const site *place = &editor->sites.items[number];
    const lexeme *tried[MOST_OTHER_NAMES + 1] = {name_in_call(place->node)};
    int count = 1;
    for (int step = 1; step < 2 * editor->sites.count && count <= MOST_OTHER_NAMES; step++) {
        const int index = number + (step % 2 ? -(step + 1) / 2 : step / 2);
        const site *other =
            index > 0 && index < editor->sites.count ? &editor->sites.items[index] : NULL;
        if (other && are_calls_alike(place, other) &&
            is_new_name(tried, &count, name_in_call(other->node))) {
            offer(in, 5.2f + 0.3f * (float)count,
                  (rewriting){*tried, *tried, tried[count - 1]->text,
                              take_text(&editor->work, "%s has `%s` for `%s`",
                                        quoted_node(&editor->work, place->node),
                                        tried[count - 1]->shown, tried[0]->shown)});
        }
    }
}

static void list_for_statement(const rewriter *in) {
    workspace *work = &in->editor->work;
    const statement *own = in->own;
    if (own->kind == STATEMENT_JUMP) {
        offer(in, 3.3f,
              (rewriting){own->root->first, own->root->last, "",
                          take_text(work, "%s is left out", quoted_node(work, own->root))});
    }
    if (adds_up(own)) {
        list_repetition(in);
    }
    if (is_assignment(own)) {
        list_other_variables_written(in);
    }
    if (own + 1 < in->end && is_followed_by(own, own + 1)) {
        list_exchange(in, own + 1);
        list_copies(in, own + 1);
    }
    if (own > in->first && is_followed_by(own - 1, own)) {
        list_copies(in, own - 1);
    }
}

static rewriter rewriter_of(shader_editor *editor, int index) {
    const statement *all = editor->statements.items;
    rewriter in = {editor, all, all + editor->statements.count, all + index};
    while (in.first->half != in.own->half) {
        in.first++;
    }
    while (in.end[-1].half != in.own->half) {
        in.end--;
    }
    return in;
}

void list_rewritings(shader_editor *editor) {
    for (int i = 0; i < editor->statements.count; i++) {
        const statement *one = &editor->statements.items[i];
        const site *place = one->root->site ? &editor->sites.items[one->root->site] : NULL;
        /* Of a statement that both halves have, the first holds the sites. */
        if (place ? place->statement == i && place->reaches : one->kind >= STATEMENT_CALL) {
            const rewriter in = rewriter_of(editor, i);
            list_for_statement(&in);
        }
    }
    for (int i = 1; i < editor->sites.count; i++) {
        const site *place = &editor->sites.items[i];
        if (place->reaches && place->node->site == i && name_in_call(place->node)) {
            const rewriter in = rewriter_of(editor, place->statement);
            list_other_callees(&in, i);
        }
    }
}
