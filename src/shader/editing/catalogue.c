/* The mistakes that people are known to make in an expression, and how unlikely each is. They are
 * tried first; mutations.c has the rest. */
#include "shader/editing/editor.h"

#include "base/maths.h"

#include <math.h>

/* What a site must be for a rule to apply. */
enum {
    IS_FLOAT = 1,
    IS_INTEGER = 2,
    IS_TRUTH = 4,
    IS_VECTOR = 8,
    IS_MATRIX = 16,
    IS_TERM = 32, /* it is no factor of a product, whose sign or size any factor would set */
    IS_SIGNED_ALONE = 64, /* no operator before it would give it the other sign */
    IS_WHOLE = 128,       /* all that is assigned, returned or passed */
    IS_OPERAND = 256,     /* a name, a member or a call */
    IS_IN_PIXEL = 512,
    IS_VARIED = 1024,   /* no literal */
    IS_UNSCALED = 2048, /* none of its factors is a literal */
    IS_INITIALISER = 4096,
    IS_STATEMENT = 8192,
    MAY_STEER_LOOP = 1 << 14, /* the rule's: only small changes are safe in a loop's head */
    IS_FLOATS = IS_FLOAT | IS_VARIED
};

enum { PLACES_OF_A_ROLE = 4 };

typedef struct {
    const char *heads; /* operators or functions; null for any site */
    unsigned needs;
    const char *formula;
    float cost;
    edit_kind kind;
    const char *predicate;
} rule;

#define OPERATOR(heads, formula, cost) \
    { heads, IS_VARIED, formula, cost, EDIT_CHANGE, NULL }
#define OMISSION(heads, formula, cost) \
    { heads, IS_VARIED, formula, cost, EDIT_OMISSION, NULL }
#define ANY(needs, formula, cost) \
    { NULL, needs, formula, cost, EDIT_CHANGE, NULL }

static const rule binary_rules[] = {
    OPERATOR("+ ", "$1 - $2", 3),
    OPERATOR("- ", "$1 + $2", 3),
    OPERATOR("* ", "$1 / $2", 3.1f),
    OPERATOR("/ ", "$1 * $2", 3.1f),
    OPERATOR("- ", "$2 - $1", 3.8f),
    OPERATOR("/ ", "$2 / $1", 3.8f),
    OMISSION("+ - * / && || ", "$1", 3.4f),
    OMISSION("+ - * && || ", "$2", 3.5f),
    OMISSION("- ", "-$2", 5),
    OPERATOR("* ", "$1 * $2 * $2", 5),
    OPERATOR("/ ", "$1 / $2 / $2", 5),
    OMISSION("/ ", "1.0 / $2", 6),
    {"< <= ", IS_VARIED | MAY_STEER_LOOP, "$1 > $2", 3, EDIT_CHANGE, NULL},
    {"> >= ", IS_VARIED | MAY_STEER_LOOP, "$1 < $2", 3, EDIT_CHANGE, NULL},
    {"< ", MAY_STEER_LOOP, "$1 <= $2", 3.5f, EDIT_CHANGE, NULL},
    {"<= ", MAY_STEER_LOOP, "$1 < $2", 3.5f, EDIT_CHANGE, NULL},
    {"> ", MAY_STEER_LOOP, "$1 >= $2", 3.5f, EDIT_CHANGE, NULL},
    {">= ", MAY_STEER_LOOP, "$1 > $2", 3.5f, EDIT_CHANGE, NULL},
    OPERATOR("== ", "$1 != $2", 3),
    OPERATOR("!= ", "$1 == $2", 3),
    OPERATOR("&& ", "$1 || $2", 3.2f),
    OPERATOR("|| ", "$1 && $2", 3.2f)};

static const rule assignment_rules[] = {
    OPERATOR("+= ", "$1 -= $2", 3),
    OPERATOR("-= ", "$1 += $2", 3),
    OPERATOR("*= ", "$1 /= $2", 3.1f),
    OPERATOR("/= ", "$1 *= $2", 3.1f),
    OPERATOR("+= -= *= /= ", "$1 = $2", 3.9f),
    OPERATOR("*= = ", "$1 += $2", 4.5f),
    OPERATOR("+= -= = ", "$1 *= $2", 4.7f),
    {"= += -= *= /= ", 0, "$1", 3.3f, EDIT_OMISSION, "is left out"}};

#define LOOKUPS "texture textureLod textureGrad texelFetch texture2D texture2DLod "

