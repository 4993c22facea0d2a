/* Ops that regroup the dims and keep the elements in row-major order. */
#include "graph/derivative.h"

/* Sets the sizes and row-major strides of `shape` from a request in which one size may be -1. */
static bool resolve_shape(wk_layout *shape, const wk_layout *input, const wick_sym *request,
                          int ndim) {
    if (!wk_check_rank(ndim)) return false;
    shape->ndim = ndim;
    int inferred = -1;
    for (int d = 0; d < ndim; d++) {
        shape->size[d] = request[d];
        if (!sym_known(sym_is(request[d], -1))) continue;
        if (inferred >= 0)
            return wk_fail(WICK_ERROR_SHAPE, "only one size can be -1, got %s",
                           wk_syms_text(request, ndim).chars);
        inferred = d;
        shape->size[d] = sym_of(1);
    }
    if (!wk_layout_dense(shape, input->dtype, shape->size, ndim)) return false;

    wick_sym numel = wk_numel(input);
    if (inferred >= 0) {
        wick_sym others = wk_numel(shape);
        if (!sym_require(sym_gt(others, sym_of(0))))
            return wk_fail(WICK_ERROR_SHAPE, "cannot infer the -1 in %s, beside a size of 0",
                           wk_syms_text(request, ndim).chars);
        shape->size[inferred] = sym_div(numel, others);
        if (!wk_layout_dense(shape, input->dtype, shape->size, ndim)) return false;
    }
    return sym_require(sym_eq(wk_numel(shape), numel)) ||
           wk_fail(WICK_ERROR_SHAPE, "shape %s does not fit the %s elements of %s",
                   wk_syms_text(request, ndim).chars, wk_sym_text(numel).chars,
                   wk_shape_text(input).chars);
}

static bool same_sizes(const wk_layout *a, const wk_layout *b) {
    if (a->ndim != b->ndim) return false;
    for (int d = 0; d < a->ndim; d++)
        if (!sym_known(sym_eq(a->size[d], b->size[d]))) return false;
    return true;
}

/* Whether a dim lies right outside `count` elements that are `step` apart. Where a symbolic count
 * may be 0, a dense tensor's stride counts it as 1. */
static bool lies_outside(wick_sym stride, wick_sym count, wick_sym step) {
    return sym_known(sym_eq(stride, sym_mul(count, step))) ||
           (!sym_is_plain(count) &&
            sym_known(sym_eq(stride, sym_mul(sym_max(count, sym_of(1)), step))));
}

/* The input's dims fall into groups, each of which steps evenly through memory. A view exists if
 * every group can be dealt out to whole dims of the new shape. */
static bool find_strides(wick_sym *stride, const wk_layout *shape, const wk_layout *input) {
    int next = shape->ndim - 1;
    for (int d = input->ndim - 1; d >= 0;) {
        wick_sym step = input->stride[d];
        wick_sym group = input->size[d--];
        for (int inner = d + 1; d >= 0; group = sym_mul(group, input->size[d--])) {
            if (sym_known(sym_is(input->size[d], 1))) continue;
            if (!lies_outside(input->stride[d], input->size[inner], input->stride[inner])) break;
            inner = d;
        }

        wick_sym dealt = sym_of(1);
        while (next >= 0 &&
               (!sym_known(sym_eq(dealt, group)) || sym_known(sym_is(shape->size[next], 1)))) {
            if (sym_known(sym_gt(dealt, group))) return false;
            stride[next] = sym_mul(dealt, step);
            dealt = sym_mul(dealt, shape->size[next--]);
        }
        if (!sym_known(sym_eq(dealt, group))) return false;
    }
    return next < 0;
}

/* Gives `view` the sizes of `shape`, a row-major layout of as many elements. */
static wk_view_result regroup(wk_layout *view, const wk_layout *shape) {
    bool empty = sym_known(sym_is(wk_numel(view), 0));
    if (empty && same_sizes(view, shape)) return WK_VIEW_DONE;

    wick_sym found[WICK_MAX_DIMS] = {0};
    const wick_sym *stride = shape->stride;
    if (!empty && find_strides(found, shape, view))
        stride = found;
    else if (!empty && !wk_is_contiguous(view))
        return WK_VIEW_NEEDS_COPY;

    view->ndim = shape->ndim;
    for (int d = 0; d < shape->ndim; d++) {
        view->size[d] = shape->size[d];
        view->stride[d] = stride[d];
    }
    return WK_VIEW_DONE;
}

