/* The convolutions. The derivatives of conv2d and conv_transpose2d are each other, and
 * conv2d_weight. */
#include "graph/derivative.h"
#include "graph/devices.h"
#include "ops/create/create.h"
#include "ops/nn/images_gpu.h"

#include <inttypes.h>

enum { INPUT, WEIGHT, BIAS, STRIDE, PADDING, DILATION, GROUPS, OUTPUT_PADDING };
enum { GRAD = 1, WEIGHT_SIZE }; /* of conv2d_weight */

static bool read_slide(const wk_call *call, int dims, wk_slide *slide) {
    slide->dims = dims;
    return wk_arg_per_dim(call, STRIDE, dims, 1, slide->stride) &&
           wk_arg_per_dim(call, PADDING, dims, 0, slide->padding) &&
           wk_arg_per_dim(call, DILATION, dims, 1, slide->dilation);
}

static bool check_weight(const wk_call *call, int dims, const wick_sym *size, int ndim) {
    int64_t groups;
    if (!wk_arg_per_dim(call, GROUPS, 1, 1, &groups)) return false;
    bool valid = ndim == dims + 2;
    for (int d = 0; valid && d < ndim; d++) valid = sym_require(sym_gt(size[d], sym_of(0)));
    if (!valid)
        return wk_fail(WICK_ERROR_SHAPE, "weight must have %d dims and not be empty, got shape %s",
                       dims + 2, wk_syms_text(size, ndim).chars);
    return sym_require(sym_is(sym_mod(size[0], sym_of(groups)), 0)) ||
           wk_fail(WICK_ERROR_SHAPE, "dim 0 of weight %s does not divide into %" PRId64 " groups",
                   wk_syms_text(size, ndim).chars, groups);
}

/* Starts the result as the input's shape, with the channels that the weight gives. */
static bool begin_shape(const wk_call *call, int dims, const wick_sym *weight, int weight_ndim,
                        bool transposed, wk_layout *result) {
    if (!wk_require_image(call, INPUT, dims) || !check_weight(call, dims, weight, weight_ndim))
        return false;
    wk_layout_copy(result, wk_arg_layout(call, INPUT));
    wick_sym *channels = &result->size[result->ndim - dims - 1];
    wick_sym of_image = sym_mul(weight[1], sym_of(wk_arg_int(call, GROUPS)));
    wick_sym taken = transposed ? weight[0] : of_image;
    if (!sym_is_valid(of_image)) return false;
    if (!sym_require(sym_eq(*channels, taken)))
        return wk_fail(WICK_ERROR_SHAPE, "input %s has %s channels, but weight %s takes %s",
                       wk_shape_text(result).chars, wk_sym_text(*channels).chars,
                       wk_syms_text(weight, weight_ndim).chars, wk_sym_text(taken).chars);
    *channels = transposed ? of_image : weight[0];
    return true;
}

static bool check_parameters(const wk_call *call, int dims, const wk_layout *result) {
    return wk_require_dtype(call, WEIGHT, result->dtype) &&
           wk_require_dtype(call, BIAS, result->dtype) &&
           wk_require_shape(call, BIAS, &result->size[result->ndim - dims - 1], 1);
}

static bool conv_layout(const wk_call *call, int dims, wk_slide *slide, wk_layout *result) {
    const wk_layout *weight = wk_arg_layout(call, WEIGHT);
    return begin_shape(call, dims, weight->size, weight->ndim, false, result) &&
           check_parameters(call, dims, result) && read_slide(call, dims, slide) &&
           wk_count_positions(slide, &weight->size[2], result);
}

static int conv2d_shape(wk_call *call, wk_layout *result) {
    wk_slide slide;
    return conv_layout(call, 2, &slide, result);
}

