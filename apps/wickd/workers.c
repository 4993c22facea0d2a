/* A pool of accepting threads that grows with the load, and admits or turns away callers. */
#include "wickd/workers.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <sys/eventfd.h>
#include <sys/queue.h>
#include <sys/socket.h>
#include <unistd.h>

#include "daemon/launch.h"
#include "wickd/session.h"

enum { MAX_WAITING = 8, STACK_BYTES = 8 << 20, FINISH_SECONDS = 2, BACK_OFF_MILLISECONDS = 20 };
enum { SPARE_DESCRIPTORS = 128 };

typedef struct connection {
    wire link;
    LIST_ENTRY(connection) peers;
} connection;

static struct {
    daemon_state *daemon;
    int alarm;
    int first_spare;      /* descriptors from here on are for opening files, and for saying no */
    pthread_mutex_t lock; /* over the rest */
    pthread_cond_t thread_ended;
    int threads, waiting;
    LIST_HEAD(, connection) running;
    bool retired;
} pool = {.lock = PTHREAD_MUTEX_INITIALIZER, .thread_ended = PTHREAD_COND_INITIALIZER};

static bool is_empty(void) {
    return LIST_EMPTY(&pool.running) && registry_count(pool.daemon->handles) == 0;
}

/* Answers a greeting. A command that is admitted is listed as running. */
static greeting_verdict admit(connection *caller, const greeting *theirs) {
    greeting ours = wire_greeting(0);
    bool compatible = theirs->protocol == ours.protocol;
    pthread_mutex_lock(&pool.lock);
    bool outdated = !compatible || theirs->release > ours.release;
    if (theirs->word == INTENT_STOP || (outdated && is_empty())) {
        pool.retired = true;
        eventfd_write(pool.alarm, 1);
    }
    greeting_verdict verdict = pool.retired ? VERDICT_LEAVING
                               : compatible ? VERDICT_SERVING
                                            : VERDICT_INCOMPATIBLE;
    if (verdict == VERDICT_SERVING) LIST_INSERT_HEAD(&pool.running, caller, peers);
    pthread_mutex_unlock(&pool.lock);
    return verdict;
}

static void serve(int socket, const char *lacking) {
    connection caller;
    wire_open(&caller.link, socket);
    greeting theirs;
    greeting_verdict verdict = VERDICT_INCOMPATIBLE;
    if (endpoint_peer_is_us(socket) && wire_receive_greeting(&caller.link, &theirs)) {
        verdict = admit(&caller, &theirs);
        wire_send_greeting(&caller.link, verdict);
        if (verdict == VERDICT_SERVING) {
            session_serve(&caller.link, pool.daemon, lacking);
            pthread_mutex_lock(&pool.lock);
            LIST_REMOVE(&caller, peers);
            pthread_mutex_unlock(&pool.lock);
        }
        wire_flush(&caller.link);
    }
    wire_close(&caller.link);
    /* Those who were told that we are leaving learn from the end of the connection that we left. */
    if (verdict != VERDICT_LEAVING) close(socket);
}

static void *work(void *unused);

/* Under the lock. */
static bool add_thread(void) {
    pthread_attr_t settings;
    pthread_attr_init(&settings);
    pthread_attr_setdetachstate(&settings, PTHREAD_CREATE_DETACHED);
    pthread_attr_setstacksize(&settings, STACK_BYTES);
    pthread_t thread;
    bool added = pthread_create(&thread, &settings, work, NULL) == 0;
    pthread_attr_destroy(&settings);
    pool.threads += added;
    pool.waiting += added;
    return added;
}

/* Descriptors are given lowest first, but accept picks its own before it waits. */
static bool keep_off_spares(int *socket) {
    if (*socket < pool.first_spare) return true;
    int lowest = fcntl(*socket, F_DUPFD_CLOEXEC, 0);
    if (lowest < 0) return false;
    close(*socket);
    *socket = lowest;
    return lowest < pool.first_spare;
}

/* A command that took the last descriptor or thread might wait, through a pipe, for one that could
 * then never be heard. */
static void *work(void *unused) {
    for (bool wanted = true; wanted;) {
        int socket = accept4(LISTENER_FD, NULL, NULL, SOCK_CLOEXEC);
        bool shut_down = socket < 0 && errno == EINVAL;
        if (socket >= 0) {
            pthread_mutex_lock(&pool.lock);
            bool has_relief = --pool.waiting > 0 || add_thread();
            pthread_mutex_unlock(&pool.lock);
            const char *lacking = !keep_off_spares(&socket) ? "descriptor (ulimit -Hn)"
                                  : !has_relief             ? "thread"
                                                            : NULL;
            serve(socket, lacking);
        } else if (!shut_down) {
            poll(NULL, 0, BACK_OFF_MILLISECONDS); /* out of descriptors, until somebody is done */
        }
        pthread_mutex_lock(&pool.lock);
        pool.waiting += socket >= 0;
        wanted = pool.waiting <= MAX_WAITING && !(pool.retired && shut_down);
        if (!wanted) {
            pool.waiting--;
            pool.threads--;
            pthread_cond_signal(&pool.thread_ended);
        }
        pthread_mutex_unlock(&pool.lock);
    }
    return unused;
}

bool workers_start(daemon_state *daemon, int alarm) {
    pthread_mutex_lock(&pool.lock);
    pool.daemon = daemon;
    pool.alarm = alarm;
    long limit = sysconf(_SC_OPEN_MAX);
    pool.first_spare =
        (int)(limit - (limit / 4 < SPARE_DESCRIPTORS ? limit / 4 : SPARE_DESCRIPTORS));
    bool started = add_thread();
    pthread_mutex_unlock(&pool.lock);
    return started;
}

bool workers_are_idle(void) {
    pthread_mutex_lock(&pool.lock);
    bool idle = LIST_EMPTY(&pool.running);
    pthread_mutex_unlock(&pool.lock);
    return idle;
}

bool workers_retire(bool only_if_idle) {
    pthread_mutex_lock(&pool.lock);
    if (!only_if_idle || (LIST_EMPTY(&pool.running) && daemon_remaining(pool.daemon) <= 0))
        pool.retired = true;
    bool retired = pool.retired;
    pthread_mutex_unlock(&pool.lock);
    return retired;
}

bool workers_finish(void) {
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += FINISH_SECONDS;
    pthread_mutex_lock(&pool.lock);
    for (connection *each = LIST_FIRST(&pool.running); each; each = LIST_NEXT(each, peers))
        shutdown(each->link.socket, SHUT_RDWR);
    while (pool.threads > 0 &&
           pthread_cond_timedwait(&pool.thread_ended, &pool.lock, &deadline) == 0) {
    }
    bool finished = pool.threads == 0;
    pthread_mutex_unlock(&pool.lock);
    return finished;
}
