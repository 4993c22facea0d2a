/* Softmax on a device, for lines that a group's registers hold: memory is read once. */
#pragma once

#include "tensor/device.h"

enum { WK_GPU_LONGEST_SOFTMAX = 1 << 14 };

/* The result is not empty, is contiguous along `dim`, and is float32 or narrower. The input is
 * rounded to its dtype first, and may be pending. */
bool wk_gpu_softmax(wick_tensor *result, const wick_tensor *input, int dim, bool log);