static const rule call_rules[] = {
    OPERATOR("sin ", "cos($1)", 3),
    OPERATOR("cos ", "sin($1)", 3),
    OPERATOR("tan ", "sin($1)", 4),
    OPERATOR("sin ", "sin(radians($1))", 6.5f),
    OPERATOR("cos ", "cos(radians($1))", 6.5f),
    OPERATOR("asin ", "acos($1)", 3),
    OPERATOR("acos ", "asin($1)", 3),
    OPERATOR("atan ", "atan($1 / $2)", 3.5f),
    OPERATOR("radians ", "degrees($1)", 3.5f),
    OPERATOR("degrees ", "radians($1)", 3.5f),
    OPERATOR("min ", "max($1, $2)", 3),
    OPERATOR("max ", "min($1, $2)", 3),
    OPERATOR("mod ", "fmod($1, $2)", 3),
    OPERATOR("fract ", "fmod($1, 1.0)", 3),
    OPERATOR("ceil round roundEven trunc fract ", "floor($1)", 3.3f),
    OPERATOR("floor round roundEven fract ", "ceil($1)", 3.4f),
    OPERATOR("floor ceil trunc fract ", "round($1)", 3.5f),
    OPERATOR("floor ceil round roundEven ", "trunc($1)", 3.6f),
    OPERATOR("floor ceil round trunc ", "fract($1)", 4),
    OPERATOR("abs ", "sign($1)", 4.5f),
    OPERATOR("sign fract ", "abs($1)", 4.5f),
    OPERATOR("exp ", "exp2($1)", 3),
    OPERATOR("exp2 log ", "exp($1)", 3.2f),
    OPERATOR("log exp2 ", "log2($1)", 3.2f),
    OPERATOR("log2 exp ", "log($1)", 3.2f),
    OPERATOR("sqrt ", "inversesqrt($1)", 3.5f),
    OPERATOR("inversesqrt ", "sqrt($1)", 3.5f),
    OPERATOR("pow ", "$1 * $2", 4.5f),
    OPERATOR("pow ", "pow($1, 1.0 / $2)", 5),
    OPERATOR("length ", "dot($1, $1)", 4),
    OPERATOR("distance ", "dot($1 - $2, $1 - $2)", 4.5f),
    OPERATOR("length ", "abs($1.z)", 5.5f),
    {"length distance ", IS_IN_PIXEL, "1.0 / gl_FragCoord.w", 5.5f, EDIT_CHANGE, NULL},
    OPERATOR("distance ", "dot($1, $2)", 4.5f),
    OPERATOR("dot ", "distance($1, $2)", 5),
    OPERATOR("smoothstep ", "clamp(($3 - $1) / ($2 - $1), 0.0, 1.0)", 4),
    OPERATOR("smoothstep ", "step($1, $3)", 4),
    OPERATOR("smoothstep ", "step($2, $3)", 4.5f),
    OPERATOR("smoothstep clamp ", "mix($1, $2, $3)", 4.5f),
    OPERATOR("mix clamp ", "smoothstep($1, $2, $3)", 4.5f),
    OPERATOR("clamp ", "smoothstep($2, $3, $1)", 5),
    OPERATOR("clamp ", "max($1, $2)", 4),
    OPERATOR("clamp ", "min($1, $3)", 4),
    OPERATOR("transpose ", "inverse($1)", 3.5f),
    OPERATOR("inverse ", "transpose($1)", 3.5f),
    OPERATOR(LOOKUPS, "pow($0, vec4(2.2))", 5),
    OPERATOR(LOOKUPS, "pow($0, vec4(1.0 / 2.2))", 5),
    OPERATOR(LOOKUPS, "$0 * vec4(1.0, 0.0, 0.0, 1.0)", 5),
    OPERATOR("dFdx ", "dFdy($1)", 3),
    OPERATOR("dFdy ", "dFdx($1)", 3),
    {"pow sqrt inversesqrt log log2 ", IS_IN_PIXEL, "black_below_zero($1, $0)", 3, EDIT_UNDEFINED,
     "turns the pixel black where its argument is below zero, which GLSL leaves undefined"}};

