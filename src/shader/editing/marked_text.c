/* The text with each site passed through a function that changes nothing. Lines keep their places.
 *
 *     x += a * b;      x = mark(mark(x) + (mark(mark(a) * mark(b))));
 *     x = a;           x = mark((mark(x), mark(a)));
 *     v.y = a;         mark(v), v.y = ..., v = mark(v);
 *     f(a);            { if (mark(true)) f(mark(a)); } */
#include "shader/editing/editor.h"

#include "base/maths.h"

typedef struct {
    const char *before, *instead, *after;
} lexeme_change;

typedef struct {
    workspace *work;
    const lexeme *first;
    lexeme_change *changes;
} text_marker;

static const char *or_empty(const char *text) {
    return text ? text : "";
}

/* Around whatever is there already. */
static void surround(const text_marker *marker, const lexeme *first, const lexeme *last,
                     const char *opening, const char *closing) {
    const char **before = &marker->changes[first - marker->first].before;
    const char **after = &marker->changes[last - marker->first].after;
    *before = take_text(marker->work, "%s%s", opening, or_empty(*before));
    *after = take_text(marker->work, "%s%s", or_empty(*after), closing);
}

static const char *opening_of(const text_marker *marker, int number, bool lists_others) {
    return take_text(marker->work, MARK_FUNCTION "(%d, ", mark_argument(number, lists_others));
}

const char *plain_text(workspace *work, const lexeme *first, const lexeme *last) {
    const char *text = "";
    for (const lexeme *at = first; at <= last; at++) {
        text = take_text(work, "%s %s", text, at->text);
    }
    return text;
}

static const char *marked_copy(const text_marker *marker, const expression *node, int number) {
    return take_text(marker->work, "%s%s)", opening_of(marker, number, false),
                     plain_text(marker->work, node->first, node->last));
}

static void mark_assignment(const text_marker *marker, const expression *node) {
    const expression *target = node->parts[0];
    const expression *value = node->parts[1];
    const int length = (int)strlen(node->head->text) - 1;
    const char *mark = opening_of(marker, node->site, false);
    const char *old = marked_copy(marker, target, target->site);
    marker->changes[node->head - marker->first].instead = "=";
    surround(marker, value->first, value->last,
             length ? take_text(marker->work, "%s%s %.*s (", mark, old, length, node->head->text)
                    : take_text(marker->work, "%s(%s, ", mark, old),
             "))");
}

/* At a name, and at the statement's whole value, any other name may come in. */
static void mark_expression(const text_marker *marker, const expression *node, bool is_whole) {
    const bool is_assignment = node->kind == EXPRESSION_ASSIGNMENT;
    for (int i = is_assignment; i < node->part_count; i++) {
        mark_expression(marker, node->parts[i],
                        is_whole && (is_assignment || node->kind == EXPRESSION_GROUP));
    }
    if (node->site && is_assignment) {
        mark_assignment(marker, node);
    } else if (node->site && node->kind != EXPRESSION_GROUP) {
        const bool is_name = node->kind == EXPRESSION_ATOM && node->head->kind == LEXEME_NAME;
        surround(marker, node->first, node->last,
                 opening_of(marker, node->site, is_name || is_whole), ")");
    }
}

static void mark_statement(const text_marker *marker, const statement *one) {
    const expression *root = one->root;
    mark_expression(marker, root, true);
    if (one->constness) {
        marker->changes[one->constness - marker->first].instead = "";
    }
    if (one->kind == STATEMENT_CALL) {
        surround(
            marker, root->first, root->last + 1,
            take_text(marker->work, "{ if (%strue)) ", opening_of(marker, one->own_site, false)),
            " }");
    } else if (one->own_site) {
        const expression *whole = root->parts[0]->parts[0];
        surround(marker, root->first, root->last,
                 take_text(marker->work, "%s, ", marked_copy(marker, whole, whole->site)),
                 take_text(marker->work, ", %s = %s",
                           plain_text(marker->work, whole->first, whole->last),
                           marked_copy(marker, whole, one->own_site)));
    }
}

