#include "shader/program/workspace.h"

#include "base/scratch.h"
#include "shader/shader_limits.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { USUAL_BLOCK_SIZE = 60 << 10 };

typedef struct memory_block {
    struct memory_block *next;
    max_align_t bytes[];
} memory_block;

bool workspace_run(workspace *work, void (*job)(void *argument), void *argument, failure *error) {
    jmp_buf way_out;
    work->error = error;
    work->way_out = &way_out;
    if (setjmp(way_out)) {
        work->way_out = NULL;
        return false;
    }
    job(argument);
    work->way_out = NULL;
    return true;
}

void workspace_free(workspace *work) {
    while (work->blocks) {
        memory_block *next = work->blocks->next;
        free(work->blocks);
        work->blocks = next;
    }
    *work = (workspace){0};
}

_Noreturn void give_up(workspace *work) {
    longjmp(*work->way_out, 1);
}

static char *add_block(workspace *work, size_t size) {
    const size_t limit = (size_t)MAX_COMPILER_MEGABYTES << 20;
    if (size > limit - work->total) {
        PAST_LIMIT(work, "the shader is too large: compiling it takes more than %d MB",
                   MAX_COMPILER_MEGABYTES);
    }
    memory_block *block = malloc(sizeof *block + size);
    if (!block) {
        (void)FAIL_MEMORY(work->error);
        give_up(work);
    }
    work->total += size;
    block->next = work->blocks;
    work->blocks = block;
    return (char *)block->bytes;
}

static void *take_unset(workspace *work, size_t size) {
    if (size > USUAL_BLOCK_SIZE / 4) {
        return add_block(work, size);
    }
    size = round_up(size ? size : 1, sizeof(void *));
    if (size > work->room) {
        work->next = add_block(work, USUAL_BLOCK_SIZE);
        work->room = USUAL_BLOCK_SIZE;
    }
    char *taken = work->next;
    work->next += size;
    work->room -= size;
    return taken;
}

void *take_memory(workspace *work, size_t size) {
    return memset(take_unset(work, size), 0, size);
}

void *copy_memory(workspace *work, const void *from, size_t size) {
    void *copy = take_unset(work, size);
    return size ? memcpy(copy, from, size) : copy;
}

char *take_text(workspace *work, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = take_memory(work, size);
    va_start(arguments, format);
    (void)vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

void *grow_array(workspace *work, void *items, int *capacity, int needed, size_t item_size) {
    const int larger = needed > 2 * *capacity ? needed + 16 : 2 * *capacity;
    void *copy = take_unset(work, (size_t)larger * item_size);
    if (items) {
        memcpy(copy, items, (size_t)*capacity * item_size);
    }
    *capacity = larger;
    return copy;
}
