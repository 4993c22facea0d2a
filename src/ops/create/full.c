/* Tensors of one value. */
#include "ops/create/create.h"
#include "ops/shape/window.h"

bool wk_fill(wick_tensor *result, wick_value number) {
    wk_element element;
    if (!wk_element_from_number(&element, wk_dtype(result), number)) return false;

    wk_window to = wk_window_on(result);
    wk_window from = {(char *)&element, to.dtype};
    return wk_copy_window(&to, &from, wick_shape(result), wk_ndim(result));
}

enum { SHAPE, VALUE, DTYPE };

/* The result is filled where it is to live, with float64 or without. */
static bool layout_in_place(wk_call *call, wick_dtype usual, wk_layout *result) {
    if (!wk_creation_layout(call, usual, wk_arg_sizes(call, SHAPE), wk_arg_count(call, SHAPE),
                            result))
        return false;
    if (!call->meta) call->device = call->destination;
    return true;
}

static int constant_shape(wk_call *call, wk_layout *result) {
    return layout_in_place(call, WICK_FLOAT32, result);
}

/* The variant is the value. */
static bool constant_run(wk_call *call, wick_tensor *const *results) {
    return wk_fill(wk_created(call, results[0]), WICK_INT(call->op->variant));
}

WK_OP(zeros) = {
    {.name = "zeros",
     .family = "creation",
     .summary = "A tensor of zeros",
     .result_dtype = WK_CREATION_DTYPE,
     .example = "torch zeros '[2,3]' --print",
     .example_output = "[[0.0,0.0,0.0],[0.0,0.0,0.0]]"},
    WK_PARAMS(WK_CREATION_SHAPE, WK_CREATION_OPTIONS),
    WK_KERNEL(constant_shape, constant_run, constant_run),
    .variant = 0,
};

WK_OP(ones) = {
    {.name = "ones",
     .family = "creation",
     .summary = "A tensor of ones",
     .result_dtype = WK_CREATION_DTYPE,
     .example = "torch ones 3 --dtype int64 --print",
     .example_output = "[1,1,1]"},
    WK_PARAMS(WK_CREATION_SHAPE, WK_CREATION_OPTIONS),
    WK_KERNEL(constant_shape, constant_run, constant_run),
    .variant = 1,
};

static int full_shape(wk_call *call, wk_layout *result) {
    wick_value value = call->args[VALUE];
    wick_dtype usual = wk_given(call, DTYPE) ? WICK_NO_DTYPE
                                             : wk_dtype_of_range(wk_arg_real(call, VALUE), 0, 1,
                                                                 value.kind != WICK_VALUE_FLOAT);
    return layout_in_place(call, usual, result) &&
           wk_element_from_number(&(wk_element){0}, result->dtype, value);
}

static bool full_run(wk_call *call, wick_tensor *const *results) {
    return wk_fill(wk_created(call, results[0]), call->args[VALUE]);
}

WK_OP(full) = {
    {.name = "full",
     .family = "creation",
     .summary = "A tensor of one value",
     .details =
         "A value outside the range of the dtype is an error. An integer dtype drops the fraction.",
     .result_dtype = "float32, or wider where that would round an integer",
     .example = "torch full '[2,2]' 7 --print",
     .example_output = "[[7.0,7.0],[7.0,7.0]]"},
    WK_PARAMS(WK_CREATION_SHAPE, WK_POSITIONAL("value", NUMBER, "the value of every element"),
              WK_RANGE_OPTIONS),
    WK_KERNEL(full_shape, full_run, full_run),
};
