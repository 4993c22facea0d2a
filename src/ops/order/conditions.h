/* Medians, quantiles and modes under conditions. */
#pragma once

#include "graph/conditions/conditions.h"
#include "graph/line.h"
#include "kernels/line/ranks.h"

typedef struct wk_order_op {
    wk_pick pick;
    int dim_at; /* the parameter, which keepdim follows */
    wick_dtype read_as, dtype;
    bool skipna, has_indices;
    wick_tensor *q; /* of a quantile: float64 in memory, unless the call is meta */
} wk_order_op;

/* Checks the conditions. Without groups or windows, it goes on as the line kind. */
bool wk_run_order_op(wk_call *call, wk_order_op op);

/* These two are for whole lines. */

/* How many elements of each are not NaN. NULL on failure. */
const int64_t *wk_count_numbers(wk_call *call, const wk_lines *lines);

/* Makes the values NaN, in row-major [items, lines], where a line has fewer than min_count
 * elements. `counts` is NULL if none is absent. */
bool wk_apply_min_count(const wk_call *call, const wk_lines *lines, const int64_t *counts);

static inline int64_t wk_min_count(const wk_call *call) {
    return wk_has_condition(call, WK_MIN_COUNT)
               ? wk_arg_int(call, wk_condition_at(call, WK_MIN_COUNT))
               : 1;
}
