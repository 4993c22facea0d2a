/* Checking an index, and adding through one, on a device. */
#pragma once

#include "graph/op.h"

/* Whether all its elements are from 0 up to `limit`, or else equal an `ignored` that is set. It
 * waits for the device, unless that is known. */
bool wk_check_index_on_gpu(wk_call *call, wick_tensor *index, int64_t limit, wick_value ignored,
                           bool *in_range);

/* The table is [any, entries, width], and the terms [any, positions, width], in row-major order. */
typedef struct wk_gpu_sums {
    wick_tensor *initial; /* the table; NULL for zeros */
    wick_tensor *terms, *positions;
    int64_t entries, width;
    double factor;
    int64_t skipped; /* an entry that takes no terms, or -1 */
    bool averages;
} wk_gpu_sums;

/* Of floats. Each entry adds its terms in their order, in float64. */
bool wk_add_up_on_gpu(wk_call *call, const wk_gpu_sums *sums, wick_tensor *result);

/* A `suits_gpu` for an op whose first operand is floating, and whose second is such positions. */
bool wk_sums_suit_gpu(const wk_call *call);
