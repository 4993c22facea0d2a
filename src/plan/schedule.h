/* Cutting pending work into passes.
 *
 * Steps, and reductions of lines or of blocks, run inside whatever reads them. Any other reduction
 * must be finished first, and so ends a pass. To settle a tensor is to run those passes. Each takes
 * all the reductions that are ready and can share it, the waiting ones that nobody has asked for
 * too. */
#pragma once

#include "base/map.h"
#include "plan/pending.h"

/* How a storage is about to be read. */
typedef enum wk_reading {
    WK_READ_SCATTERED = 1,
    WK_READ_IN_ORDER = 2, /* so that a line which is computed is used whole */
    WK_READ_BY_LINE = 4,  /* by a step that broadcasts it along lines */
    WK_READ_WHOLE = 8,    /* it is to be computed */
} wk_reading;

/* For a tensor's elements in row-major order. */
static inline wk_reading wk_reading_of(const wick_tensor *tensor) {
    return wk_is_contiguous(&tensor->layout) ? WK_READ_IN_ORDER : WK_READ_SCATTERED;
}

bool wk_settle(wk_storage *storage, wk_reading reading);

/* Stands for this thread's outermost fusing scope. */
uint64_t wk_scope_number(void);

/* Before another reduction waits: computes those of this scope whose input nobody else holds, and
 * makes room in the list. */
bool wk_make_room_to_wait(void);

/* Pending work as a list in which inputs come before their readers. */
typedef struct wk_vertex {
    const wk_storage *storage; /* only to compare, if it is a waiting reduction's */
    const wick_tensor *tensor; /* the first through which it was reached, or NULL */
    wk_thunk *thunk;           /* held; NULL if it has its data */
    int pass;                  /* in which it is stored, from 1; or 0 */

    int readers, source; /* the source is the largest input that is not computed from others */
    unsigned readings;
    unsigned needed, blocked; /* bits, for whom it must be computed, and cannot be yet */
    bool may_change, is_held;
    bool reads_source; /* still, after the passes */
} wk_vertex;

typedef struct wk_graph {
    wk_visitor visitor;
    wk_vertex *vertices;
    wk_map places; /* of the vertices, by storage */
    int count, passes;
} wk_graph;

/* The name of a thunk that only gathers tensors which are read together. */
#define WK_RESULTS "results"

/* Lists what reading a tensor takes, without running it. Free the graph even after a failure. */
bool wk_plan_passes(wk_graph *graph, const wick_tensor *tensor);
void wk_graph_free(wk_graph *graph);

/* -1 if it is not there. */
int wk_find_vertex(const wk_graph *graph, const wk_storage *storage);

/* Shards count as one input. */
static inline int64_t wk_inputs_to_follow(const wk_thunk *thunk) {
    return thunk && thunk->kind != WK_THUNK_SHARDS ? thunk->node.input_count : 0;
}
