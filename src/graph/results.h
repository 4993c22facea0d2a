/* Where a kind's results go: into fresh tensors, or into the caller's `out`. */
#pragma once

#include "graph/op.h"

/* How a kind's loop can write. What it cannot write directly is computed apart and copied. */
typedef enum wk_writes {
    WK_WRITES_FRESH,    /* only into the layouts that its rule gave */
    WK_WRITES_ANYWHERE, /* any strides and dtype, apart from the inputs */
    WK_WRITES_IN_PLACE, /* also over an input, element for element */
} wk_writes;

/* Adds a result of each layout to a call that has none yet, for the loop to fill. In a meta call
 * they have no data, and the kind stops there. */
bool wk_make_results(wk_call *call, const wk_layout *layouts, int count, wk_writes writes);

/* Copies the results that are not there yet into `out`, which then takes their place. */
bool wk_deliver_to_out(wk_call *call);
