/* Running sums, products and extremes. */
#include "gpu/scan.h"
#include "graph/op.h"
#include "ops/scan/driver.h"

enum { INPUT, DIM, DTYPE };

static wick_dtype dtype_or(const wk_call *call, wick_dtype usual) {
    return wk_given(call, DTYPE) ? wk_arg_dtype(call, DTYPE) : usual;
}

static bool scan_layout(const wk_call *call, wick_dtype dtype, wk_layout *result) {
    const wk_layout *input = wk_arg_layout(call, INPUT);
    if (!wk_given(call, DIM)) {
        wick_sym count = wk_numel(input);
        return wk_layout_dense(result, dtype, &count, 1);
    }
    int dim;
    if (!wk_wrap_dim(wk_arg_int(call, DIM), input->ndim, &dim)) return false;
    wk_layout_copy(result, input);
    result->dtype = dtype;
    result->offset = sym_of(0);
    return wk_layout_dense_like(result, &input, 1);
}

static int scan_shape(wk_call *call, wk_layout *result) {
    wick_dtype from = wk_arg_layout(call, INPUT)->dtype;
    wick_dtype dtype = dtype_or(call, wk_is_floating(from) ? from : WICK_INT64);
    if (dtype == WICK_BOOL8) return wk_fail(WICK_ERROR_DTYPE, "dtype must be numeric, not bool");
    return scan_layout(call, dtype, result);
}

static bool run(const wk_scan_op op, wk_scan_kind kind, const wk_call *call, wick_tensor *result,
                wick_tensor *indices) {
    const wick_tensor *input = wk_arg_tensor(call, INPUT);
    int dim = WK_SCAN_FLAT;
    bool has_dim = wk_given(call, DIM) && wk_ndim(input) > 0;
    if (has_dim && !wk_wrap_dim(wk_arg_int(call, DIM), wk_ndim(input), &dim)) return false;
    if (call->device) return wk_gpu_scan(kind, result, indices, input, dim);
    return wk_run_scan(op, result, indices, input, dim);
}

static bool has_float64(const wk_call *call) { return call->device->has_float64; }

#define SCAN_PARAMS                                                                            \
    WK_PARAMS(WK_INPUT,                                                                        \
              WK_OPTION("dim", INT, "the dim to run along; without it, the flattened tensor"), \
              WK_OPTION("dtype", DTYPE, "the result's dtype, to which the input is cast first"))

static bool cumsum_run(wk_call *call, wick_tensor *const *results) {
    return run(wk_scan()->sum, WK_SCAN_SUM, call, results[0], NULL);
}

WK_OP(cumsum) = {
    {.name = "cumsum",
     .family = "reduction",
     .summary = "The running sum along a dim",
     .details =
         "Floats are summed in float64, and each result is rounded from that. Integers wrap.",
     .result_dtype = "the input's if floating, else int64",
     .example = "torch cumsum '[1,2,3]' --print",
     .example_output = "[1.0,3.0,6.0]"},
    SCAN_PARAMS,
    WK_GPU_KERNEL(scan_shape, cumsum_run, cumsum_run),
    .kernel.suits_gpu = has_float64,
};

static bool cumprod_run(wk_call *call, wick_tensor *const *results) {
    return run(wk_scan()->product, WK_SCAN_PRODUCT, call, results[0], NULL);
}

WK_OP(cumprod) = {
    {.name = "cumprod",
     .family = "reduction",
     .summary = "The running product along a dim",
     .details = "Floats are multiplied with float64's precision and no limit to the exponent, so a "
                "result that overflows or underflows does not spoil later ones. Integers wrap.",
     .result_dtype = "the input's if floating, else int64",
     .example = "torch cumprod '[[1,2,3],[4,5,6]]' --dim 1 --print",
     .example_output = "[[1.0,2.0,6.0],[4.0,20.0,120.0]]"},
    SCAN_PARAMS,
    WK_GPU_KERNEL(scan_shape, cumprod_run, cumprod_run),
    .kernel.suits_gpu = has_float64,
};

static int logcumsumexp_shape(wk_call *call, wk_layout *result) {
    wick_dtype dtype = dtype_or(call, wk_floating_or_default(wk_arg_layout(call, INPUT)->dtype));
    if (!wk_is_floating(dtype))
        return wk_fail(WICK_ERROR_DTYPE, "dtype must be floating, not %s", wick_dtype_name(dtype));
    return scan_layout(call, dtype, result);
}

static bool logcumsumexp_run(wk_call *call, wick_tensor *const *results) {
    return run(wk_log_scan()->log_sum_exp, WK_SCAN_LOG_SUM_EXP, call, results[0], NULL);
}

WK_OP(logcumsumexp) = {
    {.name = "logcumsumexp",
     .family = "reduction",
     .summary = "The logarithm of the running sum of exponentials along a dim",
     .details = "It is computed in float64, relative to the largest element so far, so nothing "
                "overflows on the way.",
     .result_dtype = "the input's if floating, else float32",
     .example = "torch logcumsumexp '[0,0,1000]' --print",
     .example_output = "[0.0,0.6931472,1000.0]"},
    SCAN_PARAMS,
    WK_GPU_KERNEL(logcumsumexp_shape, logcumsumexp_run, logcumsumexp_run),
    .kernel.suits_gpu = has_float64,
};

static int extreme_shape(wk_call *call, wk_layout *results) {
    wick_dtype dtype = dtype_or(call, wk_arg_layout(call, INPUT)->dtype);
    return scan_layout(call, dtype, &results[0]) && scan_layout(call, WICK_INT64, &results[1]) ? 2
                                                                                               : 0;
}

static bool cummax_run(wk_call *call, wick_tensor *const *results) {
    return run(wk_extreme_scan()->max, WK_SCAN_MAX, call, results[0], results[1]);
}

WK_OP(cummax) = {
    {.name = "cummax",
     .family = "reduction",
     .summary = "The largest value so far along a dim, and its index",
     .details = "Of equal values the latest gives the index. From a NaN on, the value is NaN and "
                "the index is the latest NaN's.",
     .result_dtype = "the input's; int64 for the indices",
     .example = "torch cummax '[1,3,2,3]' --print",
     .example_output = "[1.0,3.0,3.0,3.0]\n[0,1,1,3]",
     .returns_list = true},
    SCAN_PARAMS,
    WK_GPU_KERNEL(extreme_shape, cummax_run, cummax_run),
    .kernel.suits_gpu = has_float64,
};

static bool cummin_run(wk_call *call, wick_tensor *const *results) {
    return run(wk_extreme_scan()->min, WK_SCAN_MIN, call, results[0], results[1]);
}

WK_OP(cummin) = {
    {.name = "cummin",
     .family = "reduction",
     .summary = "The smallest value so far along a dim, and its index",
     .details = "Of equal values the latest gives the index. From a NaN on, the value is NaN and "
                "the index is the latest NaN's.",
     .result_dtype = "the input's; int64 for the indices",
     .example = "torch cummin '[3,1,2,1]' --print",
     .example_output = "[3.0,1.0,1.0,1.0]\n[0,1,1,3]",
     .returns_list = true},
    SCAN_PARAMS,
    WK_GPU_KERNEL(extreme_shape, cummin_run, cummin_run),
    .kernel.suits_gpu = has_float64,
};
