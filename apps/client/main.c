/* `torch`. With a daemon running, this small program is the whole cost of a command. Otherwise it
 * becomes wickd, which knows whether the command needs a daemon, and starts one if so. */
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "protocol/endpoint.h"
#include "protocol/relay.h"

static bool is(const char *word, const char *text) { return word && strcmp(word, text) == 0; }

/* What is about this installation, or about the daemon's life, is never the daemon's to answer. */
static bool is_for_wickd(const invocation *call) {
    const char *name = invocation_name(call);
    static const char *const local[] = {"help",      "ops",      "reference",
                                        "nu-module", "man-page", "complete"};
    if (!name || name[0] == '-') return true;
    for (size_t i = 0; i < sizeof local / sizeof *local; i++)
        if (is(name, local[i])) return true;
    for (const char **word = call->words + 1; *word; word++) {
        if (is(*word, "--help") || is(*word, "-h")) return true;
        if (is(name, "daemon") && (is(*word, "start") || is(*word, "stop") || is(*word, "restart")))
            return true;
    }
    return false;
}

/* The exit status, or a negative number if no daemon took the command. wickd will meet
 * whatever stood in the way again, and report it if it matters. */
static int try_daemon(const invocation *call) {
    endpoint place;
    problem ignored;
    if (!endpoint_locate(&place, call->socket, &ignored)) return -1;
    int socket = endpoint_connect(&place, &ignored);
    if (socket < 0) return -1;
    host here = host_for(invocation_name(call));
    int status = relay_run(socket, call, &here);
    host_free(&here);
    return status;
}

/* pip puts wickd in the Python package, whose folder is named for a version of Python. */
static void try_python_folders(char *path, char *name, size_t room, char **argv) {
    static const char *const homes[][2] = {{"lib", "site"}, {"lib", "dist"}, {"lib64", "site"}};
    for (int minor = 10; minor < 40; minor++) {
        for (size_t i = 0; i < sizeof homes / sizeof *homes; i++) {
            (void)snprintf(name, room, "../%s/python3.%d/%s-packages/wick/wickd", homes[i][0],
                           minor, homes[i][1]);
            execv(path, argv);
        }
    }
    (void)snprintf(name, room, "../wick/wickd"); /* after pip install --target */
    execv(path, argv);
}

static int become_wickd(char **argv) {
    enum { ROOM = sizeof WICKD_FROM_BIN + 64 };
    char path[PATH_MAX + ROOM];
    problem why;
    ssize_t length = readlink("/proc/self/exe", path, PATH_MAX);
    char *slash = length > 0 ? memrchr(path, '/', (size_t)length) : NULL;
    if (slash) {
        memcpy(slash + 1, WICKD_FROM_BIN, sizeof WICKD_FROM_BIN);
        execv(path, argv);
    }
    int reason = errno;
    problem_set(&why, "cannot run " WORD ": %s", slash ? path : "without /proc", strerror(reason));
    if (slash && reason == ENOENT) try_python_folders(path, slash + 1, ROOM, argv);
    return problem_report(why.text, NULL);
}

int main(int argc, char **argv) {
    invocation call;
    problem why;
    bool relay = invocation_capture(&call, argc, argv, &why) && !is_for_wickd(&call);
    int status = relay ? try_daemon(&call) : -1;
    invocation_free(&call);
    return status >= 0 ? status : become_wickd(argv);
}
