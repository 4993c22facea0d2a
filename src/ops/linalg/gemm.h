/* One matrix product on the calling thread, which may be a task's. */
#pragma once

#include "kernels/move/move.h"
#include "ops/linalg/blas.h"

#include <limits.h>

enum { WK_GEMM_MAX_SIZE = INT_MAX };

/* c = a b, or c += a b. */
typedef struct wk_product {
    wick_dtype dtype;             /* float32, float64, or int64, which wraps */
    int64_t rows, columns, depth; /* each from 1 to WK_GEMM_MAX_SIZE */
    wk_plane a;                   /* rows by depth */
    wk_plane b;                   /* depth by columns */
    wk_plane c;                   /* rows by columns, with dense rows; it overlaps neither */
    bool accumulate;
} wk_product;

/* The elements from one of some lines to the next, where `item` is an element's size in the unit of
 * `step` and `pitch`. It is 0 unless they are dense, do not overlap, and are near enough. */
int64_t wk_leading_of(int64_t item, int64_t step, int64_t length, int64_t pitch, int64_t lines);

/* Whether a matrix can be an operand as it lies: its rows or its columns are dense, do not overlap,
 * and are at most WK_GEMM_MAX_SIZE elements apart. If so, the same goes for any block of it. */
bool wk_gemm_takes(wick_dtype dtype, wk_plane matrix, int64_t rows, int64_t columns);

/* For floats, the op must have a wk_blas_hold. */
void wk_gemm(const wk_product *product);
