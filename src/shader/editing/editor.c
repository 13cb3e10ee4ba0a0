#include "shader/editing/editor.h"

#include <stdlib.h>

enum { MOST_COMPILATIONS = 6, MAX_EDITED_LEXEMES = 1 << 16 };

typedef struct {
    shader_editor *editor;
    const shader_file *files;
    int file_count;
    const char *not_edited;
} editor_job;

/* Null if it is in none of the user's files. */
static const char *users_line(const editor_job *job, shader_line origin) {
    for (const shader_file *file = job->files; file < job->files + job->file_count; file++) {
        if (strcmp(file->name, origin.file) == 0) {
            const char *at = file->bytes;
            for (int number = 1; *at && number < origin.number; at++) {
                number += at[0] == '\n' || (at[0] == '\r' && at[1] != '\n');
            }
            return at;
        }
    }
    return NULL;
}

/* A macro's float is a lexeme of its own, to be edited for all uses. An integer may be needed by
 * the preprocessor. */
static void split_directive(workspace *work, const char *code, int line, lexeme_list *list) {
    const char *definition = after_directive(code, "define");
    lexeme_list words = {0};
    split_line(work, definition ? definition : "", line, &words);
    const bool is_float = words.count == 2 && words.items[1].kind == LEXEME_NUMBER &&
                          strchr(words.items[1].text, '.');
    const char *head = is_float ? take_text(work, "#define %s", words.items->text) : code;
    APPEND(work, *list, (lexeme){LEXEME_DIRECTIVE, head, code, .line = line});
    if (is_float) {
        APPEND(work, *list, words.items[1]);
    }
}

static lexeme *split_source(const editor_job *job, const source_text *source) {
    workspace *work = &job->editor->work;
    lexeme_list list = {0};
    for (int i = 0; i < source->lines.count; i++) {
        const code_line *line = &source->lines.items[i];
        const int first = list.count;
        if (line->code[strspn(line->code, " \t")] == '#') {
            split_directive(work, line->code, i, &list);
            continue;
        }
        split_line(work, line->code, i, &list);
        if (list.count > MAX_EDITED_LEXEMES) {
            PAST_LIMIT(work, "the text is too long to be searched");
        }
        const char *spelling = users_line(job, line->origin);
        if (spelling && list.count > first) {
            spell_as(work, spelling, list.items + first, list.count - first);
        }
    }
    /* Readers look up to two ahead. */
    for (int i = 0; i < 3; i++) {
        APPEND(work, list, (lexeme){.text = ""});
    }
    classify_names(work, list.items);
    return list.items;
}

/* The statements on the line of an error; or else the constants, which something may need as such.
 * False if there are none. */
static bool leave_alone(shader_editor *editor, const char *message) {
    bool is_any = false;
    for (int pass = 0; pass < 2 && !is_any; pass++) {
        for (int i = 0; i < editor->statements.count; i++) {
            statement *one = &editor->statements.items[i];
            const shader_line first = origin_of(editor, one, one->root->first);
            const size_t length = strlen(first.file);
            const long number = strncmp(message, first.file, length) == 0 && message[length] == ':'
                                    ? strtol(message + length + 1, NULL, 10)
                                    : 0;
            const bool is_there =
                number >= first.number && number <= origin_of(editor, one, one->root->last).number;
            if (!one->is_left_alone &&
                (pass ? one->constness || one->kind == STATEMENT_MACRO : is_there)) {
                one->is_left_alone = is_any = true;
            }
        }
    }
    return is_any;
}

static void compile_marked(shader_editor *editor) {
    failure *error = editor->work.error;
    for (int attempt = 1;; attempt++) {
        const source_text texts[HALF_COUNT] = {marked_text(editor, VERTEX_HALF),
                                               marked_text(editor, FRAGMENT_HALF)};
        editor->marked = compile_sources(texts, true, error);
        if (editor->marked) {
            return;
        }
        if (error->status != TIDE_ERROR_INPUT || attempt == MOST_COMPILATIONS ||
            !leave_alone(editor, error->message)) {
            give_up(&editor->work);
        }
    }
}

static void check_interface(shader_editor *editor) {
    const shader_interface *own = &editor->original->interface;
    const shader_interface *marked = &editor->marked->interface;
    bool is_same = own->variable_count == marked->variable_count;
    for (int i = 0; is_same && i < own->variable_count; i++) {
        const shader_variable *match = marked->variables;
        while (match < marked->variables + own->variable_count - 1 &&
               (match->role != own->variables[i].role ||
                strcmp(match->name, own->variables[i].name) != 0)) {
            match++;
        }
        is_same = match->first_word == own->variables[i].first_word;
    }
    if (!is_same) {
        REFUSE(&editor->work, "marking the text moved its variables");
    }
}

/* A loop hands values back to its top, so this goes round until nothing is added. */
static void spread_reach(const operation_list *list, uint8_t *reaches) {
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (value_id at = list->count - 1; at > 0; at--) {
            const operation *op = &list->operations[at];
            for (int i = 0; i < op->operand_count; i++) {
                reaches[operands_of(list, at)[i]] |= reaches[at];
            }
            if (op->code == OP_LOOP || op->code == OP_CARRY) {
                has_grown |= (reaches[at] & ~reaches[op->immediate]) != 0;
                reaches[op->immediate] |= reaches[at];
            }
        }
    }
}

