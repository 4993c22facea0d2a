/* Threads that share a tensor, a pending chain, a meta tensor, a function, a history and an
 * archive, each of which is freed by whichever thread is last. Meant for ThreadSanitizer too. */
#include "support.h"

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

enum { THREADS = 6, ROUNDS = 10, LENGTH = 100000 };
static const double SUM = (double)LENGTH * (LENGTH - 1) / 2;

typedef struct worker {
    pthread_t thread;
    bool (*work)(const struct worker *self, wick_scope *scope);
    wick_tensor *tensor;     /* its own reference, or NULL */
    wick_function *function; /* likewise */
    const wick_archive *archive;
    int number;
    bool succeeded;
} worker;

static pthread_barrier_t start;

static void *run_worker(void *context) {
    worker *self = context;
    wick_set_threads(1 + self->number % 3);
    wick_scope *scope = self->number % 2 ? wick_scope_new_fusing() : wick_scope_new();
    pthread_barrier_wait(&start);
    self->succeeded = self->work(self, scope);
    wick_release(self->tensor);
    wick_function_release(self->function);
    wick_scope_free(scope);
    return NULL;
}

/* Takes over the model's references, and gives the number of workers that succeeded. */
static int race(worker model) {
    worker workers[THREADS];
    pthread_barrier_init(&start, NULL, THREADS + 1);
    for (int i = 0; i < THREADS; i++) {
        workers[i] = model;
        workers[i].number = i;
        if (model.tensor) wick_retain(model.tensor);
        wick_function_retain(model.function);
        assert_int_equal(pthread_create(&workers[i].thread, NULL, run_worker, &workers[i]), 0);
    }
    wick_release(model.tensor);
    wick_function_release(model.function);
    pthread_barrier_wait(&start);
    int successes = 0;
    for (int i = 0; i < THREADS; i++) {
        pthread_join(workers[i].thread, NULL);
        successes += workers[i].succeeded;
    }
    pthread_barrier_destroy(&start);
    return successes;
}

static wick_tensor *ramp(wick_scope *scope) {
    return wick_own(scope,
                    wick_arange(WICK_INT(LENGTH),
                                WICK_OPTS(wick_arange_opts, .dtype = WICK_DTYPE(WICK_FLOAT64))));
}

static bool sums_to(wick_scope *scope, wick_tensor *tensor, double expected) {
    double sum;
    return wick_item_float(wick_own(scope, wick_sum(tensor, NULL)), &sum) == WICK_OK &&
           sum == expected;
}

/* Frees the scope, all but that tensor. */
static wick_tensor *survivor(wick_scope *scope, wick_tensor *tensor) {
    wick_retain(tensor);
    wick_scope_free(scope);
    assert_non_null(tensor);
    return tensor;
}

/* Streaming leaves a chain pending, and flip computes it. */
static bool read_twice_the_ramp(const worker *self, wick_scope *scope) {
    wick_tensor *x = self->tensor;
    if (self->number % 3 == 1) x = wick_own(scope, wick_flip(x, WICK_INT(0), NULL));
    if (self->number % 3 == 2) x = wick_own(scope, wick_abs(x, NULL));
    return sums_to(scope, x, 2 * SUM);
}

static void a_tensor_or_a_chain(void **state) {
    (void)state;
    for (int round = 0; round < ROUNDS; round++) {
        wick_scope *scope = round % 2 ? wick_scope_new_fusing() : wick_scope_new();
        wick_tensor *x = ramp(scope);
        wick_tensor *twice = survivor(scope, wick_own(scope, wick_add(x, x, NULL)));
        assert_int_equal(wick_residence_of(twice), round % 2 ? WICK_PENDING : WICK_RESIDENT);
        assert_int_equal(race((worker){.work = read_twice_the_ramp, .tensor = twice}), THREADS);
    }
}

static wick_tensor *called(wick_scope *scope, const wick_function *function, wick_tensor *input) {
    return wick_list_get(wick_own_list(scope, wick_function_call(function, WICK_TENSOR(input))), 0);
}

/* The shared function joins its input and a pending constant. */
static bool call_and_capture(const worker *self, wick_scope *scope) {
    wick_tensor *negated = wick_own(scope, wick_neg(self->tensor, NULL));
    wick_function *own = wick_capture(WICK_TENSOR(negated), WICK_TENSOR(self->tensor));
    wick_tensor *x = called(scope, own, ramp(scope));
    wick_function_release(own);
    return sums_to(scope, called(scope, self->function, x), -2 * SUM);
}

