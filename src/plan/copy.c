#include "plan/copy.h"

#include "base/error.h"
#include "base/parallel.h"
#include "plan/pass.h"
#include "plan/reader.h"
#include "plan/schedule.h"
#include "plan/team.h"
#include "plan/window.h"
#include "tensor/device.h"

#include <wick/fusion.h>
#include <wick/runtime.h>

typedef struct reading {
    wk_reader reader;
    wk_copier copier;
    char *next; /* for a range, which is gathered side by side */
} reading;

static void copy_read_block(void *context, const wk_block *block) {
    const reading *job = context;
    wk_reader_copy(&job->reader, block->worker, &job->copier, wk_block_plane(block, 0),
                   wk_block_plane(block, 1), block->length, block->rows);
}

static bool copy_tiles(wick_tensor *target, const wick_tensor *source) {
    const wk_device *device = wk_device_of(wk_device_of(target) ? target : source);
    if (device) {
        if (!wk_has_blocks(source->storage)) return device->copy(target, source);
        wick_tensor *window = wk_window_on(source, -1, (wk_range){0});
        bool copied = window && device->copy(target, window);
        wick_release(window);
        return copied;
    }
    int64_t count = wk_count(target);
    reading job = {.copier = wk_copier_for(wk_dtype(source), wk_dtype(source), wk_dtype(target))};
    bool ok = wk_reader_open(&job.reader, source, count, wk_workers_for(count));
    if (ok) {
        wk_reader_writes_memory(&job.reader, wick_nbytes(target));
        wick_iter it;
        wk_iter_init(&it, &target->layout);
        wk_iter_add(&it, target);
        wk_iter_add_layout(&it, job.reader.data, &source->layout);
        wk_iter_arrange(&it);
        ok = wk_iter_blocks(&it, copy_read_block, &job);
    }
    return wk_reader_close(&job.reader) && ok;
}

/* Ranks share the work on a value that all can hold. Shards they would as soon read themselves. */
static bool is_worth_sharing(const wick_tensor *source) {
    return wk_team() && wick_residence_of(source) == WICK_PENDING &&
           source->storage->bytes <= wick_memory_budget() / 4;
}

static bool copy_piece(wk_pass *pass, wick_tensor *const *windows, wk_range rows, char *state) {
    (void)state;
    wick_tensor part = wk_narrowed(pass->results->tensor, pass->results->dim, rows);
    return copy_tiles(&part, *windows) && wk_storage_verify((*windows)->storage);
}

bool wk_copy_pending(wick_tensor *target, const wick_tensor *source) {
    if (wk_count(target) == 0) return true;
    bool in_order = wk_is_contiguous(&target->layout) && wk_count(target) == wk_count(source);
    if (!wk_settle(source->storage, in_order ? wk_reading_of(source) : WK_READ_SCATTERED))
        return false;
    wk_pieces pieces = wk_pieces_of(source);
    if (pieces.dim < 0 || !wk_has_blocks(source->storage)) return copy_tiles(target, source);
    wk_cut_tensor from = {source, pieces.dim},
                  to = {target, pieces.dim + wk_ndim(target) - wk_ndim(source)};
    return wk_run_pass(
        &(wk_pass){pieces, &from, 1, copy_piece, .results = &to, 1, !is_worth_sharing(source)},
        NULL);
}

bool wk_copy(wick_tensor *target, const wick_tensor *source) {
    if (!wk_has_memory(source->storage) || wk_device_of(target))
        return wk_keep_if_cheaper(source->storage) && wk_copy_pending(target, source);
    wick_iter it;
    wk_iter_init(&it, &target->layout);
    wk_iter_add(&it, target);
    wk_iter_add(&it, source);
    return wk_iter_copy(&it);
}

wick_tensor *wk_dense_copy(const wick_tensor *source, wick_dtype dtype) {
    wk_layout layout;
    if (!wk_layout_dense(&layout, dtype, source->layout.size, wk_ndim(source))) return NULL;
    wick_tensor *copy = wk_tensor_new(&layout);
    return wk_keep_if(copy, copy && wk_copy(copy, source));
}

