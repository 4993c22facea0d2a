/* Layers that multiply by a weight, or look rows up in one. */
#include "nn/module.h"

#include <inttypes.h>
#include <math.h>
#include <wick/ops.h>

enum { INPUTS, OUTPUTS, KERNEL, STRIDE, DILATION, GROUPS, PADDING, OUTPUT_PADDING };

#define AFFINE_OPTIONS                                                                  \
    WK_OPTION("no_bias", BOOL, "leave out the bias"), WK_WEIGHT_OPTION, WK_BIAS_OPTION, \
        WK_PLACE_OPTIONS

static bool has_bias(const wk_settings *s) { return !wk_setting_named(s, "no_bias").as.integer; }

static bool check_sizes(const wk_settings *s) {
    if (!has_bias(s) && wk_setting_named(s, "bias_tensor").kind)
        return wk_fail(WICK_ERROR_ARGUMENT, "no_bias and bias_tensor exclude each other");
    return wk_need_integers(s, INPUTS, OUTPUTS, 1);
}

/* Both bounds are 1 / sqrt(fan_in). The weight's is rounded as in PyTorch's kaiming_uniform_. */
static bool add_weight_and_bias(wick_module *module, wick_scope *scope, wick_value shape) {
    double fan_in = 1;
    for (int d = 1; d < shape.count; d++) fan_in *= (double)shape.as.integers[d];
    double gain = sqrt(2 / (1 + sqrt(5) * sqrt(5)));
    wk_slot_plan weight = {"weight", "weight", shape, WK_UNIFORM, sqrt(3) * (gain / sqrt(fan_in))};
    wk_slot_plan bias = {"bias", "bias_tensor",
                         WICK_INT(wk_setting_int(&module->settings, OUTPUTS)), WK_UNIFORM,
                         1 / sqrt(fan_in)};
    return wk_add_slot(module, scope, &weight) &&
           (!has_bias(&module->settings) || wk_add_slot(module, scope, &bias));
}

static bool build_linear(wick_module *module, wick_scope *scope) {
    const wk_settings *s = &module->settings;
    return add_weight_and_bias(module, scope,
                               WICK_INTS(wk_setting_int(s, OUTPUTS), wk_setting_int(s, INPUTS)));
}

static wick_tensor *linear(const wk_layer_call *call) {
    if (!wk_input_fits(call, wk_ndim(call->input) - 1, 1, 1))
        return wk_fail_null(
            WICK_ERROR_SHAPE, "the input's last size must be %" PRId64 ", got shape %s",
            wk_setting_int(call->settings, INPUTS), wk_shape_text(&call->input->layout).chars);
    if (!wk_check_input_dtype(call)) return NULL;
    wick_scope *s = call->scope;
    wick_tensor *columns = wick_own(s, wick_t(call->slots[WK_WEIGHT], NULL));
    wick_tensor *product = wick_own(s, wick_matmul(call->input, columns, NULL));
    return call->slots[WK_BIAS] ? wick_own(s, wick_add(product, call->slots[WK_BIAS], NULL))
                                : product;
}

#define CONV_PARAMS                                                                                \
    WK_POSITIONAL("in_channels", INT, "the input's channels"),                                     \
        WK_POSITIONAL("out_channels", INT, "the result's channels"),                               \
        WK_POSITIONAL("kernel_size", INTS, "the window's size: one number, or one a spatial dim"), \
        WK_OPTION("stride", INTS, "the step between windows", WK_DEFAULT_INT(1)),                  \
        WK_OPTION("dilation", INTS, "the step inside a window", WK_DEFAULT_INT(1)),                \
        WK_OPTION("groups", INT, "how many separate groups the channels form", WK_DEFAULT_INT(1)), \
        WK_OPTION("padding", INTS, "zeros on each side", WK_DEFAULT_INT(0))

static bool check_windows(const wk_settings *s, int last) {
    if (!check_sizes(s) || !wk_need_integers(s, KERNEL, GROUPS, 1) ||
        !wk_need_integers(s, PADDING, last, 0) ||
        !wk_need_items(s, KERNEL, last, s->kind->spatial_dims))
        return false;
    int64_t inputs = wk_setting_int(s, INPUTS);
    int64_t outputs = wk_setting_int(s, OUTPUTS);
    int64_t groups = wk_setting_int(s, GROUPS);
    return (inputs % groups == 0 && outputs % groups == 0) ||
           wk_fail(WICK_ERROR_ARGUMENT,
                   "groups %" PRId64 " must divide in_channels %" PRId64
                   " and out_channels %" PRId64,
                   groups, inputs, outputs);
}

