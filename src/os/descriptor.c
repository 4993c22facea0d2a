/* Descriptors, through /proc, statfs, O_PATH and O_TMPFILE. */
#include "io/file/descriptor.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/magic.h>
#include <stdalign.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/vfs.h>
#include <unistd.h>

wk_phrase wk_path_to(int fd) { return wk_phrase_of("/proc/self/fd/%d", fd); }

wk_medium wk_medium_of(int fd) {
    enum { ZFS_MAGIC = 0x2fc12fc1 };
    struct statfs system;
    switch (fstatfs(fd, &system) == 0 ? (uint32_t)system.f_type : 0) {
    case EXT4_SUPER_MAGIC:
    case XFS_SUPER_MAGIC:
    case BTRFS_SUPER_MAGIC:
    case F2FS_SUPER_MAGIC:
    case OVERLAYFS_SUPER_MAGIC:
    case ZFS_MAGIC: return WK_ON_LOCAL_DISK;
    case TMPFS_MAGIC:
    case RAMFS_MAGIC: return WK_IN_RAM;
    case PROC_SUPER_MAGIC: return WK_IN_PROC;
    default: return WK_ELSEWHERE;
    }
}

int wk_open_folder(int base, const char *path) {
    return openat(base, path, O_PATH | O_DIRECTORY | O_CLOEXEC);
}

int wk_open_unnamed(int folder, mode_t mode) {
    if (access("/proc/self/fd", X_OK) != 0) return -1; /* it could never be named */
    return openat(folder, ".", O_TMPFILE | O_WRONLY | O_CLOEXEC, mode);
}

bool wk_name_file(int fd, int folder, const char *name) {
    return linkat(AT_FDCWD, wk_path_to(fd).chars, folder, name, AT_SYMLINK_FOLLOW) == 0;
}

void wk_start_writing_back(int fd) { (void)sync_file_range(fd, 0, 0, SYNC_FILE_RANGE_WRITE); }

bool wk_exchange(int base, const char *first, const char *second) {
    if (renameat2(base, first, base, second, RENAME_EXCHANGE) == 0) return true;
    char aside[PATH_MAX];
    if (errno != EINVAL || snprintf(aside, sizeof aside, "%s.old", first) >= PATH_MAX ||
        renameat(base, second, base, aside) != 0)
        return false;
    bool moved = renameat(base, first, base, second) == 0;
    int error = errno;
    (void)renameat(base, aside, base, moved ? first : second);
    errno = error;
    return moved;
}

void wk_remove_tree(int base, const char *name) {
    if (unlinkat(base, name, 0) == 0) return;
    int folder = openat(base, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (folder < 0) return;
    alignas(struct dirent64) char records[1024];
    for (ssize_t bytes; (bytes = getdents64(folder, records, sizeof records)) > 0;) {
        const struct dirent64 *file;
        for (ssize_t at = 0; at < bytes; at += file->d_reclen) {
            file = (const struct dirent64 *)(records + at);
            const char *own = records + at + offsetof(struct dirent64, d_name);
            if (strcmp(own, ".") != 0 && strcmp(own, "..") != 0) wk_remove_tree(folder, own);
        }
    }
    close(folder);
    (void)unlinkat(base, name, AT_REMOVEDIR);
}
