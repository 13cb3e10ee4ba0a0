/* Numbers that bend a statement smoothly. A few of them together can follow a formula that no list
 * of edits has: they are the first terms of a series for it. */
#include "shader/editing/editor.h"

enum { MOST_TERMS = 6 };

static void offer_knob(edit_listing *list, shader_edit knob, const char *formula) {
    knob.kind = EDIT_NUMBER;
    knob.formula = parse_formula(&list->editor->work, formula);
    offer_edit(list, knob);
}

/* A vector that has the number in one component, and `others` in the rest. */
static const char *in_component(workspace *work, int rows, int component, const char *others) {
    const char *text = take_text(work, "vec%d(", rows);
    for (int i = 0; i < rows; i++) {
        text = take_text(work, "%s%s%s", text, i == component ? "#" : others,
                         i + 1 < rows ? ", " : ")");
    }
    return text;
}

static void list_component_knobs(edit_listing *list, const site *place, float cost) {
    workspace *work = &list->editor->work;
    const int rows = place->example->shape.rows;
    const int number = place->node->site;
    for (int i = 0; i < rows; i++) {
        offer_knob(list, (shader_edit){.cost = cost, .number = 1, .site = number},
                   take_text(work, "$0 * %s", in_component(work, rows, i, "1.0")));
        offer_knob(list, (shader_edit){.cost = cost + 0.5f, .site = number},
                   take_text(work, "$0 + %s", in_component(work, rows, i, "0.0")));
    }
    for (int turn = 1; turn < rows && turn < 3; turn++) {
        const char *letters = rows == 2 ? "yx" : turn == 1 ? "yzxw" : "zxyw";
        offer_knob(list, (shader_edit){.cost = cost + 1, .site = number},
                   take_text(work, "$0 + # * $0.%.*s", rows, letters));
    }
}

static void list_terms(edit_listing *list, const site *place, float cost) {
    const shader_editor *editor = list->editor;
    const int number = place->node->site;
    const int first = editor->statements.items[place->statement].first_site;
    for (int other = number - 1, count = 0; other >= first && count < MOST_TERMS; other--) {
        const site *earlier = &editor->sites.items[other];
        if (earlier->example && earlier->example->shape.type == WORD_FLOAT &&
            !is_taken_apart(earlier) && !is_literal(earlier->node)) {
            offer_knob(list,
                       (shader_edit){.cost = cost + 0.2f * (float)count++,
                                     .site = number,
                                     .other_site = other},
                       "$0 + # * @0");
        }
    }
}

static void list_for_site(edit_listing *list, const site *place) {
    const expression *node = place->node;
    const int number = node->site;
    if (node->kind == EXPRESSION_ATOM && is_literal(node)) {
        offer_knob(
            list,
            (shader_edit){
                .cost = 3, .number = value_of_literal(node), .is_literal = true, .site = number},
            "#");
        return;
    }
    const bool is_main = is_whole_value(list->editor, place) || node->kind == EXPRESSION_CALL;
    const float cost = is_main ? 4 : 5;
    offer_knob(list, (shader_edit){.cost = cost, .number = 1, .site = number}, "$0 * #");
    offer_knob(list, (shader_edit){.cost = cost + 0.2f, .site = number}, "$0 + #");
    offer_knob(list, (shader_edit){.cost = cost + 1.2f, .site = number}, "$0 + # * $0 * $0");
    if (place->example->shape.rows > 1) {
        list_component_knobs(list, place, cost + 1.5f);
    }
    if (is_main) {
        offer_knob(list, (shader_edit){.cost = cost + 1.4f, .site = number},
                   "$0 + # * $0 * $0 * $0");
        offer_knob(list, (shader_edit){.cost = cost + 1.6f, .site = number},
                   "$0 + # * sqrt(abs($0))");
        list_terms(list, place, cost + 1.3f);
    }
}

void list_knobs(shader_editor *editor, int statement_index, edit_list *edits) {
    edit_listing list;
    start_listing(&list, editor, edits);
    for (int i = 1; i < editor->sites.count; i++) {
        const site *place = &editor->sites.items[i];
        if (place->statement == statement_index && is_open_to_change(editor, i) &&
            place->example->shape.type == WORD_FLOAT && place->example->shape.columns == 1 &&
            place->node->kind != EXPRESSION_ASSIGNMENT && !is_taken_apart(place)) {
            list_for_site(&list, place);
        }
    }
}
