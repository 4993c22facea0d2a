#include "iter/copy.h"

#include "kernels/move/uncached.h"

#include <stdalign.h>

/* Elements converted at a time; two buffers of them stay in L1. */
enum { CHUNK = 1024 };

wk_copier wk_copier_for(wick_dtype from, wick_dtype via, wick_dtype to) {
    const wk_convert_kernels *convert = wk_convert();
    const wk_move_kernels *move = wk_move();
    wk_copier copier = {.from_size = wk_itemsize(from), .to_size = wk_itemsize(to)};
    copier.gather = move->run[copier.from_size];
    copier.scatter = move->run[copier.to_size];
    if (via != from && via != to && !wk_holds_exactly(via, from)) {
        copier.first = convert->run[from][via];
        copier.second = convert->run[via][to];
    } else if (from != to) {
        copier.first = convert->run[from][to];
    }
    return copier;
}

/* For at most CHUNK elements. */
static void convert_chunk(const wk_copier *copier, wk_plane to, wk_plane from, int64_t length,
                          int64_t rows) {
    alignas(WK_CACHE_LINE) char buffers[2][CHUNK * WK_MAX_ITEMSIZE];
    int64_t count = length * rows;
    int spare = 0;
    const char *source = from.data;
    if (!wk_is_dense(from, copier->from_size, length, rows)) {
        copier->gather((wk_plane){buffers[spare], copier->from_size, length * copier->from_size},
                       from, length, rows);
        source = buffers[spare++];
    }
    wk_convert_fn *last = copier->first;
    if (copier->second) {
        copier->first(buffers[spare], source, count);
        source = buffers[spare];
        spare = !spare;
        last = copier->second;
    }
    if (wk_is_dense(to, copier->to_size, length, rows)) {
        last(to.data, source, count);
        return;
    }
    last(buffers[spare], source, count);
    copier->scatter(to, (wk_plane){buffers[spare], copier->to_size, length * copier->to_size},
                    length, rows);
}

void wk_copy_plane(const wk_copier *copier, wk_plane to, wk_plane from, int64_t length,
                   int64_t rows) {
    if (!copier->first) {
        copier->gather(to, from, length, rows);
        return;
    }
    if (length * rows <= CHUNK) {
        convert_chunk(copier, to, from, length, rows);
        return;
    }
    /* Whole runs where both sides have them; otherwise squares, as for a transpose. */
    bool runs = from.step == copier->from_size && to.step == copier->to_size;
    int64_t width = wk_min(length, runs ? CHUNK : CHUNK / wk_min(rows, 32));
    int64_t height = CHUNK / width;
    for (int64_t r = 0; r < rows; r += height) {
        for (int64_t i = 0; i < length; i += width) {
            convert_chunk(copier, wk_plane_at(to, i, r), wk_plane_at(from, i, r),
                          wk_min(width, length - i), wk_min(height, rows - r));
        }
    }
}

void wk_copy_block(void *copier, const wk_block *block) {
    wk_copy_plane(copier, wk_block_plane(block, 0), wk_block_plane(block, 1), block->length,
                  block->rows);
}

static void copy_large_block(void *context, const wk_block *block) {
    const wk_copier *copier = context;
    if (!wk_move()->transpose_uncached(wk_block_plane(block, 0), wk_block_plane(block, 1),
                                       block->length, block->rows, copier->to_size))
        wk_copy_block(context, block);
}

bool wk_iter_copy(wick_iter *it) {
    const wk_operand *source = &it->operand[1];
    wk_copier copier = wk_copier_for(source->dtype, source->via, it->operand[0].dtype);
    wk_iter_arrange(it);
    bool is_large = !copier.first && it->numel >= WK_LEAST_UNCACHED / copier.to_size;
    return wk_iter_blocks(it, is_large ? copy_large_block : wk_copy_block, &copier);
}
