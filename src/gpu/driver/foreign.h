/* Living with the vendors' libraries. */
#pragma once

#include <stdbool.h>

/* Fills a struct that starts with a pointer for each name, from the first of `files` that loads.
 * Both lists end with NULL. The library stays loaded. */
bool wk_import_library(const char *const *files, const char *const *names, void *functions);

/* Drivers and their compilers start threads and install signal handlers. Between these two calls
 * they may: the threads take none of the program's signals, and its handlers are put back. Only one
 * thread is between them at a time. */
void wk_enter_driver(void);
void wk_leave_driver(void);

/* For the child of a fork, which lacks any thread that was between them. */
void wk_forget_driver_thread(void);

/* Reports the first error in a compiler's log, which may be NULL. */
void wk_note_compile_error(const char *device, const char *log);

/* For the lists in the _api.h headers. */
#define WK_CONSTANT(name, value) name = (value),
#define WK_POINTER(result, name, ...) result (*name)(__VA_ARGS__); // NOLINT(*-macro-parentheses)
#define WK_IMPORT(result, name, ...) #name,
