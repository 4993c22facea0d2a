/* A node records one call: the op and its arguments, inputs included. A meta tensor holds the node
 * that made it, and so, through the inputs, all the steps that led to it. */
#pragma once

#include "graph/op.h"
#include "shape/context.h"

typedef struct wk_node {
    wk_origin origin;  /* first: a tensor's origin is its node */
    const wick_op *op; /* NULL for a tensor from wick_meta */
    /* The checked arguments, owned. A SIZE or SIZES one holds wick_sym words, as in a wk_call. A
     * tensor is meta, or else a constant that nobody can write. A generator is left out. */
    wick_value args[WK_MAX_PARAMS];
    int64_t result_count;
    struct wk_node *next_to_free;
} wk_node;

static inline const wk_node *wk_node_of(const wick_tensor *meta) {
    return (const wk_node *)meta->origin;
}

/* Runs a checked call that has a meta tensor or a symbolic size among its arguments. */
bool wk_run_meta(wk_call *call);
