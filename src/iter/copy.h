/* Copies between strided arrays, converting the dtype as kernels/move/convert.h says, and the one
 * way to read memory as tiles. */
#pragma once

#include "iter/iter.h"
#include "kernels/move/convert.h"
#include "kernels/move/move.h"

/* From operand 1 to operand 0 of an iterator, which it arranges. Fails only when cancelled. */
bool wk_iter_copy(wick_iter *it);

/* The kernels for one conversion. Made on the calling thread, it can be used on any. */
typedef struct wk_copier {
    wk_move_fn *gather, *scatter;
    wk_convert_fn *first, *second; /* NULL where there is nothing to convert */
    int64_t from_size, to_size;
} wk_copier;

/* Elements are rounded to `via` on the way; pass `from` for no such stop. */
wk_copier wk_copier_for(wick_dtype from, wick_dtype via, wick_dtype to);

void wk_copy_plane(const wk_copier *copier, wk_plane to, wk_plane from, int64_t length,
                   int64_t rows);

static inline bool wk_is_dense(wk_plane plane, int64_t size, int64_t length, int64_t rows) {
    return (plane.step == size || length == 1) && (rows == 1 || plane.pitch == length * size);
}

/* A tile is some rows of elements, side by side and of the type that a loop takes. Whether these
 * are one as they lie, so that copying them would change nothing. */
static inline bool wk_is_tile(const wk_copier *copier, wk_plane plane, int64_t length,
                              int64_t rows) {
    return !copier->first && wk_is_dense(plane, copier->to_size, length, rows);
}

/* The elements as a tile: where they lie if they are one, or else in `buffer`. */
static inline const void *wk_read_memory(const wk_copier *copier, wk_plane from, int64_t length,
                                         int64_t rows, void *buffer) {
    if (wk_is_tile(copier, from, length, rows)) return from.data;
    /* Field by field, or GCC copies the plane through memory before the test. */
    wk_copy_plane(copier, (wk_plane){buffer, copier->to_size, length * copier->to_size},
                  (wk_plane){from.data, from.step, from.pitch}, length, rows);
    return buffer;
}

/* The same for `count` elements of a dense array, from number `first` on. */
static inline const void *wk_read_run(const wk_copier *copier, char *array, int64_t first,
                                      int64_t count, void *buffer) {
    wk_plane from = {array + first * copier->from_size, copier->from_size};
    return wk_read_memory(copier, from, count, 1, buffer);
}

/* A wk_block_fn that copies operand 1 to operand 0. Its context is a wk_copier. */
void wk_copy_block(void *copier, const wk_block *block);

static inline wk_plane wk_block_plane(const wk_block *block, int operand) {
    return (wk_plane){block->data[operand], block->step[operand], block->pitch[operand]};
}

static inline wk_plane wk_plane_transposed(wk_plane plane) {
    return (wk_plane){plane.data, plane.pitch, plane.step};
}

/* The part of a plane from an element on. */
static inline wk_plane wk_plane_at(wk_plane plane, int64_t column, int64_t row) {
    plane.data += column * plane.step + row * plane.pitch;
    return plane;
}

/* Cuts a block into parts of at most `length` by `rows`, and calls `loop` on each in order. */
WK_INLINE void wk_each_part(const wk_block *block, int operands, int64_t length, int64_t rows,
                            wk_block_fn *loop, void *context) {
    wk_block part = *block;
    for (int64_t row = 0; row < block->rows; row += rows) {
        part.rows = wk_min(rows, block->rows - row);
        for (int64_t column = 0; column < block->length; column += length) {
            part.length = wk_min(length, block->length - column);
            for (int k = 0; k < operands; k++)
                part.data[k] = wk_plane_at(wk_block_plane(block, k), column, row).data;
            loop(context, &part);
        }
    }
}
