/* Running sums, products and extremes. */
#include "gpu/scan.h"
#include "graph/call.h"
#include "graph/devices.h"
#include "graph/line.h"
#include "ops/reduce/bound.h"
#include "ops/reduce/gradient.h"
#include "ops/scan/driver.h"
#include "ops/temporary.h"

#include <math.h>

enum { INPUT, DIM, DTYPE, SKIPNA };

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

static wick_dtype total_dtype(const wk_call *call) {
    wick_dtype from = wk_arg_layout(call, INPUT)->dtype;
    return wk_arg_dtype_or(call, DTYPE, wk_is_floating(from) ? from : WICK_INT64);
}

static int scan_shape(wk_call *call, wk_layout *result) {
    wick_dtype dtype = total_dtype(call);
    if (dtype == WICK_BOOL8) return wk_fail(WICK_ERROR_DTYPE, "dtype must be numeric, not bool");
    return scan_layout(call, dtype, result);
}

static const wk_scan_kernel *kernels_of(wk_scan_kind kind) {
    switch (kind) {
    case WK_SCAN_SUM: return wk_scan()->sum;
    case WK_SCAN_PRODUCT: return wk_scan()->product;
    case WK_SCAN_LOG_SUM_EXP: return wk_log_scan()->log_sum_exp;
    case WK_SCAN_MAX: return wk_extreme_scan()->max;
    default: return wk_extreme_scan()->min;
    }
}

static bool scan_lines(wk_call *call, wk_lines lines) {
    wk_scan_kind kind = (wk_scan_kind)call->op->variant;
    bool is_flat = !wk_given(call, DIM) || !lines.dims;
    if (!call->device) return wk_run_scan(kernels_of(kind), &lines, is_flat);
    return wk_gpu_scan(kind, lines.values, lines.indices, lines.input, is_flat ? -1 : lines.dim);
}

/* ---- Over NaN: the scan of an input that has the start of the scan in the place of each ---- */

static bool skips(const wk_call *call) {
    wick_dtype from = wk_arg_layout(call, INPUT)->dtype;
    return wk_arg_bool(call, SKIPNA) && wk_is_floating(from) &&
           wk_is_floating(wk_arg_dtype_or(call, DTYPE, from));
}

static wick_tensor *choose(wk_call *call, wick_tensor *mask, wick_tensor *yes, double no) {
    return wk_temp(call, wick_where(mask, yes, wk_temp(call, wick_number(WICK_FLOAT(no))), NULL));
}

/* Among NaNs and elements that equal the start, an extreme is at the latest of the latter. That is
 * where the running maximum of `present` is, which also tells if there has been none. */
static bool return_extremes(wk_call *call, const wick_list *scan, wick_tensor *present,
                            double start) {
    const wick_list *seen = wk_temp_list(
        call, wick_cummax(present, WICK_OPTS(wick_cummax_opts, .dim = call->args[DIM])));
    wick_tensor *values = wick_list_get(scan, 0);
    wick_tensor *is_start =
        seen ? wk_temp(call, wick_eq(values, wk_temp(call, wick_number(WICK_FLOAT(start))), NULL))
             : NULL;
    return is_start &&
           wk_return(call, wick_retain(choose(call, wick_list_get(seen, 0), values, NAN))) &&
           wk_return(call,
                     wick_where(is_start, wick_list_get(seen, 1), wick_list_get(scan, 1), NULL));
}

static bool scan_over_nans(wk_call *call) {
    static const double starts[] = {[WK_SCAN_SUM] = 0,
                                    [WK_SCAN_PRODUCT] = 1,
                                    [WK_SCAN_LOG_SUM_EXP] = -INFINITY,
                                    [WK_SCAN_MAX] = -INFINITY,
                                    [WK_SCAN_MIN] = INFINITY};
    if (!skips(call) || call->meta) return wk_kernel_kind(call);
    double start = starts[call->op->variant];
    wick_tensor *input = wk_arg_tensor(call, INPUT);
    wick_tensor *present = wk_temp(call, wick_eq(input, input, NULL));
    wick_tensor *filled = choose(call, present, input, start);
    wick_value args[WK_MAX_PARAMS] = {WICK_TENSOR(filled), call->args[DIM], call->args[DTYPE]};
    const wick_list *scan = filled ? wk_temp_list(call, wk_call_again(call->op, args)) : NULL;
    if (!scan) return false;
    return call->op->schema.returns_list ? return_extremes(call, scan, present, start)
                                         : wk_return(call, wick_retain(wick_list_get(scan, 0)));
}

