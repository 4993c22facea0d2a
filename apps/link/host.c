#include "link/host.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "link/problem.h"

enum { CHUNK = 1 << 16 };

/* An inherited descriptor may be non-blocking. */
static bool worth_retrying(int fd, short events) {
    if (errno == EAGAIN) return poll(&(struct pollfd){.fd = fd, .events = events}, 1, -1) >= 0;
    return errno == EINTR;
}

static ssize_t read_some(int fd, char *bytes, size_t capacity) {
    ssize_t count;
    do count = read(fd, bytes, capacity);
    while (count < 0 && worth_retrying(fd, POLLIN));
    return count;
}

static bool write_all(int fd, const char *bytes, size_t count) {
    while (count > 0) {
        ssize_t written = write(fd, bytes, count);
        if (written < 0 && worth_retrying(fd, POLLOUT)) continue;
        if (written < 0) return false;
        bytes += written;
        count -= (size_t)written;
    }
    return true;
}

static void show_progress(host *self, const char *line, size_t size) {
    if (size == 0 && !self->progress_shown) return;
    fprintf(stderr, "\r%.*s\033[K", (int)size, line);
    self->progress_shown = size > 0;
}

static void write_stream(host *self, const message *order) {
    show_progress(self, "", 0);
    int fd = order->value == STREAM_FILE  ? self->file_fd
             : order->value == STREAM_OUT ? STDOUT_FILENO
                                          : STDERR_FILENO;
    if (write_all(fd, order->data, order->size) || order->value == STREAM_ERR) return;
    if (errno == EPIPE) _exit(128 + SIGPIPE); /* as if the signal were not being ignored */
    problem why;
    problem_set(&why, "cannot write %s: %s", fd == STDOUT_FILENO ? "stdout" : "the file",
                strerror(errno));
    _exit(problem_report(&why, self->name));
}

/* These return an errno value, or 0. */
static int read_stdin(host *self, size_t limit) {
    char *input = NULL;
    size_t size = 0, capacity = 0;
    for (ssize_t count = 1; count > 0 && size <= limit; size += (size_t)count) {
        if (size == capacity) {
            capacity = capacity ? capacity * 2 : 1024;
            char *grown = realloc(input, capacity);
            if (!grown) {
                free(input);
                return ENOMEM;
            }
            input = grown;
        }
        size_t room = capacity - size;
        count = read_some(STDIN_FILENO, input + size, room < CHUNK ? room : CHUNK);
        if (count < 0) {
            free(input);
            return errno;
        }
    }
    if (size > limit) {
        free(input);
        return EFBIG;
    }
    self->input = input;
    self->input_size = size;
    return 0;
}

static int copy_stream(int from, int to, size_t limit) {
    char chunk[CHUNK];
    for (size_t size = 0; size <= limit;) {
        ssize_t count = read_some(from, chunk, sizeof chunk);
        if (count == 0) return lseek(to, 0, SEEK_SET) == 0 ? 0 : errno;
        if (count < 0 || !write_all(to, chunk, (size_t)count)) return errno;
        size += (size_t)count;
    }
    return EFBIG;
}

static int open_input(const char *path, size_t limit, int *result) {
    bool is_stdin = strcmp(path, "-") == 0 || strcmp(path, "/dev/stdin") == 0;
    int fd = is_stdin ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_NOCTTY);
    if (fd < 0) return errno;
    struct stat status;
    if (fstat(fd, &status) == 0 && (S_ISREG(status.st_mode) || S_ISDIR(status.st_mode))) {
        *result = fd;
        return 0;
    }
    int copy = memfd_create("stream", MFD_CLOEXEC);
    int error = copy < 0 ? errno : copy_stream(fd, copy, limit);
    close(fd);
    if (!error) *result = copy;
    if (error && copy >= 0) close(copy);
    return error;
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
    *answer = (reply){.fd = -1};
    switch (order->type) {
    case MESSAGE_WRITE: write_stream(self, order); return false;
    case MESSAGE_PROGRESS: show_progress(self, order->data, order->size); return false;
    case MESSAGE_READ_STDIN:
        if (!self->input) answer->error = read_stdin(self, (size_t)order->value);
        answer->data = self->input;
        answer->size = self->input_size;
        return true;
    case MESSAGE_OPEN_INPUT:
        answer->error = open_input(order->data, (size_t)order->value, &answer->fd);
        return true;
    case MESSAGE_OPEN_OUTPUT:
        answer->error = open_output(self, order->data, &answer->fd);
        return true;
    default: return false;
    }
}

void host_free(host *self) {
    show_progress(self, "", 0);
    free(self->input);
}
