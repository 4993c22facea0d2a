/* `wickd`. Given a command line, it runs the command here if that takes and makes no handle, and
 * otherwise passes it to the daemon, starting one if need be. Given --serve, it is that daemon. */
#include <string.h>
#include <sys/resource.h>

#include "command/run.h"
#include "daemon/launch.h"
#include "protocol/relay.h"
#include "wickd/server.h"

typedef struct local_client {
    client base;
    host host;
} local_client;

static bool serve_here(client *base, const message *order, reply *answer) {
    host_serve(&((local_client *)base)->host, order, answer);
    return true;
}

/* The exit status, or a negative number if the command is left to this process, which then has
 * no handles, or a problem to report. */
static int pass_to_daemon(command *self, host *here) {
    daemon_need need = command_need(self);
    if (need == NEEDS_NO_DAEMON) return -1;
    endpoint place;
    problem why = {""};
    int status = endpoint_locate(&place, self->call->socket, &why) ? RELAY_LEAVING : -1;
    for (int attempt = 0; !*why.text && attempt < LAUNCH_ATTEMPTS; attempt++) {
        bool started;
        int socket = need == NEEDS_DAEMON ? launch_find_or_start(&place, &started, &why)
                                          : launch_find(&place, &why);
        if (socket < 0 && !*why.text) return -1;
        if (socket >= 0) status = relay_run(socket, self->call, here);
        if (status >= 0) return status;
        if (status == RELAY_INCOMPATIBLE)
            problem_set(&why,
                        "the daemon on " WORD " is of another version and holds tensors: save "
                        "them with that version's `torch save`, then run `torch daemon restart`",
                        place.path);
    }
    if (!*why.text) launch_give_up(&place, &why);
    if (!*self->why.text) self->why = why;
    return -1;
}

static int run_command_line(const invocation *call) {
    local_client user = {{serve_here}, host_for(invocation_name(call))};
    command self;
    command_begin(&self, &user.base, call, NULL);
    int status = pass_to_daemon(&self, &user.host);
    if (status < 0) status = command_run(&self);
    command_end(&self);
    host_free(&user.host);
    return status;
}

static void raise_soft_limit(int resource) {
    struct rlimit limit;
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == limit.rlim_max) return;
    limit.rlim_cur = limit.rlim_max;
    setrlimit(resource, &limit);
}

/* The daemon serves other callers than the one whose limits it has. */
static int serve(const char *socket_path, bool own_folder) {
    static const int resources[] = {RLIMIT_AS,    RLIMIT_CPU,     RLIMIT_DATA,
                                    RLIMIT_FSIZE, RLIMIT_MEMLOCK, RLIMIT_NPROC};
    for (size_t i = 0; i < sizeof resources / sizeof *resources; i++)
        raise_soft_limit(resources[i]);
    return server_main(socket_path, own_folder);
}

int main(int argc, char **argv) {
    raise_soft_limit(RLIMIT_NOFILE); /* a mapped file holds one, and a tensor may be thousands */
    if (wick_guard_mapped_files() != WICK_OK) return problem_report(wick_error_message(), NULL);
    if (argc >= 3 && strcmp(argv[1], SERVE_FLAG) == 0) return serve(argv[2], argc > 3);
    wick_stop_watching_files(); /* no tensor here outlives the command */
    invocation call;
    problem why;
    int status = invocation_capture(&call, argc, argv, &why)
                     ? run_command_line(&call)
                     : problem_report(why.text, invocation_name(&call));
    invocation_free(&call);
    return status;
}