static void survey_sites(shader_editor *editor, shader_half half) {
    const marked_half *marked = editor->marked->halves[half].marked;
    uint8_t *reaches = TAKE(&editor->work, uint8_t, marked->list.count);
    for (int word = 0; word < editor->marked->interface.output_words[half]; word++) {
        reaches[marked->outputs[word]] |= half == FRAGMENT_HALF  ? REACHES_PIXEL
                                          : word < FIRST_VARYING ? REACHES_POSITION
                                                                 : REACHES_VARYING;
    }
    spread_reach(&marked->list, reaches);
    for (const site_mark *mark = marked->marks; mark < marked->marks + marked->count; mark++) {
        if (mark->site >= editor->sites.count) {
            REFUSE(&editor->work, "the text has a function " MARK_FUNCTION " of its own");
        }
        site *place = &editor->sites.items[mark->site];
        place->example = place->example ? place->example : mark;
        for (int i = 0; i < shape_words(mark->shape); i++) {
            place->reaches |= reaches[mark->first + i];
        }
    }
}

static bool are_peers(const expression *a, const expression *b) {
    return a->kind == b->kind &&
           (a->kind == EXPRESSION_ATOM     ? a->head->kind == b->head->kind
            : a->kind == EXPRESSION_MEMBER ? true
                                           : is_lexeme(a->head, b->head->text));
}

/* Each site is counted with the first of its kind. */
static void count_peers(shader_editor *editor) {
    site *sites = editor->sites.items;
    int *firsts = TAKE(&editor->work, int, editor->sites.count);
    int *kinds = TAKE(&editor->work, int, editor->sites.count);
    int kind_count = 0;
    for (int i = 1; i < editor->sites.count; i++) {
        int kind = 0;
        while (kind < kind_count && !are_peers(sites[kinds[kind]].node, sites[i].node)) {
            kind++;
        }
        kinds[kind] = kind < kind_count ? kinds[kind] : i;
        kind_count += kind == kind_count;
        firsts[i] = kinds[kind];
        const bool is_open = is_open_to_change(editor, i);
        sites[firsts[i]].peers += is_open;
        editor->open_count += is_open;
        editor->whole_count += is_open && is_whole_value(editor, &sites[i]);
    }
    for (int i = 1; i < editor->sites.count; i++) {
        sites[i].peers = sites[firsts[i]].peers;
    }
}

static void prepare(void *argument) {
    const editor_job *job = argument;
    shader_editor *editor = job->editor;
    if (!editor->original->sources) {
        REFUSE(&editor->work, "SPIR-V has no text to edit");
    }
    APPEND(&editor->work, editor->sites, (site){0});
    for (shader_half half = 0; half < HALF_COUNT; half++) {
        editor->lexemes[half] = split_source(job, &editor->original->sources[half]);
        find_statements(editor, half, job->not_edited);
    }
    compile_marked(editor);
    check_interface(editor);
    survey_sites(editor, VERTEX_HALF);
    survey_sites(editor, FRAGMENT_HALF);
    count_peers(editor);
    parse_derived_functions(editor);
    list_edits(editor);
    list_rewritings(editor);
    editor->unedited = shader_edited(editor, NULL, 0, EDITS_TOGETHER, editor->work.error);
}

shader_editor *shader_editor_create(const shader *program, const shader_file *files, int file_count,
                                    const char *not_edited, failure *error) {
    shader_editor *editor = calloc(1, sizeof *editor);
    if (!editor) {
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    editor->original = program;
    editor_job job = {editor, files, file_count, not_edited};
    if (!workspace_run(&editor->work, prepare, &job, error) || !editor->unedited) {
        shader_editor_free(editor);
        return NULL;
    }
    return editor;
}

void shader_editor_free(shader_editor *editor) {
    if (editor) {
        shader_free(editor->unedited);
        shader_free(editor->marked);
        workspace_free(&editor->work);
        free(editor);
    }
}

const shader_edit *shader_editor_edits(const shader_editor *editor, int *count) {
    *count = editor->edits.count;
    return editor->edits.items;
}

int shader_editor_statement_count(const shader_editor *editor) {
    return editor->statements.count;
}

bool statement_is_on(const shader_editor *editor, int statement_index, const char *file, int line) {
    const statement *one = &editor->statements.items[statement_index];
    const shader_line first = origin_of(editor, one, one->root->first);
    return strcmp(first.file, file) == 0 && line >= first.number &&
           line <= origin_of(editor, one, one->root->last).number;
}

typedef struct {
    shader_editor *editor;
    const bool *is_wanted;
    int statement;
    const shader_edit *to_keep;
    edit_list edits;
} listing_job;

static void list_more(void *argument) {
    listing_job *job = argument;
    workspace *work = &job->editor->work;
    MAKE_ROOM(work, job->edits, MOST_STACKED_EDITS);
    if (job->is_wanted) {
        list_mutations(job->editor, job->is_wanted, &job->edits);
    } else if (!job->to_keep) {
        list_knobs(job->editor, job->statement, &job->edits);
    }
    for (const shader_edit *one = job->to_keep; one; one = one->under) {
        shader_edit *copy = &job->edits.items[job->edits.count++];
        *copy = *one;
        copy->under = one->under ? copy + 1 : NULL;
    }
}

static const shader_edit *run_listing(listing_job job, int *count, failure *error) {
    const bool succeeded = workspace_run(&job.editor->work, list_more, &job, error);
    *count = succeeded ? job.edits.count : 0;
    return succeeded ? job.edits.items : NULL;
}

const shader_edit *shader_editor_mutations(shader_editor *editor, const bool *is_wanted, int *count,
                                           failure *error) {
    return run_listing((listing_job){editor, .is_wanted = is_wanted}, count, error);
}

const shader_edit *shader_editor_knobs(shader_editor *editor, int statement_index, int *count,
                                       failure *error) {
    return run_listing((listing_job){editor, .statement = statement_index}, count, error);
}

const shader_edit *shader_editor_keep(shader_editor *editor, const shader_edit *edit,
                                      failure *error) {
    return run_listing((listing_job){editor, .to_keep = edit}, &(int){0}, error);
}
