/* Running one request, with the connection as the command's client. */
#include "wickd/session.h"

#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <wick/runtime.h>

#include "command/run.h"

/* Far more than the kernel lets a command line be. */
enum { MAX_REQUEST_BYTES = 64 << 20 };

typedef struct remote_client {
    client base;
    wire *link;
    size_t handle_bytes, handle_bytes_sent; /* the rest are in the wire's buffer */
} remote_client;

/* Commands look for a descriptor only where a path was opened, and would leave any other open. */
static bool receive_answer(wire *link, const message *order, reply *answer) {
    size_t limit = order->type == MESSAGE_OPEN_INPUT ? STREAM_START_BYTES : (size_t)order->value;
    if (!wire_receive_reply(link, limit, answer)) return false;
    if (answer->fd >= 0 && (answer->error || order->type == MESSAGE_READ_STDIN)) {
        close(answer->fd);
        answer->fd = -1;
    }
    return true;
}

static bool exchange(remote_client *self, const message *order, reply *answer) {
    wire *link = self->link;
    if (!wire_send(link, order)) return false;
    bool is_output = order->type == MESSAGE_WRITE;
    if (is_output && order->value == STREAM_HANDLES) self->handle_bytes += order->size;
    /* Output waits for what follows it, which is usually the exit status. */
    if (!is_output && !wire_flush(link)) return false;
    if (link->out_size == 0) self->handle_bytes_sent = self->handle_bytes;
    return !answer || receive_answer(link, order, answer);
}

static bool send_order(client *base, const message *order, reply *answer) {
    wick_job_set_blocked(true);
    bool done = exchange((remote_client *)base, order, answer);
    wick_job_set_blocked(false);
    return done;
}

static bool is_waiting(client *base) {
    struct pollfd hangup = {.fd = ((remote_client *)base)->link->socket, .events = POLLRDHUP};
    return poll(&hangup, 1, 0) <= 0;
}

/* A client that hangs up without a word may have written all that it was sent. */
static void see_handles_delivered(command *self, const remote_client *user) {
    command_take_back(self, user->handle_bytes_sent);
    message report;
    if (!wire_receive(user->link, MAX_UNREAD_BYTES, &report) || report.type != MESSAGE_UNDELIVERED)
        return;
    command_take_back(self, (size_t)report.value);
    command_take_back_unread(self, user->link->payload);
}

/* It never waits for another command, and is how the user learns what is wrong. */
static bool is_brief(const invocation *call) {
    const char *name = invocation_name(call);
    return name && strcmp(name, "daemon") == 0;
}

static void refuse(wire *link, const invocation *call, const char *lacking) {
    problem why;
    problem_set(&why, "too many commands at once: the daemon has no %s left for another", lacking);
    problem_line line = problem_format(why.text, invocation_name(call));
    if (wire_send(link, &(message){MESSAGE_WRITE, STREAM_ERR, line.text, strlen(line.text)}))
        wire_send(link, &(message){MESSAGE_EXIT, STATUS_ERROR});
}

static void run(wire *link, const invocation *call, daemon_state *daemon) {
    remote_client user = {{send_order, is_waiting}, link};
    command self;
    command_begin(&self, &user.base, call, daemon);
    int status = command_run(&self);
    if (!self.verb.only_looks) daemon->used_at = clock_now();
    exchange(&user, &(message){MESSAGE_EXIT, status}, NULL);
    if (self.given.size > 0) see_handles_delivered(&self, &user);
    command_end(&self);
}

void session_serve(wire *link, daemon_state *daemon, const char *lacking) {
    message request;
    if (!wire_receive(link, MAX_REQUEST_BYTES, &request)) return;
    char *strings = wire_keep_payload(link);
    invocation call;
    if (invocation_decode(&call, &request)) {
        if (lacking && !is_brief(&call))
            refuse(link, &call, lacking);
        else
            run(link, &call, daemon);
    }
    invocation_free(&call);
    free(strings);
}