static const rule general_rules[] = {
    {NULL, IS_FLOAT | IS_STATEMENT, "$0 * 1.37 + 0.213", 0, EDIT_DISTURBANCE, "counts"},
    {NULL, IS_FLOAT | IS_STATEMENT, "$0 * -0.23 + 0.61", 0, EDIT_DISTURBANCE, "counts"},
    {NULL, IS_FLOAT | IS_STATEMENT, "$0 * -0.3 - 0.4", 0, EDIT_DISTURBANCE, "counts"},
    {NULL, IS_INTEGER | IS_STATEMENT, "$0 + 1", 0, EDIT_DISTURBANCE, "counts"},
    {NULL, IS_TRUTH | IS_STATEMENT, "!$0", 0, EDIT_DISTURBANCE, "counts"},
    {NULL, IS_FLOAT | IS_STATEMENT | IS_IN_PIXEL,
     "black_below_zero(gl_FrontFacing ? 1.0 : -1.0, $0)", 0, EDIT_BACK_FACES, "counts"},
    {NULL, IS_FLOATS, "half($0)", 5, EDIT_PRECISION, "is held in half floats"},
    {NULL, IS_FLOAT | IS_INITIALISER, "0.0", 5.4f, EDIT_OMISSION,
     "is left unset, and reads as zero"},
    {NULL, IS_FLOAT | IS_VARIED | IS_TERM | IS_UNSCALED, "$0 * #", 4.5f, EDIT_NUMBER, NULL},
    {NULL, IS_FLOATS | IS_WHOLE, "$0 + #", 5.5f, EDIT_NUMBER, NULL},
    ANY(IS_TRUTH | IS_WHOLE, "!$0", 3.6f),
    ANY(IS_TRUTH | IS_VARIED, "true", 4.4f),
    ANY(IS_TRUTH | IS_VARIED, "false", 4.4f),
    ANY(IS_FLOAT | IS_TERM | IS_SIGNED_ALONE, "-$0", 3.7f),
    ANY(IS_INTEGER | IS_TERM | IS_SIGNED_ALONE, "-$0", 4.5f),
    ANY(IS_FLOATS | IS_OPERAND, "1.0 - $0", 5),
    ANY(IS_FLOATS | IS_WHOLE, "1.0 - $0", 5.1f),
    ANY(IS_FLOATS | IS_STATEMENT, "0.0", 5.5f),
    ANY(IS_FLOATS | IS_OPERAND, "0.0", 6),
    ANY(IS_FLOATS | IS_STATEMENT, "1.0", 5.5f),
    ANY(IS_FLOATS | IS_OPERAND, "1.0", 6),
    ANY(IS_FLOATS | IS_WHOLE, "abs($0)", 5.8f),
    ANY(IS_FLOATS | IS_WHOLE, "clamp($0, 0.0, 1.0)", 5.8f),
    ANY(IS_FLOATS | IS_WHOLE | IS_VECTOR, "normalize($0)", 5.8f),
    ANY(IS_FLOATS | IS_VECTOR | IS_IN_PIXEL, "gl_FrontFacing ? $0 : -$0", 5),
    ANY(IS_FLOATS | IS_VECTOR | IS_WHOLE, "vec3(0.0, 1.0, 0.0)", 6),
    ANY(IS_INTEGER | IS_VARIED | IS_OPERAND | MAY_STEER_LOOP, "$0 + 1", 5),
    ANY(IS_INTEGER | IS_VARIED | IS_OPERAND | MAY_STEER_LOOP, "$0 - 1", 5),
    ANY(IS_FLOATS | IS_STATEMENT | IS_IN_PIXEL, "$0 / gl_FragCoord.w", 7),
    ANY(IS_FLOATS | IS_STATEMENT | IS_IN_PIXEL, "$0 * gl_FragCoord.w", 7),
    ANY(IS_INTEGER | IS_VARIED | IS_OPERAND, "0", 5.5f),
    ANY(IS_MATRIX, "transpose($0)", 4),
    ANY(IS_MATRIX, "inverse($0)", 4.2f)};

static bool is_product(const expression *node) {
    return node->kind == EXPRESSION_BINARY && precedence_of(node->head) == PRODUCT_PRECEDENCE;
}

static bool is_number(const expression *node, double value) {
    return node->kind == EXPRESSION_ATOM && is_literal(node) && value_of_literal(node) == value;
}

static bool has_literal_factor(const expression *node) {
    node = ungrouped(node);
    return is_product(node)
               ? has_literal_factor(node->parts[0]) || has_literal_factor(node->parts[1])
               : is_literal(node);
}

static unsigned traits_of_shape(value_shape shape) {
    if (shape.columns > 1) {
        return IS_MATRIX;
    }
    return (shape.type == WORD_FLOAT  ? IS_FLOAT
            : shape.type == WORD_BOOL ? IS_TRUTH
                                      : IS_INTEGER) |
           (shape.rows > 1 ? IS_VECTOR : 0U);
}

