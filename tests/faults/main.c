/* Usage: faults SUITE. It reports each flaw on stderr, with the stack of the call that was failed,
 * and its totals on stdout. */
#include "base/common.h"
#include "suites.h"
#include "sweep.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static const struct {
    const char *name;
    void (*run)(void);
} suites[] = {
    {"ops", sweep_ops},           {"large", sweep_large},     {"objects", sweep_objects},
    {"reducers", sweep_reducers}, {"modules", sweep_modules}, {"first_uses", sweep_first_uses},
    {"readers", sweep_readers},   {"writers", sweep_writers},
};

/* The ledger finds leaks, and a short quarantine keeps the runs in cache. */
STAND_IN const char *__asan_default_options(void);
const char *__asan_default_options(void) {
    return "detect_leaks=0:quarantine_size_mb=8:malloc_context_size=2";
}

/* A helper process that lists an HDF5 file has calls of its own, which are not counted here. */
static void disarm(void) { fault.armed = false; }

/* In a child, so that the trial can be named after a crash. */
static int watch(void (*run)(void)) {
    so_far = mmap(NULL, sizeof *so_far, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    pid_t child = so_far == MAP_FAILED ? -1 : fork();
    if (child == 0) {
        pthread_atfork(NULL, NULL, disarm);
        wick_set_threads(2);
        run();
        return EXIT_SUCCESS;
    }
    int status;
    if (child < 0 || waitpid(child, &status, 0) != child) return EXIT_FAILURE;
    if (status != 0) (void)fprintf(stderr, "%s: ended with status %#x\n", so_far->trial, status);
    printf("%" PRId64 " faults in %" PRId64 " sweeps\n", so_far->faults, so_far->sweeps);
    return status != 0 || so_far->complaints > 0 || so_far->faults == 0;
}

int main(int argc, char **argv) {
    for (size_t i = 0; argc == 2 && i < WK_COUNT(suites); i++) {
        if (strcmp(argv[1], suites[i].name) == 0) return watch(suites[i].run);
    }
    (void)fputs("usage: faults SUITE\n", stderr);
    return EXIT_FAILURE;
}
