/* The header of NumPy's .npy, which the members of a .npz have too. */
#pragma once

#include "io/array.h"

enum { WK_NPY_MAX_HEADER = 1 << 20 };

/* Reads the header that the source starts with. WICK_ERROR_DTYPE means that it is sound, but of a
 * type that cannot be loaded. If that is one of numbers all the same, `dtype` is then floating. */
bool wk_npy_parse(const wk_source *source, wk_stored_array *array);

/* All that comes before the data, padded to a multiple of 64 bytes. */
typedef struct wk_npy_start {
    size_t length;
    char bytes[128 + WICK_MAX_DIMS * sizeof "9223372036854775807, "];
} wk_npy_start;

/* Fails for a dtype that .npy lacks. */
bool wk_npy_header(wk_npy_start *start, wick_dtype dtype, const int64_t *shape, int ndim);
