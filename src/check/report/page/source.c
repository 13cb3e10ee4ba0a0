#include "scene/shaders/text_stage.h"

#include "check/report/page/markup.h"
#include "check/report/page/source.h"

#include <string.h>

static const shader_file *find_text(const scene *world, const char *name) {
    for (int i = 0; i < world->object_count; i++) {
        const text_stage *stage = world->objects[i].text;
        for (int k = 0; stage && k < stage->file_count; k++) {
            const shader_file *file = &stage->files[k];
            /* SPIR-V has zero bytes, and no text. */
            if (strcmp(file->name, name) == 0 && !memchr(file->bytes, 0, file->size)) {
                return file;
            }
        }
    }
    return NULL;
}

/* The first of the finding's lines from `from` on that is in the file, and has that number or, with
 * 0, any. Otherwise their count. */
static int find_named(const finding *found, int from, const char *name, int number) {
    while (from < found->line_count && (strcmp(text_string(&found->lines[from].file), name) != 0 ||
                                        (number > 0 && found->lines[from].line != number))) {
        from++;
    }
    return from;
}

static void add_line(const finding *found, const char *name, int number, const char *start,
                     size_t size, text *out) {
    int named = find_named(found, 0, name, number);
    text_add(out, named < found->line_count ? "<li data-rank=\"%d\"><mark>" : "<li>", named);
    markup_bytes(out, start, size > 0 && start[size - 1] == '\r' ? size - 1 : size);
    text_add(out, named < found->line_count ? "</mark>" : "");
    for (; named < found->line_count; named = find_named(found, named + 1, name, number)) {
        text_add(out, "<small>");
        text_add_markup(out, text_string(&found->lines[named].note));
        text_add(out, "</small>");
    }
    text_add(out, "</li>\n");
}

static void add_source(const finding *found, const shader_file *file, text *out) {
    text_add(out, "<figure class=\"source\"><figcaption>");
    markup_bytes(out, file->name, strlen(file->name));
    text_add(out, "</figcaption><ol tabindex=\"0\" aria-label=\"Source\">\n");
    const char *at = file->bytes;
    const char *const end = at + file->size;
    at += file->size >= 3 && memcmp(at, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    for (int number = 1; at < end; number++) {
        const char *newline = memchr(at, '\n', (size_t)(end - at));
        add_line(found, file->name, number, at, (size_t)((newline ? newline : end) - at), out);
        at = newline ? newline + 1 : end;
    }
    text_add(out, "</ol></figure>\n");
}

void add_named_sources(const finding *found, const scene *world, text *out) {
    for (int i = 0; i < found->line_count; i++) {
        const char *name = text_string(&found->lines[i].file);
        const shader_file *file = find_text(world, name);
        if (file && find_named(found, 0, name, 0) == i) {
            add_source(found, file, out);
        }
    }
}
