/* Running sums and products. */
#include "graph/op.h"
#include "ops/scan/driver.h"

enum { INPUT, DIM, DTYPE };

static int scan_shape(wk_call *call, wk_layout *result) {
    const wk_layout *input = wk_arg_layout(call, INPUT);
    wick_dtype dtype = wk_is_floating(input->dtype) ? input->dtype : WICK_INT64;
    if (wk_given(call, DTYPE)) dtype = wk_arg_dtype(call, DTYPE);
    if (dtype == WICK_BOOL8) return wk_fail(WICK_ERROR_DTYPE, "dtype must be numeric, not bool");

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

static bool run(wk_scan_op op, const wk_call *call, wick_tensor *result) {
    const wick_tensor *input = wk_arg_tensor(call, INPUT);
    int dim = WK_SCAN_FLAT;
    bool has_dim = wk_given(call, DIM) && wk_ndim(input) > 0;
    if (has_dim && !wk_wrap_dim(wk_arg_int(call, DIM), wk_ndim(input), &dim)) return false;
    return wk_run_scan(op, result, input, dim);
}

#define SCAN_PARAMS                                                                            \
    WK_PARAMS(WK_INPUT,                                                                        \
              WK_OPTION("dim", INT, "the dim to run along; without it, the flattened tensor"), \
              WK_OPTION("dtype", DTYPE, "the result's dtype, to which the input is cast first"))

static bool cumsum_run(wk_call *call, wick_tensor *const *results) {
    return run(WK_SCAN_SUM, call, results[0]);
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
    WK_KERNEL(scan_shape, cumsum_run),
};

static bool cumprod_run(wk_call *call, wick_tensor *const *results) {
    return run(WK_SCAN_PRODUCT, call, results[0]);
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
    WK_KERNEL(scan_shape, cumprod_run),
};
