/* Memory that is freed all at once, and a way out from any depth. A compiler can fail at nearly
 * every step, so its steps return only on success. */
#ifndef SHADER_PROGRAM_WORKSPACE_H
#define SHADER_PROGRAM_WORKSPACE_H

#include "base/failure.h"

#include <setjmp.h>

typedef struct {
    struct memory_block *blocks;
    char *next;
    size_t room, total;
    jmp_buf *way_out;
    failure *error;
} workspace;

/* Runs `job`, which may use the functions below. False if it gave up. The workspace starts as all
 * zero, and keeps its memory either way. */
bool workspace_run(workspace *work, void (*job)(void *argument), void *argument, failure *error);
void workspace_free(workspace *work);

/* Once the failure is set. */
_Noreturn void give_up(workspace *work);
#define REFUSE(work, ...) (failure_set((work)->error, TIDE_ERROR_INPUT, __VA_ARGS__), give_up(work))
#define PAST_LIMIT(work, ...) \
    (failure_set((work)->error, TIDE_ERROR_LIMIT, __VA_ARGS__), give_up(work))

/* Zeroed. */
void *take_memory(workspace *work, size_t size);
#define TAKE(work, type, count) ((type *)take_memory(work, sizeof(type) * (size_t)(count)))
void *copy_memory(workspace *work, const void *from, size_t size);
__attribute__((format(printf, 2, 3))) char *take_text(workspace *work, const char *format, ...);

/* Returns the array, or a copy of it, with room for `needed` items. New room is not zeroed. */
void *grow_array(workspace *work, void *items, int *capacity, int needed, size_t item_size);

#define LIST_OF(type)        \
    struct {                 \
        type *items;         \
        int count, capacity; \
    }
#define MAKE_ROOM(work, list, more)                                                       \
    ((list).count + (more) > (list).capacity                                              \
         ? (void)((list).items = grow_array(work, (list).items, &(list).capacity,         \
                                            (list).count + (more), sizeof *(list).items)) \
         : (void)0)
/* The item must not itself add to the list. */
#define APPEND(work, list, ...) \
    (MAKE_ROOM(work, list, 1), (list).items[(list).count] = __VA_ARGS__, (void)(list).count++)

#endif
