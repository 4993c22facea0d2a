#include "io/array.h"

#include "base/error.h"
#include "base/parallel.h"
#include "kernels/move/convert.h"
#include "kernels/move/decode.h"
#include "kernels/move/unpack.h"
#include "plan/copy.h"
#include "plan/pending.h"

#include <inttypes.h>
#include <stdalign.h>

/* A stride that is never taken may be anything in a file. */
static bool take_strides(const wk_stored_array *array, wk_layout *layout) {
    /* Within what a size can hold, and beyond any file. */
    const int64_t largest_extent = INT64_C(1) << 56;
    int64_t extent = 1;
    for (int d = 0; d < array->ndim; d++) {
        if (array->size[d] == 1) continue;
        int64_t stride = array->stride[d];
        if (stride < 0 || stride > (largest_extent - extent) / (array->size[d] - 1))
            return wk_fail(WICK_ERROR_FORMAT, "stride %" PRId64 " of dim %d is out of range",
                           stride, d);
        extent += stride * (array->size[d] - 1);
        layout->stride[d] = sym_of(stride);
    }
    return true;
}

bool wk_stored_layout(const wk_stored_array *array, wk_layout *layout) {
    if (!wk_layout_of_numbers(layout, wk_decoded(array->type), array->size, array->ndim))
        return false;
    if (array->order == WK_STRIDED && sym_value(wk_numel(layout)) > 0)
        return take_strides(array, layout);
    int64_t stride = 1;
    for (int d = 0; d < array->ndim && array->order == WK_COLUMN_MAJOR; d++) {
        layout->stride[d] = sym_of(stride);
        stride *= wk_max(array->size[d], 1);
    }
    return true;
}

bool wk_check_stored(const wk_stored_array *array, size_t available, size_t *end) {
    wk_layout layout;
    if (!wk_stored_layout(array, &layout)) return false;
    int64_t count = sym_value(wk_extent(&layout));
    if (count > INT64_MAX / 2 / wk_max(array->pitch, wk_itemsize(array->type)) &&
        wk_itemsize(array->type) + array->pitch > WK_MAX_ITEMSIZE)
        return wk_fail(WICK_ERROR_OVERFLOW, "shape %s is too large", wk_shape_text(&layout).chars);
    size_t bytes = wk_end_of(array, count);
    size_t left = available > array->offset ? available - array->offset : 0;
    if (array->offset > available || bytes > left)
        return wk_fail(WICK_ERROR_FORMAT,
                       "it is cut short: shape %s needs %zu bytes of data, and it has %zu",
                       wk_shape_text(&layout).chars, bytes, left);
    *end = array->offset + bytes;
    return true;
}

bool wk_check_decodable(const wk_stored_array *array) {
    return !wk_is_packed(array->type) || wk_unpack()->run[array->type] ||
           wk_fail(WICK_ERROR_UNSUPPORTED, "its type, %s, can be listed and copied but not decoded",
                   wk_types[array->type].names[WK_NAME]);
}

size_t wk_loaded_bytes(const wk_stored_array *array) {
    wk_layout layout;
    if (!wk_stored_layout(array, &layout)) return 0;
    return (size_t)(sym_value(wk_extent(&layout)) * wk_itemsize(layout.dtype));
}

/* A file may hold any byte for true. */
static wick_dtype type_to_read(const wk_stored_array *array) {
    return array->type == WICK_BOOL8  ? WICK_UINT8
           : array->type == WK_UINT64 ? WICK_INT64
                                      : wk_type_to_keep(array);
}

bool wk_needs_decoding(const wk_stored_array *array) {
    return array->type == WICK_BOOL8 || !wk_is_dtype(array->type);
}

static bool is_swapped(const wk_stored_array *array) {
    return wk_itemsize(array->type) > 1 && !wk_is_packed(array->type) &&
           array->big_endian != WK_BIG_ENDIAN_HOST;
}

bool wk_lies_ready(const wk_source *source, const wk_stored_array *array) {
    return source->storage && !is_swapped(array) && !array->pitch && !wk_is_packed(array->type) &&
           (uintptr_t)(source->data + array->offset) % (uintptr_t)wk_itemsize(array->type) == 0;
}

typedef struct decoding {
    const wk_stored_array *array;
    const char *from;
    char *to; /* the same, to check it and no more */
    int64_t count;
    wk_convert_fn *convert; /* NULL if the bits stay */
    const wk_decode_kernels *kernels;
    atomic_bool too_large; /* a uint64 that is no int64 */
} decoding;

/* Elements of a packed type, of which the first may lie inside its item. */
static void unpack(const decoding *job, char *to, const char *from, int64_t first, int64_t count) {
    wick_dtype type = job->array->type;
    wk_unpack_fn *run = wk_unpack()->run[type];
    int64_t in_item = wk_elements_in_item(type), size = wk_itemsize(wk_decoded(type));
    for (int64_t skipped = first % in_item, done; count > 0; skipped = 0) {
        float item[WK_MOST_IN_ITEM];
        bool is_whole = skipped == 0 && count >= in_item;
        int64_t items = is_whole ? count / in_item : 1;
        done = wk_min(items * in_item - skipped, count);
        run(is_whole ? (void *)to : item, (const uint8_t *)from, items);
        if (!is_whole) memcpy(to, (char *)item + skipped * size, (size_t)(done * size));
        to += done * size, from += items * wk_itemsize(type), count -= done;
    }
}

static const char *item_at(const decoding *job, int64_t at) {
    int64_t before = job->array->elements_before;
    return job->from +
           (wk_position_of(job->array, before + at) - wk_position_of(job->array, before));
}

