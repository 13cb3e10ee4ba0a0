/* What the files of the editor share. */
#ifndef SHADER_EDITING_EDITOR_H
#define SHADER_EDITING_EDITOR_H

#include "shader/editing/editing.h"
#include "shader/editing/syntax.h"
#include "shader/lowering/marks.h"
#include "shader/program/builder.h"

typedef enum {
    STATEMENT_PLAIN,       /* an assignment, or what is returned */
    STATEMENT_INITIALISER, /* of a declaration */
    STATEMENT_CONDITION,
    STATEMENT_LOOP,  /* a part of its head */
    STATEMENT_MACRO, /* the number that it stands for */
    STATEMENT_CALL,
    STATEMENT_JUMP /* discard, break or continue */
} statement_kind;

typedef struct {
    statement_kind kind;
    shader_half half;
    expression *root;
    const lexeme *constness; /* a `const` that must go if it is marked */
    const lexeme *declared;  /* by an initialiser */
    /* A site that is no part of the text: whether a call is made, or the whole of a vector after
     * some of it is assigned. 0 if there is none. */
    int own_site;
    int first_site; /* its twin in the other half, if any, has the same */
    bool is_left_alone;
} statement;

typedef struct {
    const expression *node;
    const expression *parent; /* null for a root; never a group */
    int statement;
    bool is_target; /* of an assignment: its old value */
    /* Once the marked text is compiled. Null if its code never runs. */
    const site_mark *example;
    unsigned reaches;
    int peers; /* sites with the same function or operator, or names, or numbers */
} site;

typedef LIST_OF(shader_edit) edit_list;

/* Other text in place of some lexemes, in or next to the edit's statement. */
typedef struct rewriting {
    const lexeme *first, *last;
    const char *text;
    const char *words; /* for a report */
} rewriting;

enum { MAX_DERIVED_FUNCTIONS = 32 };

struct shader_editor {
    workspace work;
    const shader *original;
    lexeme *lexemes[HALF_COUNT];
    LIST_OF(statement) statements;
    LIST_OF(site) sites; /* from 1 */
    edit_list edits;
    int open_count, whole_count; /* of the sites that can be changed, and the whole values */
    const expression *derived[MAX_DERIVED_FUNCTIONS];
    shader *marked;
    shader *unedited; /* an edit shares the half that it leaves alone */
};

static inline shader_line origin_of(const shader_editor *editor, const statement *within,
                                    const lexeme *word) {
    return editor->original->sources[within->half].lines.items[word->line].origin;
}

static inline bool is_taken_apart(const site *place) {
    return place->parent && place->parent->kind == EXPRESSION_MEMBER;
}

/* All that is assigned, returned or tested. */
static inline bool is_whole_value(const shader_editor *editor, const site *place) {
    const expression *root = editor->statements.items[place->statement].root;
    return !place->is_target &&
           (root->kind == EXPRESSION_ASSIGNMENT ? place->parent == root : !place->parent);
}

/* For a slip that may befall any value. */
static inline int count_places_like(const shader_editor *editor, const site *place) {
    return is_whole_value(editor, place) ? editor->whole_count : editor->open_count;
}

/* statements.c */
void find_statements(shader_editor *editor, shader_half half, const char *not_edited);

/* Whether they are one, or one that both halves have. */
bool is_same_statement(const shader_editor *editor, const statement *a, const statement *b);

/* marked_text.c */
const char *plain_text(workspace *work, const lexeme *first, const lexeme *last);
source_text rewritten_text(const shader_editor *editor, workspace *work, const shader_edit *edit,
                           shader_half half);
source_text marked_text(shader_editor *editor, shader_half half);

/* rewritings.c and recompile.c */
void list_rewritings(shader_editor *editor);
shader *shader_rewritten(const shader_editor *editor, const shader_edit *edit, failure *error);

/* formula.c */
typedef struct {
    value_shape shape; /* no rows: there is no such value */
    value_id words[16];
} site_value;

enum { MAX_FORMULA_ARGUMENTS = 5 };

typedef struct {
    const shader_editor *editor;
    builder *build;
    const site_mark *const *latest; /* for each site */
    const value_id *map;            /* from the marked operations; null to find only the shape */
    const shader_edit *edit;
    bool may_blacken;
    bool is_widened;   /* the formula gave a scalar for a vector */
    value_id blackens; /* the lanes that the formula paints black */
} formula_setting;

void parse_derived_functions(shader_editor *editor);
site_value value_of_site(const formula_setting *in, int number);
/* In the site's own shape. */
site_value evaluate_edit(formula_setting *in);

/* offer.c */
typedef struct {
    shader_editor *editor;
    edit_list *edits;
    builder trial;
    const site_mark **examples;
} edit_listing;

void start_listing(edit_listing *list, shader_editor *editor, edit_list *edits);
/* Drops it if its types do not fit. */
void offer_edit(edit_listing *list, shader_edit edit);
void offer_formula(edit_listing *list, int site_number, float cost, const char *formula);
/* Puts the value for each `$` of the pattern, and widens a `{number}` to that many rows. */
const char *spell_formula(workspace *work, const char *pattern, const char *value, int rows);
bool is_literal(const expression *node);
double value_of_literal(const expression *atom);
/* It counts, and is an expression of the text, outside a loop's head. */
bool is_open_to_change(const shader_editor *editor, int number);

/* catalogue.c, mutations.c and knobs.c */
void list_edits(shader_editor *editor);
void list_mutations(shader_editor *editor, const bool *is_wanted, edit_list *edits);
void list_knobs(shader_editor *editor, int statement_index, edit_list *edits);

/* rearrangements.c */
/* The variables in scope that statements nearby name, the nearest first. Returns how many. */
int list_nearest_names(const shader_editor *editor, const site *place, const char **names,
                       int most);
void list_regroupings(edit_listing *list, const site *place);
void list_other_components(edit_listing *list, const site *place);
void list_other_targets(edit_listing *list, const statement *assignment);
void list_earlier_values(edit_listing *list, const site *place);
void list_other_variables(edit_listing *list, const site *place);
void list_swapped_arguments(edit_listing *list, const site *place);

#endif
