/* Where the daemon listens. */
#pragma once

#include <limits.h>
#include <sys/un.h>

#include "protocol/problem.h"

typedef struct endpoint {
    char path[PATH_MAX - 8]; /* absolute, with room for ".lock" or ".log" */
    bool own_folder;         /* the default place: its folder is ours to make and to check */
} endpoint;

/* From --socket (which may be NULL), else WICK_SOCKET, else the default. */
bool endpoint_locate(endpoint *place, const char *option, problem *why);

/* Fails unless our own folder is private or absent. With `create`, an absent one is made. */
bool endpoint_check_folder(const endpoint *place, bool create, problem *why);

/* A connection to a process of this user, or -1. If nobody listens, `why` is left alone. */
int endpoint_connect(const endpoint *place, problem *why);

/* A socket that listens there and that only this user may open, or -1. Changes the umask for a
 * moment. */
int endpoint_listen(const endpoint *place, problem *why);

/* A new socket with these SOCK_ flags, listening or connected; or -1 with errno set. */
int endpoint_open(const struct sockaddr_un *address, size_t length, int flags, bool listening);

bool endpoint_peer_is_us(int socket);
