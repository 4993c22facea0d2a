/* Modules and optimizers: lifetimes, failures that change nothing, and threads. */
#include "support.h"

#include <pthread.h>

static wick_module *table_of(wick_tensor *weight) {
    return wick_module_new("embedding", WICK_ARGS({NULL, WICK_INT(1)}, {NULL, WICK_INT(2)},
                                                  {"weight", WICK_TENSOR(weight)}));
}

static wick_module *pair_of(void **state, float a, float b) {
    return table_of(OWN(wick_unsqueeze(FLOATS(a, b), 0, NULL)));
}

/* Gives each parameter a gradient of ones. */
static void pull(void **state, wick_module *module, int count) {
    for (int i = 0; i < count; i++) {
        wick_tensor *total = OWN(wick_sum(OWN(wick_module_parameter(module, i)), NULL));
        assert_int_equal(wick_backward(total, NULL), WICK_OK);
    }
}

static void an_optimizer_keeps_its_module_and_a_parameter_outlives_both(void **state) {
    wick_module *child = pair_of(state, 1, 2);
    wick_module *net = wick_sequential(&child, 1);
    wick_module_release(child);
    wick_optimizer *sgd = wick_optimizer_new("sgd", net, WICK_ARGS({"lr", WICK_FLOAT(0.5)}));
    wick_tensor *weight = OWN(wick_module_parameter(net, 0));
    assert_string_equal(wick_module_parameter_name(net, 0), "0.weight");
    pull(state, net, 1);
    wick_module_release(net);
    assert_int_equal(wick_step(sgd), WICK_OK);
    wick_optimizer_release(sgd);
    ASSERT_VALUES(weight, 1, 2);
    ASSERT_VALUES(OWN(wick_latest(weight)), 0.5, 1.5);
    ASSERT_VALUES(OWN(wick_grad(weight)), 1, 1);
}

static void a_caller_cannot_write_to_a_weight(void **state) {
    float first[] = {1, 2};
    wick_module *module = table_of(OWN(wick_wrap(first, WICK_FLOAT32, WICK_INTS(1, 2), NULL)));
    first[0] = 7;
    wick_tensor *weight = OWN(wick_module_parameter(module, 0));
    assert_int_equal(wick_set_requires_grad(weight, false), WICK_OK);
    *(float *)wick_mutable_data(weight) = 8;
    weight = OWN(wick_module_parameter(module, 0));
    ASSERT_VALUES(weight, 1, 2);
    assert_true(wick_requires_grad(weight));
    wick_module_release(module);
}

static void a_failed_pass_leaves_the_buffers(void **state) {
    wick_module *layers[] = {
        wick_module_new("batch_norm", WICK_ARGS({NULL, WICK_INT(1)}, {"eps", WICK_FLOAT(0.5)})),
        wick_module_new("linear", WICK_ARGS({NULL, WICK_INT(3)}, {NULL, WICK_INT(1)}))};
    wick_module *net = wick_sequential(layers, 2);
    assert_failure(!wick_forward(net, OWN(wick_unsqueeze(FLOATS(1, 2), 1, NULL))), WICK_ERROR_SHAPE,
                   "layer 1: linear: the input's last size must be 3");
    wick_archive *saved = wick_module_state(net);
    ASSERT_VALUES(OWN(wick_archive_load(saved, wick_archive_find(saved, "0.running_mean"))), 0);
    wick_archive_free(saved);

    wick_module_info info = {.size = sizeof info};
    assert_int_equal(wick_module_describe(net, &info), WICK_OK);
    assert_true(info.children == 2 && info.parameters == 4 && info.elements == 6);
    assert_int_equal(info.bytes, 8 * sizeof(float) + sizeof(int64_t));
    assert_int_equal(wick_module_describe(wick_module_child(net, 0), &info), WICK_OK);
    assert_string_equal(info.arguments, "1, eps=0.5");
    wick_module_release(net);
    for (int i = 0; i < 2; i++) wick_module_release(layers[i]);
}

/* The first parameter's new value fits in the budget, and the second's does not. */
static void a_step_without_memory_changes_nothing(void **state) {
    wick_module *layers[] = {pair_of(state, 1, 2),
                             wick_module_new("layer_norm", WICK_ARGS({NULL, WICK_INT(1 << 16)}))};
    wick_module *net = wick_sequential(layers, 2);
    wick_optimizer *sgd = wick_optimizer_new(
        "sgd", net, WICK_ARGS({"lr", WICK_INT(1)}, {"momentum", WICK_FLOAT(0.5)}));
    pull(state, net, 2);
    size_t budget = wick_memory_budget();
    wick_set_memory_budget(wick_memory_used() + 65536);
    assert_int_equal(wick_step(sgd), WICK_ERROR_MEMORY);
    wick_set_memory_budget(budget);
    ASSERT_VALUES(OWN(wick_module_parameter(net, 0)), 1, 2);
    assert_int_equal(wick_step(sgd), WICK_OK);
    ASSERT_VALUES(OWN(wick_module_parameter(net, 0)), 0, 1);
    wick_optimizer_release(sgd);
    wick_module_release(net);
    for (int i = 0; i < 2; i++) wick_module_release(layers[i]);
}

