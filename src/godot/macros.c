/* #define, and what it does to later text. As in Godot, a macro that names itself never ends. */
#include "godot/translation.h"

enum { MAX_MACRO_ARGUMENTS = 64 };

typedef struct macro {
    const symbol *parameters[MAX_MACRO_ARGUMENTS];
    int parameter_count;
    token_span body;
} macro;

static bool read_parameters(translation *work, const token *name, macro *made) {
    token *at = made->body.first;
    do {
        at++;
        if (at >= made->body.end || at->kind != TOKEN_NAME ||
            made->parameter_count == MAX_MACRO_ARGUMENTS) {
            return REFUSE(work, name, "Invalid argument name.");
        }
        made->parameters[made->parameter_count++] = at++->word;
    } while (at < made->body.end && token_is(at, ","));
    made->body.first = at + 1;
    return (at < made->body.end && token_is(at, ")")) ||
           REFUSE(work, name, "Expected a comma in the macro argument list.");
}

bool macro_define(translation *work, const token *directive, token_span line) {
    const token *name = line.first;
    if (name == line.end || name->kind != TOKEN_NAME) {
        return REFUSE(work, directive, "Invalid macro name.");
    }
    if (name->word->macro) {
        return REFUSE(work, name, "Macro redefinition: '%s'.", name->word->text);
    }
    macro *made = translation_allocate(work, sizeof *made);
    if (!made) {
        return false;
    }
    made->body = (token_span){line.first + 1, line.end};
    const token *next = name + 1;
    if (next < line.end && token_is(next, "(") && !next->follows_space &&
        !read_parameters(work, name, made)) {
        return false;
    }
    if (made->body.first < line.end &&
        (token_is(made->body.first, "##") || token_is(line.end - 1, "##"))) {
        return REFUSE(work, name, "'##' must not appear at either end of a macro.");
    }
    name->word->macro = made;
    return true;
}

/* Text still to be read is a stack, with its next token on top. */
static bool push_back(translation *work, token_list *unread, token_span text) {
    for (const token *at = text.end; at != text.first; at--) {
        if (!token_append(work, unread, at - 1)) {
            return false;
        }
    }
    return true;
}

/* Takes "(a, b)" off the stack. Argument i lies between the marks i and i + 1, backwards. */
static bool take_arguments(translation *work, const token *name, token_list *unread,
                           const token *marks[MAX_MACRO_ARGUMENTS + 1]) {
    const int wanted = name->word->macro->parameter_count;
    int depth = 0;
    int count = 0;
    while (unread->count && count <= wanted) {
        const token *at = &unread->at[--unread->count];
        work->tokens_made++;
        const bool opens = token_is(at, "(") && depth++ == 0;
        const bool closes = token_is(at, ")") && --depth == 0;
        if (opens || closes || (depth == 1 && token_is(at, ","))) {
            marks[count++] = at;
        }
        if (closes && count == wanted + 1) {
            return true;
        }
        if (depth <= 0) {
            break;
        }
    }
    return REFUSE(work, name, "Invalid macro argument count: '%s' takes %d.", name->word->text,
                  wanted);
}

/* Adds a token of an expansion, which stands where the macro's name stood. */
static bool add_made(translation *work, const token *name, const token *source, token_list *made) {
    if (++work->tokens_made > MAX_GODOT_TOKENS) {
        return REFUSE(work, name, "Macro expansion limit exceeded.");
    }
    token item = {
        .word = source->word, .file = name->file, .line = name->line, .kind = source->kind};
    if (made->count >= 2 && token_is(&made->at[made->count - 1], "##")) {
        made->count -= 2;
        const token *left = &made->at[made->count];
        char joined[MESSAGE_CAPACITY];
        message_set(joined, "%s%s", left->word->text, source->word->text);
        if (strlen(joined) > MAX_GODOT_TOKEN_LENGTH || left->kind == TOKEN_STRING) {
            return REFUSE(work, name, "Macro expansion limit exceeded.");
        }
        item.kind = left->kind;
        item.word = symbol_for(work, joined, strlen(joined));
    }
    return item.word && token_append(work, made, &item);
}

static bool substitute(translation *work, const token *name, token_list *unread, token_list *made) {
    const macro *rule = name->word->macro;
    const token *marks[MAX_MACRO_ARGUMENTS + 1] = {0};
    bool ok = rule->parameter_count == 0 || take_arguments(work, name, unread, marks);
    for (const token *at = rule->body.first; ok && at < rule->body.end; at++) {
        int i = 0;
        while (i < rule->parameter_count && rule->parameters[i] != at->word) {
            i++;
        }
        if (i == rule->parameter_count) {
            ok = add_made(work, name, at, made);
            continue;
        }
        ok = marks[i] - 1 != marks[i + 1] || REFUSE(work, name, "Invalid macro argument.");
        for (const token *given = marks[i] - 1; ok && given > marks[i + 1]; given--) {
            ok = add_made(work, name, given, made);
        }
    }
    return ok;
}

bool macros_expand(translation *work, token_span text, token_list *result) {
    token_list unread = {0};
    token_list made = {0};
    bool ok = push_back(work, &unread, text);
    while (ok && unread.count) {
        const token next = unread.at[--unread.count];
        if (!next.word->macro) {
            ok = token_append(work, result, &next);
            continue;
        }
        made.count = 0;
        ok = substitute(work, &next, &unread, &made) &&
             (made.count == 0 ||
              push_back(work, &unread, (token_span){made.at, made.at + made.count}));
    }
    return ok;
}
