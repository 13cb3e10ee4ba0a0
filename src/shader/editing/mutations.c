/* Every small change to a statement's tree, whether or not anybody is known to make it: any
 * function around any value, any formula of one or two operations over a node's parts, any change
 * of components, and any other value in reach. A change costs by how much it takes to state. */
#include "shader/editing/editor.h"

#include "base/maths.h"

enum { MOST_OTHER_SITES = 8, MOST_NAMES = 8, MOST_PARTS = 3 };

typedef struct {
    const char *name;
    float cost;
} priced;

/* Patterns for spell_formula. */
static const priced wrappers[] = {{"-$", 0},
                                  {"1.0 - $", 0},
                                  {"abs($)", 0},
                                  {"clamp($, 0.0, 1.0)", 0},
                                  {"max($, 0.0)", 0},
                                  {"trunc($)", 0},
                                  {"floor($)", 0},
                                  {"fract($)", 0},
                                  {"round($)", 0.3f},
                                  {"sqrt($)", 0},
                                  {"$ * $", 0},
                                  {"1.0 / $", 0},
                                  {"$ * 2.0 - 1.0", 0},
                                  {"$ * 0.5 + 0.5", 0},
                                  {"normalize($)", 0},
                                  {"smoothstep(0.0, 1.0, $)", 0.3f},
                                  {"0.0", 0},
                                  {"1.0", 0},
                                  {"0.5", 0.7f},
                                  {"pow($, {2.2})", 0.5f},
                                  {"pow($, {1.0 / 2.2})", 0.5f},
                                  {"ceil($)", 1},
                                  {"sign($)", 1},
                                  {"step(0.5, $)", 1},
                                  {"step(0.0, $)", 1.5f},
                                  {"min($, 1.0)", 1},
                                  {"min($, 0.0)", 1.5f},
                                  {"clamp($, -1.0, 1.0)", 1.5f},
                                  {"radians($)", 1},
                                  {"degrees($)", 1.5f},
                                  {"sin($)", 1.5f},
                                  {"cos($)", 1.5f},
                                  {"exp($)", 1.5f},
                                  {"length($)", 1.5f},
                                  {"$ * $ * $", 1.5f},
                                  {"inversesqrt($)", 2},
                                  {"exp2($)", 2},
                                  {"log($)", 2},
                                  {"log2($)", 2},
                                  {"tan($)", 2.5f},
                                  {"atan($)", 2.5f},
                                  {"asin($)", 2.5f},
                                  {"acos($)", 2.5f},
                                  {"$ / (1.0 + $)", 2.5f},
                                  {"1.0 - abs($)", 2.5f},
                                  {"floor($ * 4.0) / 4.0", 2.5f},
                                  {"floor($ * 8.0) / 8.0", 2.5f},
                                  {"floor($ * 16.0) / 16.0", 2.5f},
                                  {"floor($ * 10.0) / 10.0", 2.5f},
                                  {"floor($ * 255.0) / 255.0", 2.5f}};

/* The number changes nothing if it is 0 in a sum, and otherwise 1. */
static const priced numbered[] = {{"$0 * #", 6.3f}, {"$0 + #", 6.6f}, {"pow($0, {#})", 8.2f}};

static const char *const operators[] = {"+", "*", "-", "/"};
static const char *const functions[][10] = {
    [2] = {"min", "max", "pow", "mod", "step", "atan", "dot", "distance", "cross", "reflect"},
    [3] = {"mix", "clamp", "smoothstep"}};

#define COST_OF_A_WRAPPER 6.8f
#define COST_OF_A_HEAD 6.4f
#define COST_OF_AN_OPERATION 1.0f
#define COST_OF_ANOTHER_ORDER 1.0f
#define COST_OF_A_LOST_PART 1.0f
#define COST_OF_COMPONENTS 6.6f
#define COST_OF_ANOTHER_VALUE 7.2f
#define COST_OF_AN_INSERTION 8.8f
/* Slips go with a call or a whole value, more than with each name and partial sum. */
#define COST_OF_AN_INNER_SITE 1.0f

typedef struct {
    const expression *formula;
    const char *text;
    float cost;
    bool is_number;
} mutation;

typedef LIST_OF(mutation) mutation_list;

/* What is the same for every site of a shape is parsed once. */
typedef struct {
    edit_listing listing;
    workspace *work;
    mutation_list of_value[5];              /* by its rows */
    mutation_list of_parts[MOST_PARTS + 1]; /* by their count */
    mutation_list with_other;
    int peers;                            /* of the site in hand */
    const shader_edit *known, *known_end; /* the catalogue's, of that site */
} mutator;

