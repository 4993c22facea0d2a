/* Reductions along one dim, a strip of columns at a time. */
#pragma once

#include "plan/reader.h"
#include "plan/reduce_plan.h"
#include "tensor/cuts.h"

/* A reduction as columns, one for each place in the kept dims, that run down the reduced dim. */
typedef struct wk_columns {
    const wk_reduction *reduction;
    const wk_reduce_kernel *kernel;
    wick_iter kept; /* of the inputs and then the results; tiles follow its dim 0 */
    int64_t down[WK_ITER_MAX_OPERANDS]; /* their strides in the reduced dim */
    wk_reader reader[WK_REDUCE_MAX_INPUTS];
    wk_copier unpack[WK_REDUCE_MAX_INPUTS], deliver[WK_REDUCE_MAX_RESULTS];
    _Atomic wk_flaw flaw;
} wk_columns;

void wk_columns_init(wk_columns *columns, const wk_reduction *r);

/* Of the reduction's inputs, or of windows on them. Close them even after a failure. */
bool wk_columns_open(wk_columns *columns, const wick_tensor *const *inputs, int workers);
bool wk_columns_close(wk_columns *columns, bool ok);

/* Some of the columns: each operand's first element, and the bytes from a column to the next. */
typedef struct wk_strip {
    int64_t offset[WK_ITER_MAX_OPERANDS], across[WK_ITER_MAX_OPERANDS];
    int64_t width;
} wk_strip;

static inline int64_t wk_strip_count(const wk_columns *columns, int64_t width) {
    return columns->kept.numel / columns->kept.size[0] * wk_ceil_div(columns->kept.size[0], width);
}

/* One of those into which the columns are cut at this width. */
wk_strip wk_strip_at(const wk_columns *columns, int64_t width, int64_t number);

/* Gives a kernel some rows of a strip: where they lie, unless it `packs` them, or else in buffers
 * that are `buffer_bytes` apart. */
void wk_read_strip(const wk_columns *columns, int worker, const wk_strip *strip, wk_range rows,
                   bool packs, char *buffers, int64_t buffer_bytes, wk_plane *input);

/* Writes some rows of the results from finished states, which lie in that order. */
void wk_deliver_strip(wk_columns *columns, const wk_strip *strip, wk_range rows, wk_states states);

/* For wide rows that are made in blocks, which must not be made again for each run of results. The
 * reductions have one shape, and `pieces` cut their one reduced dim. `groups` has the number of
 * each row's group, or -1; with NULL there is one. */
bool wk_reduce_wide_rows(const wk_reduction **reductions, int count, wk_pieces pieces,
                         const int32_t *groups, int64_t group_count);

/* A registered reducer's states may be too large for it. */
static inline bool wk_suits_wide_rows(const wk_reduction *r) {
    return wk_reduce_kernel_for(r)->lane_bytes <= WK_MAX_ITEMSIZE;
}
