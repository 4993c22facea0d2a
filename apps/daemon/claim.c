/* The lock file, the listening socket and the doorbell. */
#include "daemon/claim.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { RING_MILLISECONDS = 5000 };

int claim_open(const endpoint *place, const char *ending, int flags, problem *why) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s%s", place->path, ending);
    mode_t mask = umask(077);
    int fd = open(path, flags | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC, 0600);
    umask(mask);
    if (fd < 0) {
        problem_set(why, "cannot open " WORD ": %s", path, strerror(errno));
        return -1;
    }
    struct stat status;
    if (fstat(fd, &status) == 0 && S_ISREG(status.st_mode) && status.st_uid == geteuid()) return fd;
    close(fd);
    problem_set(why, WORD " is not a plain file of this user's", path);
    return -1;
}

bool claim_take(int lock_file, claim_lock lock, bool wait) {
    struct flock range = {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = lock, .l_len = 1};
    return fcntl(lock_file, wait ? F_OFD_SETLKW : F_OFD_SETLK, &range) == 0;
}

int claim_listen(const endpoint *place, problem *why) {
    struct stat status;
    if (lstat(place->path, &status) == 0) {
        if (!S_ISSOCK(status.st_mode)) {
            problem_set(why, WORD " exists and is not a socket", place->path);
            return -1;
        }
        unlink(place->path);
    }
    return endpoint_listen(place, why);
}

bool claim_is_intact(const endpoint *place, const char *ending, const struct stat *known) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s%s", place->path, ending);
    struct stat status;
    return lstat(path, &status) == 0 && status.st_dev == known->st_dev &&
           status.st_ino == known->st_ino;
}

/* Named by the user and the FNV-1a hash of the path. */
static int open_doorbell(const endpoint *place, bool listening) {
    uint64_t hash = 0xcbf29ce484222325;
    for (const char *c = place->path; *c; c++) hash = (hash ^ (unsigned char)*c) * 0x100000001b3;
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    int length = snprintf(address.sun_path + 1, sizeof address.sun_path - 1, "wick-%u-%" PRIx64,
                          (unsigned)geteuid(), hash);
    return endpoint_open(&address, offsetof(struct sockaddr_un, sun_path) + 1 + (size_t)length,
                         SOCK_NONBLOCK, listening);
}

int doorbell_install(const endpoint *place) { return open_doorbell(place, true); }

bool doorbell_ring(const endpoint *place) {
    int fd = open_doorbell(place, false);
    if (fd < 0) return false;
    bool heard = endpoint_peer_is_us(fd);
    if (heard) poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, RING_MILLISECONDS);
    close(fd);
    return heard;
}
