/* Every row of one matrix against every row of another. */
#pragma once

#include "kernels/distance/distance.h"
#include "plan/copy.h"

#include <math.h>

typedef enum wk_measure {
    WK_MEASURE_DISTANCE, /* the norm of order p of the difference */
    WK_MEASURE_DOT,
    WK_MEASURE_COSINE,
    WK_MEASURE_COSINE_DISTANCE,
} wk_measure;

typedef struct wk_matrix {
    wk_plane plane;
    int64_t rows;
    wick_dtype dtype;
} wk_matrix;

typedef struct wk_pairs {
    wk_measure measure;
    double p;
    wick_dtype read_as; /* elements are first cast to this */
    int64_t depth;      /* the length of a row */
    wk_matrix a, b, result;
    wick_dtype rounded_to; /* results are, on their way into a `result` of another dtype */
} wk_pairs;

static inline wk_matrix wk_matrix_in(const wick_tensor *t, int row_dim, int column_dim) {
    wk_plane plane = {wk_data(t), wk_step(t, column_dim), wk_step(t, row_dim)};
    return (wk_matrix){plane, wk_size(t, row_dim), wk_dtype(t)};
}

/* The last two dims of a tensor. */
static inline wk_matrix wk_matrix_of(const wick_tensor *t) {
    return wk_matrix_in(t, wk_ndim(t) - 2, wk_ndim(t) - 1);
}

/* ---- By tiles (tiled.c) ---- */

/* Whether tiles can do the work, and there is enough of it to pay for their panels. */
bool wk_tiles_suit(const wk_pairs *pairs);
bool wk_pairs_by_tiles(const wk_pairs *pairs);

/* For the details of the ops that take Euclidean distances by tiles. */
#define WK_TILED_EUCLIDEAN_WORDS                                                                 \
    "Euclidean distances among many float32 or 16-bit float rows come from float32 products of " \
    "the centred rows, and pairs too close for that are done again in float64: the relative "    \
    "error is usually a few ulp, at worst 5e-5, and equal rows give exactly 0."

/* ---- One distance at a time, in float64 (direct.c) ---- */

/* Made on the calling thread, it can be used on any. */
typedef struct wk_ruler {
    const wk_pairs *pairs;
    wk_term term;
    wick_dtype staged; /* float32, float64 or int64: it holds every element exactly */
    wk_copier stage_a, stage_b;
    const wk_distance_kernels *kernels;
} wk_ruler;

wk_ruler wk_ruler_for(const wk_pairs *pairs);
double wk_ruler_distance(const wk_ruler *ruler, char *row_a, char *row_b);

static inline wk_term wk_term_of_order(double p) {
    if (p == 0) return WK_TERM_DIFFERS;
    if (p == 1) return WK_TERM_GAP;
    if (p == 2) return WK_TERM_SQUARE;
    return isinf(p) ? WK_TERM_PEAK : WK_TERM_POWER;
}
