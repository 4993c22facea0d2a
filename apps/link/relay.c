#include "link/relay.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "link/wire.h"

static int fail(host *here, const char *text) {
    problem why;
    problem_set(&why, "%s", text);
    problem_line line = problem_format(&why, here->name);
    reply none;
    host_serve(here, &(message){MESSAGE_WRITE, STREAM_ERR, line.text, strlen(line.text)}, &none);
    return STATUS_ERROR;
}

static int obey(wire *link, host *here) {
    message order;
    while (wire_receive(link, SIZE_MAX, &order)) {
        if (order.type == MESSAGE_EXIT) return (int)order.value;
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
    if (!wire_receive_greeting(link, &answer))
        return fail(here, "the daemon went away before the command was done, or what listens on "
                          "its socket is something else");
    if (answer.word == VERDICT_SERVING) return obey(link, here);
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