/* ---- The ops ---- */

#define SCAN(scan_kind, shape_rule, suits)                                                \
    WK_LINE_OF_KIND(scan_over_nans, shape_rule, scan_lines, .run_on_gpu = wk_run_line_op, \
                    .suits_gpu = (suits)),                                                \
        .variant = (scan_kind)

/* A device does not notice an integer that wraps. */
static bool sums_suit_gpu(const wk_call *call) {
    wick_tensor *input = wk_arg_tensor(call, INPUT);
    return wk_has_float64(call) && wk_sums_fit(total_dtype(call), wk_count(input), input, NULL);
}

static bool products_suit_gpu(const wk_call *call) {
    return wk_has_float64(call) && wk_is_floating(total_dtype(call));
}

#define SCAN_PARAMS                                                                              \
    WK_PARAMS(WK_INPUT,                                                                          \
              WK_OPTION("dim", INT, "the dim to run along; without it, the flattened tensor"),   \
              WK_OPTION("dtype", DTYPE, "the result's dtype, to which the input is cast first"), \
              WK_OPTION("skipna", BOOL, "carry the value so far over a NaN"))

/* The op's formula, in which `input`, `grad`, `result` and any `indices` all run along `dim`. It
 * sees 1 for a NaN that is skipped: only a product's formula reads that for other elements. */
static wick_tensor *scan_derivative(wk_backward *b) {
    wick_tensor *input = wk_arg_tensor(&b->call, INPUT);
    wick_dtype dtype = wk_dtype(b->results[0]);
    bool is_flat = !wk_given(&b->call, DIM);
    if (!is_flat && wk_ndim(input) == 0)
        return skips(&b->call) ? wk_formula(b, "where(isnan(input), 0, grad)") : b->grads[0];
    if (is_flat) wk_bind(b, "dim", WICK_INT(0));
    if (b->result_count == 2) wk_bind(b, "indices", WICK_TENSOR(b->results[1]));
    if (!wk_bind_wide(b, "input", is_flat ? wk_formula(b, "flatten(input)") : input, dtype) ||
        !wk_bind_wide(b, "grad", b->grads[0], dtype))
        return NULL;
    if (skips(&b->call) && !(wk_bind_formula(b, "absent", "isnan(input)") &&
                             wk_bind_formula(b, "input", "where(absent, 1, input)")))
        return NULL;
    wick_tensor *gradient = wk_derive_by_formula(b);
    if (gradient && skips(&b->call)) {
        wk_bind(b, "grad", WICK_TENSOR(gradient));
        gradient = wk_formula(b, "where(absent, 0, grad)");
    }
    if (!gradient || !is_flat) return gradient;
    return wk_temp(&b->call, wick_reshape(gradient, wick_sym_shape(input), NULL));
}

#define SCAN_GRADIENT(text) \
    .derivative = scan_derivative, .formulas = (const char *const[]) { text }

WK_OP(cumsum) = {
    {.name = "cumsum",
     .family = "reduction",
     .summary = "The running sum along a dim",
     .details =
         "Floats are summed in float64, and each result is rounded from that. " WK_MUST_FIT_WORDS,
     .result_dtype = "the input's if floating, else int64",
     .example = "torch cumsum '[1,2,3]' --print",
     .example_output = "[1.0,3.0,6.0]"},
    SCAN_PARAMS,
    SCAN(WK_SCAN_SUM, scan_shape, sums_suit_gpu),
    SCAN_GRADIENT("flip(cumsum(flip(grad, dim), dim=dim), dim)"),
};

