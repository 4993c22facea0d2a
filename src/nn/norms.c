/* Layers that bring the mean to 0 and the variance to 1, and then scale and shift. */
#include "nn/module.h"
#include "nn/terms.h"

#include <inttypes.h>
#include <math.h>

enum { SIZES, EPS, MOMENTUM };
enum { GROUPS, CHANNELS, GROUP_EPS };
enum { RUNNING_MEAN = 2, RUNNING_VAR, BATCHES };

#define EPS_OPTION WK_OPTION("eps", FLOAT, "what is added to the variance", WK_DEFAULT_FLOAT(1e-5))
#define SCALE_OPTIONS WK_WEIGHT_OPTION, WK_BIAS_OPTION, WK_PLACE_OPTIONS

static bool add_scale_and_shift(wick_module *module, wick_scope *scope, wick_value shape) {
    return wk_add_slot(module, scope, &(wk_slot_plan){"weight", "weight", shape, WK_ONES}) &&
           wk_add_slot(module, scope, &(wk_slot_plan){"bias", "bias_tensor", shape, WK_ZEROS});
}

/* The input in the dtype that the work is done in. A 16-bit one may meet float32 weights. */
static wick_tensor *widened_input(const wk_layer_call *call) {
    wick_dtype dtype = wk_dtype(call->input);
    bool narrow = wk_is_floating(dtype) && wk_itemsize(dtype) == 2;
    bool mixed = narrow && wk_dtype(call->slots[WK_WEIGHT]) == WICK_FLOAT32;
    if (!mixed && !wk_check_input_dtype(call)) return NULL;
    return wk_cast(call->scope, call->input, narrow ? WICK_FLOAT32 : dtype);
}

typedef struct moments {
    wick_tensor *variance, *mean;
} moments;

static moments moments_over(wick_scope *s, wick_tensor *x, const int64_t *dims, int count) {
    wick_list *both = wick_own_list(
        s, wick_var_mean(x, WICK_OPTS(wick_var_mean_opts, .dim = WICK_INT_ARRAY(dims, count),
                                      .keepdim = WICK_BOOL(true), .correction = WICK_INT(0))));
    return (moments){wick_list_get(both, 0), wick_list_get(both, 1)};
}

static wick_tensor *inverse_spread(const wk_layer_call *call, wick_tensor *variance) {
    wick_scope *s = call->scope;
    return wick_own(s,
                    wick_rsqrt(wk_plus(s, variance, wk_setting_float(call->settings, EPS)), NULL));
}

static bool check_norm(const wk_settings *s) {
    return wk_need_integers(s, SIZES, SIZES, 1) && wk_need_float(s, EPS, INFINITY);
}

static bool build_layer_norm(wick_module *module, wick_scope *scope) {
    return add_scale_and_shift(module, scope, module->settings.args[SIZES]);
}

static wick_tensor *layer_norm(const wk_layer_call *call) {
    wick_scope *s = call->scope;
    wick_tensor *weight = call->slots[WK_WEIGHT];
    int count = wk_ndim(weight);
    if (!wk_input_fits(call, wk_ndim(call->input) - count, 0, count))
        return wk_fail_null(WICK_ERROR_SHAPE, "the input's last sizes must be %s, got shape %s",
                            wk_shape_text(&weight->layout).chars,
                            wk_shape_text(&call->input->layout).chars);
    int64_t dims[WICK_MAX_DIMS];
    for (int d = 0; d < count; d++) dims[d] = d - count;
    wick_tensor *x = widened_input(call);
    moments found = moments_over(s, x, dims, count);
    wick_tensor *centred = wick_own(s, wick_sub(x, found.mean, NULL));
    wick_tensor *unit = wick_own(s, wick_mul(centred, inverse_spread(call, found.variance), NULL));
    wick_tensor *scaled = wick_own(s, wick_mul(unit, weight, NULL));
    return wk_cast(s, wick_own(s, wick_add(scaled, call->slots[WK_BIAS], NULL)),
                   wk_dtype(call->input));
}

static bool check_batch_norm(const wk_settings *s) {
    return check_norm(s) && wk_need_float(s, MOMENTUM, 1);
}

static bool build_batch_norm(wick_module *module, wick_scope *scope) {
    wick_value shape = module->settings.args[SIZES];
    wk_slot_plan batches = {"num_batches_tracked", NULL, WICK_INT_ARRAY(NULL, 0), WK_ZEROS,
                            .dtype = WICK_INT64};
    return add_scale_and_shift(module, scope, shape) &&
           wk_add_slot(module, scope, &(wk_slot_plan){"running_mean", NULL, shape, WK_ZEROS}) &&
           wk_add_slot(module, scope, &(wk_slot_plan){"running_var", NULL, shape, WK_ONES}) &&
           wk_add_slot(module, scope, &batches);
}

static bool check_channels(const wk_layer_call *call) {
    return wk_input_fits(call, 1, 0, 1) ||
           wk_fail(WICK_ERROR_SHAPE, "the input must be [N,%" PRId64 ",...], got shape %s",
                   wk_size(call->slots[WK_WEIGHT], 0), wk_shape_text(&call->input->layout).chars);
}