static void *step_often(void *optimizer) {
    for (int i = 0; i < 200; i++) wick_step(optimizer);
    return NULL;
}

static void threads_lose_no_step(void **state) {
    wick_module *module = pair_of(state, 0, 600);
    pull(state, module, 1);
    wick_optimizer *shared = wick_optimizer_new("sgd", module, WICK_ARGS({"lr", WICK_INT(1)}));
    wick_optimizer *other = wick_optimizer_new("sgd", module, WICK_ARGS({"lr", WICK_INT(1)}));
    pthread_t threads[3];
    for (int i = 0; i < 3; i++) pthread_create(&threads[i], NULL, step_often, i ? shared : other);
    for (int i = 0; i < 3; i++) pthread_join(threads[i], NULL);
    ASSERT_VALUES(OWN(wick_module_parameter(module, 0)), -600, 0);
    wick_optimizer_release(shared);
    wick_optimizer_release(other);
    wick_module_release(module);
}

static void misuse_is_refused(void **state) {
    const wick_status code = WICK_ERROR_ARGUMENT;
    wick_module *relu = wick_module_new("relu", NULL, 0);
    wick_module *pair = pair_of(state, 1, 2);
    assert_failure(!wick_forward(wick_module_new("lineal", NULL, 0), FLOATS(1)), code, "'lineal'");
    assert_failure(!wick_module_new("adam", NULL, 0), code, "a kind of optimizer, not of module");
    assert_failure(!wick_module_new("relu", WICK_ARGS({NULL, WICK_INT(1)})), code, "too many");
    assert_failure(!wick_module_new("relu", WICK_ARGS({"out", WICK_INT(1)})), code,
                   "no parameter 'out'");
    assert_failure(
        !wick_module_new("layer_norm", WICK_ARGS({NULL, WICK_INT(1)}, {"weight", WICK_INT(1)})),
        code, "weight must be a tensor");
    assert_failure(!wick_call(wick_nn_kind_find("conv2d"), NULL, 0), code, "not an op");
    assert_failure(!wick_sequential((wick_module *[]){pair, relu, pair}, 3), code, "given twice");
    assert_failure(!wick_optimizer_new("sgd", relu, NULL, 0), code, "no parameters");
    assert_failure(!wick_optimizer_new("sgd", pair, WICK_ARGS({"nesterov", WICK_BOOL(1)})), code,
                   "nesterov needs a momentum");
    assert_failure(!wick_optimizer_new("adam", pair, WICK_ARGS({"beta2", WICK_INT(1)})), code,
                   "beta2 must be less than 1");
    assert_failure(!wick_optimizer_new("adamw", pair, WICK_ARGS({"lr", WICK_INT(-1)})), code,
                   "lr must be at least 0");
    assert_failure(!wick_module_parameter(pair, 1), WICK_ERROR_INDEX, "no parameter 1 among 1");
    assert_failure(wick_module_describe(pair, &(wick_module_info){0}) != WICK_OK, code, "size");
    wick_module_release(pair);
    wick_module_release(relu);
}

static void nesting_is_bounded(void **state) {
    (void)state;
    for (size_t width = 1; width <= 2; width++) {
        wick_module *net = wick_module_new("relu", NULL, 0);
        for (int level = 0; level < 33; level++) {
            wick_module *outer = wick_sequential((wick_module *[]){net, net}, width);
            wick_module_release(net);
            net = outer;
        }
        assert_failure(!net, WICK_ERROR_OVERFLOW, width == 1 ? "32 deep" : "65536 modules");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCOPED_TEST(an_optimizer_keeps_its_module_and_a_parameter_outlives_both),
        SCOPED_TEST(a_caller_cannot_write_to_a_weight),
        SCOPED_TEST(a_failed_pass_leaves_the_buffers),
        SCOPED_TEST(a_step_without_memory_changes_nothing),
        SCOPED_TEST(threads_lose_no_step),
        SCOPED_TEST(misuse_is_refused),
        SCOPED_TEST(nesting_is_bounded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
