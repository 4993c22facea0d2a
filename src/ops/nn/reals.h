/* The ops of this folder compute in float64, on spans of row-major tensors. */
#pragma once

#include "ops/temporary.h"

enum { WK_SPAN = 1024 }; /* doubles in a buffer on the stack */

/* A row-major tensor, for reading or writing as doubles on any thread. */
typedef struct wk_reals {
    char *data;
    int64_t width;
    wk_copier widen, narrow;
} wk_reals;

wk_reals wk_reals_of(const wick_tensor *row_major);
void wk_read_reals(const wk_reals *reals, int64_t first, int64_t count, double *to);
void wk_write_reals(const wk_reals *reals, int64_t first, int64_t count, const double *from);

/* Opens an argument, in its own dtype. */
bool wk_open_reals(wk_call *call, int at, wk_reals *reals);

/* All of an argument as doubles; NULL for one that is not given. */
bool wk_arg_doubles(wk_call *call, int at, const double **values);

/* Uninitialised memory for rows * columns items of 8 bytes, alive to the end of the call. */
void *wk_temp_words(wk_call *call, int64_t rows, int64_t columns);

/* For shape rules. The last two pass an argument that is not given. */
bool wk_require_floating(const wk_call *call, int at);
bool wk_require_dtype(const wk_call *call, int at, wick_dtype dtype);
bool wk_require_shape(const wk_call *call, int at, const wick_sym *size, int ndim);