static int transpose_shape(wk_call *call, wk_layout *result) {
    const wk_layout *weight = wk_arg_layout(call, WEIGHT);
    wk_slide slide;
    int64_t extra[2];
    if (!begin_shape(call, 2, weight->size, weight->ndim, true, result) ||
        !check_parameters(call, 2, result) || !read_slide(call, 2, &slide) ||
        !wk_arg_per_dim(call, OUTPUT_PADDING, 2, 0, extra))
        return 0;
    wick_sym *size = &result->size[result->ndim - 2];
    for (int d = 0; d < 2; d++) {
        if (extra[d] >= wk_max(slide.stride[d], slide.dilation[d]))
            return wk_fail(WICK_ERROR_ARGUMENT,
                           "output_padding %" PRId64
                           " must be less than the stride or the dilation",
                           extra[d]);
        wick_sym last = sym_mul(sym_sub(size[d], sym_of(1)), sym_of(slide.stride[d]));
        wick_sym span = sym_mul(sym_sub(weight->size[2 + d], sym_of(1)), sym_of(slide.dilation[d]));
        size[d] = sym_add(sym_add(last, span), sym_of(1 + extra[d] - 2 * slide.padding[d]));
        if (!sym_is_valid(size[d])) return 0;
        if (!sym_require(sym_gt(size[d], sym_of(0))))
            return wk_fail(WICK_ERROR_SHAPE, "padding %" PRId64 " leaves dim %d a size of %s",
                           slide.padding[d], result->ndim - 2 + d, wk_sym_text(size[d]).chars);
    }
    return wk_layout_dense(result, result->dtype, result->size, result->ndim);
}

static int weight_shape(wk_call *call, wk_layout *result) {
    const wick_sym *size = wk_arg_sizes(call, WEIGHT_SIZE);
    wk_slide slide;
    wk_layout grid;
    return begin_shape(call, 2, size, wk_arg_count(call, WEIGHT_SIZE), false, &grid) &&
           read_slide(call, 2, &slide) && wk_count_positions(&slide, &size[2], &grid) &&
           wk_require_shape(call, GRAD, grid.size, grid.ndim) &&
           wk_require_dtype(call, GRAD, grid.dtype) && wk_layout_dense(result, grid.dtype, size, 4);
}

/* A device takes it as it is. */
static const wick_tensor *operand(wk_call *call, int at, wick_dtype dtype) {
    return call->device ? wk_arg_tensor(call, at) : wk_open_image(call, at, dtype);
}

/* The variant is the role of the result. The two operands have the others. */
static bool convolve(wk_call *call, wick_tensor *const *results) {
    wick_tensor *result = results[0];
    wk_conv_role computed = (wk_conv_role)call->op->variant;
    bool of_weight = computed == WK_CONV_WEIGHT;
    if (of_weight && wk_count(wk_arg_tensor(call, INPUT)) == 0) return wk_fill(result, WICK_INT(0));
    if (wk_count(result) == 0) return true;
    wk_convolution c = {.groups = wk_arg_int(call, GROUPS)};
    if (!read_slide(call, 2, &c.slide)) return false;

    wick_dtype dtype = wk_working_float(wk_dtype(result));
    wk_conv_role first = computed == WK_CONV_IMAGE ? WK_CONV_GRID : WK_CONV_IMAGE;
    wk_conv_role second = of_weight ? WK_CONV_GRID : WK_CONV_WEIGHT;
    if (!(c.tensors[first] = operand(call, INPUT, dtype)) ||
        !(c.tensors[second] = operand(call, of_weight ? GRAD : WEIGHT, dtype)) ||
        (!of_weight && wk_given(call, BIAS) && !(c.bias = operand(call, BIAS, dtype))))
        return false;
    c.tensors[computed] = call->device ? result : wk_open_result(call, result, dtype);
    if (call->device) return wk_convolve_on_gpu(call, &c, computed, result);
    return c.tensors[computed] && wk_convolve(call, &c, computed) &&
           wk_close_result(result, c.tensors[computed]);
}

