/* Bounds on data: its extremes, and whether integer sums fit, for loops that would wrap. */
#pragma once

#include "plan/reduce.h"

/* Of a tensor that has elements, as int64 or float64. */
bool wk_read_extremes(wick_tensor *input, wick_dtype dtype, void *least, void *most);

/* Whether `dtype` holds every sum of `terms` products of an element of `a` and one of `b`, which
 * may be NULL. It reads them only if their dtypes leave that open. False also on failure. */
bool wk_sums_fit(wick_dtype dtype, int64_t terms, const wick_tensor *a, const wick_tensor *b);

/* Copies dense sums into a result of a narrower dtype. Fails if one is an integer that it cannot
 * hold. */
bool wk_store_sums(wick_tensor *result, const wick_tensor *sums);

/* A reducer's `surely_fits`, for a result that is at most the sum of its terms' sizes. */
bool wk_reduction_fits(const wk_reduction *reduction);
