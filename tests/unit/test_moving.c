/* Moving tensors out to the cache folder. */
#include "support.h"

#include <libgen.h>
#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "tensor/tensor.h"

enum { COUNT = 1 << 15, BYTES = COUNT * sizeof(int64_t) };

static char folder[PATH_MAX];

static wick_tensor *unused_ramp(int64_t first) {
    static int64_t values[COUNT];
    for (int i = 0; i < COUNT; i++) values[i] = first + i;
    return wick_from_data(values, WICK_INT64, WICK_INT(COUNT));
}

static wick_tensor *ramp(int64_t first) {
    wick_tensor *tensor = unused_ramp(first);
    assert_non_null(tensor);
    wick_touch(tensor);
    return tensor;
}

static bool is_ramp(const volatile int64_t *values, int64_t first) {
    for (int i = 0; i < COUNT; i++)
        if (values[i] != first + i) return false;
    return true;
}

static bool has_moved(const wick_tensor *tensor) {
    return tensor->storage->class->is_moved_out(tensor->storage);
}

static void the_least_recently_used_goes_first(void **state) {
    wick_tensor *a = OWN(ramp(1)), *b = OWN(ramp(2)), *c = OWN(ramp(3));
    const int64_t *address = wick_data(b);
    wick_touch(a);
    OWN(ramp(4));
    assert_true(!has_moved(a) && has_moved(b) && !has_moved(c));
    assert_int_equal(wick_memory_moved_out(), BYTES);
    assert_int_equal(wick_memory_used(), 3 * BYTES);
    assert_ptr_equal(wick_data(b), address);
    assert_true(is_ramp(address, 2));
}

static void nothing_moves_in_vain(void **state) {
    wick_tensor *unfinished = OWN(unused_ramp(1)), *writable = OWN(ramp(2));
    OWN(ramp(3));
    int64_t *values = wick_mutable_data(writable);
    wick_touch(writable);
    assert_failure(!wk_tensor_empty(WICK_INT64, (int64_t[]){(int64_t)2 * COUNT}, 1),
                   WICK_ERROR_MEMORY, "do not fit");
    assert_int_equal(wick_memory_moved_out(), 0);
    assert_int_equal(wick_memory_move_out(), WICK_OK);
    assert_int_equal(wick_memory_moved_out(), BYTES);
    assert_true(!has_moved(unfinished) && !has_moved(writable));
    values[0] = 7;
}

static void what_has_moved_is_copied_to_be_written(void **state) {
    wick_tensor *tensor = OWN(ramp(1));
    assert_int_equal(wick_memory_move_out(), WICK_OK);
    int64_t *values = wick_mutable_data(tensor);
    assert_true(is_ramp(values, 1));
    values[0] = 7;
    assert_int_equal(wick_memory_moved_out(), 0);
    assert_true(is_ramp(wick_data(OWN(ramp(2))), 2)); /* so it did not get the file's pages */
}

static bool cancel(void *context, int64_t done, int64_t total) {
    (void)context, (void)done, (void)total;
    return false;
}

/* SIGXFSZ is not caught here. */
static void a_refused_move_loses_nothing(void **state) {
    wick_tensor *a = OWN(ramp(1)), *b = OWN(ramp(2));
    OWN(ramp(3));
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){BYTES - 1, usual.rlim_max});
    bool refused = !unused_ramp(4);
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_failure(refused, WICK_ERROR_MEMORY, "in use, and the cache folder");

    wick_set_progress(cancel, NULL);
    refused = !unused_ramp(4);
    wick_set_progress(NULL, NULL);
    assert_failure(refused, WICK_ERROR_CANCELLED, "cancelled");

    OWN(ramp(4));
    assert_true(has_moved(a) && !has_moved(b));
    assert_true(is_ramp(wick_data(a), 1));
}

typedef struct reader {
    const int64_t *values;
    atomic_bool started, stop;
    bool intact;
} reader;

static void *keep_reading(void *context) {
    reader *self = context;
    do {
        self->intact = is_ramp(self->values, 1);
        self->started = true;
    } while (self->intact && !self->stop);
    return NULL;
}

static void readers_are_not_disturbed(void **state) {
    for (int round = 0; round < 10; round++) {
        reader other = {wick_data(OWN(ramp(1)))};
        pthread_t thread;
        assert_int_equal(pthread_create(&thread, NULL, keep_reading, &other), 0);
        while (!other.started) usleep(100);
        wick_status status = wick_memory_move_out();
        other.stop = true;
        pthread_join(thread, NULL);
        assert_true(status == WICK_OK && other.intact);
    }
    assert_int_equal(wick_memory_moved_out(), 10 * BYTES);
}

static void *move_out(void *unused) {
    wick_memory_move_out();
    return unused;
}

static void a_move_can_meet_a_release_or_a_write(void **state) {
    (void)state;
    for (int round = 0; round < 20; round++) {
        wick_tensor *tensor = ramp(round);
        pthread_t thread;
        assert_int_equal(pthread_create(&thread, NULL, move_out, NULL), 0);
        usleep(20 * round);
        if (round % 2) {
            int64_t *values = wick_mutable_data(tensor);
            assert_true(is_ramp(values, round));
            memset(values, 0, BYTES);
        }
        wick_release(tensor);
        pthread_join(thread, NULL);
        assert_int_equal(wick_memory_moved_out(), 0);
    }
}

int main(int argc, char **argv) {
    /* Beside the program, since the temporary folder may be in RAM. */
    snprintf(folder, sizeof folder, "%s/cache-%d", argc ? dirname(argv[0]) : ".", getpid());
    wick_set_cache_folder(folder);
    wick_set_memory_budget((size_t)3 * BYTES);
    const struct CMUnitTest tests[] = {
        SCOPED_TEST(the_least_recently_used_goes_first),
        SCOPED_TEST(nothing_moves_in_vain),
        SCOPED_TEST(what_has_moved_is_copied_to_be_written),
        SCOPED_TEST(a_refused_move_loses_nothing),
        SCOPED_TEST(readers_are_not_disturbed),
        SCOPED_TEST(a_move_can_meet_a_release_or_a_write),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    return failures || rmdir(folder) != 0; /* which fails if a file was left */
}
