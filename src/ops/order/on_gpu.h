/* The ops that order, on a device, where each sorts its lines whole. */
#pragma once

#include "graph/line.h"
#include "kernels/line/ranks.h"

/* For the definition of a line op whose function calls these on a device. */
#define WK_ORDER_ON_GPU .run_on_gpu = wk_run_line_op, .suits_gpu = wk_order_suits_gpu

bool wk_order_suits_gpu(const wk_call *call);

/* Fills the lines' values and indices, of which one may be NULL, with as many of the first in
 * sorted order as they hold. With `unsorted` those then go in the order of their indices. */
bool wk_take_sorted_on_gpu(wk_call *call, const wk_lines *lines, bool descending, bool unsorted);

/* The elements are cast first: to the dtype of the values, and in the second to `dtype`. */
bool wk_median_on_gpu(wk_call *call, const wk_lines *lines, bool skipna);
bool wk_quantiles_on_gpu(wk_call *call, const wk_lines *lines, wick_dtype dtype,
                         const wk_choice *choice, const wick_tensor *fractions);

bool wk_search_on_gpu(wk_call *call, wick_tensor *sorted, wick_tensor *values, wick_dtype dtype,
                      bool right, wick_tensor *places);
