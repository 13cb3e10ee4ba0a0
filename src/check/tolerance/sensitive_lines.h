/* The lines of shaders at which legal GPUs part ways visibly. Each hazard is drawn in half of a
 * shader's lines, and then in half of those, until one line is left. */
#ifndef CHECK_TOLERANCE_SENSITIVE_LINES_H
#define CHECK_TOLERANCE_SENSITIVE_LINES_H

#include "check/tolerance/drawing.h"
#include "shader/shader.h"

typedef struct {
    shader_line line;
    const char *name; /* of the hazard, as in "undefined_maths" */
    const char *reason, *remedy;
    uint64_t pixels;      /* that it moves */
    bool is_of_precision; /* and not of something undefined */
} sensitive_line;

enum { MAX_SENSITIVE_LINES = 32 };

typedef struct {
    sensitive_line items[MAX_SENSITIVE_LINES]; /* the most pixels first */
    int count;
} sensitive_lines;

bool find_sensitive_lines(renderer *drawer, const variant *what, sensitive_lines *found,
                          failure *error);

/* "takes ..., which moves 3.2% of the pixels; use ..." */
void describe_sensitive_line(const sensitive_line *one, const scene *world, text *out);

#endif