/* Brings a field's elements together from their records. */
static const char *gather(const decoding *job, char *tile, int64_t at, int64_t count) {
    const wk_stored_array *array = job->array;
    int64_t size = wk_itemsize(array->type), inside = (array->elements_before + at) % array->run;
    const char *from = item_at(job, at);
    for (int64_t done = 0, length; done < count; done += length, inside = 0) {
        length = wk_min(array->run - inside, count - done);
        if (done) from += array->pitch - array->run * size;
        memcpy(tile + done * size, from, (size_t)(length * size));
        from += length * size;
    }
    return tile;
}

static void decode_range(void *context, int64_t begin, int64_t end) {
    enum { TILE = 1024 };
    decoding *job = context;
    wick_dtype type = job->array->type;
    int64_t size = wk_itemsize(type);
    int64_t step = job->convert || job->array->pitch ? TILE : WK_GRAIN;
    for (int64_t at = begin; at < end; at += step) {
        alignas(WK_CACHE_LINE) char tile[TILE * WK_MAX_ITEMSIZE],
            fields[TILE * sizeof(long double)];
        int64_t count = wk_min(step, end - at);
        const char *from = job->array->pitch ? gather(job, fields, at, count) : item_at(job, at);
        char *to = job->to + at * wk_itemsize(wk_decoded(type));
        if (wk_is_packed(type)) {
            unpack(job, to, from, job->array->elements_before + at, count);
            continue;
        }
        char *ready = job->convert ? tile : to;
        if (is_swapped(job->array))
            job->kernels->swap(ready, from, count, size);
        else if (ready != from)
            memcpy(ready, from, (size_t)(count * size));
        if (job->convert) job->convert(to, ready, count);
        if (type != WK_UINT64) continue;
        int64_t seen = 0;
        for (int64_t i = 0; i < count; i++) seen |= ((const int64_t *)to)[i];
        if (seen < 0) job->too_large = true;
    }
}

/* Bounded, since a mapping can change. */
static bool fail_too_large(const decoding *job) {
    const uint64_t *values = (const uint64_t *)job->to;
    int64_t i = 0;
    while (i < job->count - 1 && values[i] <= INT64_MAX) i++;
    return wk_fail(WICK_ERROR_OVERFLOW,
                   "uint64 loads as int64, but element %" PRId64 " is %" PRIu64
                   ", which does not fit",
                   job->array->elements_before + i, values[i]);
}

static bool decode(const wk_stored_array *array, const char *from, wk_storage *to, int64_t count) {
    wick_dtype type = type_to_read(array), dtype = wk_decoded(array->type);
    decoding job = {
        array,      from, to->data, count, type == dtype ? NULL : wk_convert()->run[type][dtype],
        wk_decode()};
    return wk_parallel_for(count, WK_GRAIN, decode_range, &job) &&
           (!job.too_large || fail_too_large(&job));
}

wick_tensor *wk_cast_later(const wick_tensor *tensor, wick_dtype type) {
    wk_layout layout;
    if (!wk_layout_dense(&layout, type, tensor->layout.size, wk_ndim(tensor))) return NULL;
    wk_thunk *thunk = wk_thunk_new(WK_THUNK_STEP, "to", &layout, 1);
    if (!thunk || !wk_thunk_add(thunk, tensor, wk_dtype(tensor), &layout)) {
        wk_thunk_release(thunk);
        return NULL;
    }
    wick_tensor *cast = wk_pending_tensor(thunk, NULL);
    wk_pieces pieces = wk_pieces_of(tensor);
    return wk_keep_if(cast, cast && wk_cut_like(cast, pieces.dim, pieces));
}

/* Consumes the bytes, which may be NULL. */
static wk_storage *decode_later(wk_storage *bytes, wick_dtype type, wick_dtype dtype,
                                int64_t count) {
    wick_tensor stored = {.storage = bytes,
                          .layout = {type, 1, sym_of(0), {sym_of(count)}, {sym_of(1)}}};
    wick_tensor *decoded = bytes ? wk_cast_later(&stored, dtype) : NULL;
    wk_storage *storage = decoded ? wk_storage_retain(decoded->storage) : NULL;
    wick_release(decoded);
    wk_storage_release(bytes);
    return storage;
}

wick_tensor *wk_read_array(const wk_source *source, const wk_stored_array *array) {
    wk_layout layout;
    if (!wk_check_decodable(array) || !wk_stored_layout(array, &layout)) return NULL;
    int64_t count = sym_value(wk_extent(&layout));
    wick_dtype type = type_to_read(array);
    bool converts = type != layout.dtype;
    bool shares = wk_lies_ready(source, array) &&
                  (!converts || (source->storage->class->verify && count > 1));
    wk_storage *storage =
        shares ? wk_source_share(source, array->offset, (size_t)(count * wk_itemsize(type)))
               : wk_storage_new((size_t)(count * wk_itemsize(layout.dtype)));
    if (shares && converts) storage = decode_later(storage, type, layout.dtype, count);
    bool ok = storage && ((shares && array->type != WK_UINT64) ||
                          decode(array, source->data + array->offset, storage, count));
    wick_tensor *tensor = ok ? wk_tensor_view(storage, &layout) : NULL;
    if (tensor) storage->stored_as = (unsigned char)wk_type_to_keep(array);
    wk_storage_release(storage);
    return tensor;
}

wick_tensor *wk_verified_copy(const wick_tensor *tensor, wick_dtype dtype) {
    wick_tensor *copy = wk_dense_copy(tensor, dtype);
    return wk_keep_if(copy, wk_storage_verify(tensor->storage));
}
