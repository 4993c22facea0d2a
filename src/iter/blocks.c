/* Walking an iterator in two-dimensional blocks. */
#include "base/parallel.h"
#include "iter/iter.h"

#include <stdlib.h>

static void start_block(const wick_iter *it, wk_block *block) {
    block->worker = 0;
    for (int k = 0; k < it->operand_count; k++) {
        block->step[k] = it->operand[k].stride[0];
        block->pitch[k] = it->operand[k].stride[1];
    }
}

void wk_iter_range(const wick_iter *it, int64_t begin, int64_t end, wk_block_fn *loop,
                   void *context) {
    wk_block block;
    start_block(it, &block);
    int64_t width = it->size[0];
    while (begin < end) {
        wk_iter_seek(it, 0, begin, block.data);
        int64_t column = begin % width;
        if (column > 0 || end - begin <= width) {
            block.length = wk_min(width - column, end - begin);
            block.rows = 1;
        } else {
            block.length = width;
            block.rows = wk_min((end - begin) / width, it->size[1] - begin / width % it->size[1]);
        }
        begin += block.length * block.rows;
        loop(context, &block);
    }
}

typedef struct walk {
    const wick_iter *it;
    wk_block_fn *loop;
    void *context;
    int64_t length, rows;  /* of a whole block */
    int64_t across, down;  /* blocks in a plane */
    int64_t blocks, batch; /* in all, and in a task */
} walk;

static void run_batch(void *context, int64_t task, int worker) {
    const walk *w = context;
    const wick_iter *it = w->it;
    wk_block block;
    start_block(it, &block);
    block.worker = worker;
    for (int64_t b = task * w->batch; b < wk_min((task + 1) * w->batch, w->blocks); b++) {
        int64_t column = b % w->across * w->length;
        int64_t row = b / w->across % w->down * w->rows;
        wk_iter_seek(it, 2, b / w->across / w->down, block.data);
        for (int k = 0; k < it->operand_count; k++)
            block.data[k] += column * block.step[k] + row * block.pitch[k];
        block.length = wk_min(w->length, it->size[0] - column);
        block.rows = wk_min(w->rows, it->size[1] - row);
        w->loop(w->context, &block);
    }
}

/* The dim that some operand would rather have innermost; 0 if all are content. */
static int crossing_dim(const wick_iter *it) {
    for (int k = 0; k < it->operand_count; k++) {
        const int64_t *stride = it->operand[k].stride;
        int tightest = 0;
        for (int d = 1; d < it->ndim; d++) {
            if (stride[d] != 0 && llabs(stride[d]) < llabs(stride[tightest])) tightest = d;
        }
        if (tightest > 0) return tightest;
    }
    return 0;
}

/* The side of a near-square block: both orientations read runs of several cache lines, and it fits
 * in L2. */
static int64_t square_side(const wick_iter *it) {
    for (int k = 0; k < it->operand_count; k++) {
        if (wk_itemsize(it->operand[k].dtype) > 1) return 128;
    }
    return 512;
}

static bool walk_blocks(const wick_iter *it, bool in_order, wk_block_fn *loop, void *context) {
    if (it->numel == 0) return true;
    if (it->numel <= WK_GRAIN && it->ndim == 2) {
        wk_block block;
        start_block(it, &block);
        wk_iter_seek(it, 0, 0, block.data);
        block.length = it->size[0];
        block.rows = it->size[1];
        loop(context, &block);
        return true;
    }

    int crossing = in_order ? 0 : crossing_dim(it);
    wick_iter swapped;
    if (crossing > 1) {
        swapped = *it;
        wk_iter_swap_dims(&swapped, 1, crossing);
        it = &swapped;
    }
    walk w = {it, loop, context};
    int64_t side = square_side(it);
    int64_t area = crossing ? side * side : WK_GRAIN;
    w.length = wk_min(it->size[0], crossing ? area / wk_min(it->size[1], side) : area);
    w.rows = wk_min(it->size[1], area / w.length);
    w.across = wk_ceil_div(it->size[0], w.length);
    w.down = wk_ceil_div(it->size[1], w.rows);
    w.blocks = it->numel / (it->size[0] * it->size[1]) * w.across * w.down;
    w.batch = wk_max(WK_GRAIN / (w.length * w.rows), 1);
    return wk_parallel(wk_ceil_div(w.blocks, w.batch), run_batch, &w);
}

bool wk_iter_blocks(const wick_iter *it, wk_block_fn *loop, void *context) {
    return walk_blocks(it, false, loop, context);
}

bool wk_iter_blocks_in_order(const wick_iter *it, wk_block_fn *loop, void *context) {
    return walk_blocks(it, true, loop, context);
}