static unsigned traits_of_place(const site *place) {
    const expression *parent = place->parent;
    if (!parent) {
        return IS_TERM | IS_SIGNED_ALONE | IS_WHOLE;
    }
    const bool is_second = parent->part_count > 1 && ungrouped(parent->parts[1]) == place->node;
    const bool is_added = is_second && is_any_of(parent->head, "+ - += -= ");
    const bool is_factor = is_product(parent) || parent->kind == EXPRESSION_UNARY;
    const bool is_whole = parent->kind == EXPRESSION_CALL || parent->kind == EXPRESSION_CHOICE ||
                          parent->kind == EXPRESSION_ASSIGNMENT;
    return (is_factor ? 0U : IS_TERM) | (is_added ? 0U : IS_SIGNED_ALONE) |
           (is_whole ? IS_WHOLE : 0U);
}

static unsigned traits_of(const shader_editor *editor, const site *place) {
    const expression *node = place->node;
    const statement *within = &editor->statements.items[place->statement];
    const bool is_operand = node->kind == EXPRESSION_ATOM || node->kind >= EXPRESSION_CALL;
    const bool is_statement = !place->parent || is_whole_value(editor, place);
    return traits_of_shape(place->example->shape) | traits_of_place(place) |
           (is_operand ? IS_OPERAND : 0U) | (is_literal(node) ? 0U : IS_VARIED) |
           (has_literal_factor(node) ? 0U : IS_UNSCALED) |
           (place->reaches == REACHES_PIXEL ? IS_IN_PIXEL : 0U) |
           (!place->parent && within->declared ? IS_INITIALISER : 0U) |
           (is_statement ? IS_STATEMENT : 0U);
}

typedef struct {
    const rule *rules;
    size_t count;
    const expression **formulas;
} rule_set;

static rule_set read_rules(workspace *work, const rule *rules, size_t count) {
    const rule_set set = {rules, count, take_memory(work, count * sizeof(void *))};
    for (size_t i = 0; i < count; i++) {
        set.formulas[i] = parse_formula(work, rules[i].formula);
    }
    return set;
}

static bool steers_loop(const shader_editor *editor, const site *place) {
    return editor->statements.items[place->statement].kind == STATEMENT_LOOP;
}

static void apply_rules(edit_listing *list, const rule_set *set, const site *place) {
    const unsigned traits = traits_of(list->editor, place) | MAY_STEER_LOOP;
    const unsigned asked = steers_loop(list->editor, place) ? MAY_STEER_LOOP : 0;
    const int peers = traits & (IS_MATRIX | IS_TRUTH) ? 0 : count_places_like(list->editor, place);
    size_t last = set->count;
    for (size_t i = 0; i < set->count; i++) {
        const rule *one = &set->rules[i];
        const bool is_repeated = last < i && strcmp(set->rules[last].formula, one->formula) == 0;
        if ((traits & one->needs) == one->needs && (one->needs & asked) == asked && !is_repeated &&
            (!one->heads || is_any_of(place->node->head, one->heads))) {
            last = i;
            offer_edit(list,
                       (shader_edit){one->kind, one->cost, .site = place->node->site,
                                     .peers = one->heads ? 0 : peers,
                                     .number = strstr(one->formula, "* #") != NULL,
                                     .formula = set->formulas[i], .predicate = one->predicate});
        }
    }
}

static void offer_omission(edit_listing *list, int site_number, float cost, int kept_part) {
    offer_edit(list,
               (shader_edit){EDIT_OMISSION, cost, .site = site_number,
                             .formula = parse_formula(&list->editor->work,
                                                      (char[]){'$', (char)('1' + kept_part), 0})});
}

static void list_for_literal(edit_listing *list, const site *place) {
    const bool is_whole = place->example->shape.type != WORD_FLOAT;
    const int number = place->node->site;
    const double value = value_of_literal(place->node);
    if (!steers_loop(list->editor, place)) {
        offer_edit(list, (shader_edit){EDIT_NUMBER, 2.5f, .number = value, .is_whole = is_whole,
                                       .is_literal = true, .site = number,
                                       .formula = parse_formula(&list->editor->work, "#")});
        return;
    }
    const double changed[] = {value + 1, value - 1, value * 2,
                              is_whole ? floor(value / 2) : value / 2};
    for (size_t i = 0; i < COUNT_OF(changed) && value <= 1000; i++) {
        offer_formula(list, number, i < 2 ? 3.5f : 4.5f,
                      take_text(&list->editor->work, "%d", (int)changed[i]));
    }
}

