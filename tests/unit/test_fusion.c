/* When work is deferred, and what a pending tensor promises. */
#include "support.h"

#include <pthread.h>

enum { COUNT = 1 << 18, BYTES = COUNT * sizeof(float), READERS = 6 };

static wick_tensor *counting(void **state) {
    static float values[COUNT];
    for (int i = 0; i < COUNT; i++) values[i] = (float)(i % 8);
    return OWN(wick_from_data(values, WICK_FLOAT32, WICK_INT(COUNT)));
}

static const double SUM = 28.0 * COUNT / 8, SUM_OF_SQUARES = 140.0 * COUNT / 8;

static bool is_pending(const wick_tensor *tensor) {
    assert_non_null(tensor);
    return wick_residence_of(tensor) == WICK_PENDING;
}

static bool defers(void **state, wick_tensor *input) {
    return is_pending(OWN(wick_square(input, NULL)));
}

static wick_tensor *deferred_square(void **state, wick_tensor *input) {
    wick_scope *fusing = wick_scope_new_fusing();
    wick_tensor *result = OWN(wick_square(input, NULL));
    wick_scope_free(fusing);
    assert_true(is_pending(result));
    return result;
}

static void scopes_nest_and_end_in_any_order(void **state) {
    wick_tensor *x = counting(state);
    assert_false(defers(state, x));
    wick_scope *first = wick_scope_new_fusing();
    wick_scope *second = wick_scope_new_fusing();
    wick_scope_free(wick_scope_new());
    wick_scope_free(wick_scope_new_fusing());
    assert_true(defers(state, x));
    wick_scope_free(first);
    assert_true(defers(state, x));
    wick_scope_free(second);
    assert_false(defers(state, x));
}

static void the_setting_overrules_a_scope(void **state) {
    wick_tensor *x = counting(state);
    wick_scope *fusing = wick_scope_new_fusing();
    assert_int_equal(wick_set_fusion(WICK_BOOL(false)), WICK_OK);
    assert_false(defers(state, x));
    assert_int_equal(wick_set_fusion(WICK_UNSET), WICK_OK);
    assert_true(defers(state, x));
    wick_scope_free(fusing);
    assert_int_equal(wick_set_fusion(WICK_STRING("no")), WICK_ERROR_ARGUMENT);
}

static void *square_on_thread(void *input) { return wick_square(input, NULL); }

static void a_scope_belongs_to_its_thread(void **state) {
    wick_scope *fusing = wick_scope_new_fusing();
    pthread_t thread;
    void *result;
    assert_int_equal(pthread_create(&thread, NULL, square_on_thread, counting(state)), 0);
    pthread_join(thread, &result);
    wick_scope_free(fusing);
    assert_false(is_pending(OWN(result)));
}

static void null_is_refused(void **state) {
    assert_int_equal(wick_residence_of(NULL), WICK_NOWHERE);
    assert_int_not_equal(wick_compute(NULL), WICK_OK);
    assert_int_not_equal(wick_explain(counting(state), NULL, NULL), WICK_OK);
}

static void writable_memory_is_read_at_once(void **state) {
    wick_tensor *x = counting(state);
    float *values = wick_mutable_data(x);
    wick_scope *fusing = wick_scope_new_fusing();
    wick_tensor *squares = OWN(wick_square(x, NULL));
    wick_tensor *mixed = OWN(wick_add(OWN(wick_neg(counting(state), NULL)), x, NULL));
    wick_scope_free(fusing);
    assert_false(is_pending(squares) || is_pending(mixed));
    values[0] = 100;
    ASSERT_VALUES(OWN(wick_sum(squares, NULL)), SUM_OF_SQUARES);
    ASSERT_VALUES(OWN(wick_sum(mixed, NULL)), 0);
}

static void later_writes_do_not_reach_a_pending_tensor(void **state) {
    wick_tensor *x = counting(state);
    wick_tensor *squares = deferred_square(state, x);
    wick_tensor *fourth_powers = deferred_square(state, squares);
    ((float *)wick_mutable_data(x))[0] = 100;
    ASSERT_VALUES(OWN(wick_sum(squares, NULL)), SUM_OF_SQUARES);
    ((float *)wick_mutable_data(squares))[0] = 5;
    ASSERT_VALUES(OWN(wick_sum(squares, NULL)), SUM_OF_SQUARES + 5);
    ASSERT_VALUES(OWN(wick_sum(fourth_powers, NULL)), 4676.0 * COUNT / 8);
    ASSERT_VALUES(OWN(wick_sum(x, NULL)), SUM + 100);
}

static void out_may_be_what_a_pending_operand_reads(void **state) {
    wick_tensor *x = counting(state);
    wick_tensor *squares = deferred_square(state, x);
    assert_non_null(OWN(wick_sub(squares, x, WICK_OPTS(wick_sub_opts, .out = WICK_TENSOR(x)))));
    ASSERT_VALUES(OWN(wick_sum(x, NULL)), SUM_OF_SQUARES - SUM);
    ASSERT_VALUES(OWN(wick_sum(squares, NULL)), SUM_OF_SQUARES);
}

static void out_may_be_pending(void **state) {
    wick_tensor *x = counting(state);
    wick_tensor *squares = deferred_square(state, x);
    wick_value out = WICK_TENSOR(squares);
    assert_non_null(OWN(wick_add(squares, x, WICK_OPTS(wick_add_opts, .out = out))));
    ASSERT_VALUES(OWN(wick_sum(squares, NULL)), SUM_OF_SQUARES + SUM);
}

