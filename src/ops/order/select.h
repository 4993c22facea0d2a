/* The element of a given rank in each slice of a tensor: what medians and quantiles are made of. */
#pragma once

#include "tensor/tensor.h"

/* Which element is wanted of `count`, of which `nans` are NaN. Ranks run from 0 at the smallest to
 * count - 1, and NaNs take the last. `of` is called on any thread. */
typedef struct wk_rank_rule {
    int64_t (*of)(const void *context, int64_t count, int64_t nans);
    const void *context;
} wk_rank_rule;

enum { WK_SELECT_ALL = -1 };

/* Selects from each slice along `dim`, or with WK_SELECT_ALL from the whole of `input`, cast to the
 * dtype of `values`. Slices must not be empty. The results are row-major, with an element for each
 * slice. An index is the lowest that holds the value; WK_SELECT_ALL takes NULL for `indices`. */
bool wk_select_slices(wick_tensor *values, wick_tensor *indices, const wick_tensor *input, int dim,
                      wk_rank_rule rule);

/* Selects from one contiguous array, on all threads. `index` may be NULL, which saves a pass. */
bool wk_select_long(void *value, int64_t *index, const void *elements, int64_t count,
                    wick_dtype dtype, wk_rank_rule rule);
