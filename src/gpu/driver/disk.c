/* An entry is the model, the compiler and the source, each with its NUL, then the code, and then a
 * CRC-32 of the code. It holds its whole key, so no collision of names can give the wrong code. */
#include "gpu/driver/disk.h"

#include "base/cache_folder.h"
#include "base/common.h"
#include "base/map.h"

#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>
#include <zlib.h>

enum { KEY_PARTS = 3, LARGEST_ENTRY = 64 << 20 };

static const char *cache_folder(void) {
    if (*wk_cache_folder()) return wk_cache_folder();
    const char *named = getenv("WICK_CACHE_DIR");
    return named && *named == '/' ? named : NULL;
}

bool wk_keeps_binaries(void) { return cache_folder() != NULL; }

static struct iovec text_part(const char *text) {
    return (struct iovec){(void *)text, strlen(text) + 1};
}

/* Fills in the key, and the entry's path. */
static bool locate(const wk_gpu *gpu, const char *source, struct iovec *key, char *path) {
    key[0] = text_part(gpu->model);
    key[1] = text_part(gpu->compiler);
    key[2] = text_part(source);
    uint64_t hash = 0;
    for (int i = 0; i < KEY_PARTS; i++)
        hash = wk_hash(hash, key[i].iov_base, strlen(key[i].iov_base));
    const char *folder = cache_folder();
    return folder && snprintf(path, PATH_MAX, "%s/kernels/%016" PRIx64, folder, hash) < PATH_MAX;
}

static uint32_t checksum(const char *data, size_t bytes) {
    return (uint32_t)crc32_z(0, (const Bytef *)data, bytes);
}

/* It is code that will be run, so only this user may have written it. */
static bool read_entry(const char *path, wk_binary *entry) {
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (fd < 0) return false;
    struct stat status;
    bool ok = fstat(fd, &status) == 0 && S_ISREG(status.st_mode) && status.st_uid == geteuid() &&
              !(status.st_mode & (S_IWGRP | S_IWOTH)) && status.st_size > 0 &&
              status.st_size <= LARGEST_ENTRY;
    if (ok) *entry = (wk_binary){malloc((size_t)status.st_size), (size_t)status.st_size};
    ok = ok && entry->data && read(fd, entry->data, entry->bytes) == status.st_size;
    close(fd);
    return ok;
}

/* Leaves only the code. */
static bool unwrap(wk_binary *entry, const struct iovec *key) {
    size_t at = 0;
    for (int i = 0; i < KEY_PARTS; i++) {
        if (key[i].iov_len > entry->bytes - at) return false;
        if (memcmp(entry->data + at, key[i].iov_base, key[i].iov_len) != 0) return false;
        at += key[i].iov_len;
    }
    uint32_t sum;
    if (entry->bytes - at <= sizeof sum) return false;
    memcpy(&sum, entry->data + entry->bytes - sizeof sum, sizeof sum);
    entry->bytes -= at + sizeof sum;
    memmove(entry->data, entry->data + at, entry->bytes);
    return sum == checksum(entry->data, entry->bytes);
}

bool wk_recall_binary(const wk_gpu *gpu, const char *source, wk_binary *binary) {
    struct iovec key[KEY_PARTS];
    char path[PATH_MAX];
    *binary = (wk_binary){0};
    bool found = locate(gpu, source, key, path) && read_entry(path, binary) && unwrap(binary, key);
    if (!found) free(binary->data);
    return found;
}

/* Makes its folder too. Passing the limit on file size would raise SIGXFSZ. */
static void replace_file(const char *path, const struct iovec *parts, int count) {
    size_t bytes = 0;
    for (int i = 0; i < count; i++) bytes += parts[i].iov_len;
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && bytes > limit.rlim_cur) return;

    char temporary[PATH_MAX];
    snprintf(temporary, sizeof temporary, "%.*s", (int)(strrchr(path, '/') - path), path);
    if (!wk_make_folder(temporary)) return;
    if (snprintf(temporary, sizeof temporary, "%s.XXXXXX", path) >= PATH_MAX) return;
    int fd = mkostemp(temporary, O_CLOEXEC);
    if (fd < 0) return;
    bool written = writev(fd, parts, count) == (ssize_t)bytes;
    if (close(fd) != 0 || !written || rename(temporary, path) != 0) unlink(temporary);
}

void wk_keep_binary(const wk_gpu *gpu, const char *source, const wk_binary *binary) {
    uint32_t sum = checksum(binary->data, binary->bytes);
    struct iovec parts[] = {[KEY_PARTS] = {binary->data, binary->bytes}, {&sum, sizeof sum}};
    char path[PATH_MAX];
    if (locate(gpu, source, parts, path)) replace_file(path, parts, WK_COUNT(parts));
}

void wk_dump_source(const char *source) {
    const char *folder = getenv("WICK_DUMP_KERNELS");
    if (!folder || !*folder) return;
    char path[PATH_MAX];
    int length = snprintf(path, sizeof path, "%s/%016" PRIx64 ".cl", folder,
                          wk_hash(0, source, strlen(source)));
    if (length < PATH_MAX && access(path, F_OK) != 0)
        replace_file(path, &(struct iovec){(void *)source, strlen(source)}, 1);
}
