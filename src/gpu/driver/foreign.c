/* Loading a vendor's library, and keeping it from the program's signals. */
#include "gpu/driver/foreign.h"

#include "base/common.h"
#include "base/error.h"

#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

bool wk_import_library(const char *const *files, const char *const *names, void *functions) {
    void *library = dlopen(*files, RTLD_NOW | RTLD_LOCAL);
    char first_cause[256];
    snprintf(first_cause, sizeof first_cause, "%s", library ? "" : dlerror());
    while (!library && *++files) library = dlopen(*files, RTLD_NOW | RTLD_LOCAL);
    if (!library) return wk_fail(WICK_ERROR_UNSUPPORTED, "%s", first_cause);

    for (char *slot = functions; *names; names++, slot += sizeof(void *)) {
        void *address = dlsym(library, *names);
        if (!address)
            return wk_fail(WICK_ERROR_UNSUPPORTED, "%s is too old: it has no %s", *files, *names);
        memcpy(slot, &address, sizeof address);
    }
    return true;
}

/* A fork must not wait for it, since a driver may start its linker. */
static pthread_mutex_t driver_lock = PTHREAD_MUTEX_INITIALIZER;

/* As they were before the thread that has the lock entered. */
static struct {
    sigset_t mask;
    stack_t stack; /* for handlers, which LLVM replaces too */
    struct sigaction actions[32];
} saved;

void wk_forget_driver_thread(void) { pthread_mutex_init(&driver_lock, NULL); }

/* A driver that runs kernels on the CPU needs its handler for their integer division. */
static bool is_ours(int number) {
    return number != SIGFPE && number != SIGKILL && number != SIGSTOP;
}

void wk_enter_driver(void) {
    pthread_mutex_lock(&driver_lock);
    sigset_t blocked;
    sigfillset(&blocked);
    /* A fault in a thread that blocks it kills the process without running any handler. */
    sigdelset(&blocked, SIGBUS);
    sigdelset(&blocked, SIGSEGV);
    sigdelset(&blocked, SIGFPE);
    pthread_sigmask(SIG_BLOCK, &blocked, &saved.mask);
    sigaltstack(NULL, &saved.stack);
    for (int number = 1; number < (int)WK_COUNT(saved.actions); number++) {
        sigaction(number, NULL, &saved.actions[number]);
    }
}

void wk_leave_driver(void) {
    for (int number = 1; number < (int)WK_COUNT(saved.actions); number++) {
        struct sigaction now;
        if (is_ours(number) && sigaction(number, NULL, &now) == 0 &&
            now.sa_handler != saved.actions[number].sa_handler)
            sigaction(number, &saved.actions[number], NULL);
    }
    sigaltstack(&saved.stack, NULL);
    pthread_sigmask(SIG_SETMASK, &saved.mask, NULL);
    pthread_mutex_unlock(&driver_lock);
}

void wk_note_compile_error(const char *device, const char *log) {
    if (!log || !*log) log = "the compiler gave no reason";
    const char *line = strstr(log, "error");
    if (!line) line = log;
    while (line > log && line[-1] != '\n') line--;
    wk_set_error(WICK_ERROR_UNSUPPORTED, "%s cannot compile a kernel: %.*s", device,
                 (int)strcspn(line, "\n"), line);
}
