/* The median and the mode. */
#include "graph/blocks.h"
#include "ops/order/conditions.h"
#include "ops/order/on_gpu.h"
#include "ops/order/select.h"
#include "ops/reduce/gradient.h"
#include "ops/require.h"

enum { INPUT, DIM, KEEPDIM, DTYPE };

static wick_dtype dtype_of(const wk_call *call) {
    return wk_arg_dtype_or(call, DTYPE, wk_arg_layout(call, INPUT)->dtype);
}

static int choice_shape(wk_call *call, wk_layout *results) {
    const wk_layout *input = wk_arg_layout(call, INPUT);
    wk_dims reduced;
    if (!wk_arg_dims(call, DIM, input->ndim, &reduced)) return false;
    for (int d = 0; d < input->ndim; d++) {
        if (wk_has_dim(reduced, d) && !sym_require(sym_gt(input->size[d], sym_of(0))))
            return wk_fail(WICK_ERROR_SHAPE, "nothing to choose from: dim %d of %s is empty", d,
                           wk_shape_text(input).chars);
    }
    wick_sym size[WICK_MAX_DIMS];
    int ndim = wk_reduced_sizes(size, input, reduced, wk_arg_bool(call, KEEPDIM));
    return wk_given(call, DIM) ? wk_values_and_indices(results, dtype_of(call), size, ndim)
                               : wk_layout_dense(results, dtype_of(call), size, ndim);
}

#define CHOICE_PARAMS(dim_help)                                                                 \
    WK_PARAMS(WK_INPUT, WK_OPTION("dim", INT, dim_help),                                        \
              WK_OPTION("keepdim", BOOL, "keep each reduced dim, with size 1"),                 \
              WK_OPTION("dtype", DTYPE, "the values' dtype, to which the input is cast first"), \
              WK_CONDITION_OPTIONS)
#define MEDIAN_PARAMS CHOICE_PARAMS("the dim to reduce; without it, all of them")

#define CONDITION_WORDS \
    " With skipna, NaNs alone give NaN and the index of the first. min_count changes no index."

static bool run_choice(wk_call *call, wk_pick pick, bool skipna) {
    if (!wk_has_conditions(call)) return wk_kernel_kind(call);
    bool has_indices = pick == WK_PICK_MODE || wk_given(call, DIM);
    return wk_run_order_op(
        call, (wk_order_op){pick, DIM, dtype_of(call), dtype_of(call), skipna, has_indices});
}

static bool choose(wk_call *call, wk_lines lines, wk_rank_rule rule, bool skipna) {
    if (call->device) return wk_median_on_gpu(call, &lines, skipna);
    const int64_t *counts = NULL;
    if (skipna && wk_min_count(call) > 1 && wk_is_floating(dtype_of(call)) &&
        !(counts = wk_count_numbers(call, &lines)))
        return false;
    return wk_select_lines(call, lines, rule) && wk_apply_min_count(call, &lines, counts);
}

/* The indices of a mode by keys count through the first dims, as many as the keys have. */
static wick_tensor *to_first_dims(wk_backward *b) {
    bool has_all = wk_ndim(b->results[0]) == wk_ndim(wk_arg_tensor(&b->call, INPUT));
    int last = wk_arg_layout(&b->call, wk_condition_at(&b->call, WK_BY))->ndim - 1;
    wk_bind(b, "last", WICK_INT(last));
    wk_bind(b, "own", WICK_INT(has_all ? last : 0));
    wk_bind(b, "indices", WICK_TENSOR(b->results[1]));
    wk_bind(b, "dtype", WICK_DTYPE(wk_dtype(b->grads[0])));
    return wk_formula(b, "zeros = flatten(zeros_like(input, dtype=dtype), end_dim=last);"
                         "reshape(scatter_add(zeros, flatten(indices, end_dim=own),"
                         "                    flatten(grad, end_dim=own), dim=0), sizes)");
}

static wick_tensor *choice_derivative(wk_backward *b) {
    wk_call *call = &b->call;
    if (b->at != INPUT) return wk_no_derivative(b);
    if (wk_has_slices(call) && b->result_count == 1)
        return wk_fail_null(WICK_ERROR_UNSUPPORTED,
                            "by groups or windows it has a derivative only with dim");
    wick_tensor *const *given = b->grads;
    wick_tensor *grads[2] = {given[0]};
    if ((wk_has_condition(call, WK_SKIPNA) || wk_min_count(call) > 1) &&
        !(grads[0] = wk_formula(b, "where(isnan(result), 0, grad)")))
        return NULL;
    if (b->result_count == 2 && !wk_given(call, DIM) && !wk_has_condition(call, WK_BY))
        call->args[DIM] = WICK_INT(-1);
    b->grads = grads;
    wick_tensor *gradient =
        b->result_count == 2 && !wk_given(call, DIM) ? to_first_dims(b) : wk_derive_choice(b);
    b->grads = given;
    return gradient;
}

