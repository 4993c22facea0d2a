/* What the derivatives of reductions, scans and orderings share. */
#pragma once

#include "graph/derivative.h"

/* Names a tensor as the op read it, which is as `read_as`, and widened if that is a half type. */
wick_tensor *wk_bind_wide(wk_backward *b, const char *name, wick_tensor *tensor,
                          wick_dtype read_as);

/* A formula for a reducer's operand `at`. In it these all broadcast with one another:
 *   the operands    as they were read; with all_pairs, as [N,1,D] and [1,M,D]
 *   grad, result    with the reduced dims kept; grad is over n where the reducer takes a mean
 *   grad2, result2  the same for a second floating result; a gradient that did not come is 0
 * `dim` lists the reduced dims, and `n` is how many elements each result covers. */
wick_tensor *wk_reducer_formula(wk_backward *b, const char *text);

/* Such a formula for each operand. */
wk_derivative_fn wk_derive_reducer;
#define WK_REDUCER_GRADIENTS(...) \
    .derivative = wk_derive_reducer, .formulas = (const char *const[WK_MAX_PARAMS]) { __VA_ARGS__ }

/* The formula for a norm of order `p` of `input` over `dim`. */
const char *wk_norm_gradient(double p);
#define WK_NORM2_GRADIENT "grad * where(result == 0, 0, input / result)"

/* For values that were taken from the first operand at `indices` along `dim`, which the values may
 * have lost: each one's gradient goes back to its place. */
wick_tensor *wk_gradient_at_indices(wk_backward *b, wick_tensor *indices, int64_t dim);

/* The same for an op with a `dim` whose second result is those indices. */
wk_derivative_fn wk_derive_ordered;

/* For an op of (input, dim, keepdim, dtype) that chooses an element. Along a dim, the one at the
 * index takes the whole gradient; without a dim, all that equal it share it. */
wk_derivative_fn wk_derive_choice;
