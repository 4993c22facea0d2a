/* What convolution and pooling share. An image is [N,C,H,W] or [C,H,W]; with one spatial dim, it
 * has no H. */
#pragma once

#include "kernels/window/window.h"
#include "ops/require.h"
#include "ops/temporary.h"

/* How a window moves along each spatial dim. */
typedef struct wk_slide {
    int dims;
    int64_t stride[2], padding[2], dilation[2];
} wk_slide;

/* Reads one integer, or one for each of `dims`, from `least` to INT32_MAX. */
bool wk_arg_per_dim(const wk_call *call, int at, int dims, int64_t least, int64_t *values);

/* Floating, of the right rank, and empty only in the batch. */
bool wk_require_image(const wk_call *call, int at, int dims);

/* Replaces the spatial sizes of an image with the numbers of positions of a window. */
bool wk_count_positions(const wk_slide *slide, const wick_sym *taps, wk_layout *image);

/* For two spatial dims. */
wk_window wk_window_of(const wk_slide *slide, const int64_t *taps, const wick_tensor *image,
                       const wick_tensor *grid);

static inline const wk_window_kernels *wk_window_kernels_for(wick_dtype dtype) {
    return dtype == WICK_FLOAT64 ? wk_window_double() : wk_window_float();
}

/* An argument, row-major in the loops' dtype. */
static inline wick_tensor *wk_open_image(wk_call *call, int at, wick_dtype dtype) {
    return wk_row_major(call, wk_arg_tensor(call, at), dtype);
}
