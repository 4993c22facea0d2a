/* A convolution ties three tensors together, and any one can be computed from the other two. */
#pragma once

#include "ops/nn/images.h"

typedef enum wk_conv_role {
    WK_CONV_IMAGE,  /* [N,C,H,W] or [C,H,W]; computing it is the transposed convolution */
    WK_CONV_WEIGHT, /* [O,C/groups,KH,KW]; computing it gives the weight's gradient */
    WK_CONV_GRID,   /* [N,O,OH,OW] or [O,OH,OW]; computing it is the convolution */
    WK_CONV_ROLES
} wk_conv_role;

/* The tensors are row-major, not empty, and all float32 or all float64. */
typedef struct wk_convolution {
    const wick_tensor *tensors[WK_CONV_ROLES];
    const wick_tensor *bias; /* for each channel of the computed image or grid, or NULL */
    wk_slide slide;
    int64_t groups;
} wk_convolution;

/* Writes one of the tensors. Its bits do not depend on the number of threads. */
bool wk_convolve(wk_call *call, const wk_convolution *convolution, wk_conv_role computed);
