/* Convolutions and pools on a device. Each element is summed by one thread, in float64. */
#pragma once

#include "ops/nn/convolve.h"

/* As wk_convolve, for tensors of any layout and floating dtype. `result` is the computed one. */
bool wk_convolve_on_gpu(wk_call *call, const wk_convolution *convolution, wk_conv_role computed,
                        wick_tensor *result);

/* `grid` is the result, or going backward its gradient. */
bool wk_pool_on_gpu(wk_pooling pooling, const wk_window *window, wick_tensor *image,
                    wick_tensor *grid, wick_tensor *result);
