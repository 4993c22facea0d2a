/* Copies between strided arrays, converting the dtype. */
#pragma once

#include "tensor/tensor.h"

/* Writes `source`, broadcast to the shape of `target`, on all threads. The two must not overlap.
 * Fails only when cancelled. Conversions are those of kernels/convert.h. */
bool wk_copy(wick_tensor *target, const wick_tensor *source);

/* A row-major copy as `dtype`. */
wick_tensor *wk_dense_copy(const wick_tensor *source, wick_dtype dtype);
