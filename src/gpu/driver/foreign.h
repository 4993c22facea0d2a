/* Living with the vendors' libraries. */
#pragma once

#include <signal.h>
#include <stdbool.h>
#include <stddef.h>

/* A function of a library, and where its address goes in a struct of pointers. */
typedef struct wk_import {
    const char *name;
    size_t offset;
} wk_import;

/* From the first of `files` that loads. That list ends with NULL, and `imports` with a NULL name.
 * The library stays loaded. */
bool wk_import_library(const char *const *files, const wk_import *imports, void *functions);

typedef struct wk_signals {
    sigset_t mask;
    stack_t stack; /* for handlers, which LLVM replaces too */
    struct sigaction actions[32];
} wk_signals;

/* Drivers and their compilers start threads and install signal handlers. Between these two calls
 * they may: the threads take none of the program's signals, and its handlers are put back. Only one
 * thread is between them at a time. */
void wk_enter_driver(wk_signals *saved);
void wk_leave_driver(const wk_signals *saved);

/* For the child of a fork, which lacks any thread that was between them. */
void wk_forget_driver_thread(void);

/* Reports the first error in a compiler's log, which may be NULL. */
void wk_note_compile_error(const char *device, const char *log);

/* For the lists in the _api.h headers. A file calls its struct of pointers `functions`. */
#define WK_CONSTANT(name, value) name = (value),
#define WK_POINTER(result, name, ...) result (*name)(__VA_ARGS__); // NOLINT(*-macro-parentheses)
#define WK_IMPORT(result, name, ...) {#name, offsetof(struct functions, name)},
