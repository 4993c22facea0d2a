/* Files mapped as storages, and what is done when one changes or is cut. */
#include "io/file/mapping.h"

#include "base/common.h"
#include "base/lock.h"
#include "base/memory.h"
#include "base/pages.h"
#include "base/system.h"
#include "io/file/descriptor.h"
#include "io/file/watch.h"
#include "io/report.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

enum {
    SLOTS_IN_SHELF = 256,
    /* A mapping takes one of each, and the rest of the process must not run out. */
    SPARE_DESCRIPTORS = 1024,
    SPARE_REGIONS = 8192,
    FAULT_AROUND_BYTES = 2 << 20, /* a fault may map all of an aligned window this wide */
};

typedef struct mapping {
    wk_storage storage;
    struct stat status;
    int fd;
    wk_watch watch;
    _Atomic int64_t writerless_at; /* a status-change time at which nobody had it open to write */
    struct mapping *next_free;
    atomic_bool changed;
    /* The range again, for the signal handler. It is valid while `length` is not 0. */
    _Atomic(char *) start;
    atomic_size_t length;
} mapping;

/* Shelves are only ever added, so that the signal handler can search them without the lock. */
typedef struct shelf {
    struct shelf *older;
    mapping slots[SLOTS_IN_SHELF];
} shelf;

static _Atomic(shelf *) newest_shelf;
static mapping *free_slots;
static int64_t slots_in_use;
WK_LOCK(slots)

static bool check_room(int64_t limit, int64_t spare, const char *setting) {
    return slots_in_use < limit - wk_min(limit / 2, spare) ||
           wk_fail(WICK_ERROR_OVERFLOW,
                   "cannot map it: %" PRId64 " files are mapped, and %s of %" PRId64
                   " leaves room for no more",
                   slots_in_use, setting, limit);
}

static bool check_limits(void) {
    struct rlimit files;
    bool is_limited = getrlimit(RLIMIT_NOFILE, &files) == 0 && files.rlim_cur < INT64_MAX;
    return (!is_limited || check_room((int64_t)files.rlim_cur, SPARE_DESCRIPTORS, "ulimit -n")) &&
           check_room(wk_mapping_limit(), SPARE_REGIONS, "vm.max_map_count");
}

static bool add_shelf(void) {
    shelf *added = wk_calloc(1, sizeof *added);
    if (!added) return false;
    for (int i = 1; i < SLOTS_IN_SHELF; i++) added->slots[i - 1].next_free = &added->slots[i];
    free_slots = added->slots;
    added->older = newest_shelf;
    newest_shelf = added;
    return true;
}

static mapping *claim_slot(void) {
    lock_slots();
    mapping *map = check_limits() && (free_slots || add_shelf()) ? free_slots : NULL;
    if (map) {
        free_slots = map->next_free;
        slots_in_use++;
    }
    unlock_slots();
    return map;
}

static void release_slot(mapping *map) {
    if (map->fd >= 0) close(map->fd);
    lock_slots();
    map->next_free = free_slots;
    free_slots = map;
    slots_in_use--;
    unlock_slots();
}

static bool same_time(struct timespec a, struct timespec b) {
    return a.tv_sec == b.tv_sec && a.tv_nsec == b.tv_nsec;
}

