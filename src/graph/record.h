/* A record is a node for one call: the op and its arguments. A meta tensor holds the record of the
 * call that made it as its origin, and a tensor that requires a gradient as its history; and so,
 * through the inputs, all the steps that led to it. A function is a list of them:
 * capture/function.h. */
#pragma once

#include "graph/op.h"
#include "shape/context.h"

typedef struct wk_record {
    wk_node node;
    wick_sym_context context; /* what the expressions of its arguments and results live in */
    const wick_op *op;        /* NULL for a tensor from wick_meta, and for a leaf */
    /* The checked arguments. A SIZE or SIZES one holds wick_sym words, as in a wk_call. Tensors are
     * the node's inputs, and go with those. A generator is left out. */
    wick_value args[WK_MAX_PARAMS];
    int64_t result_count;

    /* For a step of a history. The rest is for the backward pass that has claimed it. */
    wick_tensor **results; /* without their history */
    _Atomic(const void *) claimant;
    wick_tensor **grads;
    int64_t waiting; /* steps that have yet to send theirs */

    /* For a leaf, under the lock in autograd/leaf.c. */
    wick_tensor *gradient, *latest;
    bool zeroed;

    wick_tensor *inputs[];
} wk_record;

static inline const wk_record *wk_origin_of(const wick_tensor *meta) {
    return (const wk_record *)meta->origin;
}

static inline wk_record *wk_history_of(const wick_tensor *tensor) {
    return (wk_record *)tensor->history;
}

/* With one reference, and room for the tensors among these arguments, which may be NULL. */
wk_record *wk_record_new(const wick_op *op, const wick_value *args);

/* Copies those arguments, into the current context. With `histories`, tensors keep theirs. */
bool wk_record_keep_args(wk_record *record, const wick_value *args, bool histories);

/* A new record that has done so, in its own context. */
wk_record *wk_record_of_call(const wk_call *call, bool histories);

void wk_record_drop_results(wk_record *record);

/* The value as it is now, with no history: a copy if the memory can be written. */
wick_tensor *wk_snapshot(const wick_tensor *tensor);

/* Copies expressions into the current context. */
bool wk_copy_words(wick_sym *words, int count);

static inline bool wk_takes_sizes(const wick_op *op, int at) {
    return op->params[at].type == WICK_PARAM_SIZE || op->params[at].type == WICK_PARAM_SIZES;
}

/* Runs a checked call that has a meta tensor or a symbolic size among its arguments. */
bool wk_run_meta(wk_call *call);
