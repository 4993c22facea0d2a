#include "io/mapping.h"

#include "io/report.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

/* Each keeps a descriptor open, and a process may be allowed only 1024 of those. */
enum { MAX_MAPPINGS = 512 };

typedef struct mapping {
    wk_storage storage;
    struct stat status;
    int fd;
    atomic_bool in_use;
    atomic_bool changed;
    /* The range again, for the signal handler. It is valid while `length` is not 0. */
    _Atomic(char *) start;
    atomic_size_t length;
} mapping;

/* A fixed table, so that the signal handler can search it without a lock. */
static mapping mappings[MAX_MAPPINGS];

static bool same_time(struct timespec a, struct timespec b) {
    return a.tv_sec == b.tv_sec && a.tv_nsec == b.tv_nsec;
}

/* A writer can put the modification time back, as `cp -p` does, but not the status-change time.
 * That also moves when the file is deleted or replaced by a rename, which leaves its bytes alone.
 */
static bool is_unchanged(int fd, const struct stat *before) {
    struct stat now;
    return fstat(fd, &now) == 0 && now.st_size == before->st_size &&
           same_time(now.st_mtim, before->st_mtim) &&
           (same_time(now.st_ctim, before->st_ctim) || now.st_nlink == 0);
}

bool wk_check_unchanged(int fd, const struct stat *before) {
    return is_unchanged(fd, before) ||
           wk_fail(WICK_ERROR_IO, "file changed while it was being read");
}

static bool verify_mapping(wk_storage *storage) {
    mapping *map = (mapping *)storage;
    if (!map->changed && is_unchanged(map->fd, &map->status)) return true;
    map->changed = true;
    return wk_fail(WICK_ERROR_IO, "file changed since it was loaded; load it again, with the copy "
                                  "option to keep a snapshot");
}

static void destroy_mapping(wk_storage *storage) {
    mapping *map = (mapping *)storage;
    map->length = 0;
    munmap(storage->data, storage->bytes);
    close(map->fd);
    map->in_use = false;
}

/* Timestamps move in ticks, so a write in the same tick as the last one would leave no trace. Waits
 * for that tick to end; gives false for a file system that counts whole seconds. */
static bool await_next_tick(struct timespec stamp) {
    enum { MAX_TICK_MS = 12, COARSEST_TICK_SECS = 2 };
    for (int waited_ms = 0; waited_ms < MAX_TICK_MS; waited_ms++) {
        struct timespec now;
        clock_gettime(CLOCK_REALTIME_COARSE, &now);
        if (stamp.tv_nsec == 0) return now.tv_sec - COARSEST_TICK_SECS > stamp.tv_sec;
        if (now.tv_sec != stamp.tv_sec ? now.tv_sec > stamp.tv_sec : now.tv_nsec > stamp.tv_nsec)
            break;
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    }
    return true;
}

/* A process with a writable mapping of its own, as numpy.memmap makes, changes bytes without
 * moving a timestamp. The kernel refuses a read lease on a file that is open for writing. Should
 * somebody open it in the instant that the lease is held, the signal is one ignored by default. */
static bool has_writer(int fd) {
    if (fcntl(fd, F_SETSIG, SIGURG) != 0) return false;
    if (fcntl(fd, F_SETLEASE, F_RDLCK) != 0) return errno == EAGAIN;
    (void)fcntl(fd, F_SETLEASE, F_UNLCK);
    return false;
}

static mapping *claim_slot(void) {
    for (mapping *map = mappings; map < mappings + MAX_MAPPINGS; map++) {
        if (!atomic_exchange(&map->in_use, true)) return map;
    }
    return NULL;
}

wk_storage *wk_try_map(int fd, const struct stat *status) {
    static const wk_storage_class class = {destroy_mapping, verify_mapping, .read_only = true};
    if (!await_next_tick(status->st_ctim) || has_writer(fd)) return NULL;
    mapping *map = claim_slot();
    if (!map) return NULL;

    size_t length = (size_t)status->st_size;
    map->fd = fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    char *start = map->fd < 0 ? MAP_FAILED : mmap(NULL, length, PROT_READ, MAP_PRIVATE, fd, 0);
    if (start == MAP_FAILED) {
        if (map->fd >= 0) close(map->fd);
        map->in_use = false;
        return NULL;
    }
    wk_storage_init(&map->storage, &class, start, length);
    map->status = *status;
    map->changed = false;
    map->start = start;
    map->length = length;
    return &map->storage;
}

/* Puts zeros in place of the mapping that holds `address`, so that the reader can run to its end.
 * Its result is then thrown away, since the storage no longer verifies. */
static bool blank_mapping_at(uintptr_t address) {
    for (mapping *map = mappings; map < mappings + MAX_MAPPINGS; map++) {
        char *start = map->start;
        size_t length = map->length;
        if (address - (uintptr_t)start >= length || start != map->start) continue;
        map->changed = true;
        return mmap(start, length, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) !=
               MAP_FAILED;
    }
    return false;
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
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static bool installed;
    struct sigaction action = {.sa_sigaction = on_bus_error, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigemptyset(&action.sa_mask);

    pthread_mutex_lock(&lock);
    bool ok = installed || sigaction(SIGBUS, &action, &earlier_action) == 0 ||
              wk_fail_errno("handle SIGBUS");
    installed = ok;
    pthread_mutex_unlock(&lock);
    return wk_status(ok);
}