/* conv2d, on images of one row. */
static bool conv1d(wk_call *call) {
    wk_slide slide;
    wk_layout result;
    if (!conv_layout(call, 1, &slide, &result)) return false;
    wick_tensor *input = wk_temp(call, wick_unsqueeze(wk_arg_tensor(call, INPUT), -2, NULL));
    wick_tensor *weight = wk_temp(call, wick_unsqueeze(wk_arg_tensor(call, WEIGHT), -2, NULL));
    int64_t padding[] = {0, slide.padding[0]};
    wick_tensor *rows = wk_temp(
        call,
        wick_conv2d(input, weight,
                    WICK_OPTS(wick_conv2d_opts, .bias = call->args[BIAS],
                              .stride = call->args[STRIDE], .padding = WICK_INT_ARRAY(padding, 2),
                              .dilation = call->args[DILATION], .groups = call->args[GROUPS])));
    return wk_return(call, wick_squeeze(rows, WICK_OPTS(wick_squeeze_opts, .dim = WICK_INT(-2))));
}

#define SAME_WINDOW "stride=stride, padding=padding, dilation=dilation, groups=groups"

static wick_tensor *bias_gradient(wk_backward *b) {
    static const int64_t dims[] = {-1, -2, -4};
    wk_bind(b, "dims", WICK_INT_ARRAY(dims, wk_arg_layout(&b->call, INPUT)->ndim - 1));
    return wk_formula(b, "sum(grad, dim=dims)");
}

static wick_tensor *weight_gradient(wk_backward *b, const char *formula) {
    wk_bind(b, "size", wk_sizes_value(wk_arg_layout(&b->call, WEIGHT)->size, 4));
    return wk_formula(b, formula);
}

static wick_tensor *conv2d_derivative(wk_backward *b) {
    if (b->at == BIAS) return bias_gradient(b);
    if (b->at == WEIGHT)
        return weight_gradient(b, "conv2d_weight(input, grad, size, " SAME_WINDOW ")");

    const wick_tensor *input = wk_arg_tensor(&b->call, INPUT);
    wk_slide slide;
    if (!read_slide(&b->call, 2, &slide)) return NULL;
    int64_t unreached[2]; /* past the last window */
    for (int d = 0; d < 2; d++) {
        int64_t span =
            (wk_size(wk_arg_tensor(&b->call, WEIGHT), 2 + d) - 1) * slide.dilation[d] + 1;
        int64_t padded = wk_size(input, wk_ndim(input) - 2 + d) + 2 * slide.padding[d];
        unreached[d] = (padded - span) % slide.stride[d];
    }
    wk_bind(b, "unreached", WICK_INT_ARRAY(unreached, 2));
    return wk_formula(b,
                      "conv_transpose2d(grad, weight, output_padding=unreached, " SAME_WINDOW ")");
}

/* An output_padding of a stride or more makes room for positions that the input has not. They are
 * cut from its gradient, and count as zeros in the weight's. */
static wick_tensor *transpose_derivative(wk_backward *b) {
    if (b->at == BIAS) return bias_gradient(b);
    wk_slide slide;
    int64_t extra[2];
    if (!read_slide(&b->call, 2, &slide) || !wk_arg_per_dim(&b->call, OUTPUT_PADDING, 2, 0, extra))
        return NULL;
    int64_t sign = b->at == WEIGHT ? 1 : -1;
    int64_t margins[] = {0, sign * (extra[1] / slide.stride[1]), 0,
                         sign * (extra[0] / slide.stride[0])};
    bool fits = margins[1] == 0 && margins[3] == 0;
    wk_bind(b, "margins", WICK_INT_ARRAY(margins, 4));
    if (b->at == INPUT)
        return wk_formula(b, fits ? "conv2d(grad, weight, " SAME_WINDOW ")"
                                  : "pad(conv2d(grad, weight, " SAME_WINDOW "), margins)");
    return weight_gradient(b, fits ? "conv2d_weight(grad, input, size, " SAME_WINDOW ")"
                                   : "conv2d_weight(grad, pad(input, margins), size, " SAME_WINDOW
                                     ")");
}

