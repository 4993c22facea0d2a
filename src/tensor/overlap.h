/* Whether writing a tensor could change what is still to be read. */
#pragma once

#include "tensor/tensor.h"

/* True unless every element certainly has an address of its own. */
bool wk_may_overlap_itself(const wick_tensor *tensor);

typedef enum wk_overlap {
    WK_APART,
    WK_COINCIDE, /* the same elements in the same places, as an op in place has */
    WK_ENTANGLED /* they may meet in some other way */
} wk_overlap;

wk_overlap wk_overlap_of(const wick_tensor *a, const wick_tensor *b);
