/* Broadcasting, as a view. */
#include "graph/derivative.h"

/* Stretches one dim to `wanted`, if it is not that size already. */
static bool stretch(wk_layout *view, int dim, wick_sym wanted) {
    if (sym_known(sym_eq(view->size[dim], wanted))) return true;
    if (!wk_stretches(view->size[dim], wanted)) return sym_require(sym_eq(view->size[dim], wanted));
    view->size[dim] = wanted;
    view->stride[dim] = sym_of(0);
    return true;
}

static wk_view_result expand_view(const wk_call *call, wk_layout *view) {
    const wk_layout *input = wk_arg_layout(call, 0);
    const wick_sym *shape = wk_arg_sizes(call, 1);
    int ndim = wk_arg_count(call, 1);
    if (!wk_check_rank(ndim)) return WK_VIEW_FAILED;

    int added = ndim - input->ndim;
    bool fits = added >= 0;
    for (int d = input->ndim - 1; fits && d >= 0; d--)
        fits = sym_known(sym_is(shape[added + d], -1)) || stretch(view, d, shape[added + d]);
    for (int d = added - 1; fits && d >= 0; d--) {
        wick_sym stride = view->ndim > 0 ? sym_mul(view->size[0], view->stride[0]) : sym_of(0);
        fits = sym_require(sym_ge(shape[d], sym_of(0))) &&
               wk_insert_dim(view, 0, sym_of(1), stride) && stretch(view, 0, shape[d]);
    }
    if (!fits)
        return wk_fail(WICK_ERROR_SHAPE, "shape %s does not broadcast to %s",
                       wk_shape_text(input).chars, wk_syms_text(shape, ndim).chars);
    return wk_check_sizes(view) ? WK_VIEW_DONE : WK_VIEW_FAILED;
}

WK_OP(expand) = {
    {.summary = "A view that repeats dims of size 1, and adds leading dims, without a copy",
     .example = "torch expand '[[1],[2]]' '[-1,3]' --print",
     .example_output = "[[1.0,1.0,1.0],[2.0,2.0,2.0]]"},
    WK_PARAMS(WK_INPUT, WK_POSITIONAL("shape", SIZES, "the new sizes; -1 keeps a size as it is")),
    WK_VIEW(expand, expand_view),
    WK_GRADIENTS("grad"),
};
