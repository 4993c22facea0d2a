/* Running a caller's loop over a public iterator. */
#include "base/memory.h"
#include "base/options.h"
#include "base/parallel.h"
#include "iter/handle.h"
#include "iter/tiles.h"

#include <inttypes.h>

enum {
    NARROWEST_SLAB = 256, /* of the innermost dim: less would waste the cache lines read */
    ENOUGH_SLABS = 64,
};

typedef struct run {
    wick_iter it; /* with stand-ins for the outputs that are staged */
    wick_loop loop;
    wk_dims reduced;
    bool serial;
    int64_t begin, end;
    wk_tiling tiling;
    wk_block_fn *on_block; /* its context is this struct */
    int slab_dim;
    int64_t per_task; /* positions of the walk, or of slab_dim */
} run;

/* C gives `char *` and `void *` one representation. Copying the array instead would stall each
 * call until the last one's stores had drained. */
static void call_tile(const void *context, char *const *data, int64_t count) {
    const run *r = context;
    r->loop.tile(r->loop.context, (void *const *)data, count);
}

static void tiled_block(void *context, const wk_block *block) {
    wk_tile_block(&((run *)context)->tiling, block);
}

static void strided_block(void *context, const wk_block *block) {
    const run *r = context;
    if (r->loop.block) {
        r->loop.block(r->loop.context, block->data, block->step, block->length, block->pitch,
                      block->rows);
        return;
    }
    char *data[WK_ITER_MAX_OPERANDS];
    for (int64_t row = 0; row < block->rows; row++) {
        for (int k = 0; k < r->it.operand_count; k++)
            data[k] = block->data[k] + row * block->pitch[k];
        r->loop.strided(r->loop.context, data, block->step, block->length);
    }
}

static void range_task(void *context, int64_t task, int worker) {
    (void)worker;
    run *r = context;
    int64_t begin = r->begin + task * r->per_task;
    wk_iter_range(&r->it, begin, begin + wk_min(r->per_task, r->end - begin), r->on_block, r);
}

static void run_slab(void *context, int64_t begin, int64_t end) {
    run *r = context;
    wick_iter slab = r->it;
    wk_iter_narrow(&slab, r->slab_dim, begin, end - begin);
    wk_iter_range(&slab, 0, slab.numel, r->on_block, r);
}

/* A reduction is cut along one kept dim, so that no two tasks share an output element: the
 * outermost that gives enough slabs, or else the one that gives the most. Returns their count. */
static int64_t plan_slabs(run *r, int64_t grain) {
    const wick_iter *it = &r->it;
    int64_t most = 1;
    for (int d = it->ndim - 1; d >= 0 && most < ENOUGH_SLABS; d--) {
        int64_t width = wk_ceil_div(grain, it->numel / it->size[d]);
        if (d == 0 && !r->loop.grain) width = wk_max(width, NARROWEST_SLAB);
        int64_t slabs = wk_ceil_div(it->size[d], width);
        if (wk_has_dim(r->reduced, d) || slabs <= most) continue;
        most = slabs;
        r->slab_dim = d;
        r->per_task = width;
    }
    return most;
}

static bool walk(run *r) {
    wk_tiling_init(&r->tiling, &r->it, call_tile, r);
    r->tiling.in_order = r->serial || r->reduced;
    if (!r->loop.tile) r->tiling.strided = strided_block;
    bool has_tiles = r->loop.tile;
    for (int k = 0; k < r->it.operand_count; k++) has_tiles |= wk_is_converted(&r->it.operand[k]);
    r->on_block = has_tiles ? tiled_block : strided_block;
    bool independent = !r->serial && !r->reduced;
    if (independent && !r->loop.grain) return wk_iter_blocks(&r->it, r->on_block, r);

    int64_t grain = r->loop.grain ? r->loop.grain : WK_GRAIN;
    int64_t slabs = !r->serial && r->reduced ? plan_slabs(r, grain) : 1;
    if (slabs > 1) return wk_parallel_for(r->it.size[r->slab_dim], r->per_task, run_slab, r);
    r->per_task = grain;
    int64_t tasks = wk_ceil_div(r->end - r->begin, grain);
    return wk_parallel_on(independent ? wk_workers_for(tasks) : 1, tasks, range_task, r);
}

/* An output is staged, in dense memory of the loop's dtype, if the run could still fail after
 * writing it, or if a reduction would round it at every visit. */
