/* Batches of matrix products, on all threads. */
#pragma once

#include "tensor/tensor.h"

/* Fills the dense, nonempty c with a b. All three have one dtype that wk_gemm takes, and at least
 * two dims; the leading ones broadcast to those of c. The matrices pass wk_gemm_takes. */
bool wk_multiply(const wick_tensor *a, const wick_tensor *b, const wick_tensor *c);

/* The same on a device that multiplies their dtype. The operands may be pending and lie any way. */
bool wk_multiply_on_gpu(wick_tensor *a, wick_tensor *b, wick_tensor *c);
