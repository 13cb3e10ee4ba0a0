/* Gives a translated shader the lines and names that its author wrote. */
#include "shader/program/program.h"

typedef struct {
    workspace work;
    shader *program;
    const shader_file *files;
    int file_count;
    translator_ways ways;
    bool *is_restored; /* for each line */
} restoring;

static void restore_lines(restoring *job, const shader_file *file) {
    shader_line *lines = job->program->lines;
    LIST_OF(const char *) starts = {0};
    char *text = TAKE(&job->program->memory, char, file->size + 1);
    memcpy(text, file->bytes, file->size);
    text += strncmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    while (*text) {
        APPEND(&job->work, starts, text);
        char *end = text + strcspn(text, "\r\n");
        text = end + (*end != 0) + (end[0] == '\r' && end[1] == '\n');
        *end = 0;
    }
    for (shader_line *line = lines; line < lines + job->program->line_count; line++) {
        if (line->number >= 1 && line->number <= starts.count &&
            strcmp(line->file, file->name) == 0) {
            line->text = starts.items[line->number - 1];
            job->is_restored[line - lines] = true;
        }
    }
}

/* A struct's members may have it too. */
static const char *without_prefix(restoring *job, const char *name) {
    for (const char *found; name && (found = strstr(name, job->ways.renamed));) {
        name = take_text(&job->program->memory, "%.*s%s", (int)(found - name), name,
                         found + strlen(job->ways.renamed));
    }
    return name;
}

/* The call of a reader becomes a read of the array, on the caller's line. Gives its last note. */
static shader_note *hide_reader(restoring *job, shader_note *call) {
    const shader_note *end = job->program->notes + job->program->note_count;
    const char *name =
        take_text(&job->program->memory, "%s[]", call->variable + strlen(job->ways.reader));
    shader_note *note = call;
    for (; note < end - 1 && note->kind != NOTE_END; note++) {
        note->is_engines = note->kind != NOTE_RETURN;
        if (note->kind == NOTE_RETURN) {
            note->kind = NOTE_READ;
            note->variable = name;
            note->line = call->line;
        }
    }
    return note;
}

static void link_feature(const shader *program, const engine_feature *feature) {
    const shader_note *note = program->notes;
    const shader_note *end = note + program->note_count;
    while (note < end && (note->kind != NOTE_WRITE || note->is_engines || !note->variable ||
                          strcmp(note->variable, feature->variable) != 0)) {
        note++;
    }
    for (int i = 0; note < end && i < program->line_count; i++) {
        if (strcmp(program->lines[i].file, feature->file) == 0) {
            program->lines[i].feature = feature;
            program->lines[i].turned_on_by = note->line;
        }
    }
}

static void restore(void *argument) {
    restoring *job = argument;
    shader *program = job->program;
    program->memory.way_out = job->work.way_out;
    program->memory.error = job->work.error;
    job->is_restored = TAKE(&job->work, bool, program->line_count);
    for (int i = 0; i < job->file_count; i++) {
        restore_lines(job, &job->files[i]);
    }
    for (int i = 0; i < program->note_count; i++) {
        shader_note *note = &program->notes[i];
        note->variable = without_prefix(job, note->variable);
        note->is_engines = note->line < 0 || !job->is_restored[note->line];
    }
    for (const engine_feature *feature = job->ways.features; feature->file; feature++) {
        link_feature(program, feature);
    }
    const char *reader = job->ways.reader;
    for (shader_note *note = program->notes; note < program->notes + program->note_count; note++) {
        if (note->kind == NOTE_CALL && note->variable &&
            strncmp(note->variable, reader, strlen(reader)) == 0) {
            note = hide_reader(job, note);
        }
    }
}

bool shader_restore_source(shader *program, const shader_file *files, int file_count,
                           translator_ways ways, failure *error) {
    restoring job = {.program = program, .files = files, .file_count = file_count, .ways = ways};
    const bool restored = workspace_run(&job.work, restore, &job, error);
    workspace_free(&job.work);
    return restored;
}
