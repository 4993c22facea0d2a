/* Checking a call's arguments against the op's parameters. */
#pragma once

#include "graph/op.h"
#include "text/scan.h"

/* A parameter's position, or -1. Calls ask, so a first letter rules out most names. */
static inline int wk_param_named(const wick_op *op, wk_span name) {
    for (int at = 0; at < op->param_count; at++) {
        if (*name.data == *op->params[at].name && wk_span_is(name, op->params[at].name)) return at;
    }
    return -1;
}

/* One tensor, or a list of them. */
static inline bool wk_takes_tensors(const wick_param *param) {
    return param->type <= WICK_PARAM_TENSORS || param->type == WICK_PARAM_REALS;
}

/* False if an argument is a NULL tensor, as a failed call leaves; the error is then that call's.
 * On the way it notes whether a tensor is meta. */
bool wk_args_present(wk_call *call);

/* Brings call->args to the state that wk_call describes. */
bool wk_check_args(wk_call *call);

/* The tensors that a TENSOR or TENSORS value holds; none for any other. */
static inline int wk_value_tensors(const wick_value *value, wick_tensor *const **tensors) {
    *tensors = value->kind == WICK_VALUE_TENSOR ? &value->as.tensor : value->as.tensors;
    if (value->kind == WICK_VALUE_TENSORS) return *tensors ? value->count : 0;
    return value->kind == WICK_VALUE_TENSOR;
}

static inline int64_t wk_tensors_among(const wick_value *values, int count) {
    wick_tensor *const *tensors;
    int64_t total = 0;
    for (int i = 0; i < count; i++) total += wk_value_tensors(&values[i], &tensors);
    return total;
}

static inline bool wk_is_symbolic(wick_value value) {
    return value.kind == WICK_VALUE_SYM || value.kind == WICK_VALUE_SYMS;
}

/* Replaces each tensor among the checked arguments by what `replace` gives, a new reference. */
typedef wick_tensor *wk_replacing_fn(wk_call *call, wick_tensor *tensor);
bool wk_replace_args(wk_call *call, wk_replacing_fn *replace);
