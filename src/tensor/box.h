/* A box is a range of positions in each dim. */
#pragma once

#include "tensor/cuts.h"

typedef struct wk_box {
    wk_range of[WICK_MAX_DIMS];
} wk_box;

static inline int64_t wk_length_of(wk_range range) { return range.end - range.begin; }

static inline bool wk_covers(wk_range outer, wk_range inner) {
    return outer.begin <= inner.begin && inner.end <= outer.end;
}

/* The dim of a layout's rows, even if it has only one. */
static inline int wk_row_dim(const wk_layout *layout) {
    return (int)wk_max(wk_outermost_dim(layout), 0);
}

/* A box of a dense layout that holds all the elements of a view of it, which has some. It is the
 * smallest, unless the view joins dims or runs across them: then it has whole rows. */
wk_box wk_box_around(const wk_layout *dense, const wk_layout *view);
