/* Activations, dropout, pooling and flatten. */
#include "nn/module.h"
#include "nn/terms.h"

#include <inttypes.h>

enum { SLOPE };
enum { PROBABILITY };
enum { KERNEL, STRIDE, PADDING };

static bool check_floating(const wick_tensor *input) {
    return wk_is_floating(wk_dtype(input)) ||
           wk_fail(WICK_ERROR_DTYPE, "needs a floating dtype, got %s",
                   wick_dtype_name(wk_dtype(input)));
}

static wick_tensor *leaky_relu(const wk_layer_call *call) {
    if (!check_floating(call->input)) return NULL;
    wick_scope *s = call->scope;
    wick_tensor *positive = wick_own(s, wick_gt(call->input, wk_real(s, 0), NULL));
    wick_tensor *leak = wk_times(s, call->input, wk_setting_float(call->settings, SLOPE));
    return wick_own(s, wick_where(positive, call->input, leak, NULL));
}

static bool check_dropout(const wk_settings *s) { return wk_need_float(s, PROBABILITY, 1); }

static wick_tensor *dropout(const wk_layer_call *call) {
    double p = wk_setting_float(call->settings, PROBABILITY);
    if (!call->training || p == 0) return call->input;
    if (!check_floating(call->input)) return NULL;
    wick_scope *s = call->scope;
    if (p == 1) return wk_times(s, call->input, 0);
    wick_tensor *draws =
        wick_own(s, wick_rand_like(call->input, WICK_OPTS(wick_rand_like_opts,
                                                          .dtype = WICK_DTYPE(WICK_FLOAT32))));
    wick_tensor *kept = wick_own(s, wick_ge(draws, wk_real(s, p), NULL));
    return wk_times(s, wick_own(s, wick_mul(call->input, kept, NULL)), 1 / (1 - p));
}

#define POOL_PARAMS                                                                     \
    WK_PARAMS(                                                                          \
        WK_POSITIONAL("kernel_size", INTS, "the window's size: one number, or two"),    \
        WK_OPTION("stride", INTS, "the step between windows; their size if not given"), \
        WK_OPTION("padding", INTS, "on each side; half a window at most", WK_DEFAULT_INT(0)))

static bool check_pool(const wk_settings *s) {
    if (!wk_need_integers(s, KERNEL, STRIDE, 1) || !wk_need_integers(s, PADDING, PADDING, 0) ||
        !wk_need_items(s, KERNEL, PADDING, 2))
        return false;
    for (int d = 0; d < 2; d++) {
        if (wk_setting_item(s, PADDING, d) > wk_setting_item(s, KERNEL, d) / 2)
            return wk_fail(WICK_ERROR_ARGUMENT,
                           "padding %" PRId64 " is more than half of kernel_size %" PRId64,
                           wk_setting_item(s, PADDING, d), wk_setting_item(s, KERNEL, d));
    }
    return true;
}

const wk_nn_kind wk_weightless_kinds[] = {
    {{WK_MODULE("relu", "Negative values become 0", "torch nn relu")}, .forward = wk_forward_by_op},
    {{WK_MODULE("sigmoid", "1 / (1 + exp(-x))", "torch nn sigmoid")}, .forward = wk_forward_by_op},
    {{WK_MODULE("tanh", "Hyperbolic tangent", "torch nn tanh")}, .forward = wk_forward_by_op},
    {{WK_MODULE("gelu", "x times the normal distribution function of x", "torch nn gelu")},
     .forward = wk_forward_by_op},
    {{WK_MODULE("leaky_relu", "Negative values are scaled down", "torch nn leaky_relu"),
      WK_PARAMS(WK_OPTION("negative_slope", FLOAT, "their factor", WK_DEFAULT_FLOAT(0.01)))},
     .forward = leaky_relu},
    {{WK_MODULE("softmax", "Exponentials that add up to 1 along a dim", "torch nn softmax 1"),
      WK_PARAMS(WK_POSITIONAL("dim", INT, "the dim that adds up to 1"))},
     .forward = wk_forward_by_op},
    {{WK_MODULE("dropout", "In training, zero values at random and scale up the rest",
                "torch nn dropout --p 0.2"),
      WK_PARAMS(WK_OPTION("p", FLOAT, "the chance that a value is zeroed", WK_DEFAULT_FLOAT(0.5)))},
     .check = check_dropout,
     .forward = dropout},
    {{WK_MODULE("max_pool2d", "The maximum of each window of [N,C,H,W]", "torch nn max_pool2d 2"),
      POOL_PARAMS},
     .check = check_pool,
     .forward = wk_forward_by_op},
    {{WK_MODULE("avg_pool2d", "The mean of each window of [N,C,H,W]", "torch nn avg_pool2d 2"),
      POOL_PARAMS},
     .check = check_pool,
     .forward = wk_forward_by_op},
    {{WK_MODULE("flatten", "Merge dims; all but the batch by default", "torch nn flatten"),
      WK_PARAMS(WK_OPTION("start_dim", INT, "the first dim to merge", WK_DEFAULT_INT(1)),
                WK_OPTION("end_dim", INT, "the last dim to merge", WK_DEFAULT_INT(-1)))},
     .forward = wk_forward_by_op},
    {{{NULL}}},
};
