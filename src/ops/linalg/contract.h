/* Sums of products of tensors whose dims carry labels: the work of einsum and tensordot. */
#pragma once

#include "graph/op.h"

/* Enough for the letters of both cases, and the dims of an ellipsis. */
enum { WK_LETTERS = 52, WK_LABELS = WK_LETTERS + WICK_MAX_DIMS };

typedef struct wk_labels {
    int count;
    uint8_t at[WICK_MAX_DIMS];
} wk_labels;

typedef struct wk_term {
    wick_tensor *tensor;
    wk_labels labels; /* one for each dim */
} wk_term;

/* The first place of a label, or -1. */
static inline int wk_find_label(const wk_labels *labels, int label) {
    for (int d = 0; d < labels->count; d++) {
        if (labels->at[d] == label) return d;
    }
    return -1;
}

/* Returns from the call the product of the terms, summed over every label that `output` lacks. Its
 * labels are distinct, and each is in some term. The terms are overwritten. */
bool wk_contract(wk_call *call, wk_term *terms, int count, const wk_labels *output);
