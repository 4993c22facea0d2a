/* What a command needs done in the user's own process: its streams, and the opening of its paths.
 * Pipes and terminals stay here. The command is given only regular files and folders. */
#pragma once

#include <stdbool.h>

#include "link/protocol.h"

typedef struct host {
    const char *name; /* of the op, for messages */
    int file_fd;      /* behind STREAM_FILE */
    bool progress_shown;
    char *input; /* all of stdin once read: a command that moves to the daemon asks again */
    size_t input_size;
} host;

static inline host host_for(const char *name) { return (host){.name = name, .file_fd = -1}; }
void host_free(host *self);

/* Does as a daemon's message says, and returns whether it has a reply. Output that cannot be
 * written ends the process: quietly for a closed pipe, otherwise with a message. */
bool host_serve(host *self, const message *order, reply *answer);
