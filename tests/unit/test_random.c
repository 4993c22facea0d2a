/* Generators, and the options that the creation ops share. */
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>
#include <wick/wick.h>

#include <cmocka.h>

static wick_tensor *rand_from(wick_generator *generator, int64_t count, wick_dtype dtype) {
    return wick_rand(WICK_INT(count), WICK_OPTS(wick_rand_opts, .dtype = WICK_DTYPE(dtype),
                                                .generator = WICK_GENERATOR(generator)));
}

/* Takes over the tensor. */
static void read_doubles(wick_tensor *tensor, double *values, size_t count) {
    assert_int_equal(wick_numel(tensor), count);
    assert_int_equal(wick_to_data(tensor, WICK_FLOAT64, values, count * sizeof *values), WICK_OK);
    wick_release(tensor);
}

/* The C++ standard fixes this word of mt19937. */
static void test_the_10000th_word(void **state) {
    (void)state;
    static double values[10000];
    wick_generator *generator = wick_generator_new(5489);
    read_doubles(rand_from(generator, 10000, WICK_FLOAT32), values, 10000);
    assert_true(values[9999] == (4123659995U & 0xffffff) * 0x1p-24);
    wick_generator_free(generator);
}

static void test_a_double_may_straddle_two_states(void **state) {
    (void)state;
    enum { COUNT = 700 };
    static double words[1 + 2 * COUNT];
    static double doubles[COUNT];
    wick_generator *first = wick_generator_new(3);
    wick_generator *second = wick_generator_new(3);
    read_doubles(rand_from(first, 1 + 2 * COUNT, WICK_FLOAT32), words, 1 + 2 * COUNT);
    wick_release(rand_from(second, 1, WICK_FLOAT32));
    read_doubles(rand_from(second, COUNT, WICK_FLOAT64), doubles, COUNT);
    for (int i = 0; i < COUNT; i++) {
        uint64_t bits = (uint64_t)(doubles[i] * 0x1p53);
        assert_int_equal(bits >> 32, (uint64_t)(words[1 + 2 * i] * 0x1p24) & 0x1fffff);
        assert_int_equal(bits & 0xffffff, (uint64_t)(words[2 + 2 * i] * 0x1p24));
    }
    wick_generator_free(first);
    wick_generator_free(second);
}

static void test_16_bit_values_never_reach_one(void **state) {
    (void)state;
    enum { COUNT = 50000 };
    static double values[COUNT];
    wick_generator *generator = wick_generator_new(0);
    for (wick_dtype dtype = WICK_FLOAT16; dtype <= WICK_BFLOAT16; dtype++) {
        read_doubles(rand_from(generator, COUNT, dtype), values, COUNT);
        for (int i = 0; i < COUNT; i++) assert_true(values[i] >= 0 && values[i] < 1);
    }
    wick_generator_free(generator);
}

static void test_seeding_drops_a_spare_normal(void **state) {
    (void)state;
    const double pytorch[] = {1.5409961, -0.2934289, -2.1787894};
    for (int round = 0; round < 2; round++) {
        double values[3];
        wick_manual_seed(0);
        read_doubles(wick_randn(WICK_INT(3), NULL), values, 3);
        for (int i = 0; i < 3; i++) assert_float_equal(values[i], pytorch[i], 1e-6);
    }
}

static void test_a_generator_leaves_the_default_alone(void **state) {
    (void)state;
    double own[4];
    double shared[4];
    wick_manual_seed(7);
    wick_generator *generator = wick_generator_new(7);
    read_doubles(rand_from(generator, 4, WICK_FLOAT32), own, 4);
    read_doubles(wick_rand(WICK_INT(4), NULL), shared, 4);
    assert_memory_equal(own, shared, sizeof own);
    wick_generator_free(generator);
    wick_generator_free(NULL);
}

enum { THREADS = 4, TURN = 200000 };

static void *take_turn(void *generator) { return rand_from(generator, TURN, WICK_FLOAT32); }

static void test_threads_each_get_a_whole_run(void **state) {
    (void)state;
    wick_generator *shared = wick_generator_new(1);
    pthread_t threads[THREADS];
    void *drawn[THREADS];
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, take_turn, shared), 0);
    for (int i = 0; i < THREADS; i++) assert_int_equal(pthread_join(threads[i], &drawn[i]), 0);

    wick_generator *alone = wick_generator_new(1);
    for (int turn = 0; turn < THREADS; turn++) {
        wick_tensor *run = take_turn(alone);
        int matches = 0;
        for (int i = 0; i < THREADS; i++)
            matches += memcmp(wick_data(run), wick_data(drawn[i]), TURN * sizeof(float)) == 0;
        assert_int_equal(matches, 1);
        wick_release(run);
    }
    for (int i = 0; i < THREADS; i++) wick_release(drawn[i]);
    wick_generator_free(shared);
    wick_generator_free(alone);
}

static bool refuse(void *context, int64_t done, int64_t total) {
    (void)context, (void)done, (void)total;
    return false;
}

static void test_a_cancelled_draw_unlocks_the_generator(void **state) {
    (void)state;
    wick_set_progress(refuse, NULL);
    assert_null(wick_rand(WICK_INT(1000000), NULL));
    assert_int_equal(wick_error_code(), WICK_ERROR_CANCELLED);
    assert_null(wick_randn(WICK_INT(1000000), NULL));
    wick_set_progress(NULL, NULL);
    double value;
    read_doubles(wick_rand(WICK_INT(1), NULL), &value, 1);
}

static void test_requires_grad(void **state) {
    (void)state;
    const wick_value yes = WICK_BOOL(true);
    const wick_value two = WICK_INT(2);
    wick_tensor *marked[] = {
        wick_zeros(two, WICK_OPTS(wick_zeros_opts, .requires_grad = yes)),
        wick_ones(two, WICK_OPTS(wick_ones_opts, .requires_grad = yes)),
        wick_full(two, two, WICK_OPTS(wick_full_opts, .requires_grad = yes)),
        wick_arange(two, WICK_OPTS(wick_arange_opts, .requires_grad = yes)),
        wick_rand(two, WICK_OPTS(wick_rand_opts, .requires_grad = yes)),
        wick_randn(two, WICK_OPTS(wick_randn_opts, .requires_grad = yes)),
    };
    for (size_t i = 0; i < sizeof marked / sizeof(wick_tensor *); i++) {
        assert_true(wick_requires_grad(marked[i]));
        wick_release(marked[i]);
    }
    wick_tensor *plain = wick_zeros(two, NULL);
    assert_true(plain && !wick_requires_grad(plain));
    wick_release(plain);

    assert_null(wick_ones(
        two, WICK_OPTS(wick_ones_opts, .dtype = WICK_DTYPE(WICK_INT32), .requires_grad = yes)));
    assert_string_equal(wick_error_message(),
                        "ones: requires_grad needs a floating dtype, got int32");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_the_10000th_word),
        cmocka_unit_test(test_a_double_may_straddle_two_states),
        cmocka_unit_test(test_16_bit_values_never_reach_one),
        cmocka_unit_test(test_seeding_drops_a_spare_normal),
        cmocka_unit_test(test_a_generator_leaves_the_default_alone),
        cmocka_unit_test(test_threads_each_get_a_whole_run),
        cmocka_unit_test(test_a_cancelled_draw_unlocks_the_generator),
        cmocka_unit_test(test_requires_grad),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
