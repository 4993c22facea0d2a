/* Where work on a storage is cut: between its shards, and within those into blocks. Cuts follow
 * from shapes alone, so bits are the same whether data is streamed, gathered or spread over
 * machines. */
#pragma once

#include "tensor/tensor.h"

typedef struct wk_range {
    int64_t begin, end;
} wk_range;

/* A tensor, and its dim that runs along the pieces; -1 for an input that each piece takes whole. */
typedef struct wk_cut_tensor {
    const wick_tensor *tensor;
    int dim;
} wk_cut_tensor;

/* In elements. */
typedef struct wk_cuts {
    int64_t block; /* counted from the start of each shard; 0 for none */
    int64_t count;
    int64_t at[]; /* rising */
} wk_cuts;

/* With room for `capacity`, and none yet. The storage that is given it frees it. */
wk_cuts *wk_cuts_new(int64_t capacity);

/* The number of the shard that holds a position. */
int64_t wk_shard_at(const wk_cuts *cuts, int64_t position);

static inline int64_t wk_shard_start(const wk_cuts *cuts, int64_t shard) {
    return shard == 0 ? 0 : shard > cuts->count ? INT64_MAX : cuts->at[shard - 1];
}

/* The block, or else the shard, that holds a position, in a storage of `count` elements. */
wk_range wk_block_at(const wk_cuts *cuts, int64_t position, int64_t count);

/* The dim of the largest stride, of those longer than 1; -1 if there is none. Its positions are a
 * tensor's rows. */
int wk_outermost_dim(const wk_layout *layout);

/* A walk over the pieces into which a tensor's rows are cut. */
typedef struct wk_pieces {
    const wk_cuts *cuts; /* or NULL */
    int dim;             /* -1 if all is one piece */
    int64_t offset, stride, size;
    int64_t most_rows;
    wk_range rows, shard; /* of this piece, and of the shard that it is in */
} wk_pieces;

wk_pieces wk_pieces_of(const wick_tensor *tensor);

/* The same, in blocks that have at most so many rows. That is rounded down to a power of two, so
 * that the blocks of different ops nest. */
wk_pieces wk_blocks_of(const wick_tensor *tensor, int64_t most_rows);

/* False after the last. */
bool wk_next_piece(wk_pieces *pieces);

/* A stand-in for some positions of a dim, which borrows the storage. A dim that the tensor lacks
 * (below 0) or broadcasts stays as it is. */
wick_tensor wk_narrowed(const wick_tensor *tensor, int dim, wk_range rows);

/* Cuts a fresh, dense result along `dim` as the pieces are, if that is its outermost. Where it has
 * cuts already, only its blocks may get smaller. */
bool wk_cut_like(wick_tensor *result, int dim, wk_pieces pieces);
