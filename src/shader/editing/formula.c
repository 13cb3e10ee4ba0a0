/* Turns an edit's formula into operations. One whose types do not fit has no value. */
#include "shader/editing/editor.h"

#include "base/system.h"
#include "shader/lowering/componentwise.h"

#include <math.h>
#include <stdlib.h>

static const struct {
    const char *name;
    opcode code;
    int argument_count;
} primitives[] = {{"abs", OP_ABS, 1},         {"sign", OP_SIGN, 1},
                  {"floor", OP_FLOOR, 1},     {"ceil", OP_CEIL, 1},
                  {"round", OP_ROUND, 1},     {"trunc", OP_TRUNCATE, 1},
                  {"fract", OP_FRACT, 1},     {"sin", OP_SIN, 1},
                  {"cos", OP_COS, 1},         {"exp2", OP_EXP2, 1},
                  {"log2", OP_LOG2, 1},       {"sqrt", OP_SQRT, 1},
                  {"to_half", OP_TO_HALF, 1}, {"from_half", OP_FROM_HALF, 1},
                  {"min", OP_MIN, 2},         {"inversesqrt", OP_INVERSE_SQRT, 1},
                  {"max", OP_MAX, 2},         {"mod", OP_MOD, 2},
                  {"pow", OP_POW, 2},         {"step", OP_STEP, 2},
                  {"atan", OP_ATAN, 2},       {"clamp", OP_CLAMP, 3},
                  {"mix", OP_MIX, 3},         {"smoothstep", OP_SMOOTHSTEP, 3}};

static const struct {
    const char *name, *formula;
} derived[] = {{"fmod", "$1 - $2 * trunc($1 / $2)"},
               {"tan", "sin($1) / cos($1)"},
               {"exp", "exp2($1 * 1.44269502)"},
               {"log", "log2($1) * 0.693147182"},
               {"radians", "$1 * 0.0174532924"},
               {"degrees", "$1 * 57.2957802"},
               {"asin", "atan($1, sqrt((1.0 - $1) * (1.0 + $1)))"},
               {"acos", "atan(sqrt((1.0 - $1) * (1.0 + $1)), $1)"},
               {"atan", "atan($1, 1.0)"},
               {"length", "sqrt(dot($1, $1))"},
               {"distance", "length($1 - $2)"},
               {"normalize", "$1 * inversesqrt(dot($1, $1))"},
               {"cross", "$1.yzx * $2.zxy - $1.zxy * $2.yzx"},
               {"reflect", "$1 - 2.0 * dot($2, $1) * $2"},
               {"half", "from_half(to_half($1))"}};

_Static_assert(COUNT_OF(derived) <= MAX_DERIVED_FUNCTIONS, "the editor has room for each");

void parse_derived_functions(shader_editor *editor) {
    for (size_t i = 0; i < COUNT_OF(derived); i++) {
        editor->derived[i] = parse_formula(&editor->work, derived[i].formula);
    }
}

static const site_value no_value = {0};

static site_value scalar(word_type type, value_id word) {
    return (site_value){{1, 1, type}, {word}};
}

/* Without a map, any operation that is no constant will do. */
static value_id mapped(const formula_setting *in, value_id marked) {
    return in->map ? in->map[marked] : emit0(in->build, OP_UNIFORM, 0);
}

site_value value_of_site(const formula_setting *in, int number) {
    const site_mark *mark = in->latest[number];
    site_value given = {.shape = mark ? mark->shape : no_value.shape};
    for (int i = 0; mark && i < shape_words(given.shape); i++) {
        given.words[i] = mapped(in, mark->first + i);
    }
    return given;
}

static site_value as_floats(builder *build, site_value given) {
    for (int i = 0; given.shape.type != WORD_FLOAT && i < shape_words(given.shape); i++) {
        given.words[i] =
            emit1(build, given.shape.type == WORD_INT ? OP_FROM_INT : OP_FROM_UINT, given.words[i]);
    }
    given.shape.rows *= given.shape.type != WORD_BOOL;
    given.shape.type = WORD_FLOAT;
    return given;
}

