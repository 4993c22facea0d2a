/* One position or a range of a dim, as a view. */
#include "ops/shape/slice.h"

#include "ops/shape/inverse.h"

static const wick_sym zero = {0}, one = {1};

bool wk_keep_position(wk_layout *view, int dim, wick_sym index) {
    wick_sym size = view->size[dim];
    if (!sym_require(sym_lt(index, size)) || !sym_require(sym_ge(index, sym_sub(zero, size))))
        return wk_fail(WICK_ERROR_INDEX, "index %s is out of range for dim %d of size %s",
                       wk_sym_text(index).chars, dim, wk_sym_text(size).chars);
    if (sym_known(sym_lt(index, zero)))
        index = sym_add(index, size);
    else if (!sym_known(sym_ge(index, zero)))
        index = sym_mod(index, size);
    view->offset = sym_add(view->offset, sym_mul(index, view->stride[dim]));
    view->size[dim] = one;
    return sym_is_valid(view->offset);
}

/* A bound as a position from 0 to `size`. */
static wick_sym clamp_bound(wick_sym bound, wick_sym size) {
    if (bound.word == INT64_MAX) return size;
    if (sym_known(sym_ge(bound, zero))) return sym_min(bound, size);
    if (sym_known(sym_lt(bound, zero))) return sym_max(sym_add(bound, size), zero);
    wick_sym is_negative = sym_min(sym_max(sym_sub(zero, bound), zero), one);
    return sym_min(sym_max(sym_add(bound, sym_mul(is_negative, size)), zero), size);
}

bool wk_keep_range(wk_layout *view, int dim, wk_stepped_range range) {
    if (!sym_require(sym_gt(range.step, zero)))
        return wk_fail(WICK_ERROR_ARGUMENT, "step must be positive, got %s",
                       wk_sym_text(range.step).chars);
    wick_sym start = clamp_bound(range.start, view->size[dim]);
    /* A start past the end gives no span whether or not it is clamped, and is simpler as it is. */
    wick_sym from =
        sym_known(sym_ge(range.start, zero)) && sym_known(sym_le(range.start, sym_of(INT32_MAX)))
            ? range.start
            : start;
    wick_sym span = sym_max(sym_sub(clamp_bound(range.end, view->size[dim]), from), zero);
    /* A symbolic quotient would add the step to the span, and no span reaches 2^62. */
    wick_sym length = !sym_is_plain(span) && sym_known(sym_gt(range.step, sym_of(INT64_MAX / 2)))
                          ? sym_min(span, one)
                          : sym_add(sym_div(sym_sub(span, one), range.step), one);
    view->offset = sym_add(view->offset, sym_mul(start, view->stride[dim]));
    view->size[dim] = length;

    /* A huge step that is never taken must not overflow the stride. */
    if (!sym_known(sym_gt(range.step, sym_of(INT32_MAX))) || !sym_known(sym_le(length, one)))
        view->stride[dim] = sym_mul(view->stride[dim], range.step);
    return sym_is_valid(length) && sym_is_valid(view->offset) && sym_is_valid(view->stride[dim]);
}

bool wk_take_part(const wk_call *call, int at, wk_layout *view) {
    int dim;
    if (view->ndim == 0) return wk_fail(WICK_ERROR_SHAPE, "a 0-d tensor has no dim to index");
    if (!wk_wrap_dim(wk_arg_int(call, at), view->ndim, &dim)) return false;
    wk_stepped_range range = WK_WHOLE_RANGE;
    range.start = wk_arg_size(call, at + 1);
    bool selects = call->op->param_count == at + 2;
    if (selects) {
        if (!wk_keep_position(view, dim, range.start)) return false;
        wk_remove_dims(view, (wk_dims)1 << dim);
        return true;
    }
    if (wk_given(call, at + 2)) range.end = wk_arg_size(call, at + 2);
    range.step = wk_arg_size(call, at + 3);
    return wk_keep_range(view, dim, range);
}

static wk_view_result part_view(const wk_call *call, wk_layout *view) {
    return wk_take_part(call, 1, view) ? WK_VIEW_DONE : WK_VIEW_FAILED;
}

WK_OP(select) = {
    {.summary = "A view of one position of a dim, without that dim",
     .example = "torch select '[[1,2,3],[4,5,6]]' 1 2 --print",
     .example_output = "[3.0,6.0]"},
    WK_PARAMS(WK_INPUT, WK_SELECT_PARAMS),
    WK_VIEW(select, part_view),
    WK_SELECT_GRADIENT,
};

WK_OP(slice) = {
    {.summary = "A view of start:end:step along a dim",
     .details = "As in Python, a bound that lies outside the dim is moved to its edge.",
     .example = "torch slice '[1,2,3,4,5]' --start 1 --step 2 --print",
     .example_output = "[2.0,4.0]"},
    WK_PARAMS(WK_INPUT, WK_SLICE_PARAMS),
    WK_VIEW(slice, part_view),
    WK_SLICE_GRADIENT,
};

static wk_view_result narrow_view(const wk_call *call, wk_layout *view) {
    if (view->ndim == 0) return wk_fail(WICK_ERROR_SHAPE, "a 0-d tensor has no dim to narrow");
    int dim;
    if (!wk_wrap_dim(wk_arg_int(call, 1), view->ndim, &dim)) return WK_VIEW_FAILED;

    wick_sym size = view->size[dim];
    wick_sym start = wk_arg_size(call, 2);
    wick_sym length = wk_arg_size(call, 3);
    if (!sym_require(sym_and(sym_ge(start, sym_sub(sym_of(0), size)), sym_le(start, size))))
        return wk_fail(WICK_ERROR_INDEX, "start %s is out of range for dim %d of size %s",
                       wk_sym_text(start).chars, dim, wk_sym_text(size).chars);
    if (sym_choose(sym_lt(start, sym_of(0)))) start = sym_add(start, size);
    if (!sym_require(sym_and(sym_ge(length, sym_of(0)), sym_le(length, sym_sub(size, start)))))
        return wk_fail(WICK_ERROR_SHAPE, "length %s from start %s does not fit dim %d of size %s",
                       wk_sym_text(length).chars, wk_sym_text(start).chars, dim,
                       wk_sym_text(size).chars);

    view->offset = sym_add(view->offset, sym_mul(start, view->stride[dim]));
    view->size[dim] = length;
    return WK_VIEW_DONE;
}

WK_OP(narrow) = {
    {.summary = "A view of a range of one dim",
     .example = "torch narrow '[[1,2,3],[4,5,6]]' 1 1 2 --print",
     .example_output = "[[2.0,3.0],[5.0,6.0]]"},
    WK_PARAMS(WK_INPUT, WK_NARROW_PARAMS),
    WK_VIEW(narrow, narrow_view),
    WK_DERIVATIVE(wk_derive_narrow),
};
