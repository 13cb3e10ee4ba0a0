#include "shader/program/program.h"

#include <stdlib.h>

void shader_free(shader *program) {
    if (program) {
        workspace_free(&program->memory);
        free(program);
    }
}

const shader_interface *shader_interface_of(const shader *program) {
    return &program->interface;
}

int shader_size(const shader *program, shader_half half) {
    return program->halves[half].list.count;
}

int shader_line_count(const shader *program) {
    return program->line_count;
}

shader_line shader_line_at(const shader *program, int index) {
    return program->lines[index];
}

static const char *find_token(const char *text, const char *token) {
    const size_t length = token ? strlen(token) : 0;
    for (const char *at = length ? strstr(text, token) : NULL; at; at = strstr(at + 1, token)) {
        if (!is_in_word(*token) ||
            ((at == text || !is_in_word(at[-1])) && !is_in_word(at[length]))) {
            return at;
        }
    }
    return text + strspn(text, " \t");
}

void place_failure(failure *error, const shader_line *line, const char *token) {
    enum { MAX_SHOWN = 160 };
    if (!line->text) {
        failure_prefix(error, "%s:%d", line->file, line->number);
        return;
    }
    const int column = (int)(find_token(line->text, token) - line->text);
    const int first = column < MAX_SHOWN ? 0 : column - MAX_SHOWN / 2;
    char indent[MAX_SHOWN + 1] = {0};
    for (int i = first; i < column; i++) {
        indent[i - first] = line->text[i] == '\t' ? '\t' : ' ';
    }
    const failure plain = *error;
    failure_set(error, plain.status, "%s:%d:%d: %s\n    %.*s\n    %s^", line->file, line->number,
                column + 1, plain.message, MAX_SHOWN, line->text + first, indent);
}