static void a_function_and_its_meta_input(void **state) {
    (void)state;
    for (int round = 0; round < ROUNDS; round++) {
        wick_scope *scope = wick_scope_new_fusing();
        wick_sym_context *symbols = wick_sym_context_new();
        wick_tensor *x = wick_meta(wick_sym_parse(symbols, "[N]"), WICK_FLOAT64, NULL);
        wick_sym_context_free(symbols);
        wick_tensor *constant = wick_own(scope, wick_neg(ramp(scope), NULL));
        wick_tensor *joined = wick_own(scope, wick_cat(WICK_TENSORS(x, constant), NULL));
        wick_function *function = wick_capture(WICK_TENSOR(joined), WICK_TENSOR(x));
        wick_scope_free(scope);
        assert_int_equal(
            race((worker){.work = call_and_capture, .tensor = x, .function = function}), THREADS);
    }
}

static bool go_backward(const worker *self, wick_scope *scope) {
    return wick_backward(wick_own(scope, wick_sum(self->tensor, NULL)), NULL) == WICK_OK;
}

/* Each thread adds a step of its own to the history, and one pass spends the part that they share.
 */
static void a_history(void **state) {
    wick_tensor *leaf = ramp(*state);
    assert_int_equal(wick_set_requires_grad(leaf, true), WICK_OK);
    for (int round = 0; round < ROUNDS; round++) {
        wick_scope *scope = wick_scope_new_fusing();
        wick_tensor *square = wick_own(scope, wick_mul(leaf, leaf, NULL));
        wick_tensor *result = survivor(scope, wick_own(scope, wick_neg(square, NULL)));
        assert_int_equal(race((worker){.work = go_backward, .tensor = result}), 1);
    }
    assert_true(sums_to(*state, OWN(wick_grad(leaf)), -2 * SUM * ROUNDS));
}

static void *zero_gradient(void *leaf) { return wick_zero_grad(leaf) == WICK_OK ? leaf : NULL; }

static bool zero_on_another_thread(void *leaf, int64_t done, int64_t total) {
    (void)done, (void)total;
    pthread_t thread;
    void *zeroed = NULL;
    if (pthread_create(&thread, NULL, zero_gradient, leaf) == 0) pthread_join(thread, &zeroed);
    return zeroed;
}

/* A pass from the leaf itself has no step, so its only progress is in adding to the gradient. */
static void a_gradient_that_is_zeroed_during_a_pass(void **state) {
    wick_tensor *leaf = ramp(*state);
    assert_int_equal(wick_set_requires_grad(leaf, true), WICK_OK);
    const wick_backward_opts *opts =
        WICK_OPTS(wick_backward_opts, .gradient = WICK_TENSOR(ramp(*state)));
    assert_int_equal(wick_backward(leaf, opts), WICK_OK);
    wick_set_threads(1); /* or helpers might leave this thread no piece to report */
    wick_set_progress(zero_on_another_thread, leaf);
    wick_status status = wick_backward(leaf, opts);
    wick_set_progress(NULL, NULL);
    wick_set_threads(0);
    assert_int_equal(status, WICK_OK);
    assert_true(sums_to(*state, OWN(wick_grad(leaf)), 0));
}

static bool load_the_ramp(const worker *self, wick_scope *scope) {
    return sums_to(scope, wick_own(scope, wick_archive_load(self->archive, 0)), SUM);
}

static void an_archive(void **state) {
    char path[] = "/tmp/wick-threads-XXXXXX.npz";
    assert_int_equal(close(mkstemps(path, (int)strlen(".npz"))), 0);
    assert_int_equal(wick_save(ramp(*state), path, NULL), WICK_OK);
    wick_archive *archive = wick_archive_open(path, NULL);
    unlink(path);
    assert_int_equal(race((worker){.work = load_the_ramp, .archive = archive}), THREADS);
    wick_archive_free(archive);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCOPED_TEST(a_tensor_or_a_chain), SCOPED_TEST(a_function_and_its_meta_input),
        SCOPED_TEST(a_history),           SCOPED_TEST(a_gradient_that_is_zeroed_during_a_pass),
        SCOPED_TEST(an_archive),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
