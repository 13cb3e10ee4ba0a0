/* Edits that no fixed formula gives: other brackets, components, variables and orders. */
#include "shader/editing/editor.h"

#include "base/maths.h"

#include <stdlib.h>

enum { MAX_CHAIN = 16, MOST_OTHER_VARIABLES = 20, NEARBY_LINES = 3 };

/* Sums and products in a row, as they are typed. */
typedef struct {
    const expression *operands[MAX_CHAIN];
    const lexeme *operators[MAX_CHAIN]; /* before each operand but the first */
    int count;
    bool is_too_long;
} chain;

static bool is_arithmetic(const expression *node) {
    return node->kind == EXPRESSION_BINARY && is_any_of(node->head, "+ - * / ");
}

static void add_to_chain(chain *row, const expression *node, const lexeme *before,
                         const expression *opened) {
    node = node == opened ? ungrouped(node) : node;
    if (is_arithmetic(node)) {
        add_to_chain(row, node->parts[0], before, opened);
        add_to_chain(row, node->parts[1], node->head, opened);
    } else if (row->count == MAX_CHAIN) {
        row->is_too_long = true;
    } else {
        row->operators[row->count] = before;
        row->operands[row->count++] = node;
    }
}

typedef struct {
    int at; /* the operator that is replaced, or 0 */
    char symbol;
    int first, last; /* the operands in new brackets; the same for none */
} regrouping;

static void offer_chain(edit_listing *list, const site *place, const chain *row, regrouping change,
                        float cost, const lexeme *where) {
    workspace *work = &list->editor->work;
    const bool has_brackets = change.first < change.last;
    const char *formula = "";
    for (int i = 0; i < row->count && !row->is_too_long; i++) {
        const int symbol = i == change.at ? change.symbol : *(i ? row->operators[i]->text : " ");
        formula = take_text(work, "%s %c %s@%d%s", formula, i ? symbol : ' ',
                            has_brackets && i == change.first ? "(" : "", row->operands[i]->site,
                            has_brackets && i == change.last ? ")" : "");
    }
    offer_edit(list, (shader_edit){.cost = cost,
                                   .site = place->node->site,
                                   .formula = parse_formula(work, formula),
                                   .place = where});
}

static bool brackets_count(const chain *row, int first, int last) {
    int loosest = PRODUCT_PRECEDENCE;
    for (int i = first + 1; i <= last; i++) {
        loosest = min_int(loosest, precedence_of(row->operators[i]));
    }
    const lexeme *before = row->operators[first];
    return (last + 1 < row->count && precedence_of(row->operators[last + 1]) > loosest) ||
           (before && precedence_of(before) + is_any_of(before, "- / ") > loosest);
}

static void list_other_operators(edit_listing *list, const site *place, const chain *row) {
    for (int i = 1; i < row->count; i++) {
        const lexeme *old = row->operators[i];
        const char *others = precedence_of(old) == SUM_PRECEDENCE ? "*/" : "+-";
        offer_chain(list, place, row, (regrouping){i, others[0], 0, 0}, 4.1f, old);
        offer_chain(list, place, row, (regrouping){i, others[1], 0, 0}, 5.6f, old);
    }
}

/* Operands `first` to `end` - 1, each after its operator if it has one. */
static const char *spell_operands(workspace *work, const chain *row, int first, int end) {
    const char *text = "";
    for (int i = first; i < end; i++) {
        text = take_text(work, "%s %s @%d", text, i ? row->operators[i]->text : "",
                         row->operands[i]->site);
    }
    return text;
}

