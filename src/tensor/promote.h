/* torch.result_type. Tensors with dims outrank 0-d tensors, which outrank numbers; a lower rank
 * counts only where it has a higher category (bool, integer, floating). */
#pragma once

#include "tensor/tensor.h"

/* Starts zeroed. */
typedef struct wk_promotion {
    wick_dtype with_dims, zero_dim, number;
} wk_promotion;

static inline void wk_promote(wk_promotion *p, const wick_tensor *tensor) {
    wick_dtype dtype = wk_dtype(tensor);
    wick_dtype *rank = wk_ndim(tensor) > 0 ? &p->with_dims : &p->zero_dim;
    if (tensor->is_number) {
        rank = &p->number;
        if (wk_is_floating(dtype)) dtype = WICK_FLOAT32;
    }
    *rank = *rank == WICK_NO_DTYPE || *rank == dtype ? dtype : wick_promote_types(*rank, dtype);
}

static inline wick_dtype wk_outrank(wick_dtype higher, wick_dtype lower) {
    return higher == WICK_NO_DTYPE || wk_category_of(lower) > wk_category_of(higher) ? lower
                                                                                     : higher;
}

static inline wick_dtype wk_promoted(const wk_promotion *p) {
    return wk_outrank(p->with_dims, wk_outrank(p->zero_dim, p->number));
}
