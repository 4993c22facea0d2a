/* Runs a scan over a tensor, along the memory order and on all threads. */
#pragma once

#include "kernels/scan.h"
#include "tensor/tensor.h"

enum { WK_SCAN_FLAT = -1 };

/* Scans `input`, cast to the dtype of `result`, along `dim`. The result is dense in any order of
 * dims, and fastest in the input's; for WK_SCAN_FLAT it is row-major and of any shape.
 * Its bits depend on the shape and layout, and not on the number of threads. */
bool wk_run_scan(wk_scan_op op, wick_tensor *result, const wick_tensor *input, int dim);
