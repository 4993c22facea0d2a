#include "ops/linalg/blas.h"

#include "base/common.h"

#include <cblas.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <string.h>

enum { GET_THREADS = WK_BLAS_PRODUCTS, SET_THREADS, GET_CONFIG, GET_PARALLEL, FUNCTION_COUNT };

static const char *const blas_names[FUNCTION_COUNT] = {
    [WK_SGEMM] = "cblas_sgemm",
    [WK_DGEMM] = "cblas_dgemm",
    [WK_SGEMV] = "cblas_sgemv",
    [WK_DGEMV] = "cblas_dgemv",
    [GET_THREADS] = "openblas_get_num_threads",
    [SET_THREADS] = "openblas_set_num_threads",
    [GET_CONFIG] = "openblas_get_config",
    [GET_PARALLEL] = "openblas_get_parallel",
};

/* In place of GET_THREADS and SET_THREADS. They are found in the runtime that OpenBLAS links. */
static const char *const openmp_names[] = {"omp_get_max_threads", "omp_set_num_threads"};

static struct {
    pthread_mutex_t lock;
    bool loaded;
    int holds;
    int host_threads; /* the setting that the first hold found */
    sem_t seats;
    bool openmp; /* such a build takes its thread count from OpenMP, which has one a thread */
    wk_any_fn *functions[FUNCTION_COUNT];
} blas = {.lock = PTHREAD_MUTEX_INITIALIZER};

static _Thread_local int own_omp_threads; /* the setting that wk_blas_enter found */

/* A build has two buffers for each of its MAX_THREADS, and prints when they run out. One that
 * names no such number is not safe on two threads. */
static unsigned seat_count(void) {
    static const char key[] = "MAX_THREADS=";
    const char *config = ((__typeof__(openblas_get_config) *)blas.functions[GET_CONFIG])();
    const char *found = strstr(config, key);
    return found ? (unsigned)wk_max(strtol(found + strlen(key), NULL, 10), 1) : 1;
}

static bool load_from_openblas(const char *const *names, int first, int count) {
    return wk_load_functions("libopenblas.so.0", "libopenblas0", names, blas.functions + first,
                             count);
}

static bool load(void) {
    if (!load_from_openblas(blas_names, 0, FUNCTION_COUNT)) return false;
    blas.openmp =
        ((__typeof__(openblas_get_parallel) *)blas.functions[GET_PARALLEL])() == OPENBLAS_OPENMP;
    if (blas.openmp && !load_from_openblas(openmp_names, GET_THREADS, 2)) return false;
    sem_init(&blas.seats, 0, seat_count());
    blas.loaded = true;
    return true;
}

/* Gives the count that it replaces. */
static int set_threads(int count) {
    int before = ((__typeof__(openblas_get_num_threads) *)blas.functions[GET_THREADS])();
    if (before != count)
        ((__typeof__(openblas_set_num_threads) *)blas.functions[SET_THREADS])(count);
    return before;
}

bool wk_blas_hold(void) {
    pthread_mutex_lock(&blas.lock);
    bool loaded = blas.loaded || load();
    if (loaded && blas.holds++ == 0 && !blas.openmp) blas.host_threads = set_threads(1);
    pthread_mutex_unlock(&blas.lock);
    return loaded;
}

void wk_blas_release(void) {
    pthread_mutex_lock(&blas.lock);
    if (--blas.holds == 0 && !blas.openmp) set_threads(blas.host_threads);
    pthread_mutex_unlock(&blas.lock);
}

void wk_blas_enter(void) {
    while (sem_wait(&blas.seats) != 0) { /* interrupted by a signal */
    }
    if (blas.openmp) own_omp_threads = set_threads(1);
}

void wk_blas_leave(void) {
    if (blas.openmp) set_threads(own_omp_threads);
    sem_post(&blas.seats);
}

wk_any_fn *wk_blas_function(int which) { return blas.functions[which]; }