/* A call closes one operand early, or one late. */
static void list_moved_closings(edit_listing *list, const site *place, const chain *row, int at) {
    workspace *work = &list->editor->work;
    const expression *call = row->operands[at];
    if (call->kind != EXPRESSION_CALL || call->part_count != 1 ||
        !is_any_of(call->head, "sin cos tan abs fract floor ceil sqrt exp normalize length ")) {
        return;
    }
    chain inner = {0};
    add_to_chain(&inner, call->parts[0], NULL, NULL);
    const char *start = take_text(work, "%s %s %s(", spell_operands(work, row, 0, at),
                                  at ? row->operators[at]->text : "", call->head->text);
    for (int taken = 0; taken < 2 && !inner.is_too_long && !row->is_too_long; taken++) {
        const int kept = inner.count - 1 + taken;
        if (kept > 0 && at + taken < row->count) {
            const char *formula =
                take_text(work, "%s%s%s)%s%s", start, spell_operands(work, &inner, 0, kept),
                          spell_operands(work, row, at + 1, at + 1 + taken),
                          spell_operands(work, &inner, kept, inner.count),
                          spell_operands(work, row, at + 1 + taken, row->count));
            offer_edit(list, (shader_edit){.cost = 5,
                                           .site = place->node->site,
                                           .formula = parse_formula(work, formula),
                                           .place = call->last});
        }
    }
}

static bool is_matrix(const edit_listing *list, const expression *node) {
    return list->examples[node->site] && list->examples[node->site]->shape.columns > 1;
}

void list_regroupings(edit_listing *list, const site *place) {
    const expression *node = place->node;
    const expression *parent = place->parent;
    if (is_lexeme(node->head, "*") &&
        (is_matrix(list, node->parts[0]) || is_matrix(list, node->parts[1]))) {
        offer_formula(list, node->site, 3.3f, "$2 * $1");
    }
    if (parent && is_arithmetic(parent) && (parent->parts[0] == node || parent->parts[1] == node)) {
        return;
    }
    chain row = {0};
    add_to_chain(&row, node, NULL, NULL);
    list_other_operators(list, place, &row);
    for (int first = 0; first < row.count; first++) {
        const expression *operand = row.operands[first];
        list_moved_closings(list, place, &row, first);
        if (operand->kind == EXPRESSION_GROUP && is_arithmetic(ungrouped(operand))) {
            chain opened = {0};
            add_to_chain(&opened, node, NULL, operand);
            offer_chain(list, place, &opened, (regrouping){0}, 4, operand->first);
        }
        for (int last = first + 1; last < min_int(row.count, first + 5); last++) {
            if (brackets_count(&row, first, last)) {
                offer_chain(list, place, &row, (regrouping){0, 0, first, last}, 5.7f,
                            operand->first);
            }
        }
    }
}

/* Null unless it is a swizzle. */
static const char *letters_of(const edit_listing *list, const expression *member) {
    static const char *const sets[] = {"xyzw", "rgba", "stpq"};
    const bool is_swizzle =
        member->kind == EXPRESSION_MEMBER && list->examples[member->parts[0]->site];
    for (size_t i = 0; is_swizzle && i < COUNT_OF(sets); i++) {
        if (strchr(sets[i], *member->head->text)) {
            return sets[i];
        }
    }
    return NULL;
}

/* Swizzle number `index` of those with `length` of `choices` letters. Returns its cost as a mistake
 * for `old`, or 0 if it is too far from that. */
static float other_swizzle(const char *old, const char *letters, int choices, int index,
                           char new[5]) {
    const int length = (int)strlen(old);
    int changed = 0;
    bool is_reordered = true;
    bool has_repeats = false;
    memset(new, 0, 5);
    for (int i = 0; i < length; i++, index /= choices) {
        has_repeats |= strchr(new, letters[index % choices]) != NULL;
        new[i] = letters[index % choices];
        changed += new[i] != old[i];
        is_reordered &= strchr(old, new[i]) != NULL;
    }
    const bool is_one_letter = strspn(new, (char[]){*new, 0}) == (size_t)length;
    if (changed == 0 || (changed > 2 && length == 4)) {
        return 0;
    }
    if (!has_repeats) {
        return changed == 1 || (is_reordered && changed == 2) ? 3.6f : 4.8f;
    }
    return is_one_letter || changed == 1 ? 5.5f : 0;
}

static int count_swizzles(int choices, const char *old) {
    int count = 1;
    for (; *old; old++) {
        count *= choices;
    }
    return count;
}

static void list_swizzles(edit_listing *list, const site *place, const char *letters) {
    const expression *node = place->node;
    const int choices = list->examples[node->parts[0]->site]->shape.rows;
    for (int i = 0; i < count_swizzles(choices, node->head->text); i++) {
        char new[5];
        const float cost = other_swizzle(node->head->text, letters, choices, i, new);
        if (cost > 0) {
            offer_formula(list, node->site, cost, take_text(&list->editor->work, "$1.%s", new));
        }
    }
}

