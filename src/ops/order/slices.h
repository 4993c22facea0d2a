/* The method of medians, quantiles and modes for groups and windows: what its two halves share.
 * Elements are widened to int64 or float64, which keeps their order and their values. */
#pragma once

#include "graph/conditions/conditions.h"
#include "kernels/line/ranks.h"
#include "plan/columns.h"

/* The reduction is one that wk_run_order_op has made. */
bool wk_order_by_group(const wk_reduction *r, const wk_groups *groups);
bool wk_order_by_window(const wk_reduction *r, const wk_windows *windows);

typedef struct wk_order_columns {
    wk_columns columns; /* of one input, with no kernel and without any dim of fractions */
    wk_choice choice;
    wick_dtype wide;
    int64_t width, strips;
} wk_order_columns;

/* Strips have up to `widest` columns. */
void wk_order_columns_init(wk_order_columns *c, const wk_reduction *r, int64_t widest);

/* Some rows of a strip, one column after another: where they lie if they are so, or in `buffer`.
 * The first reader of the columns is open. */
const wk_wide *wk_read_columns(const wk_order_columns *c, int worker, const wk_strip *strip,
                               wk_range rows, wk_wide *buffer);

/* Writes some rows of a result, for fraction `which`, from columns that are `pitch` words apart. */
void wk_write_columns(const wk_order_columns *c, const wk_strip *strip, wk_range rows, int result,
                      int64_t which, const void *words, int64_t pitch);

static inline bool wk_fail_too_few(wick_dtype dtype) {
    return wk_fail(WICK_ERROR_DTYPE,
                   "a slice has fewer elements than min_count, and %s has no NaN to give",
                   wick_dtype_name(dtype));
}
