#include "user.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* A running op checks twenty times a second. */
enum { MOST_CHECKS = 1, MOST_OUTPUT = 1 << 16 };

static int copy_of(const char *input) {
    int fd = memfd_create("stdin", MFD_CLOEXEC);
    if (pwrite(fd, input, strlen(input), 0) >= 0) return fd;
    close(fd);
    return -1;
}

static reply opened(int fd) { return (reply){fd < 0 ? errno : 0, fd}; }

static reply open_input(const user *self, const char *path) {
    if (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdin") == 0)
        return opened(copy_of(self->input));
    return *path == '/' ? (reply){EACCES, -1} : opened(open(path, O_RDONLY));
}

/* Whatever folder the path names, the file goes to the current one. */
static reply open_output(const char *path) {
    return strcmp(path, "-") == 0 ? (reply){0, -1} : opened(open(".", O_RDONLY));
}

static bool obey(client *base, const message *order, reply *answer) {
    user *self = (user *)base;
    switch (order->type) {
    case MESSAGE_WRITE:
        text_add(order->value == STREAM_ERR ? &self->errors : &self->out, order->data, order->size);
        self->gone |= self->out.size > MOST_OUTPUT;
        return !self->gone;
    case MESSAGE_READ_STDIN: *answer = (reply){0, -1, self->input, strlen(self->input)}; break;
    case MESSAGE_OPEN_INPUT: *answer = open_input(self, order->data); break;
    case MESSAGE_OPEN_OUTPUT: *answer = open_output(order->data); break;
    default: break;
    }
    return true;
}

static bool is_waiting(client *base) {
    user *self = (user *)base;
    self->gone |= ++self->checks > MOST_CHECKS;
    return !self->gone;
}

user user_with(const char *input) { return (user){{obey, is_waiting}, input}; }

void user_free(user *self) {
    text_free(&self->out);
    text_free(&self->errors);
}
