/* Tensors with the shape, dtype and memory order of another, whose data is never read. */
#include "graph/derivative.h"
#include "iter/operands.h"
#include "ops/create/create.h"
#include "ops/temporary.h"

enum { INPUT, VALUE };                         /* of full_like */
enum { OPTIONS = 1, GENERATOR = OPTIONS + 3 }; /* of those that draw */

#define MODEL WK_OPERAND("input", TENSOR, "the tensor to take the shape of")
#define LIKE_OPTIONS                                                           \
    WK_OPTION("dtype", DTYPE, "the result's dtype; the input's if not given"), \
        WK_LIKE_DEVICE_AND_GRAD_OPTIONS

static bool layout_like(wk_call *call, wk_layout *result) {
    const wk_layout *model = wk_arg_layout(call, INPUT);
    wick_dtype usual = wk_common_dtype(&(wk_inputs){{wk_arg_tensor(call, INPUT)}, 1}, false);
    return wk_creation_layout(call, usual, model->size, model->ndim, result) &&
           wk_layout_dense_like(result, &model, 1);
}

static bool fill_like(wk_call *call, wick_value number) {
    wk_layout layout;
    if (!layout_like(call, &layout) ||
        !wk_element_from_number(&(wk_element){0}, layout.dtype, number))
        return false;
    call->device = call->destination;
    if (!wk_return(call, wk_new_result(call, &layout))) return false;
    wick_tensor *result = wk_created(call, call->results[0]);
    return call->meta || wk_fill(result, number);
}

static bool zeros_like(wk_call *call) { return fill_like(call, WICK_INT(0)); }

WK_OP(zeros_like) = {
    {.name = "zeros_like",
     .family = "creation",
     .summary = "Zeros in the shape of a tensor",
     .result_dtype = "the input's, unless dtype is given",
     .example = "torch zeros_like '[[1,2]]' --print",
     .example_output = "[[0.0,0.0]]"},
    WK_PARAMS(MODEL, LIKE_OPTIONS),
    WK_COMPOSITE(zeros_like),
    WK_CONSTANT,
};

static bool ones_like(wk_call *call) { return fill_like(call, WICK_INT(1)); }

WK_OP(ones_like) = {
    {.name = "ones_like",
     .family = "creation",
     .summary = "Ones in the shape of a tensor",
     .result_dtype = "the input's, unless dtype is given",
     .example = "torch ones_like '[5,6]' --dtype int64 --print",
     .example_output = "[1,1]"},
    WK_PARAMS(MODEL, LIKE_OPTIONS),
    WK_COMPOSITE(ones_like),
    WK_CONSTANT,
};

static bool full_like(wk_call *call) { return fill_like(call, call->args[VALUE]); }

WK_OP(full_like) = {
    {.name = "full_like",
     .family = "creation",
     .summary = "One value in the shape of a tensor",
     .details =
         "A value outside the range of the dtype is an error. An integer dtype drops the fraction.",
     .result_dtype = "the input's, unless dtype is given",
     .example = "torch full_like '[1,2]' 7 --print",
     .example_output = "[7.0,7.0]"},
    WK_PARAMS(MODEL, WK_POSITIONAL("value", NUMBER, "the value of every element"), LIKE_OPTIONS),
    WK_COMPOSITE(full_like),
    WK_CONSTANT,
};

/* `op` is rand or randn. */
static bool draw_like(wk_call *call, const char *op) {
    wk_layout layout;
    if (!layout_like(call, &layout)) return false;
    if (!wk_is_floating(layout.dtype))
        return wk_fail(WICK_ERROR_DTYPE, "needs a floating dtype, got %s",
                       wick_dtype_name(layout.dtype));
    wk_storage *storage = &wk_no_storage;
    if (!call->meta) {
        const wick_arg args[] = {{NULL, wk_size_value(wk_numel(&layout))},
                                 {"dtype", WICK_DTYPE(layout.dtype)},
                                 {"generator", call->args[GENERATOR]}};
        wick_tensor *drawn =
            wk_temp_item(call, wick_call(wick_op_find(op), args, WK_COUNT(args)), 0);
        if (!drawn) return false;
        storage = drawn->storage;
    }
    return wk_return(call, wk_tensor_view(storage, &layout)) && wk_created(call, call->results[0]);
}

static bool rand_like(wk_call *call) { return draw_like(call, "rand"); }

WK_OP(rand_like) = {
    {.name = "rand_like",
     .family = "creation",
     .summary = "Random values, uniform in [0, 1), in the shape of a tensor",
     .details = "They are the values of rand, laid out in the memory order of the input.",
     .result_dtype = "the input's, unless dtype is given",
     .example = "torch manual_seed 0 && torch rand_like '[1,2,3]' --print",
     .example_output = "[0.4962566,0.7682218,0.08847743]"},
    WK_PARAMS(MODEL, LIKE_OPTIONS, WK_GENERATOR_OPTION),
    WK_COMPOSITE(rand_like),
    WK_CONSTANT,
};

static bool randn_like(wk_call *call) { return draw_like(call, "randn"); }

WK_OP(randn_like) = {
    {.name = "randn_like",
     .family = "creation",
     .summary = "Standard normal random values, in the shape of a tensor",
     .details = "They are the values of randn, laid out in the memory order of the input.",
     .result_dtype = "the input's, unless dtype is given",
     .example = "torch manual_seed 0 && torch randn_like '[1,2,3]' --print",
     .example_output = "[1.5409961,-0.2934289,-2.1787894]"},
    WK_PARAMS(MODEL, LIKE_OPTIONS, WK_GENERATOR_OPTION),
    WK_COMPOSITE(randn_like),
    WK_CONSTANT,
};
