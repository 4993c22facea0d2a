/* Sorting every line of a tensor along a dim. */
#pragma once

#include "tensor/tensor.h"

/* An index shares a word with its key. */
#define WK_MAX_SORTED (INT64_C(1) << 32)

/* The sort is stable, -0 equals 0, and NaN is above all numbers. The results have the shape of
 * `source`, whose lines are at most WK_MAX_SORTED long. Either may be NULL. */
bool wk_sort_lines(wick_tensor *values, wick_tensor *indices, const wick_tensor *source, int dim,
                   bool descending);
