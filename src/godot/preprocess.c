/* Godot's preprocessor, which is not GLSL's: above all, it includes each file only once. */
#include "godot/translation.h"

enum { DEEPEST_INCLUDE = 25, MAX_INCLUDES = 256 };

typedef struct {
    const token *directive;
    bool is_on;
    bool is_spent; /* no later branch can be on */
    bool had_else;
} branch;

typedef struct {
    translation *work;
    int include_depth;
    branch branches[MAX_GODOT_NESTING + 1]; /* the first is the file itself */
    int depth;
} file_state;

static bool read_file(translation *work, const shader_file *file, int include_depth);

static bool branch_holds(translation *work, const token *directive, token_span line, bool *holds) {
    if (is_among(directive->word->text, "if elif ")) {
        return condition_holds(work, directive, line, holds);
    }
    if (token_is(directive, "else")) {
        *holds = true;
        return true;
    }
    if (line.end - line.first != 1 || line.first->kind != TOKEN_NAME) {
        return REFUSE(work, directive, "Invalid '%s' directive.", directive->word->text);
    }
    *holds = (line.first->word->macro != NULL) == token_is(directive, "ifdef");
    return true;
}

static bool follow_branch(file_state *state, const token *directive, token_span line) {
    const bool ends = token_is(directive, "endif");
    if (is_among(directive->word->text, "if ifdef ifndef ")) {
        if (state->depth == MAX_GODOT_NESTING) {
            return REFUSE(state->work, directive, "Conditions are nested too deeply.");
        }
        const bool is_skipped = !state->branches[state->depth].is_on;
        state->branches[++state->depth] = (branch){.directive = directive, .is_spent = is_skipped};
    } else if (state->depth == 0 || (!ends && state->branches[state->depth].had_else)) {
        return REFUSE(state->work, directive, "Unmatched '%s' directive.", directive->word->text);
    }
    if (ends) {
        state->depth--;
        return true;
    }
    branch *open = &state->branches[state->depth];
    open->had_else = token_is(directive, "else");
    open->is_on = false;
    const bool ok = open->is_spent || branch_holds(state->work, directive, line, &open->is_on);
    open->is_spent |= open->is_on;
    return ok;
}

static bool include(const file_state *state, const token *directive, token_span line) {
    translation *work = state->work;
    if (line.end - line.first != 1 || line.first->kind != TOKEN_STRING) {
        return REFUSE(work, directive, "Invalid path: #include takes a file's name in quotes.");
    }
    const char *quoted = line.first->word->text;
    const symbol *path = symbol_for(work, quoted + 1, strlen(quoted) - 2);
    shader_file found;
    failure why = {.status = TIDE_ERROR_INPUT, .message = "there are no files to include"};
    if (!path) {
        return false;
    }
    if (!work->includes || !work->includes->find(work->includes->user, path->text,
                                                 directive->file->name, &found, &why)) {
        refuse_at(work, directive, "Cannot include %s: %s", quoted, why.message);
        work->error->status = why.status;
        return false;
    }
    int count = 0;
    for (const source_file *known = work->files; known; known = known->next, count++) {
        if (strcmp(known->file.name, found.name) == 0) {
            return !known->is_open || REFUSE(work, directive, "Cyclic include found: %s.", quoted);
        }
    }
    if (state->include_depth == DEEPEST_INCLUDE || count > MAX_INCLUDES) {
        return REFUSE(work, directive, "A shader may include %d files, %d deep.", MAX_INCLUDES,
                      DEEPEST_INCLUDE);
    }
    return read_file(work, &found, state->include_depth + 1);
}

static bool obey(file_state *state, const token *directive, token_span line) {
    translation *work = state->work;
    const bool has_one_name = line.end - line.first == 1 && line.first->kind == TOKEN_NAME;
    if (is_among(directive->word->text, "if ifdef ifndef elif else endif ")) {
        return follow_branch(state, directive, line);
    }
    if (!state->branches[state->depth].is_on) {
        return true;
    }
    if (token_is(directive, "define")) {
        return macro_define(work, directive, line);
    }
    if (token_is(directive, "include")) {
        return include(state, directive, line);
    }
    if (token_is(directive, "undef") && has_one_name) {
        line.first->word->macro = NULL;
        return true;
    }
    if (token_is(directive, "pragma") && has_one_name &&
        token_is(line.first, "disable_preprocessor")) {
        return true; /* Text that Godot accepts after it has no directives. */
    }
    if (token_is(directive, "error")) {
        return REFUSE(work, directive, "The shader stops here, with #error.");
    }
    return REFUSE(work, directive, "Invalid '%s' directive.", directive->word->text);
}

static bool starts_directive(const token *at) {
    return at->starts_line && token_is(at, "#");
}

static bool read_lines(file_state *state, token *at) {
    bool ok = true;
    while (ok && at->kind != TOKEN_END) {
        token *first = at++;
        const bool is_directive = starts_directive(first);
        while (at->kind != TOKEN_END && !(is_directive ? at->starts_line : starts_directive(at))) {
            at++;
        }
        if (is_directive) {
            ok = at - first > 1 ? obey(state, first + 1, (token_span){first + 2, at})
                                : REFUSE(state->work, first, "Unknown directive.");
        } else if (state->branches[state->depth].is_on) {
            ok = macros_expand(state->work, (token_span){first, at}, &state->work->tokens);
        }
    }
    return ok && (state->depth == 0 || REFUSE(state->work, state->branches[state->depth].directive,
                                              "Unmatched conditional statement: no #endif."));
}

static bool read_file(translation *work, const shader_file *file, int include_depth) {
    source_file *source = translation_allocate(work, sizeof *source);
    if (!source) {
        return false;
    }
    *source = (source_file){.next = work->files, .file = *file, .is_open = true};
    work->files = source;
    file_state state = {.work = work, .include_depth = include_depth, .branches[0].is_on = true};
    token_list text = {0};
    const bool ok = tokens_read(work, &source->file, &text) && read_lines(&state, text.at);
    source->is_open = false;
    return ok && (include_depth > 0 || token_append(work, &work->tokens, &text.at[text.count - 1]));
}

bool preprocess(translation *work, const shader_file *file) {
    static const char macros[] = "#define RENDERER_COMPATIBILITY 0\n"
                                 "#define RENDERER_MOBILE 1\n"
                                 "#define RENDERER_FORWARD_PLUS 2\n"
                                 "#define CURRENT_RENDERER 2\n";
    const shader_file predefined = {
        .name = GODOT_ENGINE_FOLDER "macros", .bytes = macros, .size = sizeof macros - 1};
    if (!read_file(work, &predefined, 1) || !read_file(work, file, 0)) {
        return false;
    }
    for (const token *at = work->tokens.at; at->kind != TOKEN_END; at++) {
        if (at->kind == TOKEN_STRAY) {
            return REFUSE(work, at, "Unknown character: '%s'.", at->word->text);
        }
    }
    return true;
}