void list_other_components(edit_listing *list, const site *place) {
    /* Where engines disagree: which axis is up, which way it points, and the order of colours. */
    static const char *const formulas[][4] = {
        {"$0.yx", "$0 * vec2(1.0, -1.0)", "vec2($0.x, 1.0 - $0.y)"},
        {"$0.xzy", "$0.zyx", "$0 * vec3(1.0, -1.0, 1.0)", "$0 * vec3(1.0, 1.0, -1.0)"},
        {"$0.zyxw", "$0.xxxx"}};
    const expression *node = place->node;
    const value_shape shape = place->example->shape;
    const char *letters = letters_of(list, node);
    if (letters) {
        list_swizzles(list, place, letters);
    }
    const bool is_operand = node->kind == EXPRESSION_ATOM || node->kind >= EXPRESSION_CALL;
    for (size_t i = 0; is_operand && !is_taken_apart(place) && shape.rows > 1 &&
                       shape.columns == 1 && i < COUNT_OF(*formulas) && formulas[shape.rows - 2][i];
         i++) {
        offer_formula(list, node->site, 5.3f + 0.25f * (float)i, formulas[shape.rows - 2][i]);
    }
}

void list_other_targets(edit_listing *list, const statement *assignment) {
    workspace *work = &list->editor->work;
    const expression *root = assignment->root;
    const expression *target = root->parts[0];
    const char *letters = letters_of(list, target);
    const int whole = target->parts[0]->site;
    const site_mark *assigned = list->examples[root->parts[1]->site];
    const int size = letters && assigned ? list->examples[whole]->shape.rows : 0;
    for (int i = 0; size && i < count_swizzles(size, target->head->text); i++) {
        char new[5];
        const float cost = other_swizzle(target->head->text, letters, size, i, new);
        if (cost == 0 || cost > 5) {
            continue;
        }
        const char *formula = take_text(work, "vec%d(", size);
        for (int c = 0; c < size; c++) {
            const char *written = strchr(new, letters[c]);
            formula = take_text(work, "%s%s@%d.%c", formula, c ? ", " : "", whole, letters[c]);
            if (written) {
                formula = take_text(work, "%s %s $2.%c", formula, root->head->text,
                                    letters[assigned->shape.rows > 1 ? written - new : 0]);
            }
        }
        offer_edit(list, (shader_edit){
                             .cost = cost,
                             .site = assignment->own_site,
                             .formula = parse_formula(work, take_text(work, "%s)", formula)),
                             .before = target,
                             .after = parse_formula(work, take_text(work, "@%d.%s", whole, new))});
    }
}

/* The letters that two names share at their starts and ends, as a share of the longer. */
static float likeness(const char *a, const char *b) {
    const size_t lengths[2] = {strlen(a), strlen(b)};
    const size_t shorter = lengths[lengths[1] < lengths[0]];
    size_t front = 0;
    size_t back = 0;
    while (front < shorter && a[front] == b[front]) {
        front++;
    }
    while (front + back < shorter && a[lengths[0] - 1 - back] == b[lengths[1] - 1 - back]) {
        back++;
    }
    return (float)(front + back) / (float)(lengths[0] + lengths[1] - shorter);
}

/* In lines, to the nearest statement that names it; INT32_MAX if none does. */
static int distance_to(const shader_editor *editor, const site *place, const char *name) {
    const shader_half half = editor->statements.items[place->statement].half;
    int nearest = INT32_MAX;
    for (const statement *one = editor->statements.items;
         one < editor->statements.items + editor->statements.count; one++) {
        const int distance = one->half == half
                                 ? abs(one->root->first->line - place->node->first->line)
                                 : INT32_MAX - 1;
        bool is_named = one->declared && is_lexeme(one->declared, name);
        for (const lexeme *at = one->root->first;
             distance < nearest && !is_named && at <= one->root->last; at++) {
            is_named = is_lexeme(at, name);
        }
        nearest = is_named ? min_int(nearest, distance) : nearest;
    }
    return nearest;
}

