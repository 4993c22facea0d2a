/* All that a daemon reads from a connection: the greeting, the request, and the replies to its
 * questions. The input is what the client sends before it hangs up, but for each marker "<fd>" and
 * the byte after it, which chooses a descriptor to go with what follows. */
#include "command/sandbox.h"
#include "harness.h"

#include "wickd/session.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#define MARKER "<fd>"

enum { MARKER_BYTES = sizeof MARKER, MOST_MARKERS = 16 };

typedef struct exchange {
    const char *data, *end;
    int client, daemon; /* the connection's ends */
} exchange;

static void send_piece(int socket, const char *bytes, size_t count, const char *path) {
    int fd = path ? open(path, O_RDONLY) : -1;
    union {
        struct cmsghdr head;
        char bytes[CMSG_SPACE(sizeof fd)];
    } control = {.head = {CMSG_LEN(sizeof fd), SOL_SOCKET, SCM_RIGHTS}};
    memcpy(control.bytes + CMSG_LEN(0), &fd, sizeof fd);
    struct msghdr packet = {.msg_iov = &(struct iovec){(char *)bytes, count},
                            .msg_iovlen = 1,
                            .msg_control = path ? &control : NULL,
                            .msg_controllen = path ? sizeof control : 0};
    demand(sendmsg(socket, &packet, 0) >= 0, "the input is sent");
    if (path) close(fd);
}

static void send_input(const exchange *both) {
    static const char *const paths[] = {"../x.npy", "../x.csv", "..", "."};
    const char *next = both->data, *path = NULL;
    for (int i = 0; i < MOST_MARKERS && both->end - next > MARKER_BYTES; i++) {
        const char *marker = memmem(next, (size_t)(both->end - next - 1), MARKER, strlen(MARKER));
        if (!marker) break;
        send_piece(both->client, next, (size_t)(marker - next), path);
        next = marker + MARKER_BYTES;
        path = paths[(unsigned char)next[-1] % WK_COUNT(paths)];
    }
    send_piece(both->client, next, (size_t)(both->end - next), path);
    shutdown(both->client, SHUT_WR);
}

static void serve(void *context) {
    static daemon_state daemon;
    const exchange *both = context;
    send_input(both);
    daemon.handles = registry_new();
    wire link;
    wire_open(&link, both->daemon);
    greeting theirs;
    if (wire_receive_greeting(&link, &theirs)) session_serve(&link, &daemon, NULL);
    wire_close(&link);
    registry_free(daemon.handles);
}

static void check_answer(int socket) {
    wire link;
    wire_open(&link, socket);
    message order;
    for (bool ended = false; wire_receive(&link, SIZE_MAX, &order);) {
        demand(!ended, "nothing follows the exit status");
        demand(order.type >= MESSAGE_WRITE && order.type <= MESSAGE_START_OVER,
               "a daemon sends only a daemon's messages");
        ended = order.type == MESSAGE_EXIT;
        demand(!ended || (order.value >= STATUS_DONE && order.value <= STATUS_ERROR),
               "the status is 0, 1 or 2");
    }
    wire_close(&link);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    /* They never block, so output that fills the connection is output to a client that has gone. */
    int ends[2];
    demand(socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends) == 0, "there is a connection");
    sandbox_run(serve,
                &(exchange){(const char *)data, (const char *)data + size, ends[0], ends[1]});
    close(ends[1]);
    check_answer(ends[0]);
    close(ends[0]);
    return 0;
}