typedef struct reader {
    pthread_t thread;
    pthread_barrier_t *start;
    wick_tensor *tensor;
    bool computes;
    double sum;
} reader;

static void *read_on_thread(void *context) {
    reader *self = context;
    pthread_barrier_wait(self->start);
    wick_scope *scope = wick_scope_new_fusing();
    if (!self->computes || wick_compute(self->tensor) == WICK_OK) {
        wick_tensor *magnitudes = wick_own(scope, wick_abs(self->tensor, NULL));
        wick_item_float(wick_own(scope, wick_sum(magnitudes, NULL)), &self->sum);
    }
    wick_scope_free(scope);
    return NULL;
}

/* Only the chain holds its input, so computing it frees memory that others may be reading. */
static void threads_read_and_compute_one_tensor(void **state) {
    pthread_barrier_t start;
    pthread_barrier_init(&start, NULL, READERS);
    for (int round = 0; round < 40; round++) {
        void *temporaries = wick_scope_new_fusing();
        wick_tensor *inner = wick_neg(counting(&temporaries), NULL);
        wick_tensor *outer = wick_neg(inner, NULL);
        wick_scope_free(temporaries);
        assert_true(is_pending(inner) && is_pending(outer));
        reader readers[READERS];
        for (int i = 0; i < READERS; i++) {
            readers[i] =
                (reader){.start = &start, .tensor = i % 2 ? inner : outer, .computes = i % 3 == 1};
            assert_int_equal(pthread_create(&readers[i].thread, NULL, read_on_thread, &readers[i]),
                             0);
        }
        for (int i = 0; i < READERS; i++) {
            pthread_join(readers[i].thread, NULL);
            assert_true(readers[i].sum == SUM);
        }
        wick_release(inner);
        wick_release(outer);
    }
    pthread_barrier_destroy(&start);
    (void)state;
}

static wick_tensor *add_repeatedly(void **state, wick_tensor *start, wick_tensor *step, int times) {
    wick_scope *fusing = wick_scope_new_fusing();
    wick_tensor *total = wick_retain(start);
    for (int i = 0; i < times; i++) {
        wick_tensor *next = wick_add(total, step ? step : total, NULL);
        wick_release(total);
        total = next;
        assert_in_range(wick_memory_used(), 0, BYTES);
    }
    wick_scope_free(fusing);
    return OWN(total);
}

static void a_long_chain_stays_small(void **state) {
    ASSERT_VALUES(add_repeatedly(state, FLOATS(0, 1), FLOATS(1, 2), 100000), 100000, 200001);
}

static void a_value_used_twice_is_not_exponential_work(void **state) {
    ASSERT_VALUES(add_repeatedly(state, FLOATS(1, 3), NULL, 100), 0x1p100, 0x3p100);
}

static void a_reduction_needs_no_temporary(void **state) {
    wick_tensor *x = counting(state);
    wick_set_memory_budget(wick_memory_used() + BYTES / 2);
    wick_set_threads(2);
    wick_tensor *squares = deferred_square(state, x);
    wick_tensor *sum = OWN(wick_sum(squares, NULL));
    wick_status computed = wick_compute(squares);
    wick_set_threads(0);
    wick_set_memory_budget(0);
    ASSERT_VALUES(sum, SUM_OF_SQUARES);
    assert_int_equal(computed, WICK_ERROR_MEMORY);
    assert_true(is_pending(squares));
    assert_true(((const float *)wick_data(squares))[3] == 9);
    assert_int_equal(wick_residence_of(squares), WICK_RESIDENT);
}

static void computing_lets_go_of_the_inputs(void **state) {
    void *temporaries = wick_scope_new();
    wick_tensor *squares = deferred_square(state, counting(&temporaries));
    wick_scope_free(temporaries);
    assert_int_equal(wick_compute(squares), WICK_OK);
    assert_in_range(wick_memory_used(), BYTES, BYTES + BYTES / 2);
}

static bool cancel(void *context, int64_t done, int64_t total) {
    (void)context, (void)done, (void)total;
    return false;
}

static void a_cancelled_computation_can_be_repeated(void **state) {
    wick_tensor *squares = deferred_square(state, counting(state));
    wick_set_threads(1); /* a worker could finish it all before this thread is asked */
    wick_set_progress(cancel, NULL);
    wick_status status = wick_compute(squares);
    wick_set_progress(NULL, NULL);
    wick_set_threads(0);
    assert_int_equal(status, WICK_ERROR_CANCELLED);
    assert_true(is_pending(squares));
    assert_int_equal(wick_compute(squares), WICK_OK);
    ASSERT_VALUES(OWN(wick_sum(squares, NULL)), SUM_OF_SQUARES);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCOPED_TEST(scopes_nest_and_end_in_any_order),
        SCOPED_TEST(the_setting_overrules_a_scope),
        SCOPED_TEST(a_scope_belongs_to_its_thread),
        SCOPED_TEST(null_is_refused),
        SCOPED_TEST(writable_memory_is_read_at_once),
        SCOPED_TEST(later_writes_do_not_reach_a_pending_tensor),
        SCOPED_TEST(out_may_be_what_a_pending_operand_reads),
        SCOPED_TEST(out_may_be_pending),
        SCOPED_TEST(threads_read_and_compute_one_tensor),
        SCOPED_TEST(a_long_chain_stays_small),
        SCOPED_TEST(a_value_used_twice_is_not_exponential_work),
        SCOPED_TEST(a_reduction_needs_no_temporary),
        SCOPED_TEST(computing_lets_go_of_the_inputs),
        SCOPED_TEST(a_cancelled_computation_can_be_repeated),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
