/* The thread pool and the caching allocator. */
#include "support.h"

#include "base/memory.h"
#include "base/parallel.h"

#include <pthread.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TASKS = 1000, CALLERS = 4, THREADS = 5 };

typedef struct tally {
    atomic_int runs[TASKS];
    atomic_int occupied[THREADS];
    atomic_bool shared_a_worker;
} tally;

static void count_task(void *context, int64_t task, int worker) {
    tally *t = context;
    if (t->occupied[worker]++ != 0) t->shared_a_worker = true;
    t->runs[task]++;
    t->occupied[worker]--;
}

static bool each_task_runs_once(void) {
    tally t = {0};
    bool once = wk_parallel_on(THREADS, TASKS, count_task, &t) && !t.shared_a_worker;
    for (int task = 0; task < TASKS; task++) once &= t.runs[task] == 1;
    return once;
}

static void *loop_repeatedly(void *all_well) {
    for (int round = 0; round < 50; round++) {
        if (!each_task_runs_once()) *(atomic_bool *)all_well = false;
    }
    return NULL;
}

static void callers_share_the_pool(void **state) {
    (void)state;
    atomic_bool all_well = true;
    pthread_t callers[CALLERS];
    for (int i = 0; i < CALLERS; i++)
        assert_int_equal(pthread_create(&callers[i], NULL, loop_repeatedly, &all_well), 0);
    for (int i = 0; i < CALLERS; i++) pthread_join(callers[i], NULL);
    assert_true(all_well);
}

static void the_pool_works_after_a_fork(void **state) {
    (void)state;
    assert_true(each_task_runs_once());
    pid_t child = fork();
    if (child == 0) _exit(each_task_runs_once() ? 0 : 1);
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

static bool refuse(void *context, int64_t done, int64_t total) {
    (void)context, (void)done, (void)total;
    return false;
}

static void an_endless_reduction_can_be_cancelled(void **state) {
    wick_tensor *endless = OWN(wick_expand(FLOATS(1), WICK_INT(INT64_C(1) << 55), NULL));
    wick_set_progress(refuse, NULL);
    wick_tensor *sum = OWN(wick_sum(endless, NULL));
    wick_set_progress(NULL, NULL);
    assert_failure(!sum, WICK_ERROR_CANCELLED, "sum: cancelled");
}

static void settings_are_checked(void **state) {
    (void)state;
    assert_failure(wick_set_threads(-1), WICK_ERROR_ARGUMENT, "-1");
    assert_failure(wick_set_isa("mmx"), WICK_ERROR_UNSUPPORTED, "mmx");
    assert_int_equal(wick_set_isa("baseline"), WICK_OK);
    assert_string_equal(wick_isa(), "baseline");
    assert_int_equal(wick_set_isa(NULL), WICK_OK);
}

static void blocks_of_every_class_are_aligned_and_counted(void **state) {
    (void)state;
    for (size_t bytes = 1; bytes < 40 << 20; bytes = bytes * 3 + 1) {
        char *block = wk_block_alloc(bytes);
        assert_non_null(block);
        assert_int_equal((uintptr_t)block % 64, 0);
        assert_int_equal(wick_memory_used(), bytes);
        block[0] = block[bytes - 1] = 1;
        wk_block_free(block, bytes);
    }
    wick_memory_trim();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCOPED_TEST(callers_share_the_pool),
        SCOPED_TEST(the_pool_works_after_a_fork),
        SCOPED_TEST(an_endless_reduction_can_be_cancelled),
        SCOPED_TEST(settings_are_checked),
        SCOPED_TEST(blocks_of_every_class_are_aligned_and_counted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
