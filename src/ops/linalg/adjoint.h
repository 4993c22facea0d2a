/* The derivatives of the ops that LAPACK computes. */
#pragma once

#include "graph/derivative.h"

wk_derivative_fn wk_derive_det, wk_derive_cholesky, wk_derive_eigh, wk_derive_qr, wk_derive_svd;

/* `is_vectors` says whether the right side holds vectors. Singular values below `rcond` times the
 * largest count as 0. */
wick_tensor *wk_gradient_of_solve(wk_backward *b, bool is_vectors);
wick_tensor *wk_gradient_of_lstsq(wk_backward *b, bool is_vectors, double rcond);
