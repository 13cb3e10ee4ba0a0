/* Small edits of a shader's text, most of which become programs with no compiler.
 *
 * The text is compiled once more, with a mark around each expression: its site. An edit gives one
 * site another value, by a formula over the sites within it. So it is one edit however often its
 * function is inlined, and in both halves; and it can be quoted as the user would type it. */
#ifndef SHADER_EDITING_EDITING_H
#define SHADER_EDITING_EDITING_H

#include "shader/shader.h"

typedef enum {
    EDIT_CHANGE,
    EDIT_OMISSION,  /* of a term, a call or a statement */
    EDIT_NUMBER,    /* it has a number to fit */
    EDIT_PRECISION, /* a value is held in half floats */
    EDIT_UNDEFINED, /* an undefined result reaches the pixel */
    /* These are no mistakes, and only show where something counts. */
    EDIT_DISTURBANCE, /* of a whole statement */
    EDIT_BACK_FACES   /* are painted black */
} edit_kind;

/* What depends on a site. */
enum { REACHES_POSITION = 1, REACHES_VARYING = 2, REACHES_PIXEL = 4 };

enum { MOST_STACKED_EDITS = 6 };

typedef struct shader_edit {
    edit_kind kind;
    float cost; /* in bits: how unlikely a mistake it is */
    int statement;
    unsigned reaches;
    int peers;       /* how many places like this one the text has, for a slip to fall on */
    bool is_widened; /* from a scalar to the site's vector */
    /* For EDIT_NUMBER. It starts as the one that changes nothing. */
    bool is_whole, is_literal;
    double number;
    /* Another edit of the statement, which is made first; or null. Neither is a rewriting. */
    const struct shader_edit *under;

    int site;
    int other_site;                    /* an earlier one, which the formula calls @0; or 0 */
    int swapped_site;                  /* an earlier one, which gets this one's value; or 0 */
    int unwrapped_site;                /* an earlier call, which gives its first argument; or 0 */
    const struct rewriting *rewriting; /* if set, it needs the compiler, and goes alone */
    const struct expression *formula;
    /* In a report, if they are not the site and the formula. */
    const struct expression *before, *after;
    const struct lexeme *place; /* whose line is named, if not the site's own */
    const char *predicate;      /* in place of "is" and `after` */
} shader_edit;

typedef struct shader_editor shader_editor;

/* `files` are the user's own, to quote from. Lines of files whose names start with `not_edited`
 * stay as they are. Null on failure, as for a shader that came as SPIR-V. */
shader_editor *shader_editor_create(const shader *program, const shader_file *files, int file_count,
                                    const char *not_edited, failure *error);
void shader_editor_free(shader_editor *editor);

/* The slips that people are known to make, in the text's order. */
const shader_edit *shader_editor_edits(const shader_editor *editor, int *count);
int shader_editor_statement_count(const shader_editor *editor);
bool statement_is_on(const shader_editor *editor, int statement_index, const char *file, int line);

/* What these three return lasts as long as the editor, and is null on failure. */

/* Every other small change to the statements that are wanted. */
const shader_edit *shader_editor_mutations(shader_editor *editor, const bool *is_wanted, int *count,
                                           failure *error);
/* Edits with a number each, which together bend a statement smoothly. */
const shader_edit *shader_editor_knobs(shader_editor *editor, int statement_index, int *count,
                                       failure *error);
/* A copy, with all that is under it. */
const shader_edit *shader_editor_keep(shader_editor *editor, const shader_edit *edit,
                                      failure *error);

/* For each statement: 1 if it uses the origin's value or the origin uses its own, 2 if there is one
 * between them, and so on. False when memory runs out. */
enum { UNRELATED = UINT8_MAX };
bool shader_editor_distances(const shader_editor *editor, int origin, uint8_t *distances);

/* Which of several edits a pixel shows, by its place as gl_FragCoord counts it. */
enum { TURN_STEP_PER_ROW = 11 };
static inline int edit_at_pixel(int x, int y, int count) {
    return (x + TURN_STEP_PER_ROW * y) % count;
}

typedef enum {
    EDITS_TOGETHER,
    EDITS_IN_TURN /* one at each pixel; they reach nothing but pixels, and share their `under` */
} edit_mixture;

/* It has the original's interface, and must be freed before the editor. Null on failure. */
shader *shader_edited(const shader_editor *editor, const shader_edit *edits, int count,
                      edit_mixture mixture, failure *error);

enum { EDIT_WORDS_CAPACITY = 400 };

typedef struct {
    const char *file; /* the editor's */
    int line;
    char words[EDIT_WORDS_CAPACITY]; /* "`1.0 - depth` is `depth`" */
} edit_description;

/* `numbers` spell those of the edit and of each one under it. */
edit_description edit_describe(const shader_editor *editor, const shader_edit *edit,
                               const char *const *numbers);

#endif
