/* Views that reorder the dims. */
#include "graph/derivative.h"

#include <wick/ops.h>

/* Dim d of the view becomes what dim order[d] was. */
static wk_view_result reorder(wk_layout *view, const int *order) {
    wk_layout input;
    wk_layout_copy(&input, view);
    for (int d = 0; d < input.ndim; d++) {
        view->size[d] = input.size[order[d]];
        view->stride[d] = input.stride[order[d]];
    }
    return WK_VIEW_DONE;
}

static wk_view_result swap_dims(wk_layout *view, int a, int b) {
    int order[WICK_MAX_DIMS];
    for (int d = 0; d < WICK_MAX_DIMS; d++) order[d] = d;
    order[a] = b;
    order[b] = a;
    return reorder(view, order);
}

/* Wraps a list of distinct dims, of which there can be no more than `wrapped` holds. */
static bool wrap_list(const wk_call *call, int at, int ndim, int wrapped[WICK_MAX_DIMS],
                      wk_dims *set) {
    const int64_t *dims = wk_arg_ints(call, at);
    int count = wk_arg_count(call, at);
    if (!wk_wrap_dims(dims, count, ndim, set)) return false;
    for (int i = 0; i < count && ndim > 0; i++)
        wrapped[i] = (int)(dims[i] < 0 ? dims[i] + ndim : dims[i]);
    return true;
}

static wk_view_result permute_view(const wk_call *call, wk_layout *view) {
    if (wk_arg_count(call, 1) != view->ndim)
        return wk_fail(WICK_ERROR_ARGUMENT, "shape %s needs %d dims, got %d",
                       wk_shape_text(view).chars, view->ndim, wk_arg_count(call, 1));
    int order[WICK_MAX_DIMS] = {0};
    wk_dims set;
    return wrap_list(call, 1, view->ndim, order, &set) ? reorder(view, order) : WK_VIEW_FAILED;
}

static wick_tensor *permute_derivative(wk_backward *b) {
    int ndim = wk_arg_count(&b->call, 1);
    const int64_t *dims = wk_arg_ints(&b->call, 1);
    int64_t back[WICK_MAX_DIMS] = {0};
    for (int d = 0; d < ndim; d++) back[dims[d] < 0 ? dims[d] + ndim : dims[d]] = d;
    return wk_temp(&b->call, wick_permute(b->grads[0], WICK_INT_ARRAY(back, ndim), NULL));
}

WK_OP(permute) = {
    {.summary = "A view with the dims in another order",
     .example = "torch permute '[[[1,2],[3,4]]]' '[2,0,1]' --print",
     .example_output = "[[[1.0,3.0]],[[2.0,4.0]]]"},
    WK_PARAMS(WK_INPUT, WK_POSITIONAL("dims", INTS, "every dim of the input, in the order wanted")),
    WK_VIEW(permute, permute_view),
    WK_DERIVATIVE(permute_derivative),
};

static wk_view_result transpose_view(const wk_call *call, wk_layout *view) {
    int a;
    int b;
    if (!wk_wrap_dim(wk_arg_int(call, 1), view->ndim, &a) ||
        !wk_wrap_dim(wk_arg_int(call, 2), view->ndim, &b))
        return WK_VIEW_FAILED;
    return swap_dims(view, a, b);
}

WK_OP(transpose) = {
    {.summary = "A view with two dims swapped",
     .example = "torch transpose '[[1,2,3],[4,5,6]]' 0 1 --print",
     .example_output = "[[1.0,4.0],[2.0,5.0],[3.0,6.0]]"},
    WK_PARAMS(WK_INPUT, WK_POSITIONAL("dim0", INT, "one dim"),
              WK_POSITIONAL("dim1", INT, "the dim to swap it with")),
    WK_VIEW(transpose, transpose_view),
    WK_GRADIENTS("transpose(grad, dim0, dim1)"),
};

static wk_view_result t_view(const wk_call *call, wk_layout *view) {
    (void)call;
    if (view->ndim > 2)
        return wk_fail(WICK_ERROR_SHAPE, "needs at most 2 dims, got shape %s",
                       wk_shape_text(view).chars);
    return view->ndim == 2 ? swap_dims(view, 0, 1) : WK_VIEW_DONE;
}

WK_OP(t) = {
    {.summary = "A transposed view of a matrix",
     .details = "A vector or a 0-d tensor stays as it is.",
     .example = "torch t '[[1,2],[3,4]]' --print",
     .example_output = "[[1.0,3.0],[2.0,4.0]]"},
    WK_PARAMS(WK_INPUT),
    WK_VIEW(t, t_view),
    WK_GRADIENTS("t(grad)"),
};

static wk_view_result movedim_view(const wk_call *call, wk_layout *view) {
    int count = wk_arg_count(call, 1);
    if (count != wk_arg_count(call, 2))
        return wk_fail(WICK_ERROR_ARGUMENT, "source has %d dims but destination has %d", count,
                       wk_arg_count(call, 2));
    int source[WICK_MAX_DIMS] = {0};
    int destination[WICK_MAX_DIMS] = {0};
    wk_dims moved;
    wk_dims taken;
    if (!wrap_list(call, 1, view->ndim, source, &moved) ||
        !wrap_list(call, 2, view->ndim, destination, &taken))
        return WK_VIEW_FAILED;
    if (view->ndim == 0) return WK_VIEW_DONE;

    int order[WICK_MAX_DIMS] = {0};
    for (int i = 0; i < count; i++) order[destination[i]] = source[i];
    for (int d = 0, unmoved = 0; d < view->ndim; d++) {
        if (wk_has_dim(taken, d)) continue;
        while (wk_has_dim(moved, unmoved)) unmoved++;
        order[d] = unmoved++;
    }
    return reorder(view, order);
}

WK_OP(movedim) = {
    {.summary = "A view with dims moved to new places, and the others kept in order",
     .example = "torch movedim '[[[1,2],[3,4]]]' 0 -1 --print",
     .example_output = "[[[1.0],[2.0]],[[3.0],[4.0]]]"},
    WK_PARAMS(WK_INPUT, WK_POSITIONAL("source", INTS, "the dims to move"),
              WK_POSITIONAL("destination", INTS, "the place of each in the result")),
    WK_VIEW(movedim, movedim_view),
    WK_GRADIENTS("movedim(grad, destination, source)"),
};
