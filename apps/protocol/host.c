/* Carrying out a command's messages in the user's process. */
#include "protocol/host.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "protocol/patient.h"
#include "protocol/problem.h"

static void show_progress(host *self, const char *line, size_t size) {
    if (size == 0 && !self->progress_shown) return;
    fprintf(stderr, "\r%.*s\033[K", (int)size, line);
    self->progress_shown = size > 0;
}

void host_quit(const host *self, int fd, int error) {
    if (error == EPIPE) _exit(128 + SIGPIPE); /* as if the signal were not being ignored */
    problem why;
    problem_set(&why, "cannot write %s: %s", fd == STDOUT_FILENO ? "stdout" : "the file",
                strerror(error));
    _exit(problem_report(why.text, self->name));
}

size_t host_write(host *self, int fd, const char *bytes, size_t count) {
    show_progress(self, "", 0);
    return write_all(fd, bytes, count);
}

static void write_stream(host *self, const message *order) {
    int fd = order->value == STREAM_FILE  ? self->file_fd
             : order->value == STREAM_ERR ? STDERR_FILENO
                                          : STDOUT_FILENO;
    if (host_write(self, fd, order->data, order->size) < order->size && order->value != STREAM_ERR)
        host_quit(self, fd, errno);
}

static bool links_to(const char *path, int fd) {
    struct stat link, target, opened;
    return lstat(path, &link) == 0 && S_ISLNK(link.st_mode) && stat(path, &target) == 0 &&
           fstat(fd, &opened) == 0 && target.st_dev == opened.st_dev &&
           target.st_ino == opened.st_ino;
}

/* The descriptor of this process that a path stands for, or -1. To the daemon, such a path would
 * mean one of its own. */
static int named_descriptor(const char *path) {
    if (strcmp(path, "-") == 0) return STDOUT_FILENO;
    if (strcmp(path, "/dev/stdin") == 0) return STDIN_FILENO;
    static const char *const folders[] = {"/dev/fd/", "/proc/self/fd/"};
    for (size_t i = 0; i < sizeof folders / sizeof *folders; i++) {
        if (strncmp(path, folders[i], strlen(folders[i])) != 0) continue;
        const char *digits = path + strlen(folders[i]);
        char *end;
        long fd = strtol(digits, &end, 10);
        if (end > digits && !*end && fd >= 0 && fd <= INT_MAX) return (int)fd;
    }
    for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++)
        if (links_to(path, fd)) return fd;
    return -1;
}

/* An errno value, or 0. */
static int open_output(host *self, const char *path, int *folder_fd) {
    self->file_fd = named_descriptor(path);
    if (self->file_fd >= 0) return fcntl(self->file_fd, F_GETFD) < 0 ? errno : 0;
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
        self->file_fd = open(path, O_WRONLY | O_NOCTTY);
        return self->file_fd < 0 ? errno : 0;
    }
    const char *slash = strrchr(path, '/');
    char *folder = slash ? strndup(path, (size_t)(slash - path) + 1) : strdup(".");
    if (!folder) return ENOMEM;
    *folder_fd = open(folder, O_PATH | O_DIRECTORY);
    int error = *folder_fd < 0 ? errno : 0;
    free(folder);
    return error;
}

bool host_serve(host *self, const message *order, reply *answer) {
    reply unwanted;
    if (!answer) answer = &unwanted;
    *answer = (reply){.fd = -1};
    switch (order->type) {
    case MESSAGE_WRITE: write_stream(self, order); return false;
    case MESSAGE_PROGRESS: show_progress(self, order->data, order->size); return false;
    case MESSAGE_START_OVER: intake_start_over(&self->inputs); return false;
    case MESSAGE_READ_STDIN: intake_stdin(&self->inputs, (size_t)order->value, answer); return true;
    case MESSAGE_OPEN_INPUT:
        intake_open(&self->inputs, order->data, (size_t)order->value, answer);
        return true;
    case MESSAGE_OPEN_REST: intake_rest(&self->inputs, (size_t)order->value, answer); return true;
    case MESSAGE_OPEN_OUTPUT:
        answer->error = open_output(self, order->data, &answer->fd);
        return true;
    default: return false;
    }
}

void host_free(host *self) {
    show_progress(self, "", 0);
    intake_free(&self->inputs);
}
