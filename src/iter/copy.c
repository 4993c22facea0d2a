#include "iter/copy.h"

#include "base/error.h"
#include "base/parallel.h"
#include "iter/feed.h"
#include "tensor/device.h"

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

static bool is_dense(wk_plane plane, int64_t size, int64_t length, int64_t rows) {
    return (plane.step == size || length == 1) && (rows == 1 || plane.pitch == length * size);
}

/* For at most CHUNK elements. */
static void convert_chunk(const wk_copier *copier, wk_plane to, wk_plane from, int64_t length,
                          int64_t rows) {
    alignas(WK_CACHE_LINE) char buffers[2][CHUNK * WK_MAX_ITEMSIZE];
    int64_t count = length * rows;
    int spare = 0;
    const char *source = from.data;
    if (!is_dense(from, copier->from_size, length, rows)) {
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
    if (is_dense(to, copier->to_size, length, rows)) {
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

bool wk_iter_copy(wick_iter *it) {
    const wk_operand *source = &it->operand[1];
    wk_copier copier = wk_copier_for(source->dtype, source->via, it->operand[0].dtype);
    wk_iter_arrange(it);
    return wk_iter_blocks(it, wk_copy_block, &copier);
}

typedef struct fed_copy {
    wk_feed feed;
    wk_copier copier;
    char *next; /* for a range, which is gathered side by side */
} fed_copy;

static void copy_from_feed(const fed_copy *job, wk_plane to, const wk_block *block, int operand) {
    wk_plane from = wk_block_plane(block, operand);
    if (job->feed.program)
        wk_feed_copy(&job->feed, block->worker, &job->copier, to, from, block->length, block->rows);
    else
        wk_copy_plane(&job->copier, to, from, block->length, block->rows);
}

static void copy_fed_block(void *job, const wk_block *block) {
    copy_from_feed(job, wk_block_plane(block, 0), block, 1);
}

bool wk_copy_pending(wick_tensor *target, const wick_tensor *source) {
    int64_t count = wk_count(target);
    if (count == 0) return true;
    const wk_device *device = wk_device_of(wk_device_of(target) ? target : source);
    if (device) return device->copy(target, source);
    fed_copy job = {.copier = wk_copier_for(wk_dtype(source), wk_dtype(source), wk_dtype(target))};
    bool ok = wk_feed_open(&job.feed, source, count, wk_workers_for(count));
    if (ok) {
        wk_feed_writes_memory(&job.feed, wick_nbytes(target));
        wick_iter it;
        wk_iter_init(&it, &target->layout);
        wk_iter_add(&it, target);
        wk_iter_add_layout(&it, job.feed.data, &source->layout);
        wk_iter_arrange(&it);
        ok = wk_iter_blocks(&it, copy_fed_block, &job);
    }
    return wk_feed_close(&job.feed) && ok;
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
    if (copy && wk_copy(copy, source)) return copy;
    wick_release(copy);
    return NULL;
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
    fed_copy *job = context;
    int64_t size = job->copier.to_size;
    copy_from_feed(job, (wk_plane){job->next, size, size * block->length}, block, 0);
    job->next += size * block->length * block->rows;
}

bool wk_copy_range(char *into, const wick_tensor *source, int64_t begin, int64_t end) {
    if (begin == end) return true;
    if (wk_device_of(source)) return wk_device_of(source)->copy_range(into, source, begin, end);
    fed_copy job = {.copier = wk_copier_for(wk_dtype(source), wk_dtype(source), wk_dtype(source))};
    job.next = into;
    bool ok = (begin > 0 || wk_keep_if_cheaper(source->storage)) &&
              wk_feed_open(&job.feed, source, end - begin, 1);
    if (ok) {
        wick_iter it;
        wk_iter_init(&it, &source->layout);
        wk_iter_add_layout(&it, job.feed.data, &source->layout);
        wk_iter_merge(&it);
        wk_iter_range(&it, begin, end, gather_block, &job);
    }
    return wk_feed_close(&job.feed) && ok;
}
