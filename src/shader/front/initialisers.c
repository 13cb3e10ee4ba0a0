/* Where a uniform gets its default. SPIR-V gives a declaration no line, so it is looked up among
 * the lines that were compiled, which have no comments and know where they came from. */
#include "shader/front/source.h"

static bool is_followed_by_value(const char *rest) {
    rest += strspn(rest, " \t");
    rest += *rest == '[' ? strcspn(rest, "]") : 0;
    return rest[strspn(rest, "] \t")] == '=';
}

/* `is_in_uniform` carries a declaration over the end of a line. */
static bool initialises(const char *code, const char *name, bool *is_in_uniform) {
    size_t length = 0;
    for (const char *word; (word = next_word(code, &length)); code = word + length) {
        *is_in_uniform &= !memchr(code, ';', (size_t)(word - code));
        *is_in_uniform |= is_spelled(word, length, "uniform");
        if (*is_in_uniform && is_spelled(word, length, name) &&
            is_followed_by_value(word + length)) {
            return true;
        }
    }
    *is_in_uniform &= !strchr(code, ';');
    return false;
}

shader_line shader_line_of_initialiser(const shader *program, const shader_variable *uniform) {
    for (int half = 0; half < HALF_COUNT && program->sources && uniform->initial; half++) {
        const source_text *source = &program->sources[half];
        bool is_in_uniform = false;
        for (int i = 0; i < source->lines.count; i++) {
            if (initialises(source->lines.items[i].code, uniform->name, &is_in_uniform)) {
                return source->lines.items[i].origin;
            }
        }
    }
    return (shader_line){0};
}
