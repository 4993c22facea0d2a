/* The calls that make, fill and name files. Unlinking is left to work, since nothing could clean up
 * without it, and so are the standard streams. */
#include "fault.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's names are reserved

static bool fails(void) {
    if (fault_strikes(FAULT_KILL)) (void)raise(SIGKILL);
    if (!fault_strikes(FAULT_FULL) && !fault_strikes(FAULT_BROKEN)) return false;
    errno = fault.kind == FAULT_FULL ? ENOSPC : EIO;
    return true;
}

static bool is_file(int fd) {
    struct stat status;
    return fault.armed && fd > STDERR_FILENO && fstat(fd, &status) == 0 && S_ISREG(status.st_mode);
}

static bool loses_data(int fd) {
    if (!is_file(fd) || !fails()) return false;
    fault.lost_data = true;
    return true;
}

STAND_IN ssize_t write(int fd, const void *bytes, size_t count) {
    if (!is_file(fd)) return syscall(SYS_write, fd, bytes, count);
    if (fault_strikes(FAULT_INTERRUPTED)) {
        errno = EINTR;
        return -1;
    }
    if (fault_strikes(FAULT_KILL)) {
        syscall(SYS_write, fd, bytes, count / 2);
        (void)raise(SIGKILL);
    }
    if (fault_strikes(FAULT_SHORT)) count -= count / 2;
    return loses_data(fd) ? -1 : syscall(SYS_write, fd, bytes, count);
}

STAND_IN ssize_t pwrite(int fd, const void *bytes, size_t count, off_t offset) {
    return loses_data(fd) ? -1 : syscall(SYS_pwrite64, fd, bytes, count, offset);
}

STAND_IN ssize_t writev(int fd, const struct iovec *pieces, int count) {
    return loses_data(fd) ? -1 : syscall(SYS_writev, fd, pieces, count);
}

/* Nothing waits for the disk: no test outlives a power cut. */
STAND_IN int fsync(int fd) { return (is_file(fd) ? loses_data(fd) : fails()) ? -1 : 0; }
STAND_IN int fdatasync(int fd) { return fsync(fd); }

STAND_IN int ftruncate(int fd, off_t length) {
    return loses_data(fd) ? -1 : (int)syscall(SYS_ftruncate, fd, length);
}

STAND_IN int fallocate(int fd, int mode, off_t offset, off_t length) {
    return fails() ? -1 : (int)syscall(SYS_fallocate, fd, mode, offset, length);
}

static int open_with(int folder, const char *path, int flags, va_list rest) {
    bool unnamed = (flags & O_TMPFILE) == O_TMPFILE;
    mode_t mode = unnamed || flags & O_CREAT ? va_arg(rest, mode_t) : 0;
    if (unnamed && fault.no_unnamed_files) {
        errno = EOPNOTSUPP;
        return -1;
    }
    return fails() ? -1 : (int)syscall(SYS_openat, folder, path, flags, mode);
}

STAND_IN int openat(int folder, const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    int fd = open_with(folder, path, flags, rest);
    va_end(rest);
    return fd;
}

STAND_IN int open(const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    int fd = open_with(AT_FDCWD, path, flags, rest);
    va_end(rest);
    return fd;
}

/* The descriptor is gone even after a failure. */
STAND_IN int close(int fd) {
    int result = (int)syscall(SYS_close, fd);
    return fails() ? -1 : result;
}

STAND_IN int linkat(int from_folder, const char *from, int folder, const char *to, int flags) {
    return fails() ? -1 : (int)syscall(SYS_linkat, from_folder, from, folder, to, flags);
}

STAND_IN int link(const char *from, const char *to) {
    return linkat(AT_FDCWD, from, AT_FDCWD, to, 0);
}

STAND_IN int renameat(int from_folder, const char *from, int folder, const char *to) {
    return fails() ? -1 : (int)syscall(SYS_renameat2, from_folder, from, folder, to, 0);
}

STAND_IN int rename(const char *from, const char *to) {
    return renameat(AT_FDCWD, from, AT_FDCWD, to);
}

STAND_IN int mkdir(const char *path, mode_t mode) {
    return fails() ? -1 : (int)syscall(SYS_mkdirat, AT_FDCWD, path, mode);
}

STAND_IN int fchmod(int fd, mode_t mode) {
    return fails() ? -1 : (int)syscall(SYS_fchmod, fd, mode);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