/* A scalar serves every component. */
static site_value each_component(builder *build, opcode code, word_type type, const site_value *x,
                                 int count) {
    site_value result = {.shape = {1, 1, type}};
    for (int i = 0; i < count; i++) {
        const int words = shape_words(x[i].shape);
        if (words == 0 || (words > 1 && shape_words(result.shape) > 1 &&
                           (x[i].shape.rows != result.shape.rows ||
                            x[i].shape.columns != result.shape.columns))) {
            return no_value;
        }
        result.shape =
            words > 1 ? (value_shape){x[i].shape.rows, x[i].shape.columns, type} : result.shape;
    }
    for (int word = 0; word < shape_words(result.shape); word++) {
        value_id operands[3] = {0};
        for (int i = 0; i < count; i++) {
            operands[i] = x[i].words[shape_words(x[i].shape) > 1 ? word : 0];
        }
        result.words[word] = emit(build, code, 0, operands, count);
    }
    return result;
}

static site_value on_floats(builder *build, opcode code, word_type type, const site_value *x,
                            int count) {
    site_value floats[3];
    for (int i = 0; i < count; i++) {
        floats[i] = as_floats(build, x[i]);
    }
    return each_component(build, code, type, floats, count);
}

/* A vector on the left is a row. */
static site_value matrix_product(builder *build, const site_value *left, const site_value *right) {
    const bool is_row = left->shape.columns == 1;
    const int inner = is_row ? left->shape.rows : left->shape.columns;
    const int rows = is_row ? 1 : left->shape.rows;
    const int columns = right->shape.columns;
    if (inner == 0 || inner != right->shape.rows || left->shape.type != WORD_FLOAT ||
        right->shape.type != WORD_FLOAT) {
        return no_value;
    }
    site_value result = {.shape = {is_row ? columns : rows, is_row ? 1 : columns, WORD_FLOAT}};
    for (int i = 0; i < rows * columns; i++) {
        result.words[i] = dot_product(build, &left->words[i % rows], rows,
                                      &right->words[(size_t)(i / rows) * (size_t)inner], 1, inner);
    }
    return result;
}

static site_value arithmetic(builder *build, char symbol, const site_value x[2]) {
    static const char symbols[] = "+-*/";
    static const opcode codes[][4] = {
        {OP_ADD, OP_SUBTRACT, OP_MULTIPLY, OP_DIVIDE},
        {OP_INT_ADD, OP_INT_SUBTRACT, OP_INT_MULTIPLY, OP_INT_DIVIDE},
        {OP_INT_ADD, OP_INT_SUBTRACT, OP_INT_MULTIPLY, OP_UINT_DIVIDE}};
    const char *found = strchr(symbols, symbol);
    const word_type type = x[0].shape.type == x[1].shape.type ? x[0].shape.type : WORD_FLOAT;
    if (!found || type == WORD_BOOL) {
        return no_value;
    }
    if (symbol == '*' && (x[0].shape.columns > 1 || x[1].shape.columns > 1) &&
        x[0].shape.rows > 1 && x[1].shape.rows > 1) {
        return matrix_product(build, &x[0], &x[1]);
    }
    return (type == WORD_FLOAT ? on_floats : each_component)(build, codes[type][found - symbols],
                                                             type, x, 2);
}

static site_value negation(builder *build, site_value truth) {
    return truth.shape.type == WORD_BOOL ? each_component(build, OP_NOT, WORD_BOOL, &truth, 1)
                                         : no_value;
}

static site_value binary(builder *build, const lexeme *head, const site_value x[2]) {
    if (is_any_of(head, "&& || ")) {
        return x[0].shape.type != WORD_BOOL
                   ? no_value
                   : each_component(build, *head->text == '&' ? OP_AND : OP_OR, WORD_BOOL, x, 2);
    }
    if (is_any_of(head, "== != ")) {
        const site_value is_equal = on_floats(build, OP_EQUAL, WORD_BOOL, x, 2);
        return *head->text == '=' ? is_equal : negation(build, is_equal);
    }
    if (is_any_of(head, "< > <= >= ")) {
        const bool is_greater = *head->text == '>';
        return on_floats(build, head->text[1] ? OP_AT_MOST : OP_LESS, WORD_BOOL,
                         (site_value[]){x[is_greater], x[!is_greater]}, 2);
    }
    return *head->text == '=' ? x[1] : arithmetic(build, *head->text, x);
}

