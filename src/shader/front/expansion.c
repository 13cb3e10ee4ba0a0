/* glslang has no limits of its own on what macros expand to, so a few lines could keep it busy for
 * good. This works out the size beforehand, by each macro's last definition. */
#include "shader/front/source.h"

#include "shader/shader_limits.h"

#include <stdlib.h>

enum { MAX_PARAMETERS = 64, MAX_MACRO_DEPTH = 256 };

typedef struct {
    const char *name;
    size_t length;
    int order;
    const char *parameters; /* after its "(", or null */
    const char *body;
    bool is_expanding;
} macro;

typedef struct {
    workspace *work;
    const char *file;
    LIST_OF(macro) macros;
    long steps;
    int depth;
} expansion;

typedef struct {
    const macro *of;
    long sizes[MAX_PARAMETERS];
} arguments;

static int compare_names(const void *first, const void *second) {
    const macro *a = first;
    const macro *b = second;
    return a->length == b->length  ? memcmp(a->name, b->name, a->length)
           : a->length < b->length ? -1
                                   : 1;
}

static int compare_definitions(const void *first, const void *second) {
    const int names = compare_names(first, second);
    return names ? names : ((const macro *)second)->order - ((const macro *)first)->order;
}

static void add_macro(expansion *all, const char *text) {
    macro added = {.order = all->macros.count};
    added.name = next_word(text, &added.length);
    if (added.name) {
        added.body = added.name + added.length;
        added.parameters = *added.body == '(' ? added.body + 1 : NULL;
        added.body += added.parameters ? strcspn(added.body, ")") : 0;
        APPEND(all->work, all->macros, added);
    }
}

static void keep_last_definitions(expansion *all) {
    macro *macros = all->macros.items;
    qsort(macros, (size_t)all->macros.count, sizeof *macros, compare_definitions);
    int kept = 1;
    for (int i = 1; i < all->macros.count; i++) {
        if (compare_names(&macros[i], &macros[kept - 1]) != 0) {
            macros[kept++] = macros[i];
        }
    }
    all->macros.count = kept;
}

/* -1 unless the word is a parameter. */
static long size_of_parameter(const arguments *given, const macro *word) {
    macro parameter = {.name = given && given->of->parameters ? given->of->parameters : ""};
    for (int i = 0; i < MAX_PARAMETERS; i++) {
        parameter.name = next_word(parameter.name + parameter.length, &parameter.length);
        if (!given || !parameter.name || parameter.name >= given->of->body) {
            break;
        }
        if (compare_names(&parameter, word) == 0) {
            return given->sizes[i];
        }
    }
    return -1;
}

static long size_of_text(expansion *all, const char **text, const arguments *given,
                         bool is_argument);

static long size_of_word(expansion *all, const char **text, const arguments *given) {
    macro word = {0};
    word.name = next_word(*text, &word.length);
    *text += word.length;
    const long size = size_of_parameter(given, &word);
    macro *found =
        bsearch(&word, all->macros.items, (size_t)all->macros.count, sizeof word, compare_names);
    const char *after = *text + strspn(*text, " \t\n");
    if (size >= 0 || !found || found->is_expanding || (found->parameters && *after != '(')) {
        return size >= 0 ? size : 1;
    }
    arguments passed = {.of = found};
    if (found->parameters) {
        *text = after;
        for (int i = 0; **text && **text != ')'; i++) {
            ++*text;
            passed.sizes[i % MAX_PARAMETERS] = size_of_text(all, text, given, true);
        }
        *text += **text != 0;
    }
    const char *body = found->body;
    found->is_expanding = true;
    const long expanded = size_of_text(all, &body, &passed, false);
    found->is_expanding = false;
    return expanded;
}

/* In tokens, roughly. An argument ends at its comma or bracket. */
static long size_of_text(expansion *all, const char **text, const arguments *given,
                         bool is_argument) {
    long size = 0;
    int brackets = 0;
    all->depth++;
    while (**text && !(is_argument && brackets == 0 && (**text == ',' || **text == ')'))) {
        if (size > MAX_SOURCE_BYTES || ++all->steps > 8L * MAX_SOURCE_BYTES ||
            all->depth > MAX_MACRO_DEPTH) {
            PAST_LIMIT(
                all->work,
                "%s: its macros expand past the limit of %d tokens, or nest more than %d deep",
                all->file, MAX_SOURCE_BYTES, MAX_MACRO_DEPTH);
        }
        if (is_in_word(**text)) {
            size += size_of_word(all, text, given);
        } else {
            brackets += (**text == '(') - (**text == ')');
            size += *(*text)++ > ' ';
        }
    }
    all->depth--;
    return size;
}

void check_expansion(workspace *work, const source_text *source, const char *name) {
    expansion all = {.work = work, .file = name};
    source_text users = {0};
    for (int i = 0; i < source->lines.count; i++) {
        const char *definition = after_directive(source->lines.items[i].code, "define");
        if (definition) {
            add_macro(&all, definition);
        } else {
            APPEND(work, users.lines, source->lines.items[i]);
        }
    }
    if (all.macros.count) {
        keep_last_definitions(&all);
        const char *text = join_lines(work, &users);
        (void)size_of_text(&all, &text, NULL, false);
    }
}
