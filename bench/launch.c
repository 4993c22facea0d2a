/* Usage: launch PROGRAM [ARG...]
 * Runs a program, then prints the seconds from its start to its end on a line of its own. An
 * interpreter's overhead would be added to both sides of a ratio and flatter it. */
#include "clock.h"

#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv) {
    pid_t child;
    int status;
    const double start = seconds_now();
    if (argc < 2 || posix_spawn(&child, argv[1], NULL, NULL, argv + 1, environ) != 0) return 1;
    if (waitpid(child, &status, 0) != child || status != 0) return 1;
    printf("%g\n", seconds_now() - start);
    return 0;
}
