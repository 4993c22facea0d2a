/* The ops that sort. */
#include "ops/order/on_gpu.h"
#include "ops/order/sort.h"
#include "ops/reduce/gradient.h"

#include <inttypes.h>

enum { INPUT, DIM, DESCENDING };

#define SORT_PARAMS                                                                         \
    WK_PARAMS(WK_INPUT, WK_OPTION("dim", INT, "the dim to sort along", WK_DEFAULT_INT(-1)), \
              WK_OPTION("descending", BOOL, "put the largest first"))

#define ORDER_DETAILS                                                                         \
    "Equal values keep their order, and -0 equals 0. NaN is larger than any number. The dim " \
    "can have at most 4294967296 elements."

bool wk_check_sorted_length(wick_sym length) {
    return !sym_known(sym_gt(length, sym_of(WK_MAX_SORTED))) ||
           wk_fail(WICK_ERROR_OVERFLOW, "sorting %s elements is over the limit of %" PRId64,
                   wk_sym_text(length).chars, WK_MAX_SORTED);
}

static bool sorted_layout(const wk_call *call, int64_t along, wick_dtype dtype, wk_layout *result) {
    const wk_layout *input = wk_arg_layout(call, INPUT);
    int dim;
    return wk_wrap_dim(along, input->ndim, &dim) &&
           (input->ndim == 0 || wk_check_sorted_length(input->size[dim])) &&
           wk_layout_dense(result, dtype, input->size, input->ndim);
}

static int sort_shape(wk_call *call, wk_layout *results) {
    int64_t dim = wk_arg_int(call, DIM);
    bool fits = sorted_layout(call, dim, wk_arg_layout(call, INPUT)->dtype, &results[0]) &&
                sorted_layout(call, dim, WICK_INT64, &results[1]);
    return fits ? 2 : 0;
}

static bool sort_run(wk_call *call, wk_lines lines) {
    bool descending = wk_arg_bool(call, DESCENDING);
    return call->device ? wk_take_sorted_on_gpu(call, &lines, descending, false)
                        : wk_sort_lines(&lines, descending);
}

WK_OP(sort) = {
    {.name = "sort",
     .family = "order",
     .summary = "The values in order along a dim, and the indices that they had",
     .details = ORDER_DETAILS,
     .result_dtype = "the input's; int64 for the indices",
     .example = "torch sort '[4,9,1,9,7]' --descending --print",
     .example_output = "[9.0,9.0,7.0,4.0,1.0]\n[1,3,4,0,2]",
     .returns_list = true,
     .result_names = {"values", "indices"}},
    SORT_PARAMS,
    WK_LINE(sort_shape, sort_run, WK_ORDER_ON_GPU),
    WK_DERIVATIVE(wk_derive_ordered),
};

static int argsort_shape(wk_call *call, wk_layout *result) {
    return sorted_layout(call, wk_arg_int(call, DIM), WICK_INT64, result);
}

static bool argsort_run(wk_call *call, wk_lines lines) {
    lines.indices = lines.values;
    lines.values = NULL;
    return sort_run(call, lines);
}

WK_OP(argsort) = {
    {.name = "argsort",
     .family = "order",
     .summary = "The indices that put the values in order along a dim",
     .details = ORDER_DETAILS,
     .result_dtype = "int64",
     .example = "torch argsort '[4,9,1,9,7]' --print",
     .example_output = "[2,0,4,1,3]"},
    SORT_PARAMS,
    WK_LINE(argsort_shape, argsort_run, WK_ORDER_ON_GPU),
};

static int msort_shape(wk_call *call, wk_layout *result) {
    return sorted_layout(call, 0, wk_arg_layout(call, INPUT)->dtype, result);
}

static bool msort_run(wk_call *call, wick_tensor *const *results) {
    const wick_tensor *input = wk_arg_tensor(call, INPUT);
    if (wk_count(input) == 0) return true;
    wk_lines lines = wk_lines_of(input, wk_ndim(input) > 0 ? 1U << 0 : 0, results[0], NULL);
    return call->device ? wk_take_sorted_on_gpu(call, &lines, false, false)
                        : wk_sort_lines(&lines, false);
}

static wick_tensor *msort_derivative(wk_backward *b) {
    wick_tensor *order = wk_formula(b, "argsort(input, dim=0)");
    return order ? wk_gradient_at_indices(b, order, 0) : NULL;
}

WK_OP(msort) = {
    {.name = "msort",
     .family = "order",
     .summary = "The values in ascending order along the first dim, without indices",
     .details = ORDER_DETAILS,
     .result_dtype = "the input's",
     .example = "torch msort '[[4,1],[2,3]]' --print",
     .example_output = "[[2.0,1.0],[4.0,3.0]]"},
    WK_PARAMS(WK_INPUT),
    WK_KERNEL(msort_shape, msort_run, msort_run, wk_order_suits_gpu),
    WK_DERIVATIVE(msort_derivative),
};
