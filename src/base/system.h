/* What the operating system gives this process. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Each is the least of what the machine has and what the process's cgroups allow. */
int wk_system_cpus(void);
size_t wk_system_memory(void);

/* Starts a detached thread that takes none of the program's asynchronous signals. */
bool wk_start_thread(void *(*run)(void *));