static site_value swizzled(const site_value *whole, const char *letters) {
    static const char names[] = "xyzwrgbastpq";
    site_value result = {.shape = {(int)strlen(letters), 1, whole->shape.type}};
    for (int i = 0; i < result.shape.rows; i++) {
        const char *found = strchr(names, letters[i]);
        if (!found || i == 4 || whole->shape.columns > 1 ||
            (found - names) % 4 >= whole->shape.rows) {
            return no_value;
        }
        result.words[i] = whole->words[(found - names) % 4];
    }
    return result;
}

static site_value vector_of(builder *build, int size, const site_value *x, int count) {
    site_value result = {.shape = {size, 1, WORD_FLOAT}};
    for (int i = 0; i < size; i++) {
        const site_value part = as_floats(build, x[count > 1 ? i : 0]);
        result.shape.rows *= shape_words(part.shape) == 1;
        result.words[i] = part.words[0];
    }
    return result;
}

static site_value on_matrix(builder *build, bool is_inverse, const site_value *matrix) {
    const int size = matrix->shape.rows;
    site_value result = {.shape = matrix->shape};
    if (size < 2 || size != matrix->shape.columns) {
        return no_value;
    }
    for (int i = 0; i < size * size; i++) {
        result.words[i] = matrix->words[i % size * size + i / size];
    }
    if (is_inverse) {
        invert_matrix(build, matrix->words, size, result.words);
    }
    return result;
}

static site_value derivative(builder *build, bool is_along_y, site_value given) {
    for (int i = 0; i < shape_words(given.shape); i++) {
        given.words[i] = emit(build, OP_DERIVATIVE, IS_EITHER | (is_along_y ? ALONG_Y : 0),
                              (value_id[]){given.words[i], emit_word(build, TRUE_WORD)}, 2);
    }
    return given;
}

/* black_below_zero(test, given) is the value, but the pixel is black where the test is below 0. */
static site_value blacken(formula_setting *in, const site_value x[2]) {
    builder *build = in->build;
    if (!in->may_blacken || x[0].shape.type != WORD_FLOAT || !x[0].shape.rows) {
        return no_value;
    }
    in->blackens = INT(0);
    for (int i = 0; i < shape_words(x[0].shape); i++) {
        in->blackens = OP2(OR, in->blackens, OP2(LESS, x[0].words[i], FLOAT(0)));
    }
    return x[1];
}

static site_value evaluate(formula_setting *in, const expression *node,
                           const site_value *arguments);

/* GLSL lets a scalar stand for a vector only in some places. */
static bool has_overload(const lexeme *name, const site_value *x, int count) {
    const int first = x[1].shape.rows;
    const int last = x[count].shape.rows;
    if (count < 2 || *name->text == 'v' || *name->text == 'b') {
        return true;
    }
    if (is_any_of(name, "step smoothstep ")) {
        return first <= last && first == x[count - 1].shape.rows;
    }
    if (is_any_of(name, "min max mod fmod clamp ")) {
        return last <= first && last == x[2].shape.rows;
    }
    const int least = is_any_of(name, "cross reflect ") ? 2 : 1;
    return first == x[2].shape.rows && last <= first && first >= least;
}

/* `x` counts from 1, as placeholders do. */
static site_value call(formula_setting *in, const lexeme *name, const site_value *x, int count) {
    builder *build = in->build;
    if (!has_overload(name, x, count)) {
        return no_value;
    }
    for (size_t i = 0; i < COUNT_OF(primitives); i++) {
        if (is_lexeme(name, primitives[i].name) && count == primitives[i].argument_count) {
            return on_floats(build, primitives[i].code, WORD_FLOAT, x + 1, count);
        }
    }
    for (size_t i = 0; i < COUNT_OF(derived); i++) {
        if (is_lexeme(name, derived[i].name)) {
            return evaluate(in, in->editor->derived[i], x);
        }
    }
    if (is_any_of(name, "transpose inverse ")) {
        return on_matrix(build, *name->text == 'i', &x[1]);
    }
    if (is_any_of(name, "dFdx dFdy ")) {
        return derivative(build, name->text[3] == 'y', x[1]);
    }
    if (is_lexeme(name, "dot")) {
        return matrix_product(build, &x[1], &x[2]);
    }
    return is_lexeme(name, "black_below_zero")
               ? blacken(in, x + 1)
               : vector_of(build, name->text[strlen("vec")] - '0', x + 1, count);
}

