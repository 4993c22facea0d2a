/* A tensor written into a part of another, or into a part of zeros. */
#include "graph/derivative.h"
#include "ops/create/create.h"
#include "ops/shape/slice.h"
#include "ops/shape/window.h"
#include "plan/copy.h"

/* In all four ops the parameters that name the part come after two others. */
enum { PART = 2 };

static bool write_part(const wk_call *call, wick_tensor *result, const wick_tensor *source) {
    wick_tensor part = {.storage = result->storage, .layout = result->layout};
    return wk_take_part(call, PART, &part.layout) && wk_copy(&part, source);
}

static int scatter_shape(wk_call *call, wk_layout *result) {
    const wk_layout *input = wk_arg_layout(call, 0), *source = wk_arg_layout(call, 1);
    wk_layout part = *input;
    if (!wk_take_part(call, PART, &part)) return false;
    if (!wk_same_shape(source, &part))
        return wk_fail(WICK_ERROR_SHAPE, "src has shape %s, but the part that it replaces has %s",
                       wk_shape_text(source).chars, wk_shape_text(&part).chars);
    wk_layout_copy(result, input);
    return wk_layout_dense_like(result, &input, 1);
}

static bool scatter_run(wk_call *call, wick_tensor *const *results) {
    return wk_copy(results[0], wk_arg_tensor(call, 0)) &&
           write_part(call, results[0], wk_arg_tensor(call, 1));
}

#define SCATTER_OPERANDS \
    WK_INPUT, WK_OPERAND("src", TENSOR, "the new values, in the shape of the part; they are cast")

WK_OP(select_scatter) = {
    {.name = "select_scatter",
     .family = "shape",
     .summary = "A copy with src in place of what select views",
     .result_dtype = "the input's",
     .example = "torch select_scatter '[[1,2],[3,4]]' '[8,9]' 1 0 --print",
     .example_output = "[[8.0,2.0],[9.0,4.0]]"},
    WK_PARAMS(SCATTER_OPERANDS, WK_SELECT_PARAMS),
    WK_KERNEL(scatter_shape, scatter_run, scatter_run, wk_casts_suit_gpu),
    WK_GRADIENTS("select_scatter(grad, zeros_like(src), dim, index)", "select(grad, dim, index)"),
};

WK_OP(slice_scatter) = {
    {.name = "slice_scatter",
     .family = "shape",
     .summary = "A copy with src in place of what slice views",
     .result_dtype = "the input's",
     .example = "torch slice_scatter '[1,2,3,4]' '[8,9]' --step 2 --print",
     .example_output = "[8.0,2.0,9.0,4.0]"},
    WK_PARAMS(SCATTER_OPERANDS, WK_SLICE_PARAMS),
    WK_KERNEL(scatter_shape, scatter_run, scatter_run, wk_casts_suit_gpu),
    WK_GRADIENTS("slice_scatter(grad, zeros_like(src), dim=dim, start=start, end=end, step=step)",
                 "slice(grad, dim=dim, start=start, end=end, step=step)"),
};

static bool broadcasts_to(const wk_layout *from, const wk_layout *to) {
    int added = to->ndim - from->ndim;
    bool fits = added >= 0;
    for (int d = 0; fits && d < from->ndim; d++)
        fits = sym_require(
            sym_or(sym_eq(from->size[d], to->size[added + d]), sym_is(from->size[d], 1)));
    return fits;
}

static int backward_shape(wk_call *call, wk_layout *result) {
    const wk_layout *grad = wk_arg_layout(call, 0);
    if (!wk_layout_dense(result, grad->dtype, wk_arg_sizes(call, 1), wk_arg_count(call, 1)))
        return false;
    wk_layout part = *result;
    return wk_take_part(call, PART, &part) &&
           (broadcasts_to(grad, &part) ||
            wk_fail(WICK_ERROR_SHAPE, "grad_output has shape %s, but the forward result has %s",
                    wk_shape_text(grad).chars, wk_shape_text(&part).chars));
}

static bool backward_run(wk_call *call, wick_tensor *const *results) {
    return wk_fill(results[0], WICK_INT(0)) && write_part(call, results[0], wk_arg_tensor(call, 0));
}

#define BACKWARD_PARAMS                                                      \
    WK_OPERAND("grad_output", TENSOR, "the gradient of the forward result"), \
        WK_POSITIONAL("input_sizes", SIZES, "the shape of the forward input")

WK_OP(select_backward) = {
    {.name = "select_backward",
     .family = "shape",
     .summary = "The gradient of select's input: zeros, but for the part selected",
     .result_dtype = "that of grad_output",
     .example = "torch select_backward '[8,9]' '[2,2]' 0 1 --print",
     .example_output = "[[0.0,0.0],[8.0,9.0]]"},
    WK_PARAMS(BACKWARD_PARAMS, WK_SELECT_PARAMS),
    WK_KERNEL(backward_shape, backward_run, backward_run),
    WK_GRADIENTS("select(grad, dim, index)"),
};

WK_OP(slice_backward) = {
    {.name = "slice_backward",
     .family = "shape",
     .summary = "The gradient of slice's input: zeros, but for the part sliced",
     .result_dtype = "that of grad_output",
     .example = "torch slice_backward '[8,9]' '[4]' --step 2 --print",
     .example_output = "[8.0,0.0,9.0,0.0]"},
    WK_PARAMS(BACKWARD_PARAMS, WK_SLICE_PARAMS),
    WK_KERNEL(backward_shape, backward_run, backward_run),
    WK_GRADIENTS("slice(grad, dim=dim, start=start, end=end, step=step)"),
};
