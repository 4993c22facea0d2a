/* Scans, diff and the median stop when asked or refused memory, and leave nothing behind. */
#include <wick/wick.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

typedef struct job {
    const char *op;
    int64_t rows, columns, dim;
} job;

/* One for each way in which the work is shared out. */
static const job jobs[] = {
    {"cumsum", 1, 600000, 1}, {"cumsum", 600, 1000, 1}, {"cumprod", 20000, 30, 0},
    {"median", 1, 600000, 1}, {"median", 600, 1000, 0}, {"median", 200000, 3, 0},
    {"median", 200000, 3, 1}, {"diff", 600, 1000, 0},
};

static wick_list *run(job j, wick_tensor *input) {
    const wick_arg args[] = {
        {NULL, WICK_TENSOR(input)}, {"dim", WICK_INT(j.dim)}, {"dtype", WICK_DTYPE(WICK_FLOAT64)}};
    return wick_call(wick_op_find(j.op), args, 3);
}

static bool count_down(void *calls_left, int64_t done, int64_t total) {
    (void)done, (void)total;
    return (*(int *)calls_left)-- > 0;
}

static void cancelling_at_any_point_frees_everything(void **state) {
    (void)state;
    assert_int_equal(wick_set_threads(1), WICK_OK);
    for (size_t i = 0; i < sizeof jobs / sizeof *jobs; i++) {
        wick_tensor *input = wick_rand(WICK_INTS(jobs[i].rows, jobs[i].columns), NULL);
        size_t used = wick_memory_used();
        wick_list *results = NULL;
        int cancelled = 0;
        for (;;) {
            int calls_left = cancelled;
            wick_set_progress(count_down, &calls_left);
            results = run(jobs[i], input);
            wick_set_progress(NULL, NULL);
            if (results) break;
            assert_int_equal(wick_error_code(), WICK_ERROR_CANCELLED);
            assert_int_equal(wick_memory_used(), used);
            cancelled++;
        }
        assert_true(cancelled > 2);
        wick_list_free(results);
        wick_release(input);
    }
}

static void a_refused_allocation_frees_everything(void **state) {
    (void)state;
    for (size_t i = 0; i < sizeof jobs / sizeof *jobs; i++) {
        wick_tensor *input = wick_rand(WICK_INTS(jobs[i].rows, jobs[i].columns), NULL);
        size_t used = wick_memory_used();
        wick_list *results = NULL;
        for (size_t spare = 1;; spare += 1 << 16) {
            wick_set_memory_budget(used + spare);
            results = run(jobs[i], input);
            wick_set_memory_budget(0);
            assert_true(!results || spare > 1);
            if (results) break;
            assert_int_equal(wick_error_code(), WICK_ERROR_MEMORY);
            assert_int_equal(wick_memory_used(), used);
        }
        wick_list_free(results);
        wick_release(input);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cancelling_at_any_point_frees_everything),
        cmocka_unit_test(a_refused_allocation_frees_everything),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
