/* Row-major copies of views. Unlike a view, a copy does not keep all of the input's memory alive.
 */
#include "ops/shape/inverse.h"
#include "ops/shape/slice.h"
#include "plan/copy.h"

#include <wick/ops.h>

static bool return_copy(wk_call *call, const wick_tensor *view) {
    wk_layout dense;
    if (!view || !wk_layout_dense(&dense, wk_dtype(view), view->layout.size, wk_ndim(view)))
        return false;
    wick_tensor *copy = wk_new_result(call, &dense);
    return wk_return(call, copy) && (call->meta || wk_copy(copy, view));
}

static bool copy_part(wk_call *call) {
    wk_layout part = *wk_arg_layout(call, 0);
    return wk_take_part(call, 1, &part) &&
           return_copy(call, wk_temp(call, wk_view_of_input(call, &part)));
}

WK_OP(select_copy) = {
    {.name = "select_copy",
     .family = "shape",
     .summary = "A copy of what select views",
     .result_dtype = "the input's",
     .example = "torch select_copy '[[1,2,3],[4,5,6]]' 0 1 --print",
     .example_output = "[4.0,5.0,6.0]"},
    WK_PARAMS(WK_INPUT, WK_SELECT_PARAMS),
    WK_COMPOSITE(copy_part),
    WK_SELECT_GRADIENT,
};

WK_OP(slice_copy) = {
    {.name = "slice_copy",
     .family = "shape",
     .summary = "A copy of what slice views",
     .result_dtype = "the input's",
     .example = "torch slice_copy '[1,2,3,4,5]' --end 2 --print",
     .example_output = "[1.0,2.0]"},
    WK_PARAMS(WK_INPUT, WK_SLICE_PARAMS),
    WK_COMPOSITE(copy_part),
    WK_SLICE_GRADIENT,
};

static bool narrow_copy(wk_call *call) {
    wick_tensor *view =
        wick_narrow(wk_arg_tensor(call, 0), wk_arg_int(call, 1),
                    wk_size_value(wk_arg_size(call, 2)), wk_size_value(wk_arg_size(call, 3)), NULL);
    return return_copy(call, wk_temp(call, view));
}

WK_OP(narrow_copy) = {
    {.name = "narrow_copy",
     .family = "shape",
     .summary = "A copy of what narrow views",
     .result_dtype = "the input's",
     .example = "torch narrow_copy '[1,2,3,4,5]' 0 1 2 --print",
     .example_output = "[2.0,3.0]"},
    WK_PARAMS(WK_INPUT, WK_NARROW_PARAMS),
    WK_COMPOSITE(narrow_copy),
    WK_DERIVATIVE(wk_derive_narrow),
};

static bool split_copy(wk_call *call) {
    wick_value sizes = wk_arg_is_list(call, 1)
                           ? wk_sizes_value(wk_arg_sizes(call, 1), wk_arg_count(call, 1))
                           : wk_size_value(wk_arg_size(call, 1));
    wick_split_opts options = {sizeof options, .dim = call->args[2]};
    wick_list *views = wick_split(wk_arg_tensor(call, 0), sizes, &options);
    bool ok = views != NULL;
    for (int64_t i = 0; ok && i < wick_list_count(views); i++)
        ok = return_copy(call, wick_list_get(views, i));
    wick_list_free(views);
    return ok;
}

WK_OP(split_copy) = {
    {.name = "split_copy",
     .family = "shape",
     .summary = "Copies of what split views",
     .result_dtype = "the input's",
     .example = "torch split_copy '[1,2,3]' 2 --print",
     .example_output = "[1.0,2.0]\n[3.0]",
     .returns_list = true},
    WK_PARAMS(WK_INPUT, WK_SPLIT_PARAMS),
    WK_COMPOSITE(split_copy),
    WK_DERIVATIVE(wk_derive_split),
};