static int64_t nanoseconds(struct timespec time) {
    return (int64_t)((uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec);
}

/* A writer can put the modification time back, as `cp -p` does, but not the status-change time.
 * That also moves when the file is moved, linked or given another mode, and only a watch can tell
 * those from a write. Without one, deleting it or replacing it by a rename is still known. */
static bool is_unchanged(mapping *map) {
    struct stat now;
    if (fstat(map->fd, &now) != 0 || now.st_size != map->status.st_size ||
        !same_time(now.st_mtim, map->status.st_mtim))
        return false;
    if (same_time(now.st_ctim, map->status.st_ctim)) return true;
    /* First, for a write through a mapping is heard of only when the writer closes the file. */
    if (map->watch.file && map->writerless_at != nanoseconds(now.st_ctim)) {
        if (wk_has_writer(map->fd)) return false;
        map->writerless_at = nanoseconds(now.st_ctim);
    }
    wk_heard heard = wk_watch_listen(map->watch);
    return heard == WK_COULD_NOT_HEAR ? now.st_nlink == 0 : heard == WK_HEARD_NOTHING;
}

bool wk_check_unchanged(int fd, const struct stat *before) {
    return is_unchanged(&(mapping){.status = *before, .fd = fd}) ||
           wk_fail(WICK_ERROR_IO, "file changed while it was being read");
}

/* By the path that it has now, or the end of a long one. */
static void blame_file(int fd) {
    enum { LONGEST_SHOWN = 300 };
    char path[PATH_MAX] = "";
    ssize_t length = readlink(wk_path_to(fd).chars, path, sizeof path - 1);
    if (length > 0) wk_error_prefix(path + wk_max(length - LONGEST_SHOWN, 0));
}

static bool verify_mapping(wk_storage *storage) {
    mapping *map = (mapping *)storage;
    if (!map->changed && is_unchanged(map)) return true;
    map->changed = true;
    wk_set_error(WICK_ERROR_IO, "file changed since it was loaded; load it again, with the copy "
                                "option to keep a snapshot");
    blame_file(map->fd);
    return false;
}

static void destroy_mapping(wk_storage *storage) {
    mapping *map = (mapping *)storage;
    map->length = 0;
    munmap(storage->data, storage->bytes);
    wk_watch_end(map->watch);
    release_slot(map);
}

/* No page is ever written, so dropping more than was asked for loses nothing. It starts early
 * because reading the range brought back the end of the one before. */
static void drop_mapped_pages(wk_storage *storage, size_t offset, size_t bytes) {
    if (offset >= storage->bytes || bytes == 0) return;
    size_t end = bytes < storage->bytes - offset ? offset + bytes : storage->bytes;
    size_t lead = (uintptr_t)(storage->data + offset) % FAULT_AROUND_BYTES;
    size_t start = lead < offset ? offset - lead : 0;
    wk_drop_pages(storage->data + start, end - start);
}

/* Timestamps move in ticks, so a write in the same tick as the last one would leave no trace. Waits
 * for that tick to end; gives false for a file system that counts whole seconds. */
static bool await_next_tick(struct timespec stamp) {
    enum { MAX_TICK_MS = 12, COARSEST_TICK_SECS = 2 };
    for (int waited_ms = 0; waited_ms < MAX_TICK_MS; waited_ms++) {
        struct timespec now;
        clock_gettime(CLOCK_REALTIME_COARSE, &now);
        if (stamp.tv_nsec == 0) return now.tv_sec - COARSEST_TICK_SECS > stamp.tv_sec;
        if (stamp.tv_sec > now.tv_sec + 1) break; /* another clock's, and no wait would help */
        if (now.tv_sec != stamp.tv_sec ? now.tv_sec > stamp.tv_sec : now.tv_nsec > stamp.tv_nsec)
            break;
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    }
    return true;
}

/* A process with a writable mapping of its own, as numpy.memmap makes, changes bytes without
 * moving a timestamp. */
bool wk_can_watch(int fd, const struct stat *status) {
    return await_next_tick(status->st_ctim) && !wk_has_writer(fd);
}

/* A watch that began after a change would vouch for it. */
static wk_watch watch_since(int fd, const struct stat *status) {
    wk_watch watch = wk_watch_begin(fd);
    struct stat now;
    if (watch.file && fstat(fd, &now) == 0 && same_time(now.st_ctim, status->st_ctim)) return watch;
    wk_watch_end(watch);
    return (wk_watch){0};
}

int wk_mapped_file(const wk_storage *storage) {
    return storage->class->verify == verify_mapping ? ((const mapping *)storage)->fd : -1;
}

wk_storage *wk_map(int fd, const struct stat *status) {
    static const wk_storage_class class = {destroy_mapping, verify_mapping, .read_only = true,
                                           .drop_pages = drop_mapped_pages};
    mapping *map = claim_slot();
    if (!map) return NULL;

    size_t length = (size_t)status->st_size;
    map->fd = fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    char *start = map->fd >= 0 ? mmap(NULL, length, PROT_READ, MAP_PRIVATE, fd, 0) : MAP_FAILED;
    if (start == MAP_FAILED) {
        wk_fail_errno("map it");
        release_slot(map);
        return NULL;
    }
    wk_storage_init(&map->storage, &class, start, length);
    map->status = *status;
    map->watch = watch_since(fd, status);
    map->writerless_at = 0;
    map->changed = false;
    map->start = start;
    map->length = length;
    return &map->storage;
}

static mapping *mapping_at(uintptr_t address) {
    for (shelf *each = newest_shelf; each; each = each->older) {
        for (mapping *map = each->slots; map < each->slots + SLOTS_IN_SHELF; map++) {
            char *start = map->start;
            if (address - (uintptr_t)start < map->length && start == map->start) return map;
        }
    }
    return NULL;
}

/* Puts zeros in place of the mapping that holds `address`, so that the reader can run to its end.
 * Its result is then thrown away, since the storage no longer verifies. */
static bool blank_mapping_at(uintptr_t address) {
    mapping *map = mapping_at(address);
    if (!map) return false;
    map->changed = true;
    return mmap(map->start, map->length, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1,
                0) != MAP_FAILED;
}

static struct sigaction earlier_action;

static void on_bus_error(int number, siginfo_t *info, void *machine_state) {
    int saved_errno = errno;
    bool is_fault = info->si_code > 0; /* and not sent by kill */
    bool cured = is_fault && blank_mapping_at((uintptr_t)info->si_addr);
    errno = saved_errno;
    if (cured || (earlier_action.sa_handler == SIG_IGN && !is_fault)) return;

    if (earlier_action.sa_handler == SIG_DFL || earlier_action.sa_handler == SIG_IGN) {
        (void)signal(number, SIG_DFL);
        (void)raise(number);
    } else if (earlier_action.sa_flags & SA_SIGINFO) {
        earlier_action.sa_sigaction(number, info, machine_state);
    } else {
        earlier_action.sa_handler(number);
    }
}

wick_status wick_guard_mapped_files(void) {
    static bool installed;
    struct sigaction action = {.sa_sigaction = on_bus_error, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigemptyset(&action.sa_mask);

    lock_slots();
    bool ok = installed || sigaction(SIGBUS, &action, &earlier_action) == 0 ||
              wk_fail_errno("handle SIGBUS");
    installed = ok;
    unlock_slots();
    return wk_status(ok);
}
