/* Sending a request, and obeying the daemon until it gives an exit status. */
#include "protocol/relay.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "protocol/wire.h"

static int fail(host *here, const char *text) {
    problem_line line = problem_format(text, here->name);
    host_write(here, STDERR_FILENO, line.text, strlen(line.text));
    return STATUS_ERROR;
}

/* What nobody will read from the pipe on stdout, now that its reader has gone. */
static size_t take_unread(char *into) {
    int fd = into ? open("/proc/self/fd/1", O_RDONLY | O_NONBLOCK) : -1;
    ssize_t count = fd >= 0 ? read(fd, into, MAX_UNREAD_BYTES) : 0;
    if (fd >= 0) close(fd);
    return count > 0 ? (size_t)count : 0;
}

/* As any write, but before a failure ends the process, the daemon frees what nobody got. */
static void write_handles(wire *link, const invocation *call, host *here, const message *order,
                          size_t *written) {
    if (*written == 0) signal(SIGPIPE, SIG_IGN);
    size_t count = host_write(here, STDOUT_FILENO, order->data, order->size);
    *written += count;
    if (count == order->size) return;
    int error = errno;
    char *unread =
        error == EPIPE && call->around.stdout_pipe.inode ? malloc(MAX_UNREAD_BYTES) : NULL;
    message report = {MESSAGE_UNDELIVERED, (int64_t)*written, unread, take_unread(unread)};
    /* The daemon listens once it has sent all, and the report may be too long for the socket. */
    for (message rest = *order; rest.type != MESSAGE_EXIT && wire_receive(link, SIZE_MAX, &rest);) {
    }
    if (wire_send(link, &report) && wire_flush(link)) wire_wait_for_end(link);
    free(unread);
    host_quit(here, STDOUT_FILENO, error);
}

static int obey(wire *link, const invocation *call, host *here) {
    here->inputs.may_start_over = true;
    size_t handle_bytes = 0;
    message order;
    while (wire_receive(link, SIZE_MAX, &order)) {
        if (order.type == MESSAGE_EXIT) return (int)order.value;
        if (order.type == MESSAGE_WRITE && order.value == STREAM_HANDLES) {
            write_handles(link, call, here, &order, &handle_bytes);
            continue;
        }
        reply answer;
        if (!host_serve(here, &order, &answer)) continue;
        bool sent = wire_send_reply(link, &answer);
        if (answer.fd >= 0) close(answer.fd);
        if (!sent) break;
    }
    return fail(here, "the daemon went away before the command was done");
}

static int converse(wire *link, const invocation *call, host *here) {
    size_t size;
    char *request = invocation_encode(call, &size);
    if (!request) return fail(here, "out of memory");
    /* A daemon that declines may hang up on a long request, so its greeting decides, not this. */
    (void)(wire_send_greeting(link, INTENT_RUN) &&
           wire_send(link, &(message){MESSAGE_REQUEST, 0, request, size}) && wire_flush(link));
    free(request);

    greeting answer;
    if (!wire_receive_greeting(link, &answer)) {
        if (link->unheard) return RELAY_LEAVING; /* a killed daemon's socket listens a while yet */
        return fail(here, "the daemon went away before the command was done, or what listens on "
                          "its socket is something else");
    }
    if (answer.word == VERDICT_SERVING) return obey(link, call, here);
    if (answer.word != VERDICT_LEAVING) return RELAY_INCOMPATIBLE;
    wire_wait_for_end(link);
    return RELAY_LEAVING;
}

int relay_run(int socket, const invocation *call, host *here) {
    wire link;
    wire_open(&link, socket);
    int status = converse(&link, call, here);
    wire_close(&link);
    close(socket);
    return status;
}
