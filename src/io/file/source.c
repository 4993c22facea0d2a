#include "io/file/source.h"

#include "base/common.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "io/file/mapping.h"
#include "io/report.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    SMALLEST_MAPPED = 4 << 20,
    FIRST_CAPACITY = 64 << 10, /* for a pipe; it doubles from there */
    LARGEST_READ = 8 << 20,    /* so that a long read can be cancelled */
    CANCEL_CHECK_MS = 100,
};

/* Waits in steps, since a silent pipe must not outlast a cancelled call. Gives -1 on failure. */
static ssize_t read_some(int fd, char *into, size_t room, size_t done, size_t total) {
    while (wk_checkpoint((int64_t)done, (int64_t)total)) {
        if (poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, CANCEL_CHECK_MS) == 0) continue;
        ssize_t count = read(fd, into, room < LARGEST_READ ? room : LARGEST_READ);
        if (count >= 0) return count;
        if (errno != EINTR && errno != EAGAIN) {
            wk_fail_errno("read");
            break;
        }
    }
    return -1;
}

static bool grow(wk_source *source, size_t capacity) {
    wk_storage *larger = wk_storage_new(capacity);
    if (!larger) return false;
    if (source->size) memcpy(larger->data, source->data, source->size);
    return wk_source_replace(source, larger, source->size);
}

/* Until the storage is full or the input ends. */
static bool fill(wk_source *source, int fd) {
    size_t capacity = source->storage->bytes;
    for (ssize_t count = 1; count > 0 && source->size < capacity; source->size += (size_t)count) {
        count = read_some(fd, source->storage->data + source->size, capacity - source->size,
                          source->size, capacity);
        if (count < 0) return false;
    }
    return true;
}

static bool read_to_end(wk_source *source, int fd, size_t expected, const char *name,
                        const wick_load_opts *opts) {
    /* The spare byte lets the end be seen without growing. */
    if (!grow(source, expected ? expected + 1 : FIRST_CAPACITY) || !fill(source, fd)) return false;
    if (!expected && source->size == FIRST_CAPACITY &&
        !wk_check_start(source->data, source->size, name, opts))
        return false;
    while (source->size == source->storage->bytes) {
        if (!grow(source, 2 * source->size) || !fill(source, fd)) return false;
    }
    return true;
}

/* Gives NULL, leaving no new error, where a file is better read or cannot be mapped. */
static wk_storage *try_to_map(int fd, const struct stat *status, size_t size) {
    if (size < SMALLEST_MAPPED || !wk_can_watch(fd, status)) return NULL;
    wk_earlier_error earlier;
    wk_save_error(&earlier);
    wk_storage *mapping = wk_map(fd, status);
    if (!mapping) wk_restore_error(&earlier);
    return mapping;
}

static bool open_regular(wk_source *source, int fd, const struct stat *status, const char *name,
                         const wick_load_opts *opts) {
    bool shard = opts->cat.kind && !opts->copy && name;
    off_t position = wk_min(wk_max(lseek(fd, 0, SEEK_CUR), 0), status->st_size);
    size_t size = (size_t)(status->st_size - position);
    /* A file with no links may be memory, which mapped would escape the budget. */
    bool must_map = shard && size > 0 && status->st_nlink > 0 && wk_can_watch(fd, status);
    wk_storage *mapping = must_map ? wk_map(fd, status)
                          : shard  ? NULL
                                   : try_to_map(fd, status, size);
    if (!mapping)
        return !must_map && read_to_end(source, fd, size, name, opts) &&
               wk_check_unchanged(fd, status);
    (void)lseek(fd, status->st_size, SEEK_SET);
    *source = (wk_source){mapping->data + position, size, mapping};
    return true;
}

bool wk_source_open(wk_source *source, int fd, const char *name, const wick_load_opts *opts) {
    *source = (wk_source){0};
    struct stat status;
    if (fstat(fd, &status) != 0) return wk_fail_errno("read");
    if (S_ISDIR(status.st_mode)) return wk_fail(WICK_ERROR_IO, "it is a directory, not a file");
    bool ok = S_ISREG(status.st_mode) ? open_regular(source, fd, &status, name, opts)
                                      : read_to_end(source, fd, 0, name, opts);
    if (!ok) wk_source_close(source);
    return ok;
}

void wk_source_close(wk_source *source) {
    wk_storage_release(source->storage);
    *source = (wk_source){0};
}

bool wk_source_replace(wk_source *source, wk_storage *decoded, size_t size) {
    bool intact = wk_source_verify(source);
    wk_source_close(source);
    *source = (wk_source){decoded->data, size, decoded};
    return intact;
}

typedef struct part {
    wk_storage storage;
    wk_storage *whole;
} part;

static void destroy_part(wk_storage *storage) {
    wk_storage_release(((part *)storage)->whole);
    free(storage);
}

static bool verify_part(wk_storage *storage) { return wk_storage_verify(((part *)storage)->whole); }

static void drop_part_pages(wk_storage *storage, size_t offset, size_t bytes) {
    wk_storage *whole = ((part *)storage)->whole;
    whole->class->drop_pages(whole, (size_t)(storage->data - whole->data) + offset, bytes);
}

static void touch_part(wk_storage *storage) { wk_storage_touch(((part *)storage)->whole); }

static bool part_is_moved_out(const wk_storage *storage) {
    const wk_storage *whole = ((const part *)storage)->whole;
    return whole->class->is_moved_out && whole->class->is_moved_out(whole);
}

wk_storage *wk_source_share(const wk_source *source, size_t offset, size_t bytes) {
    static const wk_storage_class of_memory = {
        destroy_part, .read_only = true, .is_moved_out = part_is_moved_out, .touch = touch_part};
    static const wk_storage_class of_file = {destroy_part, verify_part, .read_only = true,
                                             .drop_pages = drop_part_pages};
    part *shared = wk_malloc(sizeof *shared);
    if (!shared) return NULL;
    shared->whole = wk_storage_retain(source->storage);
    wk_storage_init(&shared->storage, shared->whole->class->verify ? &of_file : &of_memory,
                    (char *)source->data + offset, bytes);
    return &shared->storage;
}

bool wk_source_keep(wk_source *kept, const wk_source *source) {
    *kept = *source;
    kept->storage =
        source->storage ? wk_storage_retain(source->storage) : wk_storage_new(source->size);
    if (kept->storage && !source->storage)
        kept->data = memcpy(kept->storage->data, source->data, source->size);
    return kept->storage;
}

static bool fail_cut_short(void) { return wk_fail(WICK_ERROR_FORMAT, "it is cut short"); }

bool wk_read_at(int fd, uint64_t offset, uint64_t count, void *into) {
    for (uint64_t done = 0; done < count;) {
        ssize_t got = pread(fd, (char *)into + done, count - done, (off_t)(offset + done));
        if (got == 0) return fail_cut_short();
        if (got < 0 && errno != EINTR) return wk_fail_errno("read");
        if (got > 0) done += (uint64_t)got;
    }
    return true;
}

bool wk_source_read(const wk_source *source, uint64_t offset, uint64_t count, void *into) {
    if (offset > source->size || count > source->size - offset) return fail_cut_short();
    int fd = source->storage ? wk_mapped_file(source->storage) : -1;
    if (fd >= 0)
        return wk_read_at(fd, (uint64_t)(source->data - source->storage->data) + offset, count,
                          into);
    if (count) memcpy(into, source->data + offset, count);
    return true;
}