static void add(mutator *in, mutation_list *list, float cost, const char *text) {
    const mutation one = {parse_formula(in->work, text), text, cost, strchr(text, '#') != NULL};
    APPEND(in->work, *list, one);
}

static void add_wrappers(mutator *in, mutation_list *list, const char *value, int rows,
                         float cost) {
    for (const priced *one = wrappers; one < wrappers + COUNT_OF(wrappers); one++) {
        const bool needs_vector = strstr("normalize($) length($)", one->name) != NULL;
        const bool has_value = strchr(one->name, '$') != NULL;
        if (rows ? rows > 1 || !needs_vector : has_value && !strchr(one->name, '{')) {
            add(in, list, cost + one->cost, spell_formula(in->work, one->name, value, rows));
        }
    }
}

static void add_swizzles(mutator *in, int rows) {
    const int moved = min_int(rows, 3);
    const int count = moved == 2 ? 4 : 27;
    for (int index = 0; index < count; index++) {
        char letters[5] = "xyzw";
        unsigned used = 0;
        for (int i = 0, rest = index; i < moved; i++, rest /= moved) {
            letters[i] = "xyz"[rest % moved];
            used |= 1U << rest % moved;
        }
        const int different = __builtin_popcount(used);
        if (strncmp(letters, "xyzw", (size_t)rows) != 0) {
            add(in, &in->of_value[rows],
                COST_OF_COMPONENTS + (different == moved ? 0
                                      : different == 1   ? 1
                                                         : 2.5f),
                take_text(in->work, "$0.%.*s", rows, letters));
        }
    }
}

/* The arguments of a vector, with one pattern for the components that are changed. */
typedef struct {
    const char *start, *changed, *others;
    float cost;
} component_change;

/* `changed` has a bit for each component. */
static void add_to_components(mutator *in, int rows, unsigned changed,
                              const component_change *how) {
    const char *text = take_text(in->work, "%svec%d(", how->start, rows);
    for (int i = 0; i < rows; i++) {
        const char *own = take_text(in->work, "$0.%c", "xyzw"[i]);
        text = take_text(
            in->work, "%s%s%s", text,
            spell_formula(in->work, changed >> i & 1 ? how->changed : how->others, own, 1),
            i + 1 < rows ? ", " : ")");
    }
    add(in, &in->of_value[rows],
        COST_OF_COMPONENTS + how->cost + 0.6f * (float)__builtin_popcount(changed), text);
}

static void add_component_changes(mutator *in, int rows) {
    static const component_change changes[] = {{"$0 * ", "-1.0", "1.0", -0.4f},
                                               {"$0 * ", "0.0", "1.0", 0},
                                               {"", "1.0 - $", "$", 0.2f},
                                               {"", "1.0", "$", 0.8f}};
    add_swizzles(in, rows);
    for (unsigned changed = 1; changed < (1U << rows) - 1; changed++) {
        const bool is_plain = rows < 4 || changed == 7 || __builtin_popcount(changed) == 1;
        for (size_t i = 0; i < COUNT_OF(changes) && is_plain; i++) {
            add_to_components(in, rows, changed, &changes[i]);
        }
    }
    if (rows >= 3) {
        add(in, &in->of_value[rows], COST_OF_COMPONENTS + 2, "($0.x + $0.y + $0.z) / 3.0");
        add(in, &in->of_value[rows], COST_OF_COMPONENTS + 2,
            "dot($0.xyz, vec3(0.299, 0.587, 0.114))");
    }
}

static void add_pairings(mutator *in, int count, int a, int b) {
    mutation_list *list = &in->of_parts[count];
    const float cost = COST_OF_A_HEAD + (a > b ? COST_OF_ANOTHER_ORDER : 0) +
                       (count > 2 ? COST_OF_A_LOST_PART : 0);
    for (size_t i = a < b ? 0 : 2; i < COUNT_OF(operators); i++) {
        add(in, list, cost, take_text(in->work, "$%d %s $%d", a, operators[i], b));
    }
    for (size_t i = 0; i < COUNT_OF(functions[2]); i++) {
        if (a < b || !strstr("min max dot distance", functions[2][i])) {
            add(in, list, cost + 0.7f, take_text(in->work, "%s($%d, $%d)", functions[2][i], a, b));
        }
    }
    if (a < b) {
        add(in, list, cost + 1.5f, take_text(in->work, "($%d + $%d) * 0.5", a, b));
    }
}