#define IMAGE_INPUT WK_OPERAND("input", TENSOR, "[N,C,H,W] or [C,H,W]")
#define BIAS_OPTION WK_OPTION("bias", TENSOR, "added to each channel of the result")
#define WINDOW_OPTIONS(padding_help)                                                              \
    WK_OPTION("stride", INTS, "the step between windows: one number, or one per dim",             \
              WK_DEFAULT_INT(1)),                                                                 \
        WK_OPTION("padding", INTS, padding_help, WK_DEFAULT_INT(0)),                              \
        WK_OPTION("dilation", INTS, "the step between the kernel's elements", WK_DEFAULT_INT(1)), \
        WK_OPTION("groups", INT, "how many separate sets the channels form", WK_DEFAULT_INT(1))
#define CONV_OPTIONS WINDOW_OPTIONS("zeros added on each side of the input")
#define CONV_DTYPE "that of the operands, which must be one floating dtype"

WK_OP(conv1d) = {
    {.name = "conv1d",
     .family = "nn",
     .summary = "Slides filters along a signal, without flipping them",
     .result_dtype = CONV_DTYPE,
     .example = "torch conv1d '[[1,2,4,8]]' '[[[-1,1]]]' --print",
     .example_output = "[[1.0,2.0,4.0]]"},
    WK_PARAMS(WK_OPERAND("input", TENSOR, "[N,C,L] or [C,L]"),
              WK_OPERAND("weight", TENSOR, "the filters, [O,C/groups,K]"), BIAS_OPTION,
              CONV_OPTIONS),
    WK_COMPOSITE(conv1d),
    .batch = WK_BATCH_IMAGES,
};

WK_OP(conv2d) = {
    {.name = "conv2d",
     .family = "nn",
     .summary = "Slides filters over an image, without flipping them",
     .result_dtype = CONV_DTYPE,
     .example = "torch conv2d '[[[1,2,3],[4,5,6]]]' '[[[[1,0],[0,1]]]]' --print",
     .example_output = "[[[6.0,8.0]]]"},
    WK_PARAMS(IMAGE_INPUT, WK_OPERAND("weight", TENSOR, "the filters, [O,C/groups,KH,KW]"),
              BIAS_OPTION, CONV_OPTIONS),
    WK_KERNEL(conv2d_shape, convolve, convolve, wk_has_float64),
    WK_DERIVATIVE(conv2d_derivative),
    .batch = WK_BATCH_IMAGES,
    .variant = WK_CONV_GRID,
};

WK_OP(conv_transpose2d) = {
    {.name = "conv_transpose2d",
     .family = "nn",
     .summary = "Adds up a copy of the filters for each element of an image, scaled by it",
     .details = "This is the gradient of conv2d's input.",
     .result_dtype = CONV_DTYPE,
     .example = "torch conv_transpose2d '[[[1,2]]]' '[[[[1,10]]]]' --stride 2 --print",
     .example_output = "[[[1.0,10.0,2.0,20.0]]]"},
    WK_PARAMS(IMAGE_INPUT, WK_OPERAND("weight", TENSOR, "the filters, [C,O/groups,KH,KW]"),
              BIAS_OPTION, WINDOW_OPTIONS("cut from each side of the result"),
              WK_OPTION("output_padding", INTS,
                        "added at the end of each dim; less than the stride or the dilation",
                        WK_DEFAULT_INT(0))),
    WK_KERNEL(transpose_shape, convolve, convolve, wk_has_float64),
    WK_DERIVATIVE(transpose_derivative),
    .batch = WK_BATCH_IMAGES,
    .variant = WK_CONV_IMAGE,
};

WK_OP(conv2d_weight) = {
    {.name = "conv2d_weight",
     .family = "nn",
     .summary = "The gradient of conv2d's weight",
     .result_dtype = CONV_DTYPE,
     .example = "torch conv2d_weight '[[[1,2,3]]]' '[[[1,10]]]' '[1,1,1,2]' --print",
     .example_output = "[[[[21.0,32.0]]]]"},
    WK_PARAMS(IMAGE_INPUT, WK_OPERAND("grad", TENSOR, "the gradient of conv2d's result"),
              WK_POSITIONAL("weight_size", SIZES, "the weight's shape"), CONV_OPTIONS),
    WK_KERNEL(weight_shape, convolve, convolve, wk_has_float64),
    .variant = WK_CONV_WEIGHT,
};
