/* Copies on a device, and to and from one. */
#include "plan/copy.h"
#include "gpu/move.h"

/* Copies `count` elements of the walk, from the source's `first` on to the target's `to_first`. */
static bool launch_copy(const wick_iter *it, wk_storage *target, wk_storage *source, int64_t first,
                        int64_t to_first, int64_t count) {
    wick_dtype to = it->operand[0].dtype;
    wick_dtype from = it->operand[1].dtype;
    if (to == WICK_FLOAT64 && from == to && !target->device->has_float64) to = from = WICK_INT64;
    wk_kernel k;
    int width = wk_kernel_begin_runs(&k, target->device, count, first == 0 ? count : 1,
                                     to > from ? to : from);
    wk_emit(&k, "position at = i + %s;", wk_word(&k, first).text);
    wk_emit(&k, "i += %s;", wk_word(&k, to_first).text);
    wk_place targets = wk_place_of(it, 0, width), sources = wk_place_of(it, 1, width);
    sources.index = "at";
    wk_code values = wk_emit_read(&k, source, from, &sources);
    wk_emit_write(&k, target, to, &targets, wk_emit_convert(&k, values, from, to, width));
    return wk_kernel_run(&k, wk_ceil_div(count / width, WK_GROUP_SIZE));
}

/* The target's first dim is dense. Gives another in which the source is, if both are long; or 0. */
static int dim_to_turn(const wick_iter *it) {
    enum { SHORTEST = 16 };
    const wk_operand *to = &it->operand[0], *from = &it->operand[1];
    if (wk_is_small_work(it->numel) || to->stride[0] != wk_itemsize(to->dtype) ||
        from->stride[0] <= wk_itemsize(from->dtype) || it->size[0] < SHORTEST)
        return 0;
    for (int d = 1; d < it->ndim; d++) {
        if (from->stride[d] == wk_itemsize(from->dtype) && it->size[d] >= SHORTEST) return d;
    }
    return 0;
}

bool wk_gpu_copy_iter(wick_iter *it, wk_storage *target, wk_storage *source) {
    wk_iter_arrange(it);
    int turned =
        target->device->has_float64 || it->operand[0].dtype != WICK_FLOAT64 ? dim_to_turn(it) : 0;
    if (turned) {
        wk_iter_swap_dims(it, 1, turned);
        return wk_gpu_transpose(it, target, source);
    }
    /* An odd count would make every access narrow, so its last few elements go apart. */
    int64_t few = wk_is_small_work(it->numel) ? 0 : it->numel % WK_MAX_WIDTH,
            most = it->numel - few;
    return (most == 0 || launch_copy(it, target, source, 0, 0, most)) &&
           (few == 0 || launch_copy(it, target, source, most, most, few));
}

static bool copy_on_device(wick_tensor *target, const wick_tensor *source) {
    wick_iter it;
    wk_iter_init(&it, &target->layout);
    wk_iter_add(&it, target);
    wk_iter_add(&it, source);
    return wk_gpu_copy_iter(&it, target->storage, source->storage);
}

static bool is_plain(const wick_tensor *tensor) {
    return !wk_is_pending(tensor->storage) && wk_is_contiguous(&tensor->layout);
}

static size_t byte_offset(const wick_tensor *tensor) {
    return (size_t)(wk_data(tensor) - WK_NO_MEMORY);
}

/* As a storage's `index_limit`, of a plain tensor on the CPU that is small enough to be an index.
 */
static int64_t limit_of(const wick_tensor *tensor) {
    enum { MOST_LOOKED_AT = 1 << 22 };
    if (wk_dtype(tensor) != WICK_INT64 || wk_count(tensor) > MOST_LOOKED_AT) return 0;
    const uint64_t *elements = (const uint64_t *)wk_data(tensor);
    uint64_t largest = 0;
    for (int64_t i = wk_count(tensor); i-- > 0;)
        largest = elements[i] > largest ? elements[i] : largest;
    return largest < INT64_MAX ? (int64_t)largest + 1 : 0;
}

/* Between two plain tensors alike, of which one is the CPU's. */
static bool transfer(wick_tensor *target, const wick_tensor *source) {
    size_t bytes = (size_t)wick_nbytes(target);
    if (!wk_device_of(target))
        return wk_gpu_download(wk_data(target), source->storage, byte_offset(source), bytes);
    if (bytes == target->storage->bytes) target->storage->index_limit = limit_of(source);
    return wk_gpu_upload(target->storage, byte_offset(target), wk_data(source), bytes);
}

/* Copies by way of a plain tensor like the source, on `device`. */
static bool copy_through(wick_tensor *target, const wick_tensor *source, wk_device *device,
                         wick_dtype dtype) {
    wk_layout layout;
    if (!wk_layout_dense(&layout, dtype, source->layout.size, wk_ndim(source))) return false;
    wick_tensor *stop = wk_tensor_new_on(device, &layout);
    bool done = stop && wk_copy_pending(stop, source) && wk_copy(target, stop);
    wick_release(stop);
    return done;
}

/* Each stop on the way changes one thing: the layout, the dtype, or the side of the bus. */
bool wk_gpu_copy(wick_tensor *target, const wick_tensor *source) {
    if (wk_count(target) == 0) return true;
    wk_device *to = wk_device_of(target);
    wk_device *from = wk_device_of(source);
    wick_dtype dtype = wk_dtype(source);
    bool converts = dtype != wk_dtype(target);
    bool needs_float64 = converts && (dtype == WICK_FLOAT64 || wk_dtype(target) == WICK_FLOAT64);
    if (to == from && (!needs_float64 || to->has_float64)) return copy_on_device(target, source);
    if (!is_plain(source)) return copy_through(target, source, from, dtype);
    if (to && from) return copy_through(target, source, NULL, dtype);
    if (converts) return copy_through(target, source, NULL, from ? dtype : wk_dtype(target));
    if (is_plain(target) && wk_count(target) == wk_count(source)) return transfer(target, source);
    return copy_through(target, source, to, dtype);
}

bool wk_gpu_copy_range(char *into, const wick_tensor *source, int64_t begin, int64_t end) {
    wick_dtype dtype = wk_dtype(source);
    int64_t size = wk_itemsize(dtype);
    size_t bytes = (size_t)((end - begin) * size);
    if (is_plain(source))
        return wk_gpu_download(into, source->storage, byte_offset(source) + (size_t)(begin * size),
                               bytes);

    wk_layout dense;
    if (!wk_layout_dense(&dense, dtype, source->layout.size, wk_ndim(source))) return false;
    wick_iter it;
    wk_iter_init(&it, &dense);
    wk_iter_add_layout(&it, WK_NO_MEMORY, &dense);
    wk_iter_add(&it, source);
    wk_iter_merge(&it);
    wk_storage *range = wk_device_of(source)->new_storage(wk_device_of(source), bytes);
    bool done = range && launch_copy(&it, range, source->storage, begin, 0, end - begin) &&
                wk_gpu_download(into, range, 0, bytes);
    wk_storage_release(range);
    return done;
}
