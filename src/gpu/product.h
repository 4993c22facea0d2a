/* Matrix products, by the driver's library or else by a kernel of our own. */
#pragma once

#include "tensor/device.h"

/* Evenly spaced matrices in a device's memory. All counts are of elements. */
typedef struct wk_gpu_matrices {
    wk_storage *storage;
    int64_t offset;
    int64_t stride;  /* from one matrix to the next; may be 0 */
    int lead;        /* from one dense row to the next */
    bool by_columns; /* it is the columns that are dense, and `lead` apart */
} wk_gpu_matrices;

/* c = a b, `count` times. Every size is at least 1, and c goes by rows. */
typedef struct wk_gpu_product {
    wick_dtype dtype;
    int count, rows, columns, depth;
    wk_gpu_matrices a, b, c;
} wk_gpu_product;

bool wk_gpu_multiplies(wk_device *device, wick_dtype dtype);

/* Halves are summed in float32, and float32 keeps all of its bits. */
bool wk_gpu_multiply(wk_device *device, const wk_gpu_product *product);
bool wk_gpu_multiply_by_tiles(wk_device *device, const wk_gpu_product *product);