static void offer_for_role(edit_listing *list, const site *place, float cost, const char *formula) {
    offer_edit(list, (shader_edit){.cost = cost,
                                   .site = place->node->site,
                                   .peers = PLACES_OF_A_ROLE,
                                   .formula = parse_formula(&list->editor->work, formula)});
}

/* Slips that have few places to fall on, and so are likelier there than their form would be. */
static void list_for_role(edit_listing *list, const site *place) {
    const expression *node = place->node;
    const expression *call = place->parent;
    if (node->kind == EXPRESSION_BINARY && is_lexeme(node->head, "-") &&
        is_number(node->parts[0], 1)) {
        offer_for_role(list, place, 3, "$2");
    }
    if (node->kind == EXPRESSION_ATOM &&
        (is_lexeme(node->head, "time") || strcmp(node->head->shown, "TIME") == 0)) {
        offer_for_role(list, place, 5, "fract($0)");
        offer_for_role(list, place, 5, "mod($0, 6.2831853)");
    }
    if (!call || call->kind != EXPRESSION_CALL || call->part_count < 2) {
        return;
    }
    /* A point is taken for a direction, or the other way round. */
    if (is_lexeme(call->head, "vec4") && call->parts[call->part_count - 1] == node &&
        (is_number(node, 0) || is_number(node, 1))) {
        offer_for_role(list, place, 3, is_number(node, 0) ? "1.0" : "0.0");
    }
    if (is_any_of(call->head, LOOKUPS) && call->parts[1] == node &&
        place->example->shape.type == WORD_FLOAT) {
        offer_for_role(list, place, 4.5f, "clamp($0, 0.0, 1.0)");
    }
}

/* The text may guard against an undefined result, where the port does not. */
static void list_unguarded(edit_listing *list, const site *place) {
    const expression *guard = ungrouped(place->node->parts[0]);
    workspace *work = &list->editor->work;
    if (is_any_of(place->node->head, "pow sqrt inversesqrt log log2 ") &&
        place->reaches == REACHES_PIXEL && guard->kind == EXPRESSION_CALL &&
        guard->part_count > 0 && is_any_of(guard->head, "abs max clamp ")) {
        const char *formula = take_text(work, "black_below_zero(@%d, $0)", guard->parts[0]->site);
        offer_edit(list, (shader_edit){EDIT_UNDEFINED, 3.2f, .site = place->node->site,
                                       .formula = parse_formula(work, formula),
                                       .predicate = take_text(
                                           work,
                                           "lacks its %s, and turns the pixel black where the "
                                           "argument is below zero, which GLSL leaves undefined",
                                           guard->head->text)});
    }
}

/* A port may take a factor out of a dot product, and hold what is left in half floats. */
static void list_coarse_dot(edit_listing *list, const site *place) {
    const expression *node = place->node;
    workspace *work = &list->editor->work;
    for (int i = 0; i < 4 && is_lexeme(node->head, "dot") && node->part_count == 2; i++) {
        const expression *product = ungrouped(node->parts[i / 2]);
        if (!is_product(product) || !is_lexeme(product->head, "*")) {
            continue;
        }
        const char *inner =
            take_text(work, "dot(@%d, $%d)", product->parts[i % 2]->site, 2 - i / 2);
        const char *formula =
            take_text(work, "@%d * half(%s)", product->parts[1 - i % 2]->site, inner);
        offer_edit(list, (shader_edit){EDIT_PRECISION, 5.5f, .site = node->site,
                                       .formula = parse_formula(work, formula),
                                       .predicate = "has its dot product held in half floats, "
                                                    "before it is scaled"});
    }
}

static bool is_wrapping(const expression *node) {
    return node->kind == EXPRESSION_CALL && is_any_of(node->head, "fract mod ") && node->site;
}

/* A term that is wrapped beforehand, to keep its digits, hides the sign that fmod would keep. */
static void list_unwrapped_terms(edit_listing *list, const site *place) {
    const expression *node = place->node;
    shader_editor *editor = list->editor;
    const char *formula = node->part_count == 1 ? "fmod($1, 1.0)" : "fmod($1, $2)";
    for (int i = 1; i < node->site && is_wrapping(node); i++) {
        const site *earlier = &editor->sites.items[i];
        const lexeme *declared = editor->statements.items[earlier->statement].declared;
        const bool is_within =
            earlier->node->first > node->first && earlier->node->last < node->last;
        if (is_wrapping(earlier->node) && earlier->reaches &&
            (is_within || (declared && !earlier->parent && has_name(node, declared->text)))) {
            offer_edit(list, (shader_edit){.cost = 4,
                                           .site = node->site,
                                           .unwrapped_site = i,
                                           .formula = parse_formula(&editor->work, formula)});
        }
    }
}

