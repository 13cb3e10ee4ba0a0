/* As much of GLSL's grammar as it takes to find the expressions in text that is known to compile.
 * What it cannot read, it leaves alone. The formulas of edits are read by the same parser. */
#ifndef SHADER_EDITING_SYNTAX_H
#define SHADER_EDITING_SYNTAX_H

#include "shader/front/source.h"

typedef enum {
    LEXEME_END,
    LEXEME_NAME,
    LEXEME_NUMBER,
    LEXEME_SYMBOL,
    LEXEME_DIRECTIVE, /* a whole line */
    /* Only in a formula: $0 is the edited site, and $1 its first part; @7 is site 7, @0 the
     * edit's other site, and # its number. */
    LEXEME_PLACEHOLDER
} lexeme_kind;

/* A value is a scalar, a vector or a matrix. */
typedef enum { NAMES_VALUE, NAMES_ARRAY, NAMES_OTHER, NAMES_MACRO } name_kind;

typedef struct lexeme {
    lexeme_kind kind;
    const char *text;
    const char *shown; /* as the user spelled it */
    bool is_spaced;    /* from the one before */
    int line;          /* among the source's */
    name_kind names;
    bool is_declared;           /* by the text, and not by the language */
    unsigned written_arguments; /* of a function: a bit for each */
} lexeme;

typedef LIST_OF(lexeme) lexeme_list;

/* Adds a line's, and no end. */
void split_line(workspace *work, const char *code, int line, lexeme_list *list);
/* Takes the spelling and spacing of the user's own line, as far as the two agree. */
void spell_as(workspace *work, const char *users_line, lexeme *first, int count);
/* Sets `names` and `written_arguments`, from the declarations. */
void classify_names(workspace *work, lexeme *first);

/* Each of `choices` is followed by a space. */
bool is_any_of(const lexeme *word, const char *choices);
bool is_value_type(const lexeme *word);
/* Past the bracket that closes this one, or at the end. */
lexeme *after_brackets(lexeme *opening);

static inline bool is_lexeme(const lexeme *word, const char *text) {
    return *word->text == *text && strcmp(word->text, text) == 0;
}

typedef enum {
    EXPRESSION_ATOM, /* a name, a number or a placeholder */
    EXPRESSION_GROUP,
    EXPRESSION_UNARY,
    EXPRESSION_INCREMENT, /* or length(): its part must stay as it is */
    EXPRESSION_BINARY,
    EXPRESSION_ASSIGNMENT,
    EXPRESSION_CHOICE,
    EXPRESSION_CALL,
    EXPRESSION_MEMBER,
    EXPRESSION_INDEX
} expression_kind;

typedef struct expression {
    expression_kind kind;
    const lexeme *first, *last;
    const lexeme *head; /* its operator, function or member; or the atom */
    struct expression **parts;
    int part_count;
    int site; /* 0 if it has no mark; a group has that of what it holds */
} expression;

/* Up to a comma, or whatever else ends it. Null if it is not understood. */
expression *parse_expression(workspace *work, lexeme **at);
expression *parse_formula(workspace *work, const char *formula);

/* 0 unless it is a binary operator; higher binds tighter. */
enum { SUM_PRECEDENCE = 10, PRODUCT_PRECEDENCE };
int precedence_of(const lexeme *word);

static inline bool has_name(const expression *node, const char *name) {
    for (const lexeme *at = node->first; at <= node->last; at++) {
        if (is_lexeme(at, name)) {
            return true;
        }
    }
    return false;
}

static inline const expression *ungrouped(const expression *node) {
    while (node->kind == EXPRESSION_GROUP) {
        node = node->parts[0];
    }
    return node;
}

#endif
