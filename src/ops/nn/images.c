#include "ops/nn/images.h"

#include <inttypes.h>

bool wk_arg_per_dim(const wk_call *call, int at, int dims, int64_t least, int64_t *values) {
    const char *name = call->op->params[at].name;
    int count = wk_arg_count(call, at);
    if (count != 1 && count != dims)
        return wk_fail(WICK_ERROR_ARGUMENT, "%s must be one integer%s, got %d", name,
                       dims == 2 ? " or two" : "", count);
    for (int d = 0; d < dims; d++) {
        values[d] = wk_arg_ints(call, at)[count == 1 ? 0 : d];
        if (values[d] < least || values[d] > INT32_MAX)
            return wk_fail(WICK_ERROR_ARGUMENT, "%s must be from %" PRId64 " to %d, not %" PRId64,
                           name, least, INT32_MAX, values[d]);
    }
    return true;
}

bool wk_require_image(const wk_call *call, int at, int dims) {
    const wk_layout *image = wk_arg_layout(call, at);
    if (image->ndim != dims + 1 && image->ndim != dims + 2)
        return wk_fail_shape(call, at,
                             dims == 2 ? "be [N,C,H,W] or [C,H,W]" : "be [N,C,L] or [C,L]");
    for (int d = image->ndim - dims - 1; d < image->ndim; d++) {
        if (!sym_require(sym_gt(image->size[d], sym_of(0))))
            return wk_fail(WICK_ERROR_SHAPE, "%s %s has empty samples", call->op->params[at].name,
                           wk_shape_text(image).chars);
    }
    return wk_require_floating(call, at);
}

bool wk_count_positions(const wk_slide *slide, const wick_sym *taps, wk_layout *image) {
    wick_sym *size = &image->size[image->ndim - slide->dims];
    for (int d = 0; d < slide->dims; d++) {
        wick_sym padded = sym_add(size[d], sym_of(2 * slide->padding[d]));
        wick_sym span = sym_mul(sym_sub(taps[d], sym_of(1)), sym_of(slide->dilation[d]));
        span = sym_add(span, sym_of(1));
        if (!sym_is_valid(padded) || !sym_is_valid(span)) return false;
        if (!sym_require(sym_le(span, padded)))
            return wk_fail(WICK_ERROR_SHAPE,
                           "the kernel spans %s, but dim %d of the input is %s with its padding",
                           wk_sym_text(span).chars, image->ndim - slide->dims + d,
                           wk_sym_text(padded).chars);
        size[d] = sym_add(sym_div(sym_sub(padded, span), sym_of(slide->stride[d])), sym_of(1));
    }
    return wk_layout_dense(image, image->dtype, image->size, image->ndim);
}

wk_window wk_window_of(const wk_slide *slide, const int64_t *taps, const wick_tensor *image,
                       const wick_tensor *grid) {
    wk_axis axes[2];
    for (int d = 0; d < 2; d++) {
        axes[d] = (wk_axis){.size = wk_size(image, wk_ndim(image) - 2 + d),
                            .positions = wk_size(grid, wk_ndim(grid) - 2 + d),
                            .taps = taps[d],
                            .stride = slide->stride[d],
                            .padding = slide->padding[d],
                            .dilation = slide->dilation[d]};
    }
    return (wk_window){axes[0], axes[1]};
}