static site_value named(const formula_setting *in, const lexeme *name) {
    builder *build = in->build;
    if (is_any_of(name, "true false ")) {
        return scalar(WORD_BOOL, emit_word(build, *name->text == 't' ? TRUE_WORD : 0));
    }
    if (is_lexeme(name, "gl_FrontFacing")) {
        build->flags = IS_FLAT;
        const value_id input = emit0(build, OP_INPUT, FRONT_FACING);
        build->flags = 0;
        return scalar(WORD_BOOL, OP1(NOT, OP2(INT_EQUAL, input, INT(0))));
    }
    if (is_lexeme(name, "gl_FragCoord")) {
        site_value place = {.shape = {4, 1, WORD_FLOAT}};
        for (uint32_t i = 0; i < 4; i++) {
            place.words[i] = emit0(build, OP_INPUT, FRAGMENT_COORDINATE + i);
        }
        return place;
    }
    const site_mark *mark = in->latest[in->edit->site];
    for (const named_value *other = mark->others; other < mark->others + mark->other_count;
         other++) {
        if (is_lexeme(name, other->name)) {
            site_value given = {.shape = other->shape};
            for (int i = 0; i < shape_words(given.shape); i++) {
                given.words[i] = mapped(in, other->words[i]);
            }
            return given;
        }
    }
    return no_value;
}

static site_value number_of(builder *build, double number, word_type type) {
    return scalar(type, type == WORD_FLOAT ? FLOAT((float)number)
                                           : emit_word(build, (uint32_t)(int64_t)round(number)));
}

static site_value atom(const formula_setting *in, const lexeme *word, const site_value *arguments) {
    const long index = strtol(word->text + 1, NULL, 10);
    if (word->kind == LEXEME_NUMBER) {
        return number_of(in->build, system_read_number(word->text, NULL),
                         strchr(word->text, '.') ? WORD_FLOAT : WORD_INT);
    }
    switch (*word->text) {
    case '$':
        return arguments[index];
    case '@':
        return value_of_site(in, index ? (int)index : in->edit->other_site);
    case '#':
        return number_of(in->build, in->edit->number,
                         in->edit->is_whole ? arguments[0].shape.type : WORD_FLOAT);
    default:
        return named(in, word);
    }
}

static site_value evaluate(formula_setting *in, const expression *node,
                           const site_value *arguments) {
    builder *build = in->build;
    site_value x[MAX_FORMULA_ARGUMENTS] = {0};
    for (int i = 0; i < node->part_count; i++) {
        x[i + 1] = evaluate(in, node->parts[i], arguments);
    }
    switch (node->kind) {
    case EXPRESSION_ATOM:
        return atom(in, node->head, arguments);
    case EXPRESSION_UNARY:
        x[0] = scalar(x[1].shape.type, INT(0));
        return *node->head->text == '!'        ? negation(build, x[1])
               : x[1].shape.type == WORD_FLOAT ? on_floats(build, OP_NEGATE, WORD_FLOAT, x + 1, 1)
                                               : arithmetic(build, '-', x);
    case EXPRESSION_BINARY:
    case EXPRESSION_ASSIGNMENT:
        return binary(build, node->head, x + 1);
    case EXPRESSION_CHOICE:
        return each_component(build, OP_SELECT, x[2].shape.type, x + 1, 3);
    case EXPRESSION_CALL:
        return call(in, node->head, x, node->part_count);
    case EXPRESSION_MEMBER:
        return swizzled(&x[1], node->head->text);
    default:
        return x[1];
    }
}

site_value evaluate_edit(formula_setting *in) {
    const expression *node = in->editor->sites.items[in->edit->site].node;
    site_value arguments[MAX_FORMULA_ARGUMENTS] = {value_of_site(in, in->edit->site)};
    for (int i = 0; i < min_int(node->part_count, MAX_FORMULA_ARGUMENTS - 1); i++) {
        arguments[i + 1] = value_of_site(in, node->parts[i]->site);
    }
    const value_shape wanted = arguments[0].shape;
    site_value given = evaluate(in, in->edit->formula, arguments);
    given = wanted.type == WORD_FLOAT ? as_floats(in->build, given) : given;
    if (shape_words(given.shape) == 1 && wanted.columns == 1) {
        in->is_widened = wanted.rows > 1;
        for (; given.shape.rows < wanted.rows; given.shape.rows++) {
            given.words[given.shape.rows] = given.words[0];
        }
    }
    return is_same_shape(given.shape, wanted) ? given : no_value;
}