/* A slot as [C,1,...], to meet the input's dim 1. */
static wick_tensor *by_channel(const wk_layer_call *call, int slot, wick_dtype dtype) {
    int64_t shape[WICK_MAX_DIMS] = {-1};
    int ndim = wk_ndim(call->input) - 1;
    for (int d = 1; d < ndim; d++) shape[d] = 1;
    wick_tensor *values = wk_cast(call->scope, call->slots[slot], dtype);
    return wick_own(call->scope, wick_reshape(values, WICK_INT_ARRAY(shape, ndim), NULL));
}

static bool observe(const wk_layer_call *call, int slot, wick_tensor *value) {
    call->observations[slot] =
        (wk_observation){wick_flatten(value, NULL), wk_setting_float(call->settings, MOMENTUM)};
    return call->observations[slot].value != NULL;
}

/* The running variance is the unbiased one. An empty batch is only counted. */
static bool observe_batch(const wk_layer_call *call, moments batch) {
    int64_t samples = wk_count(call->input) / wk_size(call->input, 1);
    if (samples == 1)
        return wk_fail(WICK_ERROR_SHAPE,
                       "training needs more than one value a channel, got shape %s",
                       wk_shape_text(&call->input->layout).chars);
    call->observations[BATCHES].value = wick_number(WICK_INT(1));
    if (!call->observations[BATCHES].value || samples == 0)
        return call->observations[BATCHES].value;
    double correction = (double)samples / (double)(samples - 1);
    return observe(call, RUNNING_MEAN, batch.mean) &&
           observe(call, RUNNING_VAR, wk_times(call->scope, batch.variance, correction));
}

static wick_tensor *batch_norm(const wk_layer_call *call) {
    wick_scope *s = call->scope;
    wick_tensor *x = check_channels(call) ? widened_input(call) : NULL;
    if (!x) return NULL;
    wick_dtype dtype = wk_dtype(x);
    int64_t dims[WICK_MAX_DIMS] = {0};
    for (int d = 2; d < wk_ndim(x); d++) dims[d - 1] = d;
    bool has_batch = call->training && (wk_is_meta(x) || wk_count(x) > 0);
    moments found = has_batch ? moments_over(s, x, dims, wk_ndim(x) - 1)
                              : (moments){by_channel(call, RUNNING_VAR, dtype),
                                          by_channel(call, RUNNING_MEAN, dtype)};
    if (call->training && !wk_is_meta(x) && !observe_batch(call, found)) return NULL;
    wick_tensor *scale = wick_own(s, wick_mul(inverse_spread(call, found.variance),
                                              by_channel(call, WK_WEIGHT, dtype), NULL));
    wick_tensor *centred = wick_own(s, wick_sub(x, found.mean, NULL));
    wick_tensor *scaled = wick_own(s, wick_mul(centred, scale, NULL));
    wick_tensor *shifted = wick_own(s, wick_add(scaled, by_channel(call, WK_BIAS, dtype), NULL));
    return wk_cast(s, shifted, wk_dtype(call->input));
}

static bool check_group_norm(const wk_settings *s) {
    if (!wk_need_integers(s, GROUPS, CHANNELS, 1) || !wk_need_float(s, GROUP_EPS, INFINITY))
        return false;
    return wk_setting_int(s, CHANNELS) % wk_setting_int(s, GROUPS) == 0 ||
           wk_fail(WICK_ERROR_ARGUMENT, "num_groups %" PRId64 " must divide num_channels %" PRId64,
                   wk_setting_int(s, GROUPS), wk_setting_int(s, CHANNELS));
}

static bool build_group_norm(wick_module *module, wick_scope *scope) {
    return add_scale_and_shift(module, scope, module->settings.args[CHANNELS]);
}

static wick_tensor *group_norm(const wk_layer_call *call) {
    if (!check_channels(call)) return NULL;
    const wick_group_norm_opts *options = WICK_OPTS(
        wick_group_norm_opts, .weight = WICK_TENSOR(call->slots[WK_WEIGHT]),
        .bias = WICK_TENSOR(call->slots[WK_BIAS]), .eps = call->settings->args[GROUP_EPS]);
    return wick_own(call->scope,
                    wick_group_norm(call->input, call->settings->args[GROUPS], options));
}

const wk_nn_kind wk_norm_kinds[] = {
    {{WK_MODULE("layer_norm", "Normalize over the last dims", "torch nn layer_norm 64"),
      WK_PARAMS(WK_POSITIONAL("normalized_shape", INTS, "the input's last sizes"), EPS_OPTION,
                SCALE_OPTIONS)},
     .check = check_norm,
     .build = build_layer_norm,
     .forward = layer_norm},
    {{WK_MODULE("batch_norm", "Normalize each channel of [N,C,...] over the batch",
                "torch nn batch_norm 8"),
      WK_PARAMS(WK_POSITIONAL("num_features", INT, "the input's channels"), EPS_OPTION,
                WK_OPTION("momentum", FLOAT, "a batch's share in the running statistics",
                          WK_DEFAULT_FLOAT(0.1)),
                SCALE_OPTIONS)},
     .check = check_batch_norm,
     .build = build_batch_norm,
     .forward = batch_norm},
    {{WK_MODULE("group_norm", "Normalize groups of channels in each sample of [N,C,...]",
                "torch nn group_norm 2 8"),
      WK_PARAMS(WK_POSITIONAL("num_groups", INT, "how many groups the channels form"),
                WK_POSITIONAL("num_channels", INT, "the input's channels"), EPS_OPTION,
                SCALE_OPTIONS)},
     .check = check_group_norm,
     .build = build_group_norm,
     .forward = group_norm},
    {{{NULL}}},
};
