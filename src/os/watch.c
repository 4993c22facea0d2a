/* Hearing of writes to a file, through inotify and leases. */
#include "io/file/watch.h"

#include "base/error.h"
#include "base/map.h"
#include "io/file/descriptor.h"

#include <wick/io.h>

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/inotify.h>
#include <unistd.h>

typedef struct wk_watched {
    int id; /* inotify's, which is one for all who watch the same file */
    int users;
    uint64_t writes;
} wk_watched;

static struct {
    pthread_mutex_t lock;
    int queue;    /* opened at first use */
    wk_map files; /* by id */
    bool stopped;
    uint64_t gaps; /* times that events were lost */
} all = {PTHREAD_MUTEX_INITIALIZER, -1};

static void lock(void) { pthread_mutex_lock(&all.lock); }
static void unlock(void) { pthread_mutex_unlock(&all.lock); }

/* The two would take each other's events, so the child does without. */
static void after_fork_in_child(void) {
    if (all.queue >= 0) {
        close(all.queue);
        all.queue = -1;
        all.stopped = true;
        all.gaps++;
    }
    unlock();
}

__attribute__((constructor)) static void prepare_for_forks(void) {
    pthread_atfork(lock, unlock, after_fork_in_child);
}

void wick_stop_watching_files(void) {
    lock();
    all.stopped = true;
    unlock();
}

/* Nothing is heard of what another machine writes. */
static bool is_local(int fd) {
    wk_medium medium = wk_medium_of(fd);
    return medium == WK_ON_LOCAL_DISK || medium == WK_IN_RAM;
}

/* The next three need the lock. */

static wk_watched *find(int id) {
    const wk_map_value *found = wk_map_find(&all.files, &id, sizeof id);
    return found ? found->pointer : NULL;
}

/* An event for a file has no name after it. */
static void read_events(void) {
    struct inotify_event events[64];
    for (ssize_t size; (size = read(all.queue, events, sizeof events)) > 0;) {
        for (size_t i = 0; i < (size_t)size / sizeof *events; i++) {
            wk_watched *file = find(events[i].wd);
            if (file && events[i].mask & (IN_MODIFY | IN_CLOSE_WRITE)) file->writes++;
            if (events[i].mask & IN_Q_OVERFLOW) all.gaps++;
        }
    }
}

static wk_watched *watch_file(int fd) {
    if (all.queue < 0) all.queue = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    int id = inotify_add_watch(all.queue, wk_path_to(fd).chars, IN_MODIFY | IN_CLOSE_WRITE);
    wk_watched *file = find(id);
    if (file || id < 0) return file;
    file = malloc(sizeof *file);
    if (file) *file = (wk_watched){id};
    wk_earlier_error earlier;
    wk_save_error(&earlier);
    wk_map_value *place = file ? wk_map_add(&all.files, &id, sizeof id) : NULL;
    if (place) return place->pointer = file;
    wk_restore_error(&earlier);
    inotify_rm_watch(all.queue, id);
    free(file);
    return NULL;
}

wk_watch wk_watch_begin(int fd) {
    lock();
    wk_watch watch = {!all.stopped && is_local(fd) ? watch_file(fd) : NULL};
    if (watch.file) {
        watch.file->users++;
        read_events();
        watch.writes = watch.file->writes;
        watch.gaps = all.gaps;
    }
    unlock();
    return watch;
}

void wk_watch_end(wk_watch watch) {
    if (!watch.file) return;
    lock();
    if (--watch.file->users == 0) {
        inotify_rm_watch(all.queue, watch.file->id);
        wk_map_remove(&all.files, &watch.file->id, sizeof watch.file->id);
        free(watch.file);
        read_events(); /* the removal is one, and thousands would fill the queue */
    }
    unlock();
}

wk_heard wk_watch_listen(wk_watch watch) {
    if (!watch.file) return WK_COULD_NOT_HEAR;
    lock();
    read_events();
    wk_heard heard = watch.file->writes != watch.writes ? WK_HEARD_WRITE
                     : all.gaps != watch.gaps           ? WK_COULD_NOT_HEAR
                                                        : WK_HEARD_NOTHING;
    unlock();
    return heard;
}

/* The kernel refuses a read lease on a file that is open for writing. Should somebody open it in
 * the instant that the lease is held, the signal is one ignored by default. Ending a lease resets
 * that choice, hence the lock. */
bool wk_has_writer(int fd) {
    lock();
    bool leased = fcntl(fd, F_SETSIG, SIGURG) == 0 && fcntl(fd, F_SETLEASE, F_RDLCK) == 0;
    bool has_writer = !leased && errno == EAGAIN;
    if (leased) (void)fcntl(fd, F_SETLEASE, F_UNLCK);
    unlock();
    return has_writer;
}