static bool read_out(wick_tensor *tensor, wick_dtype dtype, void *buffer, size_t capacity) {
    wk_layout layout;
    if (!wk_check_values(tensor) || !wk_check_dtype(dtype) ||
        !wk_layout_dense(&layout, dtype, tensor->layout.size, wk_ndim(tensor))) {
        return false;
    }
    size_t bytes = wk_count(tensor) * wk_itemsize(dtype);
    if (bytes == 0) return true;
    if (!buffer || (uintptr_t)buffer % wk_itemsize(dtype) != 0) {
        return wk_fail(WICK_ERROR_ARGUMENT, "the buffer is NULL or not aligned for %s",
                       wick_dtype_name(dtype));
    }
    if (bytes > capacity)
        return wk_fail(WICK_ERROR_ARGUMENT, "%zu bytes do not fit in a buffer of %zu", bytes,
                       capacity);
    wk_storage storage = {.data = buffer};
    wick_tensor target = {.storage = &storage, .layout = layout};
    return wk_copy(&target, tensor) && wk_storage_verify(tensor->storage);
}

wick_status wick_to_data(wick_tensor *tensor, wick_dtype dtype, void *buffer, size_t capacity) {
    return wk_status(read_out(tensor, dtype, buffer, capacity));
}

static bool has_one_element(const wick_tensor *tensor) {
    return wk_check_values(tensor) &&
           (wk_count(tensor) == 1 ||
            wk_fail(WICK_ERROR_SHAPE, "a tensor of shape %s is not one number",
                    wk_shape_text(&tensor->layout).chars));
}

wick_status wick_item_float(wick_tensor *tensor, double *value) {
    return wk_status(has_one_element(tensor) &&
                     read_out(tensor, WICK_FLOAT64, value, sizeof *value));
}

wick_status wick_item_int(wick_tensor *tensor, int64_t *value) {
    return wk_status(has_one_element(tensor) && read_out(tensor, WICK_INT64, value, sizeof *value));
}

static void gather_block(void *context, const wk_block *block) {
    reading *job = context;
    int64_t size = job->copier.to_size;
    wk_reader_copy(&job->reader, block->worker, &job->copier,
                   (wk_plane){job->next, size, size * block->length}, wk_block_plane(block, 0),
                   block->length, block->rows);
    job->next += size * block->length * block->rows;
}

/* Through windows on the rows that the range lies in. A window holds what lies between its rows
 * too, so it takes one piece at most. */
static bool copy_range_of_blocks(char *into, const wick_tensor *source, int64_t begin,
                                 int64_t end) {
    int dim = 0;
    while (dim < wk_ndim(source) && wk_size(source, dim) == 1) dim++;
    if (dim == wk_ndim(source)) dim = -1;
    int64_t length = dim < 0 ? 1 : wk_count(source) / wk_size(source, dim);
    wk_pieces pieces = wk_pieces_of(source);
    pieces.rows.end = pieces.shard.end = begin / length;
    bool ok = true;
    while (ok && begin < end) {
        wk_range rows = {begin / length, wk_ceil_div(end, length)};
        if (dim >= 0 && dim == pieces.dim && wk_next_piece(&pieces))
            rows.end = wk_min(rows.end, pieces.rows.end);
        int64_t first = begin - rows.begin * length, count = wk_min(end, rows.end * length) - begin;
        wick_tensor *window = wk_window_on(source, dim, rows);
        ok = window && wk_copy_range(into, window, first, first + count) &&
             wk_storage_verify(window->storage);
        wick_release(window);
        into += count * wk_itemsize(wk_dtype(source));
        begin += count;
    }
    return ok;
}

bool wk_copy_range(char *into, const wick_tensor *source, int64_t begin, int64_t end) {
    if (begin == end) return true;
    if ((begin == 0 && !wk_keep_if_cheaper(source->storage)) ||
        !wk_settle(source->storage, wk_reading_of(source)) ||
        (is_worth_sharing(source) && !wk_compute(source)))
        return false;
    if (wk_has_blocks(source->storage)) return copy_range_of_blocks(into, source, begin, end);
    if (wk_device_of(source)) return wk_device_of(source)->copy_range(into, source, begin, end);
    reading job = {.copier = wk_copier_for(wk_dtype(source), wk_dtype(source), wk_dtype(source))};
    job.next = into;
    bool ok = wk_reader_open(&job.reader, source, end - begin, 1);
    if (ok) {
        wick_iter it;
        wk_iter_init(&it, &source->layout);
        wk_iter_add_layout(&it, job.reader.data, &source->layout);
        wk_iter_merge(&it);
        wk_iter_range(&it, begin, end, gather_block, &job);
    }
    return wk_reader_close(&job.reader) && ok;
}