WK_OP(cumprod) = {
    {.name = "cumprod",
     .family = "reduction",
     .summary = "The running product along a dim",
     .details = "Floats are multiplied with float64's precision and no limit to the exponent, so a "
                "result that overflows or underflows does not spoil later ones. " WK_MUST_FIT_WORDS,
     .result_dtype = "the input's if floating, else int64",
     .example = "torch cumprod '[[1,2,3],[4,5,6]]' --dim 1 --print",
     .example_output = "[[1.0,2.0,6.0],[4.0,20.0,120.0]]"},
    SCAN_PARAMS,
    SCAN(WK_SCAN_PRODUCT, scan_shape, products_suit_gpu),
    SCAN_GRADIENT("zeros = cumsum(input == 0, dim=dim); first = (input == 0) & (zeros == 1);"
                  "before = flip(where(zeros == 0, grad * result, 0), dim);"
                  "skipping = flip(grad * cumprod(where(first, 1, input), dim=dim), dim);"
                  "where(zeros == 0, flip(cumsum(before, dim=dim), dim) / input,"
                  "      where(first, flip(cumsum(skipping, dim=dim), dim), 0))"),
};

static int logcumsumexp_shape(wk_call *call, wk_layout *result) {
    wick_dtype dtype =
        wk_arg_dtype_or(call, DTYPE, wk_floating_or_default(wk_arg_layout(call, INPUT)->dtype));
    if (!wk_is_floating(dtype))
        return wk_fail(WICK_ERROR_DTYPE, "dtype must be floating, not %s", wick_dtype_name(dtype));
    return scan_layout(call, dtype, result);
}

WK_OP(logcumsumexp) = {
    {.name = "logcumsumexp",
     .family = "reduction",
     .summary = "The logarithm of the running sum of exponentials along a dim",
     .details = "It is computed in float64, relative to the largest element so far, so nothing "
                "overflows on the way.",
     .result_dtype = WK_FLOAT_WORDS,
     .example = "torch logcumsumexp '[0,0,1000]' --print",
     .example_output = "[0.0,0.6931472,1000.0]"},
    SCAN_PARAMS,
    SCAN(WK_SCAN_LOG_SUM_EXP, logcumsumexp_shape, wk_has_float64),
    SCAN_GRADIENT("size = log(abs(grad)) - result;"
                  "up = logcumsumexp(flip(where(grad > 0, size, -inf), dim), dim=dim);"
                  "down = logcumsumexp(flip(where(grad < 0, size, -inf), dim), dim=dim);"
                  "exp(input + flip(up, dim)) - exp(input + flip(down, dim))"),
};

static int extreme_shape(wk_call *call, wk_layout *results) {
    wick_dtype dtype = wk_arg_dtype_or(call, DTYPE, wk_arg_layout(call, INPUT)->dtype);
    bool fits = scan_layout(call, dtype, &results[0]) && scan_layout(call, WICK_INT64, &results[1]);
    return fits ? 2 : 0;
}

#define TO_INDICES "scatter_add(zeros_like(grad), indices, grad, dim=dim)"

WK_OP(cummax) = {
    {.name = "cummax",
     .family = "reduction",
     .summary = "The largest value so far along a dim, and its index",
     .details =
         "Of equal values the latest gives the index. From a NaN on, the value is NaN and "
         "the index is the latest NaN's. With skipna that holds only before the first number.",
     .result_dtype = "the input's; int64 for the indices",
     .example = "torch cummax '[1,3,2,3]' --print",
     .example_output = "[1.0,3.0,3.0,3.0]\n[0,1,1,3]",
     .returns_list = true,
     .result_names = {"values", "indices"}},
    SCAN_PARAMS,
    SCAN(WK_SCAN_MAX, extreme_shape, wk_has_float64),
    SCAN_GRADIENT(TO_INDICES),
};

WK_OP(cummin) = {
    {.name = "cummin",
     .family = "reduction",
     .summary = "The smallest value so far along a dim, and its index",
     .details =
         "Of equal values the latest gives the index. From a NaN on, the value is NaN and "
         "the index is the latest NaN's. With skipna that holds only before the first number.",
     .result_dtype = "the input's; int64 for the indices",
     .example = "torch cummin '[3,1,2,1]' --print",
     .example_output = "[3.0,1.0,1.0,1.0]\n[0,1,1,3]",
     .returns_list = true,
     .result_names = {"values", "indices"}},
    SCAN_PARAMS,
    SCAN(WK_SCAN_MIN, extreme_shape, wk_has_float64),
    SCAN_GRADIENT(TO_INDICES),
};