static bool check_conv(const wk_settings *s) { return check_windows(s, PADDING); }

static bool check_transposed(const wk_settings *s) {
    if (!check_windows(s, OUTPUT_PADDING)) return false;
    for (int d = 0; d < 2; d++) {
        int64_t extra = wk_setting_item(s, OUTPUT_PADDING, d);
        if (extra >= wk_setting_item(s, STRIDE, d) && extra >= wk_setting_item(s, DILATION, d))
            return wk_fail(
                WICK_ERROR_ARGUMENT,
                "output_padding %" PRId64 " must be less than the stride or the dilation", extra);
    }
    return true;
}

/* The weight has all of one side's channels, a group of the other's, and the window. */
static bool build_windows(wick_module *module, wick_scope *scope, int whole, int grouped) {
    const wk_settings *s = &module->settings;
    int64_t shape[] = {wk_setting_int(s, whole),
                       wk_setting_int(s, grouped) / wk_setting_int(s, GROUPS),
                       wk_setting_item(s, KERNEL, 0), wk_setting_item(s, KERNEL, 1)};
    return add_weight_and_bias(module, scope, WICK_INT_ARRAY(shape, 2 + s->kind->spatial_dims));
}

static bool build_conv(wick_module *module, wick_scope *scope) {
    return build_windows(module, scope, OUTPUTS, INPUTS);
}

static bool build_transposed(wick_module *module, wick_scope *scope) {
    return build_windows(module, scope, INPUTS, OUTPUTS);
}

static bool build_embedding(wick_module *module, wick_scope *scope) {
    const wk_settings *s = &module->settings;
    wick_value shape = WICK_INTS(wk_setting_int(s, INPUTS), wk_setting_int(s, OUTPUTS));
    return wk_add_slot(module, scope, &(wk_slot_plan){"weight", "weight", shape, WK_NORMAL});
}

static wick_tensor *embedding(const wk_layer_call *call) {
    return wick_own(call->scope, wick_embedding(call->slots[WK_WEIGHT], call->input, NULL));
}

const wk_nn_kind wk_weighted_kinds[] = {
    {{WK_MODULE("linear", "The input times a weight's transpose, plus a bias",
                "torch nn linear 784 10"),
      WK_PARAMS(WK_POSITIONAL("in_features", INT, "the input's last size"),
                WK_POSITIONAL("out_features", INT, "the result's last size"), AFFINE_OPTIONS)},
     .check = check_sizes,
     .build = build_linear,
     .forward = linear},
    {{WK_MODULE("conv1d", "Convolution of [N,C,L]", "torch nn conv1d 4 8 3"),
      WK_PARAMS(CONV_PARAMS, AFFINE_OPTIONS)},
     .spatial_dims = 1,
     .check = check_conv,
     .build = build_conv,
     .forward = wk_forward_by_op},
    {{WK_MODULE("conv2d", "Convolution of [N,C,H,W]", "torch nn conv2d 1 8 3 --padding 1"),
      WK_PARAMS(CONV_PARAMS, AFFINE_OPTIONS)},
     .spatial_dims = 2,
     .check = check_conv,
     .build = build_conv,
     .forward = wk_forward_by_op},
    {{WK_MODULE("conv_transpose2d", "Transposed convolution of [N,C,H,W]",
                "torch nn conv_transpose2d 8 1 2 --stride 2"),
      WK_PARAMS(
          CONV_PARAMS,
          WK_OPTION("output_padding", INTS, "added to one side of the result", WK_DEFAULT_INT(0)),
          AFFINE_OPTIONS)},
     .spatial_dims = 2,
     .check = check_transposed,
     .build = build_transposed,
     .forward = wk_forward_by_op},
    {{WK_MODULE("embedding", "A table's row for each integer of the input",
                "torch nn embedding 1000 16"),
      WK_PARAMS(WK_POSITIONAL("num_embeddings", INT, "the number of rows"),
                WK_POSITIONAL("embedding_dim", INT, "a row's length"), WK_WEIGHT_OPTION,
                WK_PLACE_OPTIONS)},
     .check = check_sizes,
     .build = build_embedding,
     .forward = embedding},
    {{{NULL}}},
};