/* 0 for one that the user cannot have meant. An engine's names for its inputs are in capitals. */
static float cost_of_variable(const shader_editor *editor, const site *place, const char *name) {
    const char *own = place->node->head->text;
    const int distance = distance_to(editor, place, name);
    const bool is_matrix = place->example->shape.columns > 1;
    const bool is_provided = (*name >= 'A' && *name <= 'Z' && *own >= 'A' && *own <= 'Z') ||
                             (is_matrix && !strstr(name, "tide_"));
    if (strcmp(name, own) == 0 || (distance == INT32_MAX && !is_provided)) {
        return 0;
    }
    return (is_matrix                  ? 5.5f
            : distance <= NEARBY_LINES ? 6.2f
                                       : 7.2f) -
           2.5f * likeness(own, name) + 0.01f * (float)min_int(distance, 50);
}

void list_other_variables(edit_listing *list, const site *place) {
    const site_mark *mark = place->example;
    float *costs = TAKE(&list->editor->work, float, mark->other_count);
    for (int i = 0; i < mark->other_count; i++) {
        costs[i] = is_same_shape(mark->others[i].shape, mark->shape)
                       ? cost_of_variable(list->editor, place, mark->others[i].name)
                       : 0;
    }
    for (int i = 0; i < mark->other_count; i++) {
        int rank = 0;
        for (int k = 0; k < mark->other_count; k++) {
            rank += costs[k] > 0 && (costs[k] < costs[i] || (costs[k] == costs[i] && k < i));
        }
        if (costs[i] > 0 && rank < MOST_OTHER_VARIABLES) {
            offer_formula(list, place->node->site, costs[i], mark->others[i].name);
        }
    }
}

int list_nearest_names(const shader_editor *editor, const site *place, const char **names,
                       int most) {
    enum { MOST_NEAREST = 16 };
    int distances[MOST_NEAREST];
    int count = 0;
    most = min_int(most, MOST_NEAREST);
    for (int i = 0; i < place->example->other_count; i++) {
        const char *name = place->example->others[i].name;
        const int distance = distance_to(editor, place, name);
        int at = count;
        for (; at > 0 && distances[at - 1] > distance; at--) {
            if (at < most) {
                distances[at] = distances[at - 1];
                names[at] = names[at - 1];
            }
        }
        if (at < most && distance < INT32_MAX) {
            distances[at] = distance;
            names[at] = name;
            count += count < most;
        }
    }
    return count;
}

/* A line that was pasted from just above, and given only another name. */
void list_earlier_values(edit_listing *list, const site *place) {
    shader_editor *editor = list->editor;
    const statement *own = &editor->statements.items[place->statement];
    for (int back = 1; back <= min_int(NEARBY_LINES, place->statement); back++) {
        const expression *root = own[-back].root;
        const int earlier = (root->kind == EXPRESSION_ASSIGNMENT ? root->parts[1] : root)->site;
        if (own[-back].half == own->half && own[-back].kind != STATEMENT_MACRO &&
            list->examples[earlier] &&
            own->root->first->line - root->last->line <= 2 * NEARBY_LINES &&
            is_same_shape(list->examples[earlier]->shape, place->example->shape)) {
            offer_formula(list, place->node->site, 5 + 0.6f * (float)back,
                          take_text(&editor->work, "@%d", earlier));
        }
    }
}

void list_swapped_arguments(edit_listing *list, const site *place) {
    const expression *call = place->parent;
    workspace *work = &list->editor->work;
    int own = 0;
    while (ungrouped(call->parts[own]) != place->node) {
        own++;
    }
    for (int i = max_int(own - 3, 0); i < own && !is_any_of(call->head, "min max dot distance ");
         i++) {
        const int other = call->parts[i]->site;
        if (list->examples[other] &&
            is_same_shape(list->examples[other]->shape, place->example->shape)) {
            offer_edit(
                list, (shader_edit){.cost = i == own - 1 ? 3.3f : 4.3f,
                                    .reaches = list->editor->sites.items[other].reaches,
                                    .peers = list->editor->sites.items[call->site].peers,
                                    .site = place->node->site,
                                    .swapped_site = other,
                                    .formula = parse_formula(work, take_text(work, "@%d", other))});
        }
    }
}
