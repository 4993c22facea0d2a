/* A range of one dim, as a view. */
#include "ops/shape/inverse.h"
#include "ops/shape/view.h"

static wk_view_result narrow_view(const wk_call *call, wk_layout *view) {
    if (view->ndim == 0) return wk_view_fail(WICK_ERROR_SHAPE, "a 0-d tensor has no dim to narrow");
    int dim;
    if (!wk_wrap_dim(wk_arg_int(call, 1), view->ndim, &dim)) return WK_VIEW_FAILED;

    wick_sym size = view->size[dim];
    wick_sym start = wk_arg_size(call, 2);
    wick_sym length = wk_arg_size(call, 3);
    if (!sym_require(sym_and(sym_ge(start, sym_sub(sym_of(0), size)), sym_le(start, size))))
        return wk_view_fail(WICK_ERROR_INDEX, "start %s is out of range for dim %d of size %s",
                            wk_sym_text(start).chars, dim, wk_sym_text(size).chars);
    if (sym_choose(sym_lt(start, sym_of(0)))) start = sym_add(start, size);
    if (!sym_require(sym_and(sym_ge(length, sym_of(0)), sym_le(length, sym_sub(size, start)))))
        return wk_view_fail(
            WICK_ERROR_SHAPE, "length %s from start %s does not fit dim %d of size %s",
            wk_sym_text(length).chars, wk_sym_text(start).chars, dim, wk_sym_text(size).chars);

    view->offset = sym_add(view->offset, sym_mul(start, view->stride[dim]));
    view->size[dim] = length;
    return WK_VIEW_DONE;
}

WK_OP(narrow) = {
    {.name = "narrow",
     .family = "shape",
     .summary = "A view of a range of one dim",
     .result_dtype = "the input's",
     .example = "torch narrow '[[1,2,3],[4,5,6]]' 1 1 2 --print",
     .example_output = "[[2.0,3.0],[5.0,6.0]]"},
    WK_PARAMS(WK_INPUT, WK_POSITIONAL("dim", INT, "the dim to narrow"),
              WK_POSITIONAL("start", SIZE, "the first position kept; from the end when negative"),
              WK_POSITIONAL("length", SIZE, "how many positions are kept")),
    WK_VIEW(narrow_view),
    WK_DERIVATIVE(wk_derive_narrow),
};
