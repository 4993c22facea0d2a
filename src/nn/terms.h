/* Arithmetic whose results a scope owns, so that a formula reads as one. NULL passes through. */
#pragma once

#include <wick/ops.h>
#include <wick/scope.h>
#include <wick/tensor.h>

static inline wick_tensor *wk_real(wick_scope *s, double number) {
    return wick_own(s, wick_number(WICK_FLOAT(number)));
}

static inline wick_tensor *wk_times(wick_scope *s, wick_tensor *a, double factor) {
    return wick_own(s, wick_mul(a, wk_real(s, factor), NULL));
}

static inline wick_tensor *wk_plus(wick_scope *s, wick_tensor *a, double term) {
    return wick_own(s, wick_add(a, wk_real(s, term), NULL));
}

/* a + factor * b */
static inline wick_tensor *wk_plus_scaled(wick_scope *s, wick_tensor *a, double factor,
                                          wick_tensor *b) {
    return wick_own(s, wick_add(a, b, WICK_OPTS(wick_add_opts, .alpha = WICK_FLOAT(factor))));
}

static inline wick_tensor *wk_cast(wick_scope *s, wick_tensor *a, wick_dtype dtype) {
    if (wick_dtype_of(a) == dtype) return a;
    return wick_own(s, wick_to(a, WICK_OPTS(wick_to_opts, .dtype = WICK_DTYPE(dtype))));
}
