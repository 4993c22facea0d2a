/* A command's input: the client's stdin and the client's files. */
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>
#include <wick/runtime.h>

#include "command/command.h"

enum { MAX_PIPED_BYTES = 1 << 28, MAX_PIPED_LINES = 1 << 20 };

static bool ask(command *self, const message *order, const char *name, reply *answer) {
    if (!self->client->send(self->client, order, answer)) return command_fail_as_abandoned(self);
    if (answer->error == EFBIG)
        return problem_set(&self->why, "cannot read " WORD ": it is longer than %lld bytes", name,
                           (long long)order->value);
    return !answer->error ||
           problem_set(&self->why, "cannot read " WORD ": %s", name, strerror(answer->error));
}

static int64_t as_limit(size_t bytes) { return bytes < INT64_MAX ? (int64_t)bytes : INT64_MAX; }

bool command_read_stdin(command *self, size_t limit, const char **data, size_t *size) {
    reply answer;
    if (!ask(self, &(message){MESSAGE_READ_STDIN, as_limit(limit)}, "stdin", &answer)) return false;
    *data = answer.data;
    *size = answer.size;
    return true;
}

/* In place. After a handle the rest is dropped, so that the rows of `torch tensors` are operands.
 */
static char *trim(char *line) {
    line += strspn(line, " \t\r");
    size_t length = is_handle(line) ? strcspn(line, " \t\r") : strlen(line);
    while (length > 0 && strchr(" \t\r", line[length - 1])) length--;
    line[length] = '\0';
    return line;
}

bool command_read_lines(command *self) {
    const char *data;
    size_t size, count = 1;
    if (!command_read_stdin(self, MAX_PIPED_BYTES, &data, &size)) return false;
    if (memchr(data, '\0', size))
        return problem_set(&self->why, "stdin is not lines of operands; for a file's contents, "
                                       "give /dev/stdin as the operand");
    for (size_t i = 0; i + 1 < size; i++) count += data[i] == '\n';
    if (count > MAX_PIPED_LINES)
        return problem_set(&self->why, "stdin has more than %d lines", MAX_PIPED_LINES);

    char *rest = command_allocate(self, size + 1, 1);
    self->piped.items = (const char **)command_allocate(self, count, sizeof(char *));
    if (!rest || !self->piped.items) return false;
    memcpy(rest, data, size);
    while (rest) {
        const char *line = trim(strsep(&rest, "\n"));
        if (*line) self->piped.items[self->piped.count++] = line;
    }
    return true;
}

static void warn(void *context, const char *line) {
    command *self = context;
    text_print(&self->warnings, "torch %s: warning: %s\n", self->verb.schema.name, line);
}

static wick_load_opts with_warnings(command *self, wick_load_opts opts) {
    opts.size = sizeof opts;
    opts.warn = warn;
    opts.context = self;
    return opts;
}

wick_tensor *command_read_json(command *self, const char *json, size_t size, wick_load_opts opts) {
    opts = with_warnings(self, opts);
    wick_tensor *tensor = wick_own(self->temporaries, wick_from_json(json, size, &opts));
    if (!tensor) command_fail_as_library(self);
    return tensor;
}

static const char *name_of(const char *path) { return strcmp(path, "-") == 0 ? "stdin" : path; }

/* A regular file, or -1. */
static int open_input(command *self, const char *path) {
    message order = {MESSAGE_OPEN_INPUT, as_limit(wick_memory_budget()), path, strlen(path)};
    reply answer;
    return ask(self, &order, name_of(path), &answer) ? answer.fd : -1;
}

/* Closes the file. */
static wick_tensor *load_tensor(command *self, int fd, const char *path, wick_load_opts opts) {
    opts = with_warnings(self, opts);
    /* A stream's copy has no name. Mapped, it would be memory that the budget does not see. */
    struct stat status;
    opts.copy |= fstat(fd, &status) == 0 && status.st_nlink == 0;
    wick_tensor *tensor = wick_own(self->temporaries, wick_load_fd(fd, name_of(path), &opts));
    close(fd);
    if (!tensor) command_fail_as_library(self);
    return tensor;
}

wick_tensor *command_load(command *self, const char *path, wick_load_opts opts) {
    int fd = open_input(self, path);
    return fd < 0 ? NULL : load_tensor(self, fd, path, opts);
}

/* By its name or its start, which may follow a byte order mark. */
static bool is_function(int fd, const char *path) {
    static const char signature[] = "wick function";
    const char *ending = strrchr(path, '.');
    char start[sizeof signature + 2];
    ssize_t count = pread(fd, start, sizeof start, lseek(fd, 0, SEEK_CUR));
    return (ending && strcasecmp(ending, ".wick") == 0) ||
           (count > 0 && memmem(start, (size_t)count, signature, strlen(signature)));
}

bool command_load_function(command *self, const char *path, wick_tensor **tensor,
                           wick_load_opts opts) {
    int fd = open_input(self, path);
    if (fd < 0) return false;
    if (tensor && !is_function(fd, path)) {
        *tensor = load_tensor(self, fd, path, opts);
        return *tensor;
    }
    self->function = wick_function_load_fd(fd, name_of(path));
    close(fd);
    return self->function || command_fail_as_library(self);
}
