/* Kernels that move elements without looking at them. Their iterators are as wk_gpu_copy_iter's. */
#pragma once

#include "gpu/kernel.h"

/* The dtype to move a storage's elements as: unless they are yet to be computed, the integer of
 * their size, so that dtypes share a kernel and none needs float64. NULL is not pending. */
wick_dtype wk_moved_as(const wk_storage *storage, wick_dtype dtype);

/* Sets operand 0 to an element of its dtype. */
bool wk_gpu_fill_iter(wick_iter *it, wk_storage *target, const void *element);

/* Copies matrices into a row-major result. Row i is cut before column first_cut + i, and is zeroed
 * from there on if `lower`, and else up to there. */
bool wk_gpu_triangle(wick_tensor *result, const wick_tensor *input, int64_t first_cut, bool lower);

/* Copies where the target is dense along the first dim, and the source along the second. */
bool wk_gpu_transpose(const wick_iter *it, wk_storage *target, wk_storage *source);

/* Whether the elements of an index are known to lie from 0 up to `limit`, without a look at them.
 */
static inline bool wk_is_known_below(const wk_storage *index, int64_t limit) {
    return !wk_is_pending(index) && index->index_limit > 0 && index->index_limit <= limit;
}
