/* Pages moved to a nameless file, through O_TMPFILE and mremap. */
#include "base/cache_folder.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "io/file/descriptor.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>
#include <wick/runtime.h>

/* The most that a move adds to the page cache, and that a cancelled call waits for. */
enum { PIECE_BYTES = 32 << 20 };

#define TEMPORARY_NAME "/moving-XXXXXX"

/* Readers take no lock, so a replaced one is kept. */
typedef struct folder_record {
    struct folder_record *previous;
    char path[]; /* absolute, or empty for none */
} folder_record;

static _Atomic(folder_record *) latest_folder;

wick_status wick_set_cache_folder(const char *path) {
    char here[PATH_MAX] = "";
    bool relative = path && *path != '/';
    if (relative && (!*path || !getcwd(here, sizeof here)))
        return wk_status(wk_fail(WICK_ERROR_ARGUMENT, "no cache folder can be '%.200s'", path));
    if (!path) path = "";
    size_t size = strlen(here) + relative + strlen(path) + 1;
    if (size + strlen(TEMPORARY_NAME) > PATH_MAX)
        return wk_status(wk_fail(WICK_ERROR_ARGUMENT, "the cache folder's path is too long"));

    folder_record *record = wk_malloc(sizeof *record + size);
    if (!record) return wick_error_code();
    stpcpy(stpcpy(stpcpy(record->path, here), relative ? "/" : ""), path);
    record->previous = atomic_exchange(&latest_folder, record);
    return WICK_OK;
}

const char *wk_cache_folder(void) {
    const folder_record *record = atomic_load_explicit(&latest_folder, memory_order_acquire);
    return record ? record->path : "";
}

static bool refuse(wick_status code, const char *folder, const char *cause) {
    return wk_fail(code, "the cache folder %.200s takes nothing more: %s", folder, cause);
}

static bool refuse_for(const char *folder, int error) {
    char text[128];
    return refuse(error == ENOMEM ? WICK_ERROR_MEMORY : WICK_ERROR_IO, folder,
                  strerror_r(error, text, sizeof text));
}

bool wk_make_folder(const char *folder) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s", folder);
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(path, 0700) != 0 && errno != EEXIST) return false;
        *slash = '/';
    }
    return mkdir(path, 0700) == 0 || errno == EEXIST;
}

/* The folder is made here, since people delete caches at any time. Gives -1 and errno. */
static int open_unnamed(const char *folder) {
    if (access(folder, F_OK) != 0 && !wk_make_folder(folder)) return -1;
    int fd = open(folder, O_TMPFILE | O_EXCL | O_RDWR | O_CLOEXEC, 0600);
    if (fd >= 0 || (errno != EOPNOTSUPP && errno != EISDIR)) return fd;

    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s" TEMPORARY_NAME, folder);
    fd = mkostemp(path, O_CLOEXEC);
    if (fd >= 0) unlink(path);
    return fd;
}

/* Gives an errno value. Passing the limit on file size would raise SIGXFSZ. */
static int reserve_space(int fd, size_t bytes) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && bytes > limit.rlim_cur) return EFBIG;
    while (fallocate(fd, 0, 0, (off_t)bytes) != 0) {
        if (errno != EINTR) return errno == EOPNOTSUPP ? 0 : errno;
    }
    return 0;
}

/* Only fdatasync reports a disk's errors, and only clean pages can be dropped. */
static bool write_through(const char *folder, int fd, const char *data, size_t bytes) {
    for (size_t done = 0; done < bytes;) {
        if (!wk_checkpoint((int64_t)done, (int64_t)bytes)) return false;
        size_t left = bytes - done;
        ssize_t count = write(fd, data + done, left < PIECE_BYTES ? left : PIECE_BYTES);
        if (count < 0 && errno == EINTR) continue;
        if (count <= 0 || fdatasync(fd) != 0) return refuse_for(folder, count ? errno : ENOSPC);
        posix_fadvise(fd, 0, 0, POSIX_FADV_DONTNEED);
        done += (size_t)count;
    }
    return true;
}

/* In two steps, because a MAP_FIXED that the file system refuses has unmapped the old pages. */
static bool map_over(const char *folder, int fd, void *pages, size_t length) {
    void *file = mmap(NULL, length, PROT_READ, MAP_SHARED, fd, 0);
    if (file == MAP_FAILED) return refuse_for(folder, errno);
    if (mremap(file, length, length, MREMAP_MAYMOVE | MREMAP_FIXED, pages) != MAP_FAILED)
        return true;
    refuse_for(folder, errno);
    munmap(file, length);
    return false;
}

static bool fill(const char *folder, int fd, const void *data, size_t bytes) {
    if (wk_medium_of(fd) == WK_IN_RAM)
        return refuse(WICK_ERROR_IO, folder, "it is in RAM (tmpfs), so no memory would return");
    int error = reserve_space(fd, bytes);
    return error ? refuse_for(folder, error) : write_through(folder, fd, data, bytes);
}

bool wk_replace_with_file(void *pages, size_t bytes, size_t length) {
    const char *folder = wk_cache_folder();
    if (!*folder) return wk_fail(WICK_ERROR_ARGUMENT, "no cache folder is set");
    int fd = open_unnamed(folder);
    if (fd < 0) return refuse_for(folder, errno);
    bool done = fill(folder, fd, pages, bytes) && map_over(folder, fd, pages, length);
    close(fd);
    return done;
}
