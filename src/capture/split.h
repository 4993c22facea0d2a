/* A call of a function that ends in reductions, split so that it can run a shard at a time. One
 * symbol, the length, counts positions along the dim in which the shards are joined. */
#pragma once

#include "capture/frame.h"

#include <wick/reducer.h>

typedef enum wk_stage {
    WK_STAGE_BEFORE,  /* needs no shard, and runs once */
    WK_STAGE_SHARD,   /* gives, from a shard, the matching piece of its results */
    WK_STAGE_MERGING, /* a reducer over the joined dim: shards go into its state */
    WK_STAGE_AFTER,   /* needs what was merged */
} wk_stage;

/* Of a value, and so of the statement that sets it. */
typedef struct wk_role {
    wk_stage stage;
    int dim;      /* in the stage SHARD: along which it is cut */
    bool reduced; /* a reducer gave it */
} wk_role;

typedef struct wk_split {
    wk_frame whole;   /* the inputs, the values from before, and the symbols as for the whole */
    size_t length_at; /* among the known symbols */
    wk_role *roles;   /* for each value */
    int64_t state_count, piece_count; /* the steps that merge, and the outputs that are cut */
} wk_split;

/* Input number `leader` is cut along `dim`, and so is any other whose shape has the same symbol.
 * Those may be meta. It fails, naming the step, unless the shards' results add up to the whole's.
 */
wk_split *wk_split_new(const wick_function *function, wick_tensor *const *inputs, int count,
                       int leader, int dim);
void wk_split_free(wk_split *split);

/* Fails if a shard of this length breaks a guard. */
bool wk_split_accepts(const wk_split *split, int64_t length);

/* An empty state for each merging step, then NULL. */
wick_state **wk_split_new_states(const wk_split *split);
void wk_split_free_states(wick_state **states);

/* Runs positions `begin` to `end` into the states, and gives their piece of each output that is
 * cut. An input's shard is from `shards` if that has one, and else a view of the input. */
wick_list *wk_split_absorb(const wk_split *split, wick_state *const *states, int64_t begin,
                           int64_t end, wick_tensor *const *shards);

/* One list of pieces from some that follow each other. */
wick_list *wk_split_join(const wk_split *split, wick_list *const *pieces, int64_t count);

/* The outputs, from the states and the joined pieces of all shards. */
wick_list *wk_split_finish(const wk_split *split, wick_state *const *states,
                           const wick_list *joined);

/* split_plan.c: sets the roles and the counts. */
bool wk_plan_split(wk_split *split);
