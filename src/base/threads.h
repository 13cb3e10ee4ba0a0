/* Shares a loop among threads, in a way that suits a machine that has other work. */
#ifndef BASE_THREADS_H
#define BASE_THREADS_H

#include <stddef.h>

/* Does items `first` to `end` - 1. `thread` is below the loop's count of threads, and no two tasks
 * that run at once have the same. */
typedef void parallel_task(void *argument, size_t first, size_t end, int thread);

/* Does items 0 to `count` - 1, `step` at a time, in the default floating-point environment, and
 * returns when all are done. The caller is thread 0, and does them all if no other gets a
 * processor. The others sleep until the caller ends, or its next loop with the same count
 * of threads begins. A loop inside a task runs on that task's thread alone. */
void parallel_for(int threads, size_t count, size_t step, parallel_task *task, void *argument);

/* One for each processor that this process may use, or fewer if OMP_NUM_THREADS says so. It reads
 * files, so keep the answer. */
int threads_available(void);

#endif
