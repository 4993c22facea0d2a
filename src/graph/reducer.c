#include "graph/reducer.h"

#include "graph/results.h"

static wick_dtype result_dtype(wk_family family, wick_dtype input) {
    switch (family) {
    case WK_FAMILY_SUM: return wk_is_floating(input) ? input : WICK_INT64;
    case WK_FAMILY_FLOAT: return wk_floating_or_default(input);
    case WK_FAMILY_MEAN: return input == WICK_FLOAT64 ? input : WICK_FLOAT32;
    case WK_FAMILY_BOOL: return WICK_BOOL8;
    case WK_FAMILY_LONG: return WICK_INT64;
    default: return input;
    }
}

static bool settle_dtypes(wk_reduction *r, wk_family family, wick_dtype input, wick_dtype asked) {
    r->real = family == WK_FAMILY_FLOAT || family == WK_FAMILY_MEAN;
    r->read_as = asked && family != WK_FAMILY_LONG ? asked : input;
    r->result_dtypes[0] = asked ? asked : result_dtype(family, input);
    r->wraps = family == WK_FAMILY_SUM && asked && !wk_is_floating(asked);
    return !r->real || wk_is_floating(r->result_dtypes[0]) ||
           wk_fail(WICK_ERROR_DTYPE, "dtype must be floating, not %s", wick_dtype_name(asked));
}

bool wk_require_elements(const wk_reduction *r) {
    for (int d = 0; d < r->shape->ndim; d++) {
        if (wk_has_dim(r->dims, d) && !sym_require(sym_gt(r->shape->size[d], sym_of(0)))) {
            return wk_fail(WICK_ERROR_SHAPE,
                           "there is no result for no elements: dim %d of %s is empty", d,
                           wk_shape_text(r->shape).chars);
        }
    }
    return true;
}

/* An index or a count must come out exact, whatever the data. */
static bool check_count_fits(const wk_reduction *r) {
    wick_sym most = sym_of(1);
    for (int d = 0; d < r->shape->ndim; d++) {
        if (wk_has_dim(r->dims, d)) most = sym_mul(most, r->shape->size[d]);
    }
    if (r->indexed) most = sym_sub(most, sym_of(1));
    wick_dtype dtype = r->result_dtypes[0];
    return dtype == WICK_INT64 ||
           sym_require(sym_le(most, sym_of(wk_largest_exact_integer(dtype)))) ||
           wk_fail(WICK_ERROR_DTYPE, "dtype %s cannot hold every result up to %s",
                   wick_dtype_name(dtype), wk_sym_text(most).chars);
}

static bool shape_rule(const wk_reduction *r, wk_layout *results) {
    wick_sym size[WICK_MAX_DIMS];
    int ndim = 0;
    for (int d = 0; d < r->shape->ndim; d++) {
        bool reduced = wk_has_dim(r->dims, d);
        if (!reduced || r->keepdim) size[ndim++] = reduced ? sym_of(1) : r->shape->size[d];
    }
    for (int i = 0; i < r->result_count; i++) {
        if (!wk_layout_dense(&results[i], r->result_dtypes[i], size, ndim)) return false;
    }
    return true;
}

bool wk_reducer_kind(wk_call *call) {
    enum { INPUT, DIM, KEEPDIM, DTYPE };
    const wk_reducer_op *op = call->op->reducer;
    const wick_tensor *input = wk_arg_tensor(call, INPUT);
    wk_reduction r = {
        op->reducer,       {.flags = op->flags},    .input_count = 1,
        .inputs = {input}, .shape = &input->layout, .keepdim = wk_arg_bool(call, KEEPDIM),
        .result_count = 1};
    /* As in PyTorch, an empty list of dims means all of them. */
    r.dims = wk_all_dims(r.shape->ndim);
    int dim_count = wk_arg_count(call, DIM);
    if (dim_count > 0 && !wk_wrap_dims(wk_arg_ints(call, DIM), dim_count, r.shape->ndim, &r.dims))
        return false;

    wick_dtype asked = op->family == WK_FAMILY_BOOL ? WICK_NO_DTYPE : wk_arg_dtype(call, DTYPE);
    wk_layout layouts[WK_REDUCE_MAX_RESULTS];
    if (!settle_dtypes(&r, op->family, wk_dtype(input), asked) ||
        (op->configure && !op->configure(call, &r)) ||
        (op->needs_elements && !wk_require_elements(&r)) ||
        (op->family == WK_FAMILY_LONG && !check_count_fits(&r)) || !shape_rule(&r, layouts) ||
        !wk_make_results(call, layouts, r.result_count, WK_WRITES_ANYWHERE)) {
        return false;
    }
    for (int i = 0; i < r.result_count; i++) r.results[i] = call->results[i];
    return wk_reduce(&r);
}
