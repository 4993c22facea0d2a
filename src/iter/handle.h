/* The public iterator: a wick_iter, the tensors behind it, and what can be asked of it. */
#pragma once

#include "base/error.h"
#include "iter/iter.h"

#include <wick/iter.h>

_Static_assert(WICK_ITER_MAX_OPERANDS <= WK_ITER_MAX_OPERANDS, "a wick_iter holds the operands");

/* The storage is held too, since making a tensor writable can move it to another. */
typedef struct wk_held {
    wick_tensor *tensor;
    wk_storage *storage;
    char *origin; /* the tensor's first element */
    bool owned;   /* both are retained */
    bool given;   /* by the caller, and not allocated here */
} wk_held;

struct wick_iterator {
    wick_iter it; /* padded past info.ndim */
    wk_held held[WICK_ITER_MAX_OPERANDS];
    bool reduces, borrows;
    int64_t view_offsets[WICK_MAX_DIMS];
    int64_t inner_strides[WICK_ITER_MAX_OPERANDS];
    int permutation[WICK_MAX_DIMS], inverse_permutation[WICK_MAX_DIMS];
    wick_iter_info info;
    wick_operand_info operand_info[WICK_ITER_MAX_OPERANDS];
};

/* Retains the tensor if `owned`. */
wk_held wk_hold(wick_tensor *tensor, bool owned, bool given);
void wk_let_go(const wk_held *held);

/* Derives the two kinds of info anew, after a change or a move. */
void wk_iterator_refresh(wick_iterator *iterator);

/* Fails if writing `output` could change what is still to be read from `input`. */
bool wk_check_apart(const wick_tensor *output, const wick_tensor *input, bool reduces);

/* Fails unless 0 <= index < count. `what` is "dim", "operand" or "output". */
bool wk_check_iterator_index(const char *what, int index, int count);

static inline bool wk_is_reduced(const wick_iterator *iterator, int dim) {
    return wk_has_dim(iterator->info.reduced_dims, dim);
}
