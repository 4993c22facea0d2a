/* The floor under an op: the time to read the bytes that it must read and write those that it must
 * write, in vector loops that do nothing else, on threads that are already running. */
#include "clock.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#if defined(__AVX512F__)
enum { VECTOR_BYTES = 64 };
#elif defined(__AVX2__)
enum { VECTOR_BYTES = 32 };
#else
enum { VECTOR_BYTES = 16 };
#endif
enum { UNROLL = 4, MAX_THREADS = 256 };

typedef uint64_t vector __attribute__((vector_size(VECTOR_BYTES)));

typedef struct job {
    const vector *source;
    vector *target;
    size_t reads, writes; /* vectors for each thread */
    atomic_int next_part;
    atomic_int round; /* negative when there are no more */
    atomic_int unfinished;
    atomic_uint_fast64_t checksum; /* keeps the reads from being optimised away */
} job;

static uint64_t read_only(const vector *source, size_t count) {
    vector sums[UNROLL] = {{0}};
    for (size_t i = 0; i + UNROLL <= count; i += UNROLL)
        for (int k = 0; k < UNROLL; k++) sums[k] ^= source[i + k];
    uint64_t checksum = 0;
    for (int k = 0; k < UNROLL; k++)
        for (int lane = 0; lane < VECTOR_BYTES / 8; lane++) checksum ^= sums[k][lane];
    return checksum;
}

/* Values are changed on their way so that the loops do not become memcpy and memset. */
static void run_part(job *work, int part) {
    const vector *source = work->source + part * work->reads;
    vector *target = work->target + part * work->writes;
    const size_t writes = work->writes, both = work->reads < writes ? work->reads : writes;
    for (size_t i = 0; i < both; i++) target[i] = ~source[i];
    for (size_t i = both; i < writes; i++) target[i] = (vector){0} + 0x0123456789abcdef;
    work->checksum ^= read_only(source + both, work->reads - both);
    work->unfinished--;
}

static void *serve(void *context) {
    job *work = context;
    const int part = work->next_part++;
    for (int done = 0;; done++) {
        while (work->round == done) continue;
        if (work->round < 0) return NULL;
        run_part(work, part);
    }
}

static double best_round(job *work, int threads, double duration) {
    double best = INFINITY;
    const double end = seconds_now() + duration;
    for (int round = 1; round <= 3 || seconds_now() < end; round++) {
        const double start = seconds_now();
        work->unfinished = threads;
        work->round = round;
        run_part(work, 0);
        while (work->unfinished) continue;
        const double took = seconds_now() - start;
        if (took < best) best = took;
    }
    return best;
}

/* The best time of the rounds that fit in `duration`, or NaN if the threads do not start. Both
 * buffers are aligned to a cache line. */
__attribute__((visibility("default"))) double floor_seconds(const void *source, size_t read_bytes,
                                                            void *target, size_t write_bytes,
                                                            int threads, double duration) {
    if (threads < 1 || threads > MAX_THREADS) return NAN;
    job work = {source, target, read_bytes / VECTOR_BYTES / threads,
                write_bytes / VECTOR_BYTES / threads, .next_part = 1};
    pthread_t helpers[MAX_THREADS];
    int started = 1;
    while (started < threads && pthread_create(&helpers[started], NULL, serve, &work) == 0)
        started++;
    const double best = started == threads ? best_round(&work, threads, duration) : NAN;
    work.round = -1;
    while (--started > 0) pthread_join(helpers[started], NULL);
    return best;
}