/* Sums and products are listed in one order only. */
static void add_triples(mutator *in, int a, int b, int c) {
    mutation_list *list = &in->of_parts[3];
    const float cost = COST_OF_A_HEAD + (a < b && b < c ? 0 : COST_OF_ANOTHER_ORDER);
    for (size_t i = 0; functions[3][i]; i++) {
        add(in, list, cost, take_text(in->work, "%s($%d, $%d, $%d)", functions[3][i], a, b, c));
    }
    for (int outer = 0; outer < 4; outer++) {
        for (int inner = b < c ? 0 : 2; inner < 4; inner++) {
            const bool is_tighter = inner % 2 > outer % 2;
            const char *pair = take_text(in->work, is_tighter ? "$%d %s $%d" : "($%d %s $%d)", b,
                                         operators[inner], c);
            const float more = COST_OF_AN_OPERATION * (is_tighter ? 0.3f : 1.3f) +
                               (outer == 3 || inner == 3 ? 1.0f : 0);
            if (inner % 2 != outer % 2 || a == 1) {
                add(in, list, cost + more,
                    take_text(in->work, "$%d %s %s", a, operators[outer], pair));
            }
            if (outer >= 2 && inner % 2 != outer % 2) {
                add(in, list, cost + more + 0.5f,
                    take_text(in->work, "%s %s $%d", pair, operators[outer], a));
            }
        }
    }
}

static void add_formulas_of_parts(mutator *in) {
    static const char *const relations[] = {"<", ">", "<=", ">=", "==", "!=", "&&", "||"};
    add_wrappers(in, &in->of_parts[1], "$1", 0, COST_OF_A_HEAD);
    add(in, &in->of_parts[1], COST_OF_A_HEAD, "dot($1, $1)");
    add(in, &in->of_parts[1], COST_OF_A_HEAD + 2, "$1 / dot($1, $1)");
    for (int rows = 2; rows <= 3; rows++) {
        const char *z = rows == 3 ? " + abs($1.z)" : "";
        add(in, &in->of_parts[1], COST_OF_A_HEAD + 2,
            take_text(in->work, "abs($1.x) + abs($1.y)%s", z));
    }
    for (size_t i = 0; i < COUNT_OF(relations); i++) {
        add(in, &in->of_parts[2], COST_OF_A_HEAD, take_text(in->work, "$1 %s $2", relations[i]));
    }
    for (int count = 2; count <= MOST_PARTS; count++) {
        for (int a = 1; a <= count; a++) {
            for (int b = 1; b <= count; b++) {
                if (a != b) {
                    add_pairings(in, count, a, b);
                }
                if (a != b && count == 3) {
                    add_triples(in, a, b, 6 - a - b);
                }
            }
        }
    }
}

static void read_grammar(mutator *in) {
    for (int rows = 1; rows <= 4; rows++) {
        add_wrappers(in, &in->of_value[rows], "$0", rows, COST_OF_A_WRAPPER);
        for (size_t i = 0; i < COUNT_OF(numbered); i++) {
            add(in, &in->of_value[rows], numbered[i].cost,
                spell_formula(in->work, numbered[i].name, "$", rows));
        }
        if (rows > 1) {
            add_component_changes(in, rows);
        }
    }
    add_formulas_of_parts(in);
    for (size_t i = 0; i < COUNT_OF(operators); i++) {
        add(in, &in->with_other, COST_OF_AN_INSERTION + (i < 2 ? 0 : 0.7f),
            take_text(in->work, "$0 %s @0", operators[i]));
    }
    add(in, &in->with_other, COST_OF_ANOTHER_VALUE, "@0");
}

static bool is_same_formula(const expression *a, const expression *b) {
    bool is_same = a->last - a->first == b->last - b->first;
    for (int i = 0; is_same && i <= a->last - a->first; i++) {
        is_same = is_lexeme(a->first + i, b->first[i].text);
    }
    return is_same;
}

static void offer(mutator *in, int number, const mutation *one, float more, int other) {
    for (const shader_edit *known = in->known; known < in->known_end; known++) {
        if (known->site == number && known->kind < EDIT_DISTURBANCE &&
            is_same_formula(known->formula, one->formula)) {
            return;
        }
    }
    offer_edit(&in->listing,
               (shader_edit){one->is_number ? EDIT_NUMBER : EDIT_CHANGE, one->cost + more,
                             .number = one->is_number && !strstr(one->text, "+ #"), .site = number,
                             .peers = in->peers, .other_site = other, .formula = one->formula});
}

