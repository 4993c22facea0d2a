#include "tensor/cuts.h"

#include "base/common.h"
#include "base/memory.h"

wk_cuts *wk_cuts_new(int64_t capacity) {
    wk_cuts *cuts = wk_malloc(sizeof *cuts + (size_t)capacity * sizeof *cuts->at);
    if (cuts) cuts->block = cuts->count = 0;
    return cuts;
}

int64_t wk_shard_at(const wk_cuts *cuts, int64_t position) {
    return wk_count_up_to(cuts->at, cuts->count, position);
}

wk_range wk_block_at(const wk_cuts *cuts, int64_t position, int64_t count) {
    int64_t shard = wk_shard_at(cuts, position);
    wk_range range = {wk_shard_start(cuts, shard), wk_min(wk_shard_start(cuts, shard + 1), count)};
    if (cuts->block == 0) return range;
    range.begin = position - (position - range.begin) % cuts->block;
    range.end = wk_min(range.end, range.begin + cuts->block);
    return range;
}

int wk_outermost_dim(const wk_layout *layout) {
    int outermost = -1;
    int64_t largest = 0;
    for (int d = 0; d < layout->ndim; d++) {
        if (sym_value(layout->size[d]) < 2 || sym_value(layout->stride[d]) <= largest) continue;
        largest = sym_value(layout->stride[d]);
        outermost = d;
    }
    return outermost;
}

bool wk_next_piece(wk_pieces *p) {
    p->rows.begin = p->rows.end;
    if (p->rows.begin == p->size) return false;
    if (p->rows.begin == p->shard.end) {
        int64_t position = p->offset + p->rows.begin * p->stride;
        int64_t cut =
            p->cuts ? wk_shard_start(p->cuts, wk_shard_at(p->cuts, position) + 1) : INT64_MAX;
        p->shard =
            (wk_range){p->rows.begin, wk_min((cut - p->offset - 1) / p->stride + 1, p->size)};
    }
    p->rows.end += wk_min(p->most_rows, p->shard.end - p->rows.begin);
    return true;
}

static wk_pieces pieces_of(const wick_tensor *tensor, int64_t most_rows) {
    const wk_pieces whole = {.dim = -1, .stride = 1, .size = 1, .most_rows = INT64_MAX};
    const wk_layout *layout = &tensor->layout;
    const wk_cuts *cuts = tensor->storage->cuts;
    if ((!cuts && most_rows == INT64_MAX) || wk_count(tensor) == 0) return whole;
    int dim = wk_outermost_dim(layout);
    if (dim < 0) return whole;
    wk_pieces pieces = {cuts,
                        dim,
                        sym_value(layout->offset),
                        sym_value(layout->stride[dim]),
                        wk_size(tensor, dim),
                        most_rows};
    if (cuts && cuts->block)
        pieces.most_rows = wk_min(most_rows, wk_ceil_div(cuts->block, pieces.stride));
    wk_pieces first = pieces;
    return wk_next_piece(&first) && first.rows.end < pieces.size ? pieces : whole;
}

wk_pieces wk_pieces_of(const wick_tensor *tensor) { return pieces_of(tensor, INT64_MAX); }

wk_pieces wk_blocks_of(const wick_tensor *tensor, int64_t most_rows) {
    return pieces_of(tensor, INT64_C(1) << (63 - __builtin_clzll(wk_max(most_rows, 1))));
}

wick_tensor wk_narrowed(const wick_tensor *tensor, int dim, wk_range rows) {
    wick_tensor part = {
        .storage = tensor->storage, .is_number = tensor->is_number, .layout = tensor->layout};
    if (dim < 0 || wk_size(tensor, dim) == 1) return part;
    wk_layout *layout = &part.layout;
    layout->offset = sym_add(layout->offset, sym_mul(sym_of(rows.begin), layout->stride[dim]));
    layout->size[dim] = sym_of(rows.end - rows.begin);
    return part;
}

bool wk_cut_like(wick_tensor *result, int dim, wk_pieces pieces) {
    if (pieces.dim < 0 || dim != wk_outermost_dim(&result->layout)) return true;
    int64_t stride = sym_value(result->layout.stride[dim]), most_rows = pieces.most_rows;
    wk_cuts *cuts = result->storage->cuts;
    if (!cuts) {
        cuts = result->storage->cuts = wk_cuts_new(pieces.cuts ? pieces.cuts->count : 0);
        if (!cuts) return false;
        for (pieces.most_rows = INT64_MAX; wk_next_piece(&pieces);) {
            if (pieces.rows.begin > 0) cuts->at[cuts->count++] = pieces.rows.begin * stride;
        }
    }
    if (most_rows < pieces.size && (cuts->block == 0 || most_rows * stride < cuts->block))
        cuts->block = most_rows * stride;
    return true;
}