static int64_t lower_middle(const void *context, int64_t which, int64_t count, int64_t nans) {
    (void)context, (void)which;
    return nans > 0 ? count - 1 : (count - 1) / 2;
}

static int64_t middle_number(const void *context, int64_t which, int64_t count, int64_t nans) {
    return lower_middle(context, which, nans < count ? count - nans : count, 0);
}

static bool nanmedian_run(wk_call *call, wk_lines lines) {
    return choose(call, lines, (wk_rank_rule){middle_number, NULL, 1}, true);
}

static bool median_run(wk_call *call, wk_lines lines) {
    if (wk_has_condition(call, WK_SKIPNA)) return nanmedian_run(call, lines);
    return choose(call, lines, (wk_rank_rule){lower_middle, NULL, 1}, false);
}

static bool median_kind(wk_call *call) { return run_choice(call, WK_PICK_MEDIAN, false); }
static bool nanmedian_kind(wk_call *call) { return run_choice(call, WK_PICK_MEDIAN, true); }

WK_OP(median) = {
    {.name = "median",
     .family = "reduction",
     .summary = "The middle value; with a dim, the values and their indices",
     .details = "Of an even number of elements it is the lower of the middle two. Any NaN makes it "
                "NaN. The index is the lowest that holds the value. The median of nothing is an "
                "error." CONDITION_WORDS,
     .result_dtype = "the input's; int64 for the indices",
     .example = "torch median '[[5,1,3],[4,9,2]]' --dim 1 --print",
     .example_output = "[3.0,4.0]\n[2,0]",
     .returns_list = true,
     .result_names = {"values", "indices"}},
    MEDIAN_PARAMS,
    WK_LINE_OF_KIND(median_kind, choice_shape, median_run, WK_ORDER_ON_GPU, .streams = true),
    WK_DERIVATIVE(choice_derivative),
};

WK_OP(nanmedian) = {
    {.name = "nanmedian",
     .family = "reduction",
     .summary = "The middle value, leaving out NaNs; with a dim, the values and their indices",
     .details = "Of an even number it is the lower of the middle two, and of NaNs alone it is NaN. "
                "The index is the lowest that holds the value. An empty input is an error.",
     .result_dtype = "the input's; int64 for the indices",
     .example = "torch nanmedian '[5,NaN,1,3]' --print",
     .example_output = "3.0",
     .returns_list = true,
     .result_names = {"values", "indices"}},
    MEDIAN_PARAMS,
    WK_LINE_OF_KIND(nanmedian_kind, choice_shape, nanmedian_run, WK_ORDER_ON_GPU, .streams = true),
    WK_DERIVATIVE(choice_derivative),
};

static bool mode_run(wk_call *call, wk_lines lines) {
    bool skipna = wk_has_condition(call, WK_SKIPNA);
    return choose(call, lines, WK_MOST_FREQUENT(skipna), skipna);
}

/* The call starts again with its dim, so that it streams along the others. */
static bool mode_kind(wk_call *call) {
    if (wk_given(call, DIM) || wk_has_condition(call, WK_BY))
        return run_choice(call, WK_PICK_MODE, false);
    call->args[DIM] = WICK_INT(-1);
    return !call->meta && (call->lazy || call->is_mapped) ? wk_run_by_blocks(call)
                                                          : mode_kind(call);
}

WK_OP(mode) = {
    {.name = "mode",
     .family = "reduction",
     .summary = "The most frequent values along a dim, and their indices",
     .details =
         "Of equally frequent values it is the smallest. All NaNs count as one value, the largest. "
         "The index is the lowest that holds the value. The mode of nothing is an "
         "error." CONDITION_WORDS,
     .result_dtype = "the input's; int64 for the indices",
     .example = "torch mode '[7,2,7,2,9]' --print",
     .example_output = "2.0\n1",
     .returns_list = true,
     .result_names = {"values", "indices"}},
    CHOICE_PARAMS("the dim to reduce; without it the last, or with by the first dims"),
    WK_LINE_OF_KIND(mode_kind, choice_shape, mode_run),
    WK_DERIVATIVE(choice_derivative),
};
