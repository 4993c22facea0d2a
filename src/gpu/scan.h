/* Scans on a device, which must have float64. */
#pragma once

#include "tensor/tensor.h"

typedef enum wk_scan_kind {
    WK_SCAN_SUM,
    WK_SCAN_PRODUCT,
    WK_SCAN_LOG_SUM_EXP,
    WK_SCAN_MAX,
    WK_SCAN_MIN,
} wk_scan_kind;

/* As wk_run_scan, where a negative dim stands for the flattened input, which may be pending. */
bool wk_gpu_scan(wk_scan_kind kind, wick_tensor *result, wick_tensor *indices,
                 const wick_tensor *input, int dim);
