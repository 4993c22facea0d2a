/* The walk and the lifetimes. Each op's derivative is tested against PyTorch elsewhere. */
#include "support.h"

#include <pthread.h>

static wick_tensor *leaf(wick_tensor *tensor) {
    assert_int_equal(wick_set_requires_grad(tensor, true), WICK_OK);
    return tensor;
}

static void backward(wick_tensor *result) {
    if (wick_backward(result, NULL) != WICK_OK) fail_msg("%s", wick_error_message());
}

static void gradients_add_up_over_uses_and_passes(void **state) {
    wick_tensor *x = leaf(FLOATS(1, 2));
    assert_failure(!wick_grad(x), WICK_ERROR_ARGUMENT, "no gradient yet");
    wick_tensor *square = OWN(wick_mul(x, x, NULL));
    backward(OWN(wick_sum(OWN(wick_mul(square, square, NULL)), NULL)));
    wick_tensor *first = OWN(wick_grad(x));
    backward(OWN(wick_sum(x, NULL)));
    ASSERT_VALUES(first, 4, 32);
    ASSERT_VALUES(OWN(wick_grad(x)), 5, 33);
    assert_int_equal(wick_zero_grad(x), WICK_OK);
    ASSERT_VALUES(OWN(wick_grad(x)), 0, 0);
    assert_failure(!wick_grad(square), WICK_ERROR_ARGUMENT, "only a leaf");
}

static void a_refused_pass_changes_nothing(void **state) {
    wick_tensor *x = leaf(FLOATS(1, 2));
    wick_tensor *square = OWN(wick_mul(x, x, NULL));
    assert_failure(wick_backward(square, NULL), WICK_ERROR_SHAPE, "needs a scalar");
    backward(OWN(wick_sum(square, NULL)));

    wick_tensor *fresh = OWN(wick_sum(x, NULL));
    wick_tensor *both = OWN(wick_add(fresh, OWN(wick_sum(square, NULL)), NULL));
    assert_failure(wick_backward(both, NULL), WICK_ERROR_ARGUMENT, "spent");
    ASSERT_VALUES(OWN(wick_grad(x)), 2, 4);
    backward(fresh);
    ASSERT_VALUES(OWN(wick_grad(x)), 3, 5);
}

static void nothing_is_recorded_when_detached_or_disabled(void **state) {
    wick_tensor *x = leaf(FLOATS(3));
    backward(OWN(wick_mul(x, OWN(wick_detach(x, NULL)), NULL)));
    ASSERT_VALUES(OWN(wick_grad(x)), 3);
    assert_true(wick_set_grad_enabled(false));
    wick_tensor *y = OWN(wick_neg(x, NULL));
    assert_false(wick_set_grad_enabled(true));
    assert_failure(wick_backward(y, NULL), WICK_ERROR_ARGUMENT, "does not require a gradient");
}

static void written_memory_is_saved_as_it_was(void **state) {
    float factor = 5;
    wick_tensor *x = leaf(FLOATS(1));
    wick_tensor *y =
        OWN(wick_mul(x, OWN(wick_wrap(&factor, WICK_FLOAT32, WICK_INTS(1), NULL)), NULL));
    factor = 7;
    backward(y);
    ASSERT_VALUES(OWN(wick_grad(x)), 5);
}

static void a_pass_stops_at_what_was_written(void **state) {
    wick_tensor *x = leaf(FLOATS(1));
    wick_tensor *plain = FLOATS(0);
    OWN(wick_neg(x, WICK_OPTS(wick_neg_opts, .out = WICK_TENSOR(plain))));
    ASSERT_VALUES(plain, -1);
    assert_failure(wick_backward(OWN(wick_add(plain, x, NULL)), NULL), WICK_ERROR_UNSUPPORTED,
                   "a write to out");

    wick_tensor *result = OWN(wick_neg(x, NULL));
    OWN(wick_neg(FLOATS(5), WICK_OPTS(wick_neg_opts, .out = WICK_TENSOR(result))));
    assert_failure(wick_backward(result, NULL), WICK_ERROR_UNSUPPORTED, "a write to out");
}

static wick_tensor *negated_often(wick_tensor *x) {
    wick_tensor *y = wick_retain(x);
    for (int i = 0; i < 100001; i++) {
        wick_tensor *next = wick_neg(y, NULL);
        wick_release(y);
        y = next;
    }
    return y;
}

static void a_deep_graph_is_walked_and_freed(void **state) {
    wick_tensor *x = leaf(FLOATS(1));
    wick_release(negated_often(x));
    backward(OWN(negated_often(x)));
    ASSERT_VALUES(OWN(wick_grad(x)), -1);
}

static void *add_a_hundred(void *x) {
    for (int i = 0; i < 100; i++) {
        wick_tensor *total = wick_sum(x, NULL);
        (void)wick_backward(total, NULL);
        wick_release(total);
    }
    return NULL;
}

static void threads_share_a_leaf(void **state) {
    wick_tensor *x = leaf(FLOATS(1, 2));
    pthread_t threads[4];
    for (int i = 0; i < 4; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, add_a_hundred, x), 0);
    for (int i = 0; i < 4; i++) pthread_join(threads[i], NULL);
    ASSERT_VALUES(OWN(wick_grad(x)), 400, 400);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCOPED_TEST(gradients_add_up_over_uses_and_passes),
        SCOPED_TEST(a_refused_pass_changes_nothing),
        SCOPED_TEST(nothing_is_recorded_when_detached_or_disabled),
        SCOPED_TEST(written_memory_is_saved_as_it_was),
        SCOPED_TEST(a_pass_stops_at_what_was_written),
        SCOPED_TEST(a_deep_graph_is_walked_and_freed),
        SCOPED_TEST(threads_share_a_leaf),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