static void define_marks(workspace *work, source_text *marked, shader_line origin) {
    static const char *const types[] = {
        "float", "vec2",   "vec3",   "vec4",   "int",    "ivec2",  "ivec3", "ivec4", "uint",
        "uvec2", "uvec3",  "uvec4",  "bool",   "bvec2",  "bvec3",  "bvec4", "mat2",  "mat3",
        "mat4",  "mat2x3", "mat2x4", "mat3x2", "mat3x4", "mat4x2", "mat4x3"};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        const char *type = take_text(work, "%s%s", *types[i] == 'b' ? "" : "highp ", types[i]);
        const char *code = take_text(work,
                                     "%s " MARK_FUNCTION
                                     "(const highp int tide_n, const %s tide_x) { return tide_x; }",
                                     type, type);
        APPEND(work, marked->lines, (code_line){code, origin});
    }
}

/* Returns the first lexeme of the next line. */
static const lexeme *write_line(const text_marker *marker, const lexeme *at, code_line *line) {
    LIST_OF(char) code = {0};
    MAKE_ROOM(marker->work, code, 1);
    for (const int number = at->line; at->kind != LEXEME_END && at->line == number; at++) {
        const lexeme_change *change = &marker->changes[at - marker->first];
        const char *const pieces[] = {or_empty(change->before),
                                      change->instead ? change->instead : at->text,
                                      or_empty(change->after), " "};
        for (size_t i = 0; i < COUNT_OF(pieces); i++) {
            const int length = (int)strlen(pieces[i]);
            MAKE_ROOM(marker->work, code, length + 1);
            memcpy(code.items + code.count, pieces[i], (size_t)length + 1);
            code.count += length;
        }
    }
    line->code = code.items;
    return at;
}

static text_marker start_marker(workspace *work, const lexeme *first) {
    const lexeme *end = first;
    while (end->kind != LEXEME_END) {
        end++;
    }
    return (text_marker){work, first, TAKE(work, lexeme_change, end - first + 1)};
}

static void write_lines(const text_marker *marker, const source_text *source, source_text *out) {
    for (const lexeme *at = marker->first; at->kind != LEXEME_END;) {
        code_line line = source->lines.items[at->line];
        at = write_line(marker, at, &line);
        APPEND(marker->work, out->lines, line);
    }
}

source_text marked_text(shader_editor *editor, shader_half half) {
    const source_text *source = &editor->original->sources[half];
    const text_marker marker = start_marker(&editor->work, editor->lexemes[half]);
    for (int i = 0; i < editor->statements.count; i++) {
        const statement *one = &editor->statements.items[i];
        if (one->half == half && !one->is_left_alone) {
            mark_statement(&marker, one);
        }
    }
    source_text marked = {.version = source->version, .is_es = source->is_es};
    define_marks(&editor->work, &marked, (shader_line){.file = "", .text = ""});
    write_lines(&marker, source, &marked);
    return marked;
}

source_text rewritten_text(const shader_editor *editor, workspace *work, const shader_edit *edit,
                           shader_half half) {
    const source_text *source = &editor->original->sources[half];
    const text_marker marker = start_marker(work, editor->lexemes[half]);
    const statement *own = &editor->statements.items[edit->statement];
    const rewriting *change = edit->rewriting;
    for (int i = 0; i < editor->statements.count; i++) {
        const statement *one = &editor->statements.items[i];
        if (one->half != half || !is_same_statement(editor, one, own)) {
            continue;
        }
        const lexeme *first = one->root->first + (change->first - own->root->first);
        for (const lexeme *at = first;
             at - first <= change->last - change->first && at->kind != LEXEME_END; at++) {
            marker.changes[at - marker.first].instead = at == first ? change->text : "";
        }
    }
    source_text rewritten = {.version = source->version, .is_es = source->is_es};
    write_lines(&marker, source, &rewritten);
    return rewritten;
}