static bool needs_stage(const wick_iterator *iterator, int output) {
    const wick_iter *it = &iterator->it;
    if (iterator->reduces && wk_is_converted(&it->operand[output])) return true;
    for (int k = it->output_count; iterator->held[output].given && k < it->operand_count; k++) {
        if (iterator->held[k].storage->class->verify) return true;
    }
    return false;
}

/* Turns an output into its stand-in. Returns the bytes allocated, or 0 on failure. */
static size_t stage(run *r, wk_operand *output) {
    output->dtype = output->via = output->tile_dtype;
    int64_t bytes = wk_itemsize(output->dtype);
    for (int d = 0; d < r->it.ndim; d++) {
        output->stride[d] = wk_has_dim(r->reduced, d) ? 0 : bytes;
        if (!wk_has_dim(r->reduced, d)) bytes *= r->it.size[d];
    }
    output->data = wk_block_alloc(bytes);
    return output->data ? bytes : 0;
}

/* Copies the elements of an output that the run may have visited. */
static bool transfer(const run *r, const wk_operand *to, const wk_operand *from) {
    wick_iter pair = r->it;
    pair.operand_count = 2;
    pair.operand[0] = *to;
    pair.operand[1] = *from;
    for (int d = 0; d < pair.ndim; d++) {
        if (wk_has_dim(r->reduced, d)) wk_iter_narrow(&pair, d, 0, 1);
    }
    if (r->reduced || !r->serial) return wk_iter_copy(&pair);
    wk_copier copier = wk_copier_for(from->dtype, from->dtype, to->dtype);
    wk_iter_range(&pair, r->begin, r->end, wk_copy_block, &copier);
    return true;
}

static bool walk_and_deliver(const wick_iterator *iterator, run *r) {
    const wick_iter *real = &iterator->it;
    size_t staged[WK_ITER_MAX_OPERANDS] = {0};
    bool ok = true;
    for (int k = 0; ok && k < real->output_count; k++) {
        if (!needs_stage(iterator, k)) continue;
        staged[k] = stage(r, &r->it.operand[k]);
        ok = staged[k] && (!iterator->reduces || transfer(r, &r->it.operand[k], &real->operand[k]));
    }
    ok = ok && walk(r);
    for (int k = real->output_count; ok && k < real->operand_count; k++)
        ok = wk_storage_verify(iterator->held[k].storage);
    for (int k = 0; k < real->output_count; k++) {
        if (!staged[k]) continue;
        ok = ok && transfer(r, &real->operand[k], &r->it.operand[k]);
        wk_block_free(r->it.operand[k].data, staged[k]);
    }
    return ok;
}

static bool read_loop(const wick_iterator *iterator, const wick_loop *theirs, wick_loop *loop) {
    if (!wk_read_options(loop, sizeof *loop, theirs)) return false;
    if (!!loop->tile + !!loop->strided + !!loop->block != 1)
        return wk_fail(WICK_ERROR_ARGUMENT, "a loop sets exactly one of tile, strided and block");
    if (loop->tile && iterator->reduces)
        return wk_fail(WICK_ERROR_ARGUMENT, "a reduction takes a strided or block loop, not tiles");
    return loop->grain >= 0 ||
           wk_fail(WICK_ERROR_ARGUMENT, "grain %" PRId64 " is negative", loop->grain);
}

static bool start(const wick_iterator *iterator, const wick_loop *loop, bool serial, int64_t begin,
                  int64_t end) {
    run r;
    if (!read_loop(iterator, loop, &r.loop)) return false;
    if (begin < 0 || begin > end || end > iterator->it.numel) {
        return wk_fail(WICK_ERROR_INDEX,
                       "%" PRId64 " to %" PRId64 " is not a range of %" PRId64 " positions", begin,
                       end, iterator->it.numel);
    }
    r.it = iterator->it;
    r.reduced = iterator->info.reduced_dims;
    r.serial = serial;
    r.begin = begin;
    r.end = end;
    return begin == end || walk_and_deliver(iterator, &r);
}

wick_status wick_iter_run(const wick_iterator *iterator, const wick_loop *loop) {
    return wk_status(wk_present(iterator, "the iterator") &&
                     start(iterator, loop, false, 0, iterator->it.numel));
}

wick_status wick_iter_run_range(const wick_iterator *iterator, const wick_loop *loop, int64_t begin,
                                int64_t end) {
    return wk_status(wk_present(iterator, "the iterator") &&
                     start(iterator, loop, true, begin, end));
}
