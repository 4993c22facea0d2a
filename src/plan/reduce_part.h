/* Parts of a reduction, each a reduction of its own. */
#pragma once

#include "plan/reduce.h"
#include "tensor/cuts.h"

/* It points into itself, and borrows the whole's storages. */
typedef struct wk_reduction_part {
    wk_reduction reduction;
    wk_layout shape;
    wick_tensor inputs[WK_REDUCE_MAX_INPUTS], results[WK_REDUCE_MAX_RESULTS];
} wk_reduction_part;

/* Some positions of a dim. The results are narrowed too, if the dim is kept. */
const wk_reduction *wk_narrow_reduction(wk_reduction_part *part, const wk_reduction *whole, int dim,
                                        wk_range rows);

/* Has a part leave a state for each element of a row-major result, in place of that. */
void wk_aim_at_states(wk_reduction_part *part, const wk_layout *result, wk_states states);

/* -1 for a dim that is reduced. */
int wk_dim_in_results(const wk_reduction *reduction, int dim);

/* Results whose states fit in a cache. */
int64_t wk_most_results(const wk_reduction *reduction);

/* Visits runs of at most so many of the row-major results. The runs depend on the kept dims alone,
 * so that every chunk of a long reduction is cut alike. If the first of a group has more, all are
 * like it.
 */
typedef bool wk_visit_fn(const wk_reduction **runs, int count, void *context);
bool wk_each_run_of_results(const wk_reduction **group, int count, int64_t most, wk_visit_fn *visit,
                            void *context);
