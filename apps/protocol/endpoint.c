/* The socket's path, the checks on its folder and its peer, and opening it. */
#include "protocol/endpoint.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

/* The longest file name that still fits an address after "/proc/self/fd/NNNNNNN/". */
enum { MAX_NAME_IN_LONG_PATH = 85 };

static const char *variable(const char *name) {
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static bool fits_address(const char *path) {
    return strlen(path) < sizeof((struct sockaddr_un *)0)->sun_path;
}

bool endpoint_locate(endpoint *place, const char *option, problem *why) {
    const char *given = option ? option : variable("WICK_SOCKET");
    char tail[32] = "";
    place->own_folder = !given;
    if (!given) {
        given = variable("TMPDIR") ? variable("TMPDIR") : "/tmp";
        snprintf(tail, sizeof tail, "/wick-%u/socket", (unsigned)geteuid());
    }
    size_t start = 0;
    if (given[0] != '/') {
        if (!getcwd(place->path, sizeof place->path - 1))
            return problem_set(why, "cannot find the current folder: %s", strerror(errno));
        start = strlen(place->path);
        place->path[start++] = '/';
    }
    size_t room = sizeof place->path - start;
    if ((size_t)snprintf(place->path + start, room, "%s%s", given, tail) >= room)
        return problem_set(why, "the socket's path is too long: " WORD "...", given);
    if (!fits_address(place->path) && strlen(strrchr(place->path, '/') + 1) > MAX_NAME_IN_LONG_PATH)
        return problem_set(why, "the socket's name is too long, over %d bytes: " WORD,
                           MAX_NAME_IN_LONG_PATH, given);
    return true;
}

/* Copies out the folder, and returns the rest. */
static const char *split(const endpoint *place, char folder[PATH_MAX]) {
    const char *slash = strrchr(place->path, '/');
    size_t length = slash == place->path ? 1 : (size_t)(slash - place->path);
    memcpy(folder, place->path, length);
    folder[length] = '\0';
    return slash + 1;
}

bool endpoint_check_folder(const endpoint *place, bool create, problem *why) {
    if (!place->own_folder) return true;
    char folder[PATH_MAX];
    split(place, folder);
    if (create) {
        mode_t mask = umask(077);
        bool made = mkdir(folder, 0700) == 0 || errno == EEXIST;
        umask(mask);
        if (!made) return problem_set(why, "cannot make " WORD ": %s", folder, strerror(errno));
    }
    struct stat status;
    if (lstat(folder, &status) != 0)
        return errno == ENOENT ||
               problem_set(why, "cannot use " WORD ": %s", folder, strerror(errno));
    if (!S_ISDIR(status.st_mode)) return problem_set(why, WORD " is not a real folder", folder);
    if (status.st_uid != geteuid())
        return problem_set(why, WORD " belongs to another user (uid %u); set TMPDIR or WICK_SOCKET",
                           folder, (unsigned)status.st_uid);
    if (status.st_mode & 077)
        return problem_set(why, WORD " is open to others: its mode is %04o and must be 0700",
                           folder, (unsigned)status.st_mode & 07777);
    return true;
}

int endpoint_open(const struct sockaddr_un *address, size_t length, int flags, bool listening) {
    const struct sockaddr *generic = (const struct sockaddr *)address;
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | flags, 0);
    if (fd < 0 || (listening ? bind(fd, generic, length) == 0 && listen(fd, SOMAXCONN) == 0
                             : connect(fd, generic, length) == 0))
        return fd;
    close(fd);
    return -1;
}

/* A path that is too long for an address goes through a descriptor of its folder. */
static int open_socket(const endpoint *place, bool listening) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    if (fits_address(place->path)) {
        memcpy(address.sun_path, place->path, strlen(place->path));
        return endpoint_open(&address, sizeof address, 0, listening);
    }
    char folder[PATH_MAX];
    const char *name = split(place, folder);
    int folder_fd = open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (folder_fd < 0) return -1;
    snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d/%s", folder_fd, name);
    int fd = endpoint_open(&address, sizeof address, 0, listening);
    close(folder_fd);
    return fd;
}

bool endpoint_peer_is_us(int socket) {
    struct ucred peer;
    socklen_t size = sizeof peer;
    return getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.uid == geteuid();
}

int endpoint_connect(const endpoint *place, problem *why) {
    if (!endpoint_check_folder(place, false, why)) return -1;
    int fd = open_socket(place, false);
    if (fd < 0) {
        if (errno != ENOENT && errno != ECONNREFUSED)
            problem_set(why, "cannot connect to " WORD ": %s", place->path, strerror(errno));
        return -1;
    }
    if (endpoint_peer_is_us(fd)) return fd;
    close(fd);
    problem_set(why, "another user listens on " WORD, place->path);
    return -1;
}

int endpoint_listen(const endpoint *place, problem *why) {
    mode_t mask = umask(0177);
    int fd = open_socket(place, true);
    umask(mask);
    if (fd < 0) problem_set(why, "cannot listen on " WORD ": %s", place->path, strerror(errno));
    return fd;
}
