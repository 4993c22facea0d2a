/* Reading and writing through an index, on a device. */
#pragma once

#include "iter/iter.h"

/* The iterator's operands. The table's stride along the indexed dim is 0. The last is an int8 with
 * a stride of 1 along that dim and no other, so that its offset is the position there. */
enum { WK_LOOKUP_VALUES, WK_LOOKUP_INDEX, WK_LOOKUP_TABLE, WK_LOOKUP_STEP };

typedef struct wk_gpu_lookup {
    wick_iter it;                       /* not empty; addresses count from WK_NO_MEMORY */
    wk_storage *values, *index, *table; /* with no `values`, that operand is one host element */
    int64_t entries, entry_step;        /* of the table, along the indexed dim; the step in bytes */
    bool from_end, scatter;
    bool contested; /* it matters which write is the last; then there are INT32_MAX steps at most */
} wk_gpu_lookup;

/* An index out of range reads and writes nothing, and clears `in_range`. It waits for the device,
 * unless the index is known to be in range. A gather fills all of the storage of its values. */
bool wk_gpu_look_up(wk_gpu_lookup *job, bool *in_range);
