/* Data movement, which goes by element width and not by dtype. */
#pragma once

#include "kernels/kernel.h"

/* Rows of elements in memory. Distances are in bytes, and may be 0 or negative. */
typedef struct wk_plane {
    char *data;
    int64_t step;  /* from an element to the next in its row */
    int64_t pitch; /* from a row to the next */
} wk_plane;

/* Asks for memory that the hardware would not think of fetching ahead. */
WK_INLINE void wk_prefetch_run(const char *data, int64_t bytes) {
    for (int64_t offset = 0; offset < bytes; offset += WK_CACHE_LINE) wk_prefetch(data, offset);
}

/* Copies `rows` rows of `length` elements between planes that do not overlap. Any strides work;
 * contiguous runs, fills, reversals, transposes and short rows have loops of their own. */
typedef void wk_move_fn(wk_plane to, wk_plane from, int64_t length, int64_t rows);

typedef struct wk_move_kernels {
    wk_move_fn *run[WK_MAX_ITEMSIZE + 1]; /* by element size */
    /* A transpose, for a target too large for the cache. False, having done nothing, for any other
     * move. */
    bool (*transpose_uncached)(wk_plane to, wk_plane from, int64_t length, int64_t rows,
                               int64_t width);
} wk_move_kernels;

WK_DECLARE_KERNELS(wk_move_kernels, wk_move)
