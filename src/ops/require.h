/* What shape rules share. The messages of the checks name the parameter `at`. */
#pragma once

#include "graph/op.h"

/* "input must be a matrix, got shape [3]", where the need is "be a matrix". */
static inline bool wk_fail_shape(const wk_call *call, int at, const char *need) {
    return wk_fail(WICK_ERROR_SHAPE, "%s must %s, got shape %s", call->op->params[at].name, need,
                   wk_shape_text(wk_arg_layout(call, at)).chars);
}

static inline bool wk_fail_dtype(const wk_call *call, int at, const char *kind) {
    return wk_fail(WICK_ERROR_DTYPE, "%s must be %s, got %s", call->op->params[at].name, kind,
                   wick_dtype_name(wk_arg_layout(call, at)->dtype));
}

static inline bool wk_require_floating(const wk_call *call, int at) {
    return wk_is_floating(wk_arg_layout(call, at)->dtype) || wk_fail_dtype(call, at, "floating");
}

/* For a SIZE. */
static inline bool wk_require_at_least(const wk_call *call, int at, int least) {
    return sym_require(sym_ge(wk_arg_size(call, at), sym_of(least))) ||
           wk_fail(WICK_ERROR_ARGUMENT, "%s must be %d or more, not %s", call->op->params[at].name,
                   least, wk_sym_text(wk_arg_size(call, at)).chars);
}

/* For a FLOAT. NaN fails too. */
static inline bool wk_require_not_negative(const wk_call *call, int at) {
    return wk_arg_float(call, at) >= 0 ||
           wk_fail(WICK_ERROR_ARGUMENT, "%s must be 0 or more, not %g", call->op->params[at].name,
                   wk_arg_float(call, at));
}

/* These two pass an argument that is not given. */
static inline bool wk_require_dtype(const wk_call *call, int at, wick_dtype dtype) {
    return !wk_given(call, at) || wk_arg_layout(call, at)->dtype == dtype ||
           wk_fail_dtype(call, at, wick_dtype_name(dtype));
}

static inline bool wk_require_shape(const wk_call *call, int at, const wick_sym *size, int ndim) {
    if (!wk_given(call, at)) return true;
    const wk_layout *layout = wk_arg_layout(call, at);
    bool same = layout->ndim == ndim;
    for (int d = 0; same && d < ndim; d++) same = sym_require(sym_eq(layout->size[d], size[d]));
    return same ||
           wk_fail(WICK_ERROR_SHAPE, "%s must have shape %s, got %s", call->op->params[at].name,
                   wk_syms_text(size, ndim).chars, wk_shape_text(layout).chars);
}

/* The end of the rule of an op that gives both, in one shape. */
static inline int wk_values_and_indices(wk_layout *results, wick_dtype dtype, const wick_sym *size,
                                        int ndim) {
    bool fits = wk_layout_dense(&results[0], dtype, size, ndim) &&
                wk_layout_dense(&results[1], WICK_INT64, size, ndim);
    return fits ? 2 : 0;
}
