/* The one kind of graph. A node is an operation on tensors, and holds them; each of those may hold
 * a node in turn. What the node keeps besides is in a struct that starts with it: the arguments of
 * a call as it was made (graph/record.h), or a loop that is still to run (plan/pending.h).
 *
 * A graph may be of any depth, so nothing here recurses. */
#pragma once

#include <stdatomic.h>
#include <wick/tensor.h>

typedef struct wk_node {
    atomic_long references;
    void (*clear)(struct wk_node *node); /* releases what the rest of its struct holds */
    int64_t input_count;
    wick_tensor **inputs; /* in the same block of memory; nobody can write them */
    struct wk_node *next; /* in a list of nodes to free, or of those that a backward pass has */
} wk_node;

/* Both accept NULL. */
wk_node *wk_node_retain(wk_node *node);
void wk_node_release(wk_node *node);

void wk_node_drop_inputs(wk_node *node);

/* A visitor with state embeds this first. False from either function ends the visit. */
typedef struct wk_visitor {
    /* For each use of a tensor. To go through a node's inputs first, it gives a new reference to
     * that node, which it does only once for each. */
    bool (*enter)(struct wk_visitor *self, wick_tensor *tensor, wk_node **node);
    /* Optional. After the inputs of a node that was given. */
    bool (*leave)(struct wk_visitor *self, wick_tensor *tensor, wk_node *node);
} wk_visitor;

/* Goes through all that leads to some tensors, depth first and in order. */
bool wk_visit(wk_visitor *visitor, wick_tensor *const *tensors, int64_t count);
