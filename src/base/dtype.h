/* Dtype facts for code that already holds a valid dtype. */
#pragma once

#include "base/types.h"

static inline bool wk_is_dtype(int64_t code) { return code > WICK_NO_DTYPE && code < WK_DTYPE_END; }
static inline bool wk_is_floating(wick_dtype dtype) { return wk_category_of(dtype) == WK_FLOATING; }

/* The result dtype of a function that has no integer form. float32 would round an int32. */
static inline wick_dtype wk_floating_or_default(wick_dtype dtype) {
    if (wk_is_floating(dtype)) return dtype;
    return wk_itemsize(dtype) >= 4 ? WICK_FLOAT64 : WICK_FLOAT32;
}

/* The floating dtype that loops compute in: 16-bit floats are widened. */
static inline wick_dtype wk_working_float(wick_dtype dtype) {
    return dtype == WICK_FLOAT64 ? dtype : WICK_FLOAT32;
}

/* For columns and shards that are put together: as promotion, but a float holds an integer's
 * digits. */
static inline wick_dtype wk_joined_dtype(wick_dtype a, wick_dtype b) {
    bool is_mixed = wk_is_floating(a) != wk_is_floating(b) && a != WICK_BOOL8 && b != WICK_BOOL8;
    return is_mixed ? wick_promote_types(wk_floating_or_default(a), wk_floating_or_default(b))
                    : wick_promote_types(a, b);
}

/* Whether a typed number survives as a float32: it is one, or prints back from one as itself. */
bool wk_float32_keeps(double x);

bool wk_check_dtype(int64_t code);

/* Whether every value of `from` is also a value of `to`. */
bool wk_holds_exactly(wick_dtype to, wick_dtype from);

/* Every integer from 0 to this is a value of the dtype. */
int64_t wk_largest_exact_integer(wick_dtype dtype);

/* Whether an integer is a value of a bool or integer dtype. */
bool wk_integer_fits(int64_t value, wick_dtype dtype);
bool wk_integers_fit(const int64_t *values, int64_t count, wick_dtype dtype);

/* Sets the error for an integer sum or product that `dtype` cannot hold, and gives false. */
bool wk_fail_to_fit(wick_dtype dtype);
