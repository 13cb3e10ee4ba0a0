/* What lowering keeps of a text whose expressions are marked for editing. */
#ifndef SHADER_LOWERING_MARKS_H
#define SHADER_LOWERING_MARKS_H

#include "shader/program/program.h"

/* MARK_FUNCTION(mark_argument(...), value) is the value. */
#define MARK_FUNCTION "tide_mark"

static inline int mark_argument(int site, bool lists_others) {
    return 2 * site + lists_others;
}

typedef struct {
    int rows, columns;
    word_type type;
} value_shape;

static inline int shape_words(value_shape shape) {
    return shape.rows * shape.columns;
}

static inline bool is_same_shape(value_shape a, value_shape b) {
    return a.rows == b.rows && a.columns == b.columns && a.type == b.type;
}

typedef struct {
    const char *name;
    value_shape shape;
    const value_id *words;
} named_value;

/* One place where a site's code is inlined. Its value passes through a COPY for each word. */
typedef struct {
    int site;
    value_id first;
    value_shape shape;
    const named_value *others; /* the variables of its shape, and floats, as they stand there */
    int other_count;
} site_mark;

typedef struct marked_half {
    operation_list list; /* with nothing dropped, since an edit may need it */
    const value_id *outputs;
    const site_mark *marks; /* in the list's order */
    int count;
} marked_half;

/* Drops what the outputs and notes do not use, and settles which products are fused. The result
 * lies in `kept`. */
half_program keep_half(workspace *work, workspace *kept, const operation_list *list,
                       const value_id *outputs, int output_count);

#endif
