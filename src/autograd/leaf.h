/* What modules and optimizers do to leaves. Each takes any tensor of the leaf. */
#pragma once

#include "tensor/tensor.h"

/* Makes `value`, which is not pending and has the leaf's shape and dtype, what wick_latest gives.
 * It takes over the reference, which must be the only one, and cannot fail. */
void wk_leaf_assign(wick_tensor *leaf, wick_tensor *value);

/* A new reference to the gradient, or NULL with no error if it has none or it was zeroed. */
wick_tensor *wk_leaf_gradient(wick_tensor *leaf);

/* Takes over `total`, a sum that began with the gradient `before`, and makes it the gradient. If
 * another thread has zeroed `before` meanwhile, that counts as the later, and the sum is dropped.
 */
void wk_leaf_replace_gradient(wick_tensor *leaf, const wick_tensor *before, wick_tensor *total);