static wk_view_result reshape_view(const wk_call *call, wk_layout *view) {
    wk_layout shape;
    if (!resolve_shape(&shape, view, wk_arg_sizes(call, 1), wk_arg_count(call, 1)))
        return WK_VIEW_FAILED;
    return regroup(view, &shape);
}

WK_OP(reshape) = {
    {.summary = "The same elements, in row-major order, under another shape",
     .details = "The result is a view where the strides allow one, and otherwise a copy.",
     .example = "torch reshape '[1,2,3,4,5,6]' '[2,-1]' --print",
     .example_output = "[[1.0,2.0,3.0],[4.0,5.0,6.0]]"},
    WK_PARAMS(WK_INPUT,
              WK_POSITIONAL("shape", SIZES, "the new sizes; one may be -1, for what is left")),
    WK_VIEW(reshape, reshape_view),
    WK_GRADIENTS("reshape(grad, sizes)"),
};

static wk_view_result flatten_view(const wk_call *call, wk_layout *view) {
    int first;
    int last;
    if (!wk_wrap_dim(wk_arg_int(call, 1), view->ndim, &first) ||
        !wk_wrap_dim(wk_arg_int(call, 2), view->ndim, &last))
        return WK_VIEW_FAILED;
    if (first > last)
        return wk_fail(WICK_ERROR_ARGUMENT, "start_dim %d comes after end_dim %d", first, last);
    if (first == last && view->ndim > 0) return WK_VIEW_DONE;

    wk_layout shape = {.ndim = 0};
    for (int d = 0; d < view->ndim; d++) {
        if (d > first && d <= last)
            shape.size[first] = sym_mul(shape.size[first], view->size[d]);
        else
            shape.size[shape.ndim++] = view->size[d];
    }
    if (shape.ndim == 0) shape.size[shape.ndim++] = sym_of(1);
    if (!wk_layout_dense(&shape, view->dtype, shape.size, shape.ndim)) return WK_VIEW_FAILED;
    return regroup(view, &shape);
}

WK_OP(flatten) = {
    {.summary = "Merges a range of dims into one",
     .details = "The result is a view where the strides allow one, and otherwise a copy.",
     .example = "torch flatten '[[1,2],[3,4]]' --print",
     .example_output = "[1.0,2.0,3.0,4.0]"},
    WK_PARAMS(WK_INPUT, WK_OPTION("start_dim", INT, "the first dim to merge", WK_DEFAULT_INT(0)),
              WK_OPTION("end_dim", INT, "the last dim to merge", WK_DEFAULT_INT(-1))),
    WK_VIEW(flatten, flatten_view),
    WK_GRADIENTS("reshape(grad, sizes)"),
};

static wk_view_result squeeze_view(const wk_call *call, wk_layout *view) {
    wk_dims candidates = wk_all_dims(view->ndim);
    if (wk_given(call, 1) &&
        !wk_wrap_dims(wk_arg_ints(call, 1), wk_arg_count(call, 1), view->ndim, &candidates))
        return WK_VIEW_FAILED;

    wk_dims removed = 0;
    for (int d = 0; d < view->ndim; d++)
        if (wk_has_dim(candidates, d) && sym_choose(sym_is(view->size[d], 1))) removed |= 1U << d;
    wk_remove_dims(view, removed);
    return WK_VIEW_DONE;
}

WK_OP(squeeze) = {
    {.summary = "A view without dims of size 1",
     .example = "torch squeeze '[[1],[2]]' --print",
     .example_output = "[1.0,2.0]"},
    WK_PARAMS(WK_INPUT,
              WK_OPTION("dim", INTS, "the dims to remove if their size is 1; all when not given")),
    WK_VIEW(squeeze, squeeze_view),
    WK_GRADIENTS("reshape(grad, sizes)"),
};

static wk_view_result unsqueeze_view(const wk_call *call, wk_layout *view) {
    int dim;
    if (!wk_wrap_dim(wk_arg_int(call, 1), view->ndim + 1, &dim)) return WK_VIEW_FAILED;
    wick_sym stride = dim < view->ndim ? sym_mul(view->size[dim], view->stride[dim]) : sym_of(1);
    return wk_insert_dim(view, dim, sym_of(1), stride) ? WK_VIEW_DONE : WK_VIEW_FAILED;
}

WK_OP(unsqueeze) = {
    {.summary = "A view with a new dim of size 1",
     .example = "torch unsqueeze '[1,2]' 1 --print",
     .example_output = "[[1.0],[2.0]]"},
    WK_PARAMS(WK_INPUT, WK_POSITIONAL("dim", INT, "the new dim's place in the result")),
    WK_VIEW(unsqueeze, unsqueeze_view),
    WK_GRADIENTS("reshape(grad, sizes)"),
};