static void list_for_call(edit_listing *list, const site *place) {
    const expression *node = place->node;
    for (int i = 0; i < min_int(node->part_count, MAX_FORMULA_ARGUMENTS - 1); i++) {
        const site_mark *part = list->examples[node->parts[i]->site];
        if (part && is_same_shape(part->shape, place->example->shape)) {
            offer_omission(list, node->site, i == 0 ? 3.4f : 4.2f, i);
        }
    }
    if (node->part_count > 0) {
        list_unguarded(list, place);
        list_coarse_dot(list, place);
        list_unwrapped_terms(list, place);
    }
}

static void list_by_kind(edit_listing *list, const site *place) {
    const expression *node = place->node;
    switch (node->kind) {
    case EXPRESSION_ATOM:
        list_other_variables(list, place);
        break;
    case EXPRESSION_UNARY:
        offer_omission(list, node->site, 3, 0);
        break;
    case EXPRESSION_BINARY:
        list_regroupings(list, place);
        break;
    case EXPRESSION_CHOICE:
        offer_formula(list, node->site, 3.5f, "$1 ? $3 : $2");
        break;
    case EXPRESSION_CALL:
        list_for_call(list, place);
        list_regroupings(list, place);
        break;
    default:
        break;
    }
    list_other_components(list, place);
    if (traits_of(list->editor, place) & IS_STATEMENT) {
        list_earlier_values(list, place);
    }
}

enum { BINARY_RULES, ASSIGNMENT_RULES, CALL_RULES, GENERAL_RULES, RULE_SET_COUNT };

static void list_for_site(edit_listing *list, const rule_set *sets, const site *place) {
    const expression *node = place->node;
    if (node->kind == EXPRESSION_ASSIGNMENT) {
        apply_rules(list, &sets[ASSIGNMENT_RULES], place);
        return;
    }
    if (node->kind == EXPRESSION_BINARY || node->kind == EXPRESSION_CALL) {
        apply_rules(list, &sets[node->kind == EXPRESSION_CALL ? CALL_RULES : BINARY_RULES], place);
    }
    if (node->head->kind == LEXEME_NUMBER && node->kind == EXPRESSION_ATOM) {
        list_for_literal(list, place);
    } else if (!steers_loop(list->editor, place)) {
        list_by_kind(list, place);
    }
    if (!steers_loop(list->editor, place)) {
        list_for_role(list, place);
    }
    apply_rules(list, &sets[GENERAL_RULES], place);
}

static void list_for_own_site(edit_listing *list, const site *place) {
    const statement *within = &list->editor->statements.items[place->statement];
    if (within->kind != STATEMENT_CALL) {
        list_other_targets(list, within);
        return;
    }
    const expression *never = parse_formula(&list->editor->work, "false");
    offer_edit(list, (shader_edit){EDIT_OMISSION, 3.3f, .site = within->own_site, .formula = never,
                                   .predicate = "is left out"});
    offer_edit(list, (shader_edit){EDIT_DISTURBANCE, .site = within->own_site, .formula = never,
                                   .predicate = "counts"});
}

void list_edits(shader_editor *editor) {
    workspace *work = &editor->work;
    const rule_set sets[RULE_SET_COUNT] = {
        read_rules(work, binary_rules, COUNT_OF(binary_rules)),
        read_rules(work, assignment_rules, COUNT_OF(assignment_rules)),
        read_rules(work, call_rules, COUNT_OF(call_rules)),
        read_rules(work, general_rules, COUNT_OF(general_rules))};
    edit_listing list;
    start_listing(&list, editor, &editor->edits);
    for (int i = 1; i < editor->sites.count; i++) {
        const site *place = &editor->sites.items[i];
        if (place->reaches && i != place->node->site) {
            list_for_own_site(&list, place);
        } else if (place->reaches && !place->is_target) {
            list_for_site(&list, sets, place);
        }
        if (place->reaches && place->parent && place->parent->kind == EXPRESSION_CALL) {
            list_swapped_arguments(&list, place);
        }
    }
}
