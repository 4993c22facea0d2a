/* One pool serves the process. A caller that finds it busy works alone until it is free, so no
 * caller ever waits for another. Each worker starts on its own share of the tasks, which keeps its
 * reads sequential and its cache warm from one op to the next, then helps with the others'. */
#include "base/parallel.h"

#include "base/common.h"
#include "base/error.h"
#include "base/system.h"

#include <pthread.h>
#include <sched.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <wick/runtime.h>

/* Waking a sleeper takes tens of microseconds, longer than an op on an array in cache. */
enum { SPIN_NANOSECONDS = 200000 };

typedef struct share {
    alignas(WK_CACHE_LINE) _Atomic int64_t next;
    int64_t end;
} share;

static struct { // NOLINT(clang-analyzer-optin.performance.Padding): it keeps spinners off the lock
    atomic_bool busy; /* its holder owns the loop's fields and `started` */
    int started;
    pthread_mutex_t lock;
    pthread_cond_t wake;
    atomic_int sleepers;

    /* A helper that takes a seat has the seat's number as its worker index. */
    alignas(WK_CACHE_LINE) atomic_int open_seats;
    atomic_int finished_helpers;
    wk_task_fn *run;
    void *context;
    int workers;
    share shares[WICK_MAX_THREADS];
} pool = {.lock = PTHREAD_MUTEX_INITIALIZER, .wake = PTHREAD_COND_INITIALIZER};

static atomic_int default_threads;
static _Thread_local struct {
    int threads;
    wick_progress_fn *progress;
    void *progress_context;
    bool forbids_loops;
} settings;

wick_status wick_set_threads(int count) {
    if (count < 0 || count > WICK_MAX_THREADS) {
        wk_set_error(WICK_ERROR_ARGUMENT, "the thread count must be from 1 to %d, not %d",
                     WICK_MAX_THREADS, count);
        return WICK_ERROR_ARGUMENT;
    }
    settings.threads = count;
    return WICK_OK;
}

int wick_threads(void) {
    int count = settings.threads ? settings.threads : atomic_load(&default_threads);
    if (count == 0) {
        const char *text = getenv("WICK_THREADS");
        long asked = text ? strtol(text, NULL, 10) : 0;
        count = (int)wk_min(asked > 0 ? asked : wk_system_cpus(), WICK_MAX_THREADS);
        atomic_store(&default_threads, count);
    }
    return count;
}

void wick_set_progress(wick_progress_fn *callback, void *context) {
    settings.progress = callback;
    settings.progress_context = context;
}

bool wk_checkpoint(int64_t done, int64_t total) {
    return !settings.progress || settings.progress(settings.progress_context, done, total) ||
           wk_fail(WICK_ERROR_CANCELLED, "cancelled");
}

int wk_workers_for(int64_t tasks) { return tasks > 1 ? (int)wk_min(tasks, wick_threads()) : 1; }

static void relax(void) {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#endif
}

/* Runs one task, if any is left. `visited` counts the shares that this worker has emptied. */
static bool run_next_task(int worker, int *visited) {
    for (; *visited < pool.workers; ++*visited) {
        share *from = &pool.shares[(worker + *visited) % pool.workers];
        int64_t task = atomic_fetch_add_explicit(&from->next, 1, memory_order_relaxed);
        if (task < from->end) {
            pool.run(pool.context, task, worker);
            return true;
        }
    }
    return false;
}

static int wait_for_seat(void) {
    int64_t bedtime = wk_nanoseconds() + SPIN_NANOSECONDS;
    for (unsigned spins = 1;; spins++) {
        int seat = atomic_load_explicit(&pool.open_seats, memory_order_relaxed);
        if (seat > 0 && atomic_compare_exchange_weak(&pool.open_seats, &seat, seat - 1))
            return seat;
        relax();
        if (spins % 64 != 0 || wk_nanoseconds() < bedtime) continue;

        pthread_mutex_lock(&pool.lock);
        atomic_fetch_add(&pool.sleepers, 1);
        if (atomic_load(&pool.open_seats) == 0) pthread_cond_wait(&pool.wake, &pool.lock);
        atomic_fetch_sub(&pool.sleepers, 1);
        pthread_mutex_unlock(&pool.lock);
        bedtime = wk_nanoseconds() + SPIN_NANOSECONDS;
    }
}

