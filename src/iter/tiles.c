/* Handing a loop tiles of several operands at once. The buffers of those that need one together
 * stay in cache. */
#include "iter/tiles.h"

#include <stdalign.h>

enum {
    BUFFER_BYTES = 48 << 10, /* for all of a thread's tiles together */
    LONGEST_TILE = 1024,
    SHORT_ROW = 32,    /* below this, a call for each row costs more than gathering rows */
    CROSSED_ROWS = 16, /* rows in a tile that transposes: a cache line of float32 */
};

typedef struct tile_plan {
    const wk_tiling *tiling;
    int64_t length, rows;               /* of a whole tile */
    bool joined;                        /* the loop takes a tile's rows in one call */
    char *buffer[WK_ITER_MAX_OPERANDS]; /* NULL for an operand used where it lies */
    /* The whole tile that each input was last read from, so that a broadcast one is read once. */
    const char *read_from[WK_ITER_MAX_OPERANDS];
    wk_plane seen[WK_ITER_MAX_OPERANDS]; /* what the loop got of it */
} tile_plan;

static tile_plan plan_tiles(const wk_tiling *t, const wk_block *block, char *buffers) {
    const wick_iter *it = t->it;
    tile_plan plan = {t, block->length, block->rows, .joined = block->length < SHORT_ROW};
    int64_t bytes_per_element = 0;
    bool crossed = false;
    for (int k = 0; k < it->operand_count; k++) {
        const wk_copier *copier = &t->copier[k];
        if (t->strided ? !copier->first
                       : wk_is_tile(copier, wk_block_plane(block, k), block->length,
                                    plan.joined ? block->rows : 1))
            continue;
        plan.buffer[k] = buffers;
        bytes_per_element += wk_itemsize(it->operand[k].tile_dtype);
        crossed |= !t->in_order && block->pitch[k] == wk_itemsize(it->operand[k].dtype) &&
                   block->step[k] > block->pitch[k];
    }
    if (bytes_per_element == 0) return plan;

    /* A multiple of the cache line keeps every buffer aligned. */
    int64_t capacity = BUFFER_BYTES / bytes_per_element & -WK_CACHE_LINE;
    int64_t area = wk_min(capacity, crossed ? 2 * LONGEST_TILE : LONGEST_TILE);
    plan.length = wk_min(block->length, crossed ? area / wk_min(block->rows, CROSSED_ROWS) : area);
    plan.rows = area / plan.length;
    for (int k = 0; k < it->operand_count; k++) {
        if (!plan.buffer[k]) continue;
        plan.buffer[k] = buffers;
        buffers += area * wk_itemsize(it->operand[k].tile_dtype);
    }
    return plan;
}

static void run_tile(void *context, const wk_block *tile) {
    tile_plan *plan = context;
    const wk_tiling *t = plan->tiling;
    const wick_iter *it = t->it;
    bool whole = tile->length == plan->length && tile->rows == plan->rows;
    wk_block given = *tile;
    for (int k = 0; k < it->operand_count; k++) {
        if (!plan->buffer[k]) continue;
        wk_plane *seen = &plan->seen[k];
        if (k < it->output_count || plan->read_from[k] != tile->data[k]) {
            int64_t size = wk_itemsize(it->operand[k].tile_dtype);
            *seen = (wk_plane){plan->buffer[k], size, tile->length * size};
            if (k >= it->output_count)
                seen->data = (char *)wk_read_memory(&t->copier[k], wk_block_plane(tile, k),
                                                    tile->length, tile->rows, seen->data);
        }
        plan->read_from[k] = whole ? tile->data[k] : NULL;
        given.data[k] = seen->data;
        given.step[k] = seen->step;
        given.pitch[k] = seen->pitch;
    }
    if (t->strided) t->strided((void *)t->context, &given);
    for (int64_t r = 0; !t->strided && r < (plan->joined ? 1 : tile->rows); r++) {
        t->loop(t->context, given.data, plan->joined ? tile->length * tile->rows : tile->length);
        for (int k = 0; k < it->operand_count; k++) given.data[k] += given.pitch[k];
    }
    for (int k = 0; k < it->output_count; k++) {
        if (plan->buffer[k])
            wk_copy_plane(&t->copier[k], wk_block_plane(tile, k), plan->seen[k], tile->length,
                          tile->rows);
    }
}

void wk_tile_block(void *context, const wk_block *block) {
    const wk_tiling *t = context;
    alignas(WK_CACHE_LINE) char buffers[BUFFER_BYTES];
    tile_plan plan = plan_tiles(t, block, buffers);
    wk_each_part(block, t->it->operand_count, plan.length, plan.rows, run_tile, &plan);
}

/* A small op on plain operands is one call, with nothing to plan. */
static bool run_at_once(const wick_iter *it, wk_tile_fn *loop, const void *context) {
    if (it->numel > LONGEST_TILE || it->numel != it->size[0]) return false;
    char *data[WK_ITER_MAX_OPERANDS];
    for (int k = 0; k < it->operand_count; k++) {
        const wk_operand *operand = &it->operand[k];
        if (wk_is_converted(operand) || operand->stride[0] != wk_itemsize(operand->dtype))
            return false;
        data[k] = operand->data;
    }
    loop(context, data, it->numel);
    return true;
}

void wk_tiling_init(wk_tiling *t, const wick_iter *it, wk_tile_fn *loop, const void *context) {
    t->it = it;
    t->loop = loop;
    t->strided = NULL;
    t->context = context;
    t->in_order = false;
    for (int k = 0; k < it->operand_count; k++) {
        const wk_operand *operand = &it->operand[k];
        t->copier[k] = k < it->output_count
                           ? wk_copier_for(operand->tile_dtype, operand->via, operand->dtype)
                           : wk_copier_for(operand->dtype, operand->via, operand->tile_dtype);
    }
}

bool wk_iter_tiles(const wick_iter *it, wk_tile_fn *loop, const void *context) {
    if (it->numel == 0 || run_at_once(it, loop, context)) return true;
    wk_tiling t;
    wk_tiling_init(&t, it, loop, context);
    return wk_iter_blocks(it, wk_tile_block, &t);
}
