/* Copies between windows on tensors' memory, whose strides may be negative or zero. */
#pragma once

#include "iter/copy.h"

typedef struct wk_window {
    char *data;
    wick_dtype dtype;
    int64_t step[WK_ITER_MAX_DIMS]; /* in bytes, outermost first */
} wk_window;

static inline wk_window wk_window_on(const wick_tensor *tensor) {
    wk_window window = {wk_data(tensor), wk_dtype(tensor)};
    for (int d = 0; d < wk_ndim(tensor); d++) window.step[d] = wk_step(tensor, d);
    return window;
}

static inline bool wk_copy_window(const wk_window *to, const wk_window *from, const int64_t *size,
                                  int ndim) {
    wick_iter it;
    wk_iter_init_sizes(&it, size, ndim);
    wk_iter_add_strided(&it, to->data, to->dtype, to->step);
    wk_iter_add_strided(&it, from->data, from->dtype, from->step);
    return wk_iter_copy(&it);
}