static void *helper(void *unused) {
    for (;;) {
        int worker = wait_for_seat();
        for (int visited = 0; run_next_task(worker, &visited);) {
        }
        atomic_fetch_add(&pool.finished_helpers, 1);
    }
    return unused;
}

static void after_fork_in_child(void) {
    pool.busy = false;
    pool.started = 0;
    pool.sleepers = 0;
    pool.open_seats = 0;
    pthread_mutex_init(&pool.lock, NULL);
    pthread_cond_init(&pool.wake, NULL);
}

__attribute__((constructor)) static void prepare_for_forks(void) {
    pthread_atfork(NULL, NULL, after_fork_in_child);
}

/* Helpers that cannot be started are no error: the others take their shares. */
static void open_seats(int seats) {
    while (pool.started < seats && wk_start_thread(helper)) pool.started++;
    atomic_store_explicit(&pool.finished_helpers, 0, memory_order_relaxed);
    atomic_store(&pool.open_seats, seats);
    int awake = pool.started - atomic_load(&pool.sleepers);
    if (awake >= seats) return;
    pthread_mutex_lock(&pool.lock);
    for (int i = awake; i < seats; i++) pthread_cond_signal(&pool.wake);
    pthread_mutex_unlock(&pool.lock);
}

static void close_seats(int seats) {
    int seated = seats - atomic_exchange(&pool.open_seats, 0);
    for (unsigned spins = 1; atomic_load(&pool.finished_helpers) < seated; spins++) {
        relax();
        if (spins % 1024 == 0) sched_yield();
    }
}

static bool run_on_pool(int workers, int64_t first, int64_t tasks, wk_task_fn *run, void *context) {
    pool.run = run;
    pool.context = context;
    pool.workers = workers;
    int64_t each = wk_ceil_div(tasks - first, workers);
    for (int w = 0; w < workers; w++) {
        atomic_store_explicit(&pool.shares[w].next, first + w * each, memory_order_relaxed);
        pool.shares[w].end = wk_min(first + (w + 1) * each, tasks);
    }
    open_seats(workers - 1);

    bool going = true;
    int64_t estimate = first;
    for (int visited = 0; going && run_next_task(0, &visited);) {
        estimate = wk_min(estimate + workers, tasks);
        going = wk_checkpoint(estimate, tasks);
    }
    /* The helpers may have taken every task, and a loop must still ask once. */
    if (estimate == first) going = wk_checkpoint(tasks, tasks);
    for (int w = 0; !going && w < workers; w++) atomic_store(&pool.shares[w].next, tasks);

    close_seats(workers - 1);
    atomic_store_explicit(&pool.busy, false, memory_order_release);
    return going;
}

void wk_forbid_loops(bool forbids) { settings.forbids_loops = forbids; }

bool wk_parallel_on(int workers, int64_t tasks, wk_task_fn *run, void *context) {
    if (settings.forbids_loops) return wk_fail(WICK_ERROR_CANCELLED, "cancelled");
    for (int64_t task = 0; task < tasks; task++) {
        if (workers > 1 && !atomic_exchange_explicit(&pool.busy, true, memory_order_acquire)) {
            return run_on_pool(workers, task, tasks, run, context);
        }
        if (task > 0 && !wk_checkpoint(task, tasks)) return false;
        run(context, task, 0);
    }
    return true;
}

typedef struct ranges {
    int64_t count, grain;
    wk_range_fn *run;
    void *context;
} ranges;

static void run_range(void *context, int64_t task, int worker) {
    (void)worker;
    const ranges *all = context;
    int64_t begin = task * all->grain;
    all->run(all->context, begin, begin + wk_min(all->grain, all->count - begin));
}

bool wk_parallel_for(int64_t count, int64_t grain, wk_range_fn *run, void *context) {
    return wk_parallel(wk_ceil_div(count, grain), run_range, &(ranges){count, grain, run, context});
}
