/* A command's input as text: the client's stdin, and JSON. */
#include <errno.h>
#include <string.h>
#include <wick/runtime.h>

#include "command/command.h"

enum { MAX_PIPED_BYTES = 1 << 28, MAX_PIPED_LINES = 1 << 20 };

bool command_fail_to_read(command *self, const char *name, int error, size_t limit) {
    if (*self->why.text) return false;
    if (error == EFBIG)
        return problem_set(&self->why, "cannot read " WORD ": it is longer than %zu bytes", name,
                           limit);
    return problem_set(&self->why, "cannot read " WORD ": %s", name, strerror(error));
}

static int64_t as_limit(size_t bytes) { return bytes < INT64_MAX ? (int64_t)bytes : INT64_MAX; }

bool command_read_stdin(command *self, size_t limit, const char **data, size_t *size) {
    reply answer;
    if (!command_send(self, (message){MESSAGE_READ_STDIN, as_limit(limit)}, &answer)) return false;
    if (answer.error) return command_fail_to_read(self, "stdin", answer.error, limit);
    *data = answer.data;
    *size = answer.size;
    return true;
}

static reply ask_for_input(command *self, message_type type, const char *path) {
    message order = {type, as_limit(wick_memory_budget()), path, strlen(path)};
    reply answer;
    return command_send(self, order, &answer) ? answer : (reply){ECANCELED};
}

int command_open_input(command *self, const char *path, const wick_load_opts *opts) {
    reply answer = ask_for_input(self, MESSAGE_OPEN_INPUT, path);
    const char *name = strcmp(path, "-") == 0 ? "stdin" : path;
    if (answer.error == EINPROGRESS && opts &&
        command_check(self, wick_check_start(answer.data, answer.size, name, opts)))
        answer = ask_for_input(self, MESSAGE_OPEN_REST, path);
    errno = answer.error;
    return answer.error ? -1 : answer.fd;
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
    const char *data = "";
    size_t size = 0, count = 1;
    if (!command_read_stdin(self, MAX_PIPED_BYTES, &data, &size)) return false;
    if (memchr(data, '\0', size))
        return problem_set(&self->why, "stdin is not lines of operands; for a file's contents, "
                                       "give /dev/stdin as the operand");
    for (size_t i = 0; i + 1 < size; i++) count += data[i] == '\n';
    if (count > MAX_PIPED_LINES)
        return problem_set(&self->why, "stdin has more than %d lines", MAX_PIPED_LINES);

    char *rest = command_copy(self, data, size);
    self->piped.items = command_array(self, count, const char *);
    if (!rest || !self->piped.items) return false;
    while (rest) {
        const char *line = trim(strsep(&rest, "\n"));
        if (*line) self->piped.items[self->piped.count++] = line;
    }
    return true;
}

wick_tensor *command_read_json(command *self, const char *json, size_t size, wick_load_opts opts) {
    opts.size = sizeof opts;
    opts.warn = command_warn;
    opts.context = self;
    return command_own(self, wick_from_json(json, size, &opts));
}
