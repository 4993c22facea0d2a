#include "plan/shards.h"

#include "plan/pending.h"

#include <stdlib.h>

bool wk_lay_out_rows(wk_layout *layout, int dim) {
    if (!wk_layout_dense(layout, layout->dtype, layout->size, layout->ndim)) return false;
    int64_t stride = 1;
    for (int d = layout->ndim - 1; d >= 0; d--) {
        if (d == dim) continue;
        layout->stride[d] = sym_of(stride);
        stride *= wk_max(sym_value(layout->size[d]), 1);
    }
    layout->stride[dim] = sym_of(stride);
    return true;
}

static bool lay_out(wk_layout *layout, wick_tensor *const *shards, int64_t count, int dim,
                    wick_dtype dtype) {
    *layout = shards[0]->layout;
    layout->dtype = dtype;
    for (int64_t i = 1; i < count; i++)
        layout->size[dim] = sym_add(layout->size[dim], shards[i]->layout.size[dim]);
    return sym_is_valid(layout->size[dim]) && wk_lay_out_rows(layout, dim);
}

bool wk_needs_blocks(const wick_tensor *shard) {
    const wk_storage *storage = shard->storage;
    return wk_is_pending(storage) && (!storage->cuts || storage->cuts->block);
}

static bool add_shards(wk_thunk *thunk, wk_cuts *cuts, wick_tensor *const *shards, int64_t count,
                       int dim) {
    wk_layout part;
    wk_layout_copy(&part, &thunk->layout);
    for (int64_t i = 0, start = 0; i < count; start += wk_count(shards[i++])) {
        if (wk_count(shards[i]) == 0) continue;
        if (start > 0) cuts->at[cuts->count++] = start;
        part.size[dim] = shards[i]->layout.size[dim];
        if (!wk_thunk_add(thunk, shards[i], wk_dtype(shards[i]), &part)) return false;
        if (wk_needs_blocks(shards[i])) cuts->block = WK_BLOCK;
    }
    thunk->cuts = cuts;
    return true;
}

wick_tensor *wk_join_shards(wick_tensor *const *shards, int64_t count, int dim, wick_dtype dtype) {
    wk_layout layout;
    if (!lay_out(&layout, shards, count, dim, dtype)) return NULL;
    if (sym_value(wk_numel(&layout)) == 0) return wk_tensor_new(&layout);
    wk_cuts *cuts = wk_cuts_new(count);
    wk_thunk *thunk = cuts ? wk_thunk_new(WK_THUNK_SHARDS, "shards", &layout, count) : NULL;
    wick_tensor *joined = NULL;
    if (thunk && add_shards(thunk, cuts, shards, count, dim))
        joined = wk_pending_tensor(thunk, NULL);
    else
        wk_thunk_release(thunk);
    if (joined) joined->storage->cuts = cuts;
    if (!joined) free(cuts);
    return joined;
}
