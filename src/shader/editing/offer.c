/* What every list of edits is made with. */
#include "shader/editing/editor.h"

#include "base/system.h"

void start_listing(edit_listing *list, shader_editor *editor, edit_list *edits) {
    *list = (edit_listing){
        editor, edits,
        .examples = take_memory(&editor->work, (size_t)editor->sites.count * sizeof(void *))};
    builder_start(&list->trial, &editor->work, 256);
    for (int i = 1; i < editor->sites.count; i++) {
        list->examples[i] = editor->sites.items[i].example;
    }
}

void offer_edit(edit_listing *list, shader_edit edit) {
    shader_editor *editor = list->editor;
    const site *place = &editor->sites.items[edit.site];
    formula_setting setting = {editor, &list->trial, list->examples, .edit = &edit,
                               .may_blacken = true};
    edit.statement = place->statement;
    edit.reaches |= place->reaches;
    edit.peers = edit.peers ? edit.peers : place->peers;
    list->trial.effort = 0;
    if (edit.formula && edit.reaches && evaluate_edit(&setting).shape.rows) {
        edit.is_widened = setting.is_widened;
        APPEND(&editor->work, *list->edits, edit);
    }
    builder_rewind(&list->trial, 1);
}

void offer_formula(edit_listing *list, int site_number, float cost, const char *formula) {
    offer_edit(list, (shader_edit){.cost = cost,
                                   .site = site_number,
                                   .formula = parse_formula(&list->editor->work, formula)});
}

const char *spell_formula(workspace *work, const char *pattern, const char *value, int rows) {
    const char *text = "";
    for (const char *at = pattern; *at; at++) {
        const int inside = (int)strcspn(at, "}") - 1;
        if (*at != '{') {
            text = take_text(work, "%s%s", text, *at == '$' ? value : (char[]){*at, 0});
        } else {
            text = rows > 1 ? take_text(work, "%svec%d(%.*s)", text, rows, inside, at + 1)
                            : take_text(work, "%s%.*s", text, inside, at + 1);
            at += inside + 1;
        }
    }
    return text;
}

bool is_literal(const expression *node) {
    node = ungrouped(node);
    return node->kind == EXPRESSION_UNARY ? is_literal(node->parts[0])
                                          : node->head->kind == LEXEME_NUMBER;
}

double value_of_literal(const expression *atom) {
    return system_read_number(atom->head->text, NULL);
}

bool is_open_to_change(const shader_editor *editor, int number) {
    const site *place = &editor->sites.items[number];
    return place->reaches && number == place->node->site && !place->is_target &&
           editor->statements.items[place->statement].kind != STATEMENT_LOOP;
}
