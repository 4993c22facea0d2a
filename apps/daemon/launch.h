/* Finding, starting and stopping a daemon, from a command's own process. */
#pragma once

#include <sys/types.h>

#include "link/endpoint.h"

/* A daemon is the engine run as `wickd --serve SOCKET [own]`, with these descriptors. The last
 * word says that the folder is its own. */
#define SERVE_FLAG "--serve"
enum { LISTENER_FD = 3, LIFE_LOCK_FD = 4 };

/* A connection, or -1. If there is just no daemon, `why` is left alone. */
int launch_find(const endpoint *place, problem *why);

/* A connection to the daemon, which is started if need be; or -1. `*started` is then its pid, and
 * otherwise 0. */
int launch_find_or_start(const endpoint *place, pid_t *started, problem *why);

/* The process at the other end of a connection to a daemon that was already running. */
pid_t launch_peer(int socket);

/* Stops a daemon of any version, returns once it is gone, and closes the connection. */
bool launch_stop(int socket, problem *why);
