#include "sandbox.h"

#include "../harness.h"
#include "confine.h"

#include <fcntl.h>
#include <ftw.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

void __sanitizer_symbolize_pc(void *address, const char *format, char *out, size_t size);

enum { BUDGET = 4 << 20, LARGEST_FILE = 64 << 20, WATCHED_DESCRIPTORS = 64, WALK_DESCRIPTORS = 8 };

static struct {
    char path[sizeof "scratch-XXXXXX"];
    int home, folder;       /* libFuzzer's current folder, and the work's */
    pthread_barrier_t turn; /* passed before and after each piece of work */
    void (*work)(void *context);
    void *context;
} box = {"scratch-XXXXXX"};

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
    (void)status, (void)type;
    return place->level > 0 ? remove(path) : 0;
}

static void empty(const char *folder) {
    demand(nftw(folder, remove_entry, WALK_DESCRIPTORS, FTW_DEPTH | FTW_PHYS) == 0,
           "the scratch folder is emptied");
}

static void remove_scratch(void) {
    if (fchdir(box.home) != 0) return;
    empty(box.path);
    rmdir(box.path);
}

/* Also loads LAPACK and starts the symbolizer, which the confined thread could not do. */
static void write_files(void) {
    static const char *const names[] = {"x.npy", "y.npy", "x.csv", "x.json", "x.safetensors"};
    wick_tensor *x = wick_from_data((const float[]){2, 1, 1, 3}, WICK_FLOAT32, WICK_INTS(2, 2));
    for (size_t i = 0; i < WK_COUNT(names); i++)
        demand(wick_save(x, names[i], NULL) == WICK_OK, "the files are written");
    wick_release(wick_inverse(x, NULL));
    wick_release(x);
    char unused[1];
    __sanitizer_symbolize_pc(__builtin_return_address(0), "%f", unused, sizeof unused);
}

static void *serve(void *unused) {
    confine_thread("..", ".");
    for (;;) {
        pthread_barrier_wait(&box.turn);
        box.work(box.context);
        pthread_barrier_wait(&box.turn);
    }
    return unused;
}

static void set_limits(void) {
    wick_set_memory_budget(BUDGET);
    demand(setenv("WICK_THREADS", "1", true) == 0 && setenv("WICK_SOCKET", "socket", true) == 0 &&
               setenv("WICK_CACHE_DIR", "none", true) == 0 && signal(SIGXFSZ, SIG_IGN) != SIG_ERR &&
               setrlimit(RLIMIT_FSIZE, &(struct rlimit){LARGEST_FILE, LARGEST_FILE}) == 0,
           "the limits are set");
}

static void set_up(void) {
    set_limits();
    box.home = open(".", O_RDONLY | O_DIRECTORY);
    demand(box.home >= 0 && mkdtemp(box.path) && atexit(remove_scratch) == 0 &&
               chdir(box.path) == 0 && mkdir("work", 0700) == 0,
           "the scratch folder is made");
    write_files();
    box.folder = open("work", O_RDONLY | O_DIRECTORY);
    pthread_t thread;
    demand(fchdir(box.folder) == 0 && pthread_barrier_init(&box.turn, NULL, 2) == 0 &&
               pthread_create(&thread, NULL, serve, NULL) == 0,
           "the thread starts");
}

static int count_closed_descriptors(void) {
    struct pollfd all[WATCHED_DESCRIPTORS];
    for (int fd = 0; fd < WATCHED_DESCRIPTORS; fd++) all[fd] = (struct pollfd){fd};
    while (poll(all, WATCHED_DESCRIPTORS, 0) < 0) {
    }
    int count = 0;
    for (int fd = 0; fd < WATCHED_DESCRIPTORS; fd++) count += all[fd].revents == POLLNVAL;
    return count;
}

void sandbox_run(void (*work)(void *context), void *context) {
    if (!box.work) set_up();
    box.work = work;
    box.context = context;
    int closed = count_closed_descriptors();
    demand(fchdir(box.folder) == 0, "the scratch folder is there");
    pthread_barrier_wait(&box.turn);
    pthread_barrier_wait(&box.turn);
    demand(count_closed_descriptors() >= closed, "no descriptor is left open");
    demand(wick_memory_used() == 0, "no memory is left in the budget");
    empty(".");
    demand(fchdir(box.home) == 0, "the fuzzer's folder is there");
}