static void offer_all(mutator *in, int number, const mutation_list *list, float more, int other) {
    for (int i = 0; i < list->count; i++) {
        offer(in, number, &list->items[i], more, other);
    }
}

/* Only what the statement has worked out by then can take part. */
static void offer_other_sites(mutator *in, const site *place, float more) {
    const shader_editor *editor = in->listing.editor;
    const int number = place->node->site;
    const int first = editor->statements.items[place->statement].first_site;
    for (int other = number - 1, count = 0; other >= first && count < MOST_OTHER_SITES; other--) {
        const site *earlier = &editor->sites.items[other];
        if (earlier->example && earlier->example->shape.type == WORD_FLOAT &&
            !is_taken_apart(earlier) && !is_literal(earlier->node)) {
            offer_all(in, number, &in->with_other, more + 0.1f * (float)count++, other);
        }
    }
}

/* The catalogue has a name for another of its own shape. */
static void offer_names(mutator *in, const site *place, bool is_whole) {
    const bool may_be_replaced =
        place->node->kind != EXPRESSION_ATOM || place->example->shape.rows > 1;
    const char *names[MOST_NAMES];
    const int count = list_nearest_names(in->listing.editor, place, names, MOST_NAMES);
    for (int i = 0; i < count; i++) {
        const float more = 0.15f * (float)i;
        for (int k = 0; k < 2 && is_whole; k++) {
            offer_formula(&in->listing, place->node->site, COST_OF_AN_INSERTION + more,
                          take_text(in->work, "$0 %s %s", operators[k], names[i]));
        }
        if (may_be_replaced) {
            offer_formula(&in->listing, place->node->site, COST_OF_ANOTHER_VALUE + 1 + more,
                          names[i]);
        }
    }
}

static void mutate_site(mutator *in, const site *place) {
    const expression *node = place->node;
    const value_shape shape = place->example->shape;
    const bool is_whole = is_whole_value(in->listing.editor, place);
    const bool is_call = node->kind == EXPRESSION_CALL;
    const bool is_argument = place->parent && place->parent->kind == EXPRESSION_CALL;
    const float more = is_whole || is_call ? 0 : COST_OF_AN_INNER_SITE * (is_argument ? 0.6f : 1);
    const bool is_constructor = is_call && is_value_type(node->head);
    const shader_editor *editor = in->listing.editor;
    in->peers = place->peers;
    if ((is_call || node->kind == EXPRESSION_BINARY) && !is_constructor &&
        node->part_count <= MOST_PARTS) {
        offer_all(in, node->site, &in->of_parts[node->part_count], is_call ? 0 : 1, 0);
    }
    if (shape.type != WORD_FLOAT || shape.columns > 1 || node->kind == EXPRESSION_ASSIGNMENT) {
        return;
    }
    if (!is_call && (is_whole || is_argument)) {
        in->peers = is_whole ? editor->whole_count : editor->sites.items[place->parent->site].peers;
    }
    /* What is done to a vector of which one component is read is done to that component. */
    const bool is_read_singly = is_taken_apart(place) && !place->parent->head->text[1];
    if (!is_read_singly) {
        offer_all(in, node->site, &in->of_value[shape.rows], more, 0);
        offer_other_sites(in, place, more);
    }
    if (is_whole || (node->kind == EXPRESSION_ATOM && !is_taken_apart(place))) {
        offer_names(in, place, is_whole);
    }
}

void list_mutations(shader_editor *editor, const bool *is_wanted, edit_list *edits) {
    mutator in = {.work = &editor->work};
    start_listing(&in.listing, editor, edits);
    read_grammar(&in);
    const shader_edit *end = editor->edits.items + editor->edits.count;
    in.known = in.known_end = editor->edits.items;
    for (int i = 1; i < editor->sites.count; i++) {
        const site *place = &editor->sites.items[i];
        if (!is_wanted[place->statement] || !is_open_to_change(editor, i) ||
            is_literal(place->node)) {
            continue;
        }
        /* The catalogue's are in the text's order, and rewritings come after them. */
        while (in.known < end && in.known->site && in.known->site < i) {
            in.known++;
        }
        for (in.known_end = in.known; in.known_end < end && in.known_end->site == i;) {
            in.known_end++;
        }
        mutate_site(&in, place);
    }
}
