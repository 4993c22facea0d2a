/* The thread pool. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Elements of cheap work that are worth a task of their own. */
enum { WK_GRAIN = 1 << 15 };

/* `worker` is below the count given to wk_parallel_on, and no two running tasks share one, so it
 * can index scratch space. Tasks must not set errors or start loops: the error and the settings
 * belong to the calling thread, so pick kernels first and report failure through `context`. */
typedef void wk_task_fn(void *context, int64_t task, int worker);

/* How many threads a loop of `tasks` tasks should use; at least 1. */
int wk_workers_for(int64_t tasks);

/* Runs tasks 0 to tasks - 1, in any order. Fails only when cancelled, which is checked between
 * tasks: keep each to some milliseconds. */
bool wk_parallel_on(int workers, int64_t tasks, wk_task_fn *run, void *context);

static inline bool wk_parallel(int64_t tasks, wk_task_fn *run, void *context) {
    return wk_parallel_on(wk_workers_for(tasks), tasks, run, context);
}

/* The same for the positions from 0 to `count`, of which a task takes `grain` in a row. */
typedef void wk_range_fn(void *context, int64_t begin, int64_t end);
bool wk_parallel_for(int64_t count, int64_t grain, wk_range_fn *run, void *context);

/* Has this thread's loops fail as if cancelled, before their first task. */
void wk_forbid_loops(bool forbids);

/* Reports progress from a long serial loop. Fails when cancelled. */
bool wk_checkpoint(int64_t done, int64_t total);
