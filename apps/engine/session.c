#include "engine/session.h"

#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#include "command/command.h"

/* Far more than the kernel lets a command line be. */
enum { MAX_REQUEST_BYTES = 64 << 20 };

typedef struct remote_client {
    client base;
    wire *link;
} remote_client;

/* Commands look for a descriptor only where a path was opened, and would leave any other open. */
static bool receive_answer(wire *link, const message *order, reply *answer) {
    if (!wire_receive_reply(link, (size_t)order->value, answer)) return false;
    if (answer->fd >= 0 && (answer->error || order->type == MESSAGE_READ_STDIN)) {
        close(answer->fd);
        answer->fd = -1;
    }
    return true;
}

static bool send_order(client *base, const message *order, reply *answer) {
    wire *link = ((remote_client *)base)->link;
    if (!wire_send(link, order)) return false;
    /* Output waits for what follows it, which is usually the exit status. */
    if (order->type == MESSAGE_WRITE) return true;
    return wire_flush(link) && (!answer || receive_answer(link, order, answer));
}

static bool is_waiting(client *base) {
    struct pollfd hangup = {.fd = ((remote_client *)base)->link->socket, .events = POLLRDHUP};
    return poll(&hangup, 1, 0) <= 0;
}

static void run(wire *link, const invocation *call, daemon_state *daemon) {
    remote_client user = {{send_order, is_waiting}, link};
    command self;
    command_begin(&self, &user.base, call, daemon);
    int status = command_run(&self);
    if (!self.verb.only_looks) daemon_touch(daemon);
    if (wire_send(link, &(message){MESSAGE_EXIT, status})) wire_flush(link);
    command_end(&self);
}

void session_serve(wire *link, daemon_state *daemon) {
    message request;
    if (!wire_receive(link, MAX_REQUEST_BYTES, &request)) return;
    char *strings = wire_keep_payload(link);
    invocation call;
    if (invocation_decode(&call, &request)) run(link, &call, daemon);
    invocation_free(&call);
    free(strings);
}
