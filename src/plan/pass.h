/* A pass reads some tensors side by side, a piece at a time, into a state or into rows of results.
 *
 * Each piece gives a fresh state. Those of a shard's blocks are merged, and then those of the
 * shards, in order. Ranks take runs of shards and pass the total on, so their merges are those of
 * one process, and a rank sends one state however much it has read. */
#pragma once

#include "plan/pending.h"

enum { WK_PASS_MAX_TENSORS = 2 * WK_MOST_WAITING };

/* A pass with more to it embeds this first. */
typedef struct wk_pass {
    wk_pieces pieces;
    const wk_cut_tensor *inputs; /* settled: see plan/schedule.h */
    int input_count;
    /* Gets a window on each input. */
    bool (*visit)(struct wk_pass *self, wick_tensor *const *windows, wk_range rows, char *state);

    size_t state_bytes; /* or 0 */
    bool (*merge)(struct wk_pass *self, char *into, char *later);

    const wk_cut_tensor *results; /* whose rows the visits write, and which all ranks then get */
    int result_count;

    bool alone;         /* each rank visits every piece */
    bool skips_zeroing; /* since the visits start whatever of a state they use */
    bool was_shared;    /* set by the run */
} wk_pass;

/* `total` has room for a state. */
bool wk_run_pass(wk_pass *pass, char *total);

/* For the usual case: blocks of about so many elements of the first input, which is settled here
 * with the others. */
bool wk_plan_blocks(wk_pass *pass, const wk_cut_tensor *inputs, int count, int64_t elements);

/* Writes to `result` the sum of what `part` gives for each block, taken in float64 or int64. It
 * gets windows in memory, and gives a new tensor. Integers must be counts of the block's elements,
 * whose sum cannot overflow. */
typedef wick_tensor *wk_part_fn(void *context, wick_tensor *const *windows);
bool wk_sum_blocks(wick_tensor *result, const wk_cut_tensor *inputs, int count, wk_part_fn *part,
                   void *context);

/* Whether an op that could read a tensor in blocks should: it is cut, or large and not in memory.
 */
bool wk_should_stream(const wick_tensor *tensor);
